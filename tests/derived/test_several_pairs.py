"""Every step on a release with two language pairs, article bodies and metadata."""

import pytest

import cotext
from cotext.baselines.decoding.translator import Translation, Translator
from cotext.derived.tagger.training_documents import training_documents
from tests.small_releases import about, row, write_release

PARTS = [("abstract", "INT"), ("abstract", "CON"), ("body", "INT"), ("caption", "RES")]


def article(name, *langs):
    rows = []
    for position, (division, section) in enumerate(PARTS):
        texts = {lang: f"{lang} {division} {section} {name}." for lang in langs}
        heading = dict.fromkeys(langs, section) if len(langs) > 1 else section
        labels = {"section": section, "section_origin": "heading", "domain": "M", "corpus": "SCI"}
        labels |= {"division": division, "heading_path": [heading], "paragraph": position}
        rows.append(row(name, position, translation=texts, text=texts["en"], bead="1-1", **labels))
    return rows


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    configs = {
        f"en-{lang}": {"train": article("a", "en", lang), "test": article("t", "en", lang)}
        for lang in ("fr", "pt")
    }
    configs["en-monolingual"] = {"train": article("m", "en")}
    configs["metadata"] = {"train": [about("a"), about("m")], "test": [about("t")]}
    return write_release(tmp_path_factory.mktemp("release"), configs)


def test_each_pair_trains_translates_and_back_translates(release, tmp_path, monkeypatch):
    def translate_rows(self, rows, *_, **__):
        texts = [f"{self.layout.source_of(each)[0]} Again." for each in rows]
        return [Translation(text, (text,), (), 0.0, False) for text in texts]

    monkeypatch.setattr(Translator, "translate_rows", translate_rows)
    child = release
    for lang in ("fr", "pt"):
        settings = {"examples.source": "en", "examples.target": lang, "validation.splits": []}
        settings |= {"training.updates": 0, "model.width": 16}
        run = cotext.train("tiny", data=release, output=tmp_path / lang, overrides=settings)
        assert run.record.examples[0].kept == len(PARTS)
        assert len(cotext.translate(run, data=release, split="test")) == len(PARTS)
        child = cotext.generate_backtranslation(child, run, output=tmp_path / "child")
        body = child.table(f"en-{lang}-backtranslated").to_pylist()[2]
        assert (body["division"], body["paragraph"]) == ("body", 2)
        assert body["heading_path"] == [{"en": "INT", lang: None}]
    counts = child.manifest.sources["made-up"].counts
    assert [counts[f"back-translations of en in en-{x}"].kept for x in ("fr", "pt")] == [4, 4]
    assert child.table("metadata") == release.table("metadata")
    cotext.verify(child.folder)  # it raises for any problem


def test_the_tagger_reads_each_abstract_once_and_leaves_bodies_alone(release, tmp_path):
    documents = training_documents(release, "en", 10)
    assert sorted((rows[0]["doc_id"], len(rows)) for rows in documents) == [("a", 2), ("m", 2)]
    tagged = cotext.tag(release, output=tmp_path)
    rows = tagged.table("en-pt", "test").to_pylist()
    assert [bool(each["predicted_section"]) for each in rows] == [True, True, False, False]
    assert [each["division"] for each in rows] == [division for division, _ in PARTS]
    cotext.verify(tagged.folder)
