"""The hidden lines of our comments. The last one says what the comment answered."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from hashlib import sha256

from pydantic import TypeAdapter

from bot.base import Frozen
from bot.diagnosis.model import IN_DOCS, Review
from bot.diagnosis.related import RelatedThread
from bot.diagnosis.section import Section
from bot.patterns import contains, encodable, pattern

VERSION = 2
ISSUE = "issue"
FOLLOW_UP = "follow-up"
INBOX = "inbox"
_COMMAND = "command-"
_MARKER = r"<!-- paddle-triage:v(\d{1,4})((?: [a-z-]+=[^\s>]+)*) -->"
# Our first line. A workflow that repeats a stranger's text has words of its own in front of it.
_OPENING = "<!-- paddle-triage -->"
# How comments began before there was such a line: with a title in bold, a question or a notice.
_EARLIER_OPENINGS = (
    r"^(?:\*\*[^\n]+?\*\*(?:\r?\n| \(|（)"
    r"|\*\*(?:Please add the error as text\.|No known error\.|请以文本形式补充报错信息。|未匹配到已知报错。)\*\*"
    r"|This automatic reply was|A maintainer marked this|Automatic diagnosis is off|I cannot diagnose|Put a command at"
    r"|这条自动回复已撤回|维护者认为这条自动回复|已(?:关闭|停止)本 issue"
    r"|`\.github/paddle-triage\.toml` 有误|命令请写在行首)"
)
_LINKS = TypeAdapter(tuple[RelatedThread, ...])
_DOCS = TypeAdapter(tuple[Section, ...])


class Marker(Frozen):
    """What one of our comments is. Keys may be added within a version: a reader skips those that it does not know."""

    version: int = VERSION
    # `issue`, `follow-up`, or `command-` and the id of that comment. See also `replacement_occasion`.
    occasion: str = ""
    # `answer`, `ask`, `related`, `unknown`, or a notice: `withdrawn`, `off`, `usage`, `broken_config`, `inbox`.
    outcome: str = ""
    # Of the text above the marker, as we wrote it.
    digest: str = ""
    # The leading finding of an answer.
    rule: str = ""
    # The comment asked for more, and so a follow-up may come.
    asked: bool = False
    # Its follow-up has been posted.
    followed: bool = False
    # The digest of the pictures' addresses, if the error was read from them.
    pictures: str = ""
    # It is about a log that came with the command, not about the issue's.
    log: bool = False
    # A maintainer chose the rule.
    canned: bool = False
    # The digest of the error or title for which earlier threads were looked up.
    topic: str = ""
    # The earlier threads that it links to; see `encode_links`.
    links: str = ""
    # The sections that it links to; see `encode_docs`.
    docs: str = ""
    # The rule's id, or `ask`, that a model's review kept out of it.
    dropped: str = ""
    # The thread whose saved answer it links to first, or did until it was withdrawn, as OWNER/REPO#NUMBER.
    saved: str = ""
    # On the inbox issue: the keys of the rising problems that have been announced, with commas between.
    announced: str = ""
    # The `subject` of a comment before it was withdrawn.
    was: str = ""
    # The maintainers who called it wrong, with commas between.
    wrong: str = ""
    # It was withdrawn, and a new comment took its place.
    replaced: bool = False

    @property
    def command_id(self) -> int | None:
        number = self.occasion.removeprefix(_COMMAND).partition(".")[0]
        return int(number) if number.isascii() and number.isdigit() else None

    @property
    def answers_command(self) -> bool:
        return self.command_id is not None

    @property
    def is_about_the_bot(self) -> bool:
        return self.outcome in ("off", "usage", "broken_config", INBOX)

    @property
    def only_asked(self) -> bool:
        """Whether the comment is, or was until it was withdrawn, a question and no answer."""
        return self.asked and self.outcome != "answer"

    @property
    def subject(self) -> str:
        """What it offers, or did until it was withdrawn: a rule's id, `ask`, `related`, `in-docs`, or nothing."""
        if self.outcome == "related" and self.docs:
            return IN_DOCS
        if self.outcome in ("ask", "related"):
            return self.outcome
        return self.rule or self.was

    @property
    def says(self) -> str:
        """Its subject, unless it was withdrawn."""
        return "" if self.outcome == "withdrawn" else self.subject

    @property
    def named_a_finding(self) -> bool:
        """Whether the comment is, or was until it was withdrawn, a rule's answer."""
        if self.outcome == "withdrawn":
            return not self.asked
        return self.outcome == "answer"

    @property
    def called_wrong_by(self) -> list[str]:
        return self.wrong.split(",") if self.wrong else []

    @property
    def shows_sure_link(self) -> bool:
        return self.outcome != "withdrawn" and any(thread.sure for thread in self.linked_threads)

    @property
    def linked_threads(self) -> tuple[RelatedThread, ...]:
        try:
            return _LINKS.validate_json(urlsafe_b64decode(self.links))
        except ValueError:  # There are none, or a person's edit of the comment has damaged them.
            return ()

    @property
    def review(self) -> Review:
        """The verdict under which the comment stays as it is, whether or not a model gave one."""
        try:
            sections = _DOCS.validate_json(urlsafe_b64decode(self.docs))
        except ValueError:
            sections = ()
        sure = tuple(link.key for link in self.linked_threads if link.sure)
        return Review(subject=self.dropped, threads=sure, sections=sections)

    def has_topic(self, topic: str) -> bool:
        """A marker that names none keeps its links whatever the issue is about."""
        return self.topic in ("", topic)


def encode_docs(sections: Sequence[Section]) -> str:
    return urlsafe_b64encode(_DOCS.dump_json(tuple(sections))).decode() if sections else ""


def encode_links(threads: Sequence[RelatedThread]) -> str:
    """All that a reply shows of these threads, so that it can be written again without the index."""
    if not threads:
        return ""
    shown = _LINKS.dump_json(tuple(threads), exclude={"__all__": {"reasons"}}, exclude_defaults=True)
    return urlsafe_b64encode(shown).decode()


def command_occasion(comment_id: int) -> str:
    return f"{_COMMAND}{comment_id}"


def replacement_occasion(occasion: str, comment_id: int) -> str:
    """The occasion of a comment that takes the place of one of ours."""
    return f"{occasion.partition('.')[0]}.{comment_id}"


def digest(text: str) -> str:
    """A short hash of a text. It ignores white space, which GitHub may change."""
    return sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def sign(text: str, marker: Marker) -> str:
    """A comment's body: its opening line, its text, then its marker."""
    fields = marker.model_dump(exclude={"version"}, exclude_defaults=True)
    pairs = "".join(f" {key}={'yes' if value is True else value}" for key, value in fields.items())
    return f"{_OPENING}\n{text}\n\n<!-- paddle-triage:v{marker.version}{pairs} -->"


def read_marker(body: str) -> Marker | None:
    """The last marker that has a line to itself. Anyone can paste one: it counts only with our login."""
    match = pattern(_MARKER).fullmatch(_split(body)[1])
    if not match:
        return None
    known: dict[str, object] = {}
    for pair in match[2].split():
        key, _, value = pair.partition("=")
        if field := Marker.model_fields.get(key):
            known[key] = value == "yes" if field.annotation is bool else value
    return Marker.model_validate(known | {"version": int(match[1])})


def has_opening(body: str) -> bool:
    return body.startswith(_OPENING)


def has_earlier_opening(body: str) -> bool:
    return contains(_EARLIER_OPENINGS, body)


def without_marker(body: str) -> str:
    return _split(body)[0]


def _split(body: str) -> tuple[str, str]:
    """A comment's text and its marker's line. A maintainer who edits our comment may well write below the marker."""
    before, start, rest = body.rpartition("\n<!-- paddle-triage:")
    if not start:
        return body, ""
    line, _, after = rest.partition("\n")
    return (before + after).removeprefix(_OPENING).strip(), encodable((start + line).strip())
