"""Fill the frames in `responses/templates`, in one language or both."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import rtoml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.base import RESPONSES
from bot.diagnosis.advice import is_ruled_out
from bot.diagnosis.escaping import inert_code, inert_text, redirect_link
from bot.diagnosis.matching import FamilyMatch
from bot.diagnosis.model import FooterLink
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.reply.quoting import quote_error, quote_with_class
from bot.diagnosis.section import Section
from bot.patterns import replace_all
from bot.report.model import Language, Report
from bot.rules.conditions import MatchInput
from bot.rules.model import Cause, Family, Text

_TEMPLATES = RESPONSES / "templates"

Notice = Literal["withdrawn", "wrong", "off", "usage", "broken_config"]


@dataclass(frozen=True, slots=True)
class Footer:
    """What follows a reply's own text. `repository` is the one that the reply is posted in."""

    links: Sequence[RelatedThread] = ()
    repository: str = ""
    footer_link: FooterLink | None = None
    docs: Sequence[Section] = ()


def _listed(items: list[str], say: dict[str, str]) -> str:
    *others, last = items
    return say["list_comma"].join(others) + say["and"] + last if others else last


# The frames are ours, and quote what they are given. So they need neither the rules' sandbox nor its quoting.
FRAMES = Environment(
    loader=FileSystemLoader(_TEMPLATES),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
FRAMES.filters.update(code=inert_code, text=inert_text, listed=_listed, redirect_link=redirect_link)


@cache
def _phrases() -> dict[str, Any]:
    return rtoml.load(_TEMPLATES / "phrases.toml")


def _fill(frame: str, language: Language, **values: object) -> str:
    template = FRAMES.get_template(f"{frame}.md.j2")
    languages = ("zh", "en") if language == "both" else (language,)
    parts = (template.render(values, lang=code, say=_phrases()[code]).strip() for code in languages)
    return replace_all(r"\n{3,}", "\n\n---\n\n".join(parts), "\n\n")


def answer(found: FamilyMatch, missing: Sequence[str], language: Language, ending: Footer) -> str:
    """The reply to a known error or symptom."""
    report, signature = found.given.report, found.given.signature
    quotes_error = found.family.fires_on == "error"
    return _fill(
        "answer",
        language,
        found=found,
        cause=found.causes[0] if found.causes else None,
        signature=signature if quotes_error else None,
        wants_error=not quotes_error and report.kind == "failure" and not signature.message,
        quote=quote_error(signature, found.match.quote),
        # These need no quoting: each is a number, or a name from our own tables.
        facts=report.environment,
        deduced=report.deduced_paddle_version,
        truncated=report.truncated,
        commands=_commands(missing),
        ending=ending,
    )


def ask(report: Report, missing: Sequence[str], language: Language, ending: Footer) -> str:
    """The request for an error's text."""
    runs_python = not MatchInput(report, report.signature).is_in("no-python")
    return _fill(
        "ask",
        language,
        has_pictures=bool(report.images),
        files=report.files,
        runs_python=runs_python,
        truncated=report.truncated,
        commands=_commands(missing),
        ending=ending,
    )


def unknown(report: Report, language: Language, ending: Footer) -> str:
    """The reply where no rule matches: the sure links if there are any, and else "no known error"."""
    frame = "related" if ending.docs or any(thread.sure for thread in ending.links) else "unknown"
    quote = report.signature and quote_with_class(report.signature)
    return _fill(frame, language, quote=quote, truncated=report.truncated, ending=ending)


def prepared(
    family: Family,
    cause: Cause | None,
    sentence: Text | None,
    steps: list[Text],
    language: Language,
    ending: Footer,
) -> str:
    """The reply for a rule that a maintainer has named."""
    return _fill("canned", language, family=family, cause=cause, sentence=sentence, steps=steps, ending=ending)


def notice(name: Notice, language: Language, detail: str = "") -> str:
    """A reply that is about the bot itself."""
    return _fill("notice", language, name=name, detail=detail and inert_code(detail, 400))


def askable(facts: Iterable[str], given: MatchInput) -> tuple[str, ...]:
    """Those of the facts whose command the reporter can run."""
    commands = _phrases()["commands"]
    return tuple(fact for fact in facts if not is_ruled_out(commands.get(fact, ""), given))


def _commands(missing: Sequence[str]) -> list[str]:
    commands = _phrases()["commands"]
    return list(dict.fromkeys(commands[fact] for fact in missing if fact in commands))
