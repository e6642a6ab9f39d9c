"""Diagnose an issue from its text, and from its screenshots if the text shows no error."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.diagnosis.catalog import Catalog
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Diagnosis, Options
from bot.github import models
from bot.github.issues import IssueApi
from bot.report.reader import read_report
from bot.triage.downloads import Screenshots


@dataclass(frozen=True)
class IssueDiagnoser:
    """Diagnoses one issue for its plan."""

    issue_api: IssueApi
    issue: models.Issue
    catalog: Catalog
    screenshots: Screenshots

    def __call__(self, comments: Sequence[str], log: str | None, options: Options, *, pictures: bool) -> Diagnosis:
        title, body = self.issue.title, self.issue.body
        diagnosis = diagnose(read_report(title, body, comments, log=log), self.catalog, options)
        images = diagnosis.report.images
        if not (pictures and images and _wants_error_text(diagnosis, options)):
            return diagnosis
        texts = self.screenshots.read(self.issue_api, images)
        if not texts:
            return diagnosis
        return diagnose(read_report(title, body, comments, log=log, screenshots=texts), self.catalog, options)


def _wants_error_text(diagnosis: Diagnosis, options: Options) -> bool:
    """A failure shows no error, or someone asks for a diagnosis of an issue that shows none."""
    if diagnosis.outcome == "unknown":
        return options.commanded and diagnosis.report.signature is None
    return diagnosis.outcome == "ask"
