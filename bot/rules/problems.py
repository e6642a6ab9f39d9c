"""What is wrong with a rule file, said by file and field."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from bot.rules.model import Cause, Check, Condition, Examples, Family, KnownBug
from bot.validation import field_problems

_KEYS = {key for model in (Family, Cause, Condition, Check, KnownBug, Examples) for key in model.model_fields}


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


def problems_of(file: Path, error: ValidationError) -> list[RuleProblem]:
    return [RuleProblem(file, field, message) for field, message in field_problems(error, _KEYS)]
