"""The example in docs/search.md writes the format by hand, and searches as the command does."""
import json
import re
from pathlib import Path

import numpy as np
from skimage import data, io

PAGE = Path(__file__).parents[2] / "docs/search.md"


def test_the_manuals_example_agrees_with_the_command(command, capsys):
    Path("photos").mkdir()
    io.imsave("photos/a.png", data.astronaut()[::4, ::4])
    io.imsave("photos/b.png", data.coffee()[::4, ::4])
    io.imsave("cat.png", data.coffee()[40:360:3, 90:560:3, 1])
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(), re.S)[1], names)
    assert capsys.readouterr().out == "photos/b.png\n"
    report = json.loads(command("search", "cat.png", "photos.qdi", "--json"))
    assert report["described"] == 0
    np.testing.assert_allclose([result["distance"] for result in report["results"]],
                               names["distances"][::-1], rtol=1e-4)
