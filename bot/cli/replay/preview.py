"""What the live bot would have done with one issue, from its opening to the reporter's last comment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, partial

from bot.cli.inputs.export import PastIssue
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Diagnosis, Options, Reason, Review
from bot.diagnosis.related import RelatedThread
from bot.history.threads import PastComment, PastThread
from bot.report.model import Language, Report
from bot.report.reader import read_report
from bot.report.replies import is_auto_reply, stances_of
from bot.rules.catalog import Catalog
from bot.triage.config import Config
from bot.triage.repository.silence import reason_not_to_begin, reason_to_skip, takes_over


@dataclass(frozen=True)
class Preview:
    """A repository's rules and config. A dry run is previewed as the replies that it rehearses."""

    catalog: Catalog
    config: Config
    language: Language | None = None

    def options(self, issue: PastIssue) -> Options:
        """What holds for one issue, as far as its record tells who opened it and where."""
        thread, mode = issue.thread, self.config.mode or "reply"
        reason = reason_to_skip(self.config, thread.author if thread else None, issue.labels)
        reason = reason or reason_not_to_begin(mode, by_team=bool(thread and thread.by_maintainer))
        if reason is None and mode == "labels":
            reason = "labels-only"
        changes = {"repository": thread.repository if thread else "", "keeps_out": reason}
        return self._options.model_copy(update=changes)

    def diagnose(
        self, issue: PastIssue, report: Report, related: Sequence[RelatedThread], review: Review | None = None
    ) -> Diagnosis:
        """The last thing that the bot would have said. `report` is read with all the reporter's comments."""
        options = self.options(issue)
        answer = partial(diagnose, catalog=self.catalog, options=options, related=related, review=review)
        if options.keeps_out or not issue.comments or issue.thread is None:
            return answer(report)

        opening = answer(read_report(issue.title, issue.body))
        # An answer is kept up to date, whoever else has replied.
        if opening.answer:
            return answer(report)

        own = list(_reporters_comments(issue.thread, opening))
        heard = [text for text, reason in own if reason is None]
        too_late = next((reason for _, reason in own if reason), None)
        heard_report = read_report(issue.title, issue.body, heard) if too_late else report
        later = answer(heard_report)
        if opening.outcome == "ask" and not later.answer:
            return opening
        if too_late and not later.reply:
            return answer(report, options=options.model_copy(update={"keeps_out": too_late}))
        return later

    @cached_property
    def _options(self) -> Options:
        options = self.config.options()
        return options.model_copy(update={"language": self.language or options.language})


def _reporters_comments(thread: PastThread, opening: Diagnosis) -> Iterator[tuple[str, Reason | None]]:
    """Each one's text, and why it comes too late to be answered."""
    taken_over = False
    for comment in thread.comments or ():
        if comment.author != thread.author:
            ends_our_part = takes_over(by_maintainer=comment.by_maintainer, error_is_awaited=opening.outcome == "ask")
            taken_over |= ends_our_part and _is_reply(comment)
            continue
        # Only a first answer has a time limit.
        age = timedelta(0) if opening.reply else _age(thread, comment)
        yield comment.body, reason_not_to_begin("reply", by_team=False, age=age, others_replied=taken_over)


def _is_reply(comment: PastComment) -> bool:
    if comment.by_bot or is_auto_reply(comment.body):
        return False
    return comment.by_maintainer or "me_too" not in stances_of(comment.body)


def _age(thread: PastThread, comment: PastComment) -> timedelta:
    return comment.created_at - thread.created_at if comment.created_at and thread.created_at else timedelta(0)
