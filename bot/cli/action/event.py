"""An Actions run that an issue or a comment started."""

from contextlib import closing
from functools import partial
from pathlib import Path

import click

from bot.cli.action.log import say
from bot.cli.options import UsageError, catalog_or_exit
from bot.cli.retrying import Retrying
from bot.diagnosis.model import Review
from bot.github.errors import GitHubError, Permanent
from bot.github.refs import IssueRef
from bot.github.settings import Settings
from bot.review.request import Request
from bot.review.settings import ModelSettings
from bot.triage.diagnoser import History, MutedRules, Reviewer
from bot.triage.events import Event, Ignored, PayloadError, read_event
from bot.triage.update import Triage

_LONGEST_PAUSE = 300
_LARGEST_PAYLOAD = 25 << 20  # GitHub sends none larger.
_GONE = 410


class ActionSettings(Settings, ModelSettings):
    """All that the Action reads from the environment."""


class _RunReviews:
    """A run keeps nothing for the next. So a report is reviewed only by the run that its change started."""

    def __init__(self, settings: ModelSettings, event: Event) -> None:
        self._settings, self._event = settings, event
        # A run may try its update several times.
        self._verdicts: dict[str, Review | None] = {}

    def review(self, issue: IssueRef, request: Request) -> Review | None:
        # Imported here so that a run without a model loads no aiohttp.
        from bot.review.verdict import ask_model

        if not self._event.changes_report:
            return Review(subject=request.subject)  # That run posted nothing, or its comment would hold the verdict.
        if request.report_digest not in self._verdicts:
            attempt = ask_model(self._settings, request)
            tokens = attempt.usage.prompt_tokens + attempt.usage.completion_tokens
            result = f"no verdict: {attempt.problem}" if attempt.problem else "reviewed"
            say(f"{issue}: {result} ({tokens:,} tokens, {attempt.seconds:.1f} s)", err=True)
            self._verdicts[request.report_digest] = attempt.review
        return self._verdicts[request.report_digest]


def handle_event(settings: ActionSettings, name: str, path: Path, index_folder: Path | None) -> None:
    event = _read(name, path)
    if isinstance(event, Ignored):
        say(f"Ignored: {event.reason}")
        return
    reviewer = _RunReviews(settings, event).review if settings.triage_model_url else None
    update = partial(_update, settings, event, reviewer)
    if index_folder:
        # Imported here so that a run without an index loads no database library.
        from bot.cli.action.index import use_restored_index

        if use_restored_index(settings, index_folder, event.issue.repository, update):
            return
    # Whatever is wrong with the index, the issue is still answered from the rules.
    update(None, None)


def _read(name: str, path: Path) -> Event | Ignored:
    try:
        with path.open("rb") as file:
            payload = file.read(_LARGEST_PAYLOAD + 1)
        if len(payload) > _LARGEST_PAYLOAD:
            raise PayloadError(f"is over {_LARGEST_PAYLOAD >> 20} MB")
        # This run may have taken the place of a pending one, whose work is then ours whatever our own event was.
        return read_event(name, payload, any_change=True)
    except OSError as error:
        raise UsageError(f"GITHUB_EVENT_PATH: {path}: {error.strerror}") from None
    except PayloadError as error:
        raise UsageError(f"GITHUB_EVENT_PATH: {path}: {error}") from None


def _update(
    settings: Settings, event: Event, reviewer: Reviewer | None, history: History | None, muted_rules: MutedRules | None
) -> None:
    catalog = catalog_or_exit(settings.triage_responses)
    triage = Triage(
        settings, catalog, wait_for_screenshots=True, history=history, muted_rules=muted_rules, reviewer=reviewer
    )
    retrying = Retrying(_LONGEST_PAUSE, lambda wait: say(f"{event.issue}: {wait}", err=True))
    try:
        with closing(triage):
            # With no record of the past, only an opening shows that the workflow was there before the issue.
            result = retrying.run(partial(triage.update, event.issue, event.opened_at))
    except GitHubError as error:
        if isinstance(error, Permanent) and error.status == _GONE:
            say(f"{event.issue}: dropped: {error}")
            return
        say(f"Error: {event.issue}: {error}. {_advice(error)}", err=True)
        raise click.exceptions.Exit(1) from None
    say(f"{event.issue}: {result.summary}")
    for draft in result.drafts:
        for line in draft.splitlines():
            say(f"| {line}")


def _advice(error: GitHubError) -> str:
    if not isinstance(error, Permanent):
        return "Run the job again later, or comment /diagnose."
    return "Does the workflow grant `issues: write`?" if error.status == 403 else ""
