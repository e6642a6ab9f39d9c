"""Turn a diagnosis into a new comment, or into an edit of an old one."""

from datetime import datetime

from bot.diagnosis.model import Diagnosis
from bot.diagnosis.reply import notice
from bot.report.model import Report
from bot.triage.markers import Marker, digest
from bot.triage.plan.context import Context
from bot.triage.thread import BotComment
from bot.triage.writes import Edit, Post, Write


def post_diagnosis(
    diagnosis: Diagnosis, occasion: str, prompted_at: datetime | None = None, log: str | None = None
) -> Post:
    """A new comment with the diagnosis's reply."""
    assert diagnosis.reply is not None
    finding = next(iter(diagnosis.findings), None)
    marker = Marker(
        occasion=occasion,
        outcome=diagnosis.outcome,
        digest=digest(diagnosis.reply),
        rule=finding.rule if finding else "",
        asked=bool(diagnosis.missing),
        pictures=pictures_digest(diagnosis.report) if _rests_on_pictures(diagnosis) else "",
        log=log is not None,
    )
    family = finding.family if finding else None
    return Post(text=diagnosis.reply, marker=marker, family=family, prompted_at=prompted_at)


def edit_in_place(context: Context, comment: BotComment, diagnosis: Diagnosis, log: str | None) -> list[Write]:
    """Make a comment say what the diagnosis says, or withdraw it."""
    old = comment.marker
    if diagnosis.reply and diagnosis.outcome in ("answer", old.outcome):
        post = post_diagnosis(diagnosis, old.occasion, log=log)
        return _edit(comment, post.text, post.marker)
    if old.outcome == "ask" and context.thread.reporter_replied_after(comment.id):
        return []  # The reply below it would make no sense without the question.
    text = notice("withdrawn", diagnosis.language)
    return _edit(
        comment, text, Marker(occasion=old.occasion, outcome="withdrawn", digest=digest(text), asked=old.only_asked)
    )


def pictures_digest(report: Report) -> str:
    return digest(",".join(report.images))


def shows_error_text(report: Report) -> bool:
    return report.signature is not None and bool(report.signature.message)


def _rests_on_pictures(diagnosis: Diagnosis) -> bool:
    signature = diagnosis.report.signature
    if signature is None or not diagnosis.findings:
        return False
    return signature.from_screenshot


def _edit(comment: BotComment, text: str, marker: Marker) -> list[Write]:
    """A person's rewriting of our comment stays."""
    if comment.was_rewritten or marker.digest == comment.marker.digest:
        return []
    return [Edit(comment_id=comment.id, text=text, marker=marker)]
