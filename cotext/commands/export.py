"""`cotext export`: a split of a release as the text files that other toolkits read."""

from pathlib import Path
from typing import Any, get_args

import click

import cotext
from cotext.commands.options import protocol_option
from cotext.examples import ExportFormat
from cotext.files import decoded, is_stream


@click.command()
@click.argument("release")
@click.option("--config", help="Such as en-fr.  [default: the release's first]")
@click.option("--split", help="[default: train; for lm-eval, every test set]")
@click.option(
    "--format", type=click.Choice(get_args(ExportFormat)), default="moses", show_default=True
)
@protocol_option
@click.option("--tagged-lang", metavar="LANG", help="Whose lines get the tags.  [default: en]")
@click.option("--predicted-sections", is_flag=True, help="Tag with what `cotext tag` predicted.")
@click.option("--source", metavar="LANG", help="chat, lm-eval: translate from this.  [default: en]")
@click.option(
    "--context", type=int, metavar="N", help="chat, lm-eval: earlier pairs to show.  [default: 3]"
)
@click.option(
    "--prompt",
    type=Path,
    metavar="FILE",
    help="chat, lm-eval: a template with {source}, and any of {source_lang}, {target_lang}, "
    "{section}, {context}, {source_context} and {target_context}.",
)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="PREFIX",
    help="End it in .gz to compress the files. For a single file, - is standard output.",
)
@click.option("--force", is_flag=True, help="Replace files that cotext did not write.")
def command(prompt: Path | None, **arguments: Any) -> None:
    """Write a split as text files, a line a segment.

    \b
    moses    PREFIX.LANG for each language, and PREFIX.docids
    tagged   one language's lines open with their domain, corpus and section
    eos      each row with its context, joined by _eos
    jsonl    PREFIX.jsonl, with every column
    chat     PREFIX.jsonl, with `messages` for fine-tuning a language model
    lm-eval  the folder PREFIX, with tasks for lm-evaluation-harness

    Example: cotext export release --split test --format tagged -o out/test
             cotext export release --format chat --source fr -o out/train
    """
    template = decoded(prompt.read_bytes(), prompt) if prompt else None
    for file in cotext.export(prompt=template, **arguments):
        click.echo(file, err=is_stream(file))
