"""What is wrong with a rule file, said by file and field."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.rules import model as rules

_MODELS = (rules.Family, rules.Cause, rules.Condition, rules.Check, rules.KnownBug, rules.Examples)
_PLAIN = {"missing": "is missing", "string_too_short": "is empty", "too_short": "is empty"}


@dataclass(frozen=True)
class RuleProblem:
    """One mistake in a rule file. `field` is empty if it concerns the whole file."""

    file: Path
    field: str
    problem: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (str(self.file), self.field, self.problem)))


class RuleError(Exception):
    """Broken rules. Its text has a line for each problem."""

    def __init__(self, problems: list[RuleProblem]) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def problems_of(file: Path, error: ValidationError) -> Iterator[RuleProblem]:
    """Pydantic's complaints about a file, in a rule author's words."""
    details = error.errors()
    for detail in details:
        if not _is_emptied_list(detail, details):
            field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in detail["loc"])
            yield RuleProblem(file, field.removeprefix("."), _describe(detail))


def _is_emptied_list(detail: ErrorDetails, details: list[ErrorDetails]) -> bool:
    """Whether a list counts as empty only because all of its items are faulty."""
    if detail["type"] != "too_short":
        return False
    location = detail["loc"]
    deeper = (other["loc"] for other in details if len(other["loc"]) > len(location))
    return any(other[: len(location)] == location for other in deeper)


def _describe(detail: ErrorDetails) -> str:
    if detail["type"] == "extra_forbidden":
        return _unknown_key(str(detail["loc"][-1]))
    return _PLAIN.get(detail["type"], detail["msg"].removeprefix("Value error, "))


def _unknown_key(key: str) -> str:
    known = {name for model in _MODELS for name in model.model_fields} - {key}
    if nearest := get_close_matches(key, known, n=1):
        return f"unknown key; did you mean `{nearest[0]}`?"
    return "unknown key"
