"""Choose and render the steps that a reporter can follow and has not taken yet."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import Version

from bot.diagnosis.escaping import inert_code
from bot.diagnosis.versions.choose import upgrade_for
from bot.diagnosis.versions.instructions import install_advice
from bot.diagnosis.versions.machine import Machine
from bot.diagnosis.versions.tables import causes_with_faults
from bot.patterns import contains, replace_all
from bot.report.model import Report, Signature
from bot.rules.conditions import MatchInput, match_conditions
from bot.rules.mentions import find_undenied, shows_done
from bot.rules.model import Check, Step, Text
from bot.rules.situations import situations
from bot.rules.templating import Deferred, Values, render


class AdviceInput(MatchInput):
    """A report and its error, with what the tables of versions say of its machine."""

    def __init__(self, report: Report, signature: Signature | None, causes: frozenset[str] = frozenset()) -> None:
        super().__init__(report, signature)
        self.machine = Machine(report, signature.text if signature else "", causes)

    def knowing(self, causes: Iterable[str]) -> "AdviceInput":
        """The same input, whose advice avoids the releases that these causes affect."""
        known = causes_with_faults().intersection(causes)
        return AdviceInput(self.report, self.signature, known) if known else self

    @cached_property
    def values(self) -> Values:
        machine = self.machine
        upgrade, conflicts = Deferred(lambda: upgrade_for(machine)), Deferred(lambda: machine.conflicts)
        return {**super().values, "upgrade": upgrade, "conflicts": conflicts}


class Instruction(Text):
    """A rendered step. A dead end says why the step cannot be followed."""

    asks: tuple[str, ...] = ()
    is_dead_end: bool = False
    # Its id, if it is one of a family's checks.
    check: str | None = None


@dataclass(frozen=True, slots=True)
class Advice:
    """The steps to give, rendered. `first_was_taken` if the best that suits the report has already failed."""

    steps: list[Instruction]
    first_was_taken: bool


def choose_advice(
    steps: Iterable[Step], given: AdviceInput, values: Values, *, built_in: bool, most: int | None = None
) -> Advice:
    """The advice among these steps. A team knows its users, so only our own steps are vetted by their wording."""
    chosen: list[Instruction] = []
    first_was_taken = False
    for step in steps:
        if len(chosen) == most:
            break
        text = _if_suitable(step, given, values)
        if text is None or (text.is_dead_end and chosen):
            continue
        if built_in and is_ruled_out(text.en, given):
            continue
        if not _was_taken(step, given.report):
            chosen.append(text.model_copy(update={"check": step.id}) if isinstance(step, Check) else text)
        elif not chosen:
            first_was_taken = True
    if chosen:
        chosen[0] = _as_first(chosen[0])
    return Advice(chosen, first_was_taken)


def is_ruled_out(english: str, given: MatchInput) -> bool:
    """Whether advice needs something that the reporter lacks, such as Python, an NVIDIA card or Paddle 2."""
    for name, situation in situations().items():
        # The advice is short and the report long, so the advice is searched first.
        if any(contains(sign.with_flags, english) for sign in situation.rules_out) and given.is_in(name):
            return True
    return False


def render_text(text: Text, values: Values) -> Text | None:
    """A rule's text in both languages, or None if it needs a value that the report lacks."""
    english, chinese = render(text.en, values, inert_code), render(text.zh, values, inert_code)
    return Text(en=english, zh=chinese) if english and chinese else None


def _if_suitable(step: Step, given: AdviceInput, values: Values) -> Instruction | None:
    # Where the report does not show a suite, the failing code is taken for the reporter's own.
    if step.audience and (given.report.role or "coder") not in step.audience:
        return None
    match = match_conditions(step.when, step.unless, given, values)
    if match is None:
        return None
    values = {**values, **match.captured}
    if step.install:
        return _with_command(step, given.machine, values)
    text = render_text(step, values)
    return Instruction(en=text.en, zh=text.zh) if text else None


def _with_command(step: Step, machine: Machine, values: Values) -> Instruction | None:
    """A step that installs something, followed by the command for this machine."""
    requirements = [_requirement(source, values) for source in step.install]
    if None in requirements:
        return None
    advice = install_advice(machine, list(filter(None, requirements)))
    if advice is None:
        return None
    if advice.is_dead_end:
        return Instruction(en=advice.text.en, zh=advice.text.zh, is_dead_end=True)
    lead = render_text(step, {**values, "release": advice.release})
    if lead is None:
        return None
    english = f"{lead.en} {advice.text.en}".replace(" \n", "\n")
    return Instruction(en=english, zh=lead.zh + advice.text.zh, asks=advice.asks)


def _requirement(source: str, values: Values) -> Requirement | None:
    """One requirement of a step's `install`, or None if this report's values make none of it."""
    try:
        return Requirement(render(source, values, _only_a_version) or "")
    except InvalidRequirement:
        return None


def _only_a_version(text: str) -> str:
    """A requirement ends up in a command, so it may print nothing else."""
    return str(Version(text))


def _was_taken(step: Step, report: Report) -> bool:
    if any(find_undenied(tried.regex, report.tried) for tried in step.tried):
        return True
    return any(shows_done(done.regex, report) for done in step.done)


def _as_first(text: Instruction) -> Instruction:
    """A step without its opening "Or", for when those before it were left out."""
    english = replace_all("^(?:Or|Otherwise|If not|Then),? ", text.en)
    english = replace_all("^You can also ", english, "You can ")
    if english != text.en:
        english = english[0].upper() + english[1:]
    chinese = replace_all("^(?:或者|否则|然后)，?", text.zh)
    chinese = replace_all("^也可以", chinese, "可以")
    return text.model_copy(update={"en": english, "zh": chinese})
