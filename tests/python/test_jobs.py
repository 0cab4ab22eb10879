"""Stepping, interrupting, threads and processes."""
import ctypes
import os
import signal
import threading

import numpy as np
import pytest

import quadrille as qd
from quadrille._library import library

ENDLESS = dict(paper=True, optimize="sa", sa_cooling=0.999999, classes=3)


def test_steps_a_callback_and_one_call_end_alike(photo):
    expected, seen = qd.segment(photo, classes=3), []
    job, steps = qd.Job("segment", classes=3).feed(photo), 0
    while job.step():
        steps += job.labels.shape == photo.shape[:2]
    watched = qd.segment(photo, classes=3, progress=lambda it: seen.append(it.report.iterations))
    assert seen == list(range(1, steps + 1)) and steps == expected.report.iterations
    assert job.energy == watched.energy == expected.energy


def test_a_job_goes_on_after_an_exception_and_from_the_last_frame(photo):
    job = qd.Job("segment", classes=3).feed(photo)
    with pytest.raises(ZeroDivisionError):
        job.run(lambda _: 1 / 0)
    assert (job.report.iterations, job.report.stop) == (1, None)
    whole = job.run().report.iterations
    assert job.feed(photo).run().report.iterations < whole
    assert job.feed(photo, follows=False).run().report.iterations == whole


def test_ctrl_c_ends_a_call(photo):
    job = qd.Job("segment", **ENDLESS).feed(photo)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        job.run()
    assert job.report.stop is None and job.step()


@pytest.mark.parametrize("device", ["cpu", "gl"])
def test_a_thread_works_while_another_is_inside_the_library(photo, device):
    expected = qd.edges(photo, device=device).edges
    context = qd.Context(device)
    job = qd.Job("segment", context=context, **ENDLESS).feed(photo)
    spare = qd.Job("edges", context=context).feed(photo)
    thread = threading.Thread(target=job._call, args=(library.qd_job_run_for, ctypes.c_double(1.5)))
    thread.start()
    while (seen := job._report.iterations) == 0:
        pass
    del spare
    assert len(context._garbage) == 1
    np.testing.assert_array_equal(qd.edges(photo, device=device).edges, expected)
    thread.join()
    assert job._report.iterations > seen and not context._garbage


def test_an_interruption_anywhere_leaves_the_context_usable(script):
    assert script("""
import signal, sys, numpy as np, quadrille as qd
sys.unraisablehook = lambda _: None
signal.signal(signal.SIGALRM, signal.default_int_handler)
context, dot = qd.Context("cpu", 1), np.zeros((2, 2))
for n in range(5000):
    try:
        signal.setitimer(signal.ITIMER_REAL, 1e-6 * (1 + n % 200))
        for _ in range(4):
            qd.edges(dot, context=context).edges
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        pass
    assert not context._lock.locked()
print("usable")
""") == "usable\n"


def test_the_devices_end_with_the_cpu(photo):
    found = qd.devices()
    assert [it.name for it in found] == [f"gl:{n}" for n in range(len(found) - 1)] + ["cpu"]
    assert qd.edges(photo, device="gl:0").report.renderer == found[0].renderer


WORKERS = """
import multiprocessing, numpy as np, quadrille as qd
image = np.random.default_rng(0).random((300, 300), np.float32)
made = None
def work(task):
    try:
        result = made if task == "inherited" else qd.filter(image, gaussian=2, device=task)
        assert abs(result.filtered.mean() - 0.5) < 0.01 and qd.devices()
        return result.report.device
    except RuntimeError as error:
        return "forked" in str(error) and "refused"
if __name__ == "__main__":
    made = qd.filter(image, gaussian=2, device="{parent}")
    with multiprocessing.get_context("{start}").Pool(1) as pool:
        print(*pool.map(work, {tasks}))
"""


@pytest.mark.parametrize("start, parent, expected", [
    ("fork", "cpu", dict(cpu="cpu", gl="gl", inherited="refused")),
    ("fork", "gl", dict(auto="cpu", gl="refused", inherited="refused")),
    ("forkserver", "gl", dict(cpu="cpu", gl="gl")), ("spawn", "gl", dict(cpu="cpu", gl="gl"))])
def test_workers_work_or_refuse(script, start, parent, expected):
    printed = script(WORKERS.format(start=start, parent=parent, tasks=list(expected)))
    assert printed.split() == list(expected.values())


def test_a_child_may_import_it_after_its_parent_used_openmp(script):
    assert script("""
import ctypes, os
body = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
ctypes.CDLL("libgomp.so.1").GOMP_parallel(body, None, 2, 0)
if os.fork() == 0:
    import numpy as np, quadrille as qd
    print(qd.filter(np.ones((300, 300)), gaussian=2, device="cpu").report.renderer, flush=True)
    os._exit(0)
os.wait()
""") == "CPU, 1 thread\n"
