"""Finds the texts that are most like a query, by the cosine of their TF-IDF weighted words.

A search that is small enough is exact. In a larger one, texts and queries are sorted by their two
rarest words, and a query meets only the block of texts into which it falls. Rare words decide the
cosine, so most of the best matches lie in that block.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from cotext.builders.retrieval.top_k import NO_MATCH, top_k_product
from cotext.builders.sampling import mix
from cotext.normalizers.bulk import words_of
from cotext.progress import progress_bar

__all__ = ["NO_MATCH", "best_matches"]
COMPARISONS = 500_000_000  # of a query with a text; more find hardly better matches
_SMALLEST_BLOCK = 256
_TEXTS_AT_A_TIME = 100_000
_WORD_BITS = 22  # words are hashed, so that no vocabulary has to be held
_Texts: TypeAlias = pa.Array | pa.ChunkedArray


@dataclass(frozen=True, slots=True)
class _Bags:
    """The distinct words of each text."""

    words: np.ndarray  # of all texts, end to end
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def chunks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The words and offsets of some texts at a time."""
        for first in range(0, len(self), _TEXTS_AT_A_TIME):
            offsets = self.offsets[first : first + _TEXTS_AT_A_TIME + 1]
            yield self.words[offsets[0] : offsets[-1]], offsets - offsets[0]

    def take(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        lists = pa.LargeListArray.from_arrays(self.offsets, self.words).take(rows)
        return lists.values.to_numpy(), lists.offsets.to_numpy()


def best_matches(
    texts: _Texts,
    count: int,
    queries: _Texts | None = None,
    threads: int = 1,
    comparisons: int = COMPARISONS,
) -> np.ndarray:
    """For each query, the indices of the `count` best of `texts`, the best first, or `NO_MATCH`.

    Texts that have the same words count as one, the first. Without `queries` the texts are the
    queries, and none matches a text with the same words as itself. `threads` changes no result.
    """
    with ThreadPoolExecutor(threads) as pool:
        bags = _bags(texts, pool)
        distinct, copies = _distinct(bags)
        # A word that only the query's own text has can match nothing.
        weights, ranks = _weigh(bags, distinct, least_frequency=2 if queries is None else 1)
        keys = _rarest_words(bags, ranks)[distinct]
        order = np.argsort(keys, kind="stable")
        candidates, keys = distinct[order], keys[order]
        if queries is None:
            asking, rows, places = bags, candidates, np.arange(len(candidates))
        else:
            asking = _bags(queries, pool)
            places = np.searchsorted(keys, _rarest_words(asking, ranks)).clip(max=len(keys) - 1)
            rows = np.argsort(places, kind="stable")
            places = places[rows]

        size = max(_SMALLEST_BLOCK, comparisons // max(1, len(rows)))
        bounds = np.linspace(0, len(candidates), -(-len(candidates) // size) + 1).astype(int)
        matches = np.full((len(asking), count), NO_MATCH, np.int32)

        def search(blocks: np.ndarray) -> int:
            block = candidates[blocks[0] : blocks[-1]]
            cuts = np.searchsorted(places, blocks)
            asked = rows[cuts[0] : cuts[-1]]
            if len(asked):
                left, right = _matrices(
                    asking.take(asked), np.diff(cuts), bags.take(block), np.diff(blocks), weights
                )
                found = _top(left, right, count, skip_own=queries is None)
                matches[asked] = np.where(found == NO_MATCH, NO_MATCH, block[found])
            return len(asked)

        step = max(1, _TEXTS_AT_A_TIME // 5 // size)
        batches = [bounds[n : n + step + 1] for n in range(0, len(bounds) - 1, step)]
        with progress_bar(desc="retrieve", total=len(rows), unit=" texts") as bar:
            for done in pool.map(search, batches):
                bar.update(done)
    found: np.ndarray = matches[copies] if queries is None else matches
    return found


def _bags(texts: _Texts, pool: ThreadPoolExecutor) -> _Bags:
    def chunk(first: int) -> tuple[np.ndarray, np.ndarray]:
        some = texts[first : first + _TEXTS_AT_A_TIME]
        owners, hashes = words_of(some)
        pairs = np.sort(owners << _WORD_BITS | (hashes >> (64 - _WORD_BITS)).astype(np.int64))
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]  # several times faster than `np.unique`
        words = (pairs & ((1 << _WORD_BITS) - 1)).astype(np.int32)
        return words, np.bincount(pairs >> _WORD_BITS, minlength=len(some))

    chunks = list(pool.map(chunk, range(0, len(texts), _TEXTS_AT_A_TIME)))
    words = np.concatenate([np.empty(0, np.int32), *(words for words, _ in chunks)])
    return _Bags(words, np.cumsum(np.concatenate([[0], *(sizes for _, sizes in chunks)])))


def _distinct(bags: _Bags) -> tuple[np.ndarray, np.ndarray]:
    """The first text with each bag of words; and for each text, the first with its bag."""
    sums = [np.empty(0, np.uint64)]
    for words, offsets in bags.chunks():
        running = np.append(np.uint64(0), np.cumsum(mix(words.astype(np.uint64), 0)))
        sums.append(np.diff(running[offsets]))
    _, firsts, inverse = np.unique(np.concatenate(sums), return_index=True, return_inverse=True)
    return np.sort(firsts), firsts[inverse]


def _weigh(bags: _Bags, texts: np.ndarray, least_frequency: int) -> tuple[np.ndarray, np.ndarray]:
    """For each word, its weight among `texts`, and its rank from the rarest that can match."""
    frequencies = np.zeros(1 << _WORD_BITS, np.int32)
    for first in range(0, len(texts), _TEXTS_AT_A_TIME):
        words, _ = bags.take(texts[first : first + _TEXTS_AT_A_TIME])
        np.add.at(frequencies, words, np.int32(1))
    present = np.flatnonzero(frequencies)
    weights = np.full(len(frequencies), np.log1p(len(texts) + 1), np.float32)
    weights[present] = np.log1p(len(texts) / frequencies[present])
    useful = present[frequencies[present] >= least_frequency]
    ranks = np.full(len(frequencies), len(useful), np.int32)
    ranks[useful[np.argsort(frequencies[useful], kind="stable")]] = np.arange(len(useful))
    return weights, ranks


def _rarest_words(bags: _Bags, ranks: np.ndarray) -> np.ndarray:
    """For each text, the ranks of its rarest word and of the next, as one number."""
    keys, none = [np.empty(0, np.int64)], len(ranks)
    for words, offsets in bags.chunks():
        sizes, found = np.diff(offsets), np.append(ranks[words].astype(np.int64), none)
        rarest = np.where(sizes > 0, np.minimum.reduceat(found, offsets[:-1]), none)
        found[:-1][found[:-1] == np.repeat(rarest, sizes)] = none
        keys.append(rarest * (none + 1) + np.minimum.reduceat(found, offsets[:-1]))
    return np.concatenate(keys)


def _matrices(
    queries: tuple[np.ndarray, np.ndarray],
    queries_by_block: np.ndarray,
    texts: tuple[np.ndarray, np.ndarray],
    texts_by_block: np.ndarray,
    weights: np.ndarray,
) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """Queries by words, and words by texts. Each block has words of its own, to keep them apart."""
    sides = ((queries, queries_by_block), (texts, texts_by_block))
    terms = [
        np.repeat(np.repeat(np.arange(len(by_block)), by_block), np.diff(offsets)) << _WORD_BITS
        | words
        for (words, offsets), by_block in sides
    ]
    encoded = pc.dictionary_encode(pa.array(np.concatenate(terms)))
    columns = np.split(encoded.indices.to_numpy(), [len(terms[0])])
    matrices = []
    for ((words, offsets), _), indices in zip(sides, columns, strict=True):
        rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        norms = np.sqrt(np.bincount(rows, weights[words] ** 2)).astype(np.float32)
        shape = len(offsets) - 1, max(1, len(encoded.dictionary))
        matrices.append(sparse.csr_matrix((weights[words] / norms[rows], indices, offsets), shape))
    return matrices[0], matrices[1].T.tocsr()


def _top(
    left: sparse.csr_matrix, right: sparse.csr_matrix, count: int, skip_own: bool
) -> np.ndarray:
    found = top_k_product(left, right, count + skip_own)
    if skip_own:
        is_own = found == np.arange(len(found))[:, None]
        return np.where(is_own.cumsum(axis=1)[:, :-1], found[:, 1:], found[:, :-1])
    return found
