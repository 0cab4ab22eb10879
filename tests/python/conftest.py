"""What the Python tests share. ctest sets PYTHONPATH and QUADRILLE_COMMAND."""
import os
import subprocess
import sys

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def photo():
    """A red disc and a blue square on noisy green."""
    y, x = np.mgrid[:72, :96]
    image = np.where((np.hypot(x - 40, y - 36) < 20)[..., None], (190, 70, 60), (70, 130, 80))
    image[10:30, 68:88] = 50, 60, 200
    return (image + np.random.default_rng(0).normal(0, 6, image.shape)).astype(np.uint8)


@pytest.fixture
def command():
    def run(*arguments):
        return subprocess.check_output([os.environ["QUADRILLE_COMMAND"], *map(str, arguments)])
    return run


@pytest.fixture
def script():
    """Runs source as a program of its own, which fails if it hangs, and gives what it printed."""
    def run(source):
        with open("script.py", "w") as file:
            file.write(source)
        done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True,
                              timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout
    return run
