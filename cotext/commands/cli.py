"""The `cotext` command line."""

import atexit
import gc
import inspect
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from cotext import COMMANDS
from cotext.errors import CotextError

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def _with_examples(command: click.Command) -> click.Command:
    """Shows a docstring's closing `Example:` unwrapped below the options, and its summary whole."""
    text, _, examples = inspect.cleandoc(command.help or "").partition("\n\nExample:")
    command.help, command.short_help = text, " ".join(text.partition("\n\n")[0].split())
    if examples:
        lines = (f"  {line.strip()}" for line in examples.strip().splitlines())
        command.epilog = "\n".join(["\b\nExample:", *lines])
    for subcommand in getattr(command, "commands", {}).values():
        _with_examples(subcommand)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return _with_examples(import_module(f"cotext.commands.{name}").command)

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


@_with_examples
@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cotext")
def main() -> None:
    """Parallel corpora that keep each sentence's context.

    Example: cotext build sample -o release
    """
    # Collecting while large libraries load, and again at exit, is a good part of a short command.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    # Windows would write a redirected output in its code page, which lacks most scripts.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
