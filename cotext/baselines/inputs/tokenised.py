"""Examples as ids, tokenised once and then memory-mapped from the cache."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from cotext.baselines.data import Selection
from cotext.baselines.inputs.vocabulary import ModelSide, Vocabulary
from cotext.cache import cached, code_version, key_of, library_versions
from cotext.errors import CotextError
from cotext.examples import Example, Layout, Row, sentence_of
from cotext.progress import progress_bar
from cotext.release.manifest import Tally

Ids = Sequence[int] | NDArray[np.int32]
Pair = tuple[Ids, Ids]


class TokenisedCorpus:
    def __init__(self, folder: Path) -> None:
        self.tally = msgspec.json.decode((folder / "tally.json").read_bytes(), type=Tally)
        # Plain views of the maps, which are much quicker to slice.
        self._ids = np.asarray(np.memmap(folder / "ids", np.int32, "r"))
        self._bounds = np.asarray(np.load(folder / "bounds.npy", mmap_mode="r"))

    def __len__(self) -> int:
        return self.tally.kept

    def pairs(self, numbers: NDArray[np.int64]) -> list[Pair]:
        bounds = self._bounds[2 * numbers[:, None] + np.arange(3)].tolist()
        return [(self._ids[start:middle], self._ids[middle:end]) for start, middle, end in bounds]

    @property
    def mean_lengths(self) -> NDArray[np.float64]:
        """Of sources and of targets."""
        return np.asarray(np.diff(self._bounds).reshape(-1, 2).mean(0))

    @property
    def longest(self) -> int:
        return int(np.diff(self._bounds).max())


def encode_examples(vocabulary: Vocabulary, batch: Sequence[Example]) -> list[Pair]:
    sources = vocabulary.encode([example.source for example in batch], "source")
    targets = vocabulary.encode([example.target for example in batch], "target")
    return list(zip(sources, targets, strict=True))


def tokenised(
    selection: Selection, layout: Layout, vocabulary: Vocabulary, max_length: int
) -> TokenisedCorpus:
    def write(folder: Path) -> None:
        counts: Counter[str | None] = Counter()
        lengths = array("q", [0])
        rows = _usable_rows(selection, layout, counts)
        bar = progress_bar(
            desc="tokenise", total=selection.size, unit=" rows", delay=2, leave=False
        )
        with bar, (folder / "ids").open("wb") as stream:
            while chunk := [layout.example(row) for row in islice(rows, 10_000)]:
                pairs = encode_examples(vocabulary, chunk)
                kept = [pair for pair in pairs if max(map(len, pair)) <= max_length]
                counts.update({None: len(kept), "too long": len(pairs) - len(kept)})
                lengths.extend(len(ids) for pair in kept for ids in pair)
                array("i", chain.from_iterable(chain.from_iterable(kept))).tofile(stream)
                bar.update(len(chunk))
        tally = Tally.of(+counts)
        if not tally.kept:
            raise CotextError(f"{selection}: no example is left to train on: {tally.dropped}")
        np.save(folder / "bounds.npy", np.cumsum(lengths))
        (folder / "tally.json").write_bytes(msgspec.json.encode(tally))

    code = code_version(__name__), library_versions("sentencepiece", "tokenizers", "transformers")
    key = key_of(selection.key, layout, vocabulary.digest, max_length, code)
    return TokenisedCorpus(cached("tokens", key, write))


def sample_texts(
    selections: Sequence[Selection], layout: Layout, sentences: int
) -> dict[ModelSide, list[str]]:
    """About that many at most, evenly spaced, to learn a vocabulary from."""
    stride = -(-2 * sum(selection.size for selection in selections) // sentences)
    texts: dict[ModelSide, list[str]] = {"source": [], "target": []}
    for selection in selections:
        counts: Counter[str | None] = Counter()
        rows = list(islice(_usable_rows(selection, layout, counts), 0, None, stride))
        if not rows:
            raise CotextError(f"{selection}: no example is left to train on: {dict(counts)}")
        texts["source"] += [sentence_of(row, layout.source) for row in rows]
        texts["target"] += [sentence_of(row, layout.target) for row in rows]
    return texts


def _usable_rows(
    selection: Selection, layout: Layout, counts: Counter[str | None]
) -> Iterator[Row]:
    for row in selection.rows(counts):
        if row["synthetic"] == layout.target:
            counts["synthetic target"] += 1
        else:
            yield row
