import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cotext
from cotext import CotextError
from cotext.release import shards
from tests.raw_files import (
    SAMPLE,
    build,
    contents,
    deletion,
    dropped,
    pairs,
    pubmed,
    record,
    rows,
    sentences,
    write,
)

TWENTY = {"a.xml": pubmed(*map(record, range(1, 21)))}
WITH_TEST_SET = """
[[abstracts.sources]]
name = "held"
paths = ["test.*"]
split = "test.mine"

[[abstracts.sources]]
name = "excluded"
paths = ["ids.txt"]
format = "excluded"
optional = true

[[abstracts.sources]]
name = "rest"
monolingual = true
"""


def groups(release, split):
    return {row["group_id"] for row in rows(release, split=split)}


def with_test_set(tmp_path, files):
    return build(tmp_path, files, write(tmp_path, {"r.toml": WITH_TEST_SET}) / "r.toml")


def test_whole_documents_are_held_out_by_seed(tmp_path):
    release = build(tmp_path, TWENTY, dev=3, test=4)
    train, dev, test = (groups(release, split) for split in ("train", "validation", "test"))
    assert (len(train), len(dev), len(test), len(train | dev | test)) == (13, 3, 4, 20)
    assert len(rows(release, split="test")) == 12
    assert groups(build(tmp_path, TWENTY, dev=5, test=4), "test") == test
    assert groups(build(tmp_path, TWENTY, dev=3, test=4, seed=1), "test") != test


def test_holding_out_everything_is_refused(tmp_path):
    with pytest.raises(CotextError, match=r"leaves nothing to train on: only 20 articles"):
        build(tmp_path, TWENTY, dev=10, test=10)


def test_duplicates_leave_a_gap(tmp_path):
    partly = record(3)
    for own, other in zip(sentences(3)[1], sentences(1)[1], strict=True):
        partly = partly.replace(own, other.upper())
    release = build(tmp_path, {"a.xml": pubmed(record(1), record(2, text=1), partly)})
    assert pairs(release) == sentences(1) + sentences(3)[::2]
    assert [row["position"] for row in rows(release)][3:] == [0, 2]
    assert dropped(release, "pubmed", "documents") == {"duplicate": 1}
    assert dropped(release, "pubmed", "pairs") == {"duplicate": 1}


def test_nothing_of_a_test_set_is_trained_on(tmp_path):
    one, two, three, four = map(sentences, (1, 2, 3, 4))
    test = [
        (one[0][0].upper(), "Une autre traduction."),  # one side is enough
        (f"{two[0][0]} And more.", f"{two[0][1]} Et plus."),  # so is part of a row
        *three[:2],  # most of an article stands for all of it
        four[1],
        *[("Same", "Same")] * 2,
    ]
    files = {
        "test.tsv": "en\tfr\n" + "".join(f"{english}\t{french}\n" for english, french in test),
        "a.xml": pubmed(record(1), record(2), record(3), record(4, french=False), record(5)),
        "ids.txt": "\ufeff5\r\n",
    }
    release = with_test_set(tmp_path, files)
    assert pairs(release, "test.mine") == test
    assert pairs(release, "train") == one[1:] + two[1:]
    assert [row["text"] for row in rows(release, "en-monolingual")] == [four[0][0], four[2][0]]
    assert dropped(release, "rest", "pairs") == {"held-out article": 1, "in a held-out set": 4}
    assert dropped(release, "rest", "documents") == {"excluded by the recipe": 1}


def test_a_held_out_article_is_known_by_its_id_too(tmp_path):
    files = {"test.xml": pubmed(record(1)), "a.xml": pubmed(record(1, text=7), record(2))}
    assert pairs(with_test_set(tmp_path, files), "train") == sentences(2)


def test_the_threshold_drops_unsure_beads(tmp_path):
    def built(min_score):
        text = f'extends = "abstracts"\nabstracts.min_score = {min_score}'
        recipe = write(tmp_path, {"r.toml": text}) / "r.toml"
        return cotext.build(recipe, SAMPLE / "scielo.xml", langs="en,fr", output=tmp_path / "out")

    scores = sorted(row["score"] for row in rows(built(0)) if row["score"] is not None)
    limit = (scores[0] + scores[-1]) / 2
    assert dropped(built(limit), "bioc", "pairs")["low score"] == sum(s < limit for s in scores)


def test_documents_nest_the_same_pairs(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "ROWS_IN_A_GROUP", 4)  # documents straddle batches and shards
    monkeypatch.setattr(shards, "GROUPS_IN_A_SHARD", 5)
    release = cotext.build("abstracts", SAMPLE, langs="en,fr", output=tmp_path)
    documents = rows(release, "en-fr-documents")
    flat = [
        document | section | pair
        for document in documents
        for section in document["sections"]
        for pair in section["pairs"]
    ]
    for row in flat:
        del row["sections"], row["pairs"]
    assert flat == rows(release, "en-fr")
    assert len(documents) == len({row["doc_id"] for row in flat})
    assert {shard.rows for shard in release.config("en-fr").splits["train"][:-1]} == {20}


def test_the_same_bytes_from_another_folder_and_cache(tmp_path, monkeypatch):
    first = contents(build(tmp_path / "one", TWENTY, dev=2).folder)
    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "it's [another] cache=1"))
    assert contents(build(tmp_path / "two", TWENTY, dev=2, langs="fr,en").folder) == first


@pytest.mark.parametrize(
    ("files", "langs", "why"),
    [
        (TWENTY, "en,de", r"no de-en sentence pairs .* documents are in en\+fr"),
        ({"a.xml": pubmed(record(1, french=False))}, "en,fr", "1 documents dropped as no transl"),
        ({"a.xml": pubmed()}, "en,fr", "holds no documents"),
        ({"a.docx": "?"}, "en,fr", r"a\.docx: no source"),
    ],
)
def test_a_build_that_would_release_nothing_says_why(tmp_path, files, langs, why):
    with pytest.raises(CotextError, match=why):
        build(tmp_path, files, langs=langs)
    assert not (tmp_path / "release").exists()


small = st.integers(1, 5)
events = st.builds(record, small, small, st.integers(1, 2), st.booleans()) | st.builds(
    deletion, small
)


@settings(max_examples=12)
@given(st.lists(events, max_size=10))
def test_every_record_and_pair_is_accounted_for(tmp_path_factory, records):
    release = build(tmp_path_factory.mktemp("any"), {"a.xml": pubmed(record(90), *records)})
    counts = release.manifest.sources["pubmed"].counts
    found = rows(release)
    assert counts["documents"].read == len(records) + 1
    assert counts["documents"].kept == len({row["doc_id"] for row in found})
    assert counts["pairs"].kept == len({row["id"] for row in found}) == len(set(pairs(release)))
    assert all(tally.read == tally.kept + sum(tally.dropped.values()) for tally in counts.values())


def test_ids_to_exclude_as_people_list_them(tmp_path):
    files = {
        "test.xml": pubmed(record(9)),
        "a.xml": pubmed(*map(record, (1, 2, 3, 4))),
        "ids.txt": "PMID: 1\n2.0\nrest/3\n77\n",
    }
    release = with_test_set(tmp_path, files)
    assert pairs(release, "train") == sentences(4)
    assert dropped(release, "excluded", "documents") == {"id to exclude": 3, "id of no document": 1}
