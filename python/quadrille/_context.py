"""Contexts, and what makes them safe among threads, forks and the garbage collector."""
import ctypes
import os
import re
import sys
import threading
import warnings
from pathlib import Path
from typing import Any, Callable, NamedTuple

from ._library import ContextParams, DeviceFunction, LogFunction, library

ERRORS = {1: ValueError, 2: MemoryError, 3: OSError, 4: ValueError}


class Notice(UserWarning):
    """Something that the library finds worth telling, and that is no failure."""


def as_keywords(sentence: str) -> str:
    """The library names parameters as the command's flags."""
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda it: f"`{it[1].replace('-', '_')}`", sentence)


class Process:
    """A forked child has none of the threads that its parent's OpenMP and OpenGL would wait for."""

    def __init__(self, is_child: bool = False) -> None:
        flags = int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[6])
        self.is_forked = is_child or bool(flags & 0x40)  # the kernel's "forked with no exec"
        self.inherits_gl = self.is_forked and b"/libEGL_" in Path("/proc/self/maps").read_bytes()
        self.pid, self.of_thread = os.getpid(), threading.local()


process = Process()
os.register_at_fork(after_in_child=lambda: Process.__init__(process, is_child=True))


class Context:
    """A device: "auto", "cpu", "gl" or "gl:N". `threads` is the most on the CPU; 0 is all cores.
    Calls that share a context take turns. Without one, each thread has its own for each device."""

    def __init__(self, device: str = "auto", threads: int = 0) -> None:
        self._pointer, self._pid, self._lock = ctypes.c_void_p(), process.pid, threading.Lock()
        self._garbage: list[tuple[Callable[..., int], ctypes.c_void_p]] = []
        self._notices: list[bytes] = []
        # list.insert runs no Python code, so no KeyboardInterrupt can be lost inside the library.
        self._log = LogFunction(self._notices.insert)
        if not (named := re.fullmatch(r"(auto|gl|cpu)|gl:(\d{1,4})", str(device))):
            raise ValueError(f"device must be 'auto', 'cpu', 'gl' or 'gl:N', not {device!r}")
        if process.inherits_gl and "gl" in device:
            raise RuntimeError("OpenGL was started before this process was forked; "
                               "use device='cpu', or start workers with 'spawn'")
        kind = ("auto", "gl", "cpu").index("cpu" if process.inherits_gl else named[1] or "gl")
        params = ContextParams(ctypes.sizeof(ContextParams), kind, int(named[2] or -1), self._log,
                               sys.maxsize, 1 if process.is_forked else threads)
        self._call(library.qd_context_create, ctypes.byref(params), ctypes.byref(self._pointer))

    def _call(self, function: Callable[..., int], *arguments: Any) -> None:
        if self._pid != process.pid:
            raise RuntimeError("this context, job or result was made before the process was forked")
        with self._lock:
            status = function(*arguments)
            error = library.qd_context_error(self._pointer) if status else b""
            notices, self._notices[:] = self._notices[:], []
        self._free()
        for notice in notices:
            level = next(n for n in range(1, 99) if
                         sys._getframe(n).f_globals.get("__package__") != __package__)
            warnings.warn(as_keywords(notice.decode(errors="replace")), Notice, stacklevel=level)
        if status:
            raise ERRORS.get(status, RuntimeError)(as_keywords(error.decode(errors="replace")))

    def _free(self, *garbage: tuple[Callable[..., int], ctypes.c_void_p]) -> None:
        """Now or, since the collector may run in the middle of a call, after that."""
        self._garbage += garbage
        while self._garbage and self._pid == process.pid and not self._lock.locked():
            with self._lock:
                for destroy, pointer in [self._garbage.pop() for _ in self._garbage[:]]:
                    destroy(pointer)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a context cannot be copied or pickled; give workers a device instead")

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():
            self._free((library.qd_context_destroy, self._pointer))


def context_for(device: str) -> Context:
    contexts: dict[str, Context] = vars(process.of_thread)
    return contexts.get(device) or contexts.setdefault(device, Context(device))


class Device(NamedTuple):
    name: str  # for `device=`
    renderer: str  # empty if it cannot start
    problem: str  # why it cannot, or why a GPU is not listed
    is_software: bool


def devices() -> list[Device]:
    """Each OpenGL device, GPUs first, and then the CPU."""
    if process.inherits_gl:
        return [Device("cpu", "CPU, 1 thread", "OpenGL was started before a fork", False)]
    found, context = [], context_for("cpu")
    context._call(library.qd_list_devices, context._pointer, DeviceFunction(
        lambda _, it: found.append(Device(
            f"gl:{it[0].gl_index}".replace("gl:-1", "cpu"), (it[0].renderer or b"").decode(),
            (it[0].problem or b"").decode(), bool(it[0].is_software)))), None)
    return found
