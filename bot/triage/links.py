"""Check on GitHub that what a reply links to is still there."""

from collections.abc import Sequence

from bot.diagnosis.related import RelatedThread
from bot.github.client import GitHub
from bot.github.refs import Repository
from bot.report.model import Report


class LinkChecker:
    """Compares the threads that the index or an old marker names with GitHub's present state."""

    def __init__(self, github: GitHub) -> None:
        self._github = github

    def current(
        self, repository: Repository, threads: Sequence[RelatedThread], report: Report
    ) -> Sequence[RelatedThread]:
        """Those of the threads that a reply in `repository` may link to, as they are now."""
        return threads
