"""What a comment on an issue says: nothing, "me too", or how the bot's advice went."""

from functools import cache
from typing import Literal

from bot.patterns import contains, encodable, pattern, replace_all
from bot.report.words import load_words

# `solved` is without the advice; `no_error` is that there is no error text to paste.
Stance = Literal["me_too", "helped", "not_helped", "solved", "no_error"]

# People say how it went at the start of a comment, and a mail program says little.
_LONGEST_READ = 4000
_LONGEST_AUTO_REPLY = 400
_LONGEST_ME_TOO = 200
_MOST_CLAUSES = 20
_QUOTED_MAIL = (
    r"(?im)^[> ]*(?:-+ ?(?:原始邮件|回复的原邮件|original)|(?:发件人|from) ?[:：]"
    r"|on .{0,200}wrote:|在 ?\d{4}.{0,120}写道)"
)
_NOT_OWN_WORDS = r"(?sm)```.*?(?:```|\z)|~~~.*?(?:~~~|\z)|<!--.*?-->|^ *>[^\n]*|!\[[^\]\n]*\]\([^)\n]*\)|<img[^>]*>"
_CODE_OR_PICTURE = r"```|~~~|!\[|<img"
_MENTION = r"@[\w-]+"
_CLAUSE = r"[^\n，。！？；、…～~,.!?;]+(?:\.\d[^\n，。！？；、…～~,.!?;]*)*[?？]?"
_EDGES = r"^[^\pL\pN+＋➕]+|[^\pL\pN?？]+$"


def is_auto_reply(text: str) -> bool:
    """Whether a mail program wrote this in answer to GitHub's notification, which GitHub then posted."""
    # A mail program pastes no log and gives no command, whatever else the comment looks like.
    if contains(r"(?im)^ *(?:```|/diagnose)", above_quoted_mail(text)):
        return False
    words = own_words(text)
    return len(words) <= _LONGEST_AUTO_REPLY and says("auto_reply", words)


def stances_of(text: str) -> frozenset[Stance]:
    """What a comment's own words say. Quotes and code say nothing."""
    words = own_words(text)
    clauses = clauses_of(words)
    statements = [clause for clause in clauses if _is_statement(clause)]
    stances: set[Stance] = set()
    if any(says("no_error", statement) for statement in statements):
        stances.add("no_error")
    if outcome := _outcome(statements):
        stances.add(outcome)
    elif len(words) <= _LONGEST_ME_TOO and _is_me_too(text, clauses):
        stances.add("me_too")
    return frozenset(stances)


def _outcome(statements: list[str]) -> Stance | None:
    """The last outcome counts. A success after a failure is no praise: "it did nothing, then I got it to work"."""
    outcomes = list(filter(None, map(outcome_of, statements)))
    if not outcomes:
        return "solved" if any(says("found", statement) for statement in statements) else None
    if outcomes[-1] == "not_helped":
        return "not_helped"
    if "not_helped" in outcomes or any(says("unaided", statement) for statement in statements):
        return "solved"
    return "helped"


def outcome_of(clause: str) -> Literal["helped", "not_helped"] | None:
    """How something went, if the clause reports that."""
    if not _is_statement(clause):
        return None
    if says("not_helped", clause):
        return "not_helped"
    if says("helped", clause) and not says("denial", clause):
        return "helped"
    return None


def _is_statement(clause: str) -> bool:
    return not says("question", clause) and not says("supposition", clause)


def _is_me_too(text: str, clauses: list[str]) -> bool:
    if not clauses:
        # An emoji adds nothing, but code or a picture alone may be the answer.
        return not contains(_CODE_OR_PICTURE, above_quoted_mail(text))
    if any(says("advice", clause) for clause in clauses):
        return False
    return any(says("me_too", clause.rstrip("?？ ")) for clause in clauses)


def own_words(text: str) -> str:
    """A comment without its quotes, code, pictures and mentions."""
    words = replace_all(_NOT_OWN_WORDS, above_quoted_mail(text), "\n")
    return replace_all(_MENTION, words).replace("’", "'").strip()


def above_quoted_mail(text: str) -> str:
    """The start of a comment, down to the mail that a reply by e-mail quotes."""
    text = encodable(text[:_LONGEST_READ])
    mail = pattern(_QUOTED_MAIL).search(text)
    return text[: mail.start()] if mail else text


def clauses_of(words: str) -> list[str]:
    """The first clauses, without the emoji and Markdown marks around them."""
    clauses = []
    for match in pattern(_CLAUSE).finditer(words):
        if clause := replace_all(_EDGES, match[0]):
            clauses.append(clause)
        if len(clauses) == _MOST_CLAUSES:
            break
    return clauses


def says(name: str, text: str) -> bool:
    """Whether the text has a wording of that list in `replies.toml`."""
    return contains(_word_lists()[name], text)


@cache
def _word_lists() -> dict[str, str]:
    return load_words("reading/replies.toml")
