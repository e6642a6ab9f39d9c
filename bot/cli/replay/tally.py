"""What the bot would have done with each issue, and the counts of a replay."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from bot.cli.inputs.export import PastIssue, Problem
from bot.cli.pages.wording import Words, percent_text, whole_percents
from bot.cli.rules.generalize import is_distinctive
from bot.cli.terminal import shown
from bot.diagnosis.escaping import mask
from bot.diagnosis.model import Diagnosis, HeldBack, Reason
from bot.patterns import pattern
from bot.report.errors.fingerprint import fingerprint

# What the page counts an issue as. Each is one case, and each case one action, so the figures add up.
ACTIONS = {
    "answered": ("cause", "family"),
    "asked": ("ask",),
    "link-only": ("link",),
    "silent": ("held-back", "unknown-error", "symptom", "other"),
}
CASES = [case for cases in ACTIONS.values() for case in cases]
_ACTION_OF = {case: action for action, cases in ACTIONS.items() for case in cases}
# Nearly every issue has threads that are somewhat like it, so the page does not tell of those.
_EVERYDAY_REASONS = ("unsure", "enough-links", "offers-a-download")
NO_VERSION = "not-given"
SERIES = pattern(r"\d{1,3}\.\d{1,3}|develop")
LONGEST_ERROR = 240


@dataclass(frozen=True)
class Replayed:
    """One issue and its diagnosis."""

    issue: PastIssue
    diagnosis: Diagnosis
    # What came of the request to a model, as JSON.
    review: dict[str, Any] | None = None

    @cached_property
    def result(self) -> Literal["cause", "family", "asked", "unknown-error", "other"]:
        """What the rules found, whatever the links, and whether or not their advice is posted."""
        report, findings = self.diagnosis.report, self.diagnosis.findings
        if findings:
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
        if self.held_back:
            return "held-back"
        if self.result == "unknown-error":
            return self.result
        return "symptom" if report.kind == "failure" or report.category == "symptom" else "other"

    @cached_property
    def held_back(self) -> list[HeldBack]:
        return [held for held in self.diagnosis.held_back if held.reason not in _EVERYDAY_REASONS]

    @property
    def filters(self) -> list[str]:
        """The choices of the page's Result menu under which it is listed."""
        holds = {
            "replied": self.diagnosis.reply,
            "linked": self.diagnosis.links or self.diagnosis.docs,
            "any-held-back": self.held_back,
            "no-rule": self.result == "unknown-error",
        }
        return [self.case, _ACTION_OF[self.case], *(name for name in holds if holds[name])]

    @property
    def family(self) -> str | None:
        return self.diagnosis.findings[0].family if self.outcome == "answered" else None

    @property
    def error(self) -> str:
        """The start of the root error, as a rule's pattern meets it."""
        signature = self.diagnosis.report.signature
        line = shown(signature.text[: 10 * LONGEST_ERROR]) if signature else ""
        return line if len(line) <= LONGEST_ERROR else line[: LONGEST_ERROR - 1] + "…"

    @cached_property
    def error_group(self) -> str | None:
        """What the reports of one unknown error share: its fingerprint, without a class that some leave out."""
        signature = self.diagnosis.report.signature
        if signature is None or self.result != "unknown-error":
            return None
        if is_distinctive(signature):
            return fingerprint(None, signature.operator, signature.statement or signature.message)
        return signature.fingerprint

    @cached_property
    def series(self) -> str:
        """The Paddle version that the report gives, without its patch number."""
        found = SERIES.match(self.diagnosis.report.environment.paddle_version or "")
        return found[0] if found else NO_VERSION

    def public(self) -> dict[str, Any]:
        """The JSON that programs read. Keys may be added, never renamed or removed."""
        issue = self.issue
        own: dict[str, Any] = {
            "issue": issue.name,
            "number": issue.number,
            "title": mask(issue.title),
            "url": issue.url,
        }
        if self.review:
            own |= {"review": self.review}
        return own | {"outcome": self.outcome, "result": self.result} | self.diagnosis.public()


@dataclass(frozen=True, slots=True)
class Unanswered:
    """An issue whose error no rule knows. It is only listed, so its texts are not kept."""

    issue: PastIssue
    error: str
    fingerprint: str


class Tally:
    """The counts of a replay, and the errors that no rule knows."""

    def __init__(self, skipped: Counter[str], problems: list[Problem]) -> None:
        self.skipped, self.problems = skipped, problems
        self.cases: Counter[str] = Counter()
        self._by_family: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._by_series: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._reasons: Counter[Reason] = Counter()
        self._by_error: defaultdict[str, list[Unanswered]] = defaultdict(list)

    def add(self, each: Replayed) -> None:
        self.cases[each.case] += 1
        self._by_series[each.series][each.case] += 1
        if each.family:
            self._by_family[each.family][each.case] += 1
        for reason in dict.fromkeys(held.reason for held in each.held_back):
            self._reasons[reason] += 1
        signature = each.diagnosis.report.signature
        if signature and each.error_group:
            issue = replace(each.issue, body="", comments=(), thread=None)
            self._by_error[each.error_group].append(Unanswered(issue, each.error, signature.fingerprint))

    @property
    def total(self) -> int:
        return self.cases.total()

    @property
    def actions(self) -> dict[str, int]:
        return {action: sum(self.cases[case] for case in cases) for action, cases in ACTIONS.items()}

    def families(self) -> list[tuple[str, Counter[str]]]:
        """Commonest first."""
        return sorted(self._by_family.items(), key=lambda item: (-item[1].total(), item[0]))

    def held_back(self) -> list[tuple[Reason, int]]:
        """For each reason, the number of issues on which it held something back. Commonest first."""
        return self._reasons.most_common()

    def series(self) -> list[tuple[str, Counter[str]]]:
        """`develop`, then the newest release first, then the reports that give no version."""

        def age(name: str) -> list[int]:
            return {"develop": [-1000], NO_VERSION: [1]}.get(name) or [-int(part) for part in name.split(".")]

        return sorted(self._by_series.items(), key=lambda item: age(item[0]))

    def unanswered(self) -> list[list[Unanswered]]:
        """The issues whose error no rule knows, grouped by it. Commonest first; among equals, in the source's order."""
        return sorted(self._by_error.values(), key=len, reverse=True)

    def group_fingerprints(self) -> dict[str, str]:
        """The fingerprint under which each group of `unanswered` is listed: that of its first issue."""
        return {key: group[0].fingerprint for key, group in self._by_error.items()}

    def headline(self, words: Words) -> str:
        """How often the bot would speak. Its share is the sum of those shown for the actions."""
        percents = whole_percents(self.actions)
        spoken = self.total - self.actions["silent"]
        share = percent_text(sum(percents.values()) - percents["silent"], spoken, self.total)
        return words.say("headline", count=spoken, total=words.count("issues", self.total), share=share)

    def skipped_note(self, words: Words) -> str:
        what = ", ".join(words.count(kind, count) for kind, count in self.skipped.items())
        return what and words.say("skipped", what=what)
