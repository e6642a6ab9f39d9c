"""Choose the earlier threads that a reply links to."""

from collections.abc import Sequence

from bot.diagnosis.escaping import LONGEST, mask
from bot.diagnosis.related import RelatedThread
from bot.patterns import contains
from bot.report.model import Report

_MOST_SURE = 2
_MOST_UNSURE = 3
# An export may hold anything where an address belongs.
_ADDRESS = r"^https?://[\w.:-]+/[\w./#-]+$"


def choose_links(report: Report, related: Sequence[RelatedThread], *, commanded: bool) -> tuple[RelatedThread, ...]:
    """The sure ones first. Only someone who asks also gets the less sure, and a sure one that leads nowhere."""
    if not commanded:
        # Requests and tasks come in series that read alike, and no one there is stuck.
        if report.category == "other":
            return ()
        related = [thread for thread in related if thread.sure and not _is_dead_end(thread)]
    sure = sorted((thread for thread in related if thread.sure), key=_is_dead_end)
    unsure = [thread for thread in related if not thread.sure and not _is_dead_end(thread)]
    return tuple(map(_fit_to_show, [*sure[:_MOST_SURE], *unsure[:_MOST_UNSURE]]))


def _is_dead_end(thread: RelatedThread) -> bool:
    """Closed, and known to hold no answer."""
    return thread.is_open is False and thread.unanswered and thread.fix is None


def _fit_to_show(thread: RelatedThread) -> RelatedThread:
    """The thread with no secret in its title, and with only such addresses as cannot break out of a link."""
    changes: dict[str, object] = {"title": mask(thread.title)[: LONGEST + 1]}
    if not contains(_ADDRESS, thread.url or ""):
        changes["url"] = None
    if thread.fix and not contains(_ADDRESS, thread.fix.url):
        changes["fix"] = None
    return thread.model_copy(update=changes)
