"""Tab-separated pairs in document order, as `doc_id, index, text, text`, or without context."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from cotext.corpora.aligned_lines import (
    PlainText,
    in_batches,
    line_links,
    lone_pairs,
    whole_documents,
)
from cotext.corpora.columns import ROWS_TO_TELL_COLUMNS, language_columns, rows_of
from cotext.corpora.files import InputFile
from cotext.corpora.links import Links
from cotext.corpora.pieces import Files
from cotext.corpora.readers.tsv import claim
from cotext.documents import Langs

__all__ = ["claim", "read"]
_DOCUMENT_LABELS = {"doc_id", "docid", "doc", "document", "film", "movie", "episode"}
_INDEX_LABELS = {"index", "idx", "position", "line", "number"}
_STEPS_TO_TELL = 20


def read(files: Files, langs: Langs, monolingual: Sequence[str]) -> Iterator[Links]:
    (file,) = files
    name = file.as_id(file.plain_name.with_suffix(""))
    rows = rows_of(file)
    head = list(islice(rows, ROWS_TO_TELL_COLUMNS))
    if not head:
        return
    columns, document, index, has_header = _layout(file, head, langs)
    rows = chain(head[has_header:], rows)
    cleaners = [PlainText(file, lang) for lang in langs]

    def texts(batch: list[list[str]]) -> list[pa.Array]:
        return [
            plain([row[column] for row in batch])
            for plain, column in zip(cleaners, columns, strict=True)
        ]

    if document is None:
        count = 0
        for batch in in_batches(rows):
            yield Links(lone_pairs(texts(batch), name, count))
            count += len(batch)
        return
    batches = whole_documents(file, rows, lambda row: row[document].strip())
    for number, (batch, documents, ids) in enumerate(batches):
        opens = np.diff(documents, prepend=-1) != 0
        if index is None:
            positions = np.arange(len(batch)) - np.flatnonzero(opens)[documents]
        else:
            positions = _positions(file, [row[index] for row in batch])
            steps = np.diff(positions)
            if (backwards := np.flatnonzero((steps <= 0) & ~opens[1:])).size:
                raise file.error(
                    f"index {positions[backwards[0] + 1]} of document "
                    f"{ids[documents[backwards[0]]]!r} is repeated or out of order"
                )
            if not number:
                _require_neighbours(file, steps[~opens[1:]])
        # Ids such as `1` start again in each file.
        named = pa.array(each if each.startswith(f"{name}/") else f"{name}/{each}" for each in ids)
        own = named.take(documents)
        yield Links(line_links(texts(batch), positions, own_id=own, group_id=own, opens=opens))


def _layout(
    file: InputFile, head: list[list[str]], langs: Langs
) -> tuple[tuple[int, int], int | None, int | None, bool]:
    """The columns of the languages, the document and the index; and whether there is a header."""
    labels = [label.strip().strip('"').lower() for label in head[0]]
    width = len(labels)
    document = next((n for n, label in enumerate(labels) if label in _DOCUMENT_LABELS), None)
    index = next((n for n, label in enumerate(labels) if label in _INDEX_LABELS), None)
    has_header = document is not None and all(
        row[document] != head[0][document] for row in head[1:]
    )
    if not has_header:
        numbered = width == 4 and all(_whole(row[1]).isdigit() for row in head[1:] or head)
        # A first column that never repeats is a key, and one of whole sentences is text.
        keys = [row[0] for row in head]
        grouped = width == 3 and len(set(keys)) < len(keys) and " " not in "".join(keys)
        document, index = 0 if numbered or grouped else None, 1 if numbered else None
        has_header = numbered and not _whole(labels[1]).isdigit()
    others = [column for column in range(width) if column not in (document, index)]
    texts = [[row[column] for column in others] for row in head]
    (first, second), named = language_columns(file, texts, langs)
    return (others[first], others[second]), document, index, has_header or named


def _require_neighbours(file: InputFile, steps: np.ndarray) -> None:
    """Lines numbered in tens may follow each other, or be every tenth."""
    if len(steps) >= _STEPS_TO_TELL and (unit := np.gcd.reduce(steps)) > 1:
        raise file.error(
            f"the index goes in steps of {unit}, which leaves every line without context; "
            "if the lines follow each other, number them in ones or remove that column"
        )


def _whole(index: str) -> str:
    return index.strip().removesuffix(".0")  # as pandas writes a column that once had a gap


def _positions(file: InputFile, fields: list[str]) -> np.ndarray:
    fields = list(map(_whole, fields))
    try:
        return np.array(list(map(int, fields)), np.int32)
    except (ValueError, OverflowError):
        wrong = next(each for each in fields if not each.isdecimal() or len(each) > 9)
        raise file.error(f"the index {wrong[:20]!r} is not a whole number below 2³¹") from None
