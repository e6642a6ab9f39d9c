"""Keep the bot's last comment true as the issue changes, and follow up once it has what it asked for."""

from bot.diagnosis.model import Diagnosis
from bot.triage.markers import FOLLOW_UP, without_marker
from bot.triage.plan.comments import edit_in_place, pictures_digest, post_diagnosis, shows_error_text
from bot.triage.plan.context import Context
from bot.triage.plan.labels import label_diagnosis, remove_needs_info, set_labels
from bot.triage.thread import AuthorizedCommand, BotComment
from bot.triage.writes import Edit, Write


def revise_last_comment(context: Context, comment: BotComment) -> list[Write]:
    """Follow up on a request for more, or else update or withdraw the comment in place."""
    command = _command_behind(context, comment)
    if comment.marker.log and command is None:
        return []  # The command is gone, and with it what the answer was about.
    log = context.log_of(command) if command else None
    may_follow_up = log is None and _may_follow_up(context, comment)
    if comment.marker.only_asked:
        return _revise_question(context, comment, log, may_follow_up=may_follow_up)
    return _revise_answer(context, comment, log, may_follow_up=may_follow_up)


def _revise_question(context: Context, question: BotComment, log: str | None, *, may_follow_up: bool) -> list[Write]:
    """After a question, a diagnosis is news. Where news may not be told, it is not slipped into the question."""
    diagnosis = context.diagnose(log, commanded=question.marker.answers_command, pictures=may_follow_up)
    if diagnosis.outcome != "answer":
        return _update(context, question, diagnosis, log)
    if not may_follow_up:
        return remove_needs_info(context)
    return [post_diagnosis(diagnosis, FOLLOW_UP), *label_diagnosis(context, diagnosis)]


def _revise_answer(context: Context, answer: BotComment, log: str | None, *, may_follow_up: bool) -> list[Write]:
    diagnosis = context.diagnose(log, commanded=answer.marker.answers_command)
    if may_follow_up and _reply_changed_the_cause(context, answer, diagnosis):
        return [post_diagnosis(diagnosis, FOLLOW_UP), _stop_asking(answer), *label_diagnosis(context, diagnosis)]
    if _pictures_were_unreadable(answer, diagnosis):
        return []
    return _update(context, answer, diagnosis, log)


def _update(context: Context, comment: BotComment, diagnosis: Diagnosis, log: str | None) -> list[Write]:
    writes = edit_in_place(context, comment, diagnosis, log)
    if diagnosis.outcome == "ask" and comment.marker.outcome != "ask":
        # The comment is withdrawn, and asks for nothing that a label could wait for.
        return writes + set_labels(context.thread, ())
    return writes + label_diagnosis(context, diagnosis, comment, log)


def _command_behind(context: Context, comment: BotComment) -> AuthorizedCommand | None:
    command_id = comment.marker.command_id
    return next((command for command in context.thread.commands if command.id == command_id), None)


def _may_follow_up(context: Context, comment: BotComment) -> bool:
    if not comment.marker.asked:
        return False
    if context.policy.mode in ("labels", "command"):
        return False
    if FOLLOW_UP in context.by_occasion:
        return False
    if context.thread.others_replied:
        return False
    return not _follow_up_was_deleted(context)


def _follow_up_was_deleted(context: Context) -> bool:
    """We labelled a family, yet none of our comments ever named one."""
    if any(comment.marker.named_a_finding for comment in context.thread.bot_comments):
        return False
    our_labels = {event.name for event in context.thread.our_label_events}
    return bool(our_labels - {context.needs_info})


def _reply_changed_the_cause(context: Context, answer: BotComment, diagnosis: Diagnosis) -> bool:
    """An answer asked for a version, say, and the reporter's comment points to another cause."""
    if _leading_rule(diagnosis) in (None, answer.marker.rule):
        return False
    if not context.thread.reporter_replied_after(answer.id):
        return False
    before_reply = context.diagnose(commanded=answer.marker.answers_command, before=answer.id)
    return _leading_rule(before_reply) == answer.marker.rule


def _leading_rule(diagnosis: Diagnosis) -> str | None:
    return diagnosis.findings[0].rule if diagnosis.findings else None


def _stop_asking(answer: BotComment) -> Edit:
    """No new label will tell of this follow-up if it is deleted, so the marker of the answer above it does."""
    marker = answer.marker.model_copy(update={"asked": False})
    return Edit(comment_id=answer.id, text=without_marker(answer.body), marker=marker)


def _pictures_were_unreadable(answer: BotComment, diagnosis: Diagnosis) -> bool:
    """The answer came from the same screenshots, which gave no text this time. That is no reason to withdraw it."""
    if diagnosis.outcome == "answer" or shows_error_text(diagnosis.report):
        return False
    return answer.marker.pictures == pictures_digest(diagnosis.report)
