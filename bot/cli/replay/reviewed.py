"""A replay in which a model reviews each issue."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bot.cli.inputs.export import PastIssue
from bot.cli.options import UsageError
from bot.cli.replay.archive import Archive
from bot.cli.replay.preview import Preview
from bot.cli.replay.tally import Replayed
from bot.cli.terminal import tell
from bot.diagnosis.diagnose import candidates_to_review
from bot.diagnosis.section import Section
from bot.history.docs.checkout import CheckoutDocs
from bot.report.model import Report
from bot.review.request import Request, build_request
from bot.review.settings import ModelSettings
from bot.review.verdict import Attempt, ask_model

_AT_ONCE = 4


class ReviewedReplay:
    def __init__(self, settings: ModelSettings, preview: Preview, checkout: Path | None) -> None:
        self._settings, self._preview, self._checkout = settings, preview, checkout
        self._docs: CheckoutDocs | None = None

    def replay(self, archive: Archive) -> Iterator[Replayed]:
        """Every request is made up before any is sent, so that their number can be told first."""
        preview, issues, requests = self._preview, [], []
        for issue, report, related in archive:
            sections = self._sections(issue, report)
            found = candidates_to_review(report, preview.catalog, preview.options(issue), related, sections)
            issues.append((issue, report, related))
            requests.append(build_request(found, archive.text_of))
        count = sum(request is not None for request in requests)
        tell(f"Requests to {self._settings.triage_model}: {count:,}, {_AT_ONCE} at a time. Ctrl-C stops them.")

        attempts = []
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            for (issue, report, related), attempt in zip(issues, pool.map(self._ask, requests), strict=True):
                diagnosis = preview.diagnose(issue, report, related, attempt.review if attempt else None)
                attempts += [attempt] if attempt else []
                yield Replayed(issue, diagnosis, attempt.public() if attempt else None)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        _summarize(attempts)

    def _ask(self, request: Request | None) -> Attempt | None:
        return ask_model(self._settings, request) if request else None

    def _sections(self, issue: PastIssue, report: Report) -> Sequence[Section]:
        if self._checkout is None:
            return ()
        if self._docs is None:
            if not (issue.thread and issue.thread.repository):
                raise UsageError("--docs needs issues with their addresses, which tell whose docs to link to")
            self._docs = CheckoutDocs(self._checkout, issue.thread.repository, self._preview.config.docs_paths())
            for warning in self._docs.warnings:
                tell(warning)
            tell(f"Sections of the docs: {len(self._docs):,}.")
        return self._docs.find(issue.title, report, issue.body)


def _summarize(attempts: Sequence[Attempt]) -> None:
    verdicts = sum(attempt.review is not None for attempt in attempts)
    tokens = sum(attempt.usage.prompt_tokens + attempt.usage.completion_tokens for attempt in attempts)
    tell(f"Verdicts: {verdicts:,} of {len(attempts):,}. Tokens: {tokens:,}.")
    for problem, count in Counter(str(attempt.problem) for attempt in attempts if attempt.problem).most_common():
        tell(f"Replayed as without a model, since {problem}: {count:,}.")
