"""`cotext export`: a split of a release as the text files that other toolkits read."""

from pathlib import Path
from typing import Any, get_args

import click

from cotext.examples import ExportFormat, Protocol


def export(
    release: str | Path,
    *,
    output: str | Path,
    config: str | None = None,
    split: str = "train",
    format: ExportFormat = "moses",
    protocol: Protocol = "sentences",
    tagged_lang: str | None = None,
    predicted_sections: bool = False,
    force: bool = False,
) -> list[Path]:
    """Writes `output.LANG` for each language, or `output.jsonl`, and returns their paths.

    A folder, as `out/`, gets files named after the split.
    An `output` that ends in `.gz`, `.bz2` or `.xz` has them compressed. The format `tagged` puts
    the three tags before the lines of `tagged_lang`, which is English where the pair has it, and
    with `predicted_sections` prefers those of `cotext.tag`; `eos` joins each subtitle row with its
    context. A file that cotext did not write is replaced only with `force`.
    """
    from cotext.release.export import Export
    from cotext.release.reader import open_release

    opened = open_release(release)
    config = config or opened.default_config
    chosen = Export(opened, config, split, format, protocol, tagged_lang, predicted_sections)
    return chosen.write(output, force)


@click.command()
@click.argument("release", type=Path)
@click.option("--config", help="Such as en-fr.  [default: the release's first]")
@click.option("--split", default="train", show_default=True)
@click.option(
    "--format", type=click.Choice(get_args(ExportFormat)), default="moses", show_default=True
)
@click.option(
    "--protocol",
    type=click.Choice(get_args(Protocol)),
    default="sentences",
    show_default=True,
    help="`paper` adds a line for each heading, and leaves ABS rows out of a test set.",
)
@click.option("--tagged-lang", metavar="LANG", help="Whose lines get the tags.  [default: en]")
@click.option("--predicted-sections", is_flag=True, help="Tag with what `cotext tag` predicted.")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="PREFIX",
    help="End it in .gz to compress the files. For a single file, - is standard output.",
)
@click.option("--force", is_flag=True, help="Replace files that cotext did not write.")
def command(**arguments: Any) -> None:
    """Write a split as text files, a line a segment.

    Example: cotext export release --split test --format tagged -o out/test
    """
    from cotext.files import is_stream

    for file in export(**arguments):
        click.echo(file, err=is_stream(file))
