"""Decides each row's split, or why it is dropped. Text stays on disk; a row takes a few bytes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.select import Entry, SelectedDocuments, repeats
from cotext.builders.abstracts.tables import file_of
from cotext.builders.batch_files import CachedBatch, cached_batches
from cotext.builders.splits.plan import (
    DRAWN_SPLITS,
    TRAIN,
    HeldOut,
    SplitPlan,
    text_key,
)
from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.recipe import AbstractsSource
from cotext.documents import Langs
from cotext.normalizers.fingerprints import is_among

# A lone pair is a document too, and these are reasons to drop a document.
AS_A_DOCUMENT = (DropReason.DUPLICATE, DropReason.EXCLUDED_BY_THE_RECIPE)
_DRAWN = list(DRAWN_SPLITS)


@dataclass(frozen=True, slots=True)
class RowBatch:
    """Pairs or sentences of whole documents, in the cache, and what is decided of each."""

    entry: Entry
    langs: tuple[str, ...]  # two, or one for monolingual sentences
    rows: CachedBatch
    first_ordinal: int
    documents: np.ndarray | None  # each row's index in the selection; None for lone pairs
    reasons: np.ndarray
    drawn: np.ndarray  # 0, or 1 more than the index of the row's split in `DRAWN_SPLITS`

    @property
    def source(self) -> AbstractsSource:
        return self.entry.source

    @property
    def splits(self) -> list[str]:
        return [self.source.split, *(_DRAWN if self.drawn.any() else ())]

    @property
    def is_kept(self) -> np.ndarray:
        return np.asarray(self.reasons == DropReason.KEPT)

    def is_in(self, split: str) -> np.ndarray:
        """Which rows are kept, and go to `split`."""
        codes = [code for code, name in enumerate([self.source.split, *_DRAWN]) if name == split]
        return np.asarray(self.is_kept & np.isin(self.drawn, codes))

    @property
    def unit(self) -> str:
        return "pairs" if len(self.langs) == 2 else "monolingual sentences"

    def column(self, name: str) -> np.ndarray:
        return np.asarray(self.rows.read(name)[name].to_numpy(zero_copy_only=False))

    def of_documents(self, flags: np.ndarray) -> np.ndarray:
        """For each row, its document's flag. That of a dropped document's rows means nothing."""
        if self.documents is None or not len(flags):
            return np.zeros(len(self.reasons), bool)
        return np.asarray(flags[self.documents])

    def dropping(self, rows: np.ndarray, reason: DropReason) -> "RowBatch":
        """A row keeps the first reason for which it was dropped."""
        return replace(self, reasons=np.where(rows & self.is_kept, np.uint8(reason), self.reasons))


def read_pairs(
    entries: Iterable[Entry], langs: Langs, selection: SelectedDocuments, min_score: float
) -> list[RowBatch]:
    batches = _read(entries, file_of(tables.PAIRS, langs), langs, selection)
    return [_thresholded(batch, min_score) for batch in batches]


def read_lone_pairs(entries: Iterable[Entry], langs: Langs) -> list[RowBatch]:
    batches = _read(entries, file_of(tables.LONE_PAIRS, langs), langs, None)
    return [_thresholded(batch, 0) for batch in batches]


def read_sentences(
    entries: Iterable[Entry], lang: str, selection: SelectedDocuments
) -> list[RowBatch]:
    """Monolingual text is for training only."""
    batches = []
    for batch in _read(entries, lang, (lang,), selection):
        if batch.source.split != TRAIN:
            gone = batch.reasons == DropReason.DOCUMENT_DROPPED
            reasons = np.where(gone, batch.reasons, np.uint8(DropReason.HELD_OUT_ARTICLE))
            batch = replace(batch, reasons=reasons)
        batches.append(batch)
    return batches


def in_input_order(batches: Iterable[RowBatch]) -> list[RowBatch]:
    return sorted(batches, key=lambda batch: batch.first_ordinal)


def lone_candidates(batches: Sequence[RowBatch], plan: SplitPlan) -> list[str]:
    if not plan.total or not batches:
        return []
    keys = [batch.column("group_key")[batch.is_in(TRAIN)] for batch in batches]
    return plan.lone_candidates(np.concatenate(keys))


def has_rows_in(
    split: str, batches: Iterable[RowBatch], selection: SelectedDocuments
) -> np.ndarray:
    """For each selected document, whether `batches` give it a row in `split`."""
    has_rows = np.zeros(len(selection.documents), bool)
    for batch in batches:
        if batch.documents is not None:
            has_rows[batch.documents[batch.is_in(split)]] = True
    return has_rows


def drawable_groups(batches: Sequence[RowBatch], selection: SelectedDocuments) -> list[str]:
    """The training articles that have pairs."""
    drawable = has_rows_in(TRAIN, batches, selection) & ~selection.is_held & ~selection.is_joined
    groups: list[str] = selection.documents["group_id"].filter(drawable).to_pylist()
    return groups


class HeldOutSets:
    """Moves the drawn pairs to their splits, and keeps all that is held out from training."""

    def __init__(self, held_out: HeldOut, selection: SelectedDocuments) -> None:
        codes = np.array([0, *(1 + _DRAWN.index(split) for split in held_out.values())], np.uint8)
        places = pc.index_in(selection.documents["group_id"], pa.array(list(held_out), pa.string()))
        drawn = codes[pc.fill_null(places, -1).to_numpy() + 1]
        self._is_held = selection.is_held | (drawn > 0)
        # Another version of a drawn article stays out of its set too, which would have it twice.
        self._drawn = np.where(selection.is_joined, 0, drawn)
        keys = {
            key: code
            for group, code in zip(held_out, codes[1:], strict=True)
            if (key := text_key(group)) is not None
        }
        self._lone_keys = [
            np.array(sorted(key for key in keys if keys[key] == code), np.uint64) for code in (1, 2)
        ]

    def with_splits(self, batch: RowBatch) -> RowBatch:
        if batch.source.split != TRAIN:
            return batch
        if batch.documents is not None:
            return replace(batch, drawn=batch.of_documents(self._drawn).astype(np.uint8))
        if not any(map(len, self._lone_keys)):
            return batch
        keys = batch.column("group_key")
        drawn = np.select([is_among(keys, each) for each in self._lone_keys], [1, 2])
        return replace(batch, drawn=drawn.astype(np.uint8))

    def without_leaks(self, batch: RowBatch, held_keys: pa.Array) -> RowBatch:
        trains = batch.is_in(TRAIN)
        if not trains.any():
            return batch
        leaks = np.zeros(len(trains), bool)
        if len(held_keys):
            keys = batch.rows.read("overlap_keys")["overlap_keys"]
            owners = keys.value_parent_indices().filter(pc.is_in(keys.flatten(), held_keys))
            leaks[owners.to_numpy()] = True
            leaks &= trains
        is_held = batch.of_documents(self._is_held)
        if batch.documents is not None and leaks.any():
            # A test set may not say where its documents end, so these are known by their rows.
            _, documents = np.unique(batch.documents, return_inverse=True)
            leaked, sizes = (np.bincount(documents, rows) for rows in (leaks, trains))
            is_held = is_held | (leaked >= np.maximum(2, sizes / 2))[documents]
        batch = batch.dropping(leaks, DropReason.IN_A_HELD_OUT_SET)
        return batch.dropping(trains & is_held, DropReason.HELD_OUT_ARTICLE)


def without_doubtful_held_out(batch: RowBatch, min_score: float) -> RowBatch:
    """Dev and test pairs may need a higher score than training pairs. Given ones have none."""
    if not min_score:
        return batch
    is_low = batch.column("score") < np.float32(min_score)
    return batch.dropping(is_low & ~batch.is_in(TRAIN), DropReason.LOW_SCORE)


def held_out_keys(batches: Iterable[RowBatch]) -> pa.Array:
    """The `overlap_keys` that no training row may have."""
    keys = [pa.array([], pa.uint64())]
    for batch in batches:
        if (held := batch.is_kept & ~batch.is_in(TRAIN)).any():
            keys.append(batch.rows.read("overlap_keys")["overlap_keys"].filter(held).flatten())
    return pa.concat_arrays(keys).unique()


def without_duplicates(batches: Sequence[RowBatch], selection: SelectedDocuments) -> list[RowBatch]:
    """Of equal training rows the first stays. So it does among the copies of what is drawn."""

    def compared(batch: RowBatch) -> np.ndarray:
        may_repeat = batch.of_documents(selection.has_sibling) | (batch.documents is None)
        return np.asarray(batch.is_in(TRAIN) | (batch.is_kept & (batch.drawn > 0) & may_repeat))

    keys = (batch.column("duplicate_key") + batch.drawn for batch in batches)
    found = repeats_among(keys, list(map(compared, batches)))
    return [b.dropping(rows, DropReason.DUPLICATE) for b, rows in zip(batches, found, strict=True)]


def repeats_among(
    keys: Iterable[np.ndarray], compared: Sequence[np.ndarray]
) -> Iterator[np.ndarray]:
    """For each batch of `keys`, which of the `compared` ones equal an earlier one of any batch."""
    chosen = [own[rows] for own, rows in zip(keys, compared, strict=True)]
    ends = np.cumsum(list(map(len, chosen)), dtype=int)
    is_repeat = repeats(np.concatenate([np.empty(0, np.uint64), *chosen]))
    for rows, own in zip(compared, np.split(is_repeat, ends), strict=False):
        flags = np.zeros(len(rows), bool)
        flags[rows] = own
        yield flags


def _read(
    entries: Iterable[Entry], name: str, langs: tuple[str, ...], selection: SelectedDocuments | None
) -> Iterator[RowBatch]:
    for entry in entries:
        for rows in cached_batches(entry.folder / name):
            columns = rows.read("number", "reason")
            ordinals, reasons = (
                entry.ordinals(columns["number"].to_numpy()),
                columns["reason"].to_numpy(),
            )
            documents = None
            if selection:
                documents = selection.find(ordinals).astype(np.int32)
                reasons = np.where(documents < 0, np.uint8(DropReason.DOCUMENT_DROPPED), reasons)
            drawn = np.zeros(len(reasons), np.uint8)
            yield RowBatch(entry, langs, rows, int(ordinals[0]), documents, reasons.copy(), drawn)


def _thresholded(batch: RowBatch, min_score: float) -> RowBatch:
    scores = batch.column("score")  # NaN where the source came aligned
    if batch.source.split != TRAIN:
        # A published dev or test set stays whole.
        is_lost = np.isin(batch.reasons, (DropReason.UNALIGNED, DropReason.DOCUMENT_DROPPED))
        batch = replace(batch, reasons=batch.reasons * (is_lost | ~np.isnan(scores)))
    return batch.dropping(scores < np.float32(min_score), DropReason.LOW_SCORE)
