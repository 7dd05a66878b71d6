"""Refuses to test a run on text that it, or a run that it was fine-tuned from, trained on."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.baselines.data import Selection
from cotext.baselines.runs import Run
from cotext.baselines.training_sets import (
    FILM_MASK,
    find_postings,
    history_of,
    sentence_keys,
    sides_of,
    text_column,
)
from cotext.documents import ContrastiveItem
from cotext.errors import CotextError
from cotext.normalizers.fingerprints import is_among
from cotext.normalizers.versions import FILM_VERSIONS, MIN_SHARE
from cotext.release.reader import Release

# Above the builders' share, which is of whole files, so that a fresh release always passes.
_FILM_SHARE = 0.6
_LEAST_CHARACTERS = 20  # of an article: a lone "Introduction" recurs by chance


class _TestKeys(NamedTuple):
    """The rows under test, in one language."""

    keys: np.ndarray
    rows: np.ndarray  # of each key
    lengths: np.ndarray  # of each row, in characters

    def has_any(self, trained_keys: np.ndarray) -> np.ndarray:
        """For each row."""
        rows = self.rows[is_among(self.keys, trained_keys)]
        return np.bincount(rows, minlength=len(self.lengths)) > 0


def require_unseen_split(run: Run, selection: Selection) -> None:
    same = [each for each in history_of(run).sets if each.is_split_of(selection)]
    seen = max((sum(map(len, each.batches(selection, ()))) for each in same), default=0)
    if not seen:
        column = text_column(selection)
        table = selection.release.table(selection.config, selection.split, [column, "group_id"])
        texts, groups = (table[name].combine_chunks() for name in (column, "group_id"))
        numbers = pc.fill_null(groups.dictionary_encode().indices, -1).to_numpy()
        documents = np.where(numbers < 0, len(numbers) + np.arange(len(numbers)), numbers)
        is_dialogue = selection.kind.startswith("subtitles")
        seen = _count_seen(run, selection.release, sides_of(texts), documents, is_dialogue)
    _refuse(run, str(selection), seen, selection.size)


def require_unseen_items(
    run: Run, name: str, items: Sequence[ContrastiveItem], release: Release | None
) -> None:
    """By their last sentences, since windows overlap by design."""
    sources = pa.array([item.source[-1] for item in items], pa.string())
    targets = pa.array([item.candidates[item.correct][-1] for item in items], pa.string())
    seen = _count_seen(run, release, [sources, targets], np.arange(len(items)), is_dialogue=True)
    _refuse(run, name, seen, len(items))


def _refuse(run: Run, name: str, seen: int, total: int) -> None:
    if seen:
        who = (
            f"{run.folder} or a run that it was fine-tuned from"
            if run.record.parent
            else run.folder
        )
        raise CotextError(
            f"{name}: {seen:,} of {total:,} rows are from text that {who} trained on; "
            "to go on all the same, pass --allow-trained (in Python, allow_trained=True)"
        )


def _count_seen(
    run: Run,
    release: Release | None,
    texts: Sequence[pa.Array],
    documents: np.ndarray,
    is_dialogue: bool,
) -> int:
    """The rows of the documents that were trained on. `texts` has an array for each language."""
    history = history_of(run)
    if not history.sets and not history.has_unknown_ancestor:
        return 0
    sides = [
        _TestKeys(
            *sentence_keys(each, is_dialogue), pc.fill_null(pc.utf8_length(each), 0).to_numpy()
        )
        for each in texts
    ]
    keys = np.unique(np.concatenate([side.keys for side in sides]))
    found = [find_postings(run, each, release, keys) for each in history.sets]
    known = [each for each in found if each is not None]
    if history.has_unknown_ancestor or len(known) < len(found):
        cause = "it has no record of some of its training text"
        print(f"{run.folder}: cannot be fully checked for test leakage: {cause}", file=sys.stderr)
    postings = np.unique(np.concatenate([np.empty(0, np.uint64), *known]))
    trained_keys = postings & ~FILM_MASK
    if not is_dialogue:
        return int(np.any([_in_articles(s, documents, trained_keys) for s in sides], 0).sum())

    # A release lets lines repeat across its own splits, so overruling it takes more evidence.
    is_own = [release is not None and each.release == release.digest for each in history.sets]
    least = FILM_VERSIONS.min_shared * (2 if any(is_own) else 1)
    is_seen = np.any([_in_films(side, documents, postings, least) for side in sides], 0)
    if not all(is_own):
        is_lone = np.bincount(documents)[documents] < FILM_VERSIONS.min_shared
        is_seen |= _in_lone_pairs(sides, is_lone, trained_keys)
    return int(is_seen.sum())


def _in_articles(side: _TestKeys, documents: np.ndarray, trained_keys: np.ndarray) -> np.ndarray:
    """Rows of an article, or of a lone pair, whose text was mostly trained on."""
    seen = np.bincount(documents, side.lengths * side.has_any(trained_keys))
    is_most = seen >= MIN_SHARE * np.bincount(documents, side.lengths)
    return np.asarray((is_most & (seen >= _LEAST_CHARACTERS))[documents])


def _in_films(
    side: _TestKeys, documents: np.ndarray, postings: np.ndarray, least: int
) -> np.ndarray:
    """Rows of a film that shares most of its sentences, and `least`, with any one training film.

    The training pairs that have no film count as one.
    """
    owners = documents[side.rows]
    order = np.argsort(owners, kind="stable")
    films, starts, sizes = np.unique(owners[order], return_index=True, return_counts=True)
    is_long = sizes >= least
    versions = []
    for film, start, size in zip(films[is_long], starts[is_long], sizes[is_long], strict=True):
        keys = np.unique(side.keys[order[start : start + size]])
        firsts = np.searchsorted(postings, keys)
        counts = np.searchsorted(postings, keys | FILM_MASK, "right") - firsts
        enough = max(least, _FILM_SHARE * len(keys))
        if np.count_nonzero(counts) >= enough:
            places = np.repeat(firsts + counts - counts.cumsum(), counts) + np.arange(counts.sum())
            if np.bincount((postings[places] & FILM_MASK).astype(np.int64)).max() >= enough:
                versions.append(film)
    return np.isin(documents, versions)


def _in_lone_pairs(
    sides: Sequence[_TestKeys], is_lone: np.ndarray, trained_keys: np.ndarray
) -> np.ndarray:
    """One line of dialogue may recur by chance, so lone pairs count only if most of them do."""
    is_seen = is_lone & np.all([side.has_any(trained_keys) for side in sides], 0)
    lengths = sum(side.lengths for side in sides)
    is_most = is_seen @ lengths >= MIN_SHARE * (is_lone @ lengths)
    return np.asarray(is_seen & is_most & (is_seen.sum() >= FILM_VERSIONS.min_shared))
