import gzip
import json
import os
import sys

import pytest
from click.testing import CliRunner

from cotext import align
from cotext.commands.align import command
from cotext.errors import CotextError

EN = [
    "We examined 214 children in Dakar.",
    "Their parents signed a form, of which a copy was kept in the archives of the university.",
    "Anaemia was present in 31% of cases.",
]
FR = ["Nous avons examiné 214 enfants à Dakar.", "Une anémie était présente dans 31 % des cas."]
BEADS = [[[0], [0]], [[1], []], [[2], [1]]]


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def printed(*arguments):
    return [json.loads(line) for line in run(*arguments).stdout.splitlines()]


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write


def test_the_function_takes_sentences_or_running_text():
    (listed,) = align([(EN, FR)])
    assert [pair[:2] for pair in listed.pairs()] == [(EN[0], FR[0]), (EN[2], FR[1])]
    assert align([(" ".join(EN), " ".join(FR))], langs="en,fr") == [listed]
    with pytest.raises(CotextError, match="needs langs"):
        align([("One.", "Un.")])


def test_json_lines(write):
    records = [{"id": "a", "src": EN, "tgt": FR, "note": 1}, {"src": EN[:1], "tgt": []}]
    first, second = printed(
        write("d.jsonl", "\n".join(map(json.dumps, records))), "--langs", "en,fr"
    )
    assert first == {"id": "a", "beads": BEADS, "scores": pytest.approx([1, 1, 1], abs=0.1)}
    assert second == {"id": 2, "beads": [[[0], []]], "scores": [1.0]}


def test_running_text_comes_back_as_sentences(write):
    file = write("d.jsonl", json.dumps({"id": 7, "src": " ".join(EN), "tgt": " ".join(FR)}))
    (result,) = printed(file, "--langs", "en,fr")
    assert (result["src"], result["tgt"], result["beads"]) == (EN, FR, BEADS)


def test_text_files_as_people_save_them(write, tmp_path):
    english = write("a.en", "\n".join(EN))
    clean = printed(english, write("a.fr", "\n".join(FR) + "\n"))
    assert clean[0]["beads"] == BEADS
    assert printed(english, write("b.fr", "\ufeff" + " \r\n\r\n".join(FR) + "\r\n\r\n")) == clean
    assert printed(english, write("c.fr", "\n".join(FR), "cp1252"), "--encoding", "cp1252") == clean
    (tmp_path / "d.fr.gz").write_bytes(gzip.compress("\n".join(FR).encode()))
    assert printed(english, tmp_path / "d.fr.gz") == clean


def test_paragraphs_to_pairs(write):
    files = write("a.en", " ".join(EN)), write("a.fr", " ".join(FR))
    lines = run(*files, "--split", "--langs", "en,fr", "--tsv").stdout.splitlines()
    assert [line.split("\t")[:3] for line in lines] == [["a", EN[0], FR[0]], ["a", EN[2], FR[1]]]


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        ('{"src": [], "tgt": []}\n\n{"src": []}', "utf-8", "line 3 .* `tgt`"),
        ('{"src": [1], "tgt": []}', "utf-8", "line 1 .* got `int`"),
        ("Plain text.", "utf-8", "line 1 is not a JSON object"),
        ('{"src": "One.", "tgt": "Un."}', "utf-8", "line 1 .* needs --langs"),
        ('{"src": ["é"], "tgt": []}', "latin-1", "is not UTF-8"),
        ("\n", "utf-8", "holds no documents"),
    ],
)
def test_bad_input_is_named(write, content, encoding, cause):
    with pytest.raises(CotextError, match=rf"d\.jsonl: {cause}"):
        run(write("d.jsonl", content, encoding))


def test_embeddings_name_their_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(CotextError, match=r"cotext\[embeddings\]"):
        align([(EN, FR)], embeddings="any")


def test_a_plain_file_is_not_taken_for_one_that_expands(tmp_path, monkeypatch):
    monkeypatch.setattr("cotext.corpora.input_files._EXPANSION_ALWAYS_ALLOWED", 0)
    file = tmp_path / "docs.jsonl"
    file.write_text(json.dumps({"id": "a", "src": EN, "tgt": FR}))
    result = CliRunner().invoke(command, [str(file)])
    assert json.loads(result.stdout)["id"] == "a"


def test_a_pipe_is_read_like_a_file():
    reading, writing = os.pipe()
    os.write(writing, json.dumps({"id": "a", "src": EN, "tgt": FR}).encode())
    os.close(writing)
    result = CliRunner().invoke(command, [f"/dev/fd/{reading}"])
    os.close(reading)
    assert json.loads(result.stdout)["id"] == "a"


def test_no_cell_opens_a_formula_and_the_text_can_be_had_back(write):
    texts = ["=1+1 is 2.", "+33 1 45 67.", "- Yes, 1984.", "@SUM(77)", '"=88*3"', "'Tis 99.", "A=5"]
    file = write("a.jsonl", json.dumps({"id": "=A1", "src": texts, "tgt": texts}))
    table = [line.split("\t")[:3] for line in run(file, "--tsv").stdout.splitlines()]
    assert {cell[0] for row in table for cell in row} == {"'", "A"}
    unescaped = [[cell.removeprefix("'") for cell in row] for row in table]
    assert unescaped == [["=A1", text, text] for text in texts]
