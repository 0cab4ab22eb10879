"""The manual's examples run, each as a program of its own."""
import re
from pathlib import Path

import dask.array
import nibabel
import numpy as np
import pytest
from scipy import ndimage
from skimage import data, io

import quadrille as qd

ROOT = Path(__file__).parents[2]
EXAMPLES = [example for page in ("README.md", "docs/python.md")
            for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)]


def blobs(shape):
    random = np.random.default_rng(3)
    field = ndimage.gaussian_filter(random.normal(size=shape), 4)
    classes = np.digitize(field, np.quantile(field, [1 / 3, 2 / 3]))
    return classes, (400 + 200 * classes + random.normal(0, 70, shape)).astype(np.uint16)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example(example, script):
    if "photo.jpg" in example:
        io.imsave("photo.jpg", data.astronaut())
    if "t1.nii.gz" in example:
        classes, scan = blobs((40, 36, 20))
        nibabel.save(nibabel.Nifti1Image(scan, np.diag([1, 1, 1.5, 1])), "t1.nii.gz")
    if "volume.npy" in example:
        np.save("volume.npy", blobs((96, 96, 144))[1])
    script(example)
    if "t1.nii.gz" in example:
        assert np.mean(nibabel.load("tissue.nii.gz").get_fdata() == classes) > 0.9
    if "volume.npy" in example:
        whole = qd.segment(np.load("volume.npy"), volume=True, model=qd.Model("model.json")).labels
        agreement = np.mean(dask.array.from_npy_stack("labels").compute() == whole)
        print(f"The blocks agree with one run on {agreement:.4%}")
        assert agreement >= 0.999
