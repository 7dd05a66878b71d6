import random

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from cotext.builders.retrieval.search import NO_MATCH, best_matches
from cotext.builders.retrieval.top_k import top_k_product

TEXTS = pa.array(
    ["The goat ate the hat.", "A goat!", "the HAT, the goat, ate", "The train.", "", "Snow", "山羊"]
)


def test_rare_words_decide():
    queries = pa.array(["Where is the train?", "goat", "Nothing shared", "羊"])
    assert best_matches(TEXTS, 2, queries).tolist() == [[3, 0], [1, 0], [-1, -1], [6, -1]]


def test_no_text_matches_itself_or_its_copy():
    matches = best_matches(TEXTS, 3).tolist()
    assert sorted(matches[0]) == sorted(matches[2]) == [NO_MATCH, 1, 3]
    assert matches[4] == matches[5] == [NO_MATCH] * 3


def test_nothing_to_search():
    nothing = pa.array([], pa.string())
    assert best_matches(nothing, 2, TEXTS).tolist() == [[NO_MATCH] * 2] * len(TEXTS)
    assert best_matches(nothing, 2).shape == best_matches(TEXTS, 2, nothing).shape == (0, 2)


def test_a_search_in_blocks_finds_close_texts_whatever_the_threads():
    draw = random.Random(0)
    stems = [
        f"topic{n} " + " ".join(f"w{draw.randrange(50)}" for _ in range(4)) for n in range(900)
    ]
    texts, queries = (pa.array(f"{stem} {end}" for stem in stems) for end in ("yes", "no"))
    assert (best_matches(texts, 1, queries, comparisons=1)[:, 0] == np.arange(900)).all()
    both = pa.chunked_array([texts, queries])
    matches = best_matches(both, 2, comparisons=1)
    assert (matches[:, 0] == (np.arange(1800) + 900) % 1800).mean() > 0.99
    assert (matches == best_matches(both, 2, threads=3, comparisons=1)).all()


@pytest.mark.parametrize("k", [1, 2, 3, 4, 9])
def test_the_top_k_are_those_of_the_dense_product(k):
    draw = np.random.default_rng(k)
    left, right = (
        draw.integers(-9, 4, shape).clip(0).astype(np.float32) for shape in ((60, 8), (8, 30))
    )
    found = top_k_product(sparse.csr_matrix(left), sparse.csr_matrix(right), k)
    product = np.pad(left @ right, ((0, 0), (0, 1)))  # so that NO_MATCH scores 0
    assert (np.take_along_axis(product, found, 1) == -np.sort(-product)[:, :k]).all()
    assert [len(set(row) - {NO_MATCH}) for row in found] == list((product > 0).sum(1).clip(max=k))
