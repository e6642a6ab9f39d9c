"""Answer the commands that are waiting."""

from typing import Literal

from bot.diagnosis.reply import notice
from bot.github.pacing import UNPACED_TURN
from bot.triage.markers import Marker, command_occasion, digest
from bot.triage.plan.comments import edit_in_place, post_diagnosis
from bot.triage.plan.context import Context
from bot.triage.plan.labels import label_diagnosis, remove_needs_info
from bot.triage.thread import AuthorizedCommand
from bot.triage.writes import Plan, Post, React, Write

# Each may cost a diagnosis of its own log. This many never fit in one turn, so the job comes back for the rest.
_MOST_COMMANDS = UNPACED_TURN + 1


def plan_commands(context: Context) -> Plan | None:
    """Answer, label, and only then react: a command with our reaction is done, even if its answer is deleted."""
    commands = [command for command in _waiting(context) if _needs_answer(context, command)]
    if not commands:
        return None
    answers = _Answers(context)
    for command in commands[:_MOST_COMMANDS]:
        answers.add(command)
    return Plan(writes=tuple(answers.writes), person=commands[0].author)


def superseded_commands(context: Context) -> list[AuthorizedCommand]:
    """The waiting commands that get only a reaction."""
    return [command for command in _waiting(context) if not _needs_answer(context, command)]


def _waiting(context: Context) -> list[AuthorizedCommand]:
    return [command for command in context.state.commands if not command.handled]


def _is_newest(context: Context, command: AuthorizedCommand) -> bool:
    return command is context.state.commands[-1]


def _needs_answer(context: Context, command: AuthorizedCommand) -> bool:
    """A newer command speaks for an older one, unless that brought a log."""
    if _is_newest(context, command):
        return True
    return command.parsed.log is not None and not context.state.off


class _Answers:
    """Collects the writes for a run of commands, and never says the same thing twice in a row."""

    def __init__(self, context: Context) -> None:
        self.writes: list[Write] = []
        self._context = context
        # Our last comment on the issue, until a new one is planned below it.
        self._last_comment = next(reversed(context.thread.bot_comments), None)
        self._last_digest = self._last_comment.marker.digest if self._last_comment else None

    def add(self, command: AuthorizedCommand) -> None:
        if self._context.state.off:
            self._add_notice(command, "off")
        elif self._context.policy.broken:
            self._add_notice(command, "broken_config", self._context.policy.broken)
        else:
            self._add_diagnosis(command)
        self.writes.append(React(comment_id=command.id))

    def _add_diagnosis(self, command: AuthorizedCommand) -> None:
        context, occasion = self._context, command_occasion(command.id)
        log = context.log_of(command)
        diagnosis = context.diagnose(log, commanded=True)
        if written := context.by_occasion.get(occasion):
            # A run was cut off before its reaction, and the issue may have changed since.
            self.writes += edit_in_place(context, written, diagnosis, log)
        else:
            self._add_post(post_diagnosis(diagnosis, occasion, command.at, log))
        if _is_newest(context, command):
            self.writes += label_diagnosis(context, diagnosis, self._last_comment, log)

    def _add_notice(self, command: AuthorizedCommand, name: Literal["off", "broken_config"], detail: str = "") -> None:
        context, occasion = self._context, command_occasion(command.id)
        if occasion not in context.by_occasion:
            text = notice(name, context.language or context.diagnose(pictures=False).language, detail)
            marker = Marker(occasion=occasion, outcome=name, digest=digest(text))
            self._add_post(Post(text=text, marker=marker, prompted_at=command.at))
        if _is_newest(context, command):
            self.writes += remove_needs_info(context)

    def _add_post(self, post: Post) -> None:
        if post.marker.digest != self._last_digest:
            self.writes.append(post)
            self._last_comment, self._last_digest = None, post.marker.digest
