"""The rows of the `metadata` config: one for each group in each of its splits."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts.decide import RowBatch, has_rows_in, repeats_among
from cotext.builders.abstracts.select import SelectedDocuments, repeats
from cotext.builders.splits.plan import text_groups
from cotext.release.columns import with_columns
from cotext.release.schemas import metadata_schema


def metadata_rows(
    batches: Sequence[RowBatch], split: str, selection: SelectedDocuments
) -> Iterator[pa.RecordBatch]:
    rows = selection.documents.filter(has_rows_in(split, batches, selection))
    rows = rows.filter(~repeats(rows["group_id"].dictionary_encode().indices.to_numpy()))
    licenses = {batch.source.name: batch.source.license for batch in batches}
    sources = pc.index_in(rows["source"], pa.array(list(licenses), pa.string()))
    of_source = pa.array(list(licenses.values()), pa.string()).take(sources)
    yield with_columns(rows, license=pc.coalesce(rows["license"], of_source))

    lone = [batch for batch in batches if batch.documents is None and batch.is_in(split).any()]
    keys = (batch.column("group_key") for batch in lone)
    found = repeats_among(keys, [batch.is_in(split) for batch in lone])
    for batch, is_repeat in zip(lone, found, strict=True):
        groups = text_groups(batch.column("group_key")[batch.is_in(split) & ~is_repeat])
        known = {"source": batch.source.name, "license": batch.source.license}
        columns = {
            field.name: pa.repeat(pa.scalar(known.get(field.name), field.type), len(groups))
            for field in metadata_schema()
        }
        yield pa.record_batch(columns | {"group_id": groups})
