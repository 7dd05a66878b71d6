import json
import runpy

import pytest
import yaml
from click.testing import CliRunner

import cotext
from cotext.baselines.metrics.contrastive import contrastive_accuracy
from cotext.commands.cli import main
from cotext.documents import ContrastiveItem
from cotext.release.exports.lm_eval_hooks import contrastive_credit
from tests.small_releases import line, pair, row, write_release

ODD = '{source} {{ 7 * 7 }} "!function" \\'


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    pairs = [pair("a", 0, ODD, "Un.", section="ABS"), pair("a", 1, "Two.", "Deux.")]
    synthetic = [pair("m", 0, synthetic="fr"), pair("n", 0, synthetic="en")]
    own, before, after = line("f", 0), line("g", 0), line("h", 0)
    completed = line("f", 0, context=[before, own, after], slot=2)
    example = row("c", 0, translation={"en": "It fell.", "ru": "Упала."}, original="en", correct=1)
    example |= {"context": [{"en": "A cup.", "ru": "Чашка."}], "distance": 1}
    example |= {"candidates": [["Чашка.", "Упал."], ["Чашка.", "Упала."]]}
    configs = {
        "en-fr": {"train": pairs, "test": pairs},
        "en-fr-backtranslated": {"train": synthetic},
        "en-ru-partial-copy": {
            "train": [completed | {"context_origin": ["random", "copy", "random"]}]
        },
        "en-ru-contrastive": {"test.deixis": [example]},
    }
    return write_release(tmp_path_factory.mktemp("prompts"), configs).folder


def read(file):
    return [json.loads(each) for each in file.read_text("utf-8").splitlines()]


def turns(release, folder, **options):
    (file,) = cotext.export(release, format="chat", output=folder / "x", **options)
    return [[message["content"] for message in each["messages"]] for each in read(file)]


def test_the_default_prompt_has_the_section_and_earlier_pairs_where_there_are_any(
    release, tmp_path
):
    task = "Translate from English into French. Reply with the translation only.\n"
    context = f"The sentences just before:\nEnglish: {ODD}\nFrench: Un.\n\n"
    assert turns(release, tmp_path) == [
        [f"{task}English: {ODD}\nFrench:", "Un."],
        [f"Section of the article: Results\n\n{context}{task}English: Two.\nFrench:", "Deux."],
    ]
    roles = [message["role"] for message in read(tmp_path / "x.jsonl")[0]["messages"]]
    assert roles == ["user", "assistant"]
    assert "just before" not in str(turns(release, tmp_path, context=0))


def test_a_prompt_file_as_windows_saves_it(release, tmp_path):
    template = "After {target_context} \r\n \r\n{{{target_lang}}} {section}: {source}\r\n"
    (tmp_path / "prompt.txt").write_bytes(template.encode("utf-8-sig"))
    options = "--format=chat", "--source=fr", f"--prompt={tmp_path}/prompt.txt", f"-o{tmp_path}/x"
    assert CliRunner().invoke(main, ["export", str(release), *options]).exit_code == 0
    assert [each["messages"][0]["content"] for each in read(tmp_path / "x.jsonl")] == [
        "{English} : Un.",
        f"After {ODD}\n\n{{English}} Results: Deux.",
    ]


def test_no_prompt_holds_its_answer_and_no_answer_is_synthetic(release, tmp_path):
    options = {"config": "en-ru-partial-copy", "prompt": "{source_context} | {source}"}
    assert turns(release, tmp_path, **options) == [["Line 0 of g. | Line 0 of f.", "f, 0."]]
    answers = [answer for _, answer in turns(release, tmp_path, config="en-fr-backtranslated")]
    assert answers == ["Phrase 0 de n."]


def test_tasks_keep_their_text_out_of_the_yaml(release, tmp_path):
    prompt = "{context}\n\n!!python/object {{{{ x }}}}: {source}"
    files = cotext.export(release, format="lm-eval", output=tmp_path / "tasks", prompt=prompt)
    folder = (tmp_path / "tasks").rename(tmp_path / "moved")
    load = runpy.run_path(folder / "cotext_hooks.py")["load"]
    found = {}
    for file in files:
        task = yaml.load((folder / file.name).read_text(), yaml.BaseLoader)
        assert "python" not in str(task)
        last = load(**task["dataset_kwargs"])["test"][-1]
        found[task["task"]] = last[task["doc_to_text"]], last[task["doc_to_target"]]
    start = "!!python/object {{ x }}:"
    assert found == {
        "cotext_en_fr_test": (f"{start} Two.", "Deux."),
        "cotext_en_fr_test_context": (f"English: {ODD}\nFrench: Un.\n\n{start} Two.", "Deux."),
        "cotext_en_ru_contrastive_test_deixis": (f"{start} A cup. It fell.", 1),
    }
    assert last["candidates"] == ["Чашка. Упал.", "Чашка. Упала."]


@pytest.mark.parametrize("losses", [(1, 2, 3), (2, 1, 3), (1, 1, 1), (1, 1, 2), (3, 2, 1)])
@pytest.mark.parametrize("candidates", ["abc", "aba", "abb"])
def test_ties_count_as_in_cotext_score(candidates, losses):
    item = ContrastiveItem(("source",), tuple((each,) for each in candidates), 0, 1)
    results = [(-loss, False) for loss in losses]
    credit = contrastive_credit({"candidates": list(candidates), "correct": 0}, results)
    assert [credit["acc"]] == contrastive_accuracy([item], losses).credits
