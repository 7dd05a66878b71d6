"""The select stage: which documents stay, and which of them are one article."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.tables import PAIR_BITS, SIDES, RecordRow, schema_for
from cotext.builders.counts import DropCounts
from cotext.builders.engine import Engine, view_files
from cotext.builders.splits.earlier import EarlierSplits
from cotext.builders.splits.groups import GroupMembers, best_of, group_documents
from cotext.builders.splits.plan import TRAIN, HeldOut
from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.pieces import languages_of
from cotext.corpora.recipe import AbstractsSource
from cotext.documents import DELETION, EXCLUSION, UNREADABLE, Langs, Metadata
from cotext.normalizers.versions import ARTICLE_VERSIONS, SentenceKeys
from cotext.release.columns import with_columns

_NUMBER_BITS = 36 + PAIR_BITS
_DOCUMENT_COLUMNS = [
    "ordinal",
    "source",
    "own_id",
    "license",
    "original",
    "domain",
    "parallel_sentences",
]
_RECORDS = pa.schema(
    [
        *schema_for(RecordRow),
        *((side, pa.list_(pa.uint64())) for side in SIDES),
        ("duplicate_key", pa.uint64()),
        ("piece", pa.string()),
    ]
)


class Entry(NamedTuple):
    """A folder in the cache that holds tables of a piece, or of a share of it."""

    folder: Path
    place: int  # of the piece among all
    source: AbstractsSource

    def ordinals(self, numbers: np.ndarray | int) -> np.ndarray:
        """The places of its documents among those of the whole build."""
        return np.add(self.place << _NUMBER_BITS, numbers)


@dataclass(frozen=True, slots=True)
class SelectedDocuments:
    """The documents that stay, by ordinal. A lone pair is none of them."""

    documents: pa.RecordBatch  # with `_DOCUMENT_COLUMNS`, `group_id`, and the article's `Metadata`
    dropped: pa.RecordBatch  # the `ordinal`, `source`, `own_id` and `reason` of the other records
    is_training: np.ndarray
    is_held: np.ndarray  # its article is in a dev or test set that a source gives
    is_joined: np.ndarray  # another version stands for its article in its pair of languages
    has_sibling: np.ndarray  # another document in its languages has its `group_id`
    kept: HeldOut  # by the earlier release

    def find(self, ordinals: np.ndarray) -> np.ndarray:
        """The index of each document, or -1 if it was dropped."""
        known = self.documents["ordinal"].to_numpy()
        if not len(known):
            return np.full(len(ordinals), -1)
        indices = np.searchsorted(known, ordinals)
        return np.where(known.take(indices, mode="clip") == ordinals, indices, -1)


def read_records(engine: Engine, entries: Sequence[Entry], counts: DropCounts) -> pa.RecordBatch:
    """The records that hold text, with the reason why a revision or a repeat is `dropped`.

    Notices, which are most of PubMed, are counted here and never leave the engine.
    """
    pieces = {
        "piece": [entry.folder.name for entry in entries],
        "place": [entry.place for entry in entries],
        "source": [entry.source.name for entry in entries],
        "is_training": [entry.source.split == TRAIN for entry in entries],
    }
    kinds = pa.string(), pa.int64(), pa.string(), pa.bool_()
    engine.register("pieces", pa.table(pieces, pa.schema(zip(pieces, kinds, strict=True))))
    view_files(engine, "records", (entry.folder / tables.RECORDS for entry in entries), _RECORDS)
    engine.execute(f"""
        CREATE VIEW listed AS
        SELECT *, (place << {_NUMBER_BITS}) + number AS ordinal,
            ordinal >> {PAIR_BITS} AS record, ordinal % {1 << PAIR_BITS} AS pair
        FROM records JOIN pieces USING (piece);

        -- The last word on each version stands; then the highest version that was not deleted.
        CREATE TABLE revisions AS
        SELECT source, own_id,
            arg_max(last, version) FILTER (NOT deleted) AS current
        FROM (
            SELECT source, own_id, version, max(record) AS last,
                arg_max(dropped IS NOT DISTINCT FROM '{DELETION}', ordinal) AS deleted
            FROM listed SEMI JOIN (FROM listed WHERE dropped IS NULL) USING (source, own_id)
            WHERE version IS NOT NULL GROUP BY ALL
        ) GROUP BY ALL;

        CREATE VIEW revised AS
        SELECT listed.* REPLACE (CASE
            WHEN dropped IS NOT NULL THEN dropped
            WHEN version IS NOT NULL AND current IS NULL THEN 'deleted'
            WHEN version IS NOT NULL AND current != record THEN 'superseded'
        END AS dropped)
        FROM listed LEFT JOIN revisions USING (source, own_id) WHERE group_id IS NOT NULL""")
    for source, reason, count in engine.sql(f"""
        SELECT source, dropped, count(*) FROM listed
        WHERE group_id IS NULL AND dropped != '{EXCLUSION}' GROUP BY ALL""").fetchall():
        counts.add("documents", source, {reason: count})
    # A dev or test set that repeats a training document's id holds that document out.
    table = engine.sql("""
        WITH chosen AS (
            SELECT arg_max(ordinal, (NOT is_training, parallel_sentences, -ordinal)) AS ordinal
            FROM revised WHERE dropped IS NULL GROUP BY source, own_id, pair
        )
        SELECT revised.* EXCLUDE (piece, place, number, version) REPLACE (
            coalesce(dropped, if(chosen.ordinal IS NULL, 'repeated id', NULL)) AS dropped
        )
        FROM revised LEFT JOIN chosen USING (ordinal) ORDER BY revised.ordinal""").to_arrow_table()
    return pa.record_batch({name: table[name].combine_chunks() for name in table.column_names})


def read_exclusions(engine: Engine) -> pa.Table:
    """The `source` and the `own_id` of each line of the lists of ids to exclude."""
    query = f"SELECT source, own_id FROM listed WHERE dropped = '{EXCLUSION}'"
    return engine.sql(query).to_arrow_table()


def read_unreadable(engine: Engine) -> dict[str, str]:
    """The files of one article that cannot be read, each with the cause."""
    query = f"SELECT own_id, cause FROM listed WHERE dropped = '{UNREADABLE}' ORDER BY ordinal"
    return dict(engine.sql(query).fetchall())


def names_of(records: pa.RecordBatch) -> tuple[pa.Array, np.ndarray]:
    """All that a list may call a document, and the index of the document that each name is of."""
    doc_ids = pc.binary_join_element_wise(records["source"], records["own_id"], "/")
    identifiers, own = records["identifiers"], np.arange(len(records))
    names = pa.concat_arrays([records["group_id"], doc_ids, identifiers.flatten()])
    return names, np.concatenate([own, own, identifiers.value_parent_indices()])


def select(
    records: pa.RecordBatch,
    excluded_ids: pa.Array,
    pairs: Sequence[Langs],
    earlier: EarlierSplits,
    counts: DropCounts,
) -> SelectedDocuments:
    """Joins the versions of each article, and drops excluded and duplicate documents."""
    is_live, is_training = _flags(records["dropped"].is_null()), _flags(records["is_training"])

    pair_indices = records["pair"].to_numpy()

    def sentences(lang: str) -> Iterator[SentenceKeys]:
        for side, name in enumerate(SIDES):
            keys, owners = records[name].flatten(), records[name].value_parent_indices().to_numpy()
            is_own = np.array([pair[side] == lang for pair in pairs])[pair_indices[owners]]
            yield SentenceKeys(keys.to_numpy()[is_own], owners[is_own])

    own_groups = records["group_id"]
    merits = np.where(is_live, records["parallel_sentences"].to_numpy(), -1)
    members = GroupMembers(own_groups, merits, sentences, records["identifiers"])
    groups = group_documents(members, languages_of(pairs), ARTICLE_VERSIONS, earlier)
    leaders = groups.leaders
    # Each pair of languages has its own best version: the group's leader, if that has the pair.
    in_pair = leaders << PAIR_BITS | pair_indices
    is_renamed = _flags(pc.not_equal(groups.ids, own_groups))
    best = best_of(in_pair, -merits, is_renamed, ~is_live)
    is_joined = _flags(pc.not_equal(own_groups.take(best), own_groups))

    is_excluded = np.zeros(len(records), bool)
    if len(excluded_ids):
        names, owners = names_of(records)
        listed = leaders[owners[_flags(pc.is_in(names, excluded_ids))]]
        is_excluded = is_live & is_training & np.isin(leaders, listed)

    # Of equal documents the first stays, unless another was held out before.
    was_held = _flags(pc.is_in(own_groups, pa.array(list(groups.kept), pa.string())))
    compared = np.flatnonzero(is_live & is_training & ~is_excluded)
    compared = compared[np.argsort(~was_held[compared], kind="stable")]
    is_duplicate = np.zeros(len(records), bool)
    is_duplicate[compared] = repeats(
        (records["duplicate_key"].to_numpy() + pair_indices.astype(np.uint64))[compared]
    )

    reasons = pc.if_else(is_excluded, DropReason.EXCLUDED_BY_THE_RECIPE.label, records["dropped"])
    reasons = pc.if_else(is_duplicate, DropReason.DUPLICATE.label, reasons)
    stays = is_live & ~is_excluded & ~is_duplicate
    # A record counts once, and as kept if any pair of languages keeps it.
    counted = np.unique(best_of(records["record"].to_numpy(), ~stays))
    counts.add_column("documents", records["source"].take(counted), reasons.take(counted))
    texts = records["text_reasons"].filter(stays)
    sources = records["source"].filter(stays).take(texts.value_parent_indices())
    counts.add_column("titles and abstracts", sources, texts.flatten())

    documents = with_columns(
        records.select(_DOCUMENT_COLUMNS).filter(stays),
        group_id=pc.if_else(is_training, groups.ids, own_groups).filter(stays),
        **{
            name: records[name].take(
                best_of(leaders, is_renamed, ~is_live, _flags(records[name].is_null()))[stays]
            )
            for name in Metadata.__slots__
        },
    )
    _, siblings, sizes = np.unique(in_pair[stays], return_inverse=True, return_counts=True)
    dropped = with_columns(records.select(["ordinal", "source", "own_id"]), reason=reasons)
    return SelectedDocuments(
        documents,
        dropped=dropped.take(counted[~stays[counted]]),
        is_training=is_training[stays],
        is_held=np.isin(leaders, leaders[is_live & ~is_training])[stays],
        is_joined=is_joined[stays],
        has_sibling=sizes[siblings] > 1,
        kept=groups.kept,
    )


def repeats(keys: np.ndarray) -> np.ndarray:
    """True for each key that an earlier one equals."""
    is_repeat = np.ones(len(keys), bool)
    is_repeat[np.unique(keys, return_index=True)[1]] = False
    return is_repeat


def _flags(booleans: pa.Array) -> np.ndarray:
    flags: np.ndarray = booleans.to_numpy(zero_copy_only=False)
    return flags
