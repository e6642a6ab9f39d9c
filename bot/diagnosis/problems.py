"""What is wrong with a rule file, said by file and field."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from bot.diagnosis import rules

_MODELS = (rules.Family, rules.Cause, rules.Condition, rules.Check, rules.KnownBug, rules.Examples)
_PLAIN = {"missing": "is missing", "string_too_short": "is empty", "too_short": "is empty"}


@dataclass(frozen=True)
class RuleProblem:
    file: Path
    field: str
    problem: str

    def __str__(self) -> str:
        return f"{self.file}: {self.field + ': ' if self.field else ''}{self.problem}"


class RuleError(Exception):
    """Broken rules. Its text has a line for each fault."""

    def __init__(self, faults: list[RuleProblem]) -> None:
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults


def faults_of(file: Path, error: ValidationError) -> Iterator[RuleProblem]:
    details = error.errors()
    for detail in details:
        where = detail["loc"]
        # A list whose items are all faulty is not empty as well.
        if detail["type"] == "too_short" and any(
            other["loc"][: len(where)] == where != other["loc"] for other in details
        ):
            continue
        problem = _PLAIN.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "extra_forbidden":
            keys = {key for model in _MODELS for key in model.model_fields} - {where[-1]}
            nearest = get_close_matches(str(where[-1]), keys, n=1)
            problem = "unknown key" + (f"; did you mean `{nearest[0]}`?" if nearest else "")
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in where)
        yield RuleProblem(file, field.removeprefix("."), problem)
