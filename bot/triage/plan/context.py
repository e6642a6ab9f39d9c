"""What every part of a plan works from: the thread, the settings, and a way to a diagnosis."""

from collections.abc import Sequence
from typing import Protocol

from bot.diagnosis.model import Diagnosis, Options
from bot.report.model import Language
from bot.triage.config import Policy
from bot.triage.plan.state import CommandState
from bot.triage.thread import AuthorizedCommand, Thread


class Diagnoser(Protocol):
    """Diagnoses the issue. It may download screenshots, so a plan calls it only where the result can matter."""

    def __call__(self, comments: Sequence[str], log: str | None, options: Options, *, pictures: bool) -> Diagnosis: ...


class Context:
    """One issue, while its plan is made."""

    def __init__(self, thread: Thread, policy: Policy, diagnoser: Diagnoser) -> None:
        self.thread = thread
        self.policy = policy
        self.state = CommandState.after(thread.commands)
        self.by_occasion = {comment.marker.occasion: comment for comment in thread.bot_comments}
        self.needs_info = f"{policy.config.label_prefix}needs-info".lower()
        self._diagnoser = diagnoser

    @property
    def language(self) -> Language | None:
        """The language that a command or the config chose. None leaves it to the report."""
        if self.state.language:
            return self.state.language
        configured = self.policy.config.language
        return None if configured == "auto" else configured

    def diagnose(
        self, log: str | None = None, *, commanded: bool = False, pictures: bool = True, before: int | None = None
    ) -> Diagnosis:
        """Diagnose the issue, or a command's `log`. `before` leaves out that comment and all later ones."""
        config = self.policy.config
        options = Options(
            language=self.language,
            label_prefix=config.label_prefix,
            disabled_rules=frozenset(config.disabled_rules),
            commanded=commanded,
        )
        texts = self.thread.reporter_texts
        comments = [text for comment_id, text in texts.items() if before is None or comment_id < before]
        reads_pictures = pictures and config.screenshots and log is None
        return self._diagnoser(comments, log, options, pictures=reads_pictures)

    def log_of(self, command: AuthorizedCommand) -> str | None:
        """The log that came with a command. A fence with no error in it, such as `pip show` output, is none."""
        log = command.parsed.log
        if log is None or self.policy.broken or self.state.off:
            return None
        diagnosis = self.diagnose(log, commanded=True)
        return log if diagnosis.findings or diagnosis.report.signature else None
