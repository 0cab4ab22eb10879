"""Segmentation's classes, to keep, to send to workers, and to apply to other data."""
import ctypes
import os
import tempfile
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from ._arrays import Owned
from ._context import context_for
from ._library import library


def call(function: Callable[..., int], *arguments: Any) -> None:
    context_for("cpu")._call(function, context_for("cpu")._pointer, *arguments)


class Model:
    """From a result's `model`, or from a file that save() or the command's --save-model wrote."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._pointer, self._destroy = ctypes.c_void_p(), library.qd_band_model_destroy
        if path is not None:
            call(library.qd_band_model_load, os.fsencode(path), ctypes.byref(self._pointer))

    def save(self, path: str | os.PathLike[str]) -> None:
        call(library.qd_band_model_save, os.fsencode(path), self._pointer)

    @property
    def classes(self) -> NDArray[Any]:
        """Classes x (1 + channels) x channels: each one's mean, and then its covariance."""
        call(library.qd_band_model_classes, self._pointer, (owned := Owned()).pointer)
        return np.asarray(owned)

    def __getstate__(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "model.json"))
            return path.read_bytes()

    def __setstate__(self, text: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "model.json")).write_bytes(text)
            Model.__init__(self, path)

    def __del__(self) -> None:
        self._destroy(self._pointer)
