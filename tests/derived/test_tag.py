import json
import random

import pytest
from click.testing import CliRunner

import cotext
from cotext.commands.cli import main
from cotext.derived.tagger.training_documents import training_documents
from cotext.errors import CotextError
from tests.small_releases import files_of, line, pair, write_release

# The introduction and the conclusion are worded alike, so only their places tell them apart.
WORDING = {
    "INT": ("Sleep matters for", "Le sommeil compte pour"),
    "MaM": ("We enrolled and weighed", "Nous avons recruté et pesé"),
    "RES": ("Weight rose by 4% in", "Le poids a augmenté de 4 % chez"),
    "CON": ("Sleep matters for", "Le sommeil compte pour"),
}
MEDLINE = {"domain": "M", "corpus": "MED"}
UNHEADED = {"section": "ABS", "section_origin": "none"}
PREDICTION = ["predicted_section", "section_confidence"]


def abstract(name, **changes):
    generator = random.Random(name)
    sections = [section for section in WORDING for _ in range(generator.randint(1, 3))]
    rows = [pair(name, 0, section="H1", section_origin="title")]
    for position, section in enumerate(sections, 1):
        en, fr = (f"{opening} {name} {position}." for opening in WORDING[section])
        rows.append(pair(name, position, en, fr, **{"section": section} | changes))
    return [each | MEDLINE for each in rows]


def sections_of(name):
    return [each["section"] for each in abstract(name)[1:]]


def configs(test=None):
    headed = [each for number in range(20) for each in abstract(f"h{number}")]
    partly = [each | UNHEADED if each["section"] == "MaM" else each for each in abstract("partly")]
    funding = pair("bare", 99, section="ABS", section_origin="administrative", **MEDLINE)
    news = pair("news", 0, section="US", section_origin="none", domain="G", corpus="WMT")
    single = [each | {"text": each["translation"]["en"]} for each in abstract("one", **UNHEADED)]
    return {
        "en-fr": {
            "train": [*headed, *partly, *abstract("bare", **UNHEADED), funding, news],
            "validation": abstract("dev"),
            "test": test or abstract("held"),
        },
        "en-monolingual": {"train": single},
    }


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("release"), configs())


@pytest.fixture(scope="module")
def tagged(release, tmp_path_factory):
    return cotext.tag(release, output=tmp_path_factory.mktemp("tagged"))


def predicted(release, document, config="en-fr"):
    rows = release.table(config).to_pylist()
    return [each["predicted_section"] for each in rows if each["doc_id"] == document]


def test_abstracts_without_headings_get_their_sections(tagged):
    assert predicted(tagged, "bare") == [None, *sections_of("bare"), None]
    assert predicted(tagged, "one", "en-monolingual") == [None, *sections_of("one")]
    assert predicted(tagged, "news") == [None]


def test_known_sections_are_predicted_only_where_held_out(tagged):
    assert set(predicted(tagged, "h0")) == {None}
    gap = [section if section == "MaM" else None for section in sections_of("partly")]
    assert predicted(tagged, "partly") == [None, *gap]
    assert predicted(tagged, "held") == [None, *sections_of("held")]


def test_all_else_stays_and_the_release_is_sound(release, tagged, tmp_path):
    for name in release.manifest.configs:
        assert tagged.table(name).drop_columns(PREDICTION) == release.table(name)
    for each in tagged.table("en-fr", None, PREDICTION).to_pylist():
        confidence = each["section_confidence"]
        assert 0.2 < confidence <= 1 if each["predicted_section"] else confidence is None
    changes = cotext.verify(tagged.folder, against=release.folder)
    assert all("the same ones, with predicted sections" in change for change in changes.rows)
    assert "`section_confidence`" in (tagged.folder / "README.md").read_text()
    assert "section_confidence" not in (release.folder / "README.md").read_text()
    (file,) = cotext.export(tagged.folder, output=tmp_path / "rows", split="test", format="jsonl")
    assert json.loads(file.read_text().splitlines()[-1])["predicted_section"] == "CON"


def test_export_tags_with_predictions_on_request(release, tagged, tmp_path):
    documents = release.table("en-fr", "train")["doc_id"].to_pylist()

    def sections(folder, **options):
        file, _ = cotext.export(folder, output=tmp_path / "train", format="tagged", **options)
        lines = zip(documents, file.read_text().splitlines(), strict=True)
        return [text.split()[2][1:-1] for document, text in lines if document == "bare"]

    assert set(sections(tagged.folder)) == {"H1", "ABS"}
    assert sections(tagged.folder, predicted_sections=True) == ["H1", *sections_of("bare"), "ABS"]
    with pytest.raises(CotextError, match="no predicted sections; cotext tag adds them"):
        sections(release.folder, predicted_sections=True)
    with pytest.raises(CotextError, match="an option of the format tagged"):
        cotext.export(tagged.folder, output=tmp_path / "train", predicted_sections=True)


def test_later_steps_keep_the_predictions(tagged, tmp_path):
    child = cotext.generate_retrieved(tagged, output=tmp_path / "child", among=["MED"])
    assert child.table("en-fr-retrieved").column_names[-2:] == PREDICTION
    assert child.table("en-fr") == tagged.table("en-fr")
    cotext.verify(child.folder)


def test_held_out_headings_and_references_change_no_prediction(tagged, tmp_path):
    test = [
        each
        | {"translation": each["translation"] | {"fr": f"Rien {number}."}}
        | ({"section": "OBJ", "part": number} if number else {})
        for number, each in enumerate(abstract("held"))
    ]
    other = cotext.tag(write_release(tmp_path / "other", configs(test)), output=tmp_path / "other")
    assert other.table("en-fr", None, PREDICTION) == tagged.table("en-fr", None, PREDICTION)


def test_tagging_again_replaces_the_predictions(tagged, tmp_path):
    result = CliRunner().invoke(main, ["tag", str(tagged.folder), "-o", str(tmp_path)])
    assert "en-fr validation: accuracy 1.000" in result.stderr
    assert "test: accuracy" not in result.stderr
    shards = [shard.path for shard in tagged.manifest.shards]
    again, before = files_of(tmp_path), files_of(tagged.folder)
    assert [again[name] for name in shards] == [before[name] for name in shards]


def test_lessons_are_training_abstracts_within_the_limit(release):
    names = {document[0]["doc_id"] for document in training_documents(release, "en", 100)}
    assert names == {*(f"h{number}" for number in range(20)), "partly", "bare", "one"}
    assert len(training_documents(release, "en", 1)) == 2  # one with headings, and one without


def test_one_headed_sentence_is_enough_to_run(tmp_path):
    rows = [pair("a", 0, "x", "y"), pair("b", 0, "?", "研究", **UNHEADED)]
    release = write_release(tmp_path, {"en-fr": {"train": rows}})
    assert predicted(cotext.tag(release, output=tmp_path, source="fr"), "b") == ["RES"]


@pytest.mark.parametrize(
    ("held", "arguments", "message"),
    [
        ({"en-ru": {"train": [line("film", 0)]}}, {}, "holds no abstracts"),
        ({"en-fr": {"test": abstract("a")}}, {}, "no training abstract in en has headings"),
        ({"en-fr": {"train": abstract("a")}}, {"source": "de"}, "no training abstract in de"),
        ({"en-fr": {"train": abstract("a")}}, {"limit": 0}, "limit must be 1 or more"),
    ],
)
def test_bad_requests_are_refused(tmp_path, held, arguments, message):
    with pytest.raises(CotextError, match=message):
        cotext.tag(write_release(tmp_path / "a", held), output=tmp_path / "b", **arguments)
    assert not (tmp_path / "b").exists()
