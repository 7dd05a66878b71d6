"""What the CRF knows of each sentence: its wording, how it opens, and its place."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from xxhash import xxh32_intdigest

from cotext.derived.tagger.abstracts import Abstract, Tokens

_FUNCTION_WORD = 4  # letters, at most
_STEM = 6


@dataclass(frozen=True, slots=True)
class Features:
    """Of one kind, for many sentences."""

    hashes: np.ndarray  # end to end
    counts: np.ndarray  # by sentence

    def seen(self, times: int) -> np.ndarray:
        hashes, counts = np.unique(self.hashes, return_counts=True)
        found: np.ndarray = hashes[counts >= times]
        return found

    def matrix(self, known: np.ndarray) -> sparse.csr_matrix:
        """Sentences by the `known` features, which are sorted."""
        rows = np.repeat(np.arange(len(self.counts), dtype=np.int32), self.counts)
        columns = np.searchsorted(known, self.hashes)
        found = np.append(known.astype(np.int64), -1)[columns] == self.hashes
        entries = np.ones(found.sum()), (rows[found], columns[found])
        return sparse.csr_matrix(entries, (len(self.counts), len(known)))


def features_of(abstracts: Iterable[Abstract]) -> list[Features]:
    """Wording, openings and places."""
    kinds = [(array("I"), array("i")) for _ in range(3)]
    for abstract in abstracts:
        described = _wording(abstract), _openings(abstract), _places(abstract)
        for (hashes, counts), sentences in zip(kinds, described, strict=True):
            for names in sentences:
                hashes.extend(map(xxh32_intdigest, map(str.encode, names)))
                counts.append(len(names))
    return [Features(np.asarray(hashes), np.asarray(counts)) for hashes, counts in kinds]


def _wording(abstract: Abstract) -> Iterator[set[str]]:
    earlier: set[str] = set()
    for words in abstract.sentences:
        names = set(words)
        names.update(f"<{word[:5]}" for word in words if len(word) > 5)
        names.update(f">{word[-3:]}" for word in words if len(word) > _FUNCTION_WORD)
        # Endings after a word tell tense and voice: "were ...ed".
        names.update(f"{one} _ {third[-2:]}" for one, third in zip(words, words[2:], strict=False))
        for word, following in pairwise(words):
            names.update((f"{word} {following}", f"{word} >{following[-2:]}"))
            if len(following) > _FUNCTION_WORD:
                names.add(f"{word} {'OLD' if following[:_STEM] in earlier else 'NEW'}")
        earlier |= _stems(words)
        yield names


def _openings(abstract: Abstract) -> Iterator[set[str]]:
    sentences = [[], *abstract.sentences, []]
    for before, words, after in zip(sentences, sentences[1:], sentences[2:], strict=False):
        names = {f"early {word}" for word in words[:6]}
        for whose, some, most in (("own", words, 3), ("previous", before, 2), ("next", after, 2)):
            names.update(f"{whose} {' '.join(some[:size])}" for size in range(1, most + 1) if some)
        yield names


def _places(abstract: Abstract) -> Iterator[set[str]]:
    """With how much a sentence repeats: a conclusion returns to the title and the objective."""
    sentences, title = abstract.sentences, _stems(abstract.title)
    stems = [_stems(words) for words in sentences]
    last_use = {stem: place for place, own in enumerate(stems) for stem in own}
    earlier: set[str] = set()
    passed, total = 0, sum(map(len, sentences))
    for place, (words, own) in enumerate(zip(sentences, stems, strict=True)):
        measures = {
            "sentences before": min(place, 6),
            "sentences after": min(len(sentences) - 1 - place, 6),
            "tenth": 10 * place // len(sentences),
            "words before": min(passed // 25, 9),
            "words after": min((total - passed - len(words)) // 25, 9),
            "twelfth of the words": (12 * passed + 6 * len(words)) // max(total, 1),
            "length": min(len(words) // 8, 7),
            "numbers": min(words.count("0"), 6),
            "in the title": _share(own, title) if title else None,
            "in the first": _share(own, stems[0]) if place else None,
            "in the previous": _share(own, stems[place - 1]) if place else None,
            "in any earlier": _share(own, own & earlier),
            "in any later": _share(own, (stem for stem in own if last_use[stem] > place)),
        }
        yield {"always", *(f"{name} {value}" for name, value in measures.items())}
        earlier.update(own)
        passed += len(words)


def _stems(words: Tokens) -> set[str]:
    return {word[:_STEM] for word in words if len(word) > _FUNCTION_WORD}


def _share(stems: set[str], others: Iterable[str]) -> int:
    """In eighths, up to five."""
    return min(8 * len(stems.intersection(others)) // (len(stems) + 1), 5)
