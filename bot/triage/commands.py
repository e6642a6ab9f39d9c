"""Find `/diagnose` in a comment, where its writer meant it as a command, and read what it asks for."""

from functools import cache
from itertools import islice
from typing import Literal

import rtoml

from bot.base import RESPONSES, Frozen
from bot.patterns import contains, encodable, pattern
from bot.report.model import Language
from bot.report.replies import stances_of

NAME = "/diagnose"
_AT_LINE_START = r"(?im)(?:^|\r) {0,3}/diagnose\b"
_LINE = r"(?i)/diagnose([\s\x{3000}\x{a0}.。!！,，].*)?"
_PUNCTUATION = " .。!！,，:：;；"
_FIRST_WORD = r"^`?([\w-]+|\p{Han}+)`?"
_ONE_WORD = r"^[[:graph:]]{1,60}$"
# Chinese has no spaces, so a short run of it is taken for one word.
_ONE_CHINESE_WORD = r"^[\p{Han}？]{1,8}$"
# Other words after `help` are a plea with a report in it.
_HELP = r"^help(?:,? (?:me|please|谢谢))*$"
# The first clause without its courtesies, and the rest.
_CLAUSE = (
    r"(?i)^`?(.*?)`?(?: ?(?:please|thanks|it|this|now|answer|the bot|谢谢|吧|回复|机器人))*(?:$| ?[.。!！,，;；])(.*)"
)
_RUNS_ON = r"^wrong [a-z]"
_VERDICT = r"^wrong (?:answer|again|diagnosis|because|it|this|that|i)\b"
_MOST_COMMANDS = 10

Action = Literal["diagnose", "off", "help", "wrong", "save"]
_Meaning = Literal["diagnose", "off", "wrong", "save", "zh", "en", "both"]


class _Words(Frozen):
    """The content of `responses/reading/commands.toml`."""

    leading: dict[_Meaning, tuple[str, ...]]
    clause: dict[_Meaning, tuple[str, ...]]
    alone: dict[_Meaning, tuple[str, ...]]


class ParsedCommand(Frozen):
    """A command as it was written, whoever wrote it."""

    action: Action = "diagnose"
    language: Language | None = None
    # The first word after `/diagnose`, in lower case. It may be a rule's id.
    word: str = ""
    # The rest of the line: an error, or the writer's own words.
    text: str = ""
    # The comment's fenced text, to diagnose in place of the issue's.
    log: str | None = None
    # The comment has no other line of prose.
    only_line: bool = True
    # The clause goes on after `wrong`.
    runs_on: bool = False
    # One of the comment's commands is `save`, which may stand beside another.
    saves: bool = False

    @property
    def bare(self) -> bool:
        """Whether the comment says nothing else, and so is no reply to anyone."""
        return self.only_line and not self.text

    @property
    def heads_a_log(self) -> bool:
        """Whether `wrong` may be the first word of a report, as in "wrong shape error:" above a log."""
        return self.runs_on and (self.log is not None or not self.only_line)


def read_command(body: str) -> ParsedCommand | None:
    """The first command at the start of a line, outside quotes, code and HTML. Any other comes before `save`."""
    if NAME not in body.lower():
        return None
    body = encodable(body)
    if not contains(_AT_LINE_START, body):
        return None
    # Imported here so that a replay of an export with no commands loads no Markdown parser.
    from bot.triage.comment_text import prose_and_fences

    lines, fences = prose_and_fences(body)
    matches = islice(filter(None, map(pattern(_LINE).fullmatch, lines)), _MOST_COMMANDS)
    commands = [_read_arguments(match[1] or "") for match in matches]
    if not commands:
        return None
    first = next((command for command in commands if command.action != "save"), commands[0])
    saves = any(command.action == "save" for command in commands)
    log = "\n".join(fences) or None
    return first.model_copy(update={"log": log, "only_line": len(lines) == 1, "saves": saves})


def asks_to_be_saved(body: str) -> bool:
    """Whether a comment has the line `/diagnose save`, and something else that is worth a link."""
    command = read_command(body)
    return command is not None and command.saves and bool(without_command(body, command).strip())


def may_save(text: str) -> bool:
    """A test that is quick enough for a delivery's handler. It does not know quotes and code."""
    words = "|".join(_words().clause["save"])
    return contains(rf"(?i){NAME}[^\pL\n]*(?:{words})", encodable(text))


def without_command(body: str, command: ParsedCommand) -> str:
    """What a comment says besides its command, whose words are no part of a report."""
    lines = [line for line in body.splitlines() if not line.lstrip().lower().startswith(NAME)]
    return "\n".join([command.text, *lines] if command.text else lines)


def _read_arguments(arguments: str) -> ParsedCommand:
    arguments = " ".join(arguments.split()).lstrip(_PUNCTUATION)
    whole = arguments.rstrip(_PUNCTUATION).lower()
    if not whole:
        return ParsedCommand()
    match = pattern(_FIRST_WORD).match(whole)
    word = match[1] if match else ""
    if known := _known_words(arguments):
        meaning, rest = known
        command = _command(meaning, word, rest.lstrip(_PUNCTUATION))
        return command.model_copy(update={"runs_on": contains(_RUNS_ON, whole) and not contains(_VERDICT, whole)})
    if contains(_HELP, whole) or _is_one_word(whole):
        return ParsedCommand(action="help", word=word)
    return ParsedCommand(word=word, text=arguments)


def _known_words(arguments: str) -> tuple[_Meaning, str] | None:
    """What the first words mean, if they are a command's, and the text after them."""
    whole = arguments.rstrip(_PUNCTUATION).lower()
    for meaning, phrases in _words().alone.items():
        if whole.strip("`") in phrases:
            return meaning, ""
    for meaning, phrases in _words().leading.items():
        for phrase in phrases:
            if _begins_with(whole, phrase):
                return meaning, arguments[len(phrase) :]
    clause = pattern(_CLAUSE).match(arguments)
    for meaning, phrases in _words().clause.items():
        if clause and clause[1].lower() in phrases:
            return meaning, clause[2]
    return None


def _is_one_word(text: str) -> bool:
    if contains(_ONE_CHINESE_WORD, text):
        return "not_helped" not in stances_of(text)  # 还是不行 is as short as a word, and a whole sentence.
    return contains(_ONE_WORD, text)


def _begins_with(text: str, phrase: str) -> bool:
    """Whether `text` begins with the whole of `phrase`: `offline` is not `off`."""
    if not text.startswith(phrase):
        return False
    same_word = r"^[\w-]" if phrase.isascii() else r"^\p{Han}"
    return not contains(same_word, text[len(phrase) :])


def _command(meaning: _Meaning, word: str, text: str) -> ParsedCommand:
    match meaning:
        case "zh" | "en" | "both":
            return ParsedCommand(language=meaning, word=word, text=text)
        case _:
            return ParsedCommand(action=meaning, word=word, text=text)


@cache
def _words() -> _Words:
    return _Words.model_validate(rtoml.load(RESPONSES / "reading/commands.toml"))
