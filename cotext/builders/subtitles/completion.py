"""Fills the empty places of training rows' contexts (Jean, Bapna and Firat 2019)."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cotext.builders.sampling import mix, seeded_hashes
from cotext.builders.subtitles.pool import Pool
from cotext.corpora.readers.subtitles.links import CONTEXT_SIZE
from cotext.corpora.recipe import Completion

_ORIGINS = ("random", "copy", "retrieved")
_RANDOM, _COPY, _RETRIEVED = range(len(_ORIGINS))
_COPIES = {"partial-copy": 1, "partial-copy-3": 2, "full-copy": 3}
_PLACES = np.arange(CONTEXT_SIZE)


@dataclass(frozen=True, slots=True)
class ContextFill:
    """Whole contexts for the `incomplete` rows of a batch: three entries a row, oldest first."""

    pairs: pa.StructArray
    origins: pa.Array
    ids: pa.Array
    slots: np.ndarray | int = CONTEXT_SIZE  # a row's place in its window, if it has no real context


def incomplete(rows: pa.RecordBatch) -> np.ndarray:
    return np.flatnonzero(rows["context"].value_lengths().to_numpy() < CONTEXT_SIZE)


def fill_places(rows: pa.RecordBatch, fill: ContextFill) -> pa.RecordBatch:
    """Real context stays next to its row; older places take the last entries of `fill`."""
    real = rows["context"].value_lengths().to_numpy()
    lacking, total = real < CONTEXT_SIZE, int(real.sum())
    real_ends = np.cumsum(real)[:, None]
    fill_starts = total + CONTEXT_SIZE * (np.cumsum(lacking) - 1)[:, None]
    places = np.where(
        CONTEXT_SIZE - real[:, None] <= _PLACES,
        real_ends - CONTEXT_SIZE + _PLACES,
        fill_starts + real[:, None] + _PLACES,
    ).ravel()
    offsets = np.arange(0, len(places) + 1, CONTEXT_SIZE, dtype=np.int32)
    slots = np.full(len(rows), CONTEXT_SIZE, np.int32)
    slots[lacking] = np.where(real[lacking] == 0, fill.slots, CONTEXT_SIZE)
    filled = {"slot": pa.array(slots)}
    for name, given in (
        ("context", fill.pairs),
        ("context_origin", fill.origins),
        ("context_ids", fill.ids),
    ):
        own = rows[name].flatten()
        values = pa.concat_arrays([own, given.cast(own.type)])
        filled[name] = pa.ListArray.from_arrays(offsets, values.take(places))
    return pa.record_batch({name: filled.get(name, rows[name]) for name in rows.column_names})


def complete(
    rows: pa.RecordBatch,
    first: int,
    strategy: Completion,
    pool: Pool,
    seed: int,
    matches: np.ndarray | None = None,
) -> pa.RecordBatch:
    """`rows` are those of `pool` from `first` on. `matches` are its retrieved rows, best first."""
    lacking = incomplete(rows)
    own = first + lacking
    hashes = seeded_hashes(rows["id"].take(lacking), seed, "complete")
    chosen = _others(hashes, own, len(pool))
    origins = np.full(chosen.shape, _RANDOM, np.int8)
    slots: np.ndarray | int = CONTEXT_SIZE
    if copies := _COPIES.get(strategy, 0):
        # Random pairs are all alike, so turning the three places is as good as shuffling them.
        turns = (mix(hashes, CONTEXT_SIZE) % CONTEXT_SIZE).astype(int)
        is_copy = (turns[:, None] + _PLACES) % CONTEXT_SIZE < copies
        chosen, origins[is_copy] = np.where(is_copy, own[:, None], chosen), _COPY
        if copies < CONTEXT_SIZE:
            slots = (mix(hashes, CONTEXT_SIZE + 1) % (CONTEXT_SIZE + 1)).astype(np.int32)
    elif matches is not None:
        found = matches[own, ::-1]  # the best comes last, next to the row
        chosen, origins[found >= 0] = np.where(found >= 0, found, chosen), _RETRIEVED
    pairs, ids = pool.take(chosen.ravel())
    return fill_places(
        rows, ContextFill(pairs, pa.array(_ORIGINS).take(origins.ravel()), ids, slots)
    )


def _others(hashes: np.ndarray, own: np.ndarray, size: int) -> np.ndarray:
    """Three rows for each, drawn uniformly. They differ from it and each other, if they can."""
    taken = own[:, None]
    for place in range(CONTEXT_SIZE):
        avoided = np.sort(taken[:, : size - 1], axis=1)
        drawn = (mix(hashes, place) % (size - avoided.shape[1])).astype(np.int64)
        for column in avoided.T:
            drawn += drawn >= column
        taken = np.column_stack([taken, drawn])
    return taken[:, 1:]
