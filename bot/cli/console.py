"""Styled output and the progress bar."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

# Takes what is being done, and the fraction that is done if that is known.
ShowProgress = Callable[[str, float | None], None]


def plain_console(*, stderr: bool = False) -> Console:
    """Reads no markup in what it prints, and does not fail on a character that the terminal's encoding lacks."""
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if isinstance(console.file, io.TextIOWrapper):
        console.file.reconfigure(errors="replace")
    return console


@contextmanager
def progress_bar(title: str, *, hide: bool = False) -> Iterator[ShowProgress]:
    """A bar on standard error, if that is a terminal. It stays below what else is printed there."""
    console = plain_console(stderr=True)
    if hide or not console.is_terminal:
        yield lambda text, done: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(title), BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=None)
        yield lambda text, done: progress.update(task, description=text, total=1 if done else None, completed=done or 0)
