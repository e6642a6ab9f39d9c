"""What a model chose among the candidates. It holds none of the model's words."""

from bot.base import Frozen
from bot.diagnosis.section import Section


class Review(Frozen):
    """A model's verdict on one report. A thread that it does not name is not linked."""

    # The rule's id, or `ask`, that it judged. Of other advice it says nothing.
    subject: str = ""
    keeps_subject: bool = False
    # By `RelatedThread.key`.
    threads: tuple[tuple[str, int], ...] = ()
    sections: tuple[Section, ...] = ()
