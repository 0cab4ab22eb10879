"""Shots: generated edits with known boundaries, and clips that have none."""
import collections
import dataclasses
import subprocess
from pathlib import Path
from typing import Callable, Iterator, Sequence

import cv2
import numpy as np

from harness import Bench, data_files, print_table

BIKES_STARTS = (0, 30, 76, 137, 187, 242, 250)
SIZE = (320, 176)
TOLERANCE = 2  # frames beyond either end of a transition
KINDS = ("cut", "dissolve", "fade")

Random = np.random.Generator
Shot = Callable[[Random, int], list[np.ndarray]]  # gives so many frames


@dataclasses.dataclass
class Edit:
    frames: list[np.ndarray]
    # Each one's kind, and the first and last frames at which the next shot may be said to start.
    boundaries: list[tuple[str, int, int]]


def frames_of(path: Path) -> list[np.ndarray]:
    video, frames = cv2.VideoCapture(str(path)), []
    while (frame := video.read()[1]) is not None:
        frames.append(cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA))
    return frames


def played(frames: Sequence[np.ndarray]) -> Shot:
    """From anywhere, and backwards after the end."""
    def shot(random: Random, count: int) -> list[np.ndarray]:
        there_and_back = [*frames, *frames[-2:0:-1]]
        first = random.integers(max(len(frames) - count, 0) + 1)
        return [there_and_back[(first + n) % len(there_and_back)] for n in range(count)]
    return shot


def filmed(photo: np.ndarray) -> Shot:
    """A camera that pans and zooms over a photo, in a light that drifts."""
    def shot(random: Random, count: int) -> list[np.ndarray]:
        room = np.array(photo.shape[1::-1])
        scales = min(room / SIZE) * random.uniform(0.35, 0.9, 2)
        views = np.array([[scale, *(random.random(2) * (room - scale * np.array(SIZE))),
                           random.uniform(0.6, 1.2)] for scale in scales])
        duration = max(count, random.integers(20, 150))
        frames = []
        for n in range(count):
            scale, x, y, light = views[0] + (views[1] - views[0]) * n / duration
            view = cv2.warpAffine(photo, np.array([[scale, 0, x], [0, scale, y]]), SIZE,
                                  flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
            frames.append(cv2.convertScaleAbs(view, alpha=light))
        return frames
    return shot


def materials() -> dict[str, list[Shot]]:
    photos = [filmed(cv2.imread(str(path))) for path in data_files("bsds/images/*")]
    bikes = [played(frames[first:end]) for frames in map(frames_of, data_files("video/bikes.mp4"))
             for first, end in zip(BIKES_STARTS, BIKES_STARTS[1:])]
    crowds = [played(frames_of(path)) for name in ("hall-panic", "lawn-normal")
              for path in data_files(f"video/{name}.avi")]
    found = {"`bikes.mp4`": bikes, "Pans and zooms over photos": photos,
             "Crowds and photos": crowds and crowds + photos[:2]}
    return {name: shots for name, shots in found.items() if shots}


def mixed(one: np.ndarray, other: np.ndarray | int, share: float) -> np.ndarray:
    other = other if isinstance(other, np.ndarray) else np.full_like(one, other)
    return cv2.addWeighted(one, 1 - share, other, share, 0)


def ramp(random: Random, count: int) -> np.ndarray:
    shares = np.arange(1, count + 1) / (count + 1)
    return shares if random.random() < 0.7 else shares * shares * (3 - 2 * shares)


def add_flash(random: Random, frames: list[np.ndarray], first: int, end: int) -> None:
    """Of 1 to 5 frames, anywhere between those two, and often right at one of them."""
    count = random.integers(1, 6)
    if end - first < count + 4:
        return
    start = random.choice([first, end - count, *random.integers(first, end - count + 1, 6)])
    strength, decay, way = random.uniform(0.4, 1), random.choice([1, 1, 0.6]), random.integers(3)
    for n in range(count):
        frame, now = frames[start + n], strength * decay ** n
        frames[start + n] = (mixed(frame, 255, min(1.2 * now, 1)) if way == 0 else
                             cv2.convertScaleAbs(frame, beta=230 * now) if way == 1 else
                             cv2.convertScaleAbs(frame, alpha=1 + 4 * now))


def make_edit(shots: Sequence[Shot], seed: int, count: int = 9) -> Edit:
    random = np.random.default_rng(seed)
    edit = Edit([], [])
    kind, chosen, lead, colour = "cut", -1, 0, 0
    for number in range(count):
        chosen = random.choice([n for n in range(len(shots)) if n != chosen])
        following = random.choice(KINDS) if number + 1 < count else "cut"
        tail = {"cut": 0, "dissolve": int(3 * 16 ** random.random()),
                "fade": random.integers(3, 21)}[following]
        frames = shots[chosen](random, lead + random.integers(6, 45) + tail)
        if random.random() < 0.5:
            add_flash(random, frames, lead, len(frames) - tail)
        for n, share in enumerate(ramp(random, lead)):
            under = edit.frames[n - lead] if kind == "dissolve" else colour
            frames[n] = mixed(frames[n], under, 1 - share)
        edit.frames[len(edit.frames) - lead * (kind == "dissolve"):] = frames
        kind, end = following, len(edit.frames)
        lead = random.integers(3, 21) if kind == "fade" else tail
        if kind == "fade":
            colour = random.choice([0, 255])
            for n, share in enumerate(ramp(random, tail)):
                edit.frames[n - tail] = mixed(edit.frames[n - tail], colour, share)
            edit.frames += [np.full_like(frames[0], colour)] * random.choice([0, 1, 1, 3, 12])
        edit.boundaries.append((kind, end - tail, len(edit.frames) + lead * (kind == "fade")))
    edit.boundaries.pop()
    return edit


def encode(frames: Sequence[np.ndarray], path: Path, quality: int) -> Path:
    height, width = frames[0].shape[:2]
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "bgr24", "-s",
                    f"{width}x{height}", "-i", "-", "-c:v", "libx264", "-preset", "veryfast",
                    "-threads", "1", "-crf", str(quality), "-pix_fmt", "yuv420p", path],
                   input=np.array(frames).tobytes(), check=True)
    return path


def boundaries_in(bench: Bench, clip: Path, device: str) -> list[int]:
    table = bench.scratch / "shots.csv"
    bench.quadrille("shots", clip, "-o", table, "--device", device)
    return np.loadtxt(table, int, delimiter=",", skiprows=1, ndmin=2)[1:, 0].tolist()


def outcomes(found: Sequence[int], truth: Sequence[tuple[str, int, int]]) -> Iterator[str]:
    """A second boundary in one transition is a false one."""
    left = list(found)
    for kind, first, last in truth:
        hits = [start for start in left if first - TOLERANCE <= start <= last + TOLERANCE]
        yield kind if hits else f"missed {kind}"
        if hits:
            left.remove(hits[0])
    yield from ["false"] * len(left)


def score_row(tally: collections.Counter[str]) -> list[str]:
    hits = sum(tally[kind] for kind in KINDS)
    return [*(f"{tally[kind]} of {tally[kind] + tally[f'missed {kind}']}" for kind in KINDS),
            str(tally["false"]), f"{2 * hits / (hits + tally.total()):.3f}"]


def edits(bench: Bench) -> None:
    """The constants were chosen on seeds below 1000."""
    rows = []
    for name, shots in materials().items():
        tallies: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
        for seed in range(1000, 1025):
            edit = make_edit(shots, seed)
            clip = encode(edit.frames, bench.scratch / "edit.mp4", 18 + seed % 4 * 4)
            for device in (bench.gl, "cpu"):
                tallies[device].update(outcomes(boundaries_in(bench, clip, device),
                                                edit.boundaries))
        rows += [[name, device, *score_row(tally)] for device, tally in tallies.items()]
    print_table("Shots in generated edits", ["Made of", "Device", "Cuts", "Dissolves", "Fades",
                                             "False boundaries", "F-measure"], rows)


def clips(bench: Bench) -> None:
    paths = [path for pattern in ("video/*", "faults/flash.mp4", "faults/dissolve.mp4",
                                  "faults/fade-*.mp4") for path in data_files(pattern)]
    print_table("Shots", ["Clip", "Device", "Boundaries"],
                [[path.name, device, boundaries_in(bench, path, device)]
                 for path in paths for device in (bench.gl, "cpu")])
    found = [boundaries_in(bench, encode(shot(np.random.default_rng(1000 + seed), 60),
                                         bench.scratch / "pan.mp4", 23), "cpu")
             for seed, shot in enumerate(materials().get("Pans and zooms over photos", []))]
    print(f"\n{sum(map(len, found))} boundaries in {len(found)} pans and zooms over photos.")


SECTIONS = {"shots-edits": edits, "shots-clips": clips}
