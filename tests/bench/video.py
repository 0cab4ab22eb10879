"""Video: speed from end to end, flicker, and memory against length."""
import subprocess
import time
from pathlib import Path

import numpy as np

from harness import Bench, photo, print_table


def still_clip(bench: Bench, width: int, height: int, frames: int, sigma: float) -> Path:
    """One photo, with fresh noise in each frame, uncompressed."""
    path = bench.scratch / "still.nut"
    image = photo(width, height, "coffee.png").astype(np.float32)
    random = np.random.default_rng(0)
    with subprocess.Popen(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24",
                           "-s", f"{width}x{height}", "-i", "-", "-c:v", "rawvideo", path],
                          stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        for _ in range(frames):
            noisy = image + sigma * random.standard_normal(image.shape, np.float32)
            ffmpeg.stdin.write(np.clip(noisy + 0.5, 0, 255).astype(np.uint8).tobytes())
    return path


def speed(bench: Bench) -> None:
    frames = 41
    clip = still_clip(bench, 1920, 1080, frames, 5)
    rows = []
    for command in (["filter", "--gaussian", "2"], ["edges"], ["saliency"], ["segment"]):
        for device in (bench.gl, "cpu"):
            times = []
            for last in (0, 0, frames - 1):  # the first run compiles the shaders
                start = time.perf_counter()
                report = bench.quadrille(*command, clip, "-o", bench.scratch / "out.nut",
                                         "--frames", f":{last}", "--device", device)
                times.append((report["seconds"], time.perf_counter() - start))
            computing, whole = np.subtract(times[2], times[1]) / (frames - 1)
            rows.append([f"`{' '.join(command)}`", device, f"{1000 * times[1][0]:.0f}",
                         f"{1000 * computing:.0f}", f"{1 / whole:.1f}"])
    print_table("Video at 1080p", ["Command", "Device", "First frame, ms", "Later frames, ms",
                                   "Frames a second, end to end"], rows)


def flicker(bench: Bench) -> None:
    rows = []
    for sigma in (5, 10, 20):
        labels = bench.scratch / "labels.mkv"
        bench.quadrille("segment", still_clip(bench, 600, 400, 20, sigma), "--labels", labels,
                        "--device", bench.gl)
        raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", labels,
                                       "-f", "rawvideo", "-"])
        frames = np.frombuffer(raw, np.uint8).reshape(20, -1)
        changed = (frames[1:] != frames[:-1]).mean(1)
        rows.append([sigma, f"{changed.mean():.2%}", f"{changed.max():.2%}"])
    print_table("Labels that change on a still scene", ["Noise σ", "Mean", "Worst"], rows)


def memory(bench: Bench) -> None:
    clip = still_clip(bench, 320, 240, 3000, 5)
    rows = []
    for command in ("edges", "segment"):
        for device in (bench.gl, "cpu"):
            peaks = [bench.quadrille(command, clip, "-o", bench.scratch / "out.mkv", "--frames",
                                     f":{count - 1}", "--device", device)["peak_bytes"]
                     for count in (2, 300, 3000)]
            rows.append([f"`{command}`", device, *(f"{peak / 1e6:.0f} MB" for peak in peaks[1:])])
    print_table("Peak memory at 320×240", ["Command", "Device", "300 frames", "3,000 frames"], rows)


SECTIONS = {"video-speed": speed, "video-flicker": flicker, "video-memory": memory}
