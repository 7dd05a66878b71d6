"""TMX translation memories."""

from collections.abc import Iterator, Sequence
from itertools import islice

import pyarrow as pa

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import OneScript, chosen_label, require_language
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.tmx_segments import segment_text
from cotext.corpora.readers.markup import Element, language_tag, root_or_stray, stream_elements
from cotext.corpora.readers.text.batches import BYTES_IN_A_BATCH, LINES_IN_A_BATCH
from cotext.documents import Langs, Notice, ParallelLines


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    scripts = OneScript()
    for file in files:
        if root_or_stray(file) == "tmx":
            for unit in islice(stream_elements(file, ["{*}tu"]), 1):
                _texts(file, unit, langs, scripts)  # or two files could differ in their script
            yield (file,)


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[ParallelLines | Notice]:
    (file,) = files
    is_checked = False
    for record in _records(file, langs):
        if not is_checked and isinstance(record, ParallelLines):
            for lines, lang in zip(record.texts, langs, strict=True):
                require_language(file, lines, lang)
            is_checked = True
        yield record


def _records(file: InputFile, langs: Langs) -> Iterator[ParallelLines | Notice]:
    name, scripts = file.as_id(file.plain_name), OneScript()
    rows: list[tuple[str, str, str]] = []
    size = 0
    for number, unit in enumerate(stream_elements(file, ["{*}tu"]), 1):
        own_id = f"{name}/{number}"  # a tuid need not be unique
        if not (texts := _texts(file, unit, langs, scripts)):
            yield Notice(own_id, "other languages")
            continue
        rows.append((own_id, texts[0], texts[1]))
        size += len(texts[0]) + len(texts[1])
        if len(rows) == LINES_IN_A_BATCH or size >= BYTES_IN_A_BATCH:
            yield _batch(rows)
            rows, size = [], 0
    if rows:
        yield _batch(rows)


def _texts(file: InputFile, unit: Element, langs: Langs, scripts: OneScript) -> list[str]:
    """Empty unless the unit has both languages."""
    versions = list(unit.iterchildren("{*}tuv"))
    labels = tuple(map(language_tag, versions))
    chosen = [label for lang in langs if (label := chosen_label(file, labels, lang))]
    if len(chosen) < 2:
        return []
    for label in chosen:
        scripts.require(file, label)
    segments = (next(versions[labels.index(each)].iterchildren("{*}seg"), None) for each in chosen)
    return ["" if segment is None else segment_text(segment) for segment in segments]


def _batch(rows: list[tuple[str, str, str]]) -> ParallelLines:
    ids, first, second = (pa.array(column, pa.string()) for column in zip(*rows, strict=True))
    return ParallelLines((first, second), ids)
