"""Read an issue's texts into one Report."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.report import kind, prose
from bot.report.environment.facts import Facts, read_facts
from bot.report.environment.series import deduce_version
from bot.report.errors.formats import Rank
from bot.report.forms import form_of
from bot.report.lines import Line
from bot.report.model import Environment, Language, Report
from bot.report.parts import EMPTY, Part, Parts, read_part, read_parts
from bot.report.readings import Readings, readings_of


@dataclass(frozen=True, slots=True)
class _Run:
    """The run that a report is about."""

    source: Part
    is_failure: bool
    readings: Readings
    # Where facts are read from, the most trusted first.
    fact_sources: list[list[Line]]
    # What the rules get to see.
    shown: list[Line]


def read_report(
    title: str,
    body: str,
    comments: Sequence[str] = (),
    *,
    log: str | None = None,
    screenshots: Sequence[str] = (),
    form_wording: Sequence[str] = (),
) -> Report:
    """The facts of an issue.

    The reporter's `comments`, and then the text of `screenshots`, only fill gaps. A `log` given with a command stands
    in for the issue's own. `form_wording` holds the repository's issue templates, each as the body of a new issue.
    """
    parts = read_parts(title, body, comments, screenshots, form_of(tuple(form_wording)))
    is_request = kind.is_request(parts)
    if log is None:
        run = _reported_run(parts, is_request, has_comments=bool(comments), has_screenshots=bool(screenshots))
    else:
        run = _commanded_run(parts, read_part(log))
    tells_of_own_run = run.is_failure or not (is_request or prose.is_question(parts.words))
    facts = _read_facts(run.fact_sources, tells_of_own_run)
    logs = "\n".join(line.text for line in run.shown if line.role in ("code", "log") or line.words != line.text)
    return Report(
        language=_language(parts),
        kind="failure" if run.is_failure else "other",
        environment=Environment.model_validate({fact: mention.value for fact, mention in facts.decided.items()}),
        packages=facts.packages,
        deduced_paddle_version=None if "paddle_version" in facts.decided else deduce_version(logs),
        signature=run.readings.root,
        alternatives=tuple(run.readings.alternatives),
        mentioned=facts.mentioned,
        origins={fact: mention.origin for fact, mention in facts.decided.items()},
        text="\n".join(line.text for line in run.shown if line.text),
        prose=parts.words,
        log=logs,
        tried=prose.tried_in(parts.words),
        images=tuple(dict.fromkeys([*parts.body.images, *parts.comments.images])),
        truncated=any(part.truncated for part in (parts.body, parts.comments, run.source)),
    )


def _reported_run(parts: Parts, is_request: bool, *, has_comments: bool, has_screenshots: bool) -> _Run:
    source = parts.error_source()
    # Pictures alone, as the command line may give them, are there to show a failure.
    is_only_pictures = has_screenshots and not parts.words
    is_failure = not is_request and (is_only_pictures or kind.is_failure(parts.title, source, parts.words))
    if is_failure and has_comments and kind.began_as_question(parts):
        is_failure, source = False, parts.body

    readings = readings_of(parts.title, source, is_failure=is_failure, is_request=is_request)
    pictured: list[Line] = []
    if has_screenshots and source is parts.screenshots:
        readings, pictured = readings.from_screenshot(), source.lines
    own = parts.title.lines + parts.body.lines
    commented = parts.comments.lines
    # Another error in a comment is another run, whose log says nothing about this one.
    if source is not parts.comments and parts.comments.rank >= Rank.ECHO:
        commented = _without_logs(commented)
    return _Run(source, is_failure, readings, [own, parts.comments.lines, pictured], own + commented + pictured)


def _commanded_run(parts: Parts, log: Part) -> _Run:
    readings = readings_of(EMPTY, log, is_failure=True, is_request=False)
    own = parts.title.lines + parts.body.lines
    return _Run(log, True, readings, [log.lines, own, parts.comments.lines], log.lines + _without_logs(own))


def _without_logs(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.role != "log" and not line.in_error]


def _read_facts(sources: list[list[Line]], tells_of_own_run: bool) -> Facts:
    """Each fact from the first source that decides it."""
    facts = Facts()
    for lines in filter(None, sources):
        is_own_run = tells_of_own_run or any(line.is_pasted for line in lines)
        facts = facts.filled_from(read_facts(lines, is_own_run=is_own_run))
    return facts


def _language(parts: Parts) -> Language:
    language = prose.language_of(parts.title.words, parts.body.words)
    return prose.language_of("", parts.comments.words) if language == "both" else language
