"""Find every place where a report mentions a fact of its environment."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from bot.patterns import Scanner, contains, pattern, replace_all
from bot.report import data
from bot.report.environment.gpus import find_gpus, name_pattern
from bot.report.environment.listings import listed_packages
from bot.report.environment.patterns import FactPattern, Weight, fact_patterns
from bot.report.environment.weighing import weigh
from bot.report.text.lines import BLANK, Line
from bot.report.text.log_syntax import LOCATION

LONGEST_LINE = 1000
# A log repeats itself, so each pattern is followed on this many lines only.
_MOST_GPU_LINES = 400
_MOST_PACKAGE_LINES = 400
_MOST_LOOSE_LINES = 40
_MOST_EXACT_LINES = 6
_LABEL_ALONE = r"(?i)(?:版本号?|version)\W*$|(?:操作系统|cuda|cudnn|python|paddle)\W*:\W*$|^Name: \S+$|__version__\)?$"
_VALUE_ALONE = r"^(?:Version: |['v]?\d+\.\d)"
# No versions: an address, a device such as cuda:0, an environment's name in a prompt, and the package `paddle`.
_LOOK_ALIKES = r"https?://\S+|cuda:\d(?:$|[^\d.])|^[\s`]*\(\w[\w.-]*\) |install paddle==\S+"
# `#include` is no comment.
_COMMENT_OR_BRANCH = r"^\s*(?:#(?:$|[^i]|i[^n])|(?:el)?if\b)"
# A build's summary names the runtime that FastDeploy bundles, not an installed Paddle.
_BUNDLED = r"^-- +Paddle Inference version"
_COMMENTED_SETTING = r"^\s*[a-z_]+(?::| =) \S+ +#"
_CALL_OR_ASSIGNMENT = r"\w[=(\[]"
_DEVICE_LIST_ROW = r"^GPU \d+: |^\|\s+\d+\s"


class Mention(NamedTuple):
    """A fact's value, the line where it stands, and how much it counts there."""

    value: str
    weight: Weight
    line: Line

    @property
    def origin(self) -> str:
        return self.line.text.strip()[:200]

    @property
    def is_passing(self) -> bool:
        """Whether it is in no field and no log. In a question with no code, such a version is not the reporter's."""
        return self.weight < Weight.FIELD and self.line.role != "log"


Mentions = defaultdict[str, list[Mention]]


@cache
def _scanner() -> Scanner:
    sources = {name: fact_pattern.source for name, (_, fact_pattern) in fact_patterns().items()}
    return Scanner(sources | {"gpu_model": name_pattern()})


def find_mentions(lines: list[Line], *, is_own_run: bool) -> Mentions:
    """The mentions of each fact, in the order of the lines."""
    mentions: Mentions = defaultdict(list)
    followed: Counter[str] = Counter()
    # The suites and products that count already. They are named on line after line, and weighing each is costly.
    known: set[str] = set()
    patterns, scanner = fact_patterns(), _scanner()
    for line, text in _distinct_texts(lines):
        for name in scanner.names(text):
            if name == "gpu_model":
                followed[name] += 1
                if followed[name] <= _MOST_GPU_LINES:
                    mentions[name] += _gpu_mentions(line, text)
                continue
            fact, fact_pattern = patterns[name]
            if fact_pattern.is_loose and (_is_output(line) or f"{fact} {fact_pattern.value}" in known):
                continue
            followed[name] += 1
            if followed[name] > _most_lines(fact, fact_pattern, line):
                continue
            for mention in _pattern_mentions(fact, fact_pattern, line, text, known):
                mentions[fact].append(mention)
                if fact in ("suite", "product") and (is_own_run or not mention.is_passing):
                    known.add(f"{fact} {mention.value}")
    if listed := list(_listed_mentions(lines)):
        mentions["package"] += listed
    return mentions


def _listed_mentions(lines: list[Line]) -> Iterator[Mention]:
    for name, version in listed_packages("\n".join(line.text for line in lines if line.text)):
        if value := _normalize("package", name, version):
            yield Mention(value, Weight.FIELD, BLANK)


def _is_output(line: Line) -> bool:
    return line.role == "log" or line.in_error


def _most_lines(fact: str, fact_pattern: FactPattern, line: Line) -> int:
    if fact == "package":
        return _MOST_PACKAGE_LINES
    if fact_pattern.is_loose or line.role == "prose":
        return _MOST_LOOSE_LINES
    return _MOST_EXACT_LINES


def _distinct_texts(lines: list[Line]) -> Iterator[tuple[Line, str]]:
    """Each distinct line, with its text in plain characters."""
    filled = [line for line in lines if line.role != "blank" and not _is_cpp_frame(line)]
    seen = set()
    for line, following in zip(filled, [*filled[1:], None], strict=False):
        text = line.text[:LONGEST_LINE]
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text)[:LONGEST_LINE]
        if following and line.role != "log":
            text = _with_value_below(text, following)
        # Of a Python frame, only the folders tell of the machine.
        is_frame = line.in_error and text.lstrip().startswith('File "')
        key = text.replace("\\", "/").rpartition("/")[0] if is_frame else text
        if key not in seen:
            seen.add(key)
            if about_run := _about_this_run(line, text):
                yield line, about_run


def _about_this_run(line: Line, text: str) -> str:
    """A line without what it says of other machines and of other ways to run."""
    if line.role == "code" and contains(_COMMENT_OR_BRANCH, text):
        return ""
    if text.startswith("--") and contains(_BUNDLED, text):
        return ""
    if " #" in text and contains(_COMMENTED_SETTING, text):
        text = text.partition(" #")[0]
    # Paddle's sources lie on the machine that built it.
    return replace_all(LOCATION, text) if "at " in text else text


def _is_cpp_frame(line: Line) -> bool:
    """Whether this is a step of a C++ stack: most of a log's text, full of "paddle" and "cuda", and never a fact."""
    return line.in_error and line.text[0].isdigit() and "::" in line.text


def _with_value_below(text: str, following: Line) -> str:
    """A label that is alone on its line, joined to its value on the next."""
    value = following.text[:80].strip()
    if contains(_VALUE_ALONE, value) and contains(_LABEL_ALONE, text):
        return f"{text} {value}"
    return text


def _pattern_mentions(
    fact: str, fact_pattern: FactPattern, line: Line, text: str, known: set[str]
) -> Iterator[Mention]:
    if fact_pattern.value and not fact_pattern.is_loose and line.role != "prose":
        # Neither the value nor the weight depends on where it stands.
        yield Mention(fact_pattern.value, fact_pattern.weight, line)
        return
    if fact_pattern.is_loose or fact == "suite":
        text = replace_all(_LOOK_ALIKES, text, " ")
    for match in pattern(fact_pattern.source).finditer(text):
        groups = {index: group for index, group in enumerate(match.groups(), 1) if group}
        value = fact_pattern.value or _normalize(fact, *groups.values())
        if not value or (fact_pattern.is_loose and f"{fact} {value}" in known):
            continue
        # The sentence is judged from where the value ends: the last group, or else the whole match.
        end = match.end(max(groups, default=0))
        if weight := _weight(fact, fact_pattern, line, text, end):
            yield Mention(value, weight, line)


def _weight(fact: str, fact_pattern: FactPattern, line: Line, text: str, end: int) -> Weight | None:
    if fact_pattern.is_loose:
        return weigh(fact, line, text, end)
    if line.role != "prose" or fact_pattern.weight > Weight.COMMAND:
        return fact_pattern.weight
    # The sentence around a command or a path can only lower its weight.
    weight = weigh(fact, line, text, end)
    if weight is None:
        # What works and what fails are seldom on two systems, where the reporter gives a path.
        return Weight.HINTED if fact == "os" else None
    return min(weight, fact_pattern.weight)


def _gpu_mentions(line: Line, text: str) -> Iterator[Mention]:
    is_statement = line.role != "prose" and contains(_CALL_OR_ASSIGNMENT, text)
    is_machine_text = _is_output(line) or is_statement
    text = replace_all(_LOOK_ALIKES, text, " ")
    for name, end in find_gpus(text, needs_vendor=is_machine_text):
        # A list of devices shows the cards that are present; the reporter knows which was used.
        if is_machine_text or contains(_DEVICE_LIST_ROW, text):
            yield Mention(name, Weight.COMMAND, line)
        elif weight := weigh("gpu_model", line, text, end):
            yield Mention(name, weight, line)


def _normalize(fact: str, value: str, *more: str) -> str | None:
    """A value as the report's JSON spells it. The version of a suite or a package follows its name."""
    if fact.startswith("suite"):
        return " ".join([_suite_of(value), *more])
    if fact == "package":
        version = _version(more[0])
        return version and f"{canonicalize_name(value)} {version}"
    if fact == "paddle_version":
        return _paddle_version(value)
    if fact == "device":
        return value.lower()
    if "." in value:
        return value
    if fact == "python_version":
        return f"{value[0]}.{value[1:]}"
    if fact in ("compute_capability", "wheel_cuda_version"):
        return f"{value[:-1]}.{value[-1]}"
    return value


def _suite_of(name: str) -> str:
    package = "".join(filter(str.isalnum, name.lower()))
    return data.suites().by_package.get(package, "")


def _paddle_version(text: str) -> str | None:
    if text.lower() in ("develop", "dev", "0.0.0"):
        return "develop"
    # No series has two digits, so "2.61" has lost a dot.
    if contains(r"^[1-3]\.[1-9]\d$", text):
        text = f"{text[:3]}.{text[3]}"
    return _version(text)


def _version(text: str) -> str | None:
    try:
        return str(Version(text.replace(" ", "")))
    except InvalidVersion:
        return None
