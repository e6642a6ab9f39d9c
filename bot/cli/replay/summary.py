"""A replay's totals on the terminal."""

from rich.cells import set_cell_size
from rich.console import Console
from rich.text import Text

from bot.cli.pages.wording import Words, percentages
from bot.cli.replay.source import Source, draft_command
from bot.cli.replay.tally import ACTIONS, Tally
from bot.cli.terminal import shown

_TOP_FAMILIES = 8
_TOP_ERRORS = 5
_NAME_WIDTH = 12
_COLORS = {"answered": "green", "asked": "yellow", "link-only": "blue", "silent": "default"}


def print_summary(console: Console, words: Words, source: Source, tally: Tally) -> None:
    console.print(words.say("replayed", issues=words.count("issues", tally.total), name=shown(source.name)))
    if tally.skipped:
        console.print(tally.skipped_note(words))
    if tally.problems:
        console.print(words.count("incomplete", len(tally.problems)), style="red")
    if not tally.total:
        return
    _print_actions(console, words, tally)

    families = [(counts.total(), family) for family, counts in tally.families()]
    _print_top(console, words, "families", families[:_TOP_FAMILIES], len(families))
    reasons = [(count, words.say(f"held_{reason}")) for reason, count in tally.held_back()]
    _print_top(console, words, "held_heading", reasons, len(reasons))
    groups = tally.unanswered()
    errors = [(len(group), group[0].error) for group in groups[:_TOP_ERRORS]]
    _print_top(console, words, "unanswered", errors, len(groups))
    if groups:
        command = shown(draft_command(source, groups[0][0].issue))
        console.print(f"\n{words.say('draft', command=command)}", soft_wrap=True)


def _print_actions(console: Console, words: Words, tally: Tally) -> None:
    console.print(f"\n{tally.headline(words)}", style="bold")
    shares, width = percentages(tally.actions), len(f"{tally.total:,}")
    for action, cases in ACTIONS.items():
        line = Text.assemble("  ", (set_cell_size(words.say(action), _NAME_WIDTH), _COLORS[action]))
        line.append(f"{tally.actions[action]:{width},}  {shares[action]:>4}")
        if len(cases) > 1:
            line.append("  " + ", ".join(f"{words.say(case).lower()} {tally.cases[case]:,}" for case in cases), "dim")
        console.print(line, soft_wrap=True)


def _print_top(console: Console, words: Words, heading: str, rows: list[tuple[int, str]], total: int) -> None:
    """`rows` are the first of `total`."""
    if not rows:
        return
    console.print(f"\n{words.say(heading)}", style="bold")
    width = len(f"{rows[0][0]:,}") + 2
    for count, text in rows:
        console.print(f"{count:{width},}  {text}", no_wrap=True, overflow="ellipsis")
    if total > len(rows):
        console.print(f"{'':{width}}  {words.count('and_more', total - len(rows))}", style="dim")
