"""Finds documents that are mostly the same text: versions of one article, or of one film."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cotext.normalizers.fingerprints import LONG_SENTENCE_BYTES, fingerprints, is_among

MIN_SHARE = 0.5  # of the shorter document's long sentences
# A sentence links a document to the last few that had it, so stock lines cost linear time.
_NEIGHBOURS = 3
_CANDIDATE_SHARE = 0.1  # of sentences that so link two documents, for them to be compared in full


@dataclass(frozen=True, slots=True)
class VersionRule:
    min_bytes: int  # of letters and digits, for a sentence to count
    min_shared: int  # sentences; two are enough if they are all that either document has


ARTICLE_VERSIONS = VersionRule(LONG_SENTENCE_BYTES, 2)
FILM_VERSIONS = VersionRule(12, 4)


@dataclass(frozen=True, slots=True)
class SentenceKeys:
    """Long sentences of one language, each with its document's number."""

    keys: np.ndarray
    documents: np.ndarray

    @classmethod
    def of(
        cls, texts: pa.Array | pa.ChunkedArray, documents: np.ndarray, rule: VersionRule
    ) -> "SentenceKeys":
        """`documents` has a number for each of `texts`."""
        found = fingerprints(texts, rule.min_bytes)
        return cls(found.sentences, documents[found.owners])


def find_versions(
    batches: Iterable[SentenceKeys], count: int, rule: VersionRule, min_share: float = MIN_SHARE
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of versions among `count` documents: the lower number, the higher, and what they share.

    Of many copies only enough pairs are listed to connect them all.
    """
    # A key's low bits give way to its document, so that there is one array to sort.
    low = np.uint64((1 << count.bit_length()) - 1)
    packed = [each.keys & ~low | each.documents.astype(np.uint64) for each in batches]
    postings = np.concatenate([np.empty(0, np.uint64), *packed])
    del packed
    postings, _ = _distinct(postings)
    documents = (postings & low).astype(np.int32)
    sizes = np.bincount(documents, minlength=count)

    linked = []
    for step in range(1, _NEIGHBOURS + 1):
        same = np.flatnonzero(postings[step:] ^ postings[:-step] <= low)
        linked.append(documents[same].astype(np.int64) * count + documents[same + step])
    pairs, links = _distinct(np.concatenate(linked))
    first, second = np.divmod(pairs, max(count, 1))
    is_candidate = links >= np.maximum(
        2, _CANDIDATE_SHARE * np.minimum(sizes[first], sizes[second])
    )
    first, second = first[is_candidate], second[is_candidate]

    shorter = np.where(sizes[first] <= sizes[second], first, second)
    longer = first + second - shorter
    compared = np.zeros(count, bool)
    compared[shorter] = True
    places = np.flatnonzero(compared[documents])
    places = places[np.argsort(documents[places], kind="stable")]
    starts = np.cumsum(sizes * compared) - sizes
    pair = np.repeat(np.arange(len(first)), sizes[shorter])
    within = np.arange(len(pair)) - np.searchsorted(pair, pair)
    keys = postings[places[starts[shorter][pair] + within]] & ~low
    found = is_among(keys | longer[pair].astype(np.uint64), postings)
    shared = np.bincount(pair[found], minlength=len(first))

    is_enough = (shared >= rule.min_shared) | (shared == sizes[longer])
    are_versions = is_enough & (shared >= min_share * sizes[shorter])
    return first[are_versions], second[are_versions], shared[are_versions]


def _distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorts in place, which takes half the memory of `np.unique`. Returns the counts too."""
    values.sort()
    starts = np.flatnonzero(np.append(len(values) > 0, values[1:] != values[:-1]))
    return values[starts], np.diff(starts, append=len(values))
