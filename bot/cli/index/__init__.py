"""`paddle-triage index`: fill the index of a repository's threads, from GitHub or from an export."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bot.cli.index.export import index_export
from bot.cli.options import UsageError, catalog_or_exit, repository_option
from bot.cli.replay.source import Export, open_source
from bot.cli.stored import database_url, opened_store
from bot.cli.terminal import shown

# Without --wait, a pause longer than this ends the run.
_PATIENCE = 90
_LONGEST_LIMIT = 2 * 3600

ShowProgress = Callable[[str, float | None], None]


@click.command("index")
@click.argument("argument", metavar="SOURCE")
@repository_option("The repository that an export is of.")
@click.option("--wait", is_flag=True, help="Sit out a spent rate limit instead of stopping.")
def command(argument: str, repository: str | None, wait: bool) -> None:
    """Store a repository's threads, so that new issues are linked to their earlier twins.

    SOURCE is OWNER/REPO, which needs GITHUB_TOKEN or an App; or an export from `gh issue list --json`, which needs
    --repo and no network. The index goes into the server's database (DATABASE_URL), also while the server runs.
    Run it again to resume, or to fetch what has changed.
    """
    source = open_source(argument)
    if isinstance(source, Export):
        if repository is None:
            raise UsageError(shown(f"{argument} is not OWNER/REPO. If it is an export, say whose: --repo OWNER/REPO"))
        _from_export(source, repository)
    elif repository is None or repository.lower() == source.name.lower():
        _from_github(source.name, _LONGEST_LIMIT if wait else _PATIENCE)
    else:
        raise UsageError(shown(f"{argument}: no such file. --repo is for an export"))


def _from_export(export: Export, repository: str) -> None:
    with _progress_bar() as show_progress:
        summary, problems = index_export(export, repository, show_progress)
    for problem in problems:
        _warn(f"{export.name}: {problem}")
    click.echo(summary)
    sys.exit(1 if problems else 0)


def _from_github(name: str, seconds: float) -> None:
    # Imported here so that indexing an export loads no GitHub client.
    from bot.cli.index.github import GitHubRun, explained
    from bot.cli.patience import Retrying
    from bot.github.settings import SettingsError, load_settings
    from bot.triage.update import Triage

    try:
        settings = load_settings()
    except SettingsError as error:
        raise UsageError(
            f"{error}\nWithout credentials, index an export: paddle-triage index FILE --repo {name}"
        ) from None
    with (
        closing(Triage(settings, catalog_or_exit(settings.triage_responses))) as triage,
        opened_store(database_url(), create=True) as store,
        explained(name),
        _progress_bar() as show_progress,
    ):
        summary = GitHubRun(triage, store, Retrying(seconds, _warn), show_progress).index(name)
    click.echo(summary)


@contextmanager
def _progress_bar() -> Iterator[ShowProgress]:
    """On a terminal only. It takes a description, and the fraction that is done if that is known."""
    console = Console(stderr=True)
    columns = TextColumn("Indexing"), BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=None)
        yield lambda text, done: progress.update(task, description=text, total=1 if done else None, completed=done or 0)


def _warn(line: str) -> None:
    print(shown(line), file=sys.stderr)  # The progress bar redirects it, and stays below.
