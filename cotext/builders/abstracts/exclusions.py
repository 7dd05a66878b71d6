"""Lists of ids to keep out of training, as they bear on lone pairs and on the counts."""

import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts.decide import RowBatch
from cotext.builders.abstracts.select import names_of
from cotext.builders.counts import DropCounts
from cotext.builders.splits.plan import TRAIN, text_groups
from cotext.corpora.drop_reasons import DropReason
from cotext.documents import EXCLUSION
from cotext.normalizers.bulk import joined


def apply_exclusions(
    exclusions: pa.Table, records: pa.RecordBatch, lone_pairs: list[RowBatch], counts: DropCounts
) -> list[RowBatch]:
    """Counts the ids that name nothing apart, and drops the lone pairs that the others name."""
    if not exclusions:
        return lone_pairs
    ids = exclusions["own_id"].combine_chunks()
    names, _ = names_of(records)
    found = names.filter(pc.is_in(names, ids)).to_pylist()
    if pc.match_substring(ids, "/").true_count:  # as every name of a lone pair has
        results = [_exclude_lone_pairs(batch, ids) for batch in lone_pairs]
        lone_pairs = [batch for batch, _ in results]
        found += [name for _, own in results for name in own]
    is_found = pc.is_in(ids, pa.array(found, pa.string()))
    counts.add_column(
        "documents", exclusions["source"], pc.if_else(is_found, EXCLUSION, "id of no document")
    )
    return lone_pairs


def _exclude_lone_pairs(batch: RowBatch, ids: pa.Array) -> tuple[RowBatch, list[str]]:
    """Drops the training pairs that `ids` name. Returns those of `ids` that name a pair."""
    own = batch.rows.read("own_id")["own_id"]
    found = []
    for names in own, joined(f"{batch.source.name}/", own), text_groups(batch.column("group_key")):
        is_named = pc.is_in(names, ids)
        found += names.filter(is_named).to_pylist()
        if batch.source.split == TRAIN:
            rows = is_named.to_numpy(zero_copy_only=False)
            batch = batch.dropping(rows, DropReason.EXCLUDED_BY_THE_RECIPE)
    return batch, found
