"""The `paddle-triage` command.

Each subcommand is a module with a `command`. That module imports only click and `options` at its top, and the rest
when the command runs, so that `--help` and a mistyped option are answered at once.
"""

from importlib import import_module

import click

SUBCOMMANDS = {
    "diagnose": "Show what the bot would say about a report.",
    "replay": "Show what the bot would have done with past issues.",
    "rules": "List, draft and check rules.",
    "index": "Store a repository's threads, to link new issues to them.",
    "inbox": "Show what needs a maintainer: rising problems, duplicates, waits.",
    "stats": "Show how the bot's answers were received.",
    "serve": "Answer GitHub's webhook deliveries.",
    "action": "Handle the event of a GitHub Actions run.",
    "check": "Test the settings that `serve` would run with.",
    "setup": "Create a GitHub App for the server.",
}


class LazyGroup(click.Group):
    """Imports only the subcommand that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUBCOMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"bot.cli.{cmd_name}").command
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="paddle-triage")
def main() -> None:
    """Recognize PaddlePaddle errors in GitHub issues, and answer with checks that help."""
