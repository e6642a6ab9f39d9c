"""When the bot keeps out of an issue, whatever it finds there. The live bot and a replay both ask here."""

from collections.abc import Iterable
from datetime import timedelta

from bot.diagnosis.model import Reason
from bot.github.refs import Mode
from bot.triage.config import Config

# An issue or a command that waited longer than this is no longer answered.
MAX_AGE = timedelta(days=3)


def reason_to_skip(config: Config, author: str | None, labels: Iterable[str]) -> Reason | None:
    """Why the repository's config excludes an issue. `author` is in lower case."""
    if author in {name.lower().removeprefix("@") for name in config.skip_authors}:
        return "skipped-author"
    if {name.lower() for name in labels} & {name.lower() for name in config.skip_labels}:
        return "skipped-label"
    return None


def reason_not_to_begin(
    mode: Mode, *, by_team: bool, age: timedelta = timedelta(0), others_replied: bool = False
) -> Reason | None:
    """Why an issue gets no first answer."""
    if mode == "command":
        return "commands-only"
    if age > MAX_AGE:
        return "over-3-days-old"
    if by_team:
        return "opened-by-a-maintainer"
    if others_replied:
        return "another-person-has-replied"
    return None


def takes_over(*, by_maintainer: bool, error_is_awaited: bool) -> bool:
    """Whether another person's reply ends our part. Until the error is there, a bystander has nothing to answer."""
    return by_maintainer or not error_is_awaited
