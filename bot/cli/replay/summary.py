"""A replay's totals on the terminal."""

from rich.console import Console
from rich.text import Text

from bot.cli.console import plain_console as plain_console
from bot.cli.replay.html import TEMPLATES
from bot.cli.replay.source import Source, draft_command
from bot.cli.replay.tally import OUTCOMES, Tally
from bot.cli.terminal import counted, shown
from bot.cli.words import Words

TOP_FAMILIES = 8
TOP_ERRORS = 5
COLOURS = {"answered": "green", "asked": "yellow", "left-alone": "default"}


def print_summary(console: Console, source: Source, tally: Tally) -> None:
    words = Words(TEMPLATES, "en")
    console.print(f"Replayed {counted(tally.total, 'issue')} from {shown(source.name)}", style="bold")
    if tally.skipped:
        console.print(f"Skipped: {', '.join(words.count(kind, count) for kind, count in tally.skipped.items())}")
    if tally.problems:
        console.print(f"Incomplete: {counted(len(tally.problems), 'part')} could not be read", style="red")
    if not tally.total:
        return

    console.print()
    width = len(f"{tally.total:,}")
    for outcome, colour in COLOURS.items():
        count, results = tally.outcomes[outcome], [result for result in OUTCOMES if OUTCOMES[result] == outcome]
        parts = ", ".join(f"{words.say(result).lower()} {tally.results[result]:,}" for result in results)
        name = outcome.replace("-", " ").capitalize()
        figures = f"{count:{width},}  {tally.share(count):>4}"
        console.print(Text.assemble((f"  {name:12}", colour), figures, (f"  {parts}" * (len(results) > 1), "dim")))
    figures = f"{tally.linked:{width},}  {tally.share(tally.linked):>4}"
    console.print(Text.assemble((f"  {'Linked':12}", "blue"), figures, ("  to an earlier thread", "dim")))

    families = [(counts.total(), family) for family, counts in tally.families()]
    _print_top(console, "Answers by family", families, TOP_FAMILIES)
    groups = tally.unanswered()
    _print_top(console, "Unanswered errors", [(group.count, group.error) for group in groups], TOP_ERRORS)
    if groups:
        command = shown(draft_command(source, groups[0].samples[0]))
        console.print(f"\nDraft a rule for the first: {command}", soft_wrap=True)


def _print_top(console: Console, heading: str, rows: list[tuple[int, str]], limit: int) -> None:
    if not rows:
        return
    console.print(f"\n{heading}", style="bold")
    width = len(f"{rows[0][0]:,}") + 2
    for count, text in rows[:limit]:
        console.print(f"{count:{width},}  {text}", no_wrap=True, overflow="ellipsis")
    if len(rows) > limit:
        console.print(f"{'':{width}}  and {len(rows) - limit:,} more", style="dim")
