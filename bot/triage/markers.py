"""The hidden last line of our comments, which says what each one answered."""

from hashlib import sha256

from bot.base import Frozen
from bot.patterns import encodable, pattern

VERSION = 1
ISSUE = "issue"
FOLLOW_UP = "follow-up"
_COMMAND = "command-"
_MARKER = r"<!-- paddle-triage:v(\d{1,4})((?: [a-z-]+=[^\s>]+)*) -->"


class Marker(Frozen):
    """Keys may be added within a version: a reader skips those that it does not know."""

    version: int = VERSION
    # `issue`, `follow-up`, or `command-` and the id of that comment.
    occasion: str = ""
    # `answer`, `ask`, `unknown`, or a notice: `withdrawn`, `off`, `broken_config`.
    outcome: str = ""
    # Of the text above the marker, as we wrote it.
    digest: str = ""
    # The leading finding of an answer.
    rule: str = ""
    # The comment asked for more, and so a follow-up may come.
    asked: bool = False
    # The digest of the pictures' addresses, if the error was read from them.
    pictures: str = ""
    # It is about a log that came with the command, not about the issue's.
    log: bool = False

    @property
    def command_id(self) -> int | None:
        number = self.occasion.removeprefix(_COMMAND)
        return int(number) if number.isascii() and number.isdigit() else None


def command_occasion(comment_id: int) -> str:
    return f"{_COMMAND}{comment_id}"


def digest(text: str) -> str:
    """Blind to white space, which GitHub may change."""
    return sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def sign(text: str, marker: Marker) -> str:
    """A comment's body."""
    fields = marker.model_dump(exclude={"version"}, exclude_defaults=True)
    pairs = "".join(f" {key}={'yes' if value is True else value}" for key, value in fields.items())
    return f"{text}\n\n<!-- paddle-triage:v{marker.version}{pairs} -->"


def read_marker(body: str) -> Marker | None:
    """The last marker that has a line to itself. Anyone can paste one: it counts only with our login."""
    match = pattern(_MARKER).fullmatch(_split(body)[1])
    if not match:
        return None
    fields = dict(pair.split("=", 1) for pair in match[2].split())
    known = {key: fields.get(key, "") for key in ("occasion", "outcome", "digest", "rule", "pictures")}
    return Marker(version=int(match[1]), asked=fields.get("asked") == "yes", log=fields.get("log") == "yes", **known)


def without_marker(body: str) -> str:
    return _split(body)[0]


def _split(body: str) -> tuple[str, str]:
    # A maintainer who edits our comment may well write below the marker.
    before, start, rest = body.rpartition("\n<!-- paddle-triage:")
    if not start:
        return body, ""
    line, _, after = rest.partition("\n")
    return (before + after).strip(), encodable((start + line).strip())
