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
    """What one of our comments is. Keys may be added within a version: a reader skips those that it does not know."""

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

    @property
    def answers_command(self) -> bool:
        return self.command_id is not None

    @property
    def is_about_the_bot(self) -> bool:
        return self.outcome in ("off", "broken_config")

    @property
    def only_asked(self) -> bool:
        """Whether the comment is, or was until it was withdrawn, a question and no answer."""
        return self.asked and self.outcome != "answer"

    @property
    def named_a_finding(self) -> bool:
        """Whether the comment is, or was until it was withdrawn, an answer."""
        if self.outcome == "withdrawn":
            return not self.asked
        return self.outcome == "answer"


def command_occasion(comment_id: int) -> str:
    return f"{_COMMAND}{comment_id}"


def digest(text: str) -> str:
    """A short hash of a text. It ignores white space, which GitHub may change."""
    return sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def sign(text: str, marker: Marker) -> str:
    """A comment's body: its text, then its marker."""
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
    """A comment's text and its marker's line. A maintainer who edits our comment may well write below the marker."""
    before, start, rest = body.rpartition("\n<!-- paddle-triage:")
    if not start:
        return body, ""
    line, _, after = rest.partition("\n")
    return (before + after).strip(), encodable((start + line).strip())
