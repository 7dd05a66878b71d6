"""The assemble stage: the rows that stay, as the configs of a release."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts.decide import RowBatch
from cotext.builders.abstracts.nesting import nest_by_document
from cotext.builders.abstracts.select import SelectedDocuments
from cotext.builders.abstracts.tables import SIDES, STRUCTURE, PairRow, schema_for
from cotext.builders.job import Job
from cotext.builders.splits.plan import TRAIN, in_order, text_groups
from cotext.builders.writing import PendingRows, write_split
from cotext.documents import Langs
from cotext.normalizers.bulk import joined
from cotext.release.columns import with_columns
from cotext.release.schemas import documents_schema

_OF_A_DOCUMENT = ["own_id", "group_id", "license", "original", "domain"]


def write_pairs(
    job: Job,
    batches: Sequence[RowBatch],
    selection: SelectedDocuments,
    langs: Langs,
    divisions: bool,
) -> None:
    """The config of pairs, and the one that nests them by document."""
    name, schema = "-".join(langs), documents_schema(langs, divisions)

    def pairs(batch: RowBatch, split: str) -> pa.RecordBatch:
        rows = _in_split(batch, split, selection)

        def by_language(suffix: str) -> pa.Array:
            return pa.StructArray.from_arrays([rows[side + suffix] for side in SIDES], langs)

        if divisions:
            rows = _with_heading_paths(rows, langs)
        return with_columns(rows, translation=by_language(""), heading=by_language("_heading"))

    def documents(batch: RowBatch, split: str) -> pa.RecordBatch:
        return nest_by_document(pairs(batch, split), schema)

    splits = in_order({split for batch in batches for split in batch.splits})
    for split in splits:
        write_split(
            job, name, split, "abstracts", langs, _pending(batches, split, pairs), divisions
        )
    for split in splits:
        rows = _pending(batches, split, documents, _count_documents)
        write_split(job, f"{name}-documents", split, "abstracts-documents", langs, rows, divisions)


def write_sentences(
    job: Job, batches: Sequence[RowBatch], selection: SelectedDocuments, lang: str, divisions: bool
) -> None:
    rows = _pending(batches, TRAIN, partial(_in_split, selection=selection))
    write_split(job, f"{lang}-monolingual", TRAIN, "abstracts-monolingual", [lang], rows, divisions)


def _with_heading_paths(rows: pa.RecordBatch, langs: Langs) -> pa.RecordBatch:
    if "division" not in rows.column_names:
        schema = schema_for(PairRow)
        nulls = {name: pa.nulls(len(rows), schema.field(name).type) for name in STRUCTURE}
        rows = with_columns(rows, **nulls)
    paths = [rows[f"{side}_path"] for side in SIDES]
    headings = pa.StructArray.from_arrays([path.flatten() for path in paths], langs)
    offsets = np.append(0, np.cumsum(pc.fill_null(pc.list_value_length(paths[0]), 0)))
    path = pa.ListArray.from_arrays(offsets.astype(np.int32), headings, mask=paths[0].is_null())
    return with_columns(rows, heading_path=path)


def _count_rows(batch: RowBatch, split: str) -> int:
    return int(batch.is_in(split).sum())


def _count_documents(batch: RowBatch, split: str) -> int:
    if batch.documents is None:
        return _count_rows(batch, split)
    return len(np.unique(batch.documents[batch.is_in(split)]))


def _pending(
    batches: Sequence[RowBatch],
    split: str,
    make: Callable[[RowBatch, str], pa.RecordBatch],
    count: Callable[[RowBatch, str], int] = _count_rows,
) -> list[PendingRows]:
    return [PendingRows(count(batch, split), partial(make, batch, split)) for batch in batches]


def _in_split(batch: RowBatch, split: str, selection: SelectedDocuments) -> pa.RecordBatch:
    return release_rows(batch, batch.is_in(split), selection)


def release_rows(
    batch: RowBatch, chosen: np.ndarray, selection: SelectedDocuments
) -> pa.RecordBatch:
    """The `chosen` rows, with the columns that their documents and their source decide."""
    source = batch.source
    wanted = (name for name in batch.rows.names if name not in ("overlap_keys", "duplicate_key"))
    rows = batch.rows.read(*wanted).filter(chosen)

    def constant(value: str | None) -> pa.Array:
        return pa.repeat(pa.scalar(value, pa.string()), len(rows))

    documents: Any
    if batch.documents is None:
        groups = text_groups(rows["group_key"].to_numpy())
        documents = with_columns(
            rows, group_id=groups, license=constant(None), domain=constant(None)
        )
    else:
        documents = selection.documents.select(_OF_A_DOCUMENT).take(batch.documents[chosen])
    doc_ids = joined(f"{source.name}/", documents["own_id"])
    place = (
        (":", rows["numbers"])
        if len(batch.langs) == 2
        else (f":{batch.langs[0]}", rows["position"])
    )
    return with_columns(
        rows,
        id=joined(doc_ids, *place),
        source=constant(source.name),
        license=pc.coalesce(documents["license"], constant(source.license)),
        group_id=documents["group_id"],
        doc_id=doc_ids,
        original=documents["original"],
        synthetic=constant(None),
        domain=pc.coalesce(documents["domain"], constant(source.domain)),
        corpus=constant(source.corpus_tag),
    )
