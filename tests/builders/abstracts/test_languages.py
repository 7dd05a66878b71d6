"""Several languages in one release, its metadata, and its list of what was dropped."""

from collections import Counter

import pytest

import cotext
from cotext import CotextError
from cotext.release.dropped import read_dropped
from tests.raw_files import build, pubmed, record, rows, sentences

SPANISH = (
    "Seguimos a {} niños con asma en {} clínicas rurales. Los ingresos hospitalarios bajaron un "
    "{}% durante el período de intervención. El programa debería continuar {} meses en la región."
)


def article(number, *langs, labels=None, year=2000):
    english, french = (" ".join(side) for side in zip(*sentences(number), strict=True))
    texts = {"fr": french, "es": SPANISH.format(number + 100, number + 2, number + 10, number + 3)}
    others = "".join(
        f'<trans-abstract xml:lang="{label}"><p>{texts[lang]}</p></trans-abstract>'
        for lang, label in zip(langs, labels or langs, strict=True)
    )
    return (
        '<article xml:lang="en"><front><journal-meta><journal-title>Rural Care</journal-title>'
        f'</journal-meta><article-meta><article-id pub-id-type="doi">10.1000/A{number}</article-id>'
        '<contrib-group><contrib contrib-type="author"><name><surname>Author</surname><given-names>'
        'First</given-names></name><email>a@example.org</email></contrib><contrib contrib-type="'
        'editor"><name><surname>Editor</surname></name></contrib></contrib-group>'
        f"<pub-date><year>{year + 1}</year></pub-date><pub-date><year>{year}</year></pub-date>"
        f"<abstract><p>{english}</p></abstract>{others}</article-meta></front></article>"
    )


def groups(release, config, split):
    return {row["group_id"] for row in rows(release, config, split)}


def english(release, config, split):
    return {row["translation"]["en"] for row in rows(release, config, split)}


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    langs = [("fr", "es")] * 4 + [("fr",)] * 9 + [("es",)] * 2
    files = {f"{n}.xml": article(n, *own, year=2000 + n) for n, own in enumerate(langs)}
    return build(tmp_path_factory.mktemp("three"), files, langs="en,fr,es", dev=1, test=2)


def test_each_pair_has_its_sets_and_an_article_has_one_split(three):
    assert list(three.manifest.configs)[:1] == ["en-fr"]
    by_split = [
        [groups(three, config, split) for config in ("en-fr", "en-es")]
        for split in ("train", "validation", "test")
    ]
    assert sum(len(french | spanish) for french, spanish in by_split) == 15
    assert [len(each) for each in by_split[2]] == [2, 2]
    counts = three.manifest.sources["jats"].counts
    assert (counts["documents"].read, counts["pairs"].kept) == (15, 3 * (13 + 6))
    cotext.verify(three.folder)


def test_metadata_has_a_row_for_each_group_in_its_split(three):
    for split in ("train", "validation", "test"):
        listed = [row["group_id"] for row in rows(three, "metadata", split)]
        assert sorted(listed) == sorted(
            groups(three, "en-fr", split) | groups(three, "en-es", split)
        )
    row = next(row for row in rows(three, "metadata") if row["doi"] == "10.1000/a3")
    assert (row["year"], row["journal"], row["authors"]) == (2003, "Rural Care", ["First Author"])
    assert (row["url"], row["pmid"], row["subjects"]) == ("https://doi.org/10.1000/a3", None, None)


def test_a_line_has_one_split_in_every_pair(tmp_path):
    lines = {
        "en": "The dose was {} tablets.",
        "fr": "La dose : {} comprimés.",
        "es": "Eran {} dosis.",
    }
    files = {f"a.{lang}": "\n".join(map(text.format, range(20))) for lang, text in lines.items()}
    files |= {"b.en": "Only this one is not in Spanish.", "b.fr": "Seule celle-ci manque."}
    release = build(tmp_path, files, langs="en,fr,es", test=5)
    assert english(release, "en-fr", "test") >= english(release, "en-es", "test")
    assert len(english(release, "en-es", "test")) == 5
    assert not english(release, "en-es", "test") & english(release, "en-fr", "train")


@pytest.mark.parametrize("files", [{"a.en": "Yes", "a.fr": "Oui"}, {"a.xml": article(1, "fr")}])
def test_a_language_that_no_file_holds_is_named(tmp_path, files):
    with pytest.raises(CotextError, match=r"text in de|no de-en sentence pairs"):
        build(tmp_path, files, langs="en,fr,de")


def test_text_goes_to_the_language_that_it_is_in(tmp_path):
    files = {
        "a.xml": article(1, "fr", "es", labels=("es", "fr")),
        "b.xml": article(2, "es", labels=["pt"]),
    }
    release = build(tmp_path, files, langs="en,fr,es")
    assert [row["translation"]["fr"] for row in rows(release)] == [fr for _, fr in sentences(1)]
    assert len(rows(release, "en-es")) == 6


def test_a_test_set_by_year(tmp_path):
    files = {f"{n}.xml": article(n, "fr", year=2020 + n) for n in range(6)}
    files["fr.xml"] = article(9, "fr", year=2025).replace("abstract>", "x>", 2)
    release = build(tmp_path, files, dev=1, test_from_year=2024)
    assert "fr-monolingual" not in release.manifest.configs
    assert release.manifest.sources["jats"].counts["monolingual sentences"].dropped == {
        "held-out article": 3
    }
    assert groups(release, "en-fr", "test") == {"10.1000/A4", "10.1000/A5"}
    assert len(groups(release, "en-fr", "validation")) == 1
    with pytest.raises(CotextError, match="of 2030 or later: the latest is of 2025"):
        build(tmp_path, files, test_from_year=2030)


def test_all_that_is_dropped_is_listed_with_its_text(tmp_path):
    title = "<ArticleTitle>[Not Available].</ArticleTitle>"
    files = {
        "a.xml": pubmed(
            record(1, title=title), record(2, text=1, title=title), record(3, french=False)
        ),
        "b.tsv": "en\tfr\nYes, it is.\tOui.\nYes, it is.\tOui.\nParis 2024\tParis 2024\n",
    }
    release = build(tmp_path, files)
    listed = [row for batch in read_dropped(release.folder) for row in batch.to_pylist()]
    found = {row["id"]: (row["reason"], dict(row["text"])) for row in listed}
    assert found["pubmed/1:en-title"] == ("placeholder", {"en": "Not Available."})
    assert found["parallel/b.tsv/2:0-0"] == ("duplicate", {"en": "Yes, it is.", "fr": "Oui."})
    assert found["pubmed/2"][1]["fr"] == " ".join(fr for _, fr in sentences(1))
    assert Counter((row["source"], row["unit"], row["reason"]) for row in listed) == {
        (source, unit, reason): count
        for source, own in release.manifest.sources.items()
        for unit, tally in own.counts.items()
        for reason, count in tally.dropped.items()
        if reason != "no translation"
    }


def test_given_sets_of_two_pairs_may_share_a_line(tmp_path):
    files = {"train.en": "No.", "train.fr": "Non.", "train.es": "Que no."}
    files |= {"test.en": "Yes.", "test.fr": "Oui.", "dev.en": "Yes.", "dev.es": "Sí."}
    cotext.verify(build(tmp_path, files, langs="en,fr,es").folder)
