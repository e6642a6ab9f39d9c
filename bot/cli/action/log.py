"""Writes to a workflow's log without letting an issue's text command the runner."""

import click

from bot.cli.terminal import printable


def say(text: str, *, err: bool = False) -> None:
    """Print one line, which starts with words of ours. The runner obeys `::` at a line's start, and `##[` anywhere."""
    click.echo(" ".join(printable(text).split()).replace("##[", "## ["), err=err)
