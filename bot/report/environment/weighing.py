"""How much a fact in the reporter's prose counts, by the sentence around it."""

from bot.patterns import Scanner, contains, pattern
from bot.report.environment.patterns import Weight
from bot.report.prose import FAILURE, is_question
from bot.report.text.lines import Line
from bot.report.words import load_words

_WORDS = load_words("reading/weighing.toml")
_SIGN_NAMES = ("elsewhere", "no_error", "denied", "tried", "owned", "own", "command")
_SIGNS = Scanner({"fails": FAILURE} | {name: _WORDS[name] for name in _SIGN_NAMES})
_LABEL = rf"^[^:]{{0,40}}{_WORDS['field_label']}\W*:"
_SENTENCE = r"\p{Han}{5}|(?:[a-z]+ ){4}"
_LONGEST_LIST_ITEM = 69


def weigh(fact: str, line: Line, text: str, end: int) -> Weight | None:
    """The weight of a mention that ends at `end`, or None if it is about some other set-up."""
    clause = _clause_at(text, end - 1)
    signs = _SIGNS.names(clause)
    if _is_about_another_setup(signs):
        # Most reporters have one card, on which some things work and others do not.
        is_own_card = fact == "gpu_model" and "own" in signs
        return Weight.HINTED if is_own_card else None
    if _is_one_of_several(fact, signs):
        return Weight.HINTED
    if "command" in signs:
        return Weight.COMMAND
    is_field = line.section == "environment" or _is_list_item(line, text) or _has_label(text)
    if is_field and not is_question(clause):
        return Weight.FIELD
    if "fails" in signs:
        return Weight.NEAR_FAILURE
    return Weight.SAID


def _clause_at(text: str, position: int) -> str:
    if not contains(_WORDS["clause_end"], text):
        return text
    start = 0
    for match in pattern(_WORDS["clause_end"]).finditer(text):
        if match.start() >= position:
            return text[start : match.start()]
        if match.end() <= position:
            start = match.end()
    return text[start:]


def _is_about_another_setup(signs: list[str]) -> bool:
    if "no_error" in signs:
        return True
    if "denied" in signs or "fails" in signs:
        return False
    return "elsewhere" in signs


def _is_one_of_several(fact: str, signs: list[str]) -> bool:
    """Whether the failing run may have used another of the versions or cards that are named."""
    if fact == "cards":
        return "owned" in signs
    if fact != "package" and not fact.endswith("_version"):
        return False
    return "tried" in signs


def _has_label(text: str) -> bool:
    return ":" in text and contains(_LABEL, text)


def _is_list_item(line: Line, text: str) -> bool:
    """Whether the line is as short and bare as "cuda 11.2"."""
    if line.is_title or len(text.strip()) > _LONGEST_LIST_ITEM:
        return False
    return not contains(_SENTENCE, text)
