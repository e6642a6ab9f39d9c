"""What the bot would have done with each issue, and the running counts of a replay."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal

from bot.cli.inputs.export import PastIssue, Problem
from bot.cli.terminal import shown
from bot.diagnosis.escaping import mask
from bot.diagnosis.model import Diagnosis
from bot.patterns import pattern
from bot.report.model import Signature

Result = Literal["cause", "family", "asked", "unknown-error", "other"]
Outcome = Literal["answered", "asked", "left-alone"]
OUTCOMES: dict[Result, Outcome] = {
    "cause": "answered",
    "family": "answered",
    "asked": "asked",
    "unknown-error": "left-alone",
    "other": "left-alone",
}
NO_VERSION = "not given"
SERIES = pattern(r"\d{1,3}\.\d{1,3}|develop")
SAMPLES_A_GROUP = 5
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

    @property
    def result(self) -> Result:
        report, findings = self.diagnosis.report, self.diagnosis.findings
        if self.diagnosis.outcome == "answer":
            return "family" if findings[0].rule == findings[0].family else "cause"
        if self.diagnosis.outcome == "ask":
            return "asked"
        return "unknown-error" if report.kind == "failure" and report.signature else "other"

    @property
    def outcome(self) -> Outcome:
        return OUTCOMES[self.result]

    @property
    def family(self) -> str | None:
        return self.diagnosis.findings[0].family if self.outcome == "answered" else None

    @property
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

    fingerprint: str
    error: str
    count: int = 0
    # The first few, without their text.
    samples: list[PastIssue] = field(default_factory=list)


class Tally:
    """Counts only: the issues themselves are let go, so that a long history fits in memory."""

    def __init__(self) -> None:
        self.results: Counter[str] = Counter()
        self.outcomes: Counter[str] = Counter()
        self.linked = 0
        self.skipped: Counter[str] = Counter()
        self.problems: list[Problem] = []
        self._by_family: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._by_series: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._groups: dict[str, Group] = {}

    @property
    def total(self) -> int:
        return self.results.total()

    def add(self, replayed: Replayed) -> None:
        result, issue, signature = replayed.result, replayed.issue, replayed.diagnosis.report.signature
        self.results[result] += 1
        self.outcomes[replayed.outcome] += 1
        self.linked += bool(replayed.diagnosis.links)
        self._by_series[replayed.series][result] += 1
        if family := replayed.family:
            self._by_family[family][result] += 1
        if signature and result == "unknown-error":
            key = signature.fingerprint
            group = self._groups.setdefault(key, Group(key, error_line(signature)))
            group.count += 1
            if len(group.samples) < SAMPLES_A_GROUP:
                group.samples.append(PastIssue(issue.name, issue.number, "", "", issue.url))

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
        return sorted(self._groups.values(), key=lambda group: -group.count)

    def share(self, count: int) -> str:
        """A percentage that says 0% and 100% only when they are exact."""
        text = f"{count / (self.total or 1):.0%}"
        if 0 < count < self.total:
            return {"0%": "<1%", "100%": ">99%"}.get(text, text)
        return text
