"""Motion: flow and tracks against the truth, events and shots on real clips, and speed."""
from pathlib import Path

import cv2
import numpy as np

from harness import Bench, best_seconds, data_files, photo, print_table

BELOW_CAPTION = "0,30,320,210"  # the crowd clips announce their event in the top rows


def table_of(bench: Bench, *arguments: object) -> np.ndarray:
    path = bench.scratch / "table.csv"
    bench.quadrille(*arguments, "-o", path)
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def mean_error(found: np.ndarray, truth: np.ndarray) -> float:
    known = np.abs(truth).max(-1) < 1e9
    return float(np.linalg.norm((found - truth)[known], axis=-1).mean())


def truth_at(truth: np.ndarray, points: np.ndarray) -> np.ndarray:
    x, y = np.rint(points).astype(int).T
    return truth[y, x]


def errors_on(bench: Bench, folder: Path) -> dict[str, float]:
    frames = [folder / "frame10.png", folder / "frame11.png"]
    truth = cv2.readOpticalFlow(str(folder / "flow10.flo"))
    grey = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in frames]
    dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(*grey, None)
    corners = cv2.goodFeaturesToTrack(grey[0], 1000, 0.01, 7)[:, 0]
    moved, found, _ = cv2.calcOpticalFlowPyrLK(*grey, corners, None)
    kept = found[:, 0] == 1
    errors = {"OpenCV DIS, medium": mean_error(dis, truth),
              "OpenCV at corners": mean_error((moved - corners)[kept],
                                              truth_at(truth, corners[kept]))}
    for device in (bench.gl, "cpu"):
        path = bench.scratch / "flow.flo"
        bench.quadrille("flow", *frames, "-o", path, "--device", device)
        errors[f"`flow`, {device}"] = mean_error(cv2.readOpticalFlow(str(path)), truth)
        for limit in (1, 1000):
            rows = table_of(bench, "track", *frames, "--device", device, "--max-error", limit)
            first = rows[rows[:, 0] == 0, 2:]
            later = rows[(rows[:, 0] == 1) & (rows[:, 1] < len(first))]
            starts = first[later[:, 1].astype(int)]
            name = f"`track --max-error {limit}`, {device}"
            errors[name] = mean_error(later[:, 2:] - starts, truth_at(truth, starts))
            errors[f"{name}: share kept"] = len(later) / len(first)
    return errors


def accuracy(bench: Bench) -> None:
    folders = [path.parent for path in data_files("middlebury/*/flow10.flo")]
    errors = [errors_on(bench, folder) for folder in folders]
    rows = [[name, *(f"{value:.2f}" for value in (*values, np.mean(values)))]
            for name in (errors[0] if errors else ())
            for values in [[of[name] for of in errors]]]
    print_table("Mean end-point error", ["Method", *(path.name for path in folders), "Mean"], rows)


def events(bench: Bench) -> None:
    rows = []
    for normal in data_files("video/*-normal.avi"):
        half = int(cv2.VideoCapture(str(normal)).get(cv2.CAP_PROP_FRAME_COUNT)) // 2
        panic = normal.with_name(normal.name.replace("normal", "panic"))
        for device in (bench.gl, "cpu"):
            flags = ["--normal", normal, "--normal-frames", f":{half - 1}",
                     "--crop", BELOW_CAPTION, "--device", device]
            calm = table_of(bench, "events", normal, "--frames", f"{half}:", *flags)
            wild = table_of(bench, "events", panic, "--frames", ":59", *flags)[15:]
            area = (np.sign(wild[:, 1, None] - calm[:, 1]).mean() + 1) / 2
            rows.append([normal.stem[:-7], device, f"{area:.3f}", f"{calm[:, 2].mean():.1%}",
                         f"{wild[:, 2].mean():.0%}"])
    print_table("Events", ["Scene", "Device", "Area under the ROC curve", "Normal frames flagged",
                           "Abnormal frames flagged"], rows)


def shots(bench: Bench) -> None:
    print_table("Shots", ["Clip", "Device", "They start at"],
                [[clip.name, device,
                  table_of(bench, "shots", clip, "--device", device)[:, 0].astype(int).tolist()]
                 for clip in data_files("video/*") for device in (bench.gl, "cpu")])


def speed(bench: Bench) -> None:
    rows = []
    for width, height in ((640, 480), (1920, 1080)):
        grain = np.random.default_rng(0).normal(0, 3, (height, width))
        first = np.clip(photo(width, height).mean(2) + grain, 0, 255).astype(np.uint8)
        turn = cv2.getRotationMatrix2D((width / 3, height / 3), 0.5, 1.005)
        second = cv2.warpAffine(first, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
        paths = [bench.save("first.pgm", first), bench.save("second.pgm", second)]
        pixels = np.mgrid[:width, :height].T.reshape(-1, 2).astype(np.float32)
        peer, work = (
            ("Lucas-Kanade at every pixel",
             lambda: cv2.calcOpticalFlowPyrLK(first, second, pixels, None)) if width == 640 else
            ("Farnebäck",
             lambda: cv2.calcOpticalFlowFarneback(first, second, None, 0.5, 3, 15, 3, 5, 1.2, 0)))
        theirs, *ours = np.min([[best_seconds(work, 1),
                                 *(bench.quadrille("flow", *paths, "--device", device)["seconds"]
                                   for device in (bench.gl, "cpu"))] for _ in range(4)], 0)
        rows.append([f"{width}×{height}", peer, f"{1000 * theirs:.0f} ms",
                     *(f"{1000 * time:.0f} ms, {theirs / time:.2f}×" for time in ours)])
    print_table("Dense flow", ["Size", "Beside OpenCV's", "Its time", "Shaders", "CPU back end"],
                rows)


SECTIONS = {"motion-error": accuracy, "motion-events": events, "motion-shots": shots,
            "motion-speed": speed}
