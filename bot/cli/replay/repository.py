"""A repository on GitHub as the source of a replay."""

from collections.abc import Iterator
from itertools import count

from bot.cli.inputs.export import PastIssue, Problem, issue_or_reason
from bot.cli.inputs.record import IssueRecord
from bot.cli.options import UsageError
from bot.cli.retrying import Retrying
from bot.cli.terminal import shown, tell
from bot.github.client import GitHub
from bot.github.errors import GitHubError, Permanent, RetryLater, Unauthorized
from bot.github.listing import IssueListing
from bot.github.repositories import read_repository
from bot.github.settings import SettingsError, load_settings
from bot.history.threads import PastComment
from bot.rules.catalog import Catalog
from bot.triage.config import Config
from bot.triage.repository.policy import Policies

_LONGEST_WAIT = 10
# For comments, of the 60 requests an hour that GitHub allows without credentials, and the 5,000 with them.
_ANONYMOUS_REQUESTS = 40
_SIGNED_IN_REQUESTS = 1000


class GitHubSource:
    """The issues, newest first."""

    def __init__(self, name: str) -> None:
        self.argument = self.name = name
        try:
            settings = load_settings(need_credentials=False)
        except SettingsError as error:
            raise UsageError(str(error)) from None
        self._github = GitHub(settings)
        self._listing = IssueListing(self._github, name)
        self._is_signed_in = bool(settings.github_token) or self._github.is_app
        self._requests_left = _SIGNED_IN_REQUESTS if self._is_signed_in else _ANONYMOUS_REQUESTS

    def __iter__(self) -> Iterator[PastIssue | Problem]:
        retrying = Retrying(_LONGEST_WAIT, tell)
        for place in count(1):
            retrying.renew()
            try:
                record = retrying.run(self._listing.next_issue)
            except GitHubError as error:
                yield Problem(self._explanation(error))
                return
            if record is None:
                return
            read = issue_or_reason(record, place)
            yield Problem(read, f"record {place}") if isinstance(read, str) else read

    def settings(self, catalog: Catalog, *, needs_config: bool) -> tuple[Catalog, Config]:
        """As the live bot reads them."""
        policies = Policies(self._github, catalog)
        try:
            policy = Retrying(_LONGEST_WAIT, tell).run(lambda: policies.read_through(self._listing.api, self.name))
        except GitHubError as error:
            # A token may be good for the issues alone.
            if not (isinstance(error, Permanent) and error.status == 403):
                problem = f"no issue could be read from {self.name}: {self._explanation(error)}"
                raise UsageError(shown(problem)) from None
            tell(f"{self.name}: replayed without its config and rules, which need read access to Contents")
            return catalog, Config()
        if policy.broken and needs_config:
            problem = f"{self.name}: {policy.broken}"
            raise UsageError(shown(f"{problem}. The bot diagnoses nothing there; try another file with --config"))
        for warning in policy.warnings:
            tell(f"{self.name}: {warning}")
        return policy.catalog, policy.config

    def is_private(self) -> bool:
        try:
            return Retrying(_LONGEST_WAIT, tell).run(lambda: read_repository(self._listing.api, self.name)).private
        except GitHubError as error:
            raise UsageError(shown(f"no issue could be read from {self.name}: {self._explanation(error)}")) from None

    def fraction_read(self) -> None:
        return None

    def comments(self, number: int) -> tuple[PastComment, ...] | None:
        """A replay can do without them, so it stops asking at the first refusal."""
        if not self._requests_left:
            return None
        self._requests_left -= 1
        try:
            records = self._listing.comments(number)
        except GitHubError:
            self._requests_left = 0
            return None
        thread = IssueRecord.model_validate({"number": number, "comments": records}).past_thread()
        return thread.comments if thread else None

    def close(self) -> None:
        self._github.close()

    def _explanation(self, error: GitHubError) -> str:
        match error:
            case Unauthorized():
                return "GitHub refused the credentials: renew or unset GITHUB_TOKEN, or the App's key"
            case RetryLater():
                advice = "" if self._is_signed_in else ", or set GITHUB_TOKEN for a higher limit"
                return f"GitHub's rate limit is spent: try again in {error.seconds / 60:.0f} min{advice}"
            case Permanent(status=404):
                return f"{self.name} was not found; a private one needs a GITHUB_TOKEN that can read it"
        return str(error)
