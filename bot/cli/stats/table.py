"""The table of rules, as the terminal and the page show it."""

from rich import box
from rich.table import Table

from bot.cli.console import plain_console
from bot.cli.pages.wording import Words, percentages
from bot.cli.terminal import shown
from bot.server.feedback.figures import RuleCounts

COLUMNS = ("answers", "helped", "not_helped", "wrong", "rate")


def cells(rule: RuleCounts) -> list[str]:
    """A rule's figures, in the order of COLUMNS."""
    counts = [f"{count:,}" for count in (rule.answers, rule.helped, rule.not_helped, rule.wrong)]
    verdicts = {"for": rule.helped, "against": rule.not_helped + rule.wrong}
    return [*counts, percentages(verdicts)["for"] if any(verdicts.values()) else "-"]


def print_table(rules: list[RuleCounts], words: Words) -> None:
    console = plain_console()
    if not rules:
        console.print(words.say("no_answers"))
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(words.say("by_rule"), overflow="fold")
    for name in COLUMNS:
        table.add_column("\n".join(words.each(name).values()), justify="right")
    for rule in rules:
        table.add_row(shown(rule.rule), *cells(rule))
    console.print(table)
    for rule in rules:
        if rule.muted_in:
            why = words.say("muted_why", rule=shown(rule.rule), repositories=", ".join(rule.muted_in))
            console.print(f"\n{why}", soft_wrap=True)
