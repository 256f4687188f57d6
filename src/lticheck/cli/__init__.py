"""The command line. A command's module imports its machinery only when the command runs."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from lticheck.cli.signals import Stop
from lticheck.text import plain

COMMANDS = ("check", "show", "constants", "audit", "verify", "analyze", "figures")


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"lticheck.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        ctx.obj = stop = Stop()
        try:
            with stop.listening():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(stop.exit_status)
        except (ValueError, OSError) as error:
            from lticheck.errors import InputError

            if isinstance(error, BrokenPipeError) or not isinstance(error, InputError | OSError):
                raise
            raise BadInput(plain(str(error))) from None


@click.group(cls=Commands)
@click.version_option(package_name="lticheck")
def main() -> None:
    """Decide claims about linear systems with exact and ball arithmetic."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe's encoding may lack the mathematics' letters.
        sys.stdout.reconfigure(errors="backslashreplace")
