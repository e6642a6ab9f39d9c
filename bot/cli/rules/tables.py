"""Check the tables in `responses/` that are not rules."""

from collections.abc import Callable, Iterator

import rtoml
from pydantic import ValidationError

from bot.base import RESPONSES
from bot.diagnosis.versions.tables import compatibility, published
from bot.report import data
from bot.rules.problems import RuleProblem, problems_of

# The later ones refer to the earlier.
_TABLES: dict[str, Callable[[], object]] = {
    "reading/forms.toml": data.forms,
    "reading/gpus.toml": data.gpus,
    "reading/suites.toml": data.suites,
    "versions/releases.toml": data.releases,
    "versions/wheels.toml": published,
    "versions/compatibility.toml": compatibility,
}


def table_problems() -> Iterator[RuleProblem]:
    """The problems of the first table that has any."""
    for name, load in _TABLES.items():
        try:
            load()
        except ValidationError as error:
            yield from problems_of(RESPONSES / name, error)
            return
        except (OSError, UnicodeDecodeError, rtoml.TomlParsingError) as error:
            yield RuleProblem(RESPONSES / name, "", " ".join(str(error).split()))
            return
    rule_ids = {path.stem for path in RESPONSES.glob("rules/*/*.toml")}
    for index, fault in enumerate(compatibility().faults):
        for cause in fault.causes:
            if cause not in rule_ids:
                yield RuleProblem(
                    RESPONSES / "versions/compatibility.toml", f"faults[{index}].causes", f"no rule is called `{cause}`"
                )
