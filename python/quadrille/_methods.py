"""A function for each of the library's methods. The build writes their types into _methods.pyi."""
import functools
import inspect
from typing import Any, Callable, Iterable

import numpy as np

from ._job import Job, Progress, Result
from ._library import DESCRIPTIONS, Description, Kind, library
from ._stubs import stub_of


def run_on_frames(job: Job, frames: Iterable[Any], inputs: dict[str, Any],
                  progress: Progress | None) -> Result:
    ports, number = job._method.outputs, 0
    parts: dict[str, list[Any]] = {name: [] for name in ports.keys() & job._names
                                   if ports[name].is_per_frame}
    for number, frame in enumerate(frames):
        job.feed(frame, **({} if number else inputs))._call(library.qd_job_run, None, None)
        for name, found in parts.items():
            found.append(job._output(name, number))
        if progress:
            progress(job)
    if number < 1:
        raise ValueError(f"{job._method.name} needs two frames or more")
    return Result(job.run(), **{name: np.concatenate(found) if ports[name].kind == Kind.TABLE
                                else sum(found) for name, found in parts.items()})


def function_of(method: Description) -> Callable[..., Result]:
    stubs: dict[str, Any] = {"__name__": "quadrille", "Result": Result}
    exec(f"from __future__ import annotations\n{stub_of(method)}", stubs)
    required = inspect.getfullargspec(stubs[method.name]).args

    @functools.wraps(stubs[method.name])
    def function(*arguments: Any, progress: Progress | None = None, **keywords: Any) -> Result:
        stubs[method.name](*arguments, **keywords)  # for Python's own errors
        inputs = {name: keywords.pop(name) for name in method.inputs.keys() & keywords}
        inputs.update(zip(required, arguments))
        job = Job(method.name, **keywords)
        if method.compares_frames:
            is_picture = arguments and getattr(arguments[0], "shape", ())[2:] in ((3,), (4,))
            frames = arguments[0] if len(arguments) == 1 and not is_picture else arguments
            result = run_on_frames(job, frames, inputs, progress)
        else:
            result = Result(job.feed(inputs.pop(required[0]), **inputs).run(progress))
        if keywords.get("outputs"):
            result.__getstate__()
        return result
    return function


globals().update({name: function_of(method) for name, method in DESCRIPTIONS.items()})
__all__ = list(DESCRIPTIONS)
