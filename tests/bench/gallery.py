"""The manual's pictures: inputs above, and what the shaders make of them below."""
from pathlib import Path

import cv2
import nibabel
import numpy as np

from colorize import strokes
from cutouts import GREEN, RED, box_flags
from harness import ROOT, Bench, load

SIDE, GAP, CAPTION = 300, 6, 30
BRAIN = Path("/usr/share/mricron/templates/ch2bet.nii.gz")  # from Debian's mricron-data
# For each sample photo, a box and the strokes that complete its cut-out.
HINTS = {
    "astronaut.jpg": ((15, 10, 350, 502), [
        (GREEN, [(122, 190), (140, 235), (180, 200), (190, 262), (240, 255), (275, 205),
                 (300, 250), (255, 280)]),
        (GREEN, [(335, 300), (310, 350), (270, 400), (262, 500), (232, 500), (205, 420)]),
        (GREEN, [(70, 505), (110, 497), (175, 500)]),
        (RED, [(40, 20), (25, 150), (80, 160), (30, 250)])]),
    "camera.png": ((0, 55, 420, 457), [
        (GREEN, [(168, 158), (185, 195), (225, 160), (272, 150), (320, 150)]),
        (GREEN, [(245, 485), (287, 325), (305, 325), (352, 412), (402, 503)]),
        (RED, [(308, 350), (315, 450), (345, 420), (380, 490)]),
        (RED, [(335, 205), (355, 200), (340, 225)])]),
    "coffee.png": ((70, 10, 420, 385), [])}


def square(name: str) -> np.ndarray:
    image = load(ROOT / "assets" / name)
    height, width = image.shape[:2]
    left = (width - height) // 2
    return cv2.resize(image[:, left:left + height], (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def column(caption: str, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    page = np.full((CAPTION + 2 * SIDE + GAP, SIDE + GAP, 3), 255, np.uint8)
    cv2.putText(page, caption, (2, 20), cv2.FONT_HERSHEY_DUPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
    page[CAPTION:CAPTION + SIDE, :SIDE] = np.atleast_3d(before)
    page[-SIDE:, :SIDE] = np.atleast_3d(after)
    return page


def cut_out(bench: Bench, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The photo with its hints drawn on it, and the object over a chequerboard."""
    image = cv2.imread(str(ROOT / "assets" / name))[..., ::-1]
    (x, y, width, height), lines = HINTS[name]
    layer = np.zeros((*image.shape[:2], 4), np.uint8)
    for colour, points in lines:
        cv2.polylines(layer, [np.array(points)], False, colour, 3)
    result = bench.scratch / "object.png"
    painted = ["--strokes", bench.save("strokes.png", layer)] if lines else []
    bench.quadrille("cutout", ROOT / "assets" / name, *box_flags(HINTS[name][0]), *painted,
                    "-o", result, "--device", bench.gl)
    cv2.rectangle(layer, (x, y), (x + width - 1, y + height - 1), (255, 255, 0, 255), 2)
    found = cv2.imread(str(result), cv2.IMREAD_UNCHANGED)
    alpha = found[..., 3:] / 255
    board = 190 + 40 * ((np.indices(image.shape[:2]) // 16).sum(0) % 2)[..., None]
    return (np.where(layer[..., 3:] > 0, layer[..., :3], image),
            (alpha * found[..., 2::-1] + (1 - alpha) * board).astype(np.uint8))


def cutouts(bench: Bench) -> None:
    pairs = [np.vstack(cut_out(bench, name)) for name in HINTS]
    page = np.hstack([cv2.resize(pair, (pair.shape[1] * 720 // pair.shape[0], 720),
                                 interpolation=cv2.INTER_AREA) for pair in pairs])
    cv2.imwrite(str(ROOT / "docs/cutouts.jpg"), page[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 88])
    print("\nRedrew docs/cutouts.jpg")


def cube(colours: np.ndarray) -> np.ndarray:
    """A volume's three middle slices, on the faces of a cube."""
    x, y, z = (side // 2 for side in colours.shape[:3])
    top, left, right, middle, foot = np.array([(1, 0), (0.13, 0.5), (1.87, 0.5), (1, 1), (1, 2)])
    faces = ((colours[:, ::-1, z], (top, right, left), 1),
             (colours[:, y, ::-1], (left, middle, left + foot - middle), 0.85),
             (colours[x, ::-1, ::-1], (middle, right, foot), 0.7))
    page = np.full((3 * SIDE, 3 * SIDE, 3), 255, np.uint8)
    for face, corners, light in faces:
        width, height = face.shape[:2]
        skew = cv2.getAffineTransform(np.float32([(0, 0), (width, 0), (0, height)]),
                                      np.float32(corners) * 1.5 * SIDE)
        lit = (light * np.maximum(face.swapaxes(0, 1), 40)).astype(np.uint8)
        cv2.warpAffine(lit, skew, page.shape[:2], page, borderMode=cv2.BORDER_TRANSPARENT)
    return cv2.resize(page, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def brain(bench: Bench) -> tuple[np.ndarray, np.ndarray]:
    result = bench.scratch / "tissue.nii"
    bench.quadrille("segment", BRAIN, "-k", "3", "--nodata", "0", "--shading", "2", "--labels",
                    result, "--device", bench.gl)
    scan, labels = (np.asarray(nibabel.load(it).dataobj)[12:-12, 14:-14, :-20]
                    for it in (BRAIN, result))
    palette = np.zeros((256, 3))
    palette[:3] = (60, 140, 255), (240, 130, 40), (255, 250, 235)
    return cube(np.stack([scan * (255 / scan.max())] * 3, -1)), cube(palette[labels])


def gallery(bench: Bench) -> None:
    if not BRAIN.exists():
        print(f"\ndocs/results.jpg was not redrawn, for want of {BRAIN}")
        return

    def run(command: str, images: list[np.ndarray], *flags: str) -> np.ndarray:
        inputs = [bench.save(f"in-{number}.png", image) for number, image in enumerate(images)]
        result = bench.scratch / "out.png"
        bench.quadrille(command, *inputs, *flags, "-o", result, "--device", bench.gl)
        return load(result)

    astronaut, coffee = map(square, ("astronaut.jpg", "coffee.png"))
    grey = cv2.cvtColor(astronaut, cv2.COLOR_RGB2GRAY)
    layer = strokes(astronaut, 3, 100)
    marked = np.where(layer[..., 3:] > 0, layer[..., :3], grey[..., None])
    hinted, cut = (cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
                   for image in cut_out(bench, "astronaut.jpg"))
    page = np.hstack([
        column("segment -k 6", coffee, run("segment", [coffee], "-k", "6")),
        column("segment, a volume", *brain(bench)),
        column("cutout", hinted, cut),
        column("colorize", marked, run("colorize", [grey, marked]))])
    cv2.imwrite(str(ROOT / "docs/results.jpg"), page[:, :-GAP, ::-1])
    print("\nRedrew docs/results.jpg")


SECTIONS = {"gallery": gallery, "gallery-cutouts": cutouts}
