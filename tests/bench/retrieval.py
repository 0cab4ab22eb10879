"""Re-ranking beside plain C, its scores and its memory; and telling copies of videos."""
import ctypes
import subprocess
import time
from pathlib import Path

import numpy as np

from harness import Bench, data_files, print_table

VARIANTS = ("original", "modified", "diffusion")


def clustered(count: int) -> np.ndarray:
    """Distances between seeded points, in classes of 20."""
    random = np.random.default_rng(0)
    points = random.normal(size=(count // 20 + 1, 16)).repeat(20, 0)[:count]
    points = (points + 0.7 * random.normal(size=points.shape)).astype(np.float32)
    squares = (points ** 2).sum(1)
    distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 0))
    np.fill_diagonal(distances, 0)
    return distances


def plain_seconds(bench: Bench, distances: np.ndarray, variant: str) -> float:
    """As in the paper, the first ranked lists are given, and cost it nothing."""
    oracle = ctypes.CDLL(str(bench.build / "tests/libplain_c.so"))
    work, spare, lists = distances.copy(), distances.copy(), np.zeros(distances.shape, np.int32)
    shared = ctypes.c_void_p(work.ctypes.data), len(work), ctypes.c_void_p(lists.ctypes.data)
    oracle.oracle_rank(*shared)
    start = time.perf_counter()
    if variant == "diffusion":
        oracle.oracle_diffusion(*shared, 10, ctypes.c_double(0.95), 2)
    else:
        oracle.oracle_rerank(*shared, int(variant == "original"), 8,
                             ctypes.c_void_p(spare.ctypes.data))
    return time.perf_counter() - start


def speed(bench: Bench) -> None:
    found = data_files("retrieval/mpeg7-idsc.txt*")
    distances = np.loadtxt(found[0], np.float32) if found else clustered(1400)
    path = bench.scratch / "distances.npy"
    np.save(path, distances)
    rows = []
    for variant in VARIANTS:
        theirs = min(plain_seconds(bench, distances, variant) for _ in range(3))
        ours = [min(bench.quadrille("rerank", path, "--variant", variant, "--device",
                                    device)["seconds"] for _ in range(7))
                for device in (bench.gl, "cpu")]
        rows.append([variant, f"{1000 * theirs:.0f} ms",
                     *(f"{1000 * each:.0f} ms, {theirs / each:.1f}×" for each in ours)])
    print_table(f"Re-ranking {'mpeg7-idsc' if found else '1,400 made-up items'}",
                ["Variant", "Plain C", "Shaders", "CPU back end"], rows)


def scores(bench: Bench) -> None:
    rows = []
    for name in ("soccer-gch", "soccer-bic", "mpeg7-idsc"):
        for path in data_files(f"retrieval/{name}.txt*"):
            stem = path.parent / name.split("-")[0]
            reports = [bench.quadrille("rerank", path, "--list", f"{stem}-list.txt", "--classes",
                                       f"{stem}-classes.txt", "--variant", variant, "--device", on)
                       for variant in VARIANTS for on in (bench.gl, "cpu")]
            rows.append([name, f"{reports[0]['map_before']:.2f}",
                         *(f"{report['map_after']:.2f}" for report in reports)])
    print_table("MAP", ["Matrix", "Before", "Original, shaders", "CPU", "Modified, shaders", "CPU",
                        "Diffusion, shaders", "CPU"], rows)


def memory(bench: Bench) -> None:
    count = 16384
    path, ranks = bench.scratch / "large.npy", bench.scratch / "ranks.npy"
    np.save(path, clustered(count))
    reports = [(variant, bench.quadrille("rerank", path, "-o", ranks, "--variant", variant,
                                         "--device", device))
               for variant in VARIANTS[1:] for device in (bench.gl, "cpu")]
    path.unlink()
    ranks.unlink()
    print_table("16,384 items", ["Variant", "Device", "Seconds", "Bytes a pair"],
                [[variant, report["device"], f"{report['seconds']:.1f}",
                  f"{report['peak_bytes'] / count ** 2:.1f}"] for variant, report in reports])


def copy_of(bench: Bench, clip: Path, number: int, flags: str) -> Path:
    path = bench.scratch / f"{clip.stem}-{number}.mkv"
    subprocess.check_call(["ffmpeg", "-v", "error", "-y", "-i", clip, "-an", *flags.split(), path])
    return path


def copies(bench: Bench) -> None:
    recipes = ["-vf scale=-2:120 -preset veryfast -crf 30", "-vf scale=640:480 -c:v mpeg4 -q:v 12",
               "-c:v mjpeg -q:v 15"]
    files = [each for clip in data_files("video/*") for each in
             (clip, *(copy_of(bench, clip, *recipe) for recipe in enumerate(recipes)))]
    if not files:
        return
    clips = np.arange(len(files)) // (1 + len(recipes))
    same = clips[:, None] == clips
    rows = []
    for device in (bench.gl, "cpu"):
        bench.quadrille("index", *files, "-o", bench.scratch / "d.npy", "--device", device)
        distances = np.load(bench.scratch / "d.npy")
        margins = np.where(same, np.inf, distances).min(1) / np.where(same, distances, 0).max(1)
        rows.append([device, f"{(margins > 1).sum()} of {len(files)}", f"{margins.min():.1f}×"])
    print_table("Copies of videos", ["Device", "Files whose copies all come first",
                                     "Nearest stranger over farthest copy, at least"], rows)


SECTIONS = {"retrieval-speed": speed, "retrieval-scores": scores, "retrieval-memory": memory,
            "retrieval-copies": copies}
