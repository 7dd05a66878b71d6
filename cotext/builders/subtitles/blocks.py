"""Batches of parsed links. Their text stays on disk; a few bytes a link hold what is decided.

A `LinkBatch` is screened into a `Screened`, which is divided into the `SplitRows` of each split.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from cotext.builders.batch_files import CachedBatch, cached_batches
from cotext.builders.subtitles.parse import Parsed, links_file
from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.readers.subtitles.links import CONTEXT_SIZE, SIDES, Role
from cotext.corpora.recipe import Source
from cotext.normalizers.bulk import joined

_TO_SCREEN = ("opens", "role", "position", "reason", "score", "overlap", "start_ms", "end_ms")


@dataclass(frozen=True, slots=True)
class LinkBatch:
    """Whole documents of one source: a record batch of `LINKS` in a file."""

    source: Source
    langs: tuple[str, ...]  # of its `SIDES`: a pair, or one
    batch: CachedBatch

    def read(self, *columns: str) -> pa.RecordBatch:
        return self.batch.read(*columns)

    def ids(self, links: pa.RecordBatch) -> tuple[pa.Array, pa.Array]:
        """The `doc_id` and the `id` of each of `links`."""
        documents = joined(f"{self.source.name}/", links["own_id"])
        if len(self.langs) == 1:
            return documents, joined(documents, f":{self.langs[0]}", links["position"])
        return documents, joined(documents, ":", links["numbers"])

    def column(self, lang: str) -> str:
        return SIDES[self.langs.index(lang)]


@dataclass(frozen=True, slots=True)
class SplitRows:
    """The links of a block that are rows of one split."""

    block: LinkBatch
    split: str
    links: np.ndarray  # indices into the block
    depths: np.ndarray  # how many of the links just before each are its context
    renamed: Mapping[str, str]  # the `group_id`s that are released as others

    def __len__(self) -> int:
        return len(self.links)

    def __getitem__(self, chosen: slice | np.ndarray) -> Self:
        return replace(self, links=self.links[chosen], depths=self.depths[chosen])

    def read(self, *columns: str) -> pa.RecordBatch:
        return self.block.read(*columns).take(self.links)

    def without_context(self, hidden: np.ndarray) -> Self:
        depths = self.depths.copy()
        depths[hidden] = 0
        return replace(self, depths=depths)

    def less(self, others: Iterable["SplitRows"]) -> Self:
        taken = [rows.links for rows in others if rows.block is self.block]
        return self[~np.isin(self.links, np.concatenate(taken))] if taken else self


@dataclass(frozen=True, slots=True)
class Screened:
    """A block, and what is known so far of each of its links."""

    block: LinkBatch
    opens: np.ndarray  # it is the first of its document
    roles: np.ndarray
    follows: np.ndarray  # no gap or long pause parts it from the link before
    reasons: np.ndarray  # its `DropReason`

    def dropping(self, links: np.ndarray, reason: DropReason | np.ndarray) -> Self:
        """A link keeps the first reason for which it was dropped."""
        reasons = np.where(links & (self.reasons == DropReason.KEPT), reason, self.reasons)
        return replace(self, reasons=reasons.astype(np.uint8))

    @property
    def is_row(self) -> np.ndarray:
        kept: np.ndarray = (self.reasons == DropReason.KEPT) & (self.roles != Role.CONTEXT)
        return kept

    def depths(self) -> np.ndarray:
        """For each link, how many of those just before it are its context."""
        continues = self.follows & np.append(False, self.reasons[:-1] == DropReason.KEPT)
        places = np.arange(len(continues))
        run = places - np.maximum.accumulate(np.where(continues, 0, places))
        depths: np.ndarray = np.minimum(run, CONTEXT_SIZE).astype(np.uint8)
        return depths

    def rows(self, split: str, chosen: np.ndarray, renamed: Mapping[str, str]) -> SplitRows:
        links = np.flatnonzero(self.is_row & chosen).astype(np.int32)
        return SplitRows(self.block, split, links, self.depths()[links], renamed)


def read_blocks(parsed: Iterable[Parsed], langs: tuple[str, ...]) -> Iterator[LinkBatch]:
    for each in parsed:
        for batch in cached_batches(links_file(each.folder, langs)):
            yield LinkBatch(each.source, langs, batch)


def screen(
    block: LinkBatch, max_pause: float, min_overlap: float = 0, min_score: float = 0
) -> Screened:
    """Applies the limits that each link meets or fails by itself. `max_pause` is in seconds."""
    links = block.read(*_TO_SCREEN)
    opens, roles, positions, reasons, scores, overlaps, starts, ends = (
        links[name].to_numpy(zero_copy_only=False) for name in _TO_SCREEN
    )
    # What is null reads as NaN here, which is neither under nor over any limit.
    longest = max_pause * 1000
    paused = (starts[1:] - ends[:-1] > longest) | (starts[:-1] - starts[1:] > longest)
    follows = ~opens & np.append(False, (np.diff(positions) == 1) & ~paused)
    return (
        Screened(block, opens, roles.copy(), follows, reasons)
        .dropping(overlaps < np.float32(min_overlap), DropReason.LOW_OVERLAP)
        .dropping(scores < np.float32(min_score), DropReason.LOW_SCORE)
    )
