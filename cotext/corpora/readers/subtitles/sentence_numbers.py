"""The sentences that each side of a link names, such as `7 8`, a column at a time."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.drop_reasons import DropReason
from cotext.normalizers.bulk import joined


@dataclass(frozen=True, slots=True)
class SentenceRanges:
    """For each link, the places of its sentences in their document, in order."""

    places: np.ndarray  # of all links, end to end
    offsets: np.ndarray
    names: pa.Array  # of the sentence at each of `places`

    @classmethod
    def of(cls, listed: pa.Array, ids: pa.Array | None = None) -> Self:
        """A sentence's place is that of its name among `ids`, or -1; without `ids`, its number."""
        lists = pc.ascii_split_whitespace(listed)
        filled = pc.not_equal(lists.flatten(), "")
        names, links = lists.flatten().filter(filled), lists.value_parent_indices().filter(filled)
        found = names.cast(pa.int64()) if ids is None else pc.index_in(names, ids).fill_null(-1)
        places, owners = found.to_numpy(), links.to_numpy()
        if ((places[1:] < places[:-1]) & (owners[1:] == owners[:-1])).any():
            order = np.lexsort((places, owners))
            places, names = places[order], names.take(order)
        return cls(places, np.searchsorted(owners, np.arange(len(listed) + 1)), names)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def lowest(self) -> np.ndarray:
        """-1 for a link without sentences."""
        return np.append(self.places, -1)[np.where(self.sizes > 0, self.offsets[:-1], -1)]

    @property
    def highest(self) -> np.ndarray:
        return np.append(self.places, -1)[np.where(self.sizes > 0, self.offsets[1:] - 1, -1)]

    def join(self, values: pa.Array, separator: str) -> pa.Array:
        """`values`, one for each of `places`, as one text for each link."""
        return pc.binary_join(
            pa.ListArray.from_arrays(self.offsets.astype(np.int32), values), separator
        )


def numbering(
    first: SentenceRanges, second: SentenceRanges, documents: np.ndarray | None = None
) -> dict[str, Any]:
    """The columns of `LINKS` that follow from the numbers. `documents` numbers each link's own."""
    count = len(first.sizes)
    documents = np.zeros(count, np.int64) if documents is None else documents
    opens = np.diff(documents, prepend=-1) != 0
    # Links may skip sentences or come out of order, and then one does not follow the other.
    jumps = np.zeros(count, bool)
    for side in (first, second):
        lowest, highest = side.lowest[1:], side.highest[:-1]
        jumps[1:] |= (lowest >= 0) & (highest >= 0) & (lowest != highest + 1)
    steps = np.cumsum(1 + jumps)
    numbers = joined(first.join(first.names, "+"), "-", second.join(second.names, "+"))

    reason = np.full(count, DropReason.REPEATED_LINK, np.uint8)
    keys = documents * count + pc.dictionary_encode(numbers).indices.to_numpy()
    reason[np.unique(keys, return_index=True)[1]] = DropReason.KEPT
    for side in (first, second):
        reason[(side.sizes > 0) & (side.lowest < 0)] = DropReason.MISSING_SENTENCE
    return {
        "opens": opens,
        "position": steps - np.maximum.accumulate(np.where(opens, steps, 0)),
        "numbers": numbers,
        "bead": joined(first.sizes, "-", second.sizes),
        "reason": reason,
    }
