"""The log inside a Jupyter notebook, or inside Docker's JSON lines."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ValidationError

from bot.attachments.errors import InputError
from bot.patterns import contains
from bot.validation import first_problem

_NOTEBOOK_START = r'(?s)^\s*\{.*"cells"\s*:\s*\[\s*\{.*"cell_type"\s*:'
_DOCKER_START = r'^\s*\{(?:\s*"log"\s*:\s*"|.*"stream"\s*:\s*"std.*"log"\s*:)'
# A notebook may store a text as a list of its lines.
_Lines = Annotated[str, BeforeValidator(lambda value: "".join(map(str, value)) if isinstance(value, list) else value)]


class _Output(BaseModel):
    text: _Lines = ""
    ename: str = ""
    evalue: str = ""
    traceback: list[str] = []

    @property
    def printed(self) -> str:
        if self.traceback:
            return "\n".join(self.traceback)
        return f"{self.ename}: {self.evalue}" if self.ename else self.text


class _Cell(BaseModel):
    cell_type: str
    source: _Lines = ""
    outputs: list[_Output] = []


class _Notebook(BaseModel):
    cells: list[_Cell]


class _DockerLine(BaseModel):
    log: str


def holds_log(start: str) -> bool:
    """Whether JSON is one of these two formats."""
    return is_notebook(start) or is_docker_log(start)


def is_notebook(start: str) -> bool:
    """Whether a text starts as a notebook does. Colab and Kaggle write their metadata before the cells."""
    return contains(_NOTEBOOK_START, start)


def notebook_text(source: str) -> str:
    """Each code cell that printed something, and what it printed, as a reporter would paste them."""
    try:
        notebook = _Notebook.model_validate_json(source)
    except ValidationError as error:
        raise InputError(f"the notebook is damaged: {first_problem(error)}") from None
    blocks = [block for cell in notebook.cells for block in _blocks(cell)]
    if not blocks:
        raise InputError("the notebook was saved without its output", "no_log")
    return "\n\n".join(blocks)


def _blocks(cell: _Cell) -> Iterator[str]:
    printed = [output.printed.rstrip("\n") for output in cell.outputs if output.printed]
    if printed:
        yield f"```python\n{cell.source}\n```"
        yield "\n".join(["```", *printed, "```"])


def is_docker_log(start: str) -> bool:
    """Whether a text starts as Docker's `json-file` log does."""
    return contains(_DOCKER_START, start)


def docker_text(source: str) -> str:
    """What the container printed. A line that is not Docker's, such as one that was cut, stays as it is."""
    return "".join(map(_printed, source.removesuffix("\n").split("\n")))


def _printed(line: str) -> str:
    try:
        return _DockerLine.model_validate_json(line).log
    except ValidationError:
        return f"{line}\n"
