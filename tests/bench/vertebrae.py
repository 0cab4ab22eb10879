"""Vertebrae: against masks and generated spines, on pictures with none, and a batch's speed."""
import ctypes
import dataclasses
import importlib
import os
import resource
import shutil
import subprocess
import sys
import time
import warnings
from pathlib import Path
from typing import Any, Callable

import cv2
import numpy as np

from harness import Bench, best_seconds, data_files, load, print_table
from library import Image, Library

LARGE = (1472, 3533)
HEADER = ["Recall", "Precision", "Sideways, px", "Width, %", "Height, %", "Tilt, °", "Cobb, °"]
Change = Callable[[np.ndarray], np.ndarray]


class Scene(ctypes.Structure):
    _fields_ = ([(name, ctypes.c_int) for name in ("width", "height", "count")]
                + [(name, ctypes.c_double) for name in ("x", "y", "size", "lean", "noise")])


class Spine(ctypes.Structure):
    _fields_ = [("count", ctypes.c_int), ("vertebrae", ctypes.c_void_p),
                ("cobb_angle", ctypes.c_double), ("score", ctypes.c_double)]


@dataclasses.dataclass
class Version:
    """A change of a picture's shape, which its mask shares, and one of its values."""
    shape: Change = np.asarray
    values: Change = np.asarray
    scale: float = 1


def rotated(degrees: float) -> Change:
    turn = cv2.getRotationMatrix2D((250, 600), degrees, 1) + [[0, 0, 150], [0, 0, 0]]
    return lambda it: cv2.warpAffine(it, turn, (800, 1200))


def noisy(image: np.ndarray) -> np.ndarray:
    return np.clip(np.random.default_rng(1).normal(image, 4), 0, 255).astype(np.uint8)


def between_ribs(image: np.ndarray) -> np.ndarray:
    """Fills the margins of a wider frame with the picture's own sides, mirrored over and over."""
    left = np.pad(image[:, 600:700], ((0, 0), (600, 0)), "symmetric")
    right = np.pad(image[:, 1000:1100], ((0, 0), (0, 200)), "symmetric")
    return np.hstack([left, image[:, 700:1000], right])


VERSIONS = {
    "As they are": Version(),
    "Halved": Version(lambda it: cv2.resize(it, (250, 600), interpolation=cv2.INTER_AREA),
                      scale=0.5),
    "1472x3533": Version(lambda it: cv2.resize(it, LARGE, interpolation=cv2.INTER_CUBIC),
                         scale=LARGE[0] / 500),
    "Inverted": Version(values=lambda it: 255 - it),
    "16-bit": Version(values=lambda it: it.astype(np.uint16) * 257),
    "12 bits in 16": Version(values=lambda it: it.astype(np.uint16) * 16),
    "Gamma 0.5": Version(values=lambda it: (255 * (it / 255) ** 0.5).round().astype(np.uint8)),
    "Gamma 2": Version(values=lambda it: (255 * (it / 255) ** 2).round().astype(np.uint8)),
    "JPEG, quality 50": Version(values=lambda it: cv2.imdecode(
        cv2.imencode(".jpg", it, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], cv2.IMREAD_GRAYSCALE)),
    "Noise of 4 levels": Version(values=noisy),
    "Mirrored": Version(np.fliplr),
    "Turned 5° clockwise": Version(rotated(-5)),
    "Turned 10° the other way": Version(rotated(10)),
    "Off centre in 1300x1800 of black": Version(lambda it: np.pad(it, ((200, 400), (700, 100)))),
    "Off centre in 1300x1200 of ribs": Version(lambda it: np.pad(it, ((0, 0), (600, 200))),
                                               between_ribs),
    "Cut to 320 wide": Version(lambda it: it[:, 80:400]),
    "Upper 700 rows": Version(lambda it: it[:700]),
    "Lower 600 rows": Version(lambda it: it[600:]),
}


def boxes_of(mask: np.ndarray, shape: Change) -> np.ndarray:
    """Centroids; and sizes and tilts from lines through the middle 60% of the end plates."""
    whole, boxes = cv2.connectedComponents(mask, connectivity=4)[1], []
    for parity in (0, 1):  # or resampling would join neighbours
        part = shape(np.where(whole % 2 == parity, mask, 0)) > 127
        count, labels, stats, centres = cv2.connectedComponentsWithStats(part.astype(np.uint8))
        for label in range(1, count):
            left, top, width, height, area = stats[label]
            if area < np.median(stats[1:, 4]) / 3:  # a sliver at a cut
                continue
            columns = np.arange(width // 5, width - width // 5)
            inside = labels[top:top + height, left + columns] == label
            middles = (inside.argmax(0) - inside[::-1].argmax(0)) / 2
            angle = np.arctan(np.polyfit(columns, middles, 1)[0])
            height = inside.sum(0).mean() * np.cos(angle)
            boxes.append([*centres[label], area / height, height, np.degrees(angle)])
    return np.array(sorted(boxes, key=lambda it: it[1]))


def figures(cases: list[tuple[np.ndarray, np.ndarray]], scale: float = 1) -> list[str]:
    """A vertebra is found within a quarter of its pitch up or down, and half of it sideways."""
    pairs, cobb, wanted, given = [], [], 0, 0
    for truth, found in cases:
        pitch = np.gradient(truth[:, 1])
        found = found[(found[:, 1] >= truth[0, 1] - pitch[0] / 4)
                      & (found[:, 1] <= truth[-1, 1] + pitch[-1] / 4)]
        wanted, given = wanted + len(truth), given + len(found)
        cobb.append(abs((np.ptp(found[:, 4]) if len(found) else 0) - np.ptp(truth[:, 4])))
        for one, step in zip(truth, pitch):
            near = found[(np.abs(found[:, :2] - one[:2]) <= (step / 2, step / 4)).all(1)]
            pairs += [np.abs(it - one) / (scale, 1, one[2] / 100, one[3] / 100, 1)
                      for it in near[:1]]
    errors = np.mean(pairs, 0)[[0, 2, 3, 4]] if pairs else [np.nan] * 4
    return [f"{len(pairs) / wanted:.3f}", f"{len(pairs) / max(given, 1):.3f}",
            *(f"{it:.1f}" for it in (*errors, np.mean(cobb)))]


def finder(bench: Bench, device: str) -> Callable[[np.ndarray], Any]:
    warnings.simplefilter("ignore")  # the notices of pictures with no spine
    sys.path.insert(0, str(bench.build / "python"))
    qd: Any = importlib.import_module("quadrille")
    return lambda image: qd.vertebrae(image, device=device)


def rows_of(result: Any) -> np.ndarray:
    return np.array(result.boxes.tolist()).reshape(-1, 5)


def xrays(version: Version) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(boxes_of(load(path.parents[1] / "masks" / path.name), version.shape),
             version.values(version.shape(load(path))))
            for path in data_files("spine/images/*.png")]


def against_masks(bench: Bench) -> None:
    rows = []
    for name, device in [("As they are", bench.gl), *((it, "cpu") for it in VERSIONS)]:
        find, version = finder(bench, device), VERSIONS[name]
        cases = [(truth, rows_of(find(image))) for truth, image in xrays(version)]
        halves = [" / ".join(figures(cases[first::2])[:2]) for first in (0, 1)]
        rows.append([name + ("" if device == "cpu" else ", OpenGL"),
                     *figures(cases, version.scale), *halves])
    print_table("Vertebrae: 20 X-rays against their masks; mean errors",
                ["Pictures", *HEADER, "Odd ten, tuned on", "Even ten"], rows)


def generated(plain: ctypes.CDLL, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    truth = np.zeros((scene.count, 5), np.float32)
    image = np.zeros((scene.height, scene.width), np.uint8)
    plain.draw_spine(ctypes.byref(scene), *(it.ctypes.data_as(ctypes.c_void_p)
                                            for it in (truth, image)))
    return truth, image


def against_generated(bench: Bench, plain: ctypes.CDLL) -> None:
    find, rows = finder(bench, "cpu"), []
    for lean in (0, 10, 20, 30, 40):
        scenes = [Scene(700, 1000, count, 400, 80, size, lean, 4)
                  for count, size in ((17, 35), (17, 48), (17, 62), (13, 75), (9, 110))]
        cases = [(truth, rows_of(find(image)))
                 for truth, image in (generated(plain, it) for it in scenes)]
        rows.append([2 * lean, *figures(cases)])
    print_table("Vertebrae: generated spines of five sizes", ["Cobb's angle, °", *HEADER], rows)


def patterns() -> list[np.ndarray]:
    random = np.random.default_rng(1)
    y, x = np.mgrid[:900, :500]
    made = [np.zeros((1, 1)), np.ones((900, 500))]
    for size in (3, 8, 20, 45, 90):
        grain = cv2.GaussianBlur(random.normal(size=x.shape), (0, 0), size / 8)
        made += [x // size % 2, y // size % 2, (x + y) // size % 2, (x // size + y // size) % 2,
                 (x % size > size / 6) & (y % size > size / 6), 0.5 + grain / grain.std() / 6]
    return [(255 * np.clip(it, 0, 1)).astype(np.uint8) for it in made]


def without_spines(bench: Bench) -> None:
    photos = [load(path) for folder in ("kodak", "bsds/images", "ecssd/images")
              for path in data_files(f"{folder}/*")]
    groups = {"X-rays": [image for _, image in xrays(Version())],
              "Photos, odd, tuned on": photos[::2], "Photos, even": photos[1::2],
              "Photos, made grey": [it if it.ndim == 2 else cv2.cvtColor(it, cv2.COLOR_RGB2GRAY)
                                    for it in photos],
              "Flat, noise, stripes and grids": patterns()}
    find, rows = finder(bench, "cpu"), []
    for name, images in groups.items():
        results = np.array([(it.vertebrae, it.score) for it in map(find, images)])
        if images:
            rows.append([name, len(images), np.count_nonzero(results[:, 0]),
                         f"{results[:, 1].min():.2f} to {results[:, 1].max():.2f}"])
    print_table("Vertebrae: is there a spine?", ["Pictures", "Count", "With a spine", "Scores"],
                rows)


def one_after_another(bench: Bench, plain: ctypes.CDLL, paths: list[Path]) -> np.ndarray:
    """Seconds of one thread for all the files: decoding, the oracle, and the CPU back end."""
    library, seconds = Library(bench, False), np.zeros(3)
    openmp = ctypes.CDLL("libgomp.so.1")
    threads = openmp.omp_get_max_threads()
    openmp.omp_set_num_threads(1)
    for path in paths:
        image, spines = ctypes.byref(Image()), [ctypes.byref(Spine()) for _ in range(2)]
        steps = (lambda: library.calls.qd_image_load(library.context, bytes(path), image),
                 lambda: plain.oracle_vertebrae(image, spines[0]),
                 lambda: library.calls.qd_vertebrae(library.context, image, None, spines[1]))
        seconds += [best_seconds(it, 1) for it in steps]
        library.calls.qd_image_free(image)
        for spine in spines:
            library.calls.qd_spine_free(spine)
    openmp.omp_set_num_threads(threads)
    return seconds


def batch_seconds(bench: Bench, folder: Path, device: str) -> tuple[float, float]:
    """On the clock, and of all cores together."""
    shutil.rmtree(bench.scratch / "found", ignore_errors=True)
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([bench.build / "quadrille", "batch", "vertebrae", folder, "-o",
                    bench.scratch / "found", "--device", device, "--quiet"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, sum(after[:2]) - sum(before[:2])


def speed(bench: Bench, plain: ctypes.CDLL) -> None:
    rows = []
    for name, suffix in (("As they are", "png"), ("1472x3533", "png"), ("1472x3533", "pgm")):
        images = [image for _, image in xrays(VERSIONS[name])]
        folder = bench.scratch / f"{images[0].shape[1]}{suffix}"
        folder.mkdir()
        paths = [bench.save(f"{folder.name}/{i}.{suffix}", it) for i, it in enumerate(images)]
        for i in range(len(images), 200):
            paths.append(folder / f"{i}.{suffix}")
            os.link(paths[i % len(images)], paths[-1])
        once = one_after_another(bench, plain, paths[:len(images)])
        decoding, oracle, ours = once * len(paths) / len(images)
        batch, cores = min(batch_seconds(bench, folder, "cpu") for _ in range(3))
        rows.append(["x".join(map(str, images[0].shape[::-1])) + f" {suffix.upper()}",
                     *(f"{it:.2f}" for it in (decoding, oracle, ours, batch, cores)),
                     f"{oracle / ours:.1f}x", f"{(decoding + oracle) / batch:.1f}x"])
    print_table("Vertebrae: 200 files, in seconds",
                ["Files", "Decoding", "Oracle", "CPU back end, one thread", "`batch`",
                 "Its CPU time", "Method alone", "`batch` against decoding and oracle"], rows)


def vertebrae(bench: Bench) -> None:
    against_generated(bench, ctypes.CDLL(str(bench.build / "tests/libplain_c.so")))
    if data_files("spine/images/*.png"):
        against_masks(bench)
    without_spines(bench)


def vertebrae_speed(bench: Bench) -> None:
    if data_files("spine/images/*.png"):
        speed(bench, ctypes.CDLL(str(bench.build / "tests/libplain_c.so")))


SECTIONS = {"vertebrae": vertebrae, "vertebrae-speed": vertebrae_speed}
