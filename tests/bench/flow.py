"""Dense flow and in-between frames against the truth, and their speed."""
import subprocess
from pathlib import Path

import cv2
import numpy as np

import scenes
from harness import Bench, best_seconds, data_files, load, photo, print_table

SEEDS = (10, 11, 12, 13)  # none of which the constants were chosen on


def mean_error(found: np.ndarray, truth: np.ndarray) -> float:
    known = np.abs(truth).max(-1) < 1e9
    return float(np.linalg.norm((found - truth)[known], axis=-1).mean())


def greys_of(paths: list[Path]) -> list[np.ndarray]:
    return [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths]


def deep_flow(greys: list[np.ndarray]) -> np.ndarray:
    return cv2.optflow.createOptFlow_DeepFlow().calc(*greys, None)


def errors_on(bench: Bench, paths: list[Path], truth: np.ndarray) -> dict[str, float]:
    fields = {}
    for name, flags in (("`flow`, shaders", ["--device", bench.gl]),
                        ("`flow`, CPU back end", ["--device", "cpu"]),
                        ("`flow --paper`", ["--device", "cpu", "--paper"])):
        bench.quadrille("flow", *paths, "-o", bench.scratch / "flow.flo", *flags)
        fields[name] = cv2.readOpticalFlow(str(bench.scratch / "flow.flo"))
    greys = greys_of(paths)
    fields["OpenCV's DeepFlow"] = deep_flow(greys)
    fields["OpenCV's DIS, medium"] = cv2.DISOpticalFlow_create(
        cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(*greys, None)
    return {name: mean_error(field, truth) for name, field in fields.items()}


def mean_of(errors: list[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([of[name] for of in errors])) for name in errors[0]}


def with_mean(columns: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    return {**columns, "Mean": mean_of(list(columns.values()))} if columns else {}


def print_columns(title: str, columns: dict[str, dict[str, float]]) -> None:
    print_table(title, ["Method", *columns],
                [[name, *(f"{column[name]:.2f}" for column in columns.values())]
                 for name in next(iter(columns.values()), ())])


def accuracy(bench: Bench) -> None:
    columns = {path.parent.name: errors_on(bench, [path.with_name(f"frame1{n}.png") for n in "01"],
                                           cv2.readOpticalFlow(str(path)))
               for path in data_files("middlebury/*/flow10.flo")}
    columns = with_mean(columns)
    for path in data_files("sintel/*/flow.npz"):
        columns[path.parent.name] = errors_on(
            bench, [path.with_name("first.png"), path.with_name("second.png")],
            next(iter(np.load(path).values())))
    print_columns("Mean end-point error", columns)


def saved_ends(bench: Bench, frames: list[np.ndarray]) -> list[Path]:
    return [bench.save("first.ppm", frames[0]), bench.save("second.ppm", frames[-1])]


def generated(bench: Bench) -> None:
    print_columns("Mean end-point error on generated scenes", {
        kind: mean_of([errors_on(bench, saved_ends(bench, frames), truth)
                       for seed in SEEDS for frames, truth in [scenes.scene(seed, **options)]])
        for kind, options in scenes.KINDS.items()})


def speed(bench: Bench) -> None:
    rows = []
    for width, height in ((640, 480), (1920, 1080)):
        grain = np.random.default_rng(0).normal(0, 3, (height, width))
        first = np.clip(photo(width, height).mean(2) + grain, 0, 255).astype(np.uint8)
        turn = cv2.getRotationMatrix2D((width / 3, height / 3), 0.5, 1.005)
        second = cv2.warpAffine(first, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
        paths = [bench.save("first.pgm", first), bench.save("second.pgm", second)]
        pixels = np.mgrid[:width, :height].T.reshape(-1, 2).astype(np.float32)
        older = (("Lucas-Kanade at every pixel",
                  lambda: cv2.calcOpticalFlowPyrLK(first, second, pixels, None))
                 if width == 640 else
                 ("Farnebäck", lambda: cv2.calcOpticalFlowFarneback(first, second, None, 0.5, 3, 15,
                                                                    3, 5, 1.2, 0)))
        for command, (peer, work) in (("flow", ("DeepFlow", lambda: deep_flow([first, second]))),
                                      ("flow --paper", older)):
            theirs, *ours = np.min([
                [best_seconds(work, 1),
                 *(bench.quadrille(*command.split(), *paths, "--device", device)["seconds"]
                   for device in (bench.gl, "cpu"))] for _ in range(3)], 0)
            rows.append([f"`{command}`", f"{width}×{height}", peer, f"{1000 * theirs:.0f} ms",
                         *(f"{1000 * time:.0f} ms, {theirs / time:.2f}×" for time in ours)])
    print_table("Dense flow", ["Command", "Size", "Beside OpenCV's", "Its time", "Shaders",
                               "CPU back end"], rows)


def psnrs_on(bench: Bench, paths: list[Path], truth: np.ndarray) -> dict[str, float]:
    found = {}
    for name, device in (("shaders", bench.gl), ("CPU back end", "cpu")):
        bench.quadrille("interpolate", *paths, "-o", bench.scratch / "m.ppm", "--device", device)
        found[f"`interpolate`, {name}"] = load(bench.scratch / "m.ppm")
    found["The mean of both frames"] = cv2.addWeighted(load(paths[0]), 0.5, load(paths[1]), 0.5, 0)
    return {name: cv2.PSNR(frame, truth) for name, frame in found.items()}


def in_between(bench: Bench) -> None:
    columns = {path.parent.name: psnrs_on(bench, [path.with_name(f"frame1{n}.png") for n in "01"],
                                          load(path))
               for path in data_files("middlebury/*/frame10i11.png")}
    print_columns("PSNR of the middle frame", with_mean(columns))
    print_columns("The same on generated scenes", {
        kind: mean_of([psnrs_on(bench, saved_ends(bench, frames), frames[1])
                       for seed in SEEDS for frames, _ in [scenes.scene(seed, **options)]])
        for kind, options in scenes.KINDS.items()})


def ffmpeg(*arguments: object) -> bytes:
    return subprocess.check_output(["ffmpeg", "-v", "error", "-y", *map(str, arguments)])


def frames_of(path: Path) -> np.ndarray:
    """FFmpeg's quick conversion would add an error of its own to a result that is in RGB."""
    video = cv2.VideoCapture(str(path))
    shape = [int(video.get(side)) for side in (cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_WIDTH)]
    data = ffmpeg("-i", path, "-sws_flags", "bicubic+accurate_rnd+full_chroma_int",
                  "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    return np.frombuffer(data, np.uint8).reshape(-1, *shape, 3)


def dropped_frames(bench: Bench) -> None:
    rows = []
    half, made = bench.scratch / "half.mkv", bench.scratch / "made.mkv"
    for clip in data_files("video/bikes.mp4"):
        ffmpeg("-i", clip, "-vf", "select=not(mod(n\\,2))", "-r", 12.5, "-c:v", "ffv1", half)
        truth = frames_of(clip)
        ways = {"ffmpeg's `minterpolate`":
                lambda: ffmpeg("-i", half, "-vf", "minterpolate=fps=25", "-c:v", "ffv1", made),
                **{f"`interpolate`, {name}": lambda device=device: bench.quadrille(
                    "interpolate", half, "-o", made, "--rate", 25, "--device", device)
                   for name, device in (("CPU back end", "cpu"), ("shaders", bench.gl))}}
        for name, work in ways.items():
            seconds = best_seconds(work, 1 if "shaders" in name else 3)
            found = frames_of(made)
            psnrs = [cv2.PSNR(found[n], truth[n]) for n in range(1, len(truth) - 4, 2)]
            rows.append([name, f"{np.mean(psnrs):.2f} dB", f"{seconds:.1f} s"])
    print_table("Every other frame of bikes.mp4", ["Method", "Mean PSNR", "The whole command"],
                rows)


SECTIONS = {"flow-error": accuracy, "flow-scenes": generated, "flow-speed": speed,
            "interpolate-error": in_between, "interpolate-video": dropped_frames}
