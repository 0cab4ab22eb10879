"""What every benchmark needs: the programs under test, photos, a clock and tables."""
import dataclasses
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Iterable, Sequence

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[2]


@dataclasses.dataclass
class Bench:
    build: Path
    scratch: Path
    gl: str  # the --device that stands for OpenGL
    objects: Path | None = None  # photos and their masks

    def quadrille(self, *arguments: object) -> dict[str, Any]:
        """Runs the command and returns its report, with its peak memory added."""
        command = [self.build / "quadrille", *map(str, arguments), "--json", "--quiet"]
        peak = self.scratch / "peak"
        output = subprocess.check_output(["time", "-f", "%M", "-o", peak, *command])
        return {**json.loads(output), "peak_bytes": 1024 * int(peak.read_text())}

    def renderer(self, device: str) -> str:
        dot = self.save("dot.png", np.zeros((1, 1), np.uint8))
        return self.quadrille("segment", dot, "--device", device)["renderer"]

    def save(self, name: str, image: np.ndarray, *options: int) -> Path:
        path = self.scratch / name
        bgr = image[..., [2, 1, 0, 3][:image.shape[2]]] if image.ndim == 3 else image
        cv2.imwrite(str(path), bgr, list(options))
        return path


def load(path: Path) -> np.ndarray:
    """Grey or RGB, as the file has it."""
    image = cv2.imread(str(path), cv2.IMREAD_ANYCOLOR)
    return np.ascontiguousarray(image[..., ::-1]) if image.ndim == 3 else image


def photo(width: int, height: int, name: str = "astronaut.jpg") -> np.ndarray:
    image = load(ROOT / "assets" / name)
    method = cv2.INTER_AREA if width < image.shape[1] else cv2.INTER_CUBIC
    return cv2.resize(image, (width, height), interpolation=method)


def data_files(pattern: str) -> list[Path]:
    """Files of the optional evaluation data."""
    folder = os.environ.get("QUADRILLE_DATA")
    return sorted(Path(folder).glob(pattern)) if folder else []


def best_seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the docs."""
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
