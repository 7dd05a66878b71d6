import numpy as np
import pyarrow.compute as pc
import pytest

import cotext
from cotext.cards.pages import commit_with_pages
from cotext.errors import CotextError
from cotext.release.derive import deriving
from cotext.release.dropped import read_dropped
from cotext.release.manifest import Tally
from tests.small_releases import (
    about,
    dropped_row,
    files_of,
    line,
    nested,
    pair,
    row,
    write_release,
)


@pytest.fixture
def parent(tmp_path):
    pairs = {"train": [pair("a", 0), pair("a", 1), pair("b", 0)], "test": [pair("c", 0)]}
    sentences = {"train": [row("d", 0, text="Alone.")]}
    return write_release(tmp_path / "parent", {"en-fr": pairs, "en-monolingual": sentences})


def without(document, parent, output):
    with deriving(parent, output) as child:
        rows = child.parent.table("en-fr", "train").filter(pc.field("doc_id") != document)
        child.replace("en-fr", "train", [rows])
        return commit_with_pages(child.writer, child.finish("purge", "retracted", doc=document))


def test_what_is_not_replaced_is_inherited_in_order(parent, tmp_path):
    child = without("a", parent.folder, tmp_path / "child")
    assert list(child.manifest.configs) == ["en-fr", "en-monolingual"]
    assert list(child.config("en-fr").splits) == ["train", "test"]
    assert child.table("en-fr")["id"].to_pylist() == ["b:0", "c:0"]
    assert child.config("en-monolingual") == parent.config("en-monolingual")
    assert child.table("en-monolingual") == parent.table("en-monolingual")


def test_each_step_is_recorded_and_its_losses_counted(parent, tmp_path):
    child = without("a", parent.folder, tmp_path / "child")
    grandchild = without("b", child.folder, tmp_path / "grandchild")
    assert list(grandchild.config("en-fr").splits) == ["test"]
    assert grandchild.manifest.sources["made-up"].counts["pairs"] == Tally(4, 1, {"retracted": 3})
    steps = [(s["step"], s["parent"], s["settings"]) for s in grandchild.manifest.derivations]
    assert steps == [("purge", parent.digest, {"doc": "a"}), ("purge", child.digest, {"doc": "b"})]


def test_in_place_gives_the_same_files_as_elsewhere(parent, tmp_path):
    elsewhere = files_of(without("a", parent.folder, tmp_path / "child").folder)
    assert files_of(without("a", parent.folder, parent.folder).folder) == elsewhere


def test_configs_are_added_last_and_removed_whole(parent):
    with deriving(parent.folder, parent.folder) as child:
        child.write_like("en-fr", "en-fr-again", "train", child.parent.batches("en-fr", "train"))
        child.add_tally("made-up", "copies", Tally(4, 3, {"empty": 1}))
        child.remove("en-monolingual")
        release = commit_with_pages(child.writer, child.finish("copy"))
    assert list(release.manifest.configs) == ["en-fr", "en-fr-again"]
    assert release.manifest.sources["made-up"].counts == {
        "pairs": Tally(4, 4, {}),
        "monolingual sentences": Tally(1, 0, {"copy": 1}),
        "copies": Tally(4, 3, {"empty": 1}),
    }
    assert not (parent.folder / "data" / "en-monolingual").exists()


def test_a_failed_step_leaves_the_parent_whole(parent):
    before = files_of(parent.folder)
    with (
        pytest.raises(CotextError, match="leaves no rows"),
        deriving(parent.folder, parent.folder) as child,
    ):
        child.remove("en-fr")
        child.remove("en-monolingual")
        child.finish("purge")
    assert files_of(parent.folder) == before


def test_a_damaged_parent_is_refused(parent, tmp_path):
    parent.files("en-fr")[0].write_bytes(parent.files("en-fr")[1].read_bytes())
    with pytest.raises(CotextError, match=r"train-00000.*changed since"):
        without("a", parent.folder, tmp_path / "child")
    assert not (tmp_path / "child").exists()


def listed(release):
    rows = (row for batch in read_dropped(release.folder) for row in batch.to_pylist())
    return [(row["id"], row["reason"], dict(row["text"])) for row in rows]


def test_documents_metadata_and_the_dropped_list_follow_removed_pairs(tmp_path):
    a, b = [pair("a", 0, score=0.1), pair("a", 1, score=1)], [pair("b", 0, score=0.2)]
    configs = {
        "metadata": {"train": [about("a"), about("b"), about("d")]},
        "en-fr": {"train": a + b},
        "en-fr-documents": {"train": [nested(*a), nested(*b)]},
        "en-monolingual": {"train": [row("d", 0, text="Alone.")]},
    }
    parent = write_release(tmp_path, configs, dropped=[dropped_row("x", en="Long.")])
    assert parent.default_config == "en-fr"
    with deriving(tmp_path, tmp_path) as child:
        rows = child.parent.table("en-fr", "train").filter(pc.field("score") > 0.5)
        child.replace("en-fr", "train", [rows])
        release = commit_with_pages(child.writer, child.finish("purge"))
    cotext.verify(tmp_path)
    assert release.table("en-fr-documents")["id"].to_pylist() == ["a"]
    assert release.table("metadata")["group_id"].to_pylist() == ["a", "d"]
    assert listed(release) == [
        ("x", "too long", {"en": "Long."}),
        ("a:0", "purge", a[0]["translation"]),
        ("b:0", "purge", b[0]["translation"]),
    ]
    assert listed(write_release(tmp_path, configs)) == []


def test_a_removed_pair_leaves_every_window_and_real_context_ends_at_the_gap(tmp_path):
    lines = []
    for position in range(4):
        lines.append(line("f", position, context=lines[-3:]))
    alone = line("g", 0)
    completed = line("g", 0, context=lines[:3], origin="random", slot=2)
    configs = {"en-ru": {"train": [*lines, alone]}, "en-ru-random": {"train": [*lines, completed]}}
    write_release(tmp_path, configs)
    with deriving(tmp_path, tmp_path) as child:
        child.keep("ru-en", "train", np.array([True, False, True, True, True]))
        release = commit_with_pages(child.writer, child.finish("purge"))
    cotext.verify(tmp_path)
    rows = release.table("en-ru-random").to_pylist()
    assert [(row["id"], row["context_ids"], row["slot"]) for row in rows] == [
        ("f:0", [], 0),
        ("f:2", [], 0),
        ("f:3", ["f:2"], 1),
        ("g:0", ["f:0", "f:2"], 1),
    ]
    assert release.table("en-ru").to_pylist()[:3] == rows[:3]


def test_a_back_translation_goes_with_its_original(tmp_path):
    configs = {
        "en-monolingual": {"train": [row("d", n, text="Alone.") for n in (0, 1)]},
        "en-fr-backtranslated": {"train": [pair("d", n, synthetic="fr") for n in (0, 1)]},
    }
    write_release(tmp_path, configs)
    with deriving(tmp_path, tmp_path) as child:
        child.keep("en-monolingual", "train", np.array([False, True]))
        release = commit_with_pages(child.writer, child.finish("purge"))
    assert release.table("en-fr-backtranslated")["id"].to_pylist() == ["d:1"]
    assert listed(release) == [("d:0", "purge", {"en": "Alone."})]
