import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.normalizers.fingerprints import fingerprints
from cotext.normalizers.versions import (
    ARTICLE_VERSIONS,
    FILM_VERSIONS,
    SentenceKeys,
    find_versions,
)

LONG = "Hospital admissions fell sharply during the whole period"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.5 mg", "15 mg"),
        ("1,5 mg", "15 mg"),
        (".5 mg", "5 mg"),
        ("1 5 mg", "15 mg"),
        ("1:10", "110"),
        ("p < 0.05", "p > 0.05"),
        ("at -4 °C", "at 4 °C"),
        ("CD4+ cells", "CD4− cells"),
        ("5 mM", "5 mm"),
        ("5 €", "5 $"),
        ("It works.", "It works?"),
        ("वह दिन था", "वह दान था"),
        ("ปู", "ปี"),
    ],
)
def test_texts_that_differ_in_meaning_may_leak_but_are_no_duplicates(one, other):
    found = fingerprints(pa.array([one, other]))
    assert found.loose[0] == found.loose[1]
    assert found.strict[0] != found.strict[1]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("It fell by 11 %.", "IT FELL BY 11%"),
        ("L’étude, « 2–3 » !", 'l\'étude "2-3"'),
        ("Straße", "STRASSE"),
    ],
)
def test_typography_makes_no_difference(one, other):
    assert len(set(fingerprints(pa.array([one, other])).strict)) == 1


@given(st.lists(st.text(), min_size=1))
def test_the_loose_key_is_that_of_letters_and_digits(texts):
    bare = ["".join(filter(str.isalnum, text.casefold())) for text in texts]
    keys = fingerprints(pa.array(["before", *texts, *bare])[1:]).loose.tolist()
    assert keys[: len(texts)] == keys[len(texts) :]
    assert len(set(keys)) == len(set(bare))


def test_a_long_sentence_is_found_inside_a_text():
    keys, owners = fingerprints(pa.array([LONG, f"Yes. {LONG}!", None, "Yes."])).overlap_keys
    assert sorted(owners[keys == keys[0]]) == [0, 1]
    assert len(keys) == 5


def versions(documents, rule=FILM_VERSIONS):
    texts = pa.array([f"{LONG} number {line}" for lines in documents for line in lines])
    numbers = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    found = find_versions([SentenceKeys.of(texts, numbers, rule)], len(documents), rule)
    return np.stack(found).T.tolist()


def test_versions_share_half_of_the_shorter():
    assert versions([range(20), range(100, 120), range(10, 40)]) == [[0, 2, 10]]
    assert versions([range(20), range(11, 40)]) == []
    assert versions([range(3), range(40)]) == []
    assert versions([range(3), range(40)], ARTICLE_VERSIONS) == [[0, 1, 3]]
    assert versions([range(3), range(3)]) == [[0, 1, 3]]
    assert versions([]) == []


def test_stock_lines_count_for_a_distant_version_and_join_no_others():
    films = [[*range(8), *range(100 * n, 100 * n + 12)] for n in range(1, 10)]
    assert versions([*films, [*range(8), *range(100, 104), *range(50, 58)]]) == [[0, 9, 12]]
