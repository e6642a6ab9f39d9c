"""Read what a comment in an earlier thread does: advise, confirm, refute, or none of these."""

import zlib
from datetime import datetime
from functools import cache

from bot.base import Frozen
from bot.history.fixes.sources import sources_of_comment
from bot.history.threads import PastComment
from bot.patterns import Scanner, contains, pattern, replace_all
from bot.report.replies import above_quoted_mail, clauses_of, is_auto_reply, outcome_of, own_words, says, stances_of
from bot.report.text.log_syntax import OUTPUT_START
from bot.report.words import load_words

_OUR_MARKER = "\n<!-- paddle-triage:"
# It is said to the bot. A rule's id, which has hyphens, is a maintainer's answer to the reporter.
_BARE_COMMAND = r"(?i)^\s*/diagnose(?: +(?:[a-z]+|\p{Han}{1,3}))?[\s.。!！]*$"
# The traditional characters of the wordings that count.
_SIMPLIFIED = str.maketrans("決載謝換級裝錯報問題嗎沒試還樣刪設請後復現", "决载谢换级装错报问题吗没试还样删设请后复现")
_QUOTE = r"(?m)^ *>(.*)$"
_PICTURE = r"!\[[^\]]*\]\([^)]*\)|<img[^>]*>"
_LINK = r"https?://[[:graph:]]+"
_LOG_LINE = rf"(?m)^\s*{OUTPUT_START}.*$"
_MENTION = r"(?:^|[^\w])@([A-Za-z0-9][\w-]*)"
_OPENING_LETTERS = 12
_OF_WHOLE_COMMENT = frozenset({"specifics", "command", "relays"})
_OUTCOMES = frozenset({"works", "fails"})
_MEANS = frozenset({"changes", "directs", "uses", "command", "code", "specifics", "explains", "found"})
_ADVICE = frozenset({"released", "changes", "advises", "command", "code", "refers", "explains", "found", "hedges"})


class CommentDigest(Frozen):
    """What picking a fix needs to know of a comment. It holds none of the comment's sentences."""

    url: str | None = None
    created_at: datetime | None = None
    edited_at: datetime | None = None
    author: str | None = None
    by_maintainer: bool = False
    # The bot's own answer: never a fix, but what "that worked" may be about.
    ours: bool = False
    # It only says that its author has the problem too, or waits for news.
    is_plus_one: bool = False
    is_answer: bool = False
    accepted_at: datetime | None = None
    is_saved: bool = False
    pinned_at: datetime | None = None
    # Where it sends people that the bot does not vouch for. Empty for a maintainer's.
    sources: frozenset[str] = frozenset()
    # Its lists in `comments.toml`; `works`, `fails`, `me_too` and `unaided` from `replies.toml`; `directs` for a
    # clause of advice with no "maybe"; and `code`, `log` or `other` for the rest.
    traits: frozenset[str] = frozenset()
    mentions: frozenset[str] = frozenset()
    # Checksums of how it starts and of how its quote starts, which tie a reply to the comment that it quotes.
    opening: int | None = None
    quotes: int | None = None

    @property
    def tells_success(self) -> bool:
        return bool(self.traits & {"works", "cures"})

    @property
    def tells_how(self) -> bool:
        return bool(self.traits & _MEANS)

    @property
    def is_still_stuck(self) -> bool:
        return bool(self.traits & {"asks", "fails", "log"})

    @property
    def is_recipe(self) -> bool:
        return "command" in self.traits or {"changes", "specifics"} <= self.traits

    @property
    def is_request_for_info(self) -> bool:
        return self.by_maintainer and "asks" in self.traits and "hedges" not in self.traits

    @property
    def advises(self) -> bool:
        """Whether it tells the reader something to do, or the cause."""
        if "housekeeping" in self.traits and not self.traits & {"released", "explains", "specifics", "cures"}:
            return False  # A closing note speaks of updates and reopening.
        if "cures" in self.traits:
            return self.tells_how
        return bool(self.traits & _ADVICE)

    @property
    def may_help(self) -> bool:
        """Whether it advises, or says something in words that we do not know, which may be an answer."""
        if not self.by_maintainer and self.traits & {"fails", "log", "me_too"}:
            return "advises" in self.traits and "fails" not in self.traits
        if self.advises:
            return True
        if self.traits & {"asks", "housekeeping"}:
            return False
        if "works" in self.traits:
            return self.tells_how
        return bool(self.traits & {"other", "uses", "specifics", "cures"})


def digest_comment(comment: PastComment, repository: str) -> CommentDigest | None:
    """None for what another bot or a mail program wrote, and for a command with no other words."""
    if _OUR_MARKER in comment.body:
        return CommentDigest(created_at=comment.created_at, ours=True)
    if comment.by_bot or is_auto_reply(comment.body) or contains(_BARE_COMMAND, comment.body):
        return None
    body = replace_all(_PICTURE, above_quoted_mail(comment.body)).translate(_SIMPLIFIED)
    text = replace_all(_QUOTE, body)
    traits = frozenset(_prose_traits(text) | _pasted_traits(text))
    return CommentDigest(
        url=comment.url,
        created_at=comment.created_at,
        edited_at=comment.edited_at,
        author=comment.author,
        by_maintainer=comment.by_maintainer,
        is_plus_one=_is_plus_one(comment, traits),
        is_answer=comment.is_answer,
        accepted_at=comment.accepted_at,
        is_saved=comment.is_saved,
        pinned_at=comment.pinned_at,
        sources=frozenset() if comment.by_maintainer else sources_of_comment(comment.body, repository),
        traits=traits,
        mentions=frozenset(match[1].lower() for match in pattern(_MENTION).finditer(text)),
        opening=_opening(text),
        quotes=_opening("".join(match[1] for match in pattern(_QUOTE).finditer(body))),
    )


def _is_plus_one(comment: PastComment, traits: frozenset[str]) -> bool:
    # "Any news?" from a maintainer is a question to the reporter.
    if traits & {"log", "code"} or (comment.by_maintainer and "asks" in traits):
        return False
    return ("me_too" in traits or not traits) and "me_too" in stances_of(comment.body)


def _opening(text: str) -> int | None:
    letters = "".join(filter(str.isalnum, text))[:_OPENING_LETTERS]
    return zlib.crc32(letters.encode()) if letters else None


def _pasted_traits(text: str) -> set[str]:
    """The traits of a comment's code, commands and links. Beside a log, these show the problem and not its fix."""
    if contains(_LOG_LINE, text):
        return {"log"}
    found = _OF_WHOLE_COMMENT.intersection(_scanner().names(text))
    if "specifics" not in _scanner().names(replace_all(_LINK, text)):
        found -= {"specifics"}  # Any address looks like a path.
    if "```" in text:
        return {"code", *found}
    return set(found)


def _prose_traits(text: str) -> set[str]:
    prose = own_words(replace_all(_LOG_LINE, replace_all(_LINK, text, " ")))
    traits: set[str] = set()
    for clause in clauses_of(prose):
        found = _clause_traits(clause)
        # Of "A did not help, B solved it" and its reverse, the last outcome stands.
        if found & {"cures", *_OUTCOMES}:
            traits -= _OUTCOMES
        traits |= found
    return traits


def _clause_traits(clause: str) -> set[str]:
    found = set(_scanner().names(clause)) - _OF_WHOLE_COMMENT
    found |= {name for name in ("me_too", "unaided", "found") if says(name, clause)}
    if "disputes" in found:
        return {"disputes"}
    if "asks" in found or says("question", clause):
        return {"asks"} | found & {"hedges", "me_too"}  # "Have you checked the driver?" is a hint too.
    for overriding in ("will_try", "housekeeping"):
        if overriding in found:
            return {overriding}
    outcome = outcome_of(clause)
    if outcome == "helped":
        return found - {"hedges", "refutes"} | {"works"}
    if outcome == "not_helped" or ("refutes" in found and not says("supposition", clause)):
        return {"fails"}
    if says("denial", clause):
        found -= {"cures", "released"}
    if found & {"changes", "advises"} and "hedges" not in found:
        found.add("directs")
    return found or {"other"}


@cache
def _scanner() -> Scanner:
    return Scanner(load_words("reading/comments.toml"))
