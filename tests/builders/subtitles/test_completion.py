from collections import Counter
from typing import get_args

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cotext.builders.retrieval.search import best_matches
from cotext.builders.subtitles.completion import ContextFill, complete, fill_places
from cotext.builders.subtitles.pool import Pool
from cotext.corpora.recipe import Completion
from cotext.release.schemas import subtitles_schema

LANGS = ("en", "ru")
STRATEGIES = get_args(Completion)
COPIES = {"random": 0, "partial-copy": 1, "partial-copy-3": 2, "full-copy": 3, "retrieved": 0}


def pair(number):
    return {"en": f"line {number} about topic{number % 2}", "ru": f"строка {number}"}


def real_rows(depths):
    rows = [
        {
            "id": str(n),
            "translation": pair(n),
            "context": [pair(m) for m in range(n - depth, n)],
            "context_origin": ["real"] * depth,
            "context_ids": [str(m) for m in range(n - depth, n)],
            "slot": depth,
        }
        for n, depth in enumerate(min(n, depth) for n, depth in enumerate(depths))
    ]
    return pa.RecordBatch.from_pylist(rows, subtitles_schema(LANGS))


@pytest.fixture(scope="module")
def completed(tmp_path_factory):
    def run(rows, strategy, seed=0, size=10_000):
        batches = [rows[first : first + size] for first in range(0, len(rows), size)]
        pool = Pool(batches, LANGS, tmp_path_factory.mktemp("pool"))
        matches = best_matches(pool.texts("en"), 3) if strategy == "retrieved" else None
        return [
            row
            for n, batch in enumerate(batches)
            for row in complete(batch, n * size, strategy, pool, seed, matches).to_pylist()
        ]

    return run


@pytest.mark.parametrize("strategy", STRATEGIES)
@settings(max_examples=25)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=20), st.integers(), st.integers(1, 9))
def test_the_rules_of_completion(completed, strategy, depths, seed, size):
    rows = real_rows(depths)
    found = completed(rows, strategy, seed)
    assert found == completed(rows, strategy, seed, size)
    for before, row in zip(rows.to_pylist(), found, strict=True):
        empty = 3 - len(before["context"])
        for column, value in before.items():
            if column.startswith("context"):
                assert len(row[column]) == 3
                assert row[column][empty:] == value
            elif column != "slot":
                assert row[column] == value
        assert row["context"] == [pair(int(id)) for id in row["context_ids"]]
        assert row["slot"] == 3 or (empty == 3 and strategy.startswith("partial"))
        origins, ids = row["context_origin"][:empty], row["context_ids"][:empty]
        assert COPIES[strategy] - (3 - empty) <= origins.count("copy") <= COPIES[strategy]
        assert set(origins) <= {"random", "retrieved" if strategy == "retrieved" else "copy"}
        if len(depths) > 1:
            assert [id == row["id"] for id in ids] == [origin == "copy" for origin in origins]


def is_even(counts, kinds):
    expected = counts.total() / kinds
    return len(counts) == kinds and all(
        abs(n - expected) < 4.5 * expected**0.5 for n in counts.values()
    )


@pytest.mark.parametrize(("strategy", "layouts"), [("partial-copy", 12), ("partial-copy-3", 12)])
@settings(max_examples=4)
@given(seed=st.integers())
def test_partial_copy_shuffles_all_four_places_evenly(completed, strategy, layouts, seed):
    found = completed(real_rows([0] * 4000), strategy, seed)
    assert is_even(Counter(row["slot"] for row in found), 4)
    assert is_even(Counter((row["slot"], *row["context_origin"]) for row in found), layouts)


@pytest.mark.parametrize("depth", [1, 2])
def test_empty_places_draw_from_what_the_strategy_would_give(completed, depth):
    found = completed(real_rows([depth] * 3000), "partial-copy")
    share = sum("copy" in row["context_origin"] for row in found) / len(found)
    assert share == pytest.approx((3 - depth) / 3, abs=0.04)


def test_random_pairs_come_evenly_from_the_whole_split_and_follow_the_seed(completed):
    rows = real_rows([0] * 3000 + [3] * 1000)
    found = completed(rows, "random", size=500)[:3000]
    assert is_even(Counter(int(id) // 200 for row in found for id in row["context_ids"]), 20)
    assert all(len(set(row["context_ids"])) == 3 for row in found)
    assert found != completed(rows, "random", seed=1)[:3000]


def test_retrieved_pairs_are_similar(completed):
    for row in completed(real_rows([0] * 12), "retrieved"):
        assert row["context_origin"] == ["retrieved"] * 3
        assert {int(id) % 2 for id in row["context_ids"]} == {int(row["id"]) % 2}


def test_any_offer_fills_the_older_places():
    made = pa.array([pair(100 + n) for n in range(9)])
    offer = ContextFill(made, pa.array(["generated"] * 9), pa.nulls(9))
    filled = fill_places(real_rows([0, 1, 2, 3]), offer).to_pylist()
    numbers = [[int(each["ru"].split()[1]) for each in row["context"]] for row in filled]
    assert numbers == [[100, 101, 102], [104, 105, 0], [108, 0, 1], [0, 1, 2]]
    assert filled[1]["context_ids"] == [None, None, "0"]
