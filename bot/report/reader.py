"""Read an issue's texts into one Report."""

from collections.abc import Sequence

from bot.patterns import encodable
from bot.report import prose
from bot.report.environment.facts import Facts, read_facts
from bot.report.environment.series import deduce_version
from bot.report.failing_run import FailingRun, commanded_run, reported_run
from bot.report.forms import PADDLE_FORMS, form_of
from bot.report.model import Environment, Outline, Report
from bot.report.ownership import bug_sign, role_of
from bot.report.parts import read_part, read_parts
from bot.report.text.cleanup import MAX_CHARACTERS
from bot.report.text.lines import Line
from bot.report.wording.blocked import is_blocked


def read_report(
    title: str,
    body: str,
    comments: Sequence[str] = (),
    *,
    log: str | None = None,
    attachments: Sequence[str] = (),
    screenshots: Sequence[str] = (),
    form_wording: Sequence[str] = (),
) -> Report:
    """The facts of an issue.

    The reporter's `comments`, then the texts of attached logs, and then those of `screenshots`, only fill gaps. A `log`
    given with a command stands in for the issue's own. `form_wording` holds the repository's issue templates, each as
    the body of a new issue.
    """
    parts = read_parts(title, body, comments, attachments, screenshots, form_of(tuple(form_wording)))
    run = reported_run(parts) if log is None else commanded_run(parts, read_part(log))
    facts = _read_facts(run.fact_sources, run.is_own_run)
    outline = _outline(run, parts.words, body)
    environment = Environment.model_validate({fact: mention.value for fact, mention in facts.decided.items()})
    return Report(
        language=parts.language,
        kind=run.kind,
        category=run.category,
        blocked_on_error=run.category in ("picture", "untold") and (log is not None or is_blocked(parts)),
        environment=environment,
        packages=facts.packages,
        deduced_paddle_version=None if "paddle_version" in facts.decided else deduce_version(outline.log),
        signature=run.candidates.root,
        alternatives=tuple(run.candidates.alternatives()),
        mentioned=facts.mentioned,
        origins={fact: mention.origin for fact, mention in facts.decided.items()},
        text="\n".join(line.text for line in run.shown if line.text),
        prose=parts.words,
        log=outline.log,
        tried=prose.tried_in(parts.words),
        images=tuple(dict.fromkeys([*parts.body.images, *parts.comments.images])),
        truncated=any(part.truncated for part in (parts.body, parts.comments, run.source)),
        role=role_of(outline, environment),
        bug_sign=outline.bug_sign,
    )


def read_outline(title: str, body: str) -> Outline:
    """The part of `read_report`'s result that says what an issue is about, in little more than half the time."""
    parts = read_parts(title, body, (), (), (), PADDLE_FORMS)
    run = reported_run(parts)
    return _outline(run, parts.words, body)


def _outline(run: FailingRun, words: str, body: str) -> Outline:
    root = run.candidates.root
    sign = bug_sign(run.kind, root, encodable(body[:MAX_CHARACTERS]))
    return Outline(kind=run.kind, signature=root, prose=words, log=_pasted_in(run), bug_sign=sign)


def _pasted_in(run: FailingRun) -> str:
    """The code, the logs, and the sentences that quote an error."""
    return "\n".join(line.text for line in run.shown if line.role in ("code", "log") or line.words != line.text)


def _read_facts(sources: list[list[Line]], tells_of_own_run: bool) -> Facts:
    """Each fact from the first source that decides it."""
    facts = Facts()
    for lines in filter(None, sources):
        is_own_run = tells_of_own_run or any(line.is_pasted for line in lines)
        facts = facts.filled_from(read_facts(lines, is_own_run=is_own_run))
    return facts
