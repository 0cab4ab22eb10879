"""Volumes, bands, uneven light and the number of classes, beside ANTs and dipy."""
import importlib.util
import os
import shutil
import subprocess
import time
from pathlib import Path

import nibabel
import numpy as np
import skimage
from scipy import ndimage, optimize

from harness import Bench, best_seconds, data_files, print_table

BRAIN_FLAGS = ("-k", 3, "--nodata", 0, "--shading", 2)


def read(path: Path) -> np.ndarray:
    return np.asarray(nibabel.load(path).dataobj).squeeze()


def save_like(bench: Bench, name: str, values: np.ndarray, like: Path) -> Path:
    nibabel.save(nibabel.Nifti1Image(values, nibabel.load(like).affine), bench.scratch / name)
    return bench.scratch / name


def with_shading(bench: Bench, path: Path) -> Path:
    values = read(path)
    x, y, z = np.meshgrid(*(np.linspace(-1, 1, side) for side in values.shape), indexing="ij")
    gain = 1 + 0.2 * (np.sin(1.4 * x + 0.5) * np.cos(y) + 0.6 * z * y + 0.5 * z)
    shaded = np.maximum(values * gain + np.random.default_rng(0).normal(0, 6, values.shape), 1)
    return save_like(bench, "shaded.nii.gz", np.float32(shaded * (values > 0)), path)


# Each of these three gives the tissues from 1, and the seconds that it took.

def by_quadrille(bench: Bench, path: Path, device: str) -> tuple[np.ndarray, float]:
    labels = bench.scratch / "labels.nii.gz"
    seconds = best_seconds(lambda: bench.quadrille("segment", path, *BRAIN_FLAGS, "--labels",
                                                   labels, "--device", device), runs=2)
    assert np.array_equal(nibabel.load(labels).affine, nibabel.load(path).affine)
    return read(labels) + np.uint8(1), seconds


def by_atropos(bench: Bench, path: Path) -> tuple[np.ndarray, float]:
    values, labels = read(path), bench.scratch / "atropos.nii.gz"
    command = ["Atropos", "-d", "3", "-a", save_like(bench, "t1.nii.gz", values, path),
               "-x", save_like(bench, "mask.nii.gz", np.uint8(values > 0), path),
               "-i", "KMeans[3]", "-m", "[0.1,1x1x1]", "-c", "[5,0]", "-o", labels]
    threads = {"ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": str(len(os.sched_getaffinity(0)))}
    seconds = best_seconds(lambda: subprocess.check_call(command, env=os.environ | threads), runs=1)
    return read(labels), seconds


def by_dipy(path: Path) -> tuple[np.ndarray, float]:
    """On the brain's box alone, which spares it most of the voxels."""
    from dipy.segment.tissue import TissueClassifierHMRF
    values = read(path).astype(float)
    box = ndimage.find_objects(values > 0)[0]
    labels, start = np.zeros(values.shape), time.perf_counter()
    np.random.seed(0)
    labels[box] = TissueClassifierHMRF(verbose=False).classify(values[box], 3, 0.1)[1]
    return labels, time.perf_counter() - start


def dice(labels: np.ndarray, truth: np.ndarray, tissues: list[int]) -> float:
    return float(np.mean([2 * np.sum((labels == k) & (truth == k))
                          / (np.sum(labels == k) + np.sum(truth == k)) for k in tissues]))


def brains(bench: Bench) -> None:
    real = data_files("brain/IBSR_??.nii.gz")
    if not real:
        return
    simulated = real[0].with_name("brainweb.nii.gz")
    methods = {"The CPU back end": lambda path: by_quadrille(bench, path, "cpu"),
               "Shaders": lambda path: by_quadrille(bench, path, bench.gl)}
    if shutil.which("Atropos"):
        methods["ANTs' Atropos"] = lambda path: by_atropos(bench, path)
    if importlib.util.find_spec("dipy"):
        methods["dipy"] = by_dipy
    cases = [(simulated, simulated, [1, 2, 3]),
             (with_shading(bench, simulated), simulated, [1, 2, 3]),
             *((path, path, [2, 3]) for path in real)]
    rows = []
    for name, method in methods.items():
        scores, times = [], []
        for path, source, tissues in cases:
            labels, seconds = method(path)
            inside = read(path) > 0
            truth = read(source.with_name(source.name.replace(".nii", "_seg.nii")))
            scores.append(dice(labels[inside], truth[inside], tissues))
            times.append(seconds)
        rows.append([name, f"{scores[0]:.4f}", f"{scores[1]:.3f}", f"{np.mean(scores[2:]):.3f}",
                     ", ".join(f"{each:.2f}" for each in times[2:])])
    print_table("Brain tissue",
                ["", "BrainWeb", "With shading and noise", "IBSR", "Seconds for each IBSR"], rows)


def blobs(classes: int, shape: tuple[int, ...], width: float, seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    return np.argmax([ndimage.gaussian_filter(random.normal(size=shape), width)
                      for _ in range(classes)], axis=0)


def noisy(means: np.ndarray, deviation: object, seed: int, kind: type = np.uint8) -> np.ndarray:
    values = means + deviation * np.random.default_rng(1000 + seed).normal(size=means.shape)
    return values.round().clip(0, np.iinfo(kind).max).astype(kind)


def labels_of(bench: Bench, values: np.ndarray | Path, *flags: object) -> np.ndarray:
    path = values if isinstance(values, Path) else bench.scratch / "values.npy"
    if path is not values:
        np.save(path, values)
    bench.quadrille("segment", path, "--labels", bench.scratch / "labels.npy", *flags)
    return np.load(bench.scratch / "labels.npy")


def share_right(labels: np.ndarray, truth: np.ndarray) -> float:
    """With the classes paired off in the best way."""
    counts = np.zeros((256, truth.max() + 1))
    np.add.at(counts, (labels.ravel(), truth.ravel()), 1)
    return float(counts[optimize.linear_sum_assignment(-counts)].sum() / truth.size)


def span(shares: list[float]) -> str:
    return f"{100 * min(shares):.1f}–{100 * max(shares):.1f}%"


def generated_rows(bench: Bench) -> list[list[str]]:
    y, x = np.mgrid[-1:1:512j, -1:1:512j]
    light = 1 - 0.22 * (x * x + y * y) + 0.15 * x
    bands = 10 * np.array([[50, 60, 70, 80, 90], [120, 130, 110, 100, 60],
                           [120, 130, 110, 100, 120]])
    lit, banded, spread, rare = [], [], [], []
    for seed in range(10):
        truth = blobs(3, (512, 512), 16, seed)
        values = noisy(np.array([1000, 1600, 2300])[truth] * light, 150, seed, np.uint16)
        lit.append(share_right(labels_of(bench, values, "-k", 3, "--shading", 2), truth))
        values = noisy(bands[truth], 100, seed, np.uint16)
        banded.append(share_right(labels_of(bench, values, "-k", 3), truth))
        truth = blobs(2, (512, 512), 16, seed)
        values = noisy(np.full(truth.shape, 128), np.array([8, 25])[truth], seed)
        spread.append(share_right(labels_of(bench, values, "-k", 2, "--seed", seed), truth))
        field = ndimage.gaussian_filter(np.random.default_rng(50 + seed).normal(size=x.shape), 12)
        truth[field > np.quantile(field, 0.98)] = 2
        values = noisy(np.array([70, 150, 175])[truth], 12, seed)
        rare.append(dice(labels_of(bench, values, "-k", 3, "--seed", seed), truth, [2]))
    return [["Three classes under a vignette, `--shading 2`", span(lit)],
            ["Five bands, of which only the last parts two classes", span(banded)],
            ["Equal means, with deviations of 8 and 25", span(spread)],
            ["A class of 2%, two deviations from a large one: its Dice", span(rare)]]


def counted_right(bench: Bench) -> int:
    right = 0
    for seed in range(20):
        classes = 2 + seed % 5
        values = noisy(40 + 30 * blobs(classes, (256, 256), 10, 100 + seed), 12, seed)
        right += labels_of(bench, values, "-k", "auto").max() + 1 == classes
    return right


def counted_coins(bench: Bench) -> int:
    """Also holds the table of regions against scikit-image's."""
    coins, table = skimage.data.coins(), bench.scratch / "regions.csv"
    labels = labels_of(bench, coins, "-k", 2, "--shading", 2, "--regions", table)
    ours = np.loadtxt(table, delimiter=",", skiprows=1)
    theirs = [[each.area, *each.centroid[::-1], each.bbox[1], each.bbox[0],
               *each.image.shape[::-1], each.intensity_mean]
              for each in skimage.measure.regionprops(skimage.measure.label(labels, 255), coins)]
    assert np.allclose(ours[:, [2, 4, 5, 7, 8, 10, 11, 13]], theirs, rtol=1e-10)
    return int(np.sum((ours[:, 1] == 1) & (ours[:, 2] > 1000) & (ours[:, 2] < 3300)))


def estimator(bench: Bench) -> None:
    rows = generated_rows(bench)
    rows.append(["`-k auto` on 2 to 6 classes", f"{counted_right(bench)} of 20"])
    rows.append(["scikit-image's `coins`: regions of a coin's size",
                 f"{counted_coins(bench)} of 24"])
    for path in data_files("bands/salinas-a.tif"):
        truth = skimage.io.imread(path.with_name("salinas-a-truth.png")).astype(int)
        rows.append(["Salinas-A, 204 bands", span(
            [share_right(labels_of(bench, path, "-k", 6, "--seed", seed)[truth > 0],
                         truth[truth > 0]) for seed in range(10)])])
    for path in data_files("stack/nuclei.tif"):
        truth = skimage.io.imread(path.with_name("nuclei-truth.tif")) > 0
        found = dice(labels_of(bench, path, "--volume", "-k", 2), truth, [1])
        rows.append(["A stack of nuclei: their Dice", f"{100 * found:.1f}%"])
    print_table("Finding the classes", ["Case", "Right"], rows)


def sizes(bench: Bench) -> None:
    truth, rows = blobs(3, (128,) * 3, 6, 0), []
    block = noisy(np.array([1000, 1600, 2300])[truth], 300, 0, np.uint16)
    for times in (1, 2, 4):
        path = bench.scratch / "volume.npy"
        np.save(path, np.tile(block, (times,) * 3))
        report = min((bench.quadrille("segment", path, "--volume", "-k", 3, "--device", "cpu",
                                      "--labels", bench.scratch / "labels.npy") for _ in range(2)),
                     key=lambda each: each["seconds"])
        rows.append([f"{128 * times}³", f"{report['seconds']:.2f}",
                     f"{1e9 * report['seconds'] / (128 * times) ** 3:.0f}",
                     f"{report['peak_bytes'] / 1e9:.2f}"])
    print_table("Three classes of a 16-bit volume on the CPU",
                ["Voxels", "Seconds", "Nanoseconds a voxel", "Peak GB"], rows)


SECTIONS = {"brains": brains, "estimator": estimator, "volume-sizes": sizes}
