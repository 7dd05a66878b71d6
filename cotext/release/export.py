"""A split as the text files that other toolkits read, made a batch of rows at a time."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.errors import CotextError
from cotext.examples import ESCAPED_SEPARATOR, SEPARATOR, TAG_COLUMNS, ExportFormat, Protocol, Tag
from cotext.files import is_stream, writing_outputs
from cotext.progress import progress_bar
from cotext.release.manifest import Config
from cotext.release.protocols import protocol_columns, under_protocol
from cotext.release.reader import Location, Release, open_release

_TEXT_FORMATS = {
    "abstracts": ("moses", "tagged"),
    "abstracts-monolingual": ("moses", "tagged"),
    "subtitles": ("moses", "eos"),
    "subtitles-monolingual": ("moses", "eos"),
    "contrastive": ("moses", "eos"),
}
_WINDOW_COLUMNS = {
    "subtitles": ("context", "slot"),
    "subtitles-monolingual": ("context",),
    "contrastive": ("context", "candidates", "original"),
}
_COMPRESSIONS = (".gz", ".bz2", ".xz")


def export(
    release: Location,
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
    opened = open_release(release)
    config = opened.config_name(config)
    chosen = Export(opened, config, split, format, protocol, tagged_lang, predicted_sections)
    return chosen.write(output, force)


@dataclass(frozen=True, slots=True)
class Export:
    """A split in a format. Making one checks that the two go together."""

    release: Release
    config: str
    split: str
    format: ExportFormat
    protocol: Protocol
    tagged_lang: str | None
    predicted_sections: bool

    def __post_init__(self) -> None:
        name, folder, described = self.config, self.release.folder, self._described
        self.release.files(name, self.split)
        if self.protocol not in get_args(Protocol):
            raise CotextError(f"protocol must be sentences or paper, not {self.protocol!r}")
        if self.protocol == "paper" and described.kind != "abstracts":
            raise CotextError(f"{folder}: protocol paper is for pairs from abstracts, not {name}")
        if self.predicted_sections and self.format != "tagged":
            raise CotextError("predicted sections are an option of the format tagged")
        if self.predicted_sections and not described.predicted:
            raise CotextError(f"{folder}: {name} has no predicted sections; cotext tag adds them")
        if self.format not in (formats := get_args(ExportFormat)):
            raise CotextError(f"format must be one of {', '.join(formats)}, not {self.format!r}")
        if self.format not in (possible := [*_TEXT_FORMATS.get(described.kind, ()), "jsonl"]):
            advice = f"use {' or '.join(possible)}"
            raise CotextError(f"{name} cannot be exported as {self.format}; {advice}")
        if self.format == "tagged" and self._lang_to_tag not in described.langs:
            raise CotextError(f"{name} has no language {self.tagged_lang!r} to tag")

    def write(self, output: str | Path, force: bool) -> list[Path]:
        suffixes = ["jsonl"] if self.format == "jsonl" else self._described.langs
        files = _output_files(output, self.split, suffixes)
        # A thread for each file, since a program may read two pipes in step.
        with writing_outputs(files, force) as streams, ThreadPoolExecutor(len(files)) as threads:
            for lines in self._lines_by_file():
                list(threads.map(_write_lines, streams, lines))
        return files

    @property
    def _described(self) -> Config:
        return self.release.config(self.config)

    @property
    def _lang_to_tag(self) -> str:
        langs = self._described.langs
        return self.tagged_lang or ("en" if "en" in langs else langs[0])

    def _columns(self) -> list[str] | None:
        if self.format == "jsonl":
            return None
        columns = ["translation" if len(self._described.langs) == 2 else "text"]
        if self.format == "tagged":
            columns += [*TAG_COLUMNS, *["predicted_section"] * self.predicted_sections]
        if self.format == "eos":
            columns += _WINDOW_COLUMNS[self._described.kind]
        return list(dict.fromkeys([*columns, *protocol_columns(self.protocol)]))

    def _batches(self) -> Iterator[pa.RecordBatch]:
        total = self._described.rows(self.split)
        with progress_bar(desc="export", total=total, unit=" rows") as bar:
            for batch in self.release.batches(self.config, self.split, self._columns()):
                yield batch
                bar.update(len(batch))

    def _lines_by_file(self) -> Iterator[list[pa.Array]]:
        batches = under_protocol(self._batches(), self.protocol, self.split)
        if self.format == "jsonl":
            return ([lines] for lines in _json_lines(batches))
        return ([self._lines(batch, lang) for lang in self._described.langs] for batch in batches)

    def _lines(self, batch: pa.RecordBatch, lang: str) -> pa.Array:
        if self.format != "eos":
            lines = _sentences(batch, lang)
        elif self._described.kind == "contrastive":
            lines = _candidate_lines(batch, lang)
        else:
            lines = _window_lines(batch, lang)
        if self.format == "tagged" and lang == self._lang_to_tag:
            lines = pc.binary_join_element_wise(*_tags(batch), lines, " ")
        if lines.null_count:
            where = f"{self.release.folder}: {self.config} {self.split}"
            raise CotextError(f"{where}: has a row without its text or its tags; use jsonl")
        # Built text has no line break, but a derived release may, and it would shift the pairs.
        return pc.replace_substring_regex(lines, r"[\r\n]+", " ")


def _sentences(batch: pa.RecordBatch, lang: str) -> pa.Array:
    is_monolingual = "text" in batch.column_names
    return batch["text"] if is_monolingual else pc.struct_field(batch["translation"], lang)


def _tags(batch: pa.RecordBatch) -> Iterator[pa.Array]:
    for level in TAG_COLUMNS:
        names = batch[level]
        if f"predicted_{level}" in batch.column_names:
            names = pc.coalesce(batch[f"predicted_{level}"], names)
        labels = names.dictionary_encode()
        written = [str(Tag(name)) for name in labels.dictionary.to_pylist()]
        yield pa.array(written, pa.string()).take(labels.indices)


def _window_lines(batch: pa.RecordBatch, lang: str) -> pa.Array:
    """The row's own sentence goes in its `slot`, or last where there is no such column."""
    context, offsets = batch["context"].flatten(), _offsets(batch["context"])
    if pa.types.is_struct(context.type):
        context = pc.struct_field(context, lang)
    slots = offsets[:-1] + batch["slot"].to_numpy() if "slot" in batch.column_names else offsets[1:]
    order = np.insert(np.arange(len(context)), slots, len(context) + np.arange(len(batch)))
    sentences = pa.concat_arrays([context, _sentences(batch, lang)]).take(order)
    return _joined(sentences, offsets + np.arange(len(offsets)))


def _candidate_lines(batch: pa.RecordBatch, lang: str) -> pa.Array:
    """A contrastive example takes a line for each candidate, as scorers of such sets expect."""
    examples, windows = pc.list_parent_indices(batch["candidates"]), batch["candidates"].flatten()
    return pc.if_else(
        pc.equal(batch["original"], lang).take(examples),
        _window_lines(batch, lang).take(examples),
        _joined(windows.flatten(), _offsets(windows)),
    )


def _offsets(lists: pa.ListArray) -> np.ndarray:
    """Where each list starts in `lists.flatten()`, and where the last ends."""
    return np.append(0, np.cumsum(lists.value_lengths().fill_null(0).to_numpy()))


def _joined(sentences: pa.Array, offsets: np.ndarray) -> pa.Array:
    escaped = pc.replace_substring(sentences, str(SEPARATOR), ESCAPED_SEPARATOR)
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, escaped), f" {SEPARATOR} ")


def _json_lines(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Array]:
    import duckdb

    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as engine:
        for batch in batches:
            rows = engine.from_arrow(pa.table(batch)).set_alias("rows")
            yield from rows.project("to_json(rows)::VARCHAR").to_arrow_table()[0].chunks


def _write_lines(stream: IO[bytes], lines: pa.Array) -> None:
    ended = pa.concat_arrays([lines, pa.array([""])])
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(ended)], ended), "\n")[0]
    stream.write(text.as_buffer())


def _output_files(output: str | Path, split: str, suffixes: Sequence[str]) -> list[Path]:
    prefix = Path("/dev/stdout" if output == "-" else output)
    if is_stream(prefix):
        if len(suffixes) > 1:
            advice = "give a prefix, or use --format jsonl"
            raise CotextError(f"{output}: cannot take a file for each language; {advice}")
        return [prefix]
    if str(output).endswith(("/", os.sep)) or prefix.name in ("", ".."):
        return [prefix / f"{split}.{suffix}" for suffix in suffixes]
    compression = prefix.suffix if prefix.suffix.lower() in _COMPRESSIONS else ""
    stem = prefix.name.removesuffix(compression).removesuffix(".jsonl" * ("jsonl" in suffixes))
    return [prefix.with_name(f"{stem}.{suffix}{compression.lower()}") for suffix in suffixes]
