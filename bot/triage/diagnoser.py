"""Diagnose an issue from its text, and from its screenshots if the text shows no error."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.diagnosis.catalog import Catalog
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Diagnosis, Options
from bot.github import models
from bot.report.reader import read_report
from bot.triage.downloads import Screenshots
from bot.triage.reading import IssueApi


@dataclass(frozen=True)
class IssueDiagnoser:
    """The plan's way to a diagnosis of one issue."""

    place: IssueApi
    issue: models.Issue
    catalog: Catalog
    screenshots: Screenshots

    def __call__(self, comments: Sequence[str], log: str | None, options: Options, *, pictures: bool) -> Diagnosis:
        title, body = self.issue.title, self.issue.body
        diagnosis = diagnose(read_report(title, body, comments, log=log), self.catalog, options)
        report = diagnosis.report
        shows_no_error = diagnosis.outcome == "ask" or (
            options.commanded and diagnosis.outcome == "unknown" and report.signature is None
        )
        if (
            pictures
            and shows_no_error
            and report.images
            and (texts := self.screenshots.read(self.place, report.images))
        ):
            return diagnose(read_report(title, body, comments, log=log, screenshots=texts), self.catalog, options)
        return diagnosis
