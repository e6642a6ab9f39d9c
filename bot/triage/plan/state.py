"""What an issue's commands ask for, and what they add up to."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal

from bot.diagnosis.model import NEEDS_HUMAN
from bot.report.model import Language
from bot.triage.thread.model import AuthorizedCommand, Thread

# `canned` posts a rule's answer. `complaint` is the `wrong` of a reporter, who cannot withdraw an answer. `nothing` is
# a `wrong` with no answer to judge.
Intent = Literal["diagnose", "off", "help", "wrong", "save", "complaint", "canned", "nothing"]


def _intent_of(command: AuthorizedCommand, thread: Thread, rule_ids: Container[str]) -> Intent:
    """What a command asks for, given who wrote it, what stands above it and which rules there are."""
    parsed = command.parsed
    if parsed.action != "wrong":
        return "canned" if command.by_maintainer and parsed.word in rule_ids else parsed.action
    if _follows_an_answer(command, thread):
        return "wrong" if command.by_maintainer else "complaint"
    return "diagnose" if parsed.runs_on or parsed.log else "nothing"


def _follows_an_answer(command: AuthorizedCommand, thread: Thread) -> bool:
    if thread.diagnoses:
        return thread.diagnoses[0].id < command.id
    # With labels only, or once the answer is deleted, the labels are all there is of it.
    return any(event.at <= command.at and event.label_id != NEEDS_HUMAN for event in thread.our_label_events)


@dataclass
class CommandState:
    """The settings that commands have made. The newest wins, but the reporter cannot overrule a maintainer."""

    language: Language | None = None
    off: bool = False
    # The commands that were not overruled, and what each asks for.
    commands: list[tuple[AuthorizedCommand, Intent]] = field(default_factory=list)
    _maintainer_set_switch: bool = False
    _maintainer_set_language: bool = False

    @classmethod
    def after(cls, thread: Thread, rule_ids: Container[str]) -> "CommandState":
        state = cls()
        for command in thread.commands:
            intent = _intent_of(command, thread, rule_ids)
            if intent == "save" and not command.by_maintainer:
                continue  # Even a reaction would say that it worked.
            if intent in ("diagnose", "off"):
                if state._overrules(command):
                    continue
                state._set_switch(command)
                state._set_language(command)
            state.commands.append((command, intent))
        return state

    def newest(self, *intents: Intent) -> AuthorizedCommand | None:
        """The last command that asks for one of these."""
        return next((command for command, intent in reversed(self.commands) if intent in intents), None)

    @property
    def ends_with_wrong(self) -> bool:
        """Whether a maintainer has said `wrong`, and no one has asked for another answer since."""
        wrong = self.newest("wrong")
        return wrong is not None and wrong is self.newest("wrong", "diagnose", "canned")

    def _overrules(self, command: AuthorizedCommand) -> bool:
        if command.by_maintainer:
            return False
        return self._maintainer_set_switch and (command.parsed.action == "off") != self.off

    def _set_switch(self, command: AuthorizedCommand) -> None:
        turns_off = command.parsed.action == "off"
        # A plain `/diagnose` while the bot is on says nothing about the switch.
        is_about_switch = turns_off or self.off
        if is_about_switch and command.by_maintainer:
            self._maintainer_set_switch = True
        self.off = turns_off

    def _set_language(self, command: AuthorizedCommand) -> None:
        if command.parsed.language is None:
            return
        if command.by_maintainer or not self._maintainer_set_language:
            self.language = command.parsed.language
            self._maintainer_set_language = command.by_maintainer
