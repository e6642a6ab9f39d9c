"""The options that several commands share. Every `--help` loads this module, so it imports the rest late."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from sqlalchemy import URL

    from bot.history.index.store import HistoryStore, IndexedRepository
    from bot.review.settings import ModelSettings
    from bot.rules.catalog import Catalog
    from bot.triage.config import Config

Command = TypeVar("Command", bound=Callable[..., object])

language_option = click.option(
    "--lang", "language", type=click.Choice(["zh", "en", "both"]), help="Reply in this language, not the reporter's."
)
config_option = click.option(
    "--config",
    "config_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Use these settings, written as in .github/paddle-triage.toml.",
)
review_option = click.option(
    "--review", is_flag=True, help="Send each issue to the model at TRIAGE_MODEL_URL, which chooses what is posted."
)
responses_option = click.option(
    "--responses",
    type=click.Path(path_type=Path),
    envvar="TRIAGE_RESPONSES",
    show_envvar=True,
    metavar="DIR",
    help="A folder of your own rules, which add to ours or replace them by id.",
)


def repository_option(description: str) -> Callable[[Command], Command]:
    """--repo OWNER/REPO."""
    return click.option("--repo", "repository", metavar="OWNER/REPO", callback=_repository_name, help=description)


def _repository_name(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    from bot.github.refs import REPOSITORY_NAME
    from bot.patterns import contains, encodable

    name = encodable(text).strip().removeprefix("https://github.com/").removesuffix("/")
    if not contains(REPOSITORY_NAME, name):
        raise click.BadParameter(f"{text!r} is not OWNER/REPO")
    return name


class UsageError(click.ClickException):
    """Input or settings with which a command cannot run."""

    exit_code = 2


def catalog_or_exit(responses: Path | None) -> "Catalog":
    from bot.rules.catalog import RuleError, load_catalog

    try:
        return load_catalog(responses)
    except RuleError as error:
        raise UsageError(f"broken rules\n{error}") from None


def config_or_exit(path: Path, catalog: "Catalog") -> "Config":
    from bot.cli.terminal import printable
    from bot.triage.config import LARGEST_FILE, ConfigError, config_warnings, parse_config

    try:
        with path.open("rb") as file:
            config = parse_config(file.read(LARGEST_FILE + 1), catalog)
    except (OSError, ConfigError) as error:
        raise UsageError(printable(f"{path}: {error}")) from None
    for warning in config_warnings(config, catalog):
        click.echo(printable(f"{path}: {warning}"), err=True)
    return config


def model_or_exit(config: "Config", *, private: bool) -> "ModelSettings":
    """The model for --review."""
    from pydantic import ValidationError

    from bot.review.settings import ModelSettings, is_model_set
    from bot.validation import field_problems

    if not is_model_set():
        raise UsageError("--review needs TRIAGE_MODEL_URL and TRIAGE_MODEL")
    if config.model is False:
        raise UsageError("--review: the config says `model = false`")
    if not config.allows_model(private=private):
        raise UsageError("--review: a private repository's text is sent only if the config says `model = true`")
    try:
        return ModelSettings()
    except ValidationError as error:
        problems = (f"{field.upper()} {message}" for field, message in field_problems(error))
        raise UsageError("\n".join(problems)) from None


def database_url_or_exit() -> "URL":
    """DATABASE_URL, or the server's default."""
    from bot.server.storage.database import DEFAULT_DATABASE_URL, parse_url

    try:
        return parse_url(os.environ.get("DATABASE_URL") or DEFAULT_DATABASE_URL)
    except ValueError as error:
        raise UsageError(f"DATABASE_URL {error}") from None


@contextmanager
def store_or_exit(*, create: bool, url: "URL | None" = None) -> Iterator["HistoryStore"]:
    """The histories in the server's database, or in the one at `url`."""
    from bot.server.storage import database

    try:
        with database.open_store(url or database_url_or_exit(), create=create) as store:
            yield store
    except database.DatabaseError as error:
        raise UsageError(str(error)) from None


def history_or_warn(store: "HistoryStore", name: str) -> "IndexedRepository | None":
    """The repository's history. If it has none, a warning says which there are."""
    history = store.named(name)
    if history is None:
        known = ", ".join(sorted(other.name for other in store.all())) or "no repository"
        advice = f"Run `paddle-triage index {name}`."
        click.echo(f"The database has nothing on {name} (it knows {known}). {advice}", err=True)
    return history
