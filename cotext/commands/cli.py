"""The `cotext` command line."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from cotext import COMMANDS
from cotext.errors import CotextError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"cotext.commands.{name}").command if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CotextError as error:
            raise click.ClickException(" ".join(str(error).splitlines())) from None
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cotext")
def main() -> None:
    """Parallel corpora that keep each sentence's context."""
    # Windows would write a redirected output in its code page, which lacks most scripts.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
