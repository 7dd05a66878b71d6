"""The aligner's lexicon, kept in the cache for the workers that align with it."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile
from pathlib import Path

from cotext.cache import cached, code_version, key_of
from cotext.documents import Side
from cotext.normalizers.alignment import LEARNING_SENTENCES, Lexicon, learn_lexicon
from cotext.progress import polled_bar


def sample_size(sentence_counts: Iterable[int]) -> int:
    """How many of the first documents, of these lengths, a lexicon is learnt from."""
    before = accumulate(sentence_counts, initial=0)
    return sum(1 for _ in takewhile(lambda pair: pair[0] < LEARNING_SENTENCES, pairwise(before)))


def cached_lexicon(sample: object, documents: Callable[[], Sequence[tuple[Side, Side]]]) -> Path:
    """The file of the lexicon learnt from `documents`, which `sample` identifies."""

    def make(folder: Path) -> None:
        label = "learn the lexicon, and compile the aligner at first use"
        with polled_bar(lambda: 0, total=1, desc=label, bar_format="{desc}: {elapsed}"):
            (folder / "lexicon").write_bytes(learn_lexicon(documents()).to_bytes())

    return cached("lexicons", key_of(sample, code_version()), make) / "lexicon"


@lru_cache(maxsize=1)
def load_lexicon(file: Path) -> Lexicon:
    return Lexicon.from_bytes(file.read_bytes())
