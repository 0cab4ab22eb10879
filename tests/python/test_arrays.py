"""Arrays of any layout and dtype, and who owns their memory."""
import gc
import itertools
import pickle
import tracemalloc
from copy import copy as shallow_copy

import numpy as np
import pytest

import quadrille as qd


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def test_the_layout_changes_nothing(photo):
    expected = qd.filter(photo, median=3).filtered
    unaligned = np.frombuffer(b"." + (257 * photo.astype("u2")).tobytes(), "u2", offset=1)
    for same in (np.asfortranarray(photo), photo[::-1, ::-1].copy()[::-1, ::-1],
                 np.repeat(photo, 2, 1)[:, ::2], np.pad(photo, 1)[1:-1, 1:-1, 1:-1], Tensor(photo)):
        np.testing.assert_array_equal(qd.filter(same, median=3).filtered, expected, strict=True)
    for same in (photo.tolist(), photo.astype("i8"), photo.astype(">u4")):
        np.testing.assert_array_equal(qd.filter(same, median=3).filtered, expected)
    for same in (unaligned.reshape(photo.shape), (257 * photo.astype("u2")).astype(">u2")):
        assert (qd.filter(same, median=3).filtered == 257 * expected.astype("u2")).all()


@pytest.mark.parametrize("dtype, white", [("f2", 1), ("f4", 1), ("f8", 1), ("g", 1), ("?", 1),
                                          ("i1", 127), ("i2", 32767), ("u2", 65535), ("u8", 1)])
def test_white_is_as_in_scikit_image(dtype, white):
    image = np.zeros((9, 9), dtype)
    image[:, 4:] = white
    filtered = qd.filter(image, median=3).filtered
    full = 1 if filtered.dtype.kind == "f" else np.iinfo(filtered.dtype).max
    np.testing.assert_array_equal(filtered / full, image > 0)


def test_segment_finds_the_same_classes_in_any_dtype(photo):
    expected = qd.segment(photo, classes=3).labels
    for same in (photo / 255, photo.astype("i8"), photo.astype("i2") - 300):
        assert np.mean(qd.segment(same, classes=3).labels == expected) > 0.999
    table = qd.segment(photo[..., 0].astype("i8") * 1000, classes=2).class_table
    np.testing.assert_allclose(table["mean_0"], [68000, 189500], rtol=0.01)


def test_wide_integers_have_one_scale_whatever_their_values(photo):
    frames = [photo[..., 0].astype(int) for _ in range(2)]
    frames[1][0, 0] = 256
    assert abs(qd.flow(*frames).field[20:]).max() < 0.1
    assert qd.edges((photo[..., 0] > 130).astype(int)).edges.any()
    strokes = np.zeros((72, 96, 4), int)
    strokes[18:22, 72:84] = 0, 255, 0, 255
    assert qd.cutout(photo, strokes=strokes).mask[[20, 36], [70, 40]].tolist() == [255, 0]


def test_an_order_that_was_probably_forgotten_gets_a_warning(photo):
    with pytest.warns(qd.Notice, match="see `volume` and `channels_first`"):
        qd.segment(photo.transpose(2, 0, 1), classes=2)


def test_a_second_band_is_no_transparency(photo):
    bands = np.dstack([np.full(photo.shape[:2], 9, "u1"), photo[..., 0]])
    labels = qd.segment(bands, classes=2, mask=photo[..., 2] < 150).labels
    assert (labels[36, 40], labels[60, 5], labels[20, 78]) == (1, 0, 255)


def test_a_contiguous_input_is_not_copied_and_is_not_needed_afterwards():
    image = np.random.default_rng(1).random((600, 600), np.float32)
    tracemalloc.start()
    result = qd.filter(image, box=3)
    assert result.filtered.flags.writeable and tracemalloc.get_traced_memory()[1] < 100_000
    tracemalloc.stop()
    image[:300] += 2
    expected = qd.segment(image, classes=2).class_table
    result = qd.segment(image, classes=2)
    image[:] = 0
    np.testing.assert_array_equal(result.class_table, expected)


@pytest.mark.parametrize("device", ["cpu", "gl"])
def test_objects_may_go_in_any_order(photo, device):
    expected = qd.edges(photo, device=device).edges
    for order in itertools.permutations(range(3)):
        held = [qd.Context(device)]
        held += [qd.Job("edges", context=held[0]).feed(photo), qd.edges(photo, context=held[0])]
        held[0].cycle = held[1]
        outputs = [held[1].edges, held[2].edges[1:]]
        for place in order:
            held[place] = None
            gc.collect(0)
        assert (outputs[0] == expected).all() and (outputs[1] == expected[1:]).all()


def test_results_and_models_can_be_pickled(photo):
    context = qd.Context("cpu", 1)
    for native in (context, qd.Job("edges")):
        with pytest.raises(TypeError, match="cannot be copied or pickled"):
            shallow_copy(native)
    result = qd.segment(photo / 255, classes=3, context=context)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.report == result.report and copy.report.renderer == "CPU, 1 thread"
    np.testing.assert_array_equal(copy.regions, result.regions)
    np.testing.assert_array_equal(copy.model.classes, result.model.classes)
    np.testing.assert_array_equal(qd.segment(photo / 255, model=copy.model).labels, result.labels)


def test_ten_thousand_calls_leak_nothing(script):
    assert int(script("""
import ctypes, numpy as np, warnings, quadrille as qd
class Usage(ctypes.Structure):
    _fields_ = [("sizes", ctypes.c_size_t * 10)]
usage = ctypes.CDLL(None).mallinfo2
usage.restype = Usage
warnings.simplefilter("ignore")
image = np.random.default_rng(0).random((8, 8))
def calls(count):
    for n in range(count):
        qd.filter(image, box=3, device="cpu" if n % 50 else "gl").filtered
        if n % 20 == 0:
            result = qd.segment(image, classes=2, context=qd.Context("cpu", 1))
            result.model.classes, result.regions
            try:
                qd.edges(image[:0])
            except ValueError:
                pass
    return usage().sizes[7] + 16 * __import__("sys").getallocatedblocks()
before = calls(500)
print(calls(10000) - before)
""")) < 40_000
