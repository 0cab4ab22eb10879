"""Stereo beside OpenCV's SGBM: against the truth of real and generated pairs, speed and memory."""
import csv
import dataclasses
import os
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from harness import Bench, best_seconds, data_files, load, photo, print_table

TUNED_ON = ("tsukuba", "teddy", "piano")
TEXTURES = ("astronaut.jpg", "coffee.png", "rocket.jpg")
SGBM = "OpenCV SGBM, eight paths"


@dataclasses.dataclass
class Pair:
    left: np.ndarray
    right: np.ndarray
    truth: np.ndarray  # NaN where it is unknown or occluded
    disparities: int

    def bad_share(self, found: np.ndarray) -> float:
        """In percent: the known pixels that are more than one pixel off."""
        return 100 * float(np.mean(self.errors(found) > 1))

    def errors(self, found: np.ndarray) -> np.ndarray:
        return np.abs(found - self.truth)[np.isfinite(self.truth)]


def real_pairs() -> dict[str, Pair]:
    pairs = {}
    for table in data_files("stereo/ranges.csv"):
        for row in csv.DictReader(table.read_text().splitlines()):
            folder = table.parent / row["name"]
            truth = cv2.imread(str(folder / "truth.png"), cv2.IMREAD_UNCHANGED) / 256
            pairs[row["name"]] = Pair(load(folder / "left.png"), load(folder / "right.png"),
                                      np.where(truth > 0, truth, np.nan), int(row["disparities"]))
    return pairs


def surface_texture(width: int, height: int, random: np.random.Generator) -> np.ndarray:
    """Part of a photo, with a faint grain where enlarging it has left none."""
    whole = photo(2 * width, 2 * height, TEXTURES[random.integers(len(TEXTURES))])
    left, top = random.integers(width), random.integers(height)
    grain = cv2.GaussianBlur(random.normal(0, 8, (height, width)), (0, 0), 1)
    return (whole[top:top + height, left:left + width] + grain[..., None]).astype(np.float32)


def outline(width: int, height: int, is_thin: bool, random: np.random.Generator) -> np.ndarray:
    """An ellipse, or a bar a hundredth as wide as the picture."""
    mask = np.zeros((height, width), np.uint8)
    centre = (random.uniform(0.2, 0.9) * width, random.uniform(0.1, 0.9) * height)
    sides = (width / 100, height) if is_thin else tuple(random.uniform(0.1, 0.3, 2) * width)
    cv2.ellipse(mask, (centre, sides, random.uniform(-30, 30)), 1, -1)
    return mask


def generated_pair(width: int, height: int, disparities: int, seed: int) -> Pair:
    """Nine slanted planes from far to near: a backdrop, ellipses and two thin bars."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width].astype(np.float32)
    left, right = np.zeros((2, height, width, 3), np.float32)
    truth = np.zeros((height, width), np.float32)
    owners = np.zeros((2, height, width), int)
    wide = width + disparities
    for layer in range(9):
        slope_x, slope_y = random.uniform(-0.08, 0.08, 2) * disparities / (width, height)
        at_left = (0.1 + 0.1 * layer) * disparities + slope_y * (y - height / 2) \
            - slope_x * width / 2
        texture = surface_texture(wide, height, random)
        mask = outline(wide, height, layer in (3, 7), random) | (layer == 0)
        source = ((x + at_left) / (1 - slope_x)).astype(np.float32)
        seen = mask[:, :width] > 0, cv2.remap(mask, source, y, cv2.INTER_NEAREST) > 0
        left[seen[0]] = texture[:, :width][seen[0]]
        right[seen[1]] = cv2.remap(texture, source, y, cv2.INTER_LANCZOS4)[seen[1]]
        truth[seen[0]] = (at_left + slope_x * x)[seen[0]]
        owners[0][seen[0]] = owners[1][seen[1]] = layer
    match = np.rint(x - truth).astype(int)
    is_seen = (match >= 0) & (np.take_along_axis(owners[1], match.clip(0), 1) == owners[0])
    return Pair(left, right, np.where(is_seen, truth, np.nan), disparities)


def photographed(pair: Pair, noise: float, gain: float = 1, vignette: float = 0) -> Pair:
    """In 8 bits, with noise in both pictures, and other lighting in the right one."""
    random = np.random.default_rng(0)
    height, width = pair.truth.shape
    y, x = np.mgrid[-1:1:height * 1j, -1:1:width * 1j]
    lighting = gain * (1 - vignette * (x ** 2 + y ** 2) / 2)[..., None]
    left, right = (np.rint(view + random.normal(0, noise, view.shape)).clip(0, 255).astype(np.uint8)
                   for view in (pair.left, pair.right * lighting))
    return Pair(left, right, pair.truth, pair.disparities)


def sgbm(pair: Pair) -> cv2.StereoSGBM:
    return cv2.StereoSGBM_create(0, -(-pair.disparities // 16) * 16, 3, 216, 864,
                                 mode=cv2.STEREO_SGBM_MODE_HH)


def sgbm_disparity(pair: Pair) -> np.ndarray:
    """SGBM skips a left margin as wide as its range, so the pair is padded by that. Its holes are
    filled from the farther side."""
    matcher = sgbm(pair)
    margin = matcher.getNumDisparities()
    padded = [np.pad(view, ((0, 0), (margin, 0), (0, 0)), "edge")
              for view in (pair.left, pair.right)]
    found = matcher.compute(*padded)[:, margin:] / 16
    sides = []
    for order in (1, -1):
        values = np.where(found < 0, np.inf, found)[:, ::order]
        places = np.where(np.isfinite(values), np.arange(values.shape[1]), 0)
        sides.append(np.take_along_axis(values, np.maximum.accumulate(places, 1), 1)[:, ::order])
    return np.minimum(*sides)


def save_pair(bench: Bench, pair: Pair) -> list[Path]:
    return [bench.save("left.ppm", pair.left), bench.save("right.ppm", pair.right)]


def our_disparity(bench: Bench, pair: Pair, device: str, disparities: object) -> np.ndarray:
    path = bench.scratch / "disparity.npy"
    bench.quadrille("stereo", *save_pair(bench, pair), "-o", path, "--device", device,
                    "--disparities", disparities)
    return np.load(path)


def accuracy(bench: Bench) -> None:
    pairs = real_pairs()
    methods = {
        SGBM: sgbm_disparity,
        "`stereo`, shaders": lambda pair: our_disparity(bench, pair, bench.gl, pair.disparities),
        "`stereo`, CPU back end": lambda pair: our_disparity(bench, pair, "cpu", pair.disparities),
        "`stereo` with no range given": lambda pair: our_disparity(bench, pair, "cpu", "auto")}
    rows = []
    for name, method in methods.items() if pairs else ():
        shares = {scene: pair.bad_share(method(pair)) for scene, pair in pairs.items()}
        unseen = [share for scene, share in shares.items() if scene not in TUNED_ON]
        rows.append([name, *(f"{share:.1f}" for share in (
            *shares.values(), np.mean(list(shares.values())), np.mean(unseen)))])
    print_table("Bad pixels, in percent", ["Method", *pairs, "Mean", "Mean, not tuned on"], rows)


def scenes(bench: Bench) -> None:
    small = [generated_pair(640, 480, 64, seed) for seed in range(3)]
    real = [pair for name, pair in real_pairs().items() if name not in TUNED_ON]
    cases = {
        "Generated, noise 1": [photographed(pair, 1) for pair in small],
        "Noise 5": [photographed(pair, 5) for pair in small],
        "Noise 10": [photographed(pair, 10) for pair in small],
        "Gain 0.7, vignette 40%": [photographed(pair, 1, 0.7, 0.4) for pair in small],
        "192 disparities": [photographed(generated_pair(640, 480, 192, seed), 1)
                            for seed in range(3)],
        "1920×1080, 256 disparities": [photographed(generated_pair(1920, 1080, 256, 0), 1)],
        "Real pairs not tuned on, noise 5": [photographed(pair, 5) for pair in real],
        "The same, gain 0.7, vignette 40%": [photographed(pair, 1, 0.7, 0.4) for pair in real]}
    rows = []
    for name, pairs in cases.items():
        scores = [[(pair.bad_share(found), np.median(pair.errors(found))) for found in
                   (our_disparity(bench, pair, "cpu", pair.disparities), sgbm_disparity(pair))]
                  for pair in pairs]
        if scores:
            rows.append([name, *(f"{bad:.1f}%, {error:.2f}" for bad, error in np.mean(scores, 0))])
    print_table("Bad pixels, and the median error in pixels", ["Pairs", "`stereo`", SGBM], rows)


def timed_row(bench: Bench, pair: Pair) -> list[str]:
    """SGBM's eight paths run on one thread."""
    arguments = ["stereo", *save_pair(bench, pair), "--disparities", pair.disparities, "--device"]

    def seconds(device: str, runs: int) -> float:
        return min(bench.quadrille(*arguments, device)["seconds"] for _ in range(runs))

    theirs = best_seconds(lambda: sgbm(pair).compute(pair.left, pair.right))
    with mock.patch.dict(os.environ, OMP_NUM_THREADS="1"):
        alone = seconds("cpu", 5)
    height, width = pair.truth.shape
    return [f"{width}×{height}, {pair.disparities}", f"{1000 * theirs:.0f} ms",
            *(f"{1000 * time:.0f} ms, {theirs / time:.2f}×"
              for time in (alone, seconds("cpu", 5), seconds(bench.gl, 2)))]


def speed(bench: Bench) -> None:
    pairs = {**real_pairs(), "generated": photographed(generated_pair(1920, 1080, 256, 0), 1)}
    print_table("Stereo's time", ["Pair", "Size, disparities", SGBM, "CPU back end, one thread",
                                  "CPU back end", "Shaders"],
                [[name, *timed_row(bench, pair)] for name, pair in pairs.items()])


def memory(bench: Bench) -> None:
    paths = save_pair(bench, photographed(generated_pair(1920, 1080, 256, 0), 1))
    rows = []
    for device in (bench.gl, "cpu"):
        report = bench.quadrille("stereo", *paths, "-o", bench.scratch / "disparity.npy",
                                 "--disparities", 256, "--device", device)
        rows.append([device, f"{report['peak_bytes'] / 1e6:.0f} MB"])
    print_table("Stereo at 1920×1080 with 256 disparities", ["Device", "Peak memory"], rows)


SECTIONS = {"stereo-error": accuracy, "stereo-scenes": scenes, "stereo-speed": speed,
            "stereo-memory": memory}
