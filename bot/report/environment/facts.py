"""Collect every mention of a fact, and keep the heaviest."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from packaging.version import InvalidVersion, Version

from bot.patterns import PatternSet, contains, pattern, replace_all
from bot.report import data
from bot.report.environment.gpus import find_gpus, name_pattern
from bot.report.environment.patterns import FactPattern, Weight, ways
from bot.report.environment.weighing import weigh
from bot.report.errors.messages import LOCATION
from bot.report.lines import Line

_LONGEST_LINE = 1000
# A log repeats itself, so each way is followed on this many lines only.
_MOST_LOOSE_LINES, _MOST_EXACT_LINES = 40, 6
_LABEL_ALONE = r"(?i)(?:版本号?|version|操作系统|cuda|cudnn|python|paddle)\W*:\W*$|^Name: \S+$|__version__\)?$"
# No versions: numbers in an address, a device such as cuda:0, and the unrelated package called paddle.
_LOOK_ALIKES = r"https?://\S+|cuda:\d(?:$|[^\d.])|install paddle==\S+"


@dataclass(frozen=True, slots=True)
class Mention:
    """A value, the weight of the place where it stands, and that line."""

    value: str
    weight: Weight
    line: Line

    @property
    def origin(self) -> str:
        return self.line.text.strip()[:200]


@cache
def _scanner() -> PatternSet:
    return PatternSet([*(way.source for way in ways()), name_pattern()])


def read_facts(lines: list[Line], *, is_own_run: bool) -> tuple[dict[str, Mention], set[str]]:
    """The facts, by Environment's field names; and the names of all that are spoken of, decided or not."""
    mentions = _collect(lines)
    named = set(mentions)
    if not is_own_run:
        # In a question with no code, a version in passing is not the reporter's own.
        for found in mentions.values():
            found[:] = [each for each in found if each.weight >= Weight.FIELD or each.line.role == "log"]
    _move_drivers_cuda(mentions)
    suite = _suite(mentions.pop("suite", []), mentions.pop("suite_version", []))
    if suite:
        # "The develop branch", with no name, is then the suite's.
        mentions["paddle_version"] = [
            each for each in mentions["paddle_version"] if (each.value, each.weight) != ("develop", Weight.HINTED)
        ]
    if any(contains(r"(?i)wsl", each.line.text) for each in mentions["os"]):
        mentions["os"] = [each for each in mentions["os"] if each.value != "windows" or each.weight == Weight.SHOWN]
    return {fact: best for fact, found in mentions.items() if (best := _decide(found))} | suite, named


def _collect(lines: list[Line]) -> defaultdict[str, list[Mention]]:
    mentions: defaultdict[str, list[Mention]] = defaultdict(list)
    followed: Counter[int] = Counter()
    all_ways = ways()
    for line, text in _texts(lines):
        is_loose_ground = line.role != "log" and not line.in_error
        for index in sorted(_scanner().matching(text)):
            way = all_ways[index] if index < len(all_ways) else None
            if way and way.is_loose and not is_loose_ground:
                continue
            followed[index] += 1
            if way is None:
                if followed[index] <= 10 * _MOST_LOOSE_LINES:
                    mentions["gpu_model"] += _gpu_mentions(line, text, is_loose_ground)
            elif followed[index] <= (_MOST_LOOSE_LINES if line.role == "prose" or way.is_loose else _MOST_EXACT_LINES):
                mentions[way.fact] += _mentions(way, line, text)
    return mentions


def _texts(lines: list[Line]) -> Iterator[tuple[Line, str]]:
    """Each distinct line in plain characters. A label alone on its line takes the next line as its value."""
    filled = [line for line in lines if line.role != "blank"]
    seen = set()
    for index, line in enumerate(filled):
        text = line.text[:_LONGEST_LINE]
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text)[:_LONGEST_LINE]
        if line.role != "log" and index + 1 < len(filled) and contains(_LABEL_ALONE, text):
            value = filled[index + 1].text[:80].strip()
            if contains(r"^(?:Version: |['v]?\d+\.\d)", value):
                text = f"{text} {value}"
        is_comment = line.role == "code" and text.lstrip().startswith("#")
        if text not in seen and not is_comment:
            seen.add(text)
            # Paddle's sources lie on the machine that built it.
            yield line, replace_all(LOCATION, text)


def _mentions(way: FactPattern, line: Line, text: str) -> Iterator[Mention]:
    text = replace_all(_LOOK_ALIKES, text, " ") if way.is_loose or way.fact == "suite" else text
    for match in pattern(way.source).finditer(text):
        groups = [(index, group) for index, group in enumerate(match.groups(), 1) if group]
        value = way.value or _normal(way.fact, [group for _, group in groups])
        weight: Weight | None = way.weight
        if way.is_loose or (line.role == "prose" and way.weight <= Weight.COMMAND):
            weighed = weigh(way.fact, line, text, match.end(groups[-1][0] if groups else 0))
            weight = weighed if way.is_loose or weighed is None else min(weighed, way.weight)
        if weight and value:
            yield Mention(value, weight, line)


def _gpu_mentions(line: Line, text: str, is_loose_ground: bool) -> Iterator[Mention]:
    is_loose = is_loose_ground and (line.role == "prose" or not contains(r"\w[=(\[]", text))
    text = replace_all(_LOOK_ALIKES, text, " ")
    for name, end in find_gpus(text, needs_vendor=not is_loose):
        # A list of devices shows the cards that are present; the reporter knows which was used.
        is_listed = not is_loose or contains(r"^GPU \d+: |^\|\s+\d+\s", text)
        if weight := Weight.COMMAND if is_listed else weigh("gpu_model", line, text, end):
            yield Mention(name, weight, line)


def _normal(fact: str, groups: list[str]) -> str | None:
    value = groups[0]
    if fact.startswith("suite"):
        package = value.lower().replace(" ", "")
        suite = next((suite for suite, packages in data.suites().packages.items() if package in packages), "")
        return " ".join([suite, *groups[1:]])
    if fact == "paddle_version":
        if value.lower() in ("develop", "dev", "0.0.0"):
            return "develop"
        try:
            return str(Version(value.replace(" ", "")))
        except InvalidVersion:
            return None
    if "." not in value and fact == "python_version":
        return f"{value[0]}.{value[1:]}"
    if "." not in value and fact == "compute_capability":
        return f"{value[:-1]}.{value[-1]}"
    return value


def _move_drivers_cuda(mentions: defaultdict[str, list[Mention]]) -> None:
    """The "CUDA Version" of nvidia-smi is the newest that the driver supports, not the one installed."""
    of_driver = {mention.value for mention in mentions["driver_cuda_version"]}
    for mention in mentions.pop("cuda_version", []):
        text = mention.line.text[:_LONGEST_LINE]
        number = mention.value.replace(".", r"\.")
        cited = contains(
            rf"(?i)(?:nvidia-smi\D{{0,30}}|(?:驱动|driver\b)[^\d,，;；]{{0,12}})cuda\D{{0,12}}{number}", text
        )
        repeated = "CUDA Version" in text and mention.value in of_driver
        is_drivers = mention.weight < Weight.SHOWN and (cited or repeated)
        mentions["driver_cuda_version" if is_drivers else "cuda_version"].append(mention)


def _decide(mentions: list[Mention]) -> Mention | None:
    """The heaviest mention. Where the reporter gives two values with equal weight, neither is the fact."""
    if not mentions:
        return None
    top = max(mention.weight for mention in mentions)
    best, *rivals = (mention for mention in mentions if mention.weight == top)
    if top < Weight.SHOWN and any(not (_refines(rival, best) or _refines(best, rival)) for rival in rivals):
        return None
    # "2.6" in the title and "2.6.1" in the install command are one version.
    finer = (mention for mention in mentions if _refines(mention, best) and mention.weight > Weight.HINTED)
    return max([best, *finer], key=lambda mention: len(mention.value))


def _refines(mention: Mention, other: Mention) -> bool:
    return mention.value.startswith(other.value) and not mention.value[len(other.value) :][:1].isdigit()


def _suite(names: list[Mention], versions: list[Mention]) -> dict[str, Mention]:
    """The suite that the run shows, or else one whose version is given, and that version."""
    if not names:
        return {}
    order = list(data.suites().packages)
    numbered: defaultdict[str, list[Mention]] = defaultdict(list)
    for mention in versions:
        suite, version = mention.value.split()
        numbered[suite].append(replace(mention, value=version))
    best = min(
        names, key=lambda name: (name.weight != Weight.SHOWN, name.value not in numbered, order.index(name.value))
    )
    found = _decide(numbered[best.value])
    return {"suite": best, "suite_version": found} if found else {"suite": best}
