"""What a plan is made of: the writes that the bot knows how to make."""

from datetime import datetime

from bot.base import Frozen
from bot.diagnosis.model import Label
from bot.triage.markers import Marker

# Our reaction to a command, which says that it is done.
REACTION = "eyes"


class Post(Frozen):
    """Post a comment."""

    text: str
    marker: Marker
    family: str | None = None
    # When the issue or the command that it answers was written.
    prompted_at: datetime | None = None

    def __str__(self) -> str:
        return f"comment ({self.marker.occasion}: {self.marker.rule or self.marker.outcome})"


class Edit(Frozen):
    """Replace the text of one of our comments."""

    comment_id: int
    text: str
    marker: Marker

    def __str__(self) -> str:
        return f"edit comment {self.comment_id} ({self.marker.rule or self.marker.outcome})"


class Delete(Frozen):
    """Delete a duplicate of one of our comments."""

    comment_id: int

    def __str__(self) -> str:
        return f"delete duplicate {self.comment_id}"


class React(Frozen):
    """Mark a command as done."""

    comment_id: int

    def __str__(self) -> str:
        return f"react to {self.comment_id}"


class AddLabels(Frozen):
    """Add labels, creating those that the repository lacks."""

    labels: tuple[Label, ...]

    def __str__(self) -> str:
        return "add " + " ".join(label.name for label in self.labels)


class RemoveLabel(Frozen):
    """Take a label off the issue."""

    name: str

    def __str__(self) -> str:
        return f"remove {self.name}"


Write = Post | Edit | Delete | React | AddLabels | RemoveLabel


class Plan(Frozen):
    """The writes that an issue needs. They may be cut off anywhere: the next plan takes up the rest."""

    writes: tuple[Write, ...] = ()
    # Why there is nothing to do.
    reason: str = "up to date"
    # Whose edit or command this is. No one pays for an issue's first answer.
    person: str | None = None
    # More commands are waiting than these writes answer.
    unfinished: bool = False
