"""The Python package: what a call adds, and whether threads run at once."""
import importlib
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable
from unittest import mock

import numpy as np

from harness import Bench, best_seconds, photo, print_table


def time_calls(qd: Any, call: Callable[[], object]) -> tuple[float, float]:
    """The seconds of 1,000: in all, and outside the library. The second has the timing's own."""
    inside, original = [], qd.Context._call

    def timed(function: Callable[..., int], *arguments: object) -> int:
        start = time.perf_counter()
        status = function(*arguments)
        inside.append(time.perf_counter() - start)
        return status
    with mock.patch.object(qd.Context, "_call", lambda self, *it: original(self, timed, *it)):
        seconds = best_seconds(lambda: [call() for _ in range(1000)], 1)
    return seconds, seconds - sum(inside)


def binding(bench: Bench) -> None:
    warnings.simplefilter("ignore")  # a single pixel gets notices
    sys.path.insert(0, str(bench.build / "python"))
    qd: Any = importlib.import_module("quadrille")
    dot, image = np.zeros((1, 1), np.uint8), photo(1000, 1000)
    model = qd.segment(image[::8, ::8, 0], classes=2).model
    calls = {"`filter`": lambda: qd.filter(dot, median=3, device="cpu").filtered,
             "`cutout`": lambda: qd.cutout(dot, box=(0, 0, 1, 1), beta=9, device="cpu").mask,
             "`segment`": lambda: qd.segment(dot, model=model, device="cpu").labels}
    print_table("Python: a call on one pixel", ["Method", "ms in all", "ms of it in Python"],
                [[name, *(f"{ms:.3f}" for ms in min(time_calls(qd, call) for _ in range(5)))]
                 for name, call in calls.items()])

    def work(context: object) -> None:
        for _ in range(4):
            qd.segment(image, context=context)
    contexts = [qd.Context("cpu", threads=1) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        times = [best_seconds(lambda: list(each(work, contexts))) for each in (map, pool.map)]
    print_table("Python: eight segmentations of a megapixel, on two contexts of one CPU thread",
                ["In turn", "Two threads"], [[f"{seconds:.2f} s" for seconds in times]])


SECTIONS = {"python": binding}
