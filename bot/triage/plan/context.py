"""What every part of a plan works from: the thread, the settings, and a way to a diagnosis."""

from collections.abc import Sequence
from typing import Protocol

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Diagnosis, Options, Review
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.select import Candidates, select
from bot.report.model import Language, Report
from bot.triage.markers import Marker, digest
from bot.triage.plan.state import CommandState
from bot.triage.repository.policy import Policy
from bot.triage.thread.feedback import reporter_verdicts
from bot.triage.thread.model import AuthorizedCommand, Thread


class Diagnoser(Protocol):
    """A plan's way to what lies outside the thread. It is slow, so it is called only where the result can matter."""

    @property
    def has_model(self) -> bool:
        """Whether there may be a review."""

    def read(self, comments: Sequence[str], log: str | None, options: Options, *, pictures: bool) -> Report:
        """The issue's report. This may download its logs and screenshots."""

    def find_related(self, report: Report) -> Sequence[RelatedThread]:
        """The earlier threads that look like the report, best first."""

    def current_links(self, threads: Sequence[RelatedThread], report: Report) -> Sequence[RelatedThread]:
        """Those of the threads that may still be linked, as GitHub has them now."""

    def review(self, report: Report, options: Options, related: Sequence[RelatedThread]) -> Review | None:
        """A model's verdict on what could be posted, if there is one."""

    def muted_rules(self) -> frozenset[str]:
        """The rules that maintainers have called wrong so often that they speak only on command."""


class Context:
    """One issue, while its plan is made."""

    def __init__(self, thread: Thread, policy: Policy, diagnoser: Diagnoser) -> None:
        self.thread = thread
        self.policy = policy
        self.state = CommandState.after(thread, policy.catalog.paths)
        self.by_occasion = {comment.marker.occasion: comment for comment in thread.bot_comments}
        self.verdicts = reporter_verdicts(thread)
        self._called_wrong = [comment.marker for comment in thread.bot_comments if comment.marker.wrong]
        self.options = self._options()
        # A review chooses what to post, so labels alone need none.
        self.has_model = diagnoser.has_model and policy.mode != "labels"
        self._diagnoser = diagnoser
        self._reports: dict[object, Report] = {}
        # None for a thread that may no longer be linked.
        self._checked_links: dict[tuple[str, int], RelatedThread | None] = {}

    def language(self) -> Language:
        """The language of a notice."""
        return self.options.language or self.report(pictures=False).language

    def diagnose(
        self,
        log: str | None = None,
        *,
        commanded: bool = False,
        pictures: bool = True,
        may_review: bool = True,
        revising: Marker | None = None,
    ) -> Diagnosis:
        """The diagnosis with its links. `revising` is the marker of the comment that it would replace or follow."""
        report = self.report(log, commanded=commanded, pictures=pictures)
        changes = {
            "commanded": commanded,
            "already_said": revising.says if revising else "",
            "muted_rules": frozenset() if commanded else self._muted_rules(),
        }
        options = self.options.model_copy(update=changes)
        diagnosis = diagnose(report, self.policy.catalog, options)
        topic = self.topic_of(diagnosis.report)
        related = self._related(report, topic, revising)
        review = self._earlier_review(topic, revising)
        if review is None and self.has_model and may_review and not commanded:
            review = self._diagnoser.review(report, options, related)
        # Only the threads that would be linked are worth a request to GitHub.
        shown = select(Candidates(report, threads=related, review=review), options).links
        links = self.current_links(shown, report)
        return diagnose(report, self.policy.catalog, options, links, review) if links or review else diagnosis

    def current_links(self, threads: Sequence[RelatedThread], report: Report) -> list[RelatedThread]:
        """The threads that may still be linked, each with the fix that holds now. GitHub is asked once about each."""
        checked = self._checked_links
        if unchecked := [thread for thread in threads if thread.key not in checked]:
            checked |= dict.fromkeys(thread.key for thread in unchecked)
            checked |= {thread.key: thread for thread in self._diagnoser.current_links(unchecked, report)}
        # How well a thread matches depends on the report, and one issue may hold several.
        return [
            current.model_copy(update={"sure": thread.sure, "same_error": thread.same_error})
            for thread in threads
            if (current := checked[thread.key])
        ]

    def report(
        self, log: str | None = None, *, commanded: bool = False, pictures: bool = True, before: int | None = None
    ) -> Report:
        """The issue's report, or that of a command's log. `before` leaves out the comments from that one on."""
        pictures = pictures and self.policy.config.screenshots and log is None
        key = log, commanded, pictures, before
        if key not in self._reports:
            options = self.options.model_copy(update={"commanded": commanded})
            self._reports[key] = self._diagnoser.read(self._comments_before(before), log, options, pictures=pictures)
        return self._reports[key]

    def by_rules(
        self, log: str | None = None, *, commanded: bool = False, pictures: bool = True, before: int | None = None
    ) -> Diagnosis:
        """What the rules alone say of that report."""
        report = self.report(log, commanded=commanded, pictures=pictures, before=before)
        return diagnose(report, self.policy.catalog, self.options.model_copy(update={"commanded": commanded}))

    def log_of(self, command: AuthorizedCommand) -> str | None:
        """The error in a command's fence, or else on its line. Other text, such as `pip show` output, is no log."""
        fence, line = command.parsed.log, command.parsed.text
        if fence and self.by_rules(fence, commanded=True).report.signature:
            return fence
        # "Why this KeyError?" names the issue's error, and does not replace it.
        if line and shows_error_text(self.by_rules(line, commanded=True).report):
            return line
        return None

    def topic_of(self, report: Report) -> str:
        """A digest of what a report is about. While it stays the same, so do the links."""
        return digest(report.signature.fingerprint if report.signature else self.thread.issue.title)

    def _options(self) -> Options:
        options = self.policy.config.options()
        # What was called wrong on this issue is not offered here again.
        wrong_families = {self.policy.catalog.family_of(marker.subject) for marker in self._called_wrong}
        changes = {
            "language": self.state.language or options.language,
            "disabled_rules": options.disabled_rules | set(filter(None, wrong_families)),
            "repository": self.thread.issue.repository_url.rpartition("/repos/")[2],
        }
        return options.model_copy(update=changes)

    def _muted_rules(self) -> frozenset[str]:
        return self._diagnoser.muted_rules().difference(self.policy.config.enabled_rules)

    def _related(self, report: Report, topic: str, revising: Marker | None) -> Sequence[RelatedThread]:
        if not self.policy.config.related:
            return ()
        if revising and revising.has_topic(topic):
            return revising.linked_threads
        wrong = {thread.url for marker in self._called_wrong for thread in marker.linked_threads}
        return [thread for thread in self._diagnoser.find_related(report) if thread.url not in wrong]

    def _earlier_review(self, topic: str, revising: Marker | None) -> Review | None:
        """While a comment's topic stays, so does its verdict. A command gets that of our last comment, and no other."""
        diagnoses = self.thread.diagnoses
        marker = revising or (diagnoses[-1].marker if diagnoses else None)
        return marker.review if marker and marker.has_topic(topic) else None

    def _comments_before(self, comment_id: int | None) -> list[str]:
        texts = self.thread.reporter_texts
        return [text for own_id, text in texts.items() if comment_id is None or own_id < comment_id]


def shows_error_text(report: Report) -> bool:
    return report.signature is not None and bool(report.signature.message)
