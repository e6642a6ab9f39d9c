"""Gather what a diagnosis of one issue needs from outside its thread: screenshots, earlier threads and muted rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Diagnosis, Options
from bot.diagnosis.related import RelatedThread
from bot.github import models
from bot.github.issues import IssueApi
from bot.github.refs import Repository
from bot.history.entries import Query, query_of
from bot.report.model import Report
from bot.report.reader import read_report
from bot.triage.config import Policy
from bot.triage.downloads import Screenshots

MutedRules = Callable[[Repository], frozenset[str]]


class History(Protocol):
    """The earlier threads of the repositories that we serve."""

    def find(self, query: Query, repositories: Sequence[str], /) -> Sequence[RelatedThread]:
        """Those like the query, best first. It never waits or fails for want of an index."""


@dataclass(frozen=True)
class IssueDiagnoser:
    """Diagnoses one issue for its plan."""

    issue_api: IssueApi
    issue: models.Issue
    policy: Policy
    screenshots: Screenshots
    history: History | None
    muted_rules: MutedRules | None

    def diagnose(self, comments: Sequence[str], log: str | None, options: Options, *, pictures: bool) -> Diagnosis:
        """Diagnose the issue from its text, and from its screenshots if the text shows no error."""
        title, body, catalog = self.issue.title, self.issue.body, self.policy.catalog
        diagnosis = diagnose(read_report(title, body, comments, log=log), catalog, options)
        images = diagnosis.report.images
        if not (pictures and images and _wants_error_text(diagnosis, options)):
            return diagnosis
        texts = self.screenshots.read(self.issue_api, images)
        if not texts:
            return diagnosis
        return diagnose(read_report(title, body, comments, log=log, screenshots=texts), catalog, options)

    def find_related(self, report: Report) -> Sequence[RelatedThread]:
        if self.history is None:
            return ()
        issue, own = self.issue, self.issue_api.ref.repository.name
        query = query_of(
            issue.title, report, repository=own, number=issue.number, author=issue.author, created_at=issue.created_at
        )
        return self.history.find(query, (own, *self.policy.config.related_repositories))

    def is_muted(self, rule: str) -> bool:
        return self.muted_rules is not None and rule in self.muted_rules(self.issue_api.ref.repository)


def _wants_error_text(diagnosis: Diagnosis, options: Options) -> bool:
    """A failure shows no error, or someone asks for a diagnosis of an issue that shows none."""
    if diagnosis.outcome == "unknown":
        return options.commanded and diagnosis.report.signature is None
    return diagnosis.outcome == "ask"
