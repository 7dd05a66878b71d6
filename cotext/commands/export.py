"""`cotext export`: a split of a release as the text files that other toolkits read."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from cotext import examples
from cotext.errors import CotextError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from cotext.examples import Protocol, Row
    from cotext.release.manifest import Config

    Line = Callable[[Row], str]

FORMATS = ("moses", "tagged", "eos", "jsonl")
_TEXT_FORMATS = {
    "abstracts": ("moses", "tagged"),
    "abstracts-monolingual": ("moses", "tagged"),
    "subtitles": ("moses", "eos"),
    "subtitles-monolingual": ("moses", "eos"),
    "contrastive": ("moses", "eos"),
}
_COMPRESSIONS = (".gz", ".bz2", ".xz")


def export(
    release: str | Path,
    *,
    output: str | Path,
    config: str | None = None,
    split: str = "train",
    format: str = "moses",
    protocol: Protocol = "sentences",
    tagged_lang: str | None = None,
    predicted_sections: bool = False,
) -> list[Path]:
    """Writes `output.LANG` for each language, or `output.jsonl`, and returns their paths.

    A folder, as `out/`, gets files named after the split.
    An `output` that ends in `.gz`, `.bz2` or `.xz` has them compressed. The format `tagged` puts
    the three tags before the lines of `tagged_lang`, which is English where the pair has it, and
    with `predicted_sections` prefers those of `cotext.tag`; `eos` joins each subtitle row with its
    context.
    """
    from tqdm import tqdm

    from cotext.release.reader import open_release

    opened = open_release(release)
    config = config or opened.default_config
    described = opened.config(config)
    opened.files(config, split)  # an absent split fails before any file is made
    if protocol not in get_args(examples.Protocol):
        raise CotextError(f"protocol must be sentences or paper, not {protocol!r}")
    if protocol == "paper" and described.kind != "abstracts":
        raise CotextError(f"{release}: protocol paper is for pairs from abstracts, not {config}")
    if predicted_sections and format != "tagged":
        raise CotextError("predicted sections are an option of the format tagged")
    if predicted_sections and not described.predicted:
        raise CotextError(f"{release}: {config} has no predicted sections; cotext tag adds them")
    lines, columns = _lines(described, config, format, tagged_lang, predicted_sections)
    if columns is not None:
        columns = list(dict.fromkeys([*columns, *examples.protocol_columns(protocol)]))

    def rows() -> Iterator[Row]:
        with tqdm(desc="export", total=described.rows(split), unit=" rows", delay=1) as bar:
            for batch in opened.batches(config, split, columns):
                yield from batch.to_pylist()
                bar.update(len(batch))

    prefix = Path(output, split) if str(output).endswith(("/", os.sep)) else Path(output)
    files = {_named(prefix, suffix): line for suffix, line in lines.items()}
    _write(files, examples.under_protocol(rows(), protocol, split))
    return list(files)


def _lines(
    config: Config, name: str, format: str, tagged_lang: str | None, predicted: bool
) -> tuple[dict[str, Line], Sequence[str] | None]:
    """For each file's suffix, how a row becomes its line; and the columns that this takes."""
    if format not in FORMATS:
        raise CotextError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    if format == "jsonl":
        import msgspec

        return {"jsonl": lambda row: msgspec.json.encode(row).decode()}, None
    if format not in (possible := _TEXT_FORMATS.get(config.kind, ())):
        raise CotextError(
            f"{name} cannot be exported as {format}; use {' or '.join([*possible, 'jsonl'])}"
        )
    if format == "eos":
        return _window_lines(config)
    column = "translation" if len(config.langs) == 2 else "text"

    def plain(lang: str) -> Line:
        return (lambda row: row["text"]) if column == "text" else lambda row: row[column][lang]

    lines = {lang: plain(lang) for lang in config.langs}
    if format == "moses":
        return lines, [column]
    lang = tagged_lang or ("en" if "en" in lines else config.langs[0])
    if lang not in lines:
        raise CotextError(f"{name} has no language {lang!r} to tag")
    text = lines[lang]
    lines[lang] = lambda row: examples.render([*examples.tags_of(row, predicted), text(row)])
    return lines, [column, *examples.TAG_COLUMNS, *["predicted_section"] * predicted]


def _window_lines(config: Config) -> tuple[dict[str, Line], Sequence[str]]:
    """A contrastive example takes a line for each candidate, as scorers of such sets expect."""
    from cotext.normalizers.windows import join_window

    def window(lang: str, row: Row) -> str:
        return join_window([pair[lang] for pair in examples.window_of(row)])

    def candidates(lang: str, row: Row) -> str:
        if lang != row["original"]:
            return "\n".join(map(join_window, row["candidates"]))
        source = join_window([pair[lang] for pair in (*row["context"], row["translation"])])
        return "\n".join([source] * len(row["candidates"]))

    def monolingual(lang: str, row: Row) -> str:
        return join_window([*row["context"], row["text"]])

    line, columns = {
        "subtitles": (window, ["translation", "slot"]),
        "contrastive": (candidates, ["translation", "candidates", "original"]),
        "subtitles-monolingual": (monolingual, ["text"]),
    }[config.kind]
    return {lang: partial(line, lang) for lang in config.langs}, ["context", *columns]


def _named(prefix: Path, suffix: str) -> Path:
    compression = prefix.suffix if prefix.suffix.lower() in _COMPRESSIONS else ""
    stem = prefix.name.removesuffix(compression).removesuffix(f".{suffix}" * (suffix == "jsonl"))
    return prefix.parent / f"{stem}.{suffix}{compression.lower()}"


def _write(files: dict[Path, Line], rows: Iterable[Row]) -> None:
    """No file appears under its name until all are whole."""
    from contextlib import ExitStack
    from itertools import islice

    from xopen import xopen

    unfinished = {file: file.with_name(f".unfinished-{file.name}") for file in files}
    rows = iter(rows)
    with ExitStack() as cleanup:
        for file in unfinished.values():
            file.parent.mkdir(parents=True, exist_ok=True)
            cleanup.callback(file.unlink, missing_ok=True)
        with ExitStack() as stack:
            streams = [stack.enter_context(xopen(f, "wb", threads=0)) for f in unfinished.values()]
            while chunk := list(islice(rows, 10_000)):
                for stream, line in zip(streams, files.values(), strict=True):
                    stream.write("\n".join([*map(line, chunk), ""]).encode())
        for file in files:
            unfinished[file].replace(file)


@click.command()
@click.argument("release", type=Path)
@click.option("--config", help="Such as en-fr.  [default: the release's first]")
@click.option("--split", default="train", show_default=True)
@click.option("--format", type=click.Choice(FORMATS), default="moses", show_default=True)
@click.option(
    "--protocol",
    type=click.Choice(get_args(examples.Protocol)),
    default="sentences",
    show_default=True,
    help="`paper` adds a line for each heading, and leaves ABS rows out of a test set.",
)
@click.option("--tagged-lang", metavar="LANG", help="Whose lines get the tags.  [default: en]")
@click.option("--predicted-sections", is_flag=True, help="Tag with what `cotext tag` predicted.")
@click.option(
    "-o", "--output", required=True, metavar="PREFIX", help="End it in .gz to compress the files."
)
def command(**arguments: Any) -> None:
    """Write a split as text files, a line a segment."""
    for file in export(**arguments):
        click.echo(file)
