"""Cut-outs: scores and speed beside OpenCV's grabCut, and soft edges beside pymatting."""
import csv
import dataclasses
import os
import subprocess
import time
from pathlib import Path
from typing import Callable, Iterator

import cv2
import numpy as np

from harness import Bench, data_files, load, photo, print_table

GREEN, RED, BLUE = (0, 255, 0, 255), (255, 0, 0, 255), (0, 0, 255, 255)
Box = tuple[int, ...]
Cutter = Callable[["Case", Box | None, np.ndarray | None], np.ndarray]


@dataclasses.dataclass
class Case:
    path: Path
    truth: np.ndarray  # 128 where unsure
    box: Box

    def strokes(self, kind: str) -> np.ndarray:
        path = self.path.parents[1] / kind / f"{self.path.stem}.png"
        return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[..., [2, 1, 0, 3]]

    def iou(self, mask: np.ndarray) -> float:
        inside = self.truth == 255
        return float((mask & inside).sum() / ((mask | inside) & (self.truth != 128)).sum())


def cases() -> Iterator[Case]:
    for table in data_files("grabcut/boxes.csv"):
        for row in csv.DictReader(table.read_text().splitlines()):
            truth = cv2.imread(str(table.parent / "truth" / f"{row['name']}.png"), 0)
            yield Case(next(table.parent.glob(f"images/{row['name']}.*")), truth,
                       tuple(int(row[key]) for key in ("x", "y", "width", "height")))


def box_flags(box: Box | None) -> list[str]:
    return ["--box", ",".join(map(str, box))] if box else []


def ours(bench: Bench, device: str) -> Cutter:
    def cut(case: Case, box: Box | None, strokes: np.ndarray | None) -> np.ndarray:
        painted = [] if strokes is None else ["--strokes", bench.save("strokes.png", strokes)]
        bench.quadrille("cutout", case.path, *box_flags(box), *painted, "--device", device,
                        "--mask", bench.scratch / "mask.pgm")
        return load(bench.scratch / "mask.pgm") > 0
    return cut


def grabcut(case: Case, box: Box | None, strokes: np.ndarray | None) -> np.ndarray:
    labels = np.full(case.truth.shape, cv2.GC_BGD if box else cv2.GC_PR_BGD, np.uint8)
    if box:
        labels[box[1]:box[1] + box[3], box[0]:box[0] + box[2]] = cv2.GC_PR_FGD
    if strokes is not None:
        labels[(strokes == GREEN).all(2)] = cv2.GC_FGD
        labels[(strokes == RED).all(2)] = cv2.GC_BGD
    cv2.setRNGSeed(0)
    cv2.grabCut(cv2.imread(str(case.path)), labels, None, None, None, 5, cv2.GC_INIT_WITH_MASK)
    return labels % 2 == 1


def cutters(bench: Bench) -> dict[str, Cutter]:
    return {"Shaders": ours(bench, bench.gl), "CPU": ours(bench, "cpu"), "grabCut": grabcut}


def scores(bench: Bench) -> None:
    photos = list(cases())
    if not photos:
        print("\nThe cut-outs' scores are skipped: there is no grabcut/ in QUADRILLE_DATA.")
        return
    rows = []
    for name, cut in cutters(bench).items():
        found = np.array([[case.iou(cut(case, case.box, None)),
                           case.iou(cut(case, None, case.strokes("sparse"))),
                           case.iou(cut(case, None, case.strokes("dense")))] for case in photos])
        rows.append([name, *(f"{all:.3f} ({rest:.3f})"
                             for all, rest in zip(found.mean(0), found[1::2].mean(0)))])
    print_table(f"Cut-outs: mean IoU on {len(photos)} photos (and on those not tuned on)",
                ["Method", "Box", "Sparse strokes", "Dense strokes"], rows)


def recoloring(bench: Bench) -> None:
    rows = []
    for name, others in (("The object's", (0, 0, 0, 0)), ("The background's too", (255,) * 4)):
        shares = []
        for case in cases():
            strokes = case.strokes("sparse")
            strokes[(strokes == RED).all(2)], strokes[(strokes == GREEN).all(2)] = others, BLUE
            result = bench.scratch / "recolored.ppm"
            before = bench.save("photo.ppm", load(case.path))
            bench.quadrille("colorize", before, bench.save("strokes.png", strokes), "--recolor",
                            "-o", result, "--device", "cpu")
            changed = cv2.absdiff(load(result), load(before)).max(2) > 8
            shares.append([changed[case.truth == side].mean() for side in (255, 0)])
        rows += [[name, *(f"{share:.1%}" for share in np.mean(shares, 0))]] if shares else []
    print_table("Recolouring: the pixels that change by over 8 levels",
                ["Strokes", "Of the object", "Of the background"], rows)


def add_stroke(case: Case, mask: np.ndarray, strokes: np.ndarray) -> None:
    """Up to 30 pixels long and 5 wide, through the deepest point of the largest error."""
    largest = (0, mask, GREEN)
    for wrong, colour in (((case.truth == 255) & ~mask, GREEN), ((case.truth == 0) & mask, RED)):
        count, pieces, facts, _ = cv2.connectedComponentsWithStats(wrong.astype(np.uint8))
        if count > 1 and facts[1:, cv2.CC_STAT_AREA].max() > largest[0]:
            piece = 1 + facts[1:, cv2.CC_STAT_AREA].argmax()
            largest = (facts[piece, cv2.CC_STAT_AREA], pieces == piece, colour)
    _, error, colour = largest
    depth = cv2.distanceTransform(np.pad(error, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    y, x = map(int, np.unravel_index(depth.argmax(), depth.shape))
    lines = [cv2.line(np.zeros(mask.shape, np.uint8), (x - dx, y - dy), (x + dx, y + dy), 1, 4)
             for dx, dy in ((15, 0), (11, 11), (0, 15), (-11, 11))]
    strokes[max(lines, key=lambda line: (line * depth).sum()).astype(bool) & error] = colour


def strokes_needed(case: Case, cut: Cutter, goal: float = 0.9, most: int = 20) -> int:
    strokes = np.zeros((*case.truth.shape, 4), np.uint8)
    for count in range(most):
        mask = cut(case, case.box, strokes if count else None)
        if case.iou(mask) >= goal:
            return count
        add_stroke(case, mask, strokes)
    return most


def simulated_user(bench: Bench) -> None:
    photos = list(cases())
    rows = []
    for name, cut in cutters(bench).items() if photos else ():
        counts = np.array([strokes_needed(case, cut) for case in photos])
        rows.append([name, f"{counts.mean():.2f}", f"{counts[1::2].mean():.2f}", counts.max(),
                     (counts == 0).sum()])
    print_table("Cut-outs: strokes after the box, until IoU is 0.9",
                ["Method", "Mean", "Mean, not tuned on", "Most", "Photos that need none"], rows)


def speed(bench: Bench) -> None:
    def run(case: Case, device: str) -> tuple[float, float]:
        start = time.perf_counter()
        report = bench.quadrille("cutout", case.path, *box_flags(case.box), "--device", device,
                                 "-o", bench.scratch / "object.tif")
        return report["seconds"], time.perf_counter() - start

    def peer(case: Case) -> tuple[float, float]:
        start = time.perf_counter()
        grabcut(case, case.box, None)
        return (time.perf_counter() - start,) * 2
    # In turns, so that a busy moment slows all alike.
    times = [[run(case, bench.gl), run(case, "cpu"), peer(case)] for case in cases()]
    means = np.mean(times, 0) if times else []
    print_table("Cut-outs: mean seconds from a box, with matting",
                ["Method", "Seconds", "Times as fast", "From start to exit"],
                [[name, f"{own:.3f}", f"{means[2][0] / own:.1f}", f"{whole:.2f}"]
                 for name, (own, whole) in zip(cutters(bench), means)])


def memory(bench: Bench) -> None:
    path = bench.save("large.ppm", photo(4000, 3000, "coffee.png"))
    unsure = bench.save("unsure.png", np.full((3000, 4000, 4), BLUE, np.uint8)
                        * (abs(np.arange(3000) - 300) < 125)[:, None, None].astype(np.uint8))
    rows = []
    for name, flags in (("A box", []), ("A megapixel painted unsure", ["--strokes", unsure])):
        for device in (bench.gl, "cpu"):
            report = bench.quadrille("cutout", path, "--box", "450,80,2800,2870", *flags,
                                     "-o", bench.scratch / "large.tif", "--device", device)
            rows.append([name, device, f"{report['seconds']:.2f}",
                         f"{report['peak_bytes'] / 1e6:.0f}"])
    print_table("Cut-outs at 12 megapixels", ["Hints", "Device", "Seconds", "Peak MB"], rows)


def hairy_disc(random: np.random.Generator, side: int = 400) -> np.ndarray:
    """The alpha of a disc with curved strands, drawn four times as large."""
    large = np.zeros((4 * side, 4 * side), np.uint8)
    cv2.circle(large, (2 * side, 2 * side), side, 255, -1)
    along = np.linspace(0, 1, 12)
    for _ in range(300):
        angles = random.uniform(0, 2 * np.pi) + random.normal(0, 0.12) * along ** 2
        radii = side * (0.98 + random.uniform(0.08, 0.35) * along)
        points = 2 * side + radii[:, None] * np.stack([np.cos(angles), np.sin(angles)], 1)
        cv2.polylines(large, [points.astype(np.int32)], False, 255, int(random.integers(1, 5)))
    small = cv2.resize(large.astype(np.float32) / 255, (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), 0.5)


def composites(seed: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each is a picture, its true alpha, and the object's true colours."""
    random = np.random.default_rng(seed)
    for name in ("astronaut.jpg", "coffee.png", "rocket.jpg"):
        for blur in (0.5, 6):
            alpha = hairy_disc(random)
            ground = cv2.GaussianBlur(photo(400, 400, name), (0, 0), blur)
            grain = cv2.GaussianBlur(random.normal(0, 1, (400, 400)), (0, 0), 3)[..., None]
            colours = np.clip(random.uniform(20, 235, 3) * (1 + grain), 0, 255)
            mixed = alpha[..., None] * colours + (1 - alpha[..., None]) * ground
            noisy = mixed + random.normal(0, 1, mixed.shape)
            yield np.clip(noisy.round(), 0, 255).astype(np.uint8), alpha, colours


def strokes_on_hair(alpha: np.ndarray) -> np.ndarray:
    strokes = np.zeros((*alpha.shape, 4), np.uint8)
    radii = np.hypot(*(np.indices(alpha.shape) - 200))
    strokes[radii < 60], strokes[abs(radii - 170) < 5] = GREEN, RED
    strokes[(radii > 96) & (radii < 138)] = BLUE
    return strokes


def closed_form(image: Path, trimap: Path) -> np.ndarray | None:
    """By pymatting, if PYMATTING_PYTHON names an interpreter that has it."""
    python = os.environ.get("PYMATTING_PYTHON")
    if not python:
        return None
    script = ("import sys, pymatting as p; a = sys.argv; p.save_image(a[3], "
              "p.estimate_alpha_cf(p.load_image(a[1], 'RGB'), p.load_image(a[2], 'GRAY')))")
    result = trimap.with_name("closed-form.png")
    subprocess.check_output([python, "-c", script, image, trimap, result])
    return load(result) / 255


def matting_errors(bench: Bench, device: str, composite: tuple[np.ndarray, ...],
                   is_painted: bool) -> list[float]:
    picture, alpha, colours = composite
    path, found, trimap = bench.save("hair.png", picture), bench.scratch / "found.png", \
        bench.scratch / "trimap.png"
    strokes = strokes_on_hair(alpha)
    strokes[(strokes == BLUE).all(2) & (not is_painted)] = 0
    bench.quadrille("cutout", path, "--strokes", bench.save("strokes.png", strokes), "-o", found,
                    "--trimap", trimap, "--device", device)
    band = load(trimap) == 128
    rgba = cv2.imread(str(found), cv2.IMREAD_UNCHANGED)[..., [2, 1, 0, 3]] / 255
    peer = closed_form(path, trimap)
    errors = [np.nan if other is None else np.abs(other - alpha)[band].mean()
              for other in (rgba[..., 3], rgba[..., 3] >= 0.5, peer)]
    return errors + [(alpha[..., None] * np.abs(own - colours / 255))[band].mean()
                     for own in (rgba[..., :3], picture / 255)]


def matting(bench: Bench) -> None:
    rows = [["Painted unsure" if is_painted else "Usual", device,
             *(f"{error:.4f}" for error in np.mean(
                 [matting_errors(bench, device, one, is_painted) for one in composites(1)], 0))]
            for is_painted in (True, False) for device in (bench.gl, "cpu")]
    print_table("Cut-outs: mean absolute errors in the band, on six composites with hair",
                ["Band", "Device", "Alpha", "Hard mask", "pymatting", "Colour",
                 "The photo's colour"], rows)


SECTIONS = {"cutout-scores": scores, "cutout-user": simulated_user, "cutout-speed": speed,
            "cutout-memory": memory, "cutout-matting": matting, "colorize-recolor": recoloring}
