"""How soon a stroke shows in the viewer's real window, on a 12-megapixel photo.

The window is on an Xvfb whose screen is a file, so the pixels are watched from outside. Each stroke
is timed from the release of the button.
"""
import contextlib
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Iterator

import numpy as np

from harness import Bench, photo, print_table

WIDTH, HEIGHT = 1280, 760
PICTURE = np.s_[80:660:2, 30:950:2, :3]  # of the screen, without the palette and the message
# The seconds without a change after which the next stroke begins. With the short pause, a cut-out's
# last change is its hard border, and the next stroke comes while the soft edge is being made.
PAUSES = [("cutout", 4.0), ("cutout", 1.0), ("colorize", 2.0)]
# For each mode: the keys and drags that prepare it, and then those that are timed.
SCRIPTS = {
    "cutout": ([("", 60, 40, 720, 720)],
               [("x", 200, 520, 330, 600), ("f", 760, 200, 800, 330), ("x", 400, 150, 450, 240),
                ("f", 200, 520, 330, 600), ("x", 480, 520, 600, 600)]),
    "colorize": ([("", 100, 100, 200, 200)],
                 [("c", 200, 520, 330, 600), ("c", 760, 200, 800, 330), ("c", 400, 150, 450, 240),
                  ("c", 100, 300, 130, 400), ("c", 480, 520, 600, 600)]),
}


class Screen:
    def __init__(self, folder: Path, display: str) -> None:
        self.environment = {**os.environ, "DISPLAY": display}
        stored = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")
        self.pixels = stored[-4 * WIDTH * HEIGHT:].reshape(HEIGHT, WIDTH, 4)

    def xdotool(self, *arguments: object) -> None:
        subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=True,
                       stdout=subprocess.DEVNULL)

    def changes(self, start: float, pause: float) -> list[float]:
        """The times at which a thousandth of the picture changed, until it has settled."""
        times, before = [], self.pixels[PICTURE].astype(np.int16)
        while time.perf_counter() - start < (times[-1] if times else 0) + pause:
            time.sleep(0.02)
            now = self.pixels[PICTURE].astype(np.int16)
            if np.count_nonzero(np.abs(now - before) > 8) > now.size / 1000:
                times.append(time.perf_counter() - start)
                before = now
        return times

    def drag(self, pause: float, key: str, *corners: int) -> list[float]:
        if key:
            self.xdotool("key", key)
        self.xdotool("mousemove", *corners[:2], "mousedown", 1, "mousemove", *corners[2:])
        time.sleep(0.5)  # the stroke itself is not the change that is timed
        start = time.perf_counter()
        self.xdotool("mouseup", 1)
        return self.changes(start, pause)


@contextlib.contextmanager
def running(command: list, **options: object) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def time_mode(bench: Bench, screen: Screen, path: Path, mode: str, pause: float) -> list[object]:
    command = [bench.build / "quadrille", "view", path, "--mode", mode, "--scale", "1"]
    with running(command, env=screen.environment, stderr=subprocess.DEVNULL):
        screen.xdotool("search", "--sync", "--name", " done$", "windowmove", "%1", 0, 0,
                       "windowfocus")
        preparing, timed = SCRIPTS[mode]
        for stroke in preparing:
            screen.drag(pause, *stroke)
            screen.xdotool("search", "--sync", "--name", " done$")
        times = [found for found in (screen.drag(pause, *stroke) for stroke in timed) if found]
    first, last = [found[0] for found in times], [found[-1] for found in times]
    return [mode, pause, len(times), *(f"{value:.2f}" for value in (
        np.median(first), max(first), np.median(last), max(last)))]


def strokes(bench: Bench) -> None:
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        print("\nThe viewer is measured only with Xvfb and xdotool.")
        return
    path = bench.save("large.jpg", photo(4000, 3000))
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24",
              "-fbdir", bench.scratch]
    with running(server, stdout=subprocess.PIPE, text=True) as xvfb:
        screen = Screen(bench.scratch, f":{xvfb.stdout.readline().strip()}")
        print_table("Seconds from a stroke to its effect, on 12 megapixels",
                    ["Mode", "Pause", "Strokes", "First change, median", "Slowest",
                     "Last change, median", "Slowest"],
                    [time_mode(bench, screen, path, *row) for row in PAUSES])


SECTIONS = {"viewer": strokes}
