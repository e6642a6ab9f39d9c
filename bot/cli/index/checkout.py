"""Indexes the docs of a checkout, with no network."""

from hashlib import sha256
from pathlib import Path

import click

from bot.cli.options import UsageError, catalog_or_exit, config_or_exit, store_or_exit
from bot.cli.terminal import counted, shown
from bot.history.docs.checkout import checkout_root, read_checkout
from bot.history.docs.store import DocsStore
from bot.triage.config import PATH, Config


def index_checkout(folder: Path, repository: str) -> None:
    """Make its pages the repository's stored docs. The checkout's own config says which files those are."""
    config = config_or_exit(folder / PATH, catalog_or_exit(None)) if (folder / PATH).is_file() else Config()
    texts, warnings = read_checkout(folder, config.docs_paths())
    for warning in warnings:
        click.echo(shown(f"docs: {warning}"), err=True)
    if not texts:
        raise UsageError(shown(f"--docs: {folder} has no Markdown or reStructuredText file to index"))
    root = checkout_root(folder, repository)
    versions = {path: sha256(f"{root} {text}".encode(errors="replace")).hexdigest() for path, text in texts.items()}
    with store_or_exit(create=True) as store:
        history = store.open(repository)
        docs = DocsStore(store.engine, history)
        changed = docs.keep_only(versions)
        docs.save(((path, texts[path]) for path in changed), versions, root)
        click.echo(f"{history.name}: {counted(docs.count(), 'page')} of docs in the index.")
