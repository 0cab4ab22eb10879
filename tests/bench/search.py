"""Search: how often a changed copy finds its original, and its time and memory on many files."""
import ctypes
import subprocess
import time
from pathlib import Path
from typing import Callable

import cv2
import numpy as np

from harness import Bench, data_files, load, photo, print_table

Change = Callable[[np.ndarray], np.ndarray]
LENGTH, COLOURS = 480, 224


def crop(share: float, random: np.random.Generator | None = None) -> Change:
    def cropped(image: np.ndarray) -> np.ndarray:
        size = np.rint(share * np.array(image.shape[:2])).astype(int)
        spare = image.shape[:2] - size
        top, left = random.integers(spare + 1) if random else spare // 2
        return image[top:top + size[0], left:left + size[1]]
    return cropped


def square(image: np.ndarray) -> np.ndarray:
    side = min(image.shape[:2])
    top, left = (np.array(image.shape[:2]) - side) // 2
    return image[top:top + side, left:left + side]


def tone(gain: float = 1, offset: float = 0, gamma: float = 1) -> Change:
    table = np.clip(gain * 255 * (np.arange(256) / 255) ** gamma + offset, 0, 255).astype(np.uint8)
    return lambda image: table[image]


def grey(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image


def shrink(side: int, how: int = cv2.INTER_AREA) -> Change:
    return lambda image: cv2.resize(image, None, None, *[side / max(image.shape[:2])] * 2, how)


def jpeg(quality: int) -> Change:
    return lambda image: cv2.imdecode(
        cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_ANYCOLOR)


def recipes() -> dict[str, list[Change]]:
    random = np.random.default_rng(0)
    return {
        "Grey": [grey],
        "32 pixels a side, JPEG 60": [shrink(32), jpeg(60)],
        "64 pixels a side, with no filter": [shrink(64, cv2.INTER_NEAREST)],
        "JPEG 10": [jpeg(10)],
        **{f"Gain {gain}": [tone(gain)] for gain in (0.5, 1.5, 2)},
        "Offset 80": [tone(offset=80)],
        "Gamma 0.45": [tone(gamma=0.45)],
        **{f"{share:.0%} of each side, {name}": [crop(share, place)]
           for share in (0.9, 0.8, 0.7, 0.6, 0.5)
           for name, place in (("centred", None), ("anywhere", random))},
        "Square": [square],
        "80% anywhere, gain 1.3, grey, 128 pixels, JPEG 70":
            [crop(0.8, random), tone(1.3), grey, shrink(128), jpeg(70)],
        "60% anywhere, gain 1.5, grey, 96 pixels, JPEG 60":
            [crop(0.6, random), tone(1.5), grey, shrink(96), jpeg(60)],
        "Mirrored": [lambda image: image[:, ::-1]],
    }


def descriptors_of(bench: Bench, files: list[Path]) -> np.ndarray:
    saved = bench.scratch / "search.qdi"
    bench.quadrille("index", *files, "--save-descriptors", saved)
    return np.fromfile(saved, "<f4", len(files) * LENGTH, offset=32).reshape(-1, LENGTH)


def distances_to(bench: Bench, queries: np.ndarray, items: np.ndarray) -> np.ndarray:
    """With qd_search(), which the command uses too: a process for each copy would take minutes."""
    library = ctypes.CDLL(str(bench.build / "libquadrille.so"))
    context = ctypes.c_void_p()
    assert library.qd_context_create(None, ctypes.byref(context)) == 0
    distances = np.zeros((len(queries), len(items)), np.float32)
    for query, row in zip(queries, distances):
        assert library.qd_search(context, query.ctypes, items.ctypes, len(items), row.ctypes) == 0
    library.qd_context_destroy(context)
    return distances


def copies(bench: Bench) -> None:
    ecssd = data_files("ecssd/images/*")
    files = ecssd + data_files("bsds/images/*") + data_files("kodak/*")
    if len(files) == len(ecssd) or not ecssd:
        return
    originals, photos = descriptors_of(bench, files), [load(path) for path in files]
    count, rows = len(ecssd), []
    strangers = np.sort(distances_to(bench, originals[:count], originals[:count]))[:, 1]
    for name, changes in recipes().items():
        changed = photos
        for change in changes:
            changed = [change(image) for image in changed]
        paths = [bench.save(f"copy-{i}.pnm", np.ascontiguousarray(image))
                 for i, image in enumerate(changed)]
        queries = descriptors_of(bench, paths)
        colours = np.where(np.arange(LENGTH) < COLOURS, queries, np.float32(0))
        found, by_colour = (distances_to(bench, each[:count], originals[:count]).argmin(1)
                            == np.arange(count) for each in (queries, colours))
        others = (distances_to(bench, queries[count:], originals).argmin(1)
                  == np.arange(count, len(files)))
        back = distances_to(bench, originals[:count], queries[:count]).diagonal() < strangers
        rows.append([name, *(f"{100 * each.mean():.0f}"
                             for each in (found[::2], found[1::2], others, by_colour, back))])
    print_table("Copies that find their original first, in percent",
                ["Copy", "ECSSD, the half that chose the constants", "The other half",
                 f"{len(files) - count} of BSDS and Kodak, among {len(files)}",
                 "ECSSD, `--no-structure`", "ECSSD, the original finds the copy"], rows)


def scale(bench: Bench) -> None:
    count, folder, saved = 100_000, bench.scratch / "many", bench.scratch / "many.qdi"
    folder.mkdir()
    scene, random = photo(256, 256), np.random.default_rng(0)
    for i, (top, left) in enumerate(random.integers(224, size=(count, 2))):
        query = bench.save(f"many/{i}.jpg", scene[top:top + 24, left:left + 32])
    runs = {"`index --save-descriptors`": ["index", folder, "--save-descriptors", saved],
            "`search` of the folder": ["search", query, folder],
            "`search` of the saved descriptors": ["search", query, saved],
            "The same, in shaders": ["search", query, saved, "--device", bench.gl]}
    rows = []
    for name, line in runs.items():
        start = time.perf_counter()
        report = bench.quadrille(*line, *["--device", "cpu"] * ("--device" not in line))
        assert report["items"] == count
        rows.append([name, f"{time.perf_counter() - start:.1f}", f"{report['seconds']:.1f}",
                     f"{report['peak_bytes'] / 1e6:.0f}"])
    print_table(f"100,000 JPEGs of 32×24, whose descriptors take {saved.stat().st_size / 1e6:.0f} "
                "MB", ["Command", "Seconds", "Of which computing", "Peak MB"], rows)
    subprocess.check_call(["rm", "-r", folder, saved])


SECTIONS = {"search-copies": copies, "search-scale": scale}
