"""Bring an issue up to date: read it, plan, and apply the plan. A second run changes nothing."""

from datetime import UTC, datetime

from bot.base import Frozen
from bot.diagnosis.catalog import Catalog
from bot.github.cache import LockedTTLCache
from bot.github.client import GitHub
from bot.github.errors import RetryLater
from bot.github.refs import IssueRef, Repository
from bot.github.settings import Settings
from bot.github.transport import OnRequest
from bot.triage.config import Policy, fetch_policy, label_names
from bot.triage.diagnoser import IssueDiagnoser
from bot.triage.downloads import Screenshots
from bot.triage.plan import plan, skip_reason
from bot.triage.reading import IssueApi, ThreadReader, read_issue, read_label_events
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
    """One for a process; threads share it. Its methods block, and raise the faults of `bot.github.errors`."""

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

    def update(self, issue: IssueRef, since: datetime | None) -> Result:
        """`since` is when service began there: older issues, or all if it is None, are answered only on command."""
        if not self.settings.serves(issue.repository.name):
            return Result(summary="nothing to do: not in TRIAGE_REPOSITORIES")
        api = self.github.api(issue.repository)
        api.pacer.check_budget()
        login = self.github.login().lower()
        issue, content = read_issue(api, issue)
        if content.pull_request or content.locked:
            return Result(summary=f"nothing to do: {'locked' if content.locked else 'a pull request'}")
        place, now = IssueApi(api, issue, login), datetime.now(UTC)
        thread = self._reader.comments(place, content, now, trust_count=not self._writer.may_have_posted(place))
        commanded = not all(order.handled for order in thread.orders)
        # Whoever has just changed the file tries it with a command.
        policy = self.policy(issue.repository, fresh=commanded)
        if commanded or not skip_reason(content, policy):
            events = read_label_events(place, label_names(self.catalog, policy.config.label_prefix))
            thread = thread.model_copy(update={"label_events": events})
        diagnoser = IssueDiagnoser(place, content, self.catalog, self._screenshots)
        planned = plan(thread, policy, diagnoser, self.settings.triage_since or since, now)
        dry_run = policy.mode == "dry-run"
        if not planned.steps:
            return Result(summary=f"nothing to do: {planned.reason}", dry_run=dry_run)
        if dry_run:
            return Result(summary=f"dry run, would {', '.join(map(str, planned.steps))}", dry_run=True)
        return self._apply(place, planned)

    def close(self) -> None:
        self._screenshots.close()
        self.github.close()

    def _apply(self, place: IssueApi, planned: Plan) -> Result:
        steps = planned.steps[: place.api.pacer.admit(len(planned.steps), planned.person)]
        waited = []
        for step in steps:
            try:
                self._writer.apply(place, step)
            except WrongLogin:
                self.github.forget_login()  # The App or the account may have been renamed.
                raise
            if isinstance(step, React):
                self._reader.note_reaction(step.comment_id)
            elif isinstance(step, Post) and step.prompted_at:
                waited.append(max((datetime.now(UTC) - step.prompted_at).total_seconds(), 0))
        writes = tuple(map(str, steps))
        if len(steps) < len(planned.steps):
            raise RetryLater(f"giving others a turn after {', '.join(writes)}", 1)
        families = tuple(step.family for step in steps if isinstance(step, Post) and step.family)
        return Result(summary=", ".join(writes), writes=writes, families=families, waited=tuple(waited))
