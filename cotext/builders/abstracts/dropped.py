"""The list of what a build of abstracts dropped, with its text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.assemble import release_rows
from cotext.builders.abstracts.decide import AS_A_DOCUMENT, RowBatch
from cotext.builders.abstracts.select import Entry, SelectedDocuments
from cotext.builders.abstracts.tables import PAIR_BITS, SIDES
from cotext.builders.batch_files import cached_batches
from cotext.corpora.drop_reasons import LABELS, DropReason
from cotext.release.dropped import DROPPED_SCHEMA, dropped_rows

_DocumentTexts = dict[int, dict[str, list[str]]]  # by the ordinal of a document, and by language


def dropped_batches(
    parsed: Sequence[Entry], batches: Sequence[RowBatch], selection: SelectedDocuments
) -> Iterator[pa.RecordBatch]:
    """Titles and abstracts, then pairs and sentences, then whole documents."""
    of_documents: _DocumentTexts = defaultdict(lambda: defaultdict(list))
    texts = [
        (int(entry.ordinals(row["number"])), row)
        for entry in parsed
        for batch in cached_batches(entry.folder / tables.DROPPED_TEXTS)
        for row in batch.read().to_pylist()
    ]
    texts.sort(key=lambda each: each[0] >> PAIR_BITS)  # workers' shares interleave
    indices = selection.find(np.array([ordinal for ordinal, _ in texts], np.int64))
    owners = selection.documents.select(["source", "own_id"]).take(indices[indices >= 0])
    kept, listed = iter(owners.to_pylist()), []
    for (ordinal, row), index in zip(texts, indices, strict=True):
        if index < 0:
            of_documents[ordinal][row["lang"]].append(row["text"])
        else:
            name, text = f":{row['lang']}-{row['name']}", {row["lang"]: row["text"]}
            listed.append(_entry(next(kept), name, "titles and abstracts", row["reason"], text))
    yield pa.RecordBatch.from_pylist(listed, DROPPED_SCHEMA)

    for batch in batches:
        if (gone := batch.reasons == DropReason.DOCUMENT_DROPPED).any():
            _gather(batch, gone, of_documents)
        if (chosen := ~gone & ~batch.is_kept).any():
            yield _rows(batch, chosen, selection)

    listed = [
        _entry(each, "", "documents", each["reason"], {k: " ".join(v) for k, v in own.items()})
        for each in selection.dropped.to_pylist()
        if (own := of_documents.get(each["ordinal"]))
    ]
    yield pa.RecordBatch.from_pylist(listed, DROPPED_SCHEMA)


def _entry(
    document: dict[str, str], suffix: str, unit: str, reason: str, text: dict[str, str]
) -> dict[str, object]:
    name = f"{document['source']}/{document['own_id']}{suffix}"
    return {"id": name, "source": document["source"], "unit": unit, "reason": reason, "text": text}


def _columns(batch: RowBatch) -> dict[str, str]:
    """The column of each language's text."""
    return dict(zip(batch.langs, SIDES if len(batch.langs) == 2 else ["text"], strict=True))


def _gather(batch: RowBatch, rows: np.ndarray, texts: _DocumentTexts) -> None:
    columns = _columns(batch)
    for row in batch.rows.read("number", *columns.values()).filter(rows).to_pylist():
        for lang, column in columns.items():
            if row[column]:
                texts[int(batch.entry.ordinals(row["number"]))][lang].append(row[column])


def _rows(batch: RowBatch, chosen: np.ndarray, selection: SelectedDocuments) -> pa.RecordBatch:
    rows, reasons = release_rows(batch, chosen, selection), batch.reasons[chosen]
    is_document = np.isin(reasons, AS_A_DOCUMENT) & (batch.documents is None)
    units = pa.array([batch.unit, "documents"]).take(is_document.astype(np.int8))
    texts = {lang: rows[column] for lang, column in _columns(batch).items()}
    return dropped_rows(rows["id"], rows["source"], units, pa.array(LABELS).take(reasons), texts)
