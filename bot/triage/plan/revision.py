"""Keep the bot's last comment true as the issue changes, and follow up once it has what it asked for."""

from bot.diagnosis.model import NEEDS_INFO, Diagnosis
from bot.triage.markers import FOLLOW_UP, replacement_occasion
from bot.triage.plan.context import Context, shows_error_text
from bot.triage.plan.labels import label_diagnosis, labels_tell_of_advice, remove_label, set_labels
from bot.triage.plan.posts import edit, edit_in_place, note_follow_up, pictures_digest, post_diagnosis, withdraw
from bot.triage.plan.waiting import without_settled_question
from bot.triage.plan.writes import Edit, Write
from bot.triage.repository.silence import takes_over
from bot.triage.thread.model import AuthorizedCommand, BotComment


def revise_last_comment(context: Context, comment: BotComment) -> list[Write]:
    """Follow up on a request for more, or else update or withdraw the comment in place."""
    if _is_final(context, comment):
        return []
    command = _command_behind(context, comment)
    if comment.marker.log and command is None:
        return []  # The command is gone, and with it what the answer was about.
    log = context.log_of(command) if command else None
    may_follow_up = log is None and _may_follow_up(context, comment)
    if comment.marker.only_asked:
        return _revise_question(context, comment, log, may_follow_up=may_follow_up)
    return _revise_answer(context, comment, log, may_follow_up=may_follow_up)


def _is_final(context: Context, comment: BotComment) -> bool:
    """A maintainer chose it or called it wrong, another took its place, or the reporter has said how it went."""
    marker = comment.marker
    return marker.canned or marker.replaced or bool(marker.wrong) or comment.id in context.verdicts


def _revise_question(context: Context, question: BotComment, log: str | None, *, may_follow_up: bool) -> list[Write]:
    """After a question, a diagnosis is news. Where news may not be told, it is not slipped into the question."""
    marker = question.marker
    diagnosis = context.diagnose(
        log, commanded=marker.answers_command, pictures=may_follow_up, may_review=may_follow_up, revising=marker
    )
    if diagnosis.outcome != "answer" and not _has_new_links(question, diagnosis):
        return _update(context, question, diagnosis, log)
    return _follow_up(context, question, diagnosis) if may_follow_up else remove_label(context, NEEDS_INFO)


def _revise_answer(context: Context, answer: BotComment, log: str | None, *, may_follow_up: bool) -> list[Write]:
    diagnosis = context.diagnose(log, commanded=answer.marker.answers_command, revising=answer.marker)
    if may_follow_up and _reply_changed_the_cause(context, answer, diagnosis):
        return _follow_up(context, answer, diagnosis)
    if _attachments_were_unreadable(answer, diagnosis):
        return []
    return _update(context, answer, diagnosis, log)


def _follow_up(context: Context, comment: BotComment, diagnosis: Diagnosis) -> list[Write]:
    if comment.marker.answers_command:
        # The advice was asked for, but a follow-up has only the links that are posted unasked.
        diagnosis = context.diagnose(revising=post_diagnosis(context, diagnosis, FOLLOW_UP).marker)
    if not diagnosis.reply:
        return remove_label(context, NEEDS_INFO)
    # If the follow-up is deleted, the first family's label on the issue tells of it. Nothing else would.
    labels_will_tell = comment.marker.only_asked and diagnosis.answer
    record = [] if labels_will_tell else [note_follow_up(comment)]
    return [post_diagnosis(context, diagnosis, FOLLOW_UP), *record, *label_diagnosis(context, diagnosis)]


def _update(context: Context, comment: BotComment, diagnosis: Diagnosis, log: str | None) -> list[Write]:
    writes = edit_in_place(context, comment, diagnosis, log)
    if comment.is_rated and any(_changes_subject(comment, write) for write in writes):
        return _replace(context, comment, diagnosis, log)
    if diagnosis.outcome == "ask" and comment.marker.outcome != "ask":
        # The comment is withdrawn, and asks for nothing that a label could wait for.
        return writes + set_labels(context, ())
    return writes + label_diagnosis(context, without_settled_question(context, diagnosis), log)


def _changes_subject(comment: BotComment, write: Write) -> bool:
    return isinstance(write, Edit) and write.marker.subject != comment.marker.subject


def _replace(context: Context, comment: BotComment, diagnosis: Diagnosis, log: str | None) -> list[Write]:
    """A thumb belongs to a comment, and would pass to whatever an edit put there. So the new answer gets its own."""
    withdrawal = withdraw(context, comment, diagnosis.language, diagnosis.report, diagnosis.dropped)
    if context.thread.other_replies or context.policy.mode in ("labels", "command"):
        is_withdrawn = comment.marker.outcome == "withdrawn"
        return [*([] if is_withdrawn else [withdrawal]), *set_labels(context, ())]
    occasion = replacement_occasion(comment.marker.occasion, comment.id)
    return [
        post_diagnosis(context, diagnosis, occasion, log=log),
        edit(comment, withdrawal.text, withdrawal.marker.model_copy(update={"replaced": True})),
        *label_diagnosis(context, without_settled_question(context, diagnosis), log),
    ]


def _command_behind(context: Context, comment: BotComment) -> AuthorizedCommand | None:
    command_id = comment.marker.command_id
    return next((command for command in context.thread.commands if command.id == command_id), None)


def _has_new_links(question: BotComment, diagnosis: Diagnosis) -> bool:
    """Whether the error that was asked for has come, and leads to a link that the question did not have."""
    if diagnosis.outcome != "unknown" or not shows_error_text(diagnosis.report):
        return False
    if any(section not in question.marker.review.sections for section in diagnosis.docs):
        return True
    shown = {thread.url for thread in question.marker.linked_threads}
    return any(thread.sure and thread.url not in shown for thread in diagnosis.links)


def _may_follow_up(context: Context, comment: BotComment) -> bool:
    awaits_more = comment.marker.asked or comment.marker.outcome == "related"
    if not awaits_more or comment.marker.followed:
        return False
    if context.policy.mode in ("labels", "command"):
        return False
    if FOLLOW_UP in context.by_occasion:
        return False
    return not _someone_took_over(context, comment) and not _follow_up_was_deleted(context)


def _someone_took_over(context: Context, comment: BotComment) -> bool:
    thread, error_is_awaited = context.thread, comment.marker.outcome == "ask"
    return any(
        takes_over(by_maintainer=reply.by_team or thread.is_maintainers_reply(reply), error_is_awaited=error_is_awaited)
        for reply in thread.other_replies
    )


def _follow_up_was_deleted(context: Context) -> bool:
    """Our labels tell of advice, yet none of our comments ever gave any."""
    if any(comment.marker.named_a_finding for comment in context.thread.bot_comments):
        return False
    return labels_tell_of_advice(context)


def _reply_changed_the_cause(context: Context, answer: BotComment, diagnosis: Diagnosis) -> bool:
    """An answer asked for a version, say, or had only links, and the reporter's comment points to a new cause."""
    if _leading_rule(diagnosis) in ("", answer.marker.rule):
        return False
    if not context.thread.reporter_replied_after(answer.id):
        return False
    before_reply = context.by_rules(commanded=answer.marker.answers_command, before=answer.id)
    # The answer may be one that would be held back today.
    found_before = before_reply.findings[0].rule if before_reply.findings else ""
    return answer.marker.rule in (_leading_rule(before_reply), found_before)


def _leading_rule(diagnosis: Diagnosis) -> str:
    return diagnosis.answer.rule if diagnosis.answer else ""


def _attachments_were_unreadable(answer: BotComment, diagnosis: Diagnosis) -> bool:
    """A log or the answer's own screenshots gave no text this time. That is no reason to withdraw it."""
    if diagnosis.outcome == "answer" or shows_error_text(diagnosis.report):
        return False
    if any(file.problem == "download" for file in diagnosis.report.files):
        return True
    return answer.marker.pictures == pictures_digest(diagnosis.report)
