"""Write a rule's text for a report that lacks its values: a letter stands for each, as in "CUDA `X`"."""

from collections.abc import Sequence
from itertools import cycle
from typing import TypeVar

from bot.patterns import contains, pattern, replace_all
from bot.rules.model import Text
from bot.rules.templating import Values, names_in, render

_PRINTED = r"\{\{(.*?)\}\}"
_JOINED_NAMES = r"""^(?:[\w\s~]|'[^']*'|"[^"]*")*$"""
_TABLE_LOOKUP = r"^\s*\w+\["
_BLANK = r"⟦\w*⟧"
_ASIDE_WITH_BLANK = r" \([^()`]*`⟦\w*⟧`[^()]*\)|（[^（）]*⟦\w*⟧[^（）]*）"
_LETTERS = "XYZUVW"

AnyText = TypeVar("AnyText", bound=Text)


def with_blanks(text: AnyText, values: Values) -> AnyText:
    """A rule's text that prints a blank for each value that is lacking."""

    def blanked(source: str) -> str:
        return pattern(_PRINTED).sub(lambda match: _printed(match[1], values), source)

    return text.model_copy(update={"en": blanked(text.en), "zh": blanked(text.zh)})


def looks_up_a_table(text: Text) -> bool:
    """Whether it prints what a table holds for some value."""
    return any(contains(_TABLE_LOOKUP, match[1]) for match in pattern(_PRINTED).finditer(text.en))


def lettered(texts: Sequence[Text]) -> tuple[list[Text], list[str]]:
    """Rendered texts with one letter for each value's blanks, and the letters. An aside with a blank is left out."""
    pairs = [(replace_all(_ASIDE_WITH_BLANK, text.en), replace_all(_ASIDE_WITH_BLANK, text.zh)) for text in texts]
    blanks = dict.fromkeys(
        match[0] for english, chinese in pairs for match in pattern(_BLANK).finditer(chinese + english)
    )
    letters = dict(zip(blanks, cycle(_LETTERS)))

    def filled(text: str) -> str:
        return pattern(_BLANK).sub(lambda match: letters[match[0]], text)

    return [Text(en=filled(english), zh=filled(chinese)) for english, chinese in pairs], list(letters.values())


def _printed(expression: str, values: Values) -> str:
    """The template for an expression: itself if it can be printed, and else a blank."""
    source = "{{" + expression + "}}"
    if render(source, values) is not None:
        return source
    if not contains(_JOINED_NAMES, expression):
        return f"`{_blank(expression)}`"
    # Of `"np." ~ alias`, the part that is known stays.
    lacking = [name for name in names_in(source) if render("{{" + name + "}}", values) is None]
    assignments = ", ".join(f"{name} = '{_blank(name)}'" for name in lacking)
    return "{% with " + assignments + " %}" + source + "{% endwith %}"


def _blank(expression: str) -> str:
    return "⟦" + replace_all(r"\W", expression) + "⟧"
