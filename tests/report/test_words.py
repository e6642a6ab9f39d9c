"""Each entry of a word list, and each error format, has examples that use all of its alternatives."""

import re
from dataclasses import dataclass, field

import pytest

from bot.patterns import any_of, compile_pattern
from bot.report.errors.formats import CEILINGS, ERROR_FORMATS, SUMMARIES, with_grammar
from bot.report.errors.starts import find_error_start
from bot.report.words import load_entries

FILES = [
    "reading/prose.toml",
    "reading/categories.toml",
    "reading/weighing.toml",
    "reading/claims.toml",
    "reading/replies.toml",
    "reading/comments.toml",
]
TOKEN = re.compile(r"\\[pPx]\{\w+\}|\\.|\[(?:\\.|[^\]\\])+\]|\(\?P<\w+>|\(\?[\w-]*:|\(\?\w+\)|\)(?:[?*]|\{0,\d*\})?|.")


@dataclass
class Group:
    """A bracket of a pattern. Each branch is a list of tokens and groups."""

    opening: str = "(?:"
    branches: list = field(default_factory=lambda: [[]])
    closing: str = ")"

    def __str__(self):
        return self.opening + "|".join(map(written, self.branches)) + self.closing

    def narrowings(self):
        """For each alternative within, the group as it is when it must take that one."""
        for branch in self.branches:
            inner = [
                written([*branch[:index], narrowed, *branch[index + 1 :]])
                for index, piece in enumerate(branch)
                if isinstance(piece, Group)
                for narrowed in piece.narrowings()
            ]
            for choice in inner or [written(branch)] * (len(self.branches) > 1):
                # The other rounds of a repeated group stay free.
                free = str(self) if self.closing == ")*" else ""
                yield f"{free}{self.opening}{choice}){free}"


def written(pieces):
    return "".join(map(str, pieces))


def narrowings(source):
    stack = [Group()]
    for token in TOKEN.findall(source):
        if token == "|":
            stack[-1].branches.append([])
        elif token.startswith("(") and not token.endswith(")"):
            stack.append(Group(token))
        elif token.startswith(")"):
            group = stack.pop()
            group.closing = token
            stack[-1].branches[-1].append(group)
        else:
            stack[-1].branches[-1].append(token)
    return list(stack[0].narrowings()) or [source]


def test_a_pattern_is_narrowed_to_each_alternative():
    assert narrowings(r"a(?:b|[|c])?|\|") == ["(?:a(?:b))", "(?:a(?:[|c]))", r"(?:\|)"]


ENTRIES = (
    {
        f"{file} {list_name}.{name}": (f"(?i:{entry.pattern})", entry.examples)
        for file in FILES
        for list_name, entries in load_entries(file).items()
        for name, entry in entries.items()
    }
    | {
        f"errors.toml {name}": (any_of(entry.patterns), entry.examples)
        for name, entry in (*ERROR_FORMATS.items(), *CEILINGS.items())
    }
    | {f"errors.toml {name}": (entry.pattern, entry.examples) for name, entry in SUMMARIES.items()}
)


@pytest.mark.parametrize("name", ENTRIES)
def test_the_examples_use_each_alternative(name):
    source, examples = ENTRIES[name]

    def matched(source):
        return list(filter(compile_pattern(with_grammar(source)).search, examples))

    assert matched(source) == list(examples)
    assert [narrowed for narrowed in narrowings(source) if not matched(narrowed)] == []


@pytest.mark.parametrize("name", ERROR_FORMATS)
def test_no_earlier_format_takes_a_formats_examples(name):
    starts = {example: find_error_start(example) for example in ERROR_FORMATS[name].examples}
    assert {example: start and start.format for example, start in starts.items()} == dict.fromkeys(starts, name)
