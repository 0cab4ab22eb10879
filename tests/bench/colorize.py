"""Colorization: error against a direct solve, speed beside CHOLMOD, growth, and finding marks."""
import ctypes
import time
from pathlib import Path
from typing import Any, Iterator

import cv2
import numpy as np
from scipy import sparse

from harness import ROOT, Bench, data_files, load, photo, print_table

TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])
Pair = tuple[Path, Path]


def as_rgb(image: np.ndarray) -> np.ndarray:
    return np.broadcast_to(np.atleast_3d(image), (*image.shape[:2], 3))


def grey_of(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def strokes(colours: np.ndarray, width: int, count: int = 60) -> np.ndarray:
    """A seeded RGBA layer of straight strokes, each in the colour under its middle."""
    random = np.random.default_rng(0)
    size = np.array(colours.shape[1::-1])
    layer = np.zeros((*colours.shape[:2], 4), np.uint8)
    for middle in random.integers(0, size, (count, 2)):
        reach = (random.normal(size=2) * size.max() / 30).astype(int)
        colour = [*colours[middle[1], middle[0]].tolist(), 255]
        cv2.line(layer, (middle - reach).tolist(), (middle + reach).tolist(), colour, width)
    return layer


def save_pair(bench: Bench, grey: np.ndarray, layer: np.ndarray) -> Pair:
    return bench.save("grey.png", grey), bench.save("layer.png", layer)


def laplacian(luma: np.ndarray) -> sparse.csr_matrix:
    index = np.arange(luma.size).reshape(luma.shape)
    a = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    b = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    guide = luma.ravel() / (np.ptp(luma) or 1)
    weights = np.maximum(np.exp(-200 * np.abs(guide[a] - guide[b])), 1e-6)
    edges = sparse.csr_matrix((weights, (a, b)), shape=(luma.size, luma.size))
    edges += edges.T
    return sparse.diags(np.asarray(edges.sum(axis=1)).ravel(), format="csr") - edges


def solve_directly(bench: Bench, grey: Path, layer_path: Path) -> tuple[np.ndarray, float]:
    """The exact picture, and the seconds of CHOLMOD alone."""
    luma = as_rgb(load(grey)) @ TO_YIQ[0]
    layer = cv2.imread(str(layer_path), cv2.IMREAD_UNCHANGED).reshape(-1, 4)
    chroma, free = layer[:, 2::-1] @ TO_YIQ[1:].T, layer[:, 3] == 0
    rows = laplacian(luma)[free]
    sides = np.ascontiguousarray(-(rows[:, ~free] @ chroma[~free]).T)
    upper = sparse.triu(rows[:, free], format="csc").sorted_indices()
    library = ctypes.CDLL(str(bench.build / "tests/libdirect_solve.so"))
    pointers = [ctypes.c_void_p(array.ctypes.data)
                for array in (upper.indptr, upper.indices, upper.data, sides)]
    start = time.perf_counter()
    if not library.solve_directly(upper.shape[0], *pointers):
        raise RuntimeError("CHOLMOD failed")
    seconds = time.perf_counter() - start
    chroma[free] = sides.T
    yiq = np.dstack([luma, chroma.reshape(*luma.shape, 2)])
    return (yiq @ np.linalg.inv(TO_YIQ).T).clip(0, 255), seconds


def colorize(bench: Bench, pair: Pair, *flags: object) -> tuple[np.ndarray, dict[str, Any]]:
    report = bench.quadrille("colorize", *pair, "-o", bench.scratch / "colour.png", *flags)
    return load(bench.scratch / "colour.png").astype(float), report


def generated_cases() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    random = np.random.default_rng(0)
    noise = random.integers(0, 256, (600, 800, 3), dtype=np.uint8)
    art = np.full(noise.shape[:2], 255, np.uint8)
    for x, y, radius in random.integers(10, (800, 600, 200), (60, 3)).tolist():
        cv2.circle(art, (x, y), radius, 0, 2, cv2.LINE_AA)
    single = np.zeros((600, 800, 4), np.uint8)
    single[10, 10] = 200, 60, 30, 255
    yield "flat", np.full_like(art, 128), strokes(noise, 5)
    yield "noise", noise[..., 0], strokes(noise, 5)
    yield "line art", art, strokes(noise, 5)
    yield "single mark", grey_of(photo(800, 600)), single


def cases(bench: Bench) -> Iterator[tuple[str, Pair, list[str]]]:
    for grey in data_files("scribbles/*_gray.*"):
        # JPEG decoders differ by a level, and that changes the system: decode it once for both.
        pair = (bench.save("grey.png", load(grey)),
                grey.with_name(grey.name.replace("_gray", "_marked")))
        yield grey.stem[:-5], pair, []
        if grey.stem == "child_gray":
            yield "child, `--paper`", pair, ["--paper"]
    for path in data_files("kodak/*") + [ROOT / "assets/coffee.png"]:
        yield path.stem, save_pair(bench, grey_of(load(path)), strokes(load(path), 5)), []
    for name, image, layer in generated_cases():
        yield name, save_pair(bench, image, layer), []


def error(bench: Bench) -> None:
    found = bench.scratch / "found.png"
    rows = []
    for name, pair, flags in cases(bench):
        runs = [colorize(bench, pair, "--save-marks", found, "--device", device, *flags)
                for device in (bench.gl, "cpu")]
        exact, _ = solve_directly(bench, pair[0], found)
        rows.append([name, *(f"{np.abs(picture - exact).max():.2f} in {report['iterations']}"
                             for picture, report in runs)])
    print_table("Worst error in levels, and iterations",
                ["Picture", "Shaders", "CPU back end"], rows)


def scaling(bench: Bench) -> None:
    rows = []
    for width, height in (700, 500), (1500, 1000), (3360, 1050), (4000, 3000):
        # Enlarging makes a photo smoother than any camera's; grain puts the texture back.
        colours = photo(width, height, "coffee.png")
        grain = np.random.default_rng(0).normal(0, 2, (height, width))
        grey = (grey_of(colours) + grain).clip(0, 255).astype(np.uint8)
        pair = save_pair(bench, grey, strokes(colours, width // 150))
        # The sides take turns, so that a busy spell of the machine hits them alike.
        directs, reports = [], []
        for _ in range(3 if width < 4000 else 1):
            directs += [solve_directly(bench, *pair)[1]] if width < 4000 else []
            reports += [colorize(bench, pair, "--device", name)[1] for name in (bench.gl, "cpu")]
        row = [f"{width * height / 1e6:.2g}", f"{min(directs):.1f} s" if directs else ""]
        for own in reports[0::2], reports[1::2]:
            best = min(own, key=lambda report: report["seconds"])
            ratio = f", {min(directs) / best['seconds']:.1f}×" if directs else ""
            row += [f"{best['seconds']:.2f} s{ratio}", f"{best['peak_bytes'] / width / height:.0f}"]
        rows.append([*row, str(best["iterations"])])
    print_table("Time and peak memory by size",
                ["Megapixels", "CHOLMOD", "Shaders", "Bytes a pixel", "CPU back end",
                 "Bytes a pixel", "Iterations"], rows)


def paint_over(grey: np.ndarray, layer: np.ndarray, softness: float) -> np.ndarray:
    paint = layer.astype(float)
    if softness:
        paint = cv2.GaussianBlur(paint, (0, 0), softness)
    return np.rint(paint[..., :3] + as_rgb(grey) * (1 - paint[..., 3:] / 255)).astype(np.uint8)


def marks(bench: Bench) -> None:
    variants = [("hard brush, PNG", 0, [".png"]), ("soft brush, PNG", 1.5, [".png"]),
                ("hard brush, JPEG", 0, [".jpg"]), ("JPEG saved again as PNG", 0, [".jpg", ".png"])]
    photos = [ROOT / "assets/coffee.png", ROOT / "assets/astronaut.jpg"] + data_files("kodak/*")
    scores = np.zeros((len(variants), len(photos), 2))
    for column, path in enumerate(photos):
        grey, layer = grey_of(load(path)), strokes(load(path), 9)
        pair = save_pair(bench, grey, layer)
        truth, _ = colorize(bench, pair, "--device", "cpu")
        for row, (_, softness, extensions) in enumerate(variants):
            copy = paint_over(grey, layer, softness)
            for extension in extensions:
                saved = bench.save("copy" + extension, copy, cv2.IMWRITE_JPEG_QUALITY, 85)
                copy = load(saved)
            picture, _ = colorize(bench, (pair[0], saved), "--device", "cpu")
            chroma = [np.linalg.norm(p @ TO_YIQ[1:].T, axis=-1).mean() for p in (picture, truth)]
            scores[row, column] = np.abs(picture - truth).mean(), 100 * chroma[0] / chroma[1]
    print_table(f"Painted copies against the exact strokes, on {len(photos)} photos",
                ["Marks", "Mean error in levels", "Saturation"],
                [[name, f"{mean[0]:.1f}", f"{mean[1]:.0f}%"]
                 for (name, _, _), mean in zip(variants, scores.mean(axis=1))])


SECTIONS = {f"colorize-{work.__name__}": work for work in (error, scaling, marks)}
