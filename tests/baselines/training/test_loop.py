import errno
import json
import os
import socket
import subprocess
import sys
import threading
from copy import deepcopy
from types import SimpleNamespace

import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import cotext
from cotext import CotextError
from cotext.baselines.data import Selection
from cotext.baselines.experiment import Training
from cotext.baselines.inputs.vocabulary import learn_subwords
from cotext.baselines.runs import BEST, CHECKPOINT, Run
from cotext.baselines.training.checkpoints import CheckpointWriter
from cotext.baselines.training.train_step import Trainer, learning_rate
from cotext.baselines.training.validation import ValidationSets
from cotext.commands.cli import main
from cotext.examples import Tag
from cotext.release.manifest import Tally
from tests.toy_task import TOY


def curves(run):
    timings = ("seconds", "tokens_per_second")
    return [{key: value for key, value in e.items() if key not in timings} for e in run.log()]


def interrupt_at(monkeypatch, last, happening):
    train_step = Trainer.train_step

    def interrupted(self, update, number):
        if number == last:
            happening(self)
        return train_step(self, update, number)

    monkeypatch.setattr(Trainer, "train_step", interrupted)


def test_a_tiny_model_learns_a_task_that_needs_tags_and_context(window_run, toy):
    rows = list(Selection(toy, "en-ru", "test").rows())
    results = window_run.translator("cpu").translate_rows(rows)
    assert [result.text for result in results] == [row["translation"]["ru"] for row in rows]
    assert results[0].sentences[:3] == tuple(pair["ru"] for pair in rows[0]["context"])
    validations = [entry for entry in window_run.log() if entry["stage"] == "validation"]
    assert [entry["update"] for entry in validations] == [125, 250]
    assert validations[-1]["bleu"] == pytest.approx(100)
    board = EventAccumulator(str(window_run.folder / "tensorboard")).Reload()
    assert [event.step for event in board.Scalars("validation/bleu")] == [125, 250]


@pytest.mark.parametrize(
    ("experiment", "updates", "accuracy"), [("", 6, 50), ("+window", 250, 100)]
)
def test_contrastive_accuracy_needs_context(train, learnt, toy, experiment, updates, accuracy):
    settings = {"training.updates": updates, "validation.contrastive": "en-ru-contrastive"}
    run = train(learnt | settings, f"tiny{experiment}")
    assert run.log()[-1]["deixis"] == run.log()[-1]["deixis/3"] == accuracy
    assert cotext.score_contrastive(toy, run=run)["test.deixis"].accuracy == accuracy


@pytest.mark.parametrize("precision", ["fp32", "auto"])
def test_a_killed_run_resumes_to_the_same_bits(train, tmp_path, monkeypatch, precision):
    settings = {"training.updates": 30, "training.checkpoint_every": 8, "validation.every": 18}
    settings |= {"training.precision": precision}
    whole = train(settings)
    for last in (3, 15, 23):
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            interrupt_at(patch, last, lambda _: sys.exit())
            train(settings, output=tmp_path)
    resumed = train(settings, output=tmp_path)
    for name in (CHECKPOINT, BEST):
        files = (load_file(run.folder / name) for run in (whole, resumed))
        torch.testing.assert_close(*files, rtol=0, atol=0)
    assert curves(resumed) == curves(whole)


def test_two_processes_train_as_one_does(train, toy, tmp_path):
    settings = {"training.batch_tokens": 128, "training.checkpoint_every": 4}
    alone = train(settings)
    (tmp_path / "toy.toml").write_text('extends = "tiny"\n[[sources]]\nconfig = "en-ru"')
    options = [f"--set={k}={json.dumps(v)}" for k, v in (TOY | settings).items() if k != "sources"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = ["--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    command = [sys.executable, "-m", "torch.distributed.run", *launch, "-m", "cotext", "train"]
    command += ["toy.toml", "--data", toy.folder, "-o", "run", "--device=cpu", *options]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    environment = os.environ | {"OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": loopback}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout == "run/best.safetensors\n", done.stderr
    together = cotext.open_run(tmp_path / "run")
    files = (load_file(run.folder / CHECKPOINT) for run in (alone, together))
    torch.testing.assert_close(*files, rtol=0, atol=0)
    assert curves(together) == curves(alone)


def test_saving_by_the_clock_resumes_to_the_same_bits(train, tmp_path, monkeypatch):
    monkeypatch.setattr("cotext.baselines.inputs.mixture._LARGEST_PACK", 64)
    whole = train()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        interrupt_at(patch, 4, lambda _: sys.exit())
        train({"training.checkpoint_seconds": 1e-9}, output=tmp_path)
    assert cotext.open_run(tmp_path).progress().update == 2
    resumed = train(output=tmp_path)
    files = (load_file(run.folder / CHECKPOINT) for run in (whole, resumed))
    torch.testing.assert_close(*files, rtol=0, atol=0)
    assert curves(resumed) == curves(whole)


def test_a_checkpoint_is_a_snapshot_that_is_written_while_training_goes_on(train, monkeypatch):
    shorter, save, saved = train({"training.updates": 4}), Run.save_checkpoint, {}
    has_gone_on = threading.Event()

    def slowly(run, weights, optimiser, progress):
        assert has_gone_on.wait(30)
        save(run, weights, optimiser, progress)
        saved[run.progress().update] = deepcopy(load_file(run.folder / CHECKPOINT))

    monkeypatch.setattr(Run, "save_checkpoint", slowly)
    interrupt_at(monkeypatch, 6, lambda _: has_gone_on.set())
    train({"training.checkpoint_every": 4})
    assert list(saved) == [4, 6]
    torch.testing.assert_close(saved[4], load_file(shorter.folder / CHECKPOINT), rtol=0, atol=0)


@pytest.mark.parametrize("every", [2, 6])
def test_a_checkpoint_that_cannot_be_written_stops_the_run(train, monkeypatch, every):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Run, "save_checkpoint", fail)
    with pytest.raises(CotextError, match=r"a checkpoint was not saved.*No space left"):
        train({"training.checkpoint_every": every})


def test_the_speed_counts_validating_and_saving(train, monkeypatch):
    clock = [0.0]

    def taking(seconds, function):
        def timed(*arguments):
            clock[0] += seconds
            return function(*arguments)

        return timed

    monkeypatch.setattr("cotext.baselines.training.loop.perf_counter", lambda: clock[0])
    monkeypatch.setattr(Trainer, "train_step", taking(1, Trainer.train_step))
    monkeypatch.setattr(ValidationSets, "figures", taking(10, lambda *_: {"bleu": 1.0}))
    monkeypatch.setattr(CheckpointWriter, "save", taking(100, CheckpointWriter.save))
    log = train({"training.updates": 4, "validation.every": 2}).log()
    first, second = (entry for entry in log if entry["stage"] == "train")
    assert (first["seconds"], second["seconds"]) == (2, 114)
    assert second["tokens_per_second"] == (second["tokens"] - first["tokens"]) / 112


def test_only_the_command_line_changes_the_allocator(train, monkeypatch):
    calls = []
    library = SimpleNamespace(mallopt=lambda *arguments: calls.append(arguments))
    monkeypatch.setattr(
        "cotext.baselines.training.allocator.ctypes", SimpleNamespace(CDLL=lambda _: library)
    )
    monkeypatch.setattr("platform.libc_ver", lambda: ("glibc", ""))
    train({"training.updates": 1}).translator("cpu")
    assert not calls
    CliRunner().invoke(main, ["train", "tiny", "--data", "absent", "-o", "unused"])
    assert calls


def test_a_fine_tuning_can_go_on_with_its_parents_schedule(train):
    settings = {"training.updates": 2, "training.continues_schedule": True}
    child = train(settings, parent=train({"training.updates": 4}))
    grandchild = train(settings, parent=child)
    rates = [e["learning_rate"] for e in grandchild.log() if e["stage"] == "train"]
    start = 4 + child.progress().best_update
    assert rates == [pytest.approx(4e-3 * (start + 2) / 50)]


def test_the_vocabulary_can_be_learnt_from_some_of_the_rows(train, monkeypatch):
    seen = []

    def learn(folder, texts, settings):
        seen.extend(texts["target"])
        learn_subwords(folder, texts, settings)

    monkeypatch.setattr("cotext.baselines.training.preparation.learn_subwords", learn)
    sources = [{"config": "en-ru"}, {"config": "en-ru", "where": {"section": ["INT"]}}]
    settings = {"sources": sources, "vocabulary.sentences": 200, "training.updates": 0}
    run = train(settings | {"vocabulary.where": {"section": ["RES"]}})
    assert 70 < len(seen) <= 100 and all("она" in text for text in seen)
    assert run.record.examples[0].kept == 600
    with pytest.raises(CotextError, match=r"vocabulary\.where matches no row"):
        train({"vocabulary.where": {"domain": ["G"]}})


def test_a_nan_stops_the_run_and_keeps_the_last_good_checkpoint(train, tmp_path, monkeypatch):
    interrupt_at(monkeypatch, 5, lambda trainer: trainer.model.output.weight.data.fill_(torch.nan))
    with pytest.raises(CotextError, match=r"not finite by update 6.*update 4 is kept"):
        train({"training.checkpoint_every": 2}, output=tmp_path)
    assert all(weight.isfinite().all() for weight in load_file(tmp_path / CHECKPOINT).values())


def test_the_best_weights_are_kept_and_patience_runs_out(train, monkeypatch):
    scores = iter([5.0, 9.0, 7.0, 8.0])
    monkeypatch.setattr(
        "cotext.baselines.training.validation.ValidationSets.figures",
        lambda *_: {"bleu": next(scores)},
    )
    run = train({"training.updates": 50, "validation.every": 2, "validation.patience": 2})
    monkeypatch.undo()
    assert (run.progress().update, run.progress().best_update) == (8, 4)
    shorter = train({"training.updates": 4})
    torch.testing.assert_close(load_file(run.weights_file), load_file(shorter.weights_file))


def test_a_run_can_be_lengthened_but_not_changed(train, tmp_path):
    train(output=tmp_path)
    assert train({"training.updates": 8}, output=tmp_path).progress().update == 8
    with pytest.raises(CotextError, match=r"differs in seed, training\.dropout;"):
        train({"seed": 2, "training.dropout": 0.3}, output=tmp_path)


def test_what_is_left_out_is_counted(train, toy):
    sources = [
        {"config": "en-ru", "where": {"section": ["RES"]}},
        {"release": "more", "config": "en-ru-backtranslated"},
    ]
    run = train({"sources": sources}, data={"main": toy, "more": toy.folder})
    results = sum(row["section"] == "RES" for row in Selection(toy, "en-ru", "train").rows())
    assert run.record.examples == [
        Tally(600, results, {"not selected": 600 - results}),
        Tally(50, 40, {"synthetic target": 10}),
    ]
    assert run.record.releases == {"main": toy.digest, "more": toy.digest}
    with pytest.raises(CotextError, match="'too long': 600"):
        train({"training.max_length": 3})


def test_fine_tuning_starts_from_the_parent_and_adds_tags(train, trgtag_run):
    settings = {"examples.fixed_tags": {"corpus": "NEW"}, "model.width": 128, "training.updates": 0}
    child = train(settings, "tiny+trgtag", parent=trgtag_run.folder)
    torch.testing.assert_close(load_file(child.weights_file), load_file(trgtag_run.weights_file))
    ours, theirs = child.vocabulary(), trgtag_run.vocabulary()
    assert ours.marks == theirs.marks | {max(theirs.marks) + 1: Tag("NEW")}


def test_the_context_generator_samples_windows(train, learnt, toy):
    settings = learnt | {"sources": [{"config": "ru-monolingual"}], "training.updates": 120}
    settings |= {"validation.config": "en-ru", "validation.splits": ["validation"]}
    run = train(settings | {"validation.every": 60}, "context-generator+tiny")
    first, last = (entry["loss"] for entry in run.log() if entry["stage"] == "validation")
    assert last < first and run.progress().best_update == 120
    results = cotext.translate(run, data=toy, split="test", top_k=6)
    assert sum(len(result.sentences) == 3 for result in results) >= 30
    assert len({result.sentences for result in results}) > 20
    assert cotext.translate(run, data=toy, split="test", top_k=6, seed=1) != results


@pytest.mark.parametrize(
    ("overrides", "arguments", "message"),
    [
        ({"sources": [{"config": "en-de"}]}, {}, "has no config 'en-de'"),
        ({"sources": [{"release": "bt"}]}, {}, "--data bt=RELEASE"),
        ({"sources": [{"config": "ru-monolingual"}]}, {}, "lack the form sentence"),
        ({"sources": [{"where": {"topic": ["x"]}}]}, {}, "has no column topic"),
        ({"sources": [{"where": {"domain": ["G"]}}]}, {}, "no example is left"),
        ({"examples.target": "fr"}, {}, "has no language 'fr'"),
        ({"validation.splits": ["dev"]}, {}, "has no split 'dev'"),
        (
            {"examples.source": "ru", "examples.target": "en"}
            | {"validation.contrastive": "en-ru-contrastive"},
            {},
            "does not test ru to en",
        ),
        ({"fine_tunes": True}, {}, "--from"),
        ({}, {"device": "cuda:99"}, "no device cuda:99"),
        ({}, {"device": "tpu"}, "device must be"),
    ],
)
def test_bad_input_fails_before_anything_is_written(train, tmp_path, overrides, arguments, message):
    with pytest.raises(CotextError, match=message):
        train(overrides, output=tmp_path / "run", **arguments)
    assert not (tmp_path / "run").exists()


def test_a_folder_of_other_things_is_left_alone(train, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(CotextError, match="neither a run nor an empty folder"):
        train(output=tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_damaged_and_newer_runs_are_named(train):
    run = train()
    run.weights_file.write_bytes(run.weights_file.read_bytes()[:500])
    with pytest.raises(CotextError, match=r"best\.safetensors: missing or damaged"):
        run.translator()
    (run.folder / "run.json").write_text('{"format_version": 2}')
    with pytest.raises(CotextError, match="run format 2"):
        cotext.open_run(run.folder)


def test_a_release_comes_from_the_hub(train, toy, monkeypatch):
    asked = []

    def download(name, **options):
        asked.append((name, options))
        return toy.folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    assert train(data="hf:someone/toy@v1").record.releases == {"main": toy.digest}
    assert asked == [("someone/toy", {"repo_type": "dataset", "revision": "v1"})]


def test_training_needs_none_of_the_builders_libraries(toy, tmp_path):
    absent = ["datasets", "duckdb", "spacy", "transformers", "xopen"]
    program = f"""
import sys
sys.modules.update(dict.fromkeys({absent}))
import cotext, cotext.reproduction.tables
run = cotext.train("tiny", data=sys.argv[1], output=sys.argv[2], overrides={TOY})
print(len(cotext.translate(run, ["cat"])))
cotext.export_marian(run.folder, output="unused")
"""
    command = [sys.executable, "-c", program, toy.folder, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "1\n", done.stderr
    assert done.stderr.endswith("not installed: pip install 'cotext[transformers]'\n")


def test_a_cool_down_ends_near_nothing_and_fixes_the_length_of_a_run(train, tmp_path):
    settings = Training(updates=100, warmup=25, learning_rate=1.0, cooldown=0.2)
    rates = [learning_rate(settings, number) for number in (5, 25, 64, 100)]
    assert rates == pytest.approx([0.2, 1.0, 5 / 8, 0.5 / 20])
    train({"training.cooldown": 0.5, "training.updates": 2}, output=tmp_path)
    with pytest.raises(CotextError, match=r"differs in training\.updates"):
        train({"training.cooldown": 0.5, "training.updates": 4}, output=tmp_path)


def test_another_beam_needs_no_new_run(train, tmp_path):
    train({"training.updates": 1}, output=tmp_path)
    assert (
        train({"training.updates": 1, "search.beam": 7}, output=tmp_path).experiment.search.beam
        == 7
    )
