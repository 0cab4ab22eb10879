"""Spectra beside NumPy, and template matching beside OpenCV."""
import importlib
import sys
from typing import Any, Callable

import cv2
import numpy as np
from scipy import ndimage, signal

from harness import ROOT, Bench, best_seconds, load, photo, print_table

PHOTOS = ("astronaut.jpg", "camera.png", "coffee.png", "rocket.jpg")


def package(bench: Bench) -> Any:
    sys.path.insert(0, str(bench.build / "python"))
    return importlib.import_module("quadrille")


def race(theirs: Callable[[], object], ours: Callable[[str], object], bench: Bench) -> list[str]:
    """Cells for the peer, the shaders and the CPU. They take turns, the slow ones less often."""
    works = [theirs, lambda: ours(bench.gl), lambda: ours("cpu")]
    times = [best_seconds(work, 2) for work in works]
    for _ in range(6):
        times = [min(time, best_seconds(work, 1)) if time < 0.4 or work is theirs else time
                 for work, time in zip(works, times)]
    return [f"{1000 * times[0]:.0f} ms",
            *(f"{1000 * time:.0f} ms, {times[0] / time:.2f}×" for time in times[1:])]


def spectrum(bench: Bench) -> None:
    qd, rows = package(bench), []
    for width, height in ((1920, 1080), (1024, 1024), (1021, 1031), (8191, 127)):
        # With no mean, since a large value at frequency 0 would hide the errors.
        noise = np.random.default_rng(0).normal(size=(height, width)).astype(np.float32)
        exact = np.fft.fft2(noise.astype(float))

        def ours(device: str) -> np.ndarray:
            return qd.spectrum(noise, device=device).transform
        errors = [abs(ours(device) - exact).max() / abs(exact).max()
                  for device in (bench.gl, "cpu")]
        rows.append([f"{width}×{height}", *(f"{error:.0e}" for error in errors),
                     *race(lambda: np.fft.fft2(noise), ours, bench)])
    print_table("Spectra of grey noise", ["Size", "Error in shaders", "On the CPU", "`fft2`",
                                          "Shaders", "CPU back end"], rows)


def speed(bench: Bench) -> None:
    qd, rows = package(bench), []
    grain = np.random.default_rng(0).normal(0, 3, (1080, 1920, 1))
    rgb = np.clip(photo(1920, 1080) + grain, 0, 255).astype(np.uint8)
    for kind, image in (("Grey", cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)), ("Colour", rgb)):
        for side in (16, 128):
            template = image[200:200 + side, 800:800 + side].copy()
            rows.append([f"{kind}, {side}×{side}", *race(
                lambda: cv2.matchTemplate(image, template, cv2.TM_CCOEFF_NORMED),
                lambda device: qd.match(image, template, device=device).scores, bench)])
    print_table("Matching at 1080p", ["Template", "`matchTemplate`", "Shaders", "CPU back end"],
                rows)


def exact_scores(image: np.ndarray, template: np.ndarray) -> np.ndarray:
    """For 8-bit samples, whose correlations in double round to the exact whole numbers."""
    def correlate(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.rint(signal.fftconvolve(values, weights[::-1, ::-1], "valid", (0, 1)))
    image, template = (np.atleast_3d(it).astype(float) for it in (image, template))
    ones, pixels = np.ones_like(template), template[..., 0].size
    sums = correlate(image, ones)
    products = (pixels * correlate(image, template) - sums * template.sum((0, 1))).sum(2)
    squares = (pixels * correlate(image ** 2, ones) - sums ** 2).sum(2)
    return products / np.sqrt(np.maximum(squares, 1) * pixels ** 2 * template.var((0, 1)).sum())


def error(bench: Bench) -> None:
    qd, rows = package(bench), []
    for side in (16, 64, 128):
        gaps = []
        for name in PHOTOS:
            image = load(ROOT / "assets" / name)
            template = image[150:150 + side, 260:260 + side].copy()
            exact = exact_scores(image, template)
            found = [cv2.matchTemplate(image, template, cv2.TM_CCOEFF_NORMED),
                     *(qd.match(image, template, device=it).scores for it in (bench.gl, "cpu"))]
            gaps.append([abs(it).ravel()
                         for it in (*(np.array(found) - exact), found[2] - found[0])])
        pooled = np.concatenate(gaps, 1)
        rows.append([f"{side}×{side}", *(f"{it.max():.0e}" for it in pooled[:3]),
                     f"{100 * (pooled[3] <= 1e-3).mean():.2f}%"])
    print_table("Largest error of a score, on four photos",
                ["Template", "OpenCV", "Shaders", "CPU back end", "Within 0.001 of OpenCV"], rows)


def places(bench: Bench) -> None:
    qd, rows = package(bench), []
    random = np.random.default_rng(0)
    for side in (16, 64):
        errors = []
        for name in PHOTOS * 25:
            image = load(ROOT / "assets" / name).astype(np.float32)
            x, y = random.integers(100, 260, 2)
            scene = image[y - 24:y + side + 24, x - 24:x + side + 24]
            shift = random.uniform(-0.5, 0.5, 2)
            moved = ndimage.shift(scene, [*shift[::-1], 0][:scene.ndim], mode="nearest")
            template = scene[24:-24, 24:-24]
            if template.std((0, 1)).max() > 8:  # one that has something to find
                best = qd.match(moved + random.normal(0, 2, moved.shape), template,
                                device="cpu").places[0]
                errors.append(np.hypot(best["x"] - 24 - shift[0], best["y"] - 24 - shift[1]))
        rows.append([f"{side}×{side}", len(errors),
                     *(f"{it:.2f} px" for it in np.percentile(errors, (50, 90)))])
    print_table("Error of a place, after a random shift and noise of 2 levels",
                ["Template", "Trials", "Median", "90th percentile"], rows)


SECTIONS = {"spectrum": spectrum, "match-speed": speed, "match-error": error,
            "match-places": places}
