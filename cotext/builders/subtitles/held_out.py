"""What dev, test and contrastive examples share with the training text, white space apart."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from cotext.builders.subtitles.blocks import TRAIN, Block
from cotext.corpora.links import joined
from cotext.corpora.readers.contrastive import ContrastiveSet
from cotext.documents import Langs
from cotext.normalizers.bulk import hashes_of, without_spaces


class Sentences:
    """A set that whole columns are looked up in."""

    def __init__(self, texts: Sequence[pa.Array]) -> None:
        keys = [hashes_of(without_spaces(column)) for column in texts]
        self._keys = np.unique(np.concatenate([np.empty(0, np.uint64), *keys]))

    def __len__(self) -> int:
        return len(self._keys)

    def among(self, texts: pa.Array) -> np.ndarray:
        if not self:
            return np.zeros(len(texts), bool)
        keys = hashes_of(without_spaces(texts))
        found: np.ndarray = self._keys.take(np.searchsorted(self._keys, keys), mode="clip") == keys
        return found


def last_pairs(
    blocks: Sequence[Block], sets: Sequence[ContrastiveSet], langs: Langs
) -> Iterator[tuple[pa.Array, pa.Array]]:
    """The last sentences of all held-out examples, with every contrastive candidate's."""
    for block in blocks:
        for split in set(block.splits) - {TRAIN}:
            links = block.read("first", "second").take(block.rows(split))
            yield links["first"], links["second"]
    for each in sets:
        pairs = [(item.source[-1], one[-1]) for item in each.items for one in item.candidates]
        by_lang = dict(zip(each.direction, map(pa.array, zip(*pairs, strict=True)), strict=True))
        yield by_lang[langs[0]], by_lang[langs[1]]


def count_shared(
    blocks: Sequence[Block], held: Sequence[tuple[pa.Array, pa.Array]]
) -> Counter[str]:
    """By source, the training pairs that end a held-out example too. They stay."""
    pairs = Sentences([joined(first, "\t", second) for first, second in held])
    shared: Counter[str] = Counter()
    for block in blocks if pairs else ():
        if len(rows := block.rows(TRAIN)):
            links = block.read("first", "second").take(rows)
            found = pairs.among(joined(links["first"], "\t", links["second"]))
            shared[block.source.name] += int(found.sum())
    return shared
