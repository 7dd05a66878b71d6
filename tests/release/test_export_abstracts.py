import gzip
import json

import pyarrow as pa
import pytest
from click.testing import CliRunner

import cotext
from cotext.baselines.data import Selection
from cotext.commands.cli import main
from cotext.examples import Layout, render
from cotext.release.protocols import under_protocol
from cotext.release.windows import with_context
from tests.raw_files import build, pubmed, record, sentences, write
from tests.small_releases import pair, write_release

TITLES = "Asthma in 120 rural children.", "Asthme chez 120 enfants ruraux."
TITLE = "<ArticleTitle>{}</ArticleTitle><VernacularTitle>{}</VernacularTitle>".format(*TITLES)
LABELS = ["METHODS", "FINDINGS", "FUNDING"], ["Méthodes", "", "Financement"]
ENGLISH, FRENCH = zip(*sentences(1), strict=True)


@pytest.fixture(scope="module", params=["train", "test"])
def release(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    text = f'[[abstracts.sources]]\nname = "a"\ncorpus = "SCI"\nsplit = "{request.param}"'
    recipe = write(folder, {"r.toml": text}) / "r.toml"
    files = {"a.xml": pubmed(record(1, title=TITLE, labels=LABELS))}
    return build(folder, files, recipe).folder, request.param


def exported(release, output, **options):
    files = cotext.export(release[0], split=release[1], output=output, **options)
    return {file.name: file.read_text("utf-8").splitlines() for file in files}


def test_moses(release, tmp_path):
    assert exported(release, tmp_path / "new" / "v1.0") == {
        "v1.0.en": [TITLES[0], *ENGLISH],
        "v1.0.fr": [TITLES[1], *FRENCH],
    }
    assert (tmp_path / "new" / "v1.0.docids").read_text() == "a/1\n" * 4


def test_the_papers_tagged_lines(release, tmp_path):
    lines = [
        ("H1", "Title", "Title"),
        ("H1", *TITLES),
        ("MaM", "METHODS", "Méthodes"),
        ("MaM", ENGLISH[0], FRENCH[0]),
        ("RES", "FINDINGS", "Résultats"),
        ("RES", ENGLISH[1], FRENCH[1]),
    ]
    if release[1] == "train":
        lines += [("ABS", "FUNDING", "Financement"), ("ABS", ENGLISH[2], FRENCH[2])]
    assert exported(release, tmp_path / "x", format="tagged", protocol="paper") == {
        "x.en": [f"<M> <SCI> <{tag}> {english}" for tag, english, _ in lines],
        "x.fr": [french for _, _, french in lines],
    }


def test_compressed_json_lines(release, tmp_path):
    output = tmp_path / "rows.jsonl.gz"
    assert cotext.export(release[0], split=release[1], format="jsonl", output=output) == [output]
    found = [json.loads(line) for line in gzip.decompress(output.read_bytes()).splitlines()]
    assert found == cotext.open_release(release[0]).table("en-fr").to_pylist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"config": "de-en"}, "no config 'de-en', only en-fr"),
        ({"split": "dev"}, "no split 'dev'"),
        ({"config": "en-fr-documents"}, "use jsonl"),
        ({"format": "tagged", "tagged_lang": "de"}, "no language 'de'"),
        ({"format": "chat", "source": "de"}, "no language 'de'"),
        ({"format": "lm-eval", "source": "de"}, "does not translate from 'de'"),
        ({"format": "chat", "prompt": "Translate."}, "lacks {source}"),
        ({"format": "chat", "prompt": "{source} {target}"}, "cannot hold {target}"),
        ({"format": "chat", "prompt": "{source.__class__}"}, "cannot hold"),
        ({"format": "chat", "prompt": "{source} }"}, "ill-formed"),
        ({"context": 2}, "options of the formats chat and lm-eval"),
    ],
)
def test_mistakes_write_nothing(release, tmp_path, options, message):
    with pytest.raises(cotext.CotextError, match=message):
        cotext.export(release[0], output=tmp_path / "x", **{"split": release[1]} | options)
    assert not list(tmp_path.iterdir())


def test_the_users_own_files_are_replaced_only_by_force(release, tmp_path):
    write(tmp_path, {"corpus.fr": "Le mien."})
    arguments = ["export", str(release[0]), "--split", release[1], "-o", f"{tmp_path}/corpus"]
    refused = CliRunner().invoke(main, arguments)
    assert refused.exit_code == 1 and "corpus.fr: cotext did not write it" in refused.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["Le mien."]
    assert CliRunner().invoke(main, [*arguments, "--force"]).exit_code == 0
    assert exported(release, tmp_path / "corpus")["corpus.fr"] == [TITLES[1], *FRENCH]


def test_standard_output_takes_one_file(release, capfd):
    cotext.export(release[0], split=release[1], format="jsonl", output="-")
    assert len([json.loads(line) for line in capfd.readouterr().out.splitlines()]) == 4
    with pytest.raises(cotext.CotextError, match="a file for each language"):
        cotext.export(release[0], split=release[1], output="/dev/stdout")


def test_odd_rows_cannot_shift_the_pairs(tmp_path):
    odd = pair("a", 0, "One\r\ntwo.", "Un\rdeux.")
    configs = {"en-fr": {"train": [odd], "test": [odd | {"translation": {"en": "Alone."}}]}}
    folder = write_release(tmp_path / "release", configs).folder
    lines = {"x.en": ["One two."], "x.fr": ["Un deux."]}
    assert exported((folder, "train"), tmp_path / "x") == lines
    with pytest.raises(cotext.CotextError, match="a row without its text"):
        exported((folder, "test"), tmp_path / "x")
    assert (tmp_path / "x.en").read_text() == "One two.\n"


def test_a_section_that_spans_two_batches_gets_one_heading(tmp_path):
    rows = [pair("a", n, heading={"en": "Findings"}, part=n // 2) for n in range(3)]
    table = write_release(tmp_path, {"en-fr": {"train": rows}}).table("en-fr")
    lines = pa.Table.from_batches(under_protocol(table.to_batches(1), "paper", "train"))
    assert lines["id"].to_pylist() == ["a:0:heading", "a:0", "a:1", "a:2:heading", "a:2"]


@pytest.mark.parametrize("rows_in_a_batch", [1, 2, 100])
def test_windows_cross_no_document_and_no_gap(tmp_path, rows_in_a_batch):
    places = [*(("a", n) for n in (0, 1, 2, 3, 4, 6, 7)), ("b", 8), ("b", 9)]
    rows = [pair(name, n, f"{name}{n}") for name, n in places]
    release = write_release(tmp_path / "release", {"en-fr": {"train": rows}})
    windows = [
        "a0",
        "a0 a1",
        "a0 a1 a2",
        "a0 a1 a2 a3",
        "a1 a2 a3 a4",
        "a6",
        "a6 a7",
        "b8",
        "b8 b9",
    ]
    lines = [window.replace(" ", " _eos ") for window in windows]
    assert (
        exported((release, "train"), tmp_path / "x", format="eos", config="fr-en")["x.en"] == lines
    )

    layout = Layout("en", "fr", "window")
    selection = Selection(release, "en-fr", "train")
    selection.require_examples(layout)
    assert [render(layout.source_of(row)) for row in selection.rows()] == lines

    batches = with_context(release.table("en-fr").to_batches(rows_in_a_batch), "sentences")
    contexts = pa.Table.from_batches(batches)["context"].to_pylist()
    assert [[each["en"] for each in pairs] for pairs in contexts] == [
        w.split()[:-1] for w in windows
    ]
