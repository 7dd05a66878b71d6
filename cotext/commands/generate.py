"""`cotext generate`: more training rows for a release, from models or by retrieval."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import cotext
from cotext.commands.options import combined, decoding_options
from cotext.derived import ATTEMPTS


def _parse_shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d+)/(\d+)", text)):
        raise click.BadParameter("it is written like 2/4")
    return int(match[1]), int(match[2])


_release_options = combined(
    click.argument("release"),
    click.option("-o", "--output", required=True, type=Path, help="It may be RELEASE itself."),
    click.option("--limit", type=int, help="Work on this many rows, evenly spaced."),
)
_model_options = combined(
    click.option("--attempts", default=ATTEMPTS, show_default=True, help="For each row, at most."),
    click.option(
        "--shard",
        metavar="I/N",
        callback=_parse_shard,
        help="Only leave this share of the work in the cache. Run without it to write the release.",
    ),
    decoding_options,
)


@click.group()
def command() -> None:
    """Derive a release with more training rows.

    Example: cotext generate retrieved release -o extended
    """


@command.command()
@_release_options
@click.option("--run", required=True, type=Path, help="Translates from the monolingual language.")
@click.option("--tag", "tags", multiple=True, metavar="LEVEL=TAG", help="Such as corpus=MED.")
@click.option("--sample/--no-sample", default=None)
@_model_options
def backtranslation(tags: Sequence[str], **arguments: Any) -> None:
    """Translate monolingual abstracts or subtitle windows.

    Example: cotext generate backtranslation release --run fr-en-run -o extended
    """
    by_level: Any = dict(tag.partition("=")[::2] for tag in tags)
    cotext.generate_backtranslation(tags=by_level, **arguments)


@command.command()
@_release_options
@click.option(
    "--run",
    "runs",
    required=True,
    multiple=True,
    type=Path,
    help="Twice: a context generator, and a model that translates from its language.",
)
@_model_options
def context(**arguments: Any) -> None:
    """Sample the context that subtitles lack, and translate it.

    Example: cotext generate context release --run generator --run ru-en-run -o completed
    """
    cotext.generate_context(**arguments)


@command.command()
@_release_options
@click.option("--matches", default=2, show_default=True, help="For each title.")
@click.option("--titles", multiple=True, default=["MED"], show_default=True, metavar="CORPUS")
@click.option("--among", multiple=True, metavar="CORPUS", help="[default: the general domain]")
@click.option("--config", help="[default: the release's first]")
def retrieved(**arguments: Any) -> None:
    """Find the general-domain pairs that are most like Medline's titles.

    Example: cotext generate retrieved release --matches 3 -o extended
    """
    cotext.generate_retrieved(**arguments)
