"""What builds of the real biomedical files must reach."""

import re

import ftfy
import pytest

import cotext
from benchmarks.abstracts import scielo
from tests.raw_files import rows

HEADING_FIRST = re.compile(
    r"(objecti[fv]e?|m[eé]thode?|r[eé]sulta?t|finding|conclusion|background|contexte)s? ?:", re.I
)


@pytest.fixture(scope="module")
def biomed(shared, tmp_path_factory):
    return cotext.build("biomed", shared / "biomed", output=tmp_path_factory.mktemp("biomed"))


def test_scielo_against_the_authors_release(shared, tmp_path):
    release = cotext.build(
        "abstracts", shared / "biomed" / scielo.RAW, langs="en,fr", output=tmp_path
    )
    shares, _ = scielo.compare(release.folder, shared / "biomed")
    assert shares["raw English text in our pairs"] >= 0.90
    assert shares["their pairs among ours"] >= 0.95
    assert shares["their sections that agree"] >= 0.95
    texts = [text for row in rows(release) for text in row["translation"].values()]
    assert not [text for text in texts if HEADING_FIRST.match(text)]
    assert not [text for text in texts if ftfy.fix_encoding(text) != text or "&#" in text]


@pytest.mark.parametrize(
    ("folder", "lang"),
    [("pubmed", lang) for lang in ("fr", "es", "pt", "de", "it", "ru", "zh")]
    + [("jats", lang) for lang in ("fr", "es", "pt", "de", "zh")],
)
def test_every_language_that_a_folder_holds(shared, tmp_path, folder, lang):
    release = cotext.build(
        "abstracts", shared / "biomed" / folder, langs=["en", lang], output=tmp_path, workers=1
    )
    pairs = release.manifest.sources[folder].counts["pairs"]
    assert pairs.kept >= max(10, 0.75 * pairs.read)


def test_the_papers_test_set(biomed, tmp_path):
    files = cotext.export(
        biomed.folder, split="test.scielo", protocol="paper", output=tmp_path / "t"
    )
    assert [file.read_bytes().count(b"\n") for file in files] == [6475, 6475]
    assert biomed.config("en-fr").rows("test.newstest") == 3003
    assert "ufal" in biomed.manifest.absent_sources


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_no_long_held_out_sentence_is_in_training(biomed, lang):
    def texts(split):
        return [row["translation"][lang] for row in rows(biomed, "en-fr", split)]

    train = texts("train") + [row["text"] for row in rows(biomed, f"{lang}-monolingual")]
    held = {
        text[:60]: text
        for split in biomed.config("en-fr").splits.keys() - {"train"}
        for text in texts(split)
        if len(text) > 60
    }
    # Not even as one of the sentences of a longer row.
    tails = (text[m.end() :] for text in train for m in re.finditer(r"^|[.?!] ", text))
    assert not [tail for tail in tails if tail.startswith(held.get(tail[:60], "\0"))]
