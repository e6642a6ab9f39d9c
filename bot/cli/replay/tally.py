"""What the bot would have done with each issue, and the running counts of a replay."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from bot.cli.inputs.export import PastIssue, Problem
from bot.cli.pages.wording import Words, percent_text, whole_percents
from bot.cli.terminal import shown
from bot.diagnosis.escaping import mask
from bot.diagnosis.model import Diagnosis
from bot.patterns import pattern
from bot.report.model import Signature

# What the page counts an issue as. Each is one case, and each case one action, so the figures add up.
ACTIONS = {
    "answered": ("cause", "family"),
    "asked": ("ask",),
    "link-only": ("link",),
    "silent": ("unknown-error", "symptom", "other"),
}
CASES = [case for cases in ACTIONS.values() for case in cases]
_ACTION_OF = {case: action for action, cases in ACTIONS.items() for case in cases}
NO_VERSION = "not-given"
SERIES = pattern(r"\d{1,3}\.\d{1,3}|develop")
LONGEST_ERROR = 240


def error_line(signature: Signature) -> str:
    """The start of the root error, as a rule's pattern meets it."""
    line = shown(signature.text[: 10 * LONGEST_ERROR])
    return line if len(line) <= LONGEST_ERROR else line[: LONGEST_ERROR - 1] + "…"


@dataclass(frozen=True)
class Replayed:
    """One issue and its diagnosis."""

    issue: PastIssue
    diagnosis: Diagnosis

    @cached_property
    def result(self) -> Literal["cause", "family", "asked", "unknown-error", "other"]:
        """What the rules did, whatever the links."""
        report, findings = self.diagnosis.report, self.diagnosis.findings
        if self.diagnosis.outcome == "answer":
            return "family" if findings[0].rule == findings[0].family else "cause"
        if self.diagnosis.outcome == "ask":
            return "asked"
        return "unknown-error" if report.kind == "failure" and report.signature else "other"

    @property
    def outcome(self) -> str:
        return {"answer": "answered", "ask": "asked", "unknown": "left-alone"}[self.diagnosis.outcome]

    @cached_property
    def case(self) -> str:
        """One of CASES."""
        report = self.diagnosis.report
        if self.outcome == "answered":
            return self.result
        if self.outcome == "asked":
            return "ask"
        if self.diagnosis.reply:
            return "link"
        if self.result == "unknown-error":
            return self.result
        return "symptom" if report.kind == "failure" or report.category == "symptom" else "other"

    @property
    def filters(self) -> list[str]:
        """The choices of the page's Result menu under which it is listed."""
        holds = {
            "replied": self.diagnosis.reply,
            "linked": self.diagnosis.links,
            "no-rule": self.result == "unknown-error",
        }
        return [self.case, _ACTION_OF[self.case], *(name for name in holds if holds[name])]

    @property
    def family(self) -> str | None:
        return self.diagnosis.findings[0].family if self.outcome == "answered" else None

    @cached_property
    def series(self) -> str:
        """The Paddle version that the report gives, without its patch number."""
        found = SERIES.match(self.diagnosis.report.environment.paddle_version or "")
        return found[0] if found else NO_VERSION

    def public(self) -> dict[str, Any]:
        """The JSON that programs read. Keys may be added, never renamed or removed."""
        issue = self.issue
        own = {"issue": issue.name, "number": issue.number, "title": mask(issue.title), "url": issue.url}
        return own | {"outcome": self.outcome, "result": self.result} | self.diagnosis.public()


@dataclass(slots=True)
class Group:
    """The issues that share an error which no rule knows."""

    signature: Signature
    issues: list[PastIssue] = field(default_factory=list)


class Tally:
    """The counts of a replay."""

    def __init__(self) -> None:
        self.cases: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self.problems: list[Problem] = []
        self._by_family: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._by_series: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._groups: dict[str, Group] = {}

    @property
    def total(self) -> int:
        return self.cases.total()

    def add(self, replayed: Replayed) -> None:
        case, signature = replayed.case, replayed.diagnosis.report.signature
        self.cases[case] += 1
        self._by_series[replayed.series][case] += 1
        if family := replayed.family:
            self._by_family[family][case] += 1
        if signature and replayed.result == "unknown-error":
            group = self._groups.setdefault(signature.fingerprint, Group(signature))
            group.issues.append(replayed.issue)

    def actions(self) -> dict[str, int]:
        return {action: sum(self.cases[case] for case in cases) for action, cases in ACTIONS.items()}

    def families(self) -> list[tuple[str, Counter[str]]]:
        """Commonest first."""
        return sorted(self._by_family.items(), key=lambda item: (-item[1].total(), item[0]))

    def series(self) -> list[tuple[str, Counter[str]]]:
        """`develop`, then the newest release first, then the reports that give no version."""

        def age(name: str) -> list[int]:
            return {"develop": [-1000], NO_VERSION: [1]}.get(name) or [-int(part) for part in name.split(".")]

        return sorted(self._by_series.items(), key=lambda item: age(item[0]))

    def unanswered(self) -> list[Group]:
        """Commonest first; among equals, in the source's order."""
        return sorted(self._groups.values(), key=lambda group: -len(group.issues))

    def headline(self, words: Words) -> str:
        """How often the bot would speak. Its share is the sum of those shown for the actions."""
        counts = self.actions()
        percents = whole_percents(counts)
        spoken = self.total - counts["silent"]
        share = percent_text(sum(percents.values()) - percents["silent"], spoken, self.total)
        return words.say("headline", count=spoken, total=words.count("issues", self.total), share=share)

    def skipped_note(self, words: Words) -> str:
        what = ", ".join(words.count(kind, count) for kind, count in self.skipped.items())
        return what and words.say("skipped", what=what)
