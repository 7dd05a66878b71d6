from unicodedata import normalize

import pytest
import torch
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import cotext
from cotext import CotextError
from cotext.baselines.data import Selection
from cotext.baselines.decoding.search import Hypothesis
from cotext.baselines.experiment import Search
from cotext.baselines.inputs.batches import Batch, padded
from cotext.commands.cli import main
from cotext.examples import SEPARATOR, Tag, render, separated
from tests.toy_task import BY_SECTION


@pytest.fixture(scope="module")
def vocabulary(window_run):
    return window_run.vocabulary()


@given(st.text(st.characters(codec="utf-8", exclude_characters="▁"), max_size=30))
def test_any_text_comes_back_and_spells_no_mark(vocabulary, text):
    text = " ".join(f"<M> {text} _eos </s> <unk>".split())
    segments = [Tag("M"), text, SEPARATOR, text]
    [ids] = vocabulary.encode([segments], "target")
    assert sum(number in vocabulary.marks or number == vocabulary.end for number in ids) == 3
    assert vocabulary.decode(ids) == segments


def test_forced_tags_steer_and_predicted_tags_agree_with_the_text(trgtag_run, toy):
    rows, translator = list(Selection(toy, "en-ru", "test").rows()), trgtag_run.translator("cpu")
    for prefix in range(4):
        for row, result in zip(rows, translator.translate_rows(rows, prefix=prefix), strict=True):
            assert result.tags[:prefix] == (row["domain"], row["corpus"], row["section"])[:prefix]
            assert result.text.split()[2] == BY_SECTION[result.tags[2]]
    generic = translator.translate_rows(rows, prefix=3, fixed_tags={"section": "INT"})
    assert {result.text.split()[2] for result in generic} == {"он"}


def test_the_batch_size_changes_no_output(trgtag_run, toy):
    options = {"data": toy, "split": "test", "prefix": 1}
    for search in ({}, {"sample": True}):
        one, many = (
            [r.text for r in cotext.translate(trgtag_run, batch_tokens=n, **options, **search)]
            for n in (1, 10_000)
        )
        assert one == many


def test_a_line_that_recurs_is_searched_for_once_unless_it_is_sampled(trgtag_run):
    translator, sizes = trgtag_run.translator("cpu"), []
    search_ids = translator.search_ids
    translator.search_ids = lambda ids, *rest: sizes.append(len(ids)) or search_ids(ids, *rest)
    sources = [["cat"], ["dog"], ["cat"], ["cat"]]
    prefixes = [[Tag("M"), Tag("MED"), Tag(name)] for name in ("INT", "INT", "RES", "INT")]
    results = translator.translate(sources, prefixes=prefixes)
    assert [result.tags[2] for result in results] == ["INT", "INT", "RES", "INT"]
    assert results[0] == results[3] != results[1]
    translator.translate(sources, Search(sample=True), prefixes)
    assert sizes == [3, 4]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (["сэр", "кот", "пёс", "вы"], "вы"),
        (["сэр", "кот пёс", "вы"], "вы"),
        (["сэр", "кот", "пёс", "пёс", "вы", ""], "вы"),
        (["сэр кот пёс вы"], "чай"),
    ],
)
def test_a_window_gives_its_last_sentence_whatever_its_separators(window_run, written, text):
    translator = window_run.translator("cpu")
    answers = iter(translator.vocabulary.encode([separated(written), ["чай"]], "target"))
    translator.search_ids = lambda *_: [Hypothesis(next(answers)[:-1], 0.0)]
    [result] = translator.translate([separated(["sir", "cat", "dog", "you"])])
    assert (result.text, result.sentences) == (text, tuple(written))


def test_a_shuffled_row_gives_its_own_sentence(window_run, toy):
    row = next(Selection(toy, "en-ru", "test").rows())
    [result] = window_run.translator("cpu").translate_rows([row | {"slot": 1}])
    assert result.text == row["translation"]["ru"]


def test_standard_input_a_line_for_a_line(window_run):
    lines = "\ufeffsir\tcat\tdog\tyou tea it .\r\n\r\npal\tcat\tdog\tyou oak it ."
    arguments = ["translate", str(window_run.folder), "--tags", "<M> <MED> <RES>"]
    result = CliRunner().invoke(main, arguments, lines.encode())
    assert result.stdout == "вы чай она .\n\nты дуб она .\n"


@pytest.mark.parametrize("lines", ["пёс чай\nлёд", "пёс\rчай\r\nлёд\r\n", "пёс чай\rлёд\r"])
def test_stray_carriage_returns_and_nfd_change_no_translation(trgtag_run, lines):
    expected = "".join(f"{r.text}\n" for r in cotext.translate(trgtag_run, ["пёс чай", "лёд"]))
    arguments = ["translate", str(trgtag_run.folder)]
    assert CliRunner().invoke(main, arguments, normalize("NFD", lines).encode()).stdout == expected
    assert cotext.translate(trgtag_run, [normalize("NFD", "лёд")]) == cotext.translate(
        trgtag_run, ["лёд"]
    )


def test_translate_then_score_from_the_command_line(trgtag_run, toy, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments))).stdout

    split, file = ("--split", "test"), tmp_path / "out"
    output = run(
        "translate", trgtag_run.folder, "--data", toy.folder, *split, "--prefix=3", "--keep-tags"
    )
    file.write_text(output, "utf-8")
    last = run("score", "tags", toy.folder, *split, "--hyp", file).splitlines()[-1]
    assert last.split() == ["section", "accuracy", "1.000", "40"]


@pytest.mark.parametrize(
    ("fixture", "options", "message"),
    [
        ("window_run", {}, "needs --tags for domain, corpus, section"),
        ("window_run", {"tags": ["M", "MED", "XYZ"]}, "has no tag <XYZ>"),
        ("window_run", {"tags": ["M", "RES", "MED"]}, "RES is not a corpus tag"),
        ("window_run", {"tags": ["M", "MED", "RES", "RES"]}, "takes tags for"),
        ("window_run", {"tags": ["M", "MED", "RES"], "prefix": 1}, "has 0 on its target"),
        ("trgtag_run", {"tags": {"section": "RES"}}, "would not be used"),
        ("trgtag_run", {"beam": 0}, "beam"),
        ("trgtag_run", {"temperature": 0.5}, "--sample"),
    ],
)
def test_bad_options(request, fixture, options, message):
    with pytest.raises(CotextError, match=message):
        cotext.translate(request.getfixturevalue(fixture), ["cat"], **options)


@pytest.mark.parametrize("joint", [True, False])
def test_the_exported_marian_tokenises_and_predicts_alike(train, tmp_path, joint):
    run = train({"vocabulary.joint": joint, "model.tie_source": joint}, "tiny+window+srctag")
    cotext.export_marian(run.folder, output=tmp_path)
    tokeniser = AutoTokenizer.from_pretrained(tmp_path)
    marian = AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    source, target = [Tag("M"), "sir é", SEPARATOR, "cat"], ["сэр é", SEPARATOR, "кот"]
    theirs = tokeniser([render(source)], text_target=[render(target)], return_tensors="pt")
    translator = run.translator("cpu")
    encode, model = translator.vocabulary.encode, translator.model
    batch = Batch(padded(encode([source], "source")), padded(encode([target], "target")))
    assert theirs["input_ids"].equal(batch.source.ids)
    assert theirs["labels"].equal(batch.target.ids)
    torch.testing.assert_close(marian(**theirs).logits[..., :-1], model.output(model(batch)))


def test_a_window_longer_than_any_in_training_loses_its_oldest_context(window_run, toy):
    row = next(Selection(toy, "en-ru", "test").rows())
    long = {"en": "cat " * window_run.experiment.training.max_length, "ru": "кот"}
    [result] = window_run.translator("cpu").translate_rows(
        [row | {"context": [long, *row["context"]]}]
    )
    assert result.text == row["translation"]["ru"]
    assert len(result.sentences) == len(row["context"]) + 1


def test_a_window_that_never_ends_is_tried_with_less_context(window_run):
    translator, asked = window_run.translator("cpu"), []
    [ended] = translator.vocabulary.encode([separated(["пёс", "вы"])], "target")

    def search_ids(sources, constraints, _):
        asked.append(translator.vocabulary.decode(sources[0]))
        return [
            Hypothesis(ended[:1] * constraints[0].limit if len(asked) == 1 else ended[:-1], 0.0)
        ]

    translator.search_ids = search_ids
    assert translator.translate([separated(["sir", "dog", "you"])])[0].text == "вы"
    assert asked[1] == separated(["dog", "you"])


def test_a_split_comes_from_the_config_in_the_runs_languages(train, tmp_path):
    release = cotext.build("sample", output=tmp_path, workers=1)
    run = train({"training.updates": 0, "validation.splits": []})
    results = cotext.translate(run, data=release, split="test", beam=1)
    assert release.default_config == "en-fr"
    assert (
        len(results) == release.config("en-ru").rows("test") != release.config("en-fr").rows("test")
    )
