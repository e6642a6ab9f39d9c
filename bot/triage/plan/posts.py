"""Turn a diagnosis into a new comment, or into an edit of an old one."""

from datetime import datetime

from bot.diagnosis.model import Diagnosis
from bot.diagnosis.reply import notice
from bot.report.model import Language, Report
from bot.triage.markers import VERSION, Marker, digest, encode_docs, encode_links, without_marker
from bot.triage.plan.context import Context
from bot.triage.plan.writes import Edit, Post, Write
from bot.triage.thread.model import BotComment


def post_diagnosis(
    context: Context,
    diagnosis: Diagnosis,
    occasion: str,
    prompted_at: datetime | None = None,
    log: str | None = None,
) -> Post:
    """A new comment with the diagnosis's reply."""
    assert diagnosis.reply is not None
    finding = diagnosis.answer
    saved = [thread for thread in diagnosis.links if thread.is_saved_answer]
    marker = Marker(
        occasion=occasion,
        outcome=outcome_of(diagnosis),
        digest=digest(diagnosis.reply),
        rule=finding.rule if finding else "",
        asked=bool(diagnosis.missing),
        pictures=pictures_digest(diagnosis.report) if _rests_on_pictures(diagnosis) else "",
        log=log is not None,
        topic=context.topic_of(diagnosis.report),
        links=encode_links(diagnosis.links),
        saved=f"{saved[0].repository}#{saved[0].number}" if saved else "",
        docs=encode_docs(diagnosis.docs),
        dropped=diagnosis.dropped,
    )
    family = finding.family if finding else None
    return Post(text=diagnosis.reply, marker=marker, family=family, prompted_at=prompted_at)


def edit_in_place(context: Context, comment: BotComment, diagnosis: Diagnosis, log: str | None) -> list[Write]:
    """Make a comment say what the diagnosis says, or withdraw it. A person's rewriting of it stays."""
    old = comment.marker
    if comment.was_rewritten:
        return []
    is_question_with_reply = old.outcome == "ask" and context.thread.reporter_replied_after(comment.id)
    if is_question_with_reply and diagnosis.outcome == "unknown":
        return []  # The reply below it would make no sense without the question.
    if diagnosis.reply and outcome_of(diagnosis) in ("answer", "related", old.outcome):
        post = post_diagnosis(context, diagnosis, old.occasion, log=log)
        change = edit(comment, post.text, post.marker)
    else:
        change = withdraw(context, comment, diagnosis.language, diagnosis.report, diagnosis.dropped)
    # The marker alone tells that the new topic has had its review.
    was_reviewed = context.has_model and old.topic not in ("", change.marker.topic)
    return [change] if change.marker.digest != old.digest or was_reviewed else []


def withdraw(context: Context, comment: BotComment, language: Language, report: Report, dropped: str) -> Edit:
    """Replace a comment that no longer holds for the report."""
    text = notice("withdrawn", language)
    changes = {"topic": context.topic_of(report), "dropped": dropped}
    return edit(comment, text, _withdrawn(comment.marker, text).model_copy(update=changes))


def withdraw_as_wrong(context: Context, comment: BotComment, maintainer: str) -> list[Write]:
    """Withdraw a comment, and record who called it wrong."""
    old = comment.marker
    if maintainer in old.called_wrong_by:
        return []
    text = notice("wrong", context.language())
    # They are not to be offered here again, whatever becomes of their fixes.
    threads = [thread.model_copy(update={"fix": None}) for thread in old.linked_threads]
    marker = _withdrawn(old, text).model_copy(
        update={"wrong": ",".join([*old.called_wrong_by, maintainer]), "links": encode_links(threads)}
    )
    if comment.was_rewritten:
        text = without_marker(comment.body)
        marker = marker.model_copy(update={"links": old.links})  # Its text still shows them.
    return [edit(comment, text, marker)]


def note_follow_up(comment: BotComment) -> Edit:
    """Record that a comment has had its follow-up, which then stays deleted if someone deletes it."""
    return edit(comment, without_marker(comment.body), comment.marker.model_copy(update={"followed": True}))


def outcome_of(diagnosis: Diagnosis) -> str:
    """A marker's outcome. It is the diagnosis's own, unless the reply has only links to offer."""
    if diagnosis.outcome == "unknown" and (diagnosis.links or diagnosis.docs):
        return "related"
    return diagnosis.outcome


def pictures_digest(report: Report) -> str:
    return digest(",".join(report.images))


def _rests_on_pictures(diagnosis: Diagnosis) -> bool:
    signature = diagnosis.report.signature
    return signature is not None and signature.from_screenshot and diagnosis.outcome == "answer"


def _withdrawn(old: Marker, text: str) -> Marker:
    return Marker(
        occasion=old.occasion,
        outcome="withdrawn",
        digest=digest(text),
        asked=old.only_asked,
        was=old.subject,
        saved=old.saved,
    )


def edit(comment: BotComment, text: str, marker: Marker) -> Edit:
    """What the old marker says of the comment's past is carried over."""
    past = {
        "version": VERSION,
        "followed": comment.marker.followed or marker.followed,
        "replaced": comment.marker.replaced or marker.replaced,
    }
    return Edit(comment_id=comment.id, text=text, marker=marker.model_copy(update=past))
