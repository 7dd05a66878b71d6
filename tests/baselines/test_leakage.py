import json
import shutil

import pyarrow as pa
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import cotext
from cotext import CotextError
from cotext.baselines.data import Selection
from cotext.baselines.experiment import load_experiment
from cotext.baselines.leakage import require_unseen_items, require_unseen_split
from cotext.baselines.runs import Run, RunRecord
from cotext.baselines.training_sets import FOLDER, record_training_sets, sentence_keys
from cotext.commands.cli import main
from cotext.documents import ContrastiveItem
from cotext.release.manifest import Manifest
from cotext.release.schemas import schema_of
from cotext.release.writer import writing_release


def rows(text, numbers=range(10), group=None, **columns):
    """Sentences that depend on `text` alone, under the id `group`."""
    return [
        {"id": f"{text}{n}", "group_id": group or text, "context": [], "slot": 0, **columns}
        | {"translation": {"en": f"This is line {n} of {text}.", "ru": f"Строка {n} из {text}."}}
        for n in numbers
    ]


def lone(text, numbers=range(10)):
    return [row | {"group_id": row["id"]} for row in rows(text, numbers)]


@pytest.fixture
def release(tmp_path_factory):
    def release(kind, **splits):
        langs = "en", "ru"
        schema = schema_of(kind, langs)
        with writing_release(tmp_path_factory.mktemp("release")) as writer:
            for split, own in splits.items():
                table = pa.Table.from_pylist(own, schema)
                writer.write("en-ru", split, kind, langs, schema, [table])
            manifest = Manifest(cotext_version="0", recipe={}, configs=writer.configs, sources={})
            return writer.commit(manifest, {"README.md": ""})

    return release


@pytest.fixture
def run_on(tmp_path_factory):
    """A run with its record and no weights. One that is not `recorded` is as older runs are."""

    def run_on(release, parent=None, recorded=True, **overrides):
        settings = {"examples.source": "en", "examples.target": "ru"} | overrides
        record = RunRecord(
            cotext_version="0",
            experiment=load_experiment("tiny", settings),
            releases={"main": release.digest},
            parent=parent and "0",
            examples=[],
        )
        run = Run(tmp_path_factory.mktemp("run"), record)
        if recorded:
            record_training_sets(run, {"main": release}, parent)
        return run

    return run_on


def seen(run, release, split="test"):
    try:
        require_unseen_split(run, Selection(release, "en-ru", split))
    except CotextError as error:
        return int(str(error).split(f"{split}: ")[1].split()[0])
    return 0


@pytest.mark.parametrize("kind", ["abstracts", "subtitles"])
def test_a_document_of_any_ancestor_under_another_id(release, run_on, kind):
    first = release(kind, train=rows("a") + rows("b"), test=rows("c"))
    run = run_on(first)
    assert (seen(run, first), seen(run, first, "train")) == (0, 20)
    for text in "de":
        parent, run = run, run_on(release(kind, train=rows(text)), run)
        shutil.rmtree(parent.folder)
    shutil.rmtree(first.folder)
    version = rows("a", range(8), "renamed") + rows("changed", range(2), "renamed")
    assert seen(run, release(kind, test=version + rows("c") + rows("new", group="b"))) == 10


def test_lines_that_a_film_shares_with_many_others_are_no_leak(release, run_on):
    run = run_on(release("subtitles", train=[row for text in "abcde" for row in rows(text)]))
    patchwork = [row for text in "abcde" for row in rows(text, range(2), "film")]
    assert seen(run, release("subtitles", test=patchwork)) == 0


def test_one_language_is_enough(release, run_on):
    run = run_on(release("subtitles", train=rows("a")))
    retranslated = [
        row | {"translation": row["translation"] | {"ru": "Иначе."}} for row in rows("a")
    ]
    assert seen(run, release("subtitles", test=retranslated)) == 10


def test_lone_pairs(release, run_on):
    heading = {"id": "h", "group_id": "h", "translation": {"en": "Results", "ru": "Результаты"}}
    few, most = lone("a", range(4)) + lone("b"), lone("a") + lone("b", range(2))
    run = run_on(release("abstracts", train=[*lone("a"), heading]))
    assert seen(run, release("abstracts", test=[*few, heading])) == 4
    run = run_on(release("subtitles", train=lone("a")))
    assert [seen(run, release("subtitles", test=test)) for test in (few, most)] == [0, 10]
    assert seen(run, release("subtitles", test=rows("a"))) == 10


def test_only_what_was_trained_on_counts(release, run_on):
    train = rows("a", corpus="MED") + rows("b", corpus="SCI")
    first = release("abstracts", train=train + rows("c", corpus="MED", synthetic="ru"))
    run = run_on(first, sources=[{"where": {"corpus": ["MED"]}}])
    assert seen(run, first, "train") == 10
    assert seen(run, release("abstracts", test=rows("b") + rows("c"))) == 0
    assert seen(run_on(first, **{"training.updates": 0}), first, "train") == 0


def test_real_context_counts_for_a_model_of_windows(release, run_on):
    context = [row["translation"] for row in rows("a")]
    origins = {"context": context, "context_origin": ["real"] * 10, "slot": 10}
    first, test = (
        release("subtitles", train=rows("b", **origins)),
        release("subtitles", test=rows("a")),
    )
    assert seen(run_on(first), test) == 0
    assert seen(run_on(first, **{"examples.form": "window"}), test) == 10


def test_a_run_without_a_record_is_checked_against_its_own_release(release, run_on, capsys):
    first = release("subtitles", train=rows("a"), test=rows("a", group="copy") + rows("b"))
    old = run_on(first, recorded=False)
    child = run_on(release("subtitles", train=rows("c")), old)
    for run in (old, child):
        assert (seen(run, first, "train"), seen(run, first)) == (10, 10)
    assert "fully checked" not in capsys.readouterr().err
    assert seen(old, release("subtitles", test=rows("a"))) == 0
    assert "fully checked" in capsys.readouterr().err
    assert seen(Run(old.folder, replace(old.record, parent="0")), first) == 10
    assert "fully checked" in capsys.readouterr().err


def test_contrastive_items(release, run_on):
    def items(text):
        pairs = [row["translation"] for row in rows(text)]
        return [ContrastiveItem((p["en"],), (("Нет.",), (p["ru"],)), 1, 1) for p in pairs]

    run = run_on(release("subtitles", train=rows("a")))
    require_unseen_items(run, "set", items("b") + items("a")[:5], None)
    with pytest.raises(CotextError, match="set: 10 of 10 rows"):
        require_unseen_items(run, "set", items("a"), None)


def test_a_damaged_record_is_not_taken_for_an_empty_one(release, run_on):
    first = release("abstracts", train=rows("a"), test=rows("b"))
    run = run_on(first)
    [file] = (run.folder / FOLDER).glob("*.parquet")
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(CotextError, match="damaged"):
        require_unseen_split(run, Selection(first, "en-ru", "test"))


def test_the_hashes_that_runs_store_never_change():
    texts = pa.array(["Les aînés ont été suivis pendant un an. Пациенты выздоровели!"])
    assert sentence_keys(texts, is_dialogue=False)[0].tolist() == [0x316D12FA7DAC7000]
    assert sentence_keys(texts, is_dialogue=True)[0].tolist() == [
        0xF55B7FCC84F43000,
        0xF338A365241EB000,
    ]


def test_the_commands_refuse_unless_told(train, release, tmp_path):
    first = release("subtitles", train=rows("a"))
    run = train({"training.updates": 1, "validation.splits": []}, data=first)
    pairs = [row["translation"] for row in rows("a")]
    items = [
        {"src": p["en"], "dst": [p["ru"], "Нет."], "true_ind": 0, "ctx_dist": 1} for p in pairs
    ]
    (tmp_path / "set.json").write_text(json.dumps(items))
    for arguments in (
        ["translate", run.folder, "--data", first.folder, "--split=train", "--beam=1"],
        ["score", "contrastive", tmp_path / "set.json", "--run", run.folder],
    ):
        refused = CliRunner().invoke(main, list(map(str, arguments)))
        assert "10 of 10 rows" in refused.stderr
        assert CliRunner().invoke(main, [*map(str, arguments), "--allow-trained"]).exit_code == 0
    with pytest.raises(CotextError, match="allow_trained=True"):
        cotext.translate(run, data=first, split="train")
