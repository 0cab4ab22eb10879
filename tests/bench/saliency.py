"""Saliency: its scores against masks, its speed beside OpenCV's SLIC, and its memory."""
import dataclasses
import sys
from pathlib import Path
from typing import Iterator, Sequence

import cv2
import matplotlib.pyplot as plt
import numpy as np

from harness import Bench, best_seconds, data_files, photo, print_table

SETTINGS = {"Default": [], "`--paper`": ["--paper"],
            "`--paper -n 600`": ["--paper", "-n", "600"]}


def f_measure(precision: np.ndarray, recall: np.ndarray) -> np.ndarray:
    return 1.3 * precision * recall / np.maximum(0.3 * precision + recall, 1e-12)


@dataclasses.dataclass
class Scores:
    """Means over the photos. A pixel is salient at threshold t, from 0 to 255, if map >= t."""
    precision: np.ndarray
    recall: np.ndarray
    error: float

    @property
    def f(self) -> np.ndarray:
        return f_measure(self.precision, self.recall)


def score(maps: Sequence[np.ndarray], truths: Sequence[np.ndarray]) -> Scores:
    def at_least(values: np.ndarray) -> np.ndarray:
        return np.cumsum(np.bincount(values.ravel(), minlength=256)[::-1])[::-1]
    hits = np.array([at_least(found[truth]) for found, truth in zip(maps, truths)])
    taken = np.array([at_least(found) for found in maps])
    errors = [np.abs(found / 255 - truth).mean() for found, truth in zip(maps, truths)]
    return Scores((hits / np.maximum(taken, 1)).mean(0),
                  (hits / np.maximum(hits[:, :1], 1)).mean(0), float(np.mean(errors)))


def read_grey(path: Path) -> np.ndarray:
    return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)


def pairs_in(folder: Path) -> Iterator[tuple[Path, np.ndarray]]:
    """Each photo of images/, with the mask in masks/ that has its name but for the extension."""
    masks = {path.stem: path for path in folder.glob("masks/*")}
    for path in sorted(folder.glob("images/*")):
        if path.stem not in masks:
            sys.exit(f"{path} has no mask in {folder / 'masks'}")
        truth = read_grey(masks[path.stem])
        yield path, truth > truth.max() // 2


def results(bench: Bench, photos: Sequence[Path], *flags: str) -> list[np.ndarray]:
    """The last flag names the output."""
    output = bench.scratch / "found.pgm"
    found = []
    for path in photos:
        bench.quadrille("saliency", path, *flags, output)
        found.append(read_grey(output))
    return found


def plot_curves(curves: dict[str, Scores], path: Path) -> None:
    figure, axes = plt.subplots(figsize=(5.5, 4), layout="constrained")
    for name, scores in curves.items():
        axes.plot(scores.recall, scores.precision, label=name.replace("`", ""))
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=100)
    print(f"\nThe precision-recall curves are in {path}")


def compare_masks(masks: Scores, maps: Scores) -> None:
    best = int(maps.f.argmax())
    rows = [("`--mask`", masks, 128), ("Map at 128", maps, 128),
            (f"Map at {best}, the best threshold in hindsight", maps, best)]
    print_table("Saliency: the mask", ["Object", "Precision", "Recall", "F"],
                [[name, *(f"{values[t]:.3f}" for values in (of.precision, of.recall, of.f))]
                 for name, of, t in rows])


def accuracy(bench: Bench) -> None:
    folders = [bench.objects] if bench.objects else data_files("ecssd")
    pairs = [pair for folder in folders for pair in pairs_in(folder)]
    if not pairs:
        print("\nSaliency's scores are skipped: no images/ and masks/ were found. See --objects.")
        return
    photos, truths = zip(*pairs)
    scores = {(name, device):
              score(results(bench, photos, *flags, "--device", device, "-o"), truths)
              for name, flags in SETTINGS.items() for device in (bench.gl, "cpu")}
    print_table(f"Saliency: {len(photos)} photos",
                ["Method", "Device", "Precision", "Recall", "Mean F", "Max F", "MAE"],
                [[*key, *(f"{value:.4f}" for value in (of.precision.mean(), of.recall.mean(),
                                                       of.f.mean(), of.f.max(), of.error))]
                 for key, of in scores.items()])
    compare_masks(score(results(bench, photos, "--device", "cpu", "--mask"), truths),
                  scores["Default", "cpu"])
    plot_curves({name: scores[name, "cpu"] for name in SETTINGS},
                bench.build / "precision-recall.png")


def speed(bench: Bench) -> None:
    image = photo(400, 300, "coffee.png")
    path = bench.save("small.png", image)
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2Lab)

    def slic() -> None:
        cv2.ximgproc.createSuperpixelSLIC(lab, cv2.ximgproc.SLIC, 20, 10).iterate(10)

    def seconds(device: str, flags: Sequence[str]) -> float:
        return bench.quadrille("saliency", path, "-o", bench.scratch / "map.pgm", *flags,
                               "--device", device)["seconds"]
    runs = [(name, device) for name in list(SETTINGS)[:2] for device in (bench.gl, "cpu")]
    # In turns, so that a busy moment slows all alike.
    peer, *ours = np.min([[best_seconds(slic), *(seconds(device, SETTINGS[name])
                                                 for name, device in runs)] for _ in range(9)], 0)
    print_table(f"Saliency at 400×300, beside OpenCV's SLIC alone ({1000 * peer:.1f} ms)",
                ["Method", "Device", "ms", "Frames a second", "Times as fast"],
                [[*run, f"{1000 * time:.1f}", f"{1 / time:.0f}", f"{peer / time:.1f}"]
                 for run, time in zip(runs, ours)])


def memory(bench: Bench) -> None:
    path = bench.save("large.ppm", photo(4000, 3000, "coffee.png"))
    rows = []
    for flag in ("-o", "--cutout"):
        for device in (bench.gl, "cpu"):
            report = bench.quadrille("saliency", path, flag, bench.scratch / "large.tif",
                                     "--device", device)
            rows.append([f"`{flag}`", device, f"{report['seconds']:.2f}",
                         f"{report['peak_bytes'] / 1e6:.0f}"])
    print_table("Saliency at 12 megapixels", ["Output", "Device", "Seconds", "Peak MB"], rows)


SECTIONS = {"saliency-scores": accuracy, "saliency-speed": speed, "saliency-memory": memory}
