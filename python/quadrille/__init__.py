"""Image analysis in GLSL fragment shaders, or on the CPU: `segment(image, classes=4).labels`.

Each method is a function, whose help() lists its keywords and outputs. Pictures are NumPy arrays of
height x width [x channels]. White is 1 in floats, 255 in uint8 and 65535 in uint16.
"""
from ._context import Context, Device, Notice, devices
from ._job import Job, Report, Result
from ._library import library as _loaded
from ._methods import *  # noqa: F401, F403
from ._methods import __all__ as _names
from ._model import Model

__version__: str = _loaded.qd_version().decode()
__all__ = ["Context", "Device", "Job", "Model", "Notice", "Report", "Result", "devices", *_names]
