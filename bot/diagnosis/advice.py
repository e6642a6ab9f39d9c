"""Choose and render the steps that a reporter can follow and has not taken yet."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache

from bot.diagnosis.refusals import is_refused
from bot.diagnosis.versions.instructions import instructions_for
from bot.patterns import contains, pattern, replace_all
from bot.rules.claims import says_set, says_tried, shows_done
from bot.rules.conditions import MatchInput, match_conditions
from bot.rules.model import RulePattern, Step, Text
from bot.rules.situations import situations
from bot.rules.templating import Values, render, render_requirement

# A step's first code span, where that is a command to install something, or begins with a setting and its value.
_OWN_COMMAND = r"^[^`{]*`(?:python3? -m )?((?:pip|conda|apt-get|git lfs) (?:un)?install [^`]+)`"
_OWN_SETTING = r"""^[^`{]*`([\w.-]+ ?= ?[\w"'-]+)[`,]"""
_REMOVES_IT = r"(?i)^[^`]*\b(?:remove|delete|drop) `"


class Instruction(Text):
    """A rendered step. A dead end says why the step cannot be followed."""

    asks: tuple[str, ...] = ()
    is_dead_end: bool = False
    # It installs a version that the reporter says they cannot have.
    is_refused: bool = False


@dataclass(frozen=True, slots=True)
class Advice:
    """The steps to give, rendered. `first_was_taken` if the best that suits the report has already failed."""

    steps: list[Instruction]
    first_was_taken: bool


def choose_advice(steps: Iterable[Step], given: MatchInput, values: Values, *, built_in: bool) -> Advice:
    """The advice among these steps. A team knows its users, so only our own steps are vetted by their wording."""
    chosen: list[Instruction] = []
    first_was_taken = False
    for step in steps:
        text = _if_suitable(step, given, values)
        if text is None or (text.is_dead_end and chosen):
            continue
        if built_in and is_ruled_out(text.en, given, step.despite):
            continue
        if not _was_taken(step, given, built_in=built_in):
            chosen.append(text)
        elif not chosen:
            first_was_taken = True
    # Where a refused change is the only cure, the reporter still needs to hear of it.
    shown = [text for text in chosen if not text.is_refused] or chosen
    return Advice([*map(_as_first, shown[:1]), *shown[1:]], first_was_taken)


def is_ruled_out(english: str, given: MatchInput, despite: Collection[str] = ()) -> bool:
    """Whether advice needs something that the reporter lacks, such as Python, an NVIDIA card or Paddle 2."""
    for name, situation in situations().items():
        if name in despite or not situation.rules_out or not given.is_in(name):
            continue
        if any(sign.regex.search(english) for sign in situation.rules_out):
            return True
    return False


def render_text(text: Text, values: Values) -> Text | None:
    """A rule's text in both languages, or None if it needs a value that the report lacks."""
    english, chinese = render(text.en, values), render(text.zh, values)
    return Text(en=english, zh=chinese) if english and chinese else None


def _if_suitable(step: Step, given: MatchInput, values: Values) -> Instruction | None:
    match = match_conditions(step.when, step.unless, given, values)
    if match is None:
        return None
    values = {**values, **match.captured}
    if step.install:
        return _with_command(step, given, values)
    text = render_text(step, values)
    return Instruction(en=text.en, zh=text.zh) if text else None


def _with_command(step: Step, given: MatchInput, values: Values) -> Instruction | None:
    """A step that installs something, followed by the resolver's command for this machine."""
    rendered = [render_requirement(source, values) for source in step.install]
    if None in rendered:
        return None
    requirements = list(filter(None, rendered))
    found = instructions_for(given.setup, requirements)
    if found is None:
        return None
    if found.is_dead_end:
        return Instruction(en=found.text.en, zh=found.text.zh, is_dead_end=True)
    lead = render_text(step, {**values, "release": found.release} if found.release else values)
    if lead is None:
        return None
    english = f"{lead.en} {found.text.en}".replace(" \n", "\n")
    refused = any(is_refused(requirement, given.setup) for requirement in requirements)
    return Instruction(en=english, zh=lead.zh + found.text.zh, asks=found.asks, is_refused=refused)


def _was_taken(step: Step, given: MatchInput, *, built_in: bool) -> bool:
    signs = step.tried
    if built_in:
        setting = _own_words(_OWN_SETTING, step.en)
        if not step.done and any(says_set(sign.regex, given.report) for sign in setting):
            return True
        signs = (*(signs or setting or _own_words(_OWN_COMMAND, step.en)), *_own_requirements(step.install))
    if any(says_tried(tried.regex, given.report, step.en) for tried in signs):
        return True
    return any(shows_done(done.regex, given.report) for done in step.done)


@cache
def _own_words(opening: str, template: str) -> tuple[RulePattern, ...]:
    """A pattern for the command or the setting that a step opens with, however it is spaced and quoted."""
    action = pattern(opening).match(template)
    if action is None or contains(_REMOVES_IT, template):
        return ()
    return (_however_spaced(action[1]),)


@cache
def _own_requirements(install: tuple[str, ...]) -> tuple[RulePattern, ...]:
    """A pattern for each library's range that a step installs. Paddle's says little of the release that is meant."""
    return tuple(_however_spaced(requirement) for requirement in install if not requirement.startswith("paddlepaddle"))


def _however_spaced(text: str) -> RulePattern:
    """Punctuation is free but for `<`: someone who has installed "numpy 2" has not tried `numpy<2`."""
    parts = (r"\W+".join(word[0] for word in pattern(r"\w+").finditer(part)) for part in text.split("<"))
    return RulePattern(r"\W*<\W*".join(parts) + r"(?:[^\w-]|$)")


def _as_first(text: Instruction) -> Instruction:
    """A step without its opening "Or", for when those before it were left out."""
    english = replace_all("^You can also ", replace_all("^(?:Or|Otherwise|If not|Then),? ", text.en), "You can ")
    if english != text.en:
        english = english[0].upper() + english[1:]
    chinese = replace_all("^也可以", replace_all("^(?:或者|否则|然后)，?", text.zh), "可以")
    return text.model_copy(update={"en": english, "zh": chinese})
