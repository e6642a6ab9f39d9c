"""Take the links that no longer hold out of our comments, including those that are otherwise left as they are."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from bot.diagnosis.model import SEEN_BEFORE
from bot.diagnosis.related import RelatedThread
from bot.triage.markers import digest, encode_links, without_marker
from bot.triage.plan.context import Context
from bot.triage.plan.labels import remove_label
from bot.triage.plan.posts import edit, withdraw
from bot.triage.plan.writes import Edit, Post, Write
from bot.triage.thread.model import BotComment


def drop_stale_links(context: Context, planned: Sequence[Write]) -> list[Write]:
    """The edits that our comments still need once the planned writes are made."""
    comments = {comment.id: comment for comment in context.thread.bot_comments}
    for write in planned:
        if isinstance(write, Edit):
            comments[write.comment_id] = comments[write.comment_id].edited(write.text, write.marker)

    edits = [change for comment in comments.values() if (change := _without_stale_links(context, comment))]
    if not edits:
        return []
    markers = {comment.id: comment.marker for comment in comments.values()}
    markers |= {change.comment_id: change.marker for change in edits}
    posted = [write.marker for write in planned if isinstance(write, Post)]
    if any(marker.shows_sure_link for marker in (*markers.values(), *posted)):
        return [*edits]
    return [*edits, *remove_label(context, SEEN_BEFORE)]


def _without_stale_links(context: Context, comment: BotComment) -> Edit | None:
    linked = comment.marker.linked_threads
    if not linked:
        return None
    report = context.by_rules(pictures=False).report
    current = {thread.key: thread for thread in context.current_links(linked, report)}
    stale = [thread for thread in linked if _is_stale(thread, current.get(thread.key))]
    if not stale:
        return None

    kept = [thread for thread in linked if thread not in stale]
    if not kept and comment.marker.says == "related" and not comment.was_rewritten:
        return withdraw(context, comment, context.language(), report, comment.marker.dropped)
    text = _without_items(without_marker(comment.body), stale, keep_headings=comment.was_rewritten)
    # A person's rewriting is known by its digest, which must go on differing.
    new_digest = comment.marker.digest if comment.was_rewritten else digest(text)
    return edit(comment, text, comment.marker.model_copy(update={"links": encode_links(kept), "digest": new_digest}))


def _is_stale(shown: RelatedThread, current: RelatedThread | None) -> bool:
    if current is None:
        return True
    return shown.fix is not None and not (current.fix and current.fix.bears_out(shown.fix))


def _without_items(text: str, threads: Sequence[RelatedThread], *, keep_headings: bool) -> str:
    """A reply lists its threads one a line. The paragraph above a list introduces it, and goes with its last line."""
    paragraphs: list[str] = []
    for paragraph in text.replace("\r\n", "\n").split("\n\n"):
        lines = [line for line in paragraph.split("\n") if not any(_names(line, thread) for thread in threads)]
        if lines:
            paragraphs.append("\n".join(lines))
        elif paragraphs and not keep_headings:
            paragraphs.pop()
    return "\n\n".join(paragraphs)


def _names(line: str, thread: RelatedThread) -> bool:
    if not line.startswith("- "):
        return False
    if thread.url:
        return f"{urlsplit(thread.url).path})" in line  # A reply changes the host, so as to leave no backlink.
    return f" {thread.number} " in line
