"""Bring an issue up to date: read it, plan, and apply the plan. A second run changes nothing."""

from datetime import UTC, datetime

from bot.base import Frozen
from bot.diagnosis.catalog import Catalog
from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.client import GitHub
from bot.github.errors import RetryLater
from bot.github.issues import IssueApi, read_issue
from bot.github.refs import IssueRef, Repository
from bot.github.settings import Settings
from bot.github.transport import OnRequest
from bot.triage.config import Policy, fetch_policy, label_names
from bot.triage.diagnoser import IssueDiagnoser
from bot.triage.downloads import Screenshots
from bot.triage.plan import plan, skip_reason
from bot.triage.reading import ThreadReader, read_label_events
from bot.triage.thread import Thread
from bot.triage.writes import Plan, Post, React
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


class Triage:
    """The bot. A process has one, which its threads share. Methods block, and raise `bot.github.errors`."""

    def __init__(
        self,
        settings: Settings,
        catalog: Catalog,
        *,
        on_request: OnRequest | None = None,
        wait_for_screenshots: bool = False,
    ) -> None:
        self.settings, self.catalog = settings, catalog
        self.github = GitHub(settings, on_request)
        self._policies: LockedTTLCache[int, Policy] = LockedTTLCache(4096, _POLICY_SECONDS)
        self._reader, self._writer = ThreadReader(), Writer()
        self._screenshots = Screenshots(settings.github_api_url, wait=wait_for_screenshots)

    def policy(self, repository: Repository, *, fresh: bool = False) -> Policy:
        def fetch() -> Policy:
            return fetch_policy(self.github.api(repository), repository.name, self.catalog, self.settings.triage_mode)

        return self._policies.put(repository.id, fetch()) if fresh else self._policies.recall(repository.id, fetch)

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
        issue_api, now = IssueApi(api, ref, login), datetime.now(UTC)
        thread, policy = self._read(issue_api, issue, now)
        diagnoser = IssueDiagnoser(issue_api, issue, self.catalog, self._screenshots)
        planned = plan(thread, policy, diagnoser, self.settings.triage_since or since, now)
        dry_run = policy.mode == "dry-run"
        if not planned.writes:
            return Result(summary=f"nothing to do: {planned.reason}", dry_run=dry_run)
        if dry_run:
            return Result(summary=f"dry run, would {', '.join(map(str, planned.writes))}", dry_run=True)
        return self._apply(issue_api, planned)

    def close(self) -> None:
        self._screenshots.close()
        self.github.close()

    def _read(self, issue_api: IssueApi, issue: models.Issue, now: datetime) -> tuple[Thread, Policy]:
        thread = self._reader.read(issue_api, issue, now, trust_count=not self._writer.may_have_posted(issue_api))
        commanded = not all(command.handled for command in thread.commands)
        # Whoever has just changed the file tries it with a command.
        policy = self.policy(issue_api.ref.repository, fresh=commanded)
        if commanded or not skip_reason(issue, policy):
            events = read_label_events(issue_api, label_names(self.catalog, policy.config.label_prefix))
            thread = thread.model_copy(update={"label_events": tuple(events)})
        return thread, policy

    def _apply(self, issue_api: IssueApi, planned: Plan) -> Result:
        writes = planned.writes[: issue_api.api.pacer.admit(len(planned.writes), planned.person)]
        waited = []
        for write in writes:
            try:
                self._writer.apply(issue_api, write)
            except WrongLogin:
                self.github.forget_login()  # The App or the account may have been renamed.
                raise
            if isinstance(write, React):
                self._reader.note_reaction(write.comment_id)
            elif isinstance(write, Post) and write.prompted_at:
                waited.append(max((datetime.now(UTC) - write.prompted_at).total_seconds(), 0))
        done = tuple(map(str, writes))
        if len(writes) < len(planned.writes):
            raise RetryLater(f"giving others a turn after {', '.join(done)}", 1)
        families = tuple(write.family for write in writes if isinstance(write, Post) and write.family)
        return Result(summary=", ".join(done), writes=done, families=families, waited=tuple(waited))
