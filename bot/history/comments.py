"""Read what a comment in an earlier thread does: advise, confirm, refute, or none of these."""

from datetime import datetime

from bot.base import Frozen
from bot.history.threads import PastComment
from bot.history.vocabulary import scanner
from bot.patterns import contains, pattern, replace_all
from bot.report.replies import is_auto_reply

_LONGEST = 3000
_OUR_MARKER = "<!-- paddle-triage:"
# The traditional characters of the wordings that count.
_SIMPLIFIED = str.maketrans("決載謝換級裝錯報問題嗎沒試還樣刪設請後復現", "决载谢换级装错报问题吗没试还样删设请后复现")
_FENCED = r"(?s)```.*?(?:```|$)"
_NOT_SAID = r"(?m)^\s*>.*$|!\[[^\]]*\]\([^)]*\)|<img[^>]*>"
_LOG_LINE = r"(?m)^\s*(?:Traceback |File \"|\[?\d{4}[-/]\d\d|[IWEF]\d{4} |[\w.]*(?:Error|Exception|Warning)\b ?:).*$"
_MENTION = r"(?:^|[^\w])@([A-Za-z0-9][\w-]*)"
_CLAUSE = r"(?:[^\n，。；！？,;!?.]|[.?]\w)+[?？]?"


class CommentDigest(Frozen):
    """What picking a fix needs to know of a comment. It holds none of the comment's text."""

    url: str | None = None
    created_at: datetime | None = None
    author: str | None = None
    by_maintainer: bool = False
    # The bot's own answer: never a fix, but what "that worked" may be about.
    ours: bool = False
    is_answer: bool = False
    likes: int = 0
    # The names of the entries of `comments.toml` that hold for it, and `code`, `log` or `other` for the rest.
    traits: frozenset[str] = frozenset()
    mentions: frozenset[str] = frozenset()


def digest_comment(comment: PastComment) -> CommentDigest | None:
    """None for what another bot or a mail program wrote."""
    if _OUR_MARKER in comment.body:
        return CommentDigest(created_at=comment.created_at, ours=True)
    if comment.by_bot or is_auto_reply(comment.body):
        return None
    text = replace_all(_NOT_SAID, comment.body[:_LONGEST].translate(_SIMPLIFIED))
    return CommentDigest(
        url=comment.url,
        created_at=comment.created_at,
        author=comment.author,
        by_maintainer=comment.by_maintainer,
        is_answer=comment.is_answer,
        likes=comment.likes - comment.dislikes,
        traits=frozenset(_traits(text)),
        mentions=frozenset(match[1].lower() for match in pattern(_MENTION).finditer(text)),
    )


def _traits(text: str) -> set[str]:
    prose = replace_all(_LOG_LINE, replace_all(_FENCED, text, "\n"))
    traits: set[str] = set()
    for clause in pattern(_CLAUSE).finditer(replace_all(_MENTION, prose)):
        found = _clause_traits(clause[0])
        # Of "A did not help, B solved it" and its reverse, the last outcome stands.
        if found & {"works", "fails"}:
            traits -= {"works", "fails"}
        traits |= found
    if contains(_LOG_LINE, text):
        return traits | {"log"}
    if contains(_FENCED, text):
        traits |= {"specifics", "code"}
    if "command" in scanner("comments.toml").names(text):
        traits.add("command")
    return traits


def _clause_traits(clause: str) -> set[str]:
    found = set(scanner("comments.toml").names(clause))
    if {"asks", "hedges"} <= found:
        return {"asks", "hedges"}  # "Have you checked the driver?" is a hint too.
    for overriding in ("download", "asks", "will_try", "housekeeping", "fails"):
        if overriding in found:
            return {overriding}
    return found or {"other"}
