"""Gather what a diagnosis of one issue needs from outside its thread: attachments, history and a review."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import unquote

from bot.attachments.ocr.transcript import with_certainty
from bot.attachments.reader import AttachmentText
from bot.diagnosis.diagnose import candidates_to_review, diagnose
from bot.diagnosis.model import Diagnosis, Options, Review
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.section import Section
from bot.github import models
from bot.github.issues import IssueApi
from bot.github.refs import IssueRef, Repository
from bot.history.entries import Query, query_of
from bot.history.threads import PastThread
from bot.report.model import AttachedFile, Report
from bot.report.reader import read_report
from bot.review.request import Request, build_request
from bot.triage.downloads import Downloads
from bot.triage.links import current_links
from bot.triage.repository.issue_templates import IssueTemplates
from bot.triage.repository.policy import Policy

MutedRules = Callable[[Repository], frozenset[str]]
# Gives the verdict on a request, or None if there is none. It may raise RetryLater while the model is at work.
Reviewer = Callable[[IssueRef, Request], Review | None]


class History(Protocol):
    """The earlier threads of the repositories that we serve."""

    def find(self, query: Query, repositories: Sequence[str], /) -> Sequence[RelatedThread]:
        """Those like the query, best first. It never waits or fails for want of an index."""

    def find_sections(self, repository: str, title: str, report: Report, body: str, /) -> Sequence[Section]:
        """The nearest sections of the repository's docs, best first."""

    def thread(self, repository: str, number: int, /) -> PastThread | None:
        """The text of a thread that was found."""


@dataclass(frozen=True)
class IssueDiagnoser:
    """Diagnoses one issue for its plan."""

    issue_api: IssueApi
    issue: models.Issue
    policy: Policy
    templates: IssueTemplates
    downloads: Downloads
    history: History | None
    find_muted: MutedRules | None
    reviewer: Reviewer | None

    @property
    def has_model(self) -> bool:
        return self.reviewer is not None

    def read(self, comments: Sequence[str], log: str | None, options: Options, *, pictures: bool) -> Report:
        """The report in the issue's text. With no advice to post, its attached logs are added, then its screenshots."""
        files: Mapping[str, AttachmentText] = {}
        report = self._read_report(comments, log, files)
        diagnosis = diagnose(report, self.policy.catalog, options)
        has_advice_to_post = diagnosis.answer and diagnosis.posted
        if not has_advice_to_post and log is None and self.policy.config.attachments:
            files = self.downloads.files(self.issue_api, [self.issue.body, *comments])
        if files:
            report = self._read_report(comments, log, files)
            diagnosis = diagnose(report, self.policy.catalog, options)
        if not (pictures and report.images and _wants_error_text(diagnosis, options)):
            return report
        screenshots = self.downloads.screenshots(self.issue_api, report.images)
        return self._read_report(comments, log, files, screenshots) if _texts(screenshots) else report

    def _read_report(
        self,
        comments: Sequence[str],
        log: str | None,
        files: Mapping[str, AttachmentText],
        screenshots: Sequence[AttachmentText] = (),
    ) -> Report:
        title, body, attachments = self.issue.title, self.issue.body, _texts(files.values())
        wording = self.templates.bodies(self.issue_api.api, self.issue_api.ref.repository)
        report = read_report(
            title,
            body,
            comments,
            log=log,
            attachments=attachments,
            screenshots=_texts(screenshots),
            form_wording=wording,
        )
        report = with_certainty(report, (line for reading in screenshots for line in reading.unsure_lines))
        attached = tuple(
            AttachedFile(name=unquote(address.rpartition("/")[2]), problem=reading.problem)
            for address, reading in files.items()
        )
        truncated = report.truncated or any(file.problem in ("in_part", "skipped") for file in attached)
        return report.model_copy(update={"files": attached, "truncated": truncated})

    def find_related(self, report: Report) -> Sequence[RelatedThread]:
        if not self.history:  # An empty index needs no query, which is costly to make.
            return ()
        issue, own = self.issue, self.issue_api.ref.repository.name
        query = query_of(
            issue.title, report, repository=own, number=issue.number, author=issue.author, created_at=issue.created_at
        )
        return self.history.find(query, (own, *self.policy.config.related_repositories))

    def current_links(self, threads: Sequence[RelatedThread], report: Report) -> Sequence[RelatedThread]:
        return current_links(self.issue_api.api, self.issue_api.ref.repository, threads, report)

    def review(self, report: Report, options: Options, related: Sequence[RelatedThread]) -> Review | None:
        if self.reviewer is None or not self.policy.config.allows_model(private=self.issue_api.is_private()):
            return None
        issue, ref, history = self.issue, self.issue_api.ref, self.history
        sections = history.find_sections(ref.repository.name, issue.title, report, issue.body) if history else ()
        found = candidates_to_review(report, self.policy.catalog, options, related, sections)
        request = build_request(found, lambda link: history.thread(link.repository, link.number) if history else None)
        return self.reviewer(ref, request) if request else None

    def muted_rules(self) -> frozenset[str]:
        return self.find_muted(self.issue_api.ref.repository) if self.find_muted else frozenset()


def _texts(readings: Iterable[AttachmentText]) -> list[str]:
    return [text for reading in readings for text in reading.texts]


def _wants_error_text(diagnosis: Diagnosis, options: Options) -> bool:
    """A failure shows no error. Nor does an issue whose advice is held back, or for which someone asks."""
    if diagnosis.outcome == "ask" or diagnosis.reason_against("ask"):
        return True
    if diagnosis.outcome == "answer" or diagnosis.report.signature:
        return False
    return options.commanded or bool(diagnosis.findings)
