"""Bring an issue up to date: read it, plan, and apply the plan. A second run changes nothing."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.base import Frozen
from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.client import GitHub
from bot.github.errors import RetryLater
from bot.github.issues import IssueApi, read_issue
from bot.github.refs import IssueRef, Repository
from bot.github.settings import Settings
from bot.github.transport import OnRequest
from bot.rules.catalog import Catalog
from bot.triage.config import Policy, fetch_policy
from bot.triage.diagnoser import History, IssueDiagnoser, MutedRules
from bot.triage.downloads import Downloads
from bot.triage.issue_templates import IssueTemplates
from bot.triage.links import LinkChecker
from bot.triage.plan import plan, skip_reason
from bot.triage.plan.writes import Edit, Plan, Post, React, Write
from bot.triage.team_rules import TeamRuleLoader
from bot.triage.thread.feedback import Answer, answers_in
from bot.triage.thread.model import Thread
from bot.triage.thread.reader import ThreadReader
from bot.triage.writing import Writer, WrongLogin

_POLICY_SECONDS = 300


class Result(Frozen):
    """What an update did."""

    summary: str
    writes: tuple[str, ...] = ()
    dry_run: bool = False
    # Of the comments newly posted: their families, and the seconds that each was waited for.
    families: tuple[str, ...] = ()
    waited: tuple[float, ...] = ()
    # The texts that a dry run would have written.
    drafts: tuple[str, ...] = ()
    # The issue as it was read, and our answers on it after the writes. None if its thread was not read.
    issue: models.Issue | None = None
    answers: tuple[Answer, ...] | None = None


class _Turn(NamedTuple):
    """A plan, and what it was made from."""

    thread: Thread
    policy: Policy
    plan: Plan


class Triage:
    """The bot. A process has one, which its threads share. Methods block, and raise `bot.github.errors`."""

    def __init__(
        self,
        settings: Settings,
        catalog: Catalog,
        *,
        on_request: OnRequest | None = None,
        wait_for_screenshots: bool = False,
        history: History | None = None,
        muted_rules: MutedRules | None = None,
    ) -> None:
        self.settings, self.catalog = settings, catalog
        self._history, self._muted_rules = history, muted_rules
        self.github = GitHub(settings, on_request)
        self._policies: LockedTTLCache[int, Policy] = LockedTTLCache(4096, _POLICY_SECONDS)
        self._team_rules = TeamRuleLoader(catalog)
        self._templates = IssueTemplates()
        self._links = LinkChecker(self.github)
        self._reader, self._writer = ThreadReader(), Writer()
        self._downloads = Downloads(settings.github_api_url, wait=wait_for_screenshots)

    def policy(self, repository: Repository, *, fresh: bool = False) -> Policy:
        def fetch() -> Policy:
            api = self.github.api(repository)
            catalog = self._team_rules.load(api, repository.name).catalog
            return fetch_policy(api, repository.name, catalog, self.settings.triage_mode)

        return self._policies.put(repository.id, fetch()) if fresh else self._policies.get_or_load(repository.id, fetch)

    def is_live(self, repository: Repository) -> bool:
        """Whether an opening here begins our service. A rehearsal does not, or its issues would be answered later."""
        policy = self.policy(repository)
        return policy.mode != "dry-run" and not policy.broken

    def update(self, ref: IssueRef, since: datetime | None) -> Result:
        """Bring an issue up to date.

        `since` is when service began there: older issues, or all if it is None, are answered only on command.
        """
        if not self.settings.serves(ref.repository.name):
            return Result(summary="nothing to do: not in TRIAGE_REPOSITORIES")
        api = self.github.api(ref.repository)
        api.pacer.check_budget()
        login = self.github.login().lower()
        ref, issue = read_issue(api, ref)
        if issue.locked:
            return Result(summary="nothing to do: locked")
        if issue.pull_request:
            return Result(summary="nothing to do: a pull request")
        issue_api = IssueApi(api, ref, login)
        thread, policy, planned = self._read_and_plan(issue_api, issue, self.settings.triage_since or since)
        dry_run = policy.mode == "dry-run"
        if planned.writes and not dry_run:
            return self._apply(issue_api, thread, planned)
        summary = f"nothing to do: {planned.reason}"
        if planned.writes:
            summary = f"dry run, would {_in_words(planned.writes)}"
        drafts = tuple(write.text for write in planned.writes if isinstance(write, Post | Edit))
        return Result(summary=summary, dry_run=dry_run, drafts=drafts, issue=issue, answers=answers_in(thread))

    def close(self) -> None:
        self._downloads.close()
        self.github.close()

    def _read_and_plan(self, issue_api: IssueApi, issue: models.Issue, since: datetime | None) -> _Turn:
        """Only the last turn reads the thread again, and so puts right whatever the ones between have missed."""
        now = datetime.now(UTC)
        if kept := self._reader.resume(issue_api, issue, now):
            turn = self._plan(issue_api, kept, since, now)
            if _needs_another_turn(issue_api, turn.plan):
                return turn
        thread = self._reader.read(issue_api, issue, now, trust_count=not self._writer.may_have_posted(issue_api))
        return self._plan(issue_api, thread, since, now)

    def _plan(self, issue_api: IssueApi, thread: Thread, since: datetime | None, now: datetime) -> _Turn:
        issue = thread.issue
        commanded = not all(command.handled for command in thread.commands)
        # Whoever has just changed the file tries it with a command.
        policy = self.policy(issue_api.ref.repository, fresh=commanded)
        has_links = any(comment.marker.links for comment in thread.bot_comments)
        if commanded or has_links or policy.has_waiting_label(issue) or not skip_reason(issue, policy):
            thread = self._reader.complete(issue_api, thread, policy)
        diagnoser = IssueDiagnoser(
            issue_api, issue, policy, self._templates, self._downloads, self._history, self._links, self._muted_rules
        )
        return _Turn(thread, policy, plan(thread, policy, diagnoser, since, now))

    def _apply(self, issue_api: IssueApi, thread: Thread, planned: Plan) -> Result:
        writes = planned.writes[: issue_api.api.pacer.admit(len(planned.writes), planned.person)]
        is_last_turn = not _needs_another_turn(issue_api, planned)
        try:
            applied = self._writer.apply(issue_api, writes, thread.bot_comments, check_duplicates=is_last_turn)
        except WrongLogin:
            self.github.forget_login()  # The App or the account may have been renamed.
            raise
        for write in applied.writes:
            if isinstance(write, React):
                self._reader.note_reaction(write.comment_id)
        thread = thread.with_bot_comments(tuple(applied.bot_comments.values()))
        if not is_last_turn:
            self._reader.keep(issue_api, thread)
            raise RetryLater(f"giving others a turn after {_in_words(applied.writes)}", 1)
        return _result_of(thread, applied.writes)


def _needs_another_turn(issue_api: IssueApi, planned: Plan) -> bool:
    return planned.unfinished or len(planned.writes) > issue_api.api.pacer.writes_a_turn


def _result_of(thread: Thread, writes: Sequence[Write]) -> Result:
    posts, now = [write for write in writes if isinstance(write, Post)], datetime.now(UTC)
    return Result(
        summary=_in_words(writes) or "nothing to do: GitHub refuses the labels",
        writes=tuple(map(str, writes)),
        families=tuple(post.family for post in posts if post.family),
        waited=tuple(max((now - post.prompted_at).total_seconds(), 0) for post in posts if post.prompted_at),
        issue=thread.issue,
        answers=answers_in(thread),
    )


def _in_words(writes: Iterable[Write]) -> str:
    return ", ".join(map(str, writes))
