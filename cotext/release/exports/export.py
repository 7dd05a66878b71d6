"""`cotext.export`: a split as text files, made a batch of rows at a time."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import pyarrow as pa
import pyarrow.compute as pc

from cotext.errors import CotextError
from cotext.examples import TAG_COLUMNS, ExportFormat, Protocol
from cotext.files import is_stream, writing_outputs
from cotext.release.exports.chat import chat_rows
from cotext.release.exports.lines import (
    candidate_lines,
    json_lines,
    sentences_of,
    tag_columns,
    window_lines,
    write_lines,
)
from cotext.release.exports.lm_eval import write_tasks
from cotext.release.exports.prompts import Prompt
from cotext.release.exports.splits import ExportedSplit
from cotext.release.reader import Location, open_release
from cotext.release.windows import WINDOW_CONTEXT

_TEXT_FORMATS = {
    "abstracts": ("moses", "tagged", "eos", "chat", "lm-eval"),
    "abstracts-monolingual": ("moses", "tagged", "eos"),
    "subtitles": ("moses", "eos", "chat", "lm-eval"),
    "subtitles-monolingual": ("moses", "eos"),
    "contrastive": ("moses", "eos", "lm-eval"),
}
_PROMPTED = ("chat", "lm-eval")
_DOCUMENT_IDS = "docids"  # as WMT's test sets name such a file
_COMPRESSIONS = (".gz", ".bz2", ".xz")


def export(
    release: Location,
    *,
    output: str | Path,
    config: str | None = None,
    split: str | None = None,
    format: ExportFormat = "moses",
    protocol: Protocol = "sentences",
    tagged_lang: str | None = None,
    predicted_sections: bool = False,
    source: str | None = None,
    context: int | None = None,
    prompt: str | None = None,
    force: bool = False,
) -> list[Path]:
    """Writes `output.LANG` for each language, or `output.jsonl`, and returns their paths.

    `split` is `train` unless given. A folder, as `out/`, gets files named after the split, and an
    `output` that ends in `.gz`, `.bz2` or `.xz` has them compressed. A file that cotext did not
    write is replaced only with `force`.

    `moses` also writes `output.docids`, with each line's document. `tagged` puts the three tags
    before the lines of `tagged_lang`, by default English, and with `predicted_sections` prefers
    those of `cotext.tag`. `eos` joins each row with its context. `chat` asks for a translation
    from `source`, by default English, with the template `prompt` and up to `context` earlier pairs.
    `lm-eval` fills the folder `output` with such tasks, by default for every test set.
    """
    if format not in (formats := get_args(ExportFormat)):
        raise CotextError(f"format must be one of {', '.join(formats)}, not {format!r}")
    if predicted_sections and format not in ("tagged", *_PROMPTED):
        raise CotextError("predicted sections are an option of the format tagged, chat or lm-eval")
    if format not in _PROMPTED and (source, context, prompt) != (None, None, None):
        raise CotextError("source, context and prompt are options of the formats chat and lm-eval")
    template = Prompt(prompt, source, WINDOW_CONTEXT if context is None else context)
    opened = open_release(release)
    name = opened.config_name(config)
    if format not in (possible := [*_TEXT_FORMATS.get(opened.config(name).kind, ()), "jsonl"]):
        raise CotextError(f"{name} cannot be exported as {format}; use {' or '.join(possible)}")
    if format == "lm-eval":
        chosen = ExportedSplit.of_tasks(opened, config, split, protocol, predicted_sections)
        return write_tasks(chosen, template, Path(output), force)

    rows = ExportedSplit(opened, name, split or "train", protocol, predicted_sections)
    if format in ("chat", "jsonl"):
        batches = chat_rows(rows, template) if format == "chat" else rows.batches()
        files = _output_files(output, rows.split, ["jsonl"])
        _write(files, ([lines] for lines in json_lines(batches)), force)
        return files
    tagged = rows.language(tagged_lang) if format == "tagged" else None
    files = _output_files(output, rows.split, rows.langs)
    has_ids = format == "moses" and output != "-" and not is_stream(Path(output))
    ids = _output_files(output, rows.split, [_DOCUMENT_IDS]) if has_ids else []
    _write(files + ids, _TextLines(rows, format == "eos", tagged, has_ids).by_file(), force)
    return files


@dataclass(frozen=True, slots=True)
class _TextLines:
    rows: ExportedSplit
    as_windows: bool
    tagged_lang: str | None
    with_document_ids: bool

    def by_file(self) -> Iterator[list[pa.Array]]:
        columns = [*TAG_COLUMNS] if self.tagged_lang else ["doc_id"] * self.with_document_ids
        for batch in self.rows.batches(columns, WINDOW_CONTEXT if self.as_windows else 0):
            lines = [self._lines(batch, lang) for lang in self.rows.langs]
            if self.with_document_ids:
                lines.append(batch["doc_id"].fill_null(""))
            # Built text has no line break, but a derived release may, and it would shift the pairs.
            yield [pc.replace_substring_regex(each, r"[\r\n]+", " ") for each in lines]

    def _lines(self, batch: pa.RecordBatch, lang: str) -> pa.Array:
        if not self.as_windows:
            lines = sentences_of(batch, lang)
        elif self.rows.kind == "contrastive":
            lines = candidate_lines(batch, lang)
        else:
            lines = window_lines(batch, lang)
        if lang == self.tagged_lang:
            lines = pc.binary_join_element_wise(*tag_columns(batch), lines, " ")
        return self.rows.require_text(lines)


def _write(files: Sequence[Path], lines_by_file: Iterator[list[pa.Array]], force: bool) -> None:
    # A thread for each file, since a program may read two pipes in step.
    with writing_outputs(files, force) as streams, ThreadPoolExecutor(len(files)) as threads:
        for lines in lines_by_file:
            list(threads.map(write_lines, streams, lines))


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
