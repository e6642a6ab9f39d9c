"""Turn a diagnosis into a new comment, or into an edit of an old one."""

from datetime import datetime

from bot.diagnosis.model import Diagnosis
from bot.diagnosis.reply import notice
from bot.report.model import Report
from bot.triage.markers import VERSION, Marker, digest, encode_links, without_marker
from bot.triage.plan.context import CommandLog, Context
from bot.triage.plan.writes import Edit, Post, Write
from bot.triage.thread.model import BotComment


def post_diagnosis(
    context: Context,
    diagnosis: Diagnosis,
    occasion: str,
    prompted_at: datetime | None = None,
    log: CommandLog | None = None,
) -> Post:
    """A new comment with the diagnosis's reply."""
    assert diagnosis.reply is not None
    finding = next(iter(diagnosis.findings), None)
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
    )
    family = finding.family if finding else None
    return Post(text=diagnosis.reply, marker=marker, family=family, prompted_at=prompted_at)


def edit_in_place(context: Context, comment: BotComment, diagnosis: Diagnosis, log: CommandLog | None) -> list[Write]:
    """Make a comment say what the diagnosis says, or withdraw it. A person's rewriting of it stays."""
    old = comment.marker
    if comment.was_rewritten:
        return []
    is_question_with_reply = old.outcome == "ask" and context.thread.reporter_replied_after(comment.id)
    if is_question_with_reply and diagnosis.outcome == "unknown":
        return []  # The reply below it would make no sense without the question.
    if diagnosis.reply and outcome_of(diagnosis) in ("answer", "related", old.outcome):
        post = post_diagnosis(context, diagnosis, old.occasion, log=log)
        text, marker = post.text, post.marker
    else:
        text = notice("withdrawn", diagnosis.language)
        marker = _withdrawn(old, text).model_copy(update={"topic": context.topic_of(diagnosis.report)})
    if marker.digest == old.digest:
        return []
    return [_edit(comment, text, marker)]


def withdraw_as_wrong(context: Context, comment: BotComment, maintainer: str) -> list[Write]:
    """Withdraw a comment, and record who called it wrong."""
    old = comment.marker
    if maintainer in old.called_wrong_by:
        return []
    text = notice("wrong", context.language())
    marker = _withdrawn(old, text).model_copy(
        update={"wrong": ",".join([*old.called_wrong_by, maintainer]), "links": old.links}
    )
    if comment.was_rewritten:
        text = without_marker(comment.body)
    return [_edit(comment, text, marker)]


def note_follow_up(comment: BotComment) -> Edit:
    """Record that a comment has had its follow-up, which then stays deleted if someone deletes it."""
    return _edit(comment, without_marker(comment.body), comment.marker.model_copy(update={"followed": True}))


def outcome_of(diagnosis: Diagnosis) -> str:
    """A marker's outcome. It is the diagnosis's own, unless the reply has only links to offer."""
    if diagnosis.outcome == "unknown" and diagnosis.links:
        return "related"
    return diagnosis.outcome


def pictures_digest(report: Report) -> str:
    return digest(",".join(report.images))


def _rests_on_pictures(diagnosis: Diagnosis) -> bool:
    signature = diagnosis.report.signature
    return signature is not None and signature.from_screenshot and bool(diagnosis.findings)


def _withdrawn(old: Marker, text: str) -> Marker:
    return Marker(
        occasion=old.occasion, outcome="withdrawn", digest=digest(text), asked=old.only_asked, was=old.subject
    )


def _edit(comment: BotComment, text: str, marker: Marker) -> Edit:
    """What the old marker says of the comment's past is carried over."""
    past = {
        "version": VERSION,
        "upgraded": comment.marker.posted_as_version_1,
        "followed": comment.marker.followed or marker.followed,
    }
    return Edit(comment_id=comment.id, text=text, marker=marker.model_copy(update=past))
