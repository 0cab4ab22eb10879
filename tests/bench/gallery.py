"""The README's picture: four inputs above, and what the shaders make of them below."""
from pathlib import Path

import cv2
import numpy as np

from harness import ROOT, Bench, load

SIDE, GAP, CAPTION = 300, 6, 30


def square(name: str) -> np.ndarray:
    image = cv2.imread(str(ROOT / "assets" / name))[..., ::-1]
    height, width = image.shape[:2]
    left = (width - height) // 2
    return cv2.resize(image[:, left:left + height], (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def scribble(grey: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Short strokes on a shaken grid, each in the true colour at its middle."""
    marked, random = np.dstack([grey] * 3), np.random.default_rng(0)
    for row in range(16, SIDE, 30):
        for column in range(16, SIDE, 30):
            middle = np.array([column, row]) + random.integers(-8, 9, 2)
            reach = random.integers(-4, 5, 2)
            cv2.line(marked, (middle - reach).tolist(), (middle + reach).tolist(),
                     truth[middle[1], middle[0]].tolist(), 3)
    return marked


def column(caption: str, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    page = np.full((CAPTION + 2 * SIDE + GAP, SIDE + GAP, 3), 255, np.uint8)
    cv2.putText(page, caption, (2, 20), cv2.FONT_HERSHEY_DUPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
    page[CAPTION:CAPTION + SIDE, :SIDE] = np.atleast_3d(before)
    page[-SIDE:, :SIDE] = np.atleast_3d(after)
    return page


def gallery(bench: Bench) -> None:
    def run(command: str, images: list[np.ndarray], *flags: str) -> Path:
        inputs = [bench.save(f"in-{number}.png", image) for number, image in enumerate(images)]
        bench.quadrille(command, *inputs, *flags, bench.scratch / "out.png", "--device", bench.gl)
        return bench.scratch / "out.png"

    astronaut, coffee, camera = map(square, ("astronaut.jpg", "coffee.png", "camera.png"))
    grey = cv2.cvtColor(astronaut, cv2.COLOR_RGB2GRAY)
    marked = scribble(grey, astronaut)
    rocket = square("rocket.jpg")
    page = np.hstack([
        column("segment -k 6", coffee, load(run("segment", [coffee], "-k", "6", "-o"))),
        column("colorize", marked, load(run("colorize", [grey, marked], "-o"))),
        column("saliency", rocket, load(run("saliency", [rocket], "-o"))),
        column("edges", camera, load(run("edges", [camera], "-o")))])
    cv2.imwrite(str(ROOT / "docs/results.jpg"), page[:, :-GAP, ::-1])
    print("\nRedrew docs/results.jpg")


SECTIONS = {"gallery": gallery}
