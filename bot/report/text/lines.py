"""Split a text into lines, and tell the form's wording, the reporter's prose, code and logs apart."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from bot.patterns import Scanner, any_of, contains, pattern, replace_all
from bot.report import data
from bot.report.forms import PADDLE_FORMS, Form
from bot.report.text.cleanup import ATTACHMENT
from bot.report.text.log_syntax import (
    BEFORE_LEVEL,
    COMMENT,
    CPP_FRAME,
    DATE,
    GLOG,
    PYTHON_FRAME,
    STACK_HEADER,
    TIME,
    VOICE,
)
from bot.report.text.prefixes import without_prefixes
from bot.report.text.wrapping import unwrap

Role = Literal["blank", "prose", "code", "log"]
Section = Literal["environment", "prose", "request", "other"]

# The prefixes that are known without being repeated: time stamps, ranks and line numbers.
_LINE_PREFIX = any_of(
    [
        rf"\[(?:{DATE}[T ])?{TIME}\]:? ?",
        rf"(?:{DATE}[T ])?{TIME}(?: [\w.-]+ [\w.-]+\[\d+\]:| std(?:out|err) F| \|)?:? ?",
        r"\[(?:rank ?\d+|default\d+|\d+,\d+|worker[ -]?\d+)\](?:<std(?:out|err)>)?: ?",
        r"\([\w .-]*pid=\d+[^()]*\) ",
        r"[a-z][\w.-]*[-_]\d+ +\| ?",
        r"#\d+ \d+\.\d+ |\d{1,6} [|│] |\d{3,5}: ",
        r"E {3}",
    ]
)
_QUOTE = r"^ {0,3}(?:> ?)+"
_FENCE = r"^\s*(?:`{3,}|~{3}|'{3})[\w+#-]*\s*$|^\s*`{1,2}\s*$"
# Where a line break belongs, in a log that lost them.
_BREAK = rf"(?:C\+\+ )?(?:{STACK_HEADER})|{PYTHON_FRAME}|\s{CPP_FRAME}"

# Three passes and not one: together, these patterns have several times the states that they have apart.
_TRAITS = Scanner(
    {
        "prefix": rf"^\s*{_LINE_PREFIX}",
        "fence": _FENCE,
        "ticks": "```",
        "collapsed": rf"[^\s+].*(?:{_BREAK})|(?:{STACK_HEADER})\s*\S",
        "heading": r"^#{1,6} +\S",
        "log": any_of(
            [
                rf"^\W*(?:C\+\+ )?(?:{STACK_HEADER})|Traceback \(most",
                r"^\W*File [\"“~/<A-Z]|^\s*Cell In ?\[|^\S+\.py[co]? in \S|^<ipython-input",
                r"^\s*(?:#?\d+ +0x|@ +0x|PC: @|\d+ +[^\p{Han}]*::|-+> *\d+ |\*\*\* [A-Z])",
                rf"^\W*{GLOG}\d\d:\d\d|^\W*\[[IWEF] +\d+/ ?\d+ ",
                r"^(?:[\d:. -]+ )?[VDIWEA][ /][\w.-]+(?:\( *\d+\))? *: ",
                rf"{BEFORE_LEVEL}(?:INFO|DEBUG|WARN(?:ING)?|ERROR|CRITICAL)\b",
                r"(?:^[^\p{Han}]*|:\d+: )\w+Warning: |^\s*\[(?:Hint|Advise|operator|TimeInfo|SignalInfo)\b",
                r"^\s*(?:\[ *\d+%\]|-- [A-Z]|make(?:\[\d+\])?: |\+[-=]{9})|\d+%\|",
                r"^\s*(?:Collecting|Downloading|Requirement already|Using cached|Creating model|Using official"
                r"|Looking in):? ",
                r"^usage: \w|^[\w.-]+: error: argument ",
                r"^\s*- (?:Linux|Windows|Mac ?OS): set ",
                r"\bNCCL (?:INFO|WARN) ",
                r"^Exception (?:in thread|ignored in)|^Warning:|^API \"paddle\.|^ +Reason: ",
                r"^(?:Running verify |PaddlePaddle (?:works|is installed)|Type \"help\"|\[(?:GCC|Clang|MSC) )",
                r"^\s*No stack trace in paddle",
                r"^\s*(?:/[\w.+-]+){3,}[^\p{Han}]*$|^\s*[A-Za-z]:\\\S+",
            ]
        ),
    }
)
_CODE = any_of(
    [
        r"^\W*(?:import [\w.]+(?: as \w+|, .*)?\W*$|from [\w.]+ import |def \w+\(|class \w+[(:]|@\w+\.\w"
        r"|#include)",
        r"^\s*(?:(?:for|with|if|elif|while|try|else|except)\b[^\p{Han}]*:$|(?:return|raise|assert|yield)\b)",
        r"^[\s`]*[A-Za-z_][\w.\[\]'\", ]* ?[-+*]?= ?[^=\d\s][^\p{Han}]*(?:$|[\"'#])"
        r"|^[\s`]*[\w.]+\([^\p{Han}]*(?:$|[\"'#])",
        r"^[\s`]*(?:>>> |\$ |[!%]\w|\([\w.-]+\) \S*[@$>#➜]|\[?\w+@[\w.-]+[: ]|λ |PS [A-Z]:)",
        r"^[\s`]*(?:sudo )?(?:python[\d.]* +(?:-\w|\S+\.py)"
        r"|(?:pip3?|conda|uv|apt|apt-get|yum) (?:install|pip|list|show) )",
        r"^[\s`]*(?:export \w+=|docker (?:run|pull|exec) |cmake \.|git clone |(?:ba)?sh \S+\.sh"
        r"|--?[A-Za-z][\w-]+=|--\w)",
        r"^\s*[|│].*[|│]$",
        r"^\s*(?:[\"'][^\"']*[\"']\s*[:,)]|[\])}{^~]+[,;]?$)",
    ]
)
_SPEECH = Scanner(
    {
        # Chinese outside a string or a comment.
        "han": r"^[^\"'#]*(?:^|[^/\\\"'#\p{Han}])\p{Han}{2}",
        "voice": VOICE,
        # A sentence that has code in it: it opens with plain words, or closes with them.
        "sentence": r"^[A-Z][a-z]*(?: [a-z]+){2} |^[^#]*(?: [a-z]+){3}\.$|^[^#/]*[\"'`] ?\p{Han}{3}[^\"']*$",
        # Programs advise in whole sentences too.
        "advice": r"^(?:You|Please) ",
    }
)


class Line(NamedTuple):
    """One line. `words` is the part of it that is the reporter's own prose."""

    text: str
    role: Role
    words: str = ""
    section: Section = "other"
    is_title: bool = False
    in_error: bool = False
    # What a blank line is in place of.
    stands_for: Literal["gap", "fence", "attachment"] = "gap"
    # How often it was printed in a row.
    copies: int = 1

    @property
    def is_pasted(self) -> bool:
        """Whether it is code or output, and not something that the reporter says."""
        return self.role in ("code", "log") or self.text[:1] == "`" == self.text[-1:]


BLANK = Line("", "blank")
_AT_FENCE = Line("", "blank", stands_for="fence")
_AT_ATTACHMENT = Line("", "blank", stands_for="attachment")


@cache
def _headings() -> Scanner:
    forms = data.forms()
    sources = {
        "request": forms.request_headings,
        "prose": forms.prose_headings,
        "environment": forms.environment_headings,
        "other": forms.other_headings,
    }
    return Scanner({name: "(?i)" + any_of(parts) for name, parts in sources.items()})


def title_line(title: str) -> Line:
    """A title, without the tag that a form puts before it."""
    text = replace_all(
        r"(?i)^\[(?:bug|question)\]:? *|Error Message Summary:[ -]*", " ".join(title.replace(ATTACHMENT, "").split())
    )
    return Line(text, "prose", text, is_title=True) if text else BLANK


def read_lines(text: str, *, is_comment: bool = False, form: Form = PADDLE_FORMS) -> list[Line]:
    """The lines of a cleaned text. One blank line stands for each run of gaps, fences, pictures and form."""
    raw = text.split("\n")
    if is_comment:
        raw = [line for line in raw if not _is_borrowed(line)]
    reader = _Reader(form)
    lines = [BLANK]
    previous = None
    for line, had_prefix in without_prefixes(unwrap([_unquoted(line) for line in raw])):
        # Workers and retries print a line again and again; only a fence means something each time.
        if line == previous and not line.lstrip().startswith(("```", "~~~")):
            if lines[-1].text:
                lines[-1] = lines[-1]._replace(copies=lines[-1].copies + 1)
            continue
        previous = line
        for piece in reader.read(line, had_prefix):
            if piece.text or lines[-1].text:
                lines.append(piece)
            elif piece is not BLANK and lines[-1] is not _AT_ATTACHMENT:
                lines[-1] = piece
    return _with_bare_messages_as_log(lines)


def _with_bare_messages_as_log(lines: list[Line]) -> list[Line]:
    """Some loggers print a message with no level or time. It follows a line of log directly, and more log follows."""
    marked = list(lines)
    for position, (before, line) in enumerate(pairwise(lines), 1):
        if before.role != "log" or line.role != "prose":
            continue
        following = next((later for later in lines[position + 1 : position + 3] if later is not BLANK), BLANK)
        if following.role == "log" and _may_be_printed(line.text):
            marked[position] = Line(line.text, "log", section=line.section)
    return marked


def _may_be_printed(text: str) -> bool:
    return text.isascii() and not text.endswith(":") and not contains(VOICE, text)


def _is_borrowed(line: str) -> bool:
    """Whether a comment's line is a command, or someone else's prose in a quote, such as our own advice."""
    if line.startswith(">"):
        traits = _TRAITS.names(_unquoted(line))
        return "log" not in traits and not contains(r"^[>\s]*[\w.]*(?:Error|EnforceNotMet): ", line)
    return line.lstrip().startswith("/diagnose")


def _unquoted(line: str) -> str:
    if ">" not in line[:4] or line.lstrip().startswith(">>>"):
        return line
    # The prompt of Python's shell is not a quote, even inside one.
    before, prompt, after = line.partition(">>> ")
    return replace_all(_QUOTE, before) + prompt + after


class _Reader:
    """Keeps what one line means for the next: an open fence, and the form's current field."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self.fenced = False
        self.section: Section = "other"

    def read(self, text: str, stamped: bool) -> list[Line]:
        text = text.rstrip()
        if not text:
            return [BLANK]
        traits = _TRAITS.names(text)
        if "prefix" in traits:
            stamped = True
            text = replace_all(rf"^\s*(?:{_LINE_PREFIX})+", text)
            traits = _TRAITS.names(text)
        if text == ATTACHMENT:
            return [_AT_ATTACHMENT]
        if "fence" in traits:
            # One or two backticks on a line of their own open nothing.
            if len(text.strip()) > 2:
                self.fenced = not self.fenced
            return [_AT_FENCE]
        if "ticks" not in traits and "collapsed" not in traits:
            return [self._line(text, traits, stamped)]
        lines = [self._line(piece, _TRAITS.names(piece), stamped) for piece in _pieces(text.replace("```", " "))]
        if text.count("```") % 2:
            self.fenced = not self.fenced
        return lines

    def _line(self, text: str, traits: list[str], stamped: bool) -> Line:
        text = text.rstrip()
        if not text:
            return BLANK
        if "heading" in traits and self._enters_field(text):
            return BLANK
        if "log" in traits:
            return Line(text, "log", section=self.section)
        if self.fenced and not stamped and _is_commented_code(text):
            return Line(text, "code", section=self.section)
        speech = _SPEECH.names(text)
        is_sentence = "sentence" in speech and "advice" not in speech
        is_said = "voice" in speech or (is_sentence and not self.fenced)
        if not is_said and contains(_CODE, text):
            return Line(text, "code", section=self.section)
        is_spoken = "voice" in speech or ("han" in speech and not text.lstrip().startswith("//"))
        if stamped and not is_spoken:
            return Line(text, "log", section=self.section)
        return self._unmarked_line(text, is_spoken)

    def _unmarked_line(self, text: str, is_spoken: bool) -> Line:
        """A line that does not show by itself what it is: the form's, code by its place, or else prose."""
        text, words = self.form.remove_from(text)
        if not any(map(str.isalnum, text)):
            return BLANK
        is_set_off = self.fenced or text.startswith("    ")
        if is_set_off and not is_spoken and self.section != "prose":
            return Line(text, "code", section=self.section)
        return Line(text, "prose", words, self.section)

    def _enters_field(self, heading: str) -> bool:
        """Whether this is a form's heading, and not the reporter's own or a comment in code."""
        name = heading.lstrip("# ")
        kinds = _headings().names(name) if len(name) < 80 else []
        of_form = heading.startswith("##") and any(kind != "environment" for kind in kinds)
        if self.fenced and not of_form:
            return False
        # A form's heading ends a fence that the reporter left open.
        self.fenced = False
        sections: tuple[Section, ...] = ("request", "prose", "environment")
        self.section = next((section for section in sections if section in kinds), "other")
        return of_form


def _is_commented_code(text: str) -> bool:
    """Whether a line has a comment, and no one speaks outside it."""
    return contains(COMMENT, text) and not _SPEECH.names(replace_all(COMMENT, text))


def _pieces(text: str) -> Iterator[str]:
    """The lines that a collapsed traceback once had."""
    start = 0
    for match in pattern(_BREAK).finditer(text):
        yield text[start : match.start()]
        start = match.start()
        if match[0][0].isupper() and not match[0].startswith("File"):
            yield match[0]
            start = match.end()
    yield text[start:]
