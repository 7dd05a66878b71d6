"""What is held out of an abstracts build stays held out, under any id and as the input grows."""

import json

import pytest

import cotext
from cotext import CotextError
from cotext.builders.splits.plan import SplitPlan
from tests.raw_files import build, contents, dropped, pairs, pubmed, record, rows, sentences, write

EXCLUDING = """
[[abstracts.sources]]
name = "list"
paths = ["ids.txt"]
format = "excluded"

[[abstracts.sources]]
name = "rest"
"""


def articles(*numbers):
    return {"a.xml": pubmed(*map(record, numbers))}


def lines(*numbers):
    return {"a.tsv": "en\tfr\n" + "".join("\t".join(sentences(n)[0]) + "\n" for n in numbers)}


def groups(release, split):
    return {row["group_id"] for row in rows(release, split=split)}


def with_doi(pmid, doi):
    ids = f'<ArticleIdList><ArticleId IdType="doi">{doi}</ArticleId></ArticleIdList>'
    return record(pmid).replace(
        "</PubmedArticle>", f"<PubmedData>{ids}</PubmedData></PubmedArticle>"
    )


def jats(text, **ids):
    english, french = (" ".join(side) for side in zip(*sentences(text), strict=True))
    named = "".join(
        f'<article-id pub-id-type="{kind.replace("_", "-")}">{value}</article-id>'
        for kind, value in ids.items()
    )
    return (
        f'<article xml:lang="en"><front><article-meta>{named}<abstract><p>{english}</p></abstract>'
        f'<trans-abstract xml:lang="fr"><p>{french}</p></trans-abstract>'
        "</article-meta></front></article>"
    )


def test_any_shared_identifier_joins_documents(tmp_path):
    files = {
        "a.xml": pubmed(with_doi(1, "10.1000/ABC"), record(2)),
        "b.xml": jats(3, doi="https://doi.org/10.1000/abc", pmc="77"),
        "c.xml": jats(4, publisher_id="S0034-89102013000100008", pmcid="PMC77"),
        "d.xml": jats(5, publisher_id="2", doi="10.1000/other"),  # its number is no PMID
    }
    found = {row["doc_id"]: row["group_id"] for row in rows(build(tmp_path, files))}
    assert list(found.values()) == ["1", "2", "1", "1", "10.1000/other"]


@pytest.mark.parametrize(
    "name", ["10.1000/abc", "doi:10.1000/ABC", "https://doi.org/10.1000%2Fabc"]
)
def test_an_excluded_article_goes_with_all_its_versions(tmp_path, name):
    files = {
        "a.xml": pubmed(record(1), record(2, text=3)),
        "b.xml": jats(3, publisher_id="S0034-89102013000100008", doi="10.1000/Abc"),
        "ids.txt": name,
    }
    release = build(tmp_path, files, write(tmp_path, {"r.toml": EXCLUDING}) / "r.toml")
    assert pairs(release) == sentences(1)
    assert dropped(release, "list", "documents") == {"id to exclude": 1}


def test_a_lone_pair_is_excluded_by_its_id(tmp_path):
    files = lines(1, 2, 3) | {"ids.txt": "rest/a.tsv/2\na.tsv/9"}
    release = build(tmp_path, files, write(tmp_path, {"r.toml": EXCLUDING}) / "r.toml")
    assert pairs(release) == [sentences(1)[0], sentences(3)[0]]
    assert dropped(release, "list", "documents") == {"id to exclude": 1, "id of no document": 1}
    assert dropped(release, "rest", "documents") == {"excluded by the recipe": 1}


def test_a_revised_copy_is_held_out_once_and_never_trained_on(tmp_path):
    revised = [record(100 + n, text=n).replace(" rural", " remote") for n in range(1, 5)]
    release = build(tmp_path, {"a.xml": pubmed(*map(record, range(1, 5)), *revised)}, dev=1, test=1)
    assert [len(groups(release, split)) for split in ("train", "validation", "test")] == [2, 1, 1]
    assert [len(pairs(release, split)) for split in ("train", "validation", "test")] == [8, 3, 3]


def test_a_rebuild_keeps_its_sets_and_others_get_the_same_bytes(tmp_path):
    small = build(tmp_path, articles(*range(1, 11)), dev=2, test=3)
    sets = {split: pairs(small, split) for split in ("validation", "test")}
    more = articles(*range(1, 41))
    grown = build(tmp_path, more, dev=2, test=3)
    assert {split: pairs(grown, split) for split in sets} == sets
    assert grown.manifest.held_out["abstracts"]["test"] == sorted(groups(grown, "test"))
    assert pairs(build(tmp_path / "fresh", more, dev=2, test=3), "test") != sets["test"]

    manifest = write(tmp_path / "sent", {"m.json": (grown.folder / "manifest.json").read_bytes()})
    other = build(tmp_path / "other", more, splits_from=manifest / "m.json")
    assert contents(other.folder) == contents(grown.folder)


def test_a_rebuild_with_other_sizes(tmp_path):
    files = lines(*range(30))
    first = set(pairs(build(tmp_path, files, dev=3, test=5), "test"))
    assert set(pairs(build(tmp_path, files), "test")) == first
    assert set(pairs(build(tmp_path, files, test=8), "test")) > first
    assert list(build(tmp_path, files, test=0).config("en-fr").splits) == ["train", "validation"]
    assert list(build(tmp_path, lines(50, 51)).config("en-fr").splits) == ["train"]


def test_a_renamed_document_stays_held_out(tmp_path):
    before = pairs(build(tmp_path, articles(*range(1, 9)), test=3), "test")
    shifted = {"a.xml": pubmed(*(record(n + 1, text=n) for n in range(9)))}
    assert pairs(build(tmp_path, shifted, test=3), "test") == before


def test_lone_pairs_are_drawn_by_their_text(tmp_path):
    one = pairs(build(tmp_path / "one", lines(*range(60)), test=10), "test")
    other = pairs(build(tmp_path / "other", lines(*range(59, -1, -1), *range(60)), test=10), "test")
    assert len(one) == 10
    assert other == one[::-1]


def test_the_sets_of_a_release_that_does_not_list_them(tmp_path):
    files = lines(*range(100, 110)) | articles(*range(1, 11))
    old = build(tmp_path, files, test=8)
    before, file = pairs(old, "test"), old.folder / "manifest.json"
    file.write_text(json.dumps({**json.loads(file.read_text()), "held_out": {}}))
    with pytest.raises(CotextError, match="give the release's folder"):
        build(tmp_path / "b", files, splits_from=write(tmp_path, {"m": file.read_bytes()}) / "m")
    more = lines(*range(50, 110)) | articles(*range(1, 31))
    assert pairs(build(tmp_path, more, test=8), "test") == before


def test_the_aligner_learns_from_no_drawn_article():
    plan, names, seen = SplitPlan(0, {"test": 2, "validation": 0}, {}), list("abcdefghij"), []
    with_pairs = sorted(names, key=plan.rank)[5:]

    def align(learnable):
        seen.append(learnable)
        return None, with_pairs

    _, held_out = plan.align_and_draw(names, align)
    assert list(held_out) == with_pairs[:2]
    assert held_out.keys() & seen[0]
    assert not held_out.keys() & seen[-1]


def test_signs_and_decimal_points_tell_pairs_apart(tmp_path):
    doses = ["1.5 mg", "15 mg", "< 15 mg", "> 15 mg", "15  MG"]
    text = "".join(
        f"The dose was {dose} a day.\tLa dose était de {dose} par jour.\n" for dose in doses
    )
    release = build(tmp_path, {"a.tsv": "en\tfr\n" + text})
    assert len(pairs(release)) == 4
    assert dropped(release, "parallel", "documents") == {"duplicate": 1}


def test_memory_that_is_no_size_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("COTEXT_MEMORY", "plenty")
    with pytest.raises(CotextError, match="COTEXT_MEMORY must be a size"):
        cotext.build("sample", output=tmp_path)


def test_articles_go_to_the_splits_that_their_folders_name(tmp_path):
    places = {1: "test", 2: "train", 3: "dev", 4: "train", 5: "test"}
    files = {f"{place}/{n}.xml": jats(n, pmid=n) for n, place in places.items()}
    release = build(tmp_path, files | {"train/blood-test.xml": jats(6, pmid=6)})
    found = [groups(release, split) for split in ("train", "validation", "test")]
    assert found == [{"2", "4", "6"}, {"3"}, {"1", "5"}]


def test_a_rebuild_that_names_no_seed_keeps_the_sets(tmp_path):
    files = lines(*range(30))
    first = pairs(build(tmp_path, files, test=5, seed=7), "test")
    assert pairs(build(tmp_path, files, test=5), "test") == first
    assert pairs(build(tmp_path, files, seed=8), "test") == first
    assert pairs(build(tmp_path, files, test=5, seed=0), "test") != first


def test_a_rebuild_that_would_train_on_the_earlier_test_set_is_refused(tmp_path):
    files = lines(*range(30))
    before = contents(build(tmp_path, files, test=5).folder)
    revised = {"a.tsv": files["a.tsv"].replace("rurales", "de campagne")}
    with pytest.raises(CotextError, match="5 pairs of the earlier test set would be trained on"):
        build(tmp_path, revised)
    assert contents(tmp_path / "release") == before
    assert len(pairs(build(tmp_path, files, test=2), "test")) == 2


def test_test_lines_take_their_film_out_of_training(tmp_path):
    table = [(film, *sentences(10 * film + n)[0]) for film in (1, 2) for n in range(6)]
    files = {
        "train.tsv": "doc_id\ten\tfr\n" + "".join("{}\t{}\t{}\n".format(*row) for row in table),
        **{
            f"test.{lang}": "\n".join(row[n] for row in table[:4])
            for n, lang in ((1, "en"), (2, "fr"))
        },
    }
    release = build(tmp_path, files, "subtitles")
    assert pairs(release, "train") == [row[1:] for row in table[6:]]
    assert dropped(release, "parallel", "films") == {"held-out film": 1}
