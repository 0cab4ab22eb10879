"""Tracks: chosen points in long generated clips whose motion is known, and tracks across cuts."""
from pathlib import Path

import cv2
import numpy as np

from harness import Bench, data_files, print_table
from motion import table_of
from shots import BIKES_STARTS, Random, encode

WIDTH, HEIGHT, FRAMES, POINTS = 320, 240, 300, 40


def wander(random: Random, sizes: list[float]) -> np.ndarray:
    """A smooth course from 0 for each size: frames x sizes."""
    speeds = random.uniform(0.01, 0.06, (2, len(sizes))) * random.choice([-1, 1], (2, len(sizes)))
    return np.sin(np.arange(FRAMES)[:, None, None] * speeds).mean(1) * sizes


def make_clip(photo: np.ndarray, seed: int) -> tuple[list[np.ndarray], np.ndarray]:
    """A camera that pans, turns, zooms and tilts, with noise and drifting light; and the true
    places of points taken anywhere, corners or not: frames x points x 2."""
    random = np.random.default_rng(seed)
    photo = cv2.resize(photo, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC)
    points = random.uniform(-1, 1, (1, POINTS, 2)) * (70, 50)
    to_middle = np.array([[1, 0, -photo.shape[1] / 2], [0, 1, -photo.shape[0] / 2], [0, 0, 1]])
    frames, truth = [], []
    for x, y, turn, zoom, tilt, light in wander(random, [50, 35, 0.35, 0.25, 0.0006, 0.25]):
        a, b = np.exp(zoom) * np.cos(turn), np.exp(zoom) * np.sin(turn)
        view = np.array([[1, 0, WIDTH / 2 + x], [0, 1, HEIGHT / 2 + y], [0, 0, 1]]) @ np.array(
            [[a, -b, 0], [b, a, 0], [tilt, 0, 1]])
        frame = cv2.warpPerspective(photo, view @ to_middle, (WIDTH, HEIGHT),
                                    borderMode=cv2.BORDER_REFLECT)
        noise = 3 * random.standard_normal((HEIGHT, WIDTH, 1), np.float32)
        frames.append(np.clip(frame * np.float32(0.9 + light) + noise, 0, 255).astype(np.uint8))
        truth.append(cv2.perspectiveTransform(points, view)[0])
    return frames, np.array(truth)


def followed(bench: Bench, clip: Path, starts: np.ndarray, device: str, last: int) -> np.ndarray:
    """The places in that frame; NaN for the lost."""
    rows = table_of(bench, "track", clip, "--device", device,
                    *(f"--point={x},{y}" for x, y in starts))
    rows = rows[rows[:, 0] == last]
    ends = np.full_like(starts, np.nan)
    ends[rows[:, 1].astype(int)] = rows[:, 2:]
    return ends


def followed_by_opencv(clip: Path, starts: np.ndarray) -> np.ndarray:
    video, places = cv2.VideoCapture(str(clip)), starts.astype(np.float32)
    before, is_kept = video.read()[1], np.ones(len(starts), bool)
    while (after := video.read()[1]) is not None:
        places, found, _ = cv2.calcOpticalFlowPyrLK(before, after, places, None)
        before, is_kept = after, is_kept & (found[:, 0] == 1)
    return np.where(is_kept[:, None], places, np.nan)


def error_row(errors: np.ndarray) -> list[str]:
    return [f"{np.isfinite(errors).mean():.0%}", f"{np.nanmedian(errors):.2f}",
            f"{(errors < 1).mean():.0%}", f"{(errors > 3).mean():.0%}"]


def chosen(bench: Bench) -> None:
    """The constants were chosen on photos among the first ten."""
    errors: dict[str, list[np.ndarray]] = {}
    for seed, path in enumerate(data_files("bsds/images/*")[10:], 1000):
        frames, truth = make_clip(cv2.imread(str(path)), seed)
        clip = encode(frames, bench.scratch / "clip.mp4", 23)
        ends = {f"`track --point`, {device}": followed(bench, clip, truth[0], device, FRAMES - 1)
                for device in (bench.gl, "cpu")}
        ends["OpenCV's pyramidal Lucas-Kanade"] = followed_by_opencv(clip, truth[0])
        for name, found in ends.items():
            errors.setdefault(name, []).append(np.linalg.norm(found - truth[-1], axis=1))
    print_table(f"Chosen points after {FRAMES} frames",
                ["Method", "Kept", "Median error", "Within 1 pixel", "Kept, over 3 pixels off"],
                [[name, *error_row(np.concatenate(found))] for name, found in errors.items()])


def cuts(bench: Bench) -> None:
    rows = []
    for clip in data_files("video/bikes.mp4"):
        for device in (bench.gl, "cpu"):
            frame, ids = table_of(bench, "track", clip, "--device", device)[:, :2].T
            rows.append([device, len(np.unique(ids)),
                         sum(len(np.intersect1d(ids[frame == cut - 1], ids[frame == cut]))
                             for cut in BIKES_STARTS)])
    print_table("Tracks in bikes.mp4", ["Device", "Tracks", "Across a cut"], rows)


SECTIONS = {"track-chosen": chosen, "track-cuts": cuts}
