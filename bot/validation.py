"""Pydantic's errors in the words of whoever wrote the data. They never repeat a value, which may be a secret."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

# Where pydantic would speak of Python's types.
_PLAIN = {
    "missing": "is missing",
    "string_too_short": "is empty",
    "too_short": "is empty",
    "string_type": "should be text",
    "list_type": "should be a list",
    "tuple_type": "should be a list",
    "dict_type": "should be an object (in TOML, a table)",
    "model_type": "should be an object (in TOML, a table)",
}


class FieldProblem(NamedTuple):
    """One mistake. `field` is a path such as `when[0].error`, or empty for the data as a whole."""

    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


def field_problems(error: ValidationError, known_keys: Collection[str] = ()) -> list[FieldProblem]:
    """All of an error's mistakes. For an unknown key, the nearest of `known_keys` is suggested."""
    details = error.errors(include_input=False)
    return [
        FieldProblem(_path(detail["loc"]), _message(detail, known_keys))
        for detail in details
        if not _is_emptied_list(detail, details)
    ]


def first_problem(error: ValidationError) -> str:
    """The first mistake on one line, such as `issue.number: is missing`."""
    return str(field_problems(error)[0])


def suggestion(word: str, known: Iterable[str]) -> str:
    """An ending for a message about an unknown word, if a known one is near."""
    nearest = get_close_matches(word.lower(), [other for other in known if other != word], n=1)
    return f"; did you mean `{nearest[0]}`?" if nearest else ""


def _path(location: Sequence[int | str]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).removeprefix(".")


def _message(detail: ErrorDetails, known_keys: Collection[str]) -> str:
    if detail["type"] == "extra_forbidden":
        return "unknown key" + suggestion(str(detail["loc"][-1]), known_keys)
    return _PLAIN.get(detail["type"]) or detail["msg"].removeprefix("Value error, ").removeprefix("Input ")


def _is_emptied_list(detail: ErrorDetails, details: Sequence[ErrorDetails]) -> bool:
    """Whether a list counts as empty only because all of its items are faulty."""
    if detail["type"] != "too_short":
        return False
    location = detail["loc"]
    deeper = (other["loc"] for other in details if len(other["loc"]) > len(location))
    return any(other[: len(location)] == location for other in deeper)
