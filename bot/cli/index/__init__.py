"""`paddle-triage index`: fill the index of a repository's threads, from GitHub or from an export."""

import sys
from pathlib import Path

import click

from bot.cli.options import UsageError, repository_option

# Without --wait, a pause longer than this ends the run.
_LONGEST_PAUSE = 90
_LONGEST_LIMIT = 2 * 3600


@click.command("index")
@click.argument("argument", metavar="SOURCE")
@repository_option("The repository that an export is of.")
@click.option(
    "--docs",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Index the docs of this checkout. Without it, they come from GitHub if a model is set.",
)
@click.option("--wait", is_flag=True, help="Sit out a spent rate limit instead of stopping.")
def command(argument: str, repository: str | None, docs: Path | None, wait: bool) -> None:
    """Store a repository's threads, so that new issues are linked to their earlier duplicates.

    SOURCE is OWNER/REPO, which needs GITHUB_TOKEN or an App; or an export from `gh issue list --json`, which needs
    --repo and no network. The index goes into the server's database (DATABASE_URL), also while the server runs.
    Run it again to resume, or to fetch what has changed.
    """
    from bot.cli.console import progress_bar
    from bot.cli.index.export import index_export
    from bot.cli.replay.source import Export, open_source
    from bot.cli.terminal import shown

    source = open_source(argument)
    if isinstance(source, Export):
        if repository is None:
            raise UsageError(shown(f"{argument} is not OWNER/REPO. If it is an export, say whose: --repo OWNER/REPO"))
        _index_docs(docs, repository)
        with progress_bar("Indexing") as show_progress:
            summary, problems = index_export(source, repository, show_progress)
        for problem in problems:
            click.echo(shown(f"{source.name}: {problem}"), err=True)
        click.echo(summary)
        sys.exit(1 if problems else 0)
    if repository and repository.lower() != source.name.lower():
        raise UsageError(shown(f"{argument}: no such file. --repo is for an export"))
    _index_docs(docs, source.name)
    # Only now, so that indexing an export loads no GitHub client.
    from bot.cli.index.github import index_repository

    index_repository(source.name, _LONGEST_LIMIT if wait else _LONGEST_PAUSE, with_docs=docs is None)


def _index_docs(folder: Path | None, repository: str) -> None:
    if folder:
        from bot.cli.index.checkout import index_checkout

        index_checkout(folder, repository)
