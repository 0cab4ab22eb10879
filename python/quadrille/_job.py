"""A method at work, and what it leaves."""
import ctypes
import sys
from typing import Any, Callable, Iterable, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Owned, as_array, as_table, lend
from ._context import Context, context_for
from ._library import BEFOREHAND, DESCRIPTIONS, INPUT_BANDS, INPUT_FOLLOWS, Input, Kind, library
from ._model import Model

Progress = Callable[["Job"], object]


def as_text(value: object) -> bytes:
    return str(int(value) if isinstance(value, (bool, np.bool_)) else value).encode()


class Report(NamedTuple):
    device: str  # "gl" or "cpu": what really did the work
    renderer: str
    stage: str
    stop: str | None  # "converged", "completed" or "limit"; None while it runs
    iterations: int
    fraction: float  # of the work, roughly
    seconds: float  # of computing alone
    lower_bound: float  # on the energy, or -inf


class Outputs:
    _names: list[str] = []

    def _output(self, name: str) -> Any:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        if name not in self._names:
            raise AttributeError(f"{name!r} is none of the outputs {self._names}")
        return self._output(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._names]


class Job(Outputs):
    """A method by its name, with its function's keywords but the inputs. Feed it, and step or run
    it. Its attributes are the method's outputs as they are now."""

    def __init__(self, method: str, /, *, paper: bool = False, device: str | None = None,
                 context: Context | None = None, outputs: Iterable[str] | None = None,
                 **params: Any) -> None:
        self._pointer = ctypes.c_void_p()
        if method not in DESCRIPTIONS:
            raise ValueError(f"the methods are {', '.join(DESCRIPTIONS)}, not {method!r}")
        if device is not None and context:
            raise ValueError("give a device or a context, not both")
        self._method = it = DESCRIPTIONS[method]
        self._context = context or context_for("auto" if device is None else device)
        self._names = list([outputs] if isinstance(outputs, str) else outputs or it.results)
        self._is_ordered = params.get("volume") or params.get("channels_first")
        if unknown := (params.keys() - it.params) | (set(self._names) - set(it.results)):
            raise TypeError(f"{method} has no parameter or output {min(unknown)!r}")
        texts = [text for name, value in params.items() if value is not None
                 for text in (it.params[name].name, as_text(value))]
        self._context._call(library.qd_job_create, self._context._pointer, it.pointer, bool(paper),
                            (ctypes.c_char_p * len(texts))(*texts), len(texts) // 2,
                            ctypes.byref(self._pointer))
        self._report = library.qd_job_report(self._pointer).contents
        for name in it.outputs.keys() - self._names:
            self._call(library.qd_job_skip_output, name.encode())

    def _call(self, function: Callable[..., int], *arguments: Any) -> None:
        self._context._call(function, self._pointer, *arguments)

    def _input(self, name: str, value: Any, flags: int = 0) -> Any:
        port = self._method.inputs[name]
        if port.kind == Kind.MODEL:
            model = value if isinstance(value, Model) else Model(value)
            return Input(port.name, model=model._pointer, owner=model)
        array = as_array(value, name, port)
        # As in the command: where there can be bands, only the last of four bytes is transparency.
        if port.takes_volumes and port.kind == Kind.PICTURE and not self._is_ordered and (
                array.shape[2:] == (2,) or array.shape[2:] == (4,) and array.dtype != np.uint8):
            flags |= INPUT_BANDS
        return Input(port.name, array=lend(array), flags=flags, owner=array)

    def feed(self, first: ArrayLike, /, *, follows: bool = True, **inputs: Any) -> "Job":
        """Gives it its first input, and others by name. Fed again, it takes that as a video's next
        frame, and goes on from the last where the method can, unless `follows` is false."""
        given = [self._input(next(iter(self._method.inputs)), first, INPUT_FOLLOWS * follows)]
        for name, value in inputs.items():
            if name not in self._method.inputs:
                raise TypeError(f"{self._method.name} has no input {name!r}")
            if value is not None and self._method.inputs[name].presence == BEFOREHAND:
                for frame in value:
                    alone = self._input(name, frame)
                    self._call(library.qd_job_feed_inputs, ctypes.byref(alone), 1)
            elif value is not None:
                given.append(self._input(name, value))
        self._call(library.qd_job_feed_inputs, (Input * len(given))(*given), len(given))
        return self

    def step(self) -> bool:
        """Does one iteration. False if there was none left to do."""
        was_running = not self._report.stop
        self._call(library.qd_job_run_for, ctypes.c_double(0))
        return was_running

    def run(self, progress: Progress | None = None) -> "Job":
        """Steps until it stops, and warns of what is doubtful about the result. `progress` gets the
        job after each iteration. After an exception, from it or from Ctrl-C, the job can go on."""
        while progress and self.step():
            progress(self)
        while not self._report.stop:  # Python handles signals between these calls
            self._call(library.qd_job_run_for, ctypes.c_double(0.1))
        self._call(library.qd_job_review)
        return self

    def seek(self, at: float) -> "Job":
        """Until the next feed, outputs are of that time between the last two frames, 0 to 1."""
        self._call(library.qd_job_seek, ctypes.c_double(at))
        return self

    @property
    def report(self) -> Report:
        self._call(library.qd_job_wait)
        it = self._report
        return Report("cpu" if it.device == 2 else "gl", it.renderer.decode(), it.stage.decode(),
                      (None, "converged", "completed", "limit")[it.stop], it.iterations,
                      it.fraction, it.seconds, it.lower_bound)

    def _output(self, name: str, frame: int | None = None) -> Any:
        if not (port := self._method.outputs.get(name)):
            self._call(library.qd_job_energy, ctypes.byref(energy := ctypes.c_double()))
            return energy.value
        if port.kind == Kind.MODEL:
            model = Model(None)
            self._call(library.qd_job_output_model, port.name, ctypes.byref(model._pointer))
            return model
        self._call(library.qd_job_output_array, port.name, (owned := Owned()).pointer)
        array = np.asarray(owned)
        if port.kind in (Kind.COUNT, Kind.MEASURE):
            return int(array) if port.kind == Kind.COUNT else float(array)
        if port.is_complex:
            return array.view(np.complex64)[..., 0 if array.shape[2] == 2 else slice(None)]
        return as_table(array, port, frame) if port.kind == Kind.TABLE else array

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a job cannot be copied or pickled; its outputs can")

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if self._pointer and not is_finalizing():
            self._context._free((library.qd_job_destroy, self._pointer))


class Result(Outputs):
    """A finished job's outputs and `report`, as attributes. Each is made when it is first read."""
    report: Report

    def __init__(self, job: Job, **taken: Any) -> None:
        vars(self).update(taken, _job=job, _names=job._names, report=job.report)

    def _output(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(self._job, name))

    def __getstate__(self) -> dict[str, Any]:
        """Takes every output, and lets the job go."""
        vars(self).update({name: getattr(self, name) for name in self._names}, _job=None)
        return vars(self)

    def __repr__(self) -> str:
        return f"<Result with {', '.join(self._names)} and report>"
