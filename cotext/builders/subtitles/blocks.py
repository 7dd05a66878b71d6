"""Batches of parsed links. Their text stays on disk; a few bytes a link hold what is decided."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from cotext.corpora.links import CONTEXT_SIZE, LINKS, Fate, Role, joined
from cotext.corpora.recipe import Source

TRAIN = "train"
_TO_JUDGE = ("opens", "role", "position", "fate", "score", "overlap", "start_ms", "end_ms")


@dataclass(frozen=True, slots=True)
class Limits:
    max_pause: float  # in seconds
    min_overlap: float = 0
    min_score: float = 0


class Block:
    """Whole documents of one source."""

    def __init__(self, source: Source, file: Path, number: int, limits: Limits) -> None:
        self.source, self._file, self._number = source, file, number
        links = self.read(*_TO_JUDGE)
        opens, roles, positions, fates, scores, overlaps, starts, ends = (
            links[name].to_numpy(zero_copy_only=False) for name in _TO_JUDGE
        )
        self.opens, self.roles, self.fates = opens, roles.copy(), fates.copy()
        # What is null reads as NaN here, which is neither under nor over any limit.
        self.drop(overlaps < np.float32(limits.min_overlap), Fate.LOW_OVERLAP)
        self.drop(scores < np.float32(limits.min_score), Fate.LOW_SCORE)
        longest = limits.max_pause * 1000
        paused = (starts[1:] - ends[:-1] > longest) | (starts[:-1] - starts[1:] > longest)
        self._follows = ~opens & np.append(False, (np.diff(positions) == 1) & ~paused)
        self.hidden = np.zeros(len(opens), bool)  # rows that must do without their real context
        self.held_out: dict[str, np.ndarray] = {}  # by split, links that a draw took from `train`

    def read(self, *columns: str) -> pa.RecordBatch:
        fields = sorted(map(LINKS.get_field_index, columns))
        options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
        with pa.OSFile(str(self._file)) as file:
            return pa.ipc.open_file(file, options=options).get_batch(self._number)

    def drop(self, links: np.ndarray, fate: Fate | np.ndarray) -> None:
        """A link keeps the first reason for which it was dropped."""
        self.fates = np.where(links & (self.fates == Fate.KEPT), fate, self.fates).astype(np.uint8)

    @property
    def is_row(self) -> np.ndarray:
        kept: np.ndarray = (self.fates == Fate.KEPT) & (self.roles != Role.CONTEXT)
        return kept

    @property
    def splits(self) -> list[str]:
        return [self.source.split, *self.held_out]

    def rows(self, split: str) -> np.ndarray:
        if split != self.source.split:
            return np.flatnonzero(self.is_row & self.held_out.get(split, False))
        return np.flatnonzero(np.all([self.is_row, *(~m for m in self.held_out.values())], axis=0))

    def depths(self) -> np.ndarray:
        """For each link, how many of those just before it are its context."""
        continues = self._follows & np.append(False, self.fates[:-1] == Fate.KEPT)
        places = np.arange(len(continues))
        run = places - np.maximum.accumulate(np.where(continues, 0, places))
        return np.where(self.hidden, 0, np.minimum(run, CONTEXT_SIZE))

    def ids(self, links: pa.RecordBatch) -> tuple[pa.Array, pa.Array]:
        """The `doc_id` and the `id` of each of `links`."""
        documents = joined(f"{self.source.name}/", links["own_id"])
        return documents, joined(documents, ":", links["numbers"])


def read_blocks(parts: Iterable[tuple[Source, Path]], name: str, limits: Limits) -> Iterator[Block]:
    for source, folder in parts:
        if (file := folder / name).exists():
            with pa.OSFile(str(file)) as stream:
                count = pa.ipc.open_file(stream).num_record_batches
            yield from (Block(source, file, number, limits) for number in range(count))


def count_fates(fates: np.ndarray) -> Counter[str | None]:
    return Counter({Fate(fate).reason: int(n) for fate, n in enumerate(np.bincount(fates)) if n})


def context_places(rows: np.ndarray, depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The links before each of `rows`, oldest first and end to end, and where each row's start."""
    offsets = np.append(0, np.cumsum(depths)).astype(np.int32)
    return np.repeat(rows - offsets[1:], depths) + np.arange(offsets[-1]), offsets


def splits_of(blocks: Sequence[Block]) -> list[str]:
    return list(dict.fromkeys(split for block in blocks for split in block.splits))
