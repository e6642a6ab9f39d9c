"""What an issue's commands add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.report.model import Language
from bot.triage.thread import AuthorizedCommand


@dataclass
class CommandState:
    """The settings that commands have made. The newest wins, but the reporter cannot overrule a maintainer."""

    language: Language | None = None
    off: bool = False
    # The commands that were not overruled.
    commands: list[AuthorizedCommand] = field(default_factory=list)
    _maintainer_set_switch: bool = False
    _maintainer_set_language: bool = False

    @classmethod
    def after(cls, commands: Iterable[AuthorizedCommand]) -> "CommandState":
        state = cls()
        for command in commands:
            if not state._overrules(command):
                state._set_switch(command)
                state._set_language(command)
                state.commands.append(command)
        return state

    def _overrules(self, command: AuthorizedCommand) -> bool:
        if command.by_maintainer:
            return False
        return self._maintainer_set_switch and command.parsed.off != self.off

    def _set_switch(self, command: AuthorizedCommand) -> None:
        # A plain `/diagnose` while the bot is on says nothing about the switch.
        is_about_switch = command.parsed.off or self.off
        if is_about_switch and command.by_maintainer:
            self._maintainer_set_switch = True
        self.off = command.parsed.off

    def _set_language(self, command: AuthorizedCommand) -> None:
        if command.parsed.language is None:
            return
        if command.by_maintainer or not self._maintainer_set_language:
            self.language = command.parsed.language
            self._maintainer_set_language = command.by_maintainer
