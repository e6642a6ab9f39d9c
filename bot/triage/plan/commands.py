"""Answer the commands that are waiting."""

from bot.diagnosis.model import NEEDS_INFO
from bot.diagnosis.reply import Notice, notice
from bot.diagnosis.reply.canned import canned_diagnosis
from bot.triage.config import PATH
from bot.triage.markers import Marker, command_occasion, digest
from bot.triage.plan.context import Context
from bot.triage.plan.labels import label_diagnosis, remove_label, set_labels
from bot.triage.plan.posts import edit_in_place, post_diagnosis, withdraw_as_wrong
from bot.triage.plan.state import Intent
from bot.triage.plan.waiting import without_settled_question
from bot.triage.plan.writes import Plan, Post, React, Write
from bot.triage.thread.model import AuthorizedCommand

# Each may cost a diagnosis of its own log, and other issues wait while a plan is made.
_COMMANDS_A_BATCH = 5
# The newer commands that make an answer to an older one pointless.
_SUPERSEDED_BY: dict[Intent, tuple[Intent, ...]] = {
    "diagnose": ("diagnose", "off", "canned", "wrong"),
    "off": ("diagnose", "off"),
    "help": ("help",),
}


def plan_commands(context: Context) -> Plan:
    """Answer, label, and only then react: a command with our reaction is done, even if its answer is deleted."""
    waiting = [(command, intent) for command, intent in context.state.commands if not command.handled]
    if not waiting:
        return Plan()
    answers, superseded = _Answers(context), []
    for command, intent in waiting:
        if _is_superseded(context, command, intent):
            superseded.append(React(comment_id=command.id))
        elif answers.is_full:
            return Plan(writes=tuple(answers.writes), person=answers.person, unfinished=True)
        else:
            answers.add(command, intent)
    return Plan(writes=(*answers.writes, *superseded), person=answers.person or waiting[0][0].author)


def a_command_speaks(context: Context) -> bool:
    """Whether a waiting command decides what the bot says of the issue, which `help` for one does not."""
    return any(
        intent not in ("help", "save", "complaint", "nothing") and not _is_superseded(context, command, intent)
        for command, intent in context.state.commands
        if not command.handled
    )


def _is_superseded(context: Context, command: AuthorizedCommand, intent: Intent) -> bool:
    """A newer command speaks for an older one, unless that may have brought an error of its own."""
    if intent not in _SUPERSEDED_BY or command is context.state.newest(*_SUPERSEDED_BY[intent]):
        return False
    if intent != "diagnose" or context.state.off:
        return True
    return not (command.parsed.log or command.parsed.text)


class _Answers:
    """Collects the writes for one batch of commands, and never says the same thing twice in a row."""

    def __init__(self, context: Context) -> None:
        self.writes: list[Write] = []
        self.person: str | None = None
        self._context = context
        self._room = _COMMANDS_A_BATCH
        comments = context.thread.bot_comments
        self._last_digest = comments[-1].marker.digest if comments else None

    @property
    def is_full(self) -> bool:
        return self._room <= 0

    def add(self, command: AuthorizedCommand, intent: Intent) -> None:
        self.person = self.person or command.author
        self._room -= 1
        if intent == "help":
            self._add_notice(command, "usage")
        elif intent == "off":
            self._add_notice(command, "off")
            self.writes += remove_label(self._context, NEEDS_INFO)
        elif intent == "save":
            pass  # The index reads the line itself.
        elif self._context.policy.broken:
            self._add_notice(command, "broken_config", self._context.policy.broken.removeprefix(f"{PATH}: "))
        elif intent == "wrong":
            self._withdraw(command)
        elif intent == "canned":
            self._add_canned(command)
        elif intent == "diagnose":
            self._add_diagnosis(command)
        self.writes.append(React(comment_id=command.id))

    def _add_diagnosis(self, command: AuthorizedCommand) -> None:
        context, occasion = self._context, command_occasion(command.id)
        log = context.log_of(command)
        written = context.by_occasion.get(occasion)
        diagnosis = context.diagnose(log, commanded=True, revising=written.marker if written else None)
        asks_anew = False
        if written:
            # A run was cut off before its reaction, and the issue may have changed since.
            self.writes += edit_in_place(context, written, diagnosis, log)
        else:
            asks_anew = self._add_post(post_diagnosis(context, diagnosis, occasion, command.at, log))
        if not asks_anew:
            diagnosis = without_settled_question(context, diagnosis)
        if self._decides_labels(command):
            self.writes += label_diagnosis(context, diagnosis, log)

    def _add_canned(self, command: AuthorizedCommand) -> None:
        context, occasion = self._context, command_occasion(command.id)
        report = context.by_rules(pictures=False).report
        diagnosis = canned_diagnosis(command.parsed.word, report, context.policy.catalog, context.options)
        if occasion not in context.by_occasion:
            post = post_diagnosis(context, diagnosis, occasion, command.at)
            self._add_post(post.model_copy(update={"marker": post.marker.model_copy(update={"canned": True})}))
        if self._decides_labels(command):
            self.writes += set_labels(context, diagnosis.labels)

    def _withdraw(self, command: AuthorizedCommand) -> None:
        """Withdraw our last answer above the command, and any earlier one that says the same."""
        context = self._context
        answers = [
            comment for comment in context.thread.diagnoses if comment.id < command.id and comment.marker.subject
        ]
        for answer in answers:
            if answer.marker.subject == answers[-1].marker.subject:
                self.writes += withdraw_as_wrong(context, answer, command.author)
        self.writes += set_labels(context, ())
        self._room = 0  # A later command must see the issue as this one leaves it.

    def _add_notice(self, command: AuthorizedCommand, name: Notice, detail: str = "") -> None:
        occasion = command_occasion(command.id)
        if occasion not in self._context.by_occasion:
            text = notice(name, self._context.language(), detail)
            marker = Marker(occasion=occasion, outcome=name, digest=digest(text))
            self._add_post(Post(text=text, marker=marker, prompted_at=command.at))

    def _add_post(self, post: Post) -> bool:
        """Plan a comment, unless it repeats our last. Returns whether it did."""
        if post.marker.digest == self._last_digest:
            return False
        self.writes.append(post)
        self._last_digest = post.marker.digest
        return True

    def _decides_labels(self, command: AuthorizedCommand) -> bool:
        return command is self._context.state.newest("diagnose", "canned", "wrong")
