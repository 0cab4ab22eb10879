"""The library through ctypes, which releases the GIL in a call, and its methods' descriptions."""
import ctypes
import enum
import itertools
import keyword
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any, Callable

Kind = enum.IntEnum("Kind", "PICTURE LABELS LAYER REGIONS FIELD NUMBERS BANDS MATRIX RANKS MODEL "
                    "SPACING NODATA TABLE COUNT MEASURE BOX POINTS", start=0)
ParamType = enum.IntEnum("ParamType", "INT REAL CHOICE SEED SWITCH", start=0)
SEQUENCE, BEFOREHAND, HAS_ENERGY, HAS_PAPER, INPUT_FOLLOWS, INPUT_BANDS = 2, 2, 1, 2, 2, 16


def struct(**fields: Any) -> Any:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(fields.items())})


LogFunction = ctypes.CFUNCTYPE(None, c_size_t, c_char_p)
ContextParams = struct(size=c_size_t, device=c_int, gl_index=c_int, log=LogFunction,
                       log_user=c_size_t, threads=c_int, stays_current=c_int)
DeviceInfo = struct(gl_index=c_int, renderer=c_char_p, problem=c_char_p, is_software=c_int,
                    is_calibrated=c_int)
DeviceFunction = ctypes.CFUNCTYPE(None, c_void_p, POINTER(DeviceInfo))
Report = struct(device=c_int, renderer=c_char_p, stage=c_char_p, iterations=c_int,
                fraction=c_double, temperature=c_double, seconds=c_double, stop=c_int,
                residual=c_double, reason=c_char_p, faulty_input=c_char_p, lower_bound=c_double)
Param = struct(name=c_char_p, offset=c_size_t, type=c_int, best=c_double, paper=c_double,
               min=c_double, max=c_double, choices=c_char_p, help=c_char_p)
Column = struct(name=c_char_p, decimals=c_int, is_frame=c_int)
Port = struct(name=c_char_p, kind=c_int, flag=c_char_p, help=c_char_p, presence=c_int,
              columns=POINTER(Column), is_per_frame=c_int, is_map=c_int, nodata=c_int,
              takes_volumes=c_int, needs=c_char_p, fixed_point=c_int, is_complex=c_int)
Method = struct(name=c_char_p, group=c_char_p, summary=c_char_p, usage=c_char_p, notes=c_char_p,
                feeding=c_int)
Array = struct(dimensions=c_int, sample=c_int, shape=POINTER(c_int64), strides=POINTER(c_int64),
               data=c_void_p)
Input = struct(name=c_char_p, image=c_void_p, frame=c_void_p, array=POINTER(Array), flags=c_uint,
               model=c_void_p)

library = ctypes.CDLL(str(Path(__file__).with_name("libquadrille.so")))
# Other functions return an int or nothing, and are given only ints and ctypes' own objects.
for name, result in dict(version=c_char_p, context_error=c_char_p, job_report=POINTER(Report),
                         method_at=POINTER(Method), method_param=POINTER(Param),
                         method_input=POINTER(Port), method_output=POINTER(Port)).items():
    getattr(library, f"qd_{name}").restype = result


def listed(function: Callable[..., Any], *arguments: Any) -> list[Any]:
    pointers = (function(*arguments, index) for index in itertools.count())
    return [pointer.contents for pointer in itertools.takewhile(bool, pointers)]


class Description:
    def __init__(self, method: Any) -> None:
        self.pointer = pointer = ctypes.pointer(method)
        self.name, self.summary = method.name.decode(), method.summary.decode()
        self.compares_frames = method.feeding == SEQUENCE
        self.inputs, self.outputs = (
            {port.name.decode(): port for port in listed(function, pointer)}
            for function in (library.qd_method_input, library.qd_method_output))
        self.results = [*self.outputs, *["energy"] * library.qd_method_can(pointer, HAS_ENERGY)]
        self.params = {}
        for param in listed(library.qd_method_param, pointer):
            name = param.name.decode().replace("-", "_")
            self.params[name + "_" * (keyword.iskeyword(name) or name in self.inputs)] = param


DESCRIPTIONS = {it.name.decode(): Description(it) for it in listed(library.qd_method_at)}
