"""An earlier thread that looks like a report. History finds them; a reply only links to them."""

from typing import Any, Literal, get_args

from pydantic import Field

from bot.base import Frozen
from bot.diagnosis.escaping import mask

# The most trusted first.
FixBasis = Literal[
    "saved",  # a comment that a maintainer saved or pinned as the answer
    "accepted",  # a discussion's accepted answer
    "own",  # the reporter's account of what solved it
    "pull_request",  # the merged pull request that closed the thread
    "reporter",  # someone's advice, which the reporter confirmed
    "others",  # someone's advice, which a third person confirmed
    "maintainer",  # a maintainer's advice, which nobody confirmed or refuted
    "suggested",  # anyone else's
]


class Fix(Frozen):
    """The comment or pull request that solved a thread."""

    url: str
    basis: FixBasis

    def bears_out(self, earlier: "Fix") -> bool:
        """Whether it is the same fix, and has lost none of its standing."""
        bases = get_args(FixBasis)
        return self.url == earlier.url and bases.index(self.basis) <= bases.index(earlier.basis)


class RelatedThread(Frozen):
    """An earlier issue or discussion, and how it matches the report."""

    repository: str = ""
    number: int
    kind: Literal["issue", "discussion"] = "issue"
    url: str | None
    title: str
    is_open: bool | None = None
    # It is the same problem, whatever the thread's state.
    sure: bool
    # The two show the same error, rather than the same symptom or question.
    same_error: bool = False
    fix: Fix | None = None
    # Its comments are known, and none of them says anything that could help.
    unanswered: bool = False
    # Its opening post sends people to a download that the bot does not vouch for. It is never linked.
    bait: bool = False
    # That it is the same problem, from 0 to 1. No marker keeps it.
    likelihood: float = Field(default=1, exclude=True)
    # Why it matched, in words.
    reasons: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, int]:
        return self.repository.lower(), self.number

    @property
    def is_saved_answer(self) -> bool:
        """Whether it is the same problem, and a maintainer has saved its answer."""
        return self.sure and self.fix is not None and self.fix.basis == "saved"

    def public(self) -> dict[str, Any]:
        """The JSON that programs read."""
        return {
            "number": self.number,
            "url": self.url,
            "title": mask(self.title),
            "sure": self.sure,
            "fix_url": self.fix.url if self.fix else None,
        }
