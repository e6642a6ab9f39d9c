"""List the rules: as data, on a terminal, and as a page of the documentation."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from rich.table import Column, Table
from rich.text import Text

from bot.cli.console import plain_console
from bot.cli.rules.rendering import render
from bot.patterns import pattern
from bot.rules.catalog import Catalog
from bot.rules.model import Rule

THREAD = pattern(r"https://github\.com/[^/]+/([^/]+)/(?:issues|pull|discussions)/(\d+)")


def describe(catalog: Catalog) -> list[dict[str, Any]]:
    """The JSON that programs read. Keys may be added, never renamed or removed."""

    def common(name: str, rule: Rule) -> dict[str, Any]:
        path, built_in = catalog.paths[name], catalog.is_built_in(name)
        return {"id": name, "file": str(path), "built_in": built_in, "sources": list(rule.sources)}

    return [
        common(family_id, family)
        | {
            "title": family.title.model_dump(),
            "causes": [
                common(cause_id, cause)
                | {
                    "summary": cause.summary,
                    "evidence": cause.evidence,
                    "known_bug": cause.known_bug and cause.known_bug.issue,
                }
                for cause_id, cause in sorted(catalog.causes[family_id].items())
            ],
        }
        for family_id, family in sorted(catalog.families.items())
    ]


def print_rules(families: list[dict[str, Any]]) -> None:
    """A line a rule in a pipe, for grep; wrapped on a terminal."""
    table = Table.grid(Column(no_wrap=True), Column(no_wrap=True), Column(), padding=(0, 2))
    for family in families:
        table.add_row(family["id"], "family", family["title"]["en"] + _marks(family), style="bold")
        for cause in family["causes"]:
            table.add_row(f"  {cause['id']}", Text(cause["evidence"], "dim"), cause["summary"] + _marks(cause))
    console = plain_console()
    if console.is_terminal:
        console.print(table)
        return
    for line in console.render_lines(table, console.options.update_width(1000), pad=False):
        console.out("".join(segment.text for segment in line).rstrip())


def _marks(rule: dict[str, Any]) -> str:
    marks = ""
    if rule.get("known_bug"):
        marks += " [known bug]"
    if not rule["built_in"]:
        marks += " [yours]"
    return marks


def as_markdown(families: list[dict[str, Any]]) -> str:
    return render("known-errors.md.j2", families=families, cell=_cell, links=_links)


def _cell(text: str) -> str:
    """`text` escaped for a table's cell. Outside code, `<` would open a tag and `*` or `_` emphasis."""
    parts = " ".join(text.split()).replace("|", "\\|").split("`")
    escapes = str.maketrans({"<": "\\<", "*": "\\*", "_": "\\_"})
    return "`".join(part if index % 2 else part.translate(escapes) for index, part in enumerate(parts))


def _links(urls: Iterable[str]) -> str:
    return ", ".join(f"[{_cell(_short_name(url))}]({url.replace('|', '%7C')})" for url in urls)


def _short_name(url: str) -> str:
    if thread := THREAD.match(url):
        return f"{thread[1]}#{thread[2]}"
    parts = urlsplit(url)
    if parts.netloc == "github.com":
        return parts.path.rstrip("/").rpartition("/")[2] or parts.netloc
    return parts.netloc.removeprefix("www.")
