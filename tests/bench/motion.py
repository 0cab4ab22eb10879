"""Motion: tracks against the truth, and events on real clips."""
from pathlib import Path

import cv2
import numpy as np

from flow import mean_error, print_columns, with_mean
from harness import Bench, data_files, print_table

BELOW_CAPTION = "0,30,320,210"  # the crowd clips announce their event in the top rows


def table_of(bench: Bench, *arguments: object) -> np.ndarray:
    path = bench.scratch / "table.csv"
    bench.quadrille(*arguments, "-o", path)
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def truth_at(truth: np.ndarray, points: np.ndarray) -> np.ndarray:
    x, y = np.rint(points).astype(int).T
    return truth[y, x]


def errors_on(bench: Bench, folder: Path) -> dict[str, float]:
    frames = [folder / "frame10.png", folder / "frame11.png"]
    truth = cv2.readOpticalFlow(str(folder / "flow10.flo"))
    grey = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in frames]
    corners = cv2.goodFeaturesToTrack(grey[0], 1000, 0.01, 7)[:, 0]
    moved, found, _ = cv2.calcOpticalFlowPyrLK(*grey, corners, None)
    kept = found[:, 0] == 1
    errors = {"OpenCV at corners": mean_error((moved - corners)[kept],
                                              truth_at(truth, corners[kept]))}
    for device in (bench.gl, "cpu"):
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
    print_columns("Mean end-point error of tracks",
                  with_mean({path.parent.name: errors_on(bench, path.parent)
                             for path in data_files("middlebury/*/flow10.flo")}))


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


SECTIONS = {"motion-error": accuracy, "motion-events": events}
