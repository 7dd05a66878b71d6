"""Examples to tensors. A row holds several examples end to end, so that little is padding."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cotext.baselines.devices import ProcessGroup
from cotext.baselines.inputs.tokenised import Ids, Pair

PackedRow = list[Pair]
_ALONE = ProcessGroup()


class Rows(NamedTuple):
    """One side of a batch. Each is [rows, width]."""

    ids: Tensor
    positions: Tensor  # within the example
    examples: Tensor  # which of the row's examples, from 1; 0 is padding


class Batch(NamedTuple):
    source: Rows
    target: Rows

    def tensors(self) -> list[Tensor]:
        return [*self.source, *self.target]

    def to(self, device: torch.device) -> "Batch":
        return Batch(moved(self.source, device), moved(self.target, device))


@dataclass(frozen=True, slots=True)
class Shape:
    rows: int
    source_width: int
    target_width: int


@dataclass(frozen=True, slots=True)
class Pack:
    """Examples laid out in rows. They may leave some rows of `shape` empty."""

    rows: list[PackedRow]
    shape: Shape

    @property
    def tokens(self) -> int:
        return sum(len(target) for row in self.rows for _, target in row)


@dataclass(frozen=True, slots=True)
class Update:
    """What one process knows of the examples of one step of the optimiser."""

    packs: dict[int, Pack]  # by the stream of data that each comes from
    tokens: int  # on the target side, over all processes
    replicas: ProcessGroup = (
        _ALONE  # the processes that hold these same packs, and divide their rows
    )


def moved(rows: Rows, device: torch.device) -> Rows:
    if device.type != "cuda":
        return Rows(*(tensor.to(device) for tensor in rows))
    return Rows(*(tensor.pin_memory().to(device, non_blocking=True) for tensor in rows))


def as_rows(rows: Sequence[Sequence[Ids]], count: int, width: int) -> Rows:
    sequences = [ids for row in rows for ids in row]
    lengths = np.array([len(ids) for ids in sequences])
    numbers = np.array([number for row in rows for number in range(1, len(row) + 1)])
    filled = np.zeros(count, np.int64)
    filled[: len(rows)] = [sum(map(len, row)) for row in rows]
    is_real = np.arange(width) < filled[:, None]
    ids, positions, examples = planes = np.zeros((3, count, width), np.int64)
    ids[is_real] = np.concatenate(sequences)
    positions[is_real] = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    examples[is_real] = np.repeat(numbers, lengths)
    return Rows(*torch.from_numpy(planes))


def padded(sequences: Sequence[Ids]) -> Rows:
    """A row each."""
    return as_rows([[ids] for ids in sequences], len(sequences), max(map(len, sequences)))


def as_batch(rows: Sequence[PackedRow], shape: Shape) -> Batch:
    sources = [[source for source, _ in row] for row in rows]
    targets = [[target for _, target in row] for row in rows]
    return Batch(
        as_rows(sources, shape.rows, shape.source_width),
        as_rows(targets, shape.rows, shape.target_width),
    )


def by_length(lengths: Sequence[int], tokens: int, even: bool = False) -> Iterator[list[int]]:
    """Indices in groups of like length, each of at most `tokens` once padded, longest first.

    `even` groups may be an eighth of that, rather than have a row that is a quarter padding.
    """
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        longest = lengths[order[start]]
        count = max(1, tokens // longest)
        if even:
            alike = sum(4 * lengths[index] > 3 * longest for index in order[start : start + count])
            count = max(alike, count // 8)
        yield order[start : start + count]
        start += count


def unpacked(pairs: Sequence[Pair], tokens: int) -> Iterator[Pack]:
    """An example a row, for models that cannot keep a row's examples apart."""
    for group in by_length([max(map(len, pair)) for pair in pairs], tokens):
        widths = (max(len(pairs[index][side]) for index in group) for side in (0, 1))
        yield Pack([[pairs[index]] for index in group], Shape(len(group), *widths))


@dataclass(frozen=True, slots=True)
class Packer:
    """Fills packs of a few fixed shapes: the narrowest, and its doublings for long examples."""

    tokens: int
    source_width: int
    target_width: int

    @classmethod
    def suiting(cls, tokens: int, mean_source: float, mean_target: float, longest: int) -> "Packer":
        # Narrower rows are hard to fill, and wider ones waste attention on other examples.
        target_width = 32 * ceil(2.5 * mean_target / 32)
        if target_width > (enough := 32 * ceil(longest / 32)):
            return cls(tokens, enough, enough)
        source_width = 8 * ceil(target_width * mean_source / mean_target / 8)
        return cls(tokens, source_width, target_width)

    def __call__(self, pairs: Sequence[Pair]) -> Iterator[Pack]:
        shelves = _Shelves(pairs, self.source_width, self.target_width)
        while largest := shelves.largest():
            scale = 1 << (ceil(largest / shelves.unit) - 1).bit_length()
            widths = scale * self.source_width, scale * self.target_width
            shape = Shape(max(1, self.tokens // widths[1]), *widths)
            rows = (shelves.take_row(scale) for _ in range(shape.rows))
            yield Pack([row for row in rows if row], shape)


class _Shelves:
    """Examples by size, those with a long source apart from those with a long target.

    Lengths are scaled so that either side of the narrowest row measures `unit`.
    """

    def __init__(self, pairs: Sequence[Pair], source_width: int, target_width: int) -> None:
        self.unit = source_width * target_width
        self._sizes: tuple[list[int], list[int]] = [], []
        self._entries: tuple[list[tuple[int, int, Pair]], ...] = [], []
        scaled = [
            (len(pair[0]) * target_width, len(pair[1]) * source_width, pair) for pair in pairs
        ]
        for entry in sorted(scaled, key=lambda entry: max(entry[0], entry[1])):
            longer = entry[1] > entry[0]
            self._sizes[longer].append(entry[1] if longer else entry[0])
            self._entries[longer].append(entry)

    def largest(self) -> int:
        return max((sizes[-1] for sizes in self._sizes if sizes), default=0)

    def take_row(self, scale: int) -> PackedRow:
        """The largest that fits, again and again, from the shelf that evens the two sides out."""
        row: PackedRow = []
        source_room = target_room = scale * self.unit
        shelf = int(self._sizes[1][-1:] > self._sizes[0][-1:])
        while True:
            room = min(source_room, target_room)
            if not (place := bisect_right(self._sizes[shelf], room)):
                shelf = 1 - shelf
                if not (place := bisect_right(self._sizes[shelf], room)):
                    return row
            del self._sizes[shelf][place - 1]
            source, target, pair = self._entries[shelf].pop(place - 1)
            row.append(pair)
            source_room, target_room = source_room - source, target_room - target
            shelf = int(target_room > source_room)
