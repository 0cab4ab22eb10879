"""NumPy's arrays as the library's, and back, in the same memory where they can be."""
import ctypes
import itertools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Array, Kind, library

SAMPLES = [np.dtype(code) for code in "u1 u2 f4 f8 ? i1 i2 i4 i8 u4 u8".split()]  # as qd_sample
SAMPLE_OF = {dtype: sample for sample, dtype in enumerate(SAMPLES)}


def as_array(value: ArrayLike, name: str, port: Any) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"the {name} is a masked array; fill it with NaN, which is no data")
    if port.kind != Kind.LABELS and getattr(value, "mode", None) in ("P", "PA", "CMYK", "YCbCr"):
        raise TypeError(f"the {name} is a PIL image whose values are not RGB; call its convert()")
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the {name} must be real numbers, not {type(value)} of {array.dtype}")
    if array.dtype not in SAMPLE_OF:
        array = array.astype("f4" if array.dtype.char in "eg" else array.dtype.newbyteorder("="))
    if port.kind in (Kind.PICTURE, Kind.LAYER) and not port.takes_volumes and \
            array.dtype.kind in "iu" and array.itemsize > 2:  # nobody means 2^63 as white
        is_paint = port.kind == Kind.LAYER and ((0 <= array) & (array <= 255)).all()
        array = array.astype(np.uint8 if is_paint else np.float32)
    return array


def lend(array: NDArray[Any]) -> Any:
    numbers = ctypes.c_int64 * array.ndim
    return ctypes.pointer(Array(array.ndim, SAMPLE_OF[array.dtype], numbers(*array.shape),
                                numbers(*array.strides), array.__array_interface__["data"][0]))


class Owned:
    """A qd_array for the library to fill in, which lives as long as NumPy looks at it."""

    def __init__(self) -> None:
        self.pointer, self.free = ctypes.pointer(Array()), library.qd_array_free

    @property
    def __array_interface__(self) -> dict[str, Any]:
        array = self.pointer.contents
        return {"version": 3, "shape": tuple(array.shape[:array.dimensions]),
                "typestr": SAMPLES[array.sample].str, "data": (array.data, False)}

    def __del__(self) -> None:
        self.free(self.pointer)


def fields_of(port: Any) -> list[tuple[str, str]]:
    columns = itertools.takewhile(lambda column: column.name, port.columns or ())
    return [(column.name.decode(), "f8" if column.decimals else "i8") for column in columns]


def as_table(values: NDArray[Any], port: Any, frame: int | None = None) -> NDArray[Any]:
    """A structured array with the command's columns. Those that end in _ repeat for each band."""
    fields = [field for field in fields_of(port) if not field[0].endswith("_")]
    repeated = fields_of(port)[len(fields):]
    for band in range((values.shape[1] - len(fields)) // len(repeated) if repeated else 0):
        fields += [(f"{name}{band}", code) for name, code in repeated]
    if frame is not None:
        fields, values = [("frame", "i8"), *fields], np.insert(values, 0, frame, 1)
    return np.asarray(np.rec.fromarrays(list(values.T[:len(fields)]), fields), fields)
