"""Bring an issue up to date: read it, plan, and apply the plan. A second run changes nothing."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from bot.base import Frozen
from bot.github import models
from bot.github.client import GitHub
from bot.github.errors import RetryLater
from bot.github.http.transport import OnRequest
from bot.github.issues import IssueApi, read_issue
from bot.github.refs import IssueRef, Repository
from bot.github.settings import Settings
from bot.rules.catalog import Catalog
from bot.triage.diagnoser import History, IssueDiagnoser, MutedRules, Reviewer
from bot.triage.downloads import Downloads
from bot.triage.plan import plan, skip_reason
from bot.triage.plan.writes import Edit, Plan, Post, React, Write
from bot.triage.repository.issue_templates import IssueTemplates
from bot.triage.repository.policy import Policies, Policy
from bot.triage.thread.feedback import Answer, answers_in
from bot.triage.thread.model import Thread
from bot.triage.thread.reader import ThreadReader
from bot.triage.thread.writer import Writer, WrongLogin


class Result(Frozen):
    """What an update did."""

    summary: str
    writes: tuple[str, ...] = ()
    # Of the comments newly posted: their families, and the seconds that each was waited for.
    families: tuple[str, ...] = ()
    waited: tuple[float, ...] = ()
    # The texts that a dry run would have written.
    drafts: tuple[str, ...] = ()
    # The issue, or None if its thread was not read; and our answers on it after the writes.
    issue: models.Issue | None = None
    answers: tuple[Answer, ...] = ()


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
        reviewer: Reviewer | None = None,
    ) -> None:
        self.settings, self.catalog = settings, catalog
        self._history, self._muted_rules, self._reviewer = history, muted_rules, reviewer
        self.github = GitHub(settings, on_request)
        self._policies = Policies(self.github, catalog)
        self._templates = IssueTemplates()
        self._reader, self._writer = ThreadReader(), Writer()
        self._downloads = Downloads(settings.github_api_url, wait=wait_for_screenshots)

    def policy(self, repository: Repository, *, fresh: bool = False) -> Policy:
        return self._policies.get(repository, fresh=fresh)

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
        trust_count = not self._writer.may_have_posted(issue_api)
        thread = self._reader.read(issue_api, issue, datetime.now(UTC), trust_count=trust_count)
        # Whoever has just changed the file tries it with a command.
        policy = self.policy(ref.repository, fresh=thread.has_waiting_command)
        if issue.number == policy.config.inbox_issue:
            return Result(summary="nothing to do: the inbox issue")
        if _may_write(thread, policy):
            thread = self._reader.complete(issue_api, thread, policy)
        planned = self._plan(issue_api, thread, policy, self.settings.triage_since or since)
        if policy.mode == "dry-run":
            return _dry_run_result(thread, policy, planned)
        if not planned.writes:
            return Result(summary=f"nothing to do: {planned.reason}", issue=issue, answers=answers_in(thread))
        return self._apply(issue_api, thread, planned)

    def close(self) -> None:
        self._downloads.close()
        self.github.close()

    def _plan(self, issue_api: IssueApi, thread: Thread, policy: Policy, since: datetime | None) -> Plan:
        diagnoser = IssueDiagnoser(
            issue_api,
            thread.issue,
            policy,
            self._templates,
            self._downloads,
            self._history,
            self._muted_rules,
            self._reviewer,
        )
        return plan(thread, policy, diagnoser, since, datetime.now(UTC))

    def _apply(self, issue_api: IssueApi, thread: Thread, planned: Plan) -> Result:
        writes = planned.writes[: issue_api.api.pacer.admit(len(planned.writes), planned.person)]
        try:
            applied = self._writer.apply(issue_api, writes, thread.bot_comments)
        except WrongLogin:
            self.github.forget_login()  # The App or the account may have been renamed.
            raise
        for write in applied.writes:
            if isinstance(write, React):
                self._reader.note_reaction(write.comment_id)
        # A flood of commands is answered a batch at a time, each out of its author's share of the writes.
        if planned.unfinished or len(writes) < len(planned.writes):
            raise RetryLater(f"letting other issues go first after {_in_words(applied.writes)}", 1)
        thread = thread.model_copy(update={"bot_comments": tuple(applied.bot_comments.values())})
        return _result_of(thread, applied.writes)


def _may_write(thread: Thread, policy: Policy) -> bool:
    """Even a skipped issue may have a command to answer, a link to drop or a label to take off."""
    if thread.has_waiting_command or policy.has_waiting_label(thread.issue):
        return True
    if any(comment.marker.links for comment in thread.bot_comments):
        return True
    return skip_reason(thread.issue, policy) is None


def _dry_run_result(thread: Thread, policy: Policy, planned: Plan) -> Result:
    writes = () if policy.broken else planned.writes
    summary = f"dry run, would {_in_words(writes)}" if writes else f"nothing to do: {policy.broken or planned.reason}"
    return Result(
        summary=summary,
        drafts=tuple(write.text for write in writes if isinstance(write, Post | Edit)),
        issue=thread.issue,
        answers=answers_in(thread),
    )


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
