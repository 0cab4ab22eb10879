"""A method's signature and docstring as source: for help(), and for the build's _methods.pyi."""
from pathlib import Path
from typing import Any

from ._arrays import fields_of
from ._context import as_keywords
from ._library import BEFOREHAND, DESCRIPTIONS, HAS_PAPER, Description, Kind, ParamType, library

HEAD = f"""from typing import Any, Iterable, Literal\nfrom numpy.typing import ArrayLike, NDArray
from ._context import Context\nfrom ._job import Progress, Result\nfrom ._model import Model
__all__ = {list(DESCRIPTIONS)}\n"""
FRAMES = {"*frames: ArrayLike | Iterable[ArrayLike]": "two or more, or one iterable; tables and "
          "counts cover all, pictures are the last one's, and a Job gives each"}
PAPER = {"paper: bool = False": "the published algorithm; other keywords override its parameters"}
COMMON = {"device: str | None = None": "'auto', which is the default, 'cpu', 'gl' or 'gl:N'",
          "context: Context | None = None": "in place of a device",
          "outputs: Iterable[str] | None = None": "the only ones wanted, which spares memory",
          "progress: Progress | None = None": "gets the Job after each iteration or frame"}
TYPES = {Kind.MODEL: "Model", Kind.COUNT: "int", Kind.MEASURE: "float"}


def declare_param(name: str, param: Any) -> tuple[str, str]:
    words = param.choices.decode().split("|") if param.choices else []
    kind = {ParamType.REAL: float, ParamType.SWITCH: bool}.get(param.type, int)
    types = [kind.__name__] * (param.type != ParamType.CHOICE) + [f"Literal{words}"] * bool(words)
    best, paper = (words[max(int(it), 0)] if words and (it < 0 or len(types) == 1) else kind(it)
                   for it in (param.best, param.paper))
    return (f"{name}: {' | '.join(types)} = {best!r}",
            param.help.decode() + f" ({paper!r} with paper)" * (best != paper))


def declare_input(name: str, port: Any) -> tuple[str, str]:
    kind = TYPES.get(port.kind, "ArrayLike")
    kind = f"Iterable[{kind}]" if port.presence == BEFOREHAND else kind
    return f"{name}: {kind}" + " | None = None" * bool(port.presence), port.help.decode()


def stub_of(method: Description) -> str:
    first, rest = (dict(declare_input(name, port) for name, port in method.inputs.items()
                        if bool(port.presence) == is_optional) for is_optional in (False, True))
    first = FRAMES if method.compares_frames else first
    rest |= dict(declare_param(*it) for it in method.params.items())
    rest |= (PAPER if library.qd_method_can(method.pointer, HAS_PAPER) else {}) | COMMON
    results = {f"{name}: {TYPES.get(port.kind, 'NDArray[Any]')}":
               ", ".join([port.help.decode(), *(f"`{it[0]}`" for it in fields_of(port))])
               for name, port in method.outputs.items()}
    results |= {"energy: float": "what the method minimises"} if "energy" in method.results else {}
    takes, gives = ("".join(f"\n{it}\n    {as_keywords(text)}" for it, text in part.items())
                    for part in (first | rest, results))
    text = (f"{method.summary}.\n\nParameters\n----------{takes}\n\n"
            f"Returns\n-------\nA Result, with `report` and:\n{gives}\n")
    arguments = ", ".join([*first, *["*"] * (not method.compares_frames), *rest])
    return (f"class _{method.name}(Result):\n    {'; '.join(results)}\n"
            f"def {method.name}({arguments}) -> _{method.name}:\n    {text!r}\n")


def write_stubs() -> None:
    text = HEAD + "".join(map(stub_of, DESCRIPTIONS.values()))
    Path(__file__).with_name("_methods.pyi").write_text(text, encoding="utf-8")
