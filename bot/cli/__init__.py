"""The `paddle-triage` command. Each subcommand is a module with a `command`."""

import gc
from importlib import import_module

import click

SUBCOMMANDS = ("diagnose", "replay", "rules", "index", "stats", "serve", "action", "check", "setup")


class LazyGroup(click.Group):
    """Imports only the subcommand that runs, so that `diagnose` loads nothing of the server."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        # Imports make many objects and no garbage. Collecting among them, now and at exit, slows a short run.
        gc.disable()
        try:
            command: click.Command = import_module(f"bot.cli.{cmd_name}").command
        finally:
            gc.freeze()
            gc.enable()
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="paddle-triage")
def main() -> None:
    """Recognise PaddlePaddle errors in GitHub issues, and answer with checks that help."""
