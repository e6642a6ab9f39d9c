"""Finds the tokens, keys and passwords in a reporter's text.

The scanners on PyPI backtrack, and look for whole keys in source files. These patterns run on RE2, one at a time so
that none makes another rescan the text, and they also know a secret that is cut short or named in Chinese.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.patterns import Scanner, any_of, contains, pattern

# Tokens that their issuer marks with a prefix.
_PREFIXED = any_of(
    [
        r"gh[pousr]_[\w.-]{16,}|github_pat_\w{16,}|gl(?:pat|dt|rt)-[\w-]{16,}",
        r"hf_[A-Za-z0-9]{16,}|sk-[\w-]{16,}|ms-[0-9a-f-]{32,}|[sr]k_(?:live|test)_\w{16,}|(?:gsk|r8|wandb_v1)_\w{24,}",
        r"pypi-Ag[\w-]{16,}|npm_[A-Za-z0-9]{24,}|dckr_pat_[\w-]{16,}|nvapi-[\w-]{16,}|x(?:ox[a-z]|app)-[\w-]{10,}",
        r"(?:AKIA|ASIA|AKID|AKLT|LTAI|ALTAK-?)[A-Za-z0-9]{12,}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}",
        r"bce-(?:v3|auth-v\d)(?:/|%2F)[\w/%:-]{16,}|2[45]\.[0-9a-f]{32}\.[\d.-]+",
        r"eyJ[\w-]{8,}\.[\w.-]{8,}",
    ]
)

_PASSWORD = r"(?i:pass(?:word|wd|phrase|code)|(?:\b|_)pwd|(?:db|user|ssh|smtp|mail|redis|mysql)_?pass)|_PASS|密码|口令"
_KEY = any_of(
    [
        r"(?i:(?:api|app|access|account|auth|client|license|private|secret|subscription)[_ -]?key(?:_?id)?)",
        r"(?i:secret(?:_?id)?|token|credentials?|authorization|(?:\b|_)[as]k)",
        r"[A-Z]_KEY|密钥|秘钥|私钥|令牌|授权码",
    ]
)
_NAME = any_of([_PASSWORD, _KEY])
# Also the names of harmless things, so their value must look random.
_MAYBE_KEY = r"(?i:key|\bauth|\bsig|sign(?:ature)?|session(?:_?id)?|\bjwt|ticket|login|bduss)|序列号"

# A quote may be escaped, where JSON is printed inside a string.
_QUOTE = r"""\\?["'`“”‘’]"""
_ASSIGNS = rf"(?:{_QUOTE})?\]?[ \t]*(?:: ?str ?= ?|=>|:=|[=:：＝]|[是为][:：]?| provided:)[ \t]*"
# In a sentence, a call or a pair.
_PRECEDES = rf"(?:{_ASSIGNS}|(?:{_QUOTE})?(?:, ?|\(| is | +))"
_OPENS = rf"[bruf]?{_QUOTE}"
# Printable ASCII without quotes; then also without what ends a parameter.
_WORD = r"[!#-&(-_a-~]"
_PARAMETER = r"[!#-%(*+\--:<-\[^_a-|~]"
_SCHEME = r"(?i:bearer|basic|token|digest|appcode) +"

_PLACEHOLDER = r"^(?:None|True|False|null|true|false|(?:\w+ )?\*+|<[^>]*>|\[[A-Z]*\]?|\$\{?[A-Z_]+\}?|\{\w*\}?)$"
_CODE = r"^(?:[a-z_][\w.]*[(\[]|(?:self|args|os|cfg|config|paddle)\.|[a-z_]+_(?:token|key|password)$)"
_FOLDER = r"^/[a-z][a-z_]*\d?(?:/|$)"


def _is_literal(value: str) -> bool:
    """Whether a quoted value is neither a stand-in, such as `<pad>` or `${TOKEN}`, nor the folder in `PWD`."""
    return not contains(f"{_PLACEHOLDER}|{_FOLDER}", value)


def _is_value(word: str) -> bool:
    """Whether an unquoted word is the secret itself, and not the code that fetches it."""
    is_scheme = contains(f"^{_SCHEME}$", f"{word} ")
    return _is_literal(word) and not is_scheme and not contains(_CODE, word)


def _is_random(value: str) -> bool:
    """Whether letters and digits are mixed as in a key, and not as in a name such as `conv2d_12.w_0`."""
    return contains(r"[A-Za-z0-9]{8}", value) and contains(r"\d{5}|(?:[A-Za-z]\d.*){3}|(?:[a-z][A-Z]{2}.*){2}", value)


class _Shape(NamedTuple):
    """One way to write a secret. The pattern's group is the secret, if it passes `test`."""

    source: str
    test: Callable[[str], bool] = _is_literal


_SHAPES = {
    "prefixed token": _Shape(rf"(?:\b|_|%[0-9A-F]{{2}})({_PREFIXED})"),
    "private key": _Shape(r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\w+/=\s:,]|\\[rn]|\b-\b)*)"),
    "in single quotes": _Shape(rf"{_NAME}{_ASSIGNS}[bruf]?\\?['‘](?:{_SCHEME})?([^'’\n]{{3,}}[^'’\n\\])"),
    "in double quotes": _Shape(rf'{_NAME}{_ASSIGNS}[bruf]?\\?["“`](?:{_SCHEME})?([^"”`\n]{{3,}}[^"”`\n\\])'),
    "bare key": _Shape(rf"{_NAME}{_ASSIGNS}(?:{_SCHEME})?({_PARAMETER}{{4,}})", _is_value),
    # Outside an address's query, a password may hold any mark.
    "bare password": _Shape(rf"(?:^|[^?&\w])\w*(?:{_PASSWORD}){_ASSIGNS}({_WORD}{{3,}}{_PARAMETER})", _is_value),
    "random value": _Shape(rf"(?:{_NAME}|{_MAYBE_KEY}){_PRECEDES}(?:{_OPENS})?([\w+%=-][\w+%=/.-]{{9,}})", _is_random),
    "option": _Shape(rf"(?i:--[\w-]*(?:password|passwd|token|secret|key)|--[as]k) +(?:{_QUOTE})?(\w{_WORD}{{5,}})"),
    "short option": _Shape(
        rf"(?:\b(?:sshpass|docker login)(?: -u \S+)? -p ?|\bmysql(?: -[uhP] ?\S+)* -p|\bredis-cli(?: -[hp] \S+)* -a )"
        rf"(?:{_QUOTE})?({_WORD}+)"
    ),
    "bearer": _Shape(rf"(?i:\bbearer) +({_PARAMETER}{{6,}})"),
    "cookie": _Shape(rf"(?i:cookie){_ASSIGNS}(?:{_OPENS})?([\w.-]+=[^\n\"']+)"),
    "element": _Shape(rf"<\w*{_NAME}>([^<\n]+)</"),
    "user and password": _Shape(rf"(?i:auth) ?=? ?[(\[]{_OPENS}[^\"'\n]*{_QUOTE}, ?{_OPENS}([^\"'\n]+)"),
    "curl's user": _Shape(rf" (?:-u|--user) +(?:{_QUOTE})?[A-Za-z][\w.@-]+:({_WORD}{{4,}})"),
    "password in an address": _Shape(r"://[^\s/:]*:([^\s/]+)@"),
    "token in an address": _Shape(r"://([^\s/:@]{16,})(?::[\w-]*)?@"),
    "webhook": _Shape(r"(?:hooks\.slack\.com/services/|/api/webhooks/|/bot/v2/hook/|telegram\.org/bot)([\w/:-]{16,})"),
}
_ANY_SHAPE = Scanner({name: shape.source for name, shape in _SHAPES.items()})


def secret_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and the end of each secret, in no order. They may overlap."""
    for name in _ANY_SHAPE.names(text):
        shape = _SHAPES[name]
        for match in pattern(shape.source).finditer(text):
            if shape.test(match[1]):
                yield match.start(1), match.end(1)
