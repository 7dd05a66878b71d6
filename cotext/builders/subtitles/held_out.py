"""What dev, test and contrastive examples share with the training text, white space apart."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from cotext.builders.splits.plan import TRAIN
from cotext.builders.subtitles.blocks import SplitRows
from cotext.corpora.readers.subtitles.links import SIDES, ContrastiveSet
from cotext.normalizers.bulk import joined, without_spaces
from cotext.normalizers.fingerprints import is_among
from cotext.release.columns import hashes_of

TextsByLanguage = dict[str, pa.Array]


class Sentences:
    """A set that whole columns are looked up in."""

    def __init__(self, texts: Sequence[pa.Array]) -> None:
        keys = [hashes_of(without_spaces(column)) for column in texts]
        self._keys = np.unique(np.concatenate([np.empty(0, np.uint64), *keys]))

    def __len__(self) -> int:
        return len(self._keys)

    def among(self, texts: pa.Array) -> np.ndarray:
        return is_among(hashes_of(without_spaces(texts)), self._keys)


def last_pairs(
    rows: Sequence[SplitRows], sets: Sequence[ContrastiveSet]
) -> Iterator[TextsByLanguage]:
    """The last sentences of all held-out examples, with every contrastive candidate's."""
    for some in rows:
        if some.split != TRAIN:
            yield dict(zip(some.block.langs, some.read(*SIDES).columns, strict=True))
    for each in sets:
        pairs = [(item.source[-1], one[-1]) for item in each.items for one in item.candidates]
        yield dict(zip(each.direction, map(pa.array, zip(*pairs, strict=True)), strict=True))


def count_shared(rows: Sequence[SplitRows], held: Sequence[TextsByLanguage]) -> Counter[str]:
    """By source, the training pairs that end a held-out example too. They stay."""
    pairs = Sentences([joined(each[min(each)], "\t", each[max(each)]) for each in held])
    shared: Counter[str] = Counter()
    for some in rows if pairs else ():
        if some.split == TRAIN and len(some):
            links = some.read(*SIDES)
            found = pairs.among(joined(links["first"], "\t", links["second"]))
            shared[some.block.source.name] += int(found.sum())
    return shared
