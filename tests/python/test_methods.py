"""Every method has a function, whose results are the command's."""
import inspect
import json
import pickle
import pydoc
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from skimage import io

import quadrille as qd
from quadrille._library import DESCRIPTIONS, Kind

LISTED = re.findall(r"^METHOD\((\w+)\)",
                    (Path(__file__).parents[2] / "src/methods/list.def").read_text(), re.M)
WITH_COMMANDS = [name for name, it in DESCRIPTIONS.items() if it.pointer[0].usage and
                 name != "rerank"]
KEYWORDS = {"segment": dict(classes=3, shading=1, seed=7), "filter": dict(gaussian=1.5),
            "label": dict(beta=2), "cutout": dict(box=(14, 10, 52, 52)),
            "saliency": dict(lambda_=2, paper=True), "colorize": dict(marks_="layer")}
pytestmark = pytest.mark.filterwarnings("ignore::quadrille.Notice")


def inputs_for(name, photo):
    if DESCRIPTIONS[name].compares_frames:
        return [np.roll(photo, 2 * n, 1) for n in range(8)]
    redness = photo[..., 0].astype(np.float32) / 255
    marks = np.zeros((*photo.shape[:2], 4), np.uint8)
    marks[30:34, 30:50], marks[60:64, 5:25] = (255, 0, 0, 255), (0, 0, 255, 255)
    return {"label": [np.dstack([redness, 1 - redness]) * 9], "refine": [photo, redness[::4, ::4]],
            "colorize": [photo[..., 1], marks], "match": [photo, photo[20:40, 30:46]],
            "stereo": [photo, np.roll(photo, -3, 1)]}.get(name, [photo])


def saved(name, inputs):
    if DESCRIPTIONS[name].compares_frames:
        subprocess.run("ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 96x72 -i - -c:v ffv1 "
                       "-pix_fmt bgr0 in.mkv".split(), input=np.stack(inputs).tobytes(), check=True)
        return ["in.mkv"]
    for number, array in enumerate(inputs):
        np.save(f"{number}.npy", array)
    return [f"{number}.npy" for number in range(len(inputs))]


def flags_for(keywords):
    for name, value in keywords.items():
        yield "--" + name.strip("_").replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, tuple) else value


def assert_same(found, path):
    if path.endswith(".csv"):
        header, *rows = Path(path).read_text().splitlines()
        assert header.split(",") == list(found.dtype.names)
        expected = [[float(cell or "nan") for cell in row.split(",")] for row in rows]
        np.testing.assert_allclose(found.tolist(), expected, rtol=1e-5, atol=0.0051)
    elif path.endswith(".json"):
        found.save("ours.json")
        assert Path("ours.json").read_bytes() == Path(path).read_bytes()
    elif path.endswith(".flo"):
        assert Path(path).read_bytes().endswith(found.tobytes())
    else:
        np.testing.assert_array_equal(found, np.load(path))


@pytest.mark.parametrize("device", ["cpu", "gl"])
@pytest.mark.parametrize("name", WITH_COMMANDS)
def test_the_results_are_the_commands(name, device, photo, command):
    method, inputs = DESCRIPTIONS[name], inputs_for(name, photo)
    keywords = dict(KEYWORDS.get(name, {}), device=device)
    kinds = {Kind.TABLE: ".csv", Kind.MODEL: ".json", Kind.FIELD: ".flo"}
    paths = {output: output + kinds.get(port.kind, ".npy")
             for output, port in method.outputs.items() if port.flag}
    flags = [word for output, path in paths.items()
             for word in ("--" + method.outputs[output].flag.decode(), path)]
    operands = saved(name, inputs)
    flags += ["--frames", "0:1"] * method.compares_frames
    learnt = {"normal": inputs} if name == "events" else {}
    flags += ["--normal", *operands] if learnt else []
    report = json.loads(command(name, *operands, *flags_for(keywords), *flags, "--json", "--quiet"))
    result = getattr(qd, name)(*inputs[:2], **keywords, **learnt)
    for output, path in paths.items():
        assert_same(getattr(result, output), path)
    for output in report.keys() & method.results:
        assert getattr(result, output) == pytest.approx(report[output], 1e-11)
    assert (result.report.device, result.report.renderer) == (report["device"], report["renderer"])


@pytest.mark.parametrize("name, table", [("track", "points"), ("shots", "table")])
def test_a_table_covers_all_frames(name, table, photo, command):
    frames = [np.roll(photo if n < 8 else 255 - photo[::-1], n, 1) for n in range(14)]
    command(name, *saved(name, frames), "-o", "table.csv", "--device", "cpu", "--quiet")
    assert_same(getattr(getattr(qd, name)(iter(frames), device="cpu"), table), "table.csv")


def test_chosen_points_are_the_commands_too(photo, command):
    frames = [np.roll(photo, n, 1) for n in range(14)]
    command("track", *saved("track", frames), "-o", "table.csv", "--device", "cpu", "--quiet",
            "--point", "30,20,3", "--point", "20.5,25")
    found = qd.track(frames, points=[(30, 20, 3), (20.5, 25, 0)], device="cpu").points
    assert_same(found, "table.csv")
    assert len(found) == 11 + 14


def test_retrieval_is_the_commands_too(photo, command):
    photos = [np.roll(photo, n % 3, 2) // (1 + n % 2) + n for n in range(12)]
    Path("photos").mkdir()
    for number, image in enumerate(photos):
        io.imsave(f"photos/{number:02}.png", image, check_contrast=False)
    command("index", "photos", "-o", "d.txt", "--device", "cpu", "--quiet")
    command("rerank", "d.txt", "-o", "r.txt", "--device", "cpu", "--quiet")
    distances = qd.distances([qd.describe(image).descriptor for image in photos]).distances
    np.testing.assert_allclose(distances, np.loadtxt("d.txt"), rtol=1e-5)
    np.testing.assert_array_equal(qd.rerank(distances).ranks, np.loadtxt("r.txt"))
    assert qd.describe_video(photos).descriptor.any()


@pytest.mark.parametrize("name", LISTED)
def test_a_method_has_a_function_with_a_signature_help_and_a_stub(name):
    function, method = getattr(qd, name), DESCRIPTIONS[name]
    assert name in qd.__all__ and pickle.loads(pickle.dumps(function)) is function
    assert method.params.keys() <= inspect.signature(function).parameters.keys()
    assert all(f"{word}: " in pydoc.render_doc(function) for word in method.results)
    assert "--" not in function.__doc__.replace("-------", "").replace("---", "")
    assert f"def {name}(" in Path(qd.__file__).with_name("_methods.pyi").read_text()


def test_the_defaults_in_a_signature_are_the_librarys(photo):
    parameters = inspect.signature(qd.saliency).parameters
    assert (parameters["soft_edge"].default, parameters["control"].default) == ("auto", "border")
    defaults = {name: it.default for name, it in parameters.items() if name != "image"}
    np.testing.assert_array_equal(qd.saliency(photo, **defaults).map, qd.saliency(image=photo).map)


def test_errors_are_pythons_own_with_the_librarys_sentence(photo):
    for error, part, call in [
            (ValueError, "classes must be", lambda: qd.segment(photo, classes=99)),
            (ValueError, "give `logits`", lambda: qd.refine(photo, np.full((9, 9), 7.0))),
            (ValueError, "no values", lambda: qd.edges(photo[:0])),
            (ValueError, "two frames", lambda: qd.flow([photo])),
            (ValueError, "two frames", lambda: qd.flow(photo)),
            (ValueError, "not 0", lambda: qd.edges(photo, device=0)),
            (ValueError, "not both", lambda: qd.edges(photo, device="cpu", context=qd.Context())),
            (TypeError, "not RGB", lambda: qd.edges(Image.fromarray(photo).convert("P"))),
            (ValueError, "device must be", lambda: qd.edges(photo, device="cuda")),
            (RuntimeError, "gl:99", lambda: qd.edges(photo, device="gl:99")),
            (OSError, "none.json", lambda: qd.Model("none.json")),
            (TypeError, "'clases'", lambda: qd.segment(photo, clases=3)),
            (TypeError, "'lables'", lambda: qd.segment(photo, outputs=["lables"])),
            (TypeError, "'probabilities'", lambda: qd.refine(photo)),
            (TypeError, "real numbers", lambda: qd.edges("photo.png")),
            (TypeError, "masked array", lambda: qd.edges(np.ma.masked_equal(photo, 0))),
            (AttributeError, "labels", lambda: qd.segment(photo, outputs="labels").painted)]:
        with pytest.raises(error, match=part):
            call()


def test_a_notice_is_a_warning_at_the_callers_line():
    with pytest.warns(qd.Notice, match="no object was found") as caught:
        qd.cutout(np.zeros((9, 9)), prior=np.zeros((9, 9)))
    assert caught[0].filename == __file__


def test_a_lack_of_memory_is_a_memory_error(script):
    assert "out of memory" in script("""
import resource, numpy as np, quadrille as qd
image = np.broadcast_to(np.float64(0), (11000, 11000, 3))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2 ** 29,) * 2)
try:
    qd.filter(image, gaussian=1, device="cpu")
except MemoryError as error:
    print(error)
""")
