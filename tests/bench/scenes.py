"""Generated scenes whose motion is known: pieces of photos that move over another."""
import dataclasses

import cv2
import numpy as np

from harness import photo

PHOTOS = ["astronaut.jpg", "coffee.png", "rocket.jpg"]
WIDTH, HEIGHT = 512, 384


@dataclasses.dataclass
class Layer:
    colours: np.ndarray  # with the opacity as a fourth channel
    start: np.ndarray  # the affine maps from it to the first frame and the second
    end: np.ndarray

    def at(self, time: float) -> np.ndarray:
        return cv2.warpAffine(self.colours, (1 - time) * self.start + time * self.end,
                              (WIDTH, HEIGHT), flags=cv2.INTER_LANCZOS4)

    def flow(self) -> np.ndarray:
        move = self.end @ np.linalg.inv(np.vstack([self.start, [0, 0, 1]])) - np.eye(2, 3)
        return np.mgrid[:WIDTH, :HEIGHT].T @ move[:, :2].T + move[:, 2]


def make_layer(random: np.random.Generator, side: int, move: float, is_round: bool) -> Layer:
    whole = photo(900, 800, random.choice(PHOTOS)).astype(np.float32)
    left, top = random.integers(0, 801 - side, 2)
    grain = cv2.GaussianBlur(random.normal(0, 12, (side, side)), (0, 0), 1)[..., None]
    radius = np.hypot(*(np.mgrid[:side, :side] - side / 2))
    opacity = np.clip(side / 2 - 4 - radius, 0, 1) if is_round else np.ones((side, side))
    colours = np.dstack([whole[top:top + side, left:left + side] + grain, opacity])
    place = np.array([WIDTH, HEIGHT]) * (random.uniform(0.25, 0.75, 2) if is_round else 0.5)
    angle = random.uniform(0, 2 * np.pi)
    start = np.column_stack([np.eye(2), place - side / 2])
    end = cv2.getRotationMatrix2D((side / 2, side / 2), random.normal(0, 2 if is_round else 0.5),
                                  random.normal(1, 0.01))
    end[:, 2] += start[:, 2] + move * random.uniform(0.5, 1) * np.array([np.cos(angle),
                                                                         np.sin(angle)])
    return Layer(colours.astype(np.float32), start, end)


def scene(seed: int, move: float = 8, noise: float = 1, relit: bool = False,
          strain: float = 0) -> tuple[list[np.ndarray], np.ndarray]:
    """The first, the middle and the second frame, and the flow from the first to the second."""
    random = np.random.default_rng(seed)
    layers = [make_layer(random, 800, move / 3, False),
              *(make_layer(random, side, move, True) for side in (180, 120, 70))]
    layers[0].end += random.normal(0, strain, (2, 2)) @ [[1, 0, -400], [0, 1, -400]]
    frames = []
    for time in (0, 0.5, 1):
        frame = np.zeros((HEIGHT, WIDTH, 3))
        for layer in layers:
            drawn = layer.at(time)
            frame += np.clip(drawn[..., 3:], 0, 1) * (drawn[..., :3] - frame)
        if relit:
            frame = frame * (1 - time * np.linspace(0.1, 0.5, WIDTH))[:, None] + 15 * time
        frame += random.normal(0, noise, frame.shape)
        frames.append(np.clip(np.rint(frame), 0, 255).astype(np.uint8))
    flow = layers[0].flow()
    for layer in layers[1:]:
        flow = np.where(layer.at(0)[..., 3:] > 0.5, layer.flow(), flow)
    return frames, flow.astype(np.float32)


KINDS = {"Plain": {}, "Noise of 10 levels": {"noise": 10}, "Relit": {"relit": True},
         "Moves up to 100 pixels": {"move": 100}, "Stretched by a tenth": {"strain": 0.1}}
