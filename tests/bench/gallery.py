"""The README's picture: four inputs above, and what the shaders make of them below."""
import cv2
import numpy as np

from colorize import strokes
from harness import ROOT, Bench, load

SIDE, GAP, CAPTION = 300, 6, 30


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


def gallery(bench: Bench) -> None:
    def run(command: str, images: list[np.ndarray], *flags: str) -> np.ndarray:
        inputs = [bench.save(f"in-{number}.png", image) for number, image in enumerate(images)]
        result = bench.scratch / "out.png"
        bench.quadrille(command, *inputs, *flags, "-o", result, "--device", bench.gl)
        return load(result)

    astronaut, coffee, camera = map(square, ("astronaut.jpg", "coffee.png", "camera.png"))
    grey = cv2.cvtColor(astronaut, cv2.COLOR_RGB2GRAY)
    layer = strokes(astronaut, 3, 100)
    marked = np.where(layer[..., 3:] > 0, layer[..., :3], grey[..., None])
    rocket = square("rocket.jpg")
    page = np.hstack([
        column("segment -k 6", coffee, run("segment", [coffee], "-k", "6")),
        column("colorize", marked, run("colorize", [grey, marked])),
        column("saliency", rocket, run("saliency", [rocket])),
        column("edges", camera, run("edges", [camera]))])
    cv2.imwrite(str(ROOT / "docs/results.jpg"), page[:, :-GAP, ::-1])
    print("\nRedrew docs/results.jpg")


SECTIONS = {"gallery": gallery}
