"""What a fact's pattern consists of, and the pieces of grammar that the patterns share."""

from enum import IntEnum
from typing import NamedTuple

from bot.patterns import any_of

# What may stand between a name and its version.
GAP = (
    r"(?:[\s:=@*`|'\"()_,【】-]|=>|version|ver\.?|版本?号?|的|[为為是]|使?用的?|安?装的|\bis\b|release/|v"
    # An emoji that X2Paddle's form puts there.
    r"|grey_question)*"
)
# The start of a word that is not part of a path or of a longer name.
START = r"(?:^|[^a-z/\\_-]|(?:^|\s)[-/]|\d[-/])"


class Weight(IntEnum):
    """How far a mention can be trusted. The heaviest mention of a fact decides it."""

    HINTED = 1
    COMMAND = 2  # in a command, a path or a list of devices
    SAID = 3
    BLAMED = 4  # said in one breath with the failure
    FIELD = 5
    SHOWN = 6  # printed by the run itself


class Wording(NamedTuple):
    """One way to write a fact, with a line that shows it."""

    name: str
    source: str
    example: str
    # The fact's value in the example, where the pattern has no fixed one.
    reads: str | None = None


class FactPattern:
    """The wordings of a fact that have one weight. Where two overlap in a line, the first listed is read.

    The fact's value is the group that matched, unless `value` is set.
    """

    def __init__(self, fact: str, weight: Weight, *wordings: Wording, value: str | None = None) -> None:
        self.fact = fact
        self.weight = weight
        self.wordings = wordings
        self.value = value
        self.source = any_of(wording.source for wording in wordings)
        # A loose pattern is never trusted in a log, and in prose its weight depends on the sentence around it.
        self.is_loose = weight == Weight.SAID
