"""What format version 1 wrote must keep opening. Never regenerate the archives."""

import shutil
from pathlib import Path

import datasets
import pytest

import cotext
from cotext.examples import Example, Tag
from tests.raw_files import SAMPLE

RELEASE_DIGEST = "803c7efba89d74a8d0ffb2142b28183fc08d2131e57a2906434e908a43b2e4d8"
ADDITIONS_DIGEST = "619963d77747b1cb59f9a41696dde77cfb150d671fdf55bb92881f1d47dd5781"


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "stored" / "format-1.zip", tmp_path)
    return tmp_path


def test_a_release(stored):
    cotext.verify(stored / "release")
    assert cotext.open_release(stored / "release").digest == RELEASE_DIGEST
    loaded = datasets.load_dataset(str(stored / "release"), "en-fr", cache_dir=stored / "cache")
    assert loaded.num_rows == {"train": 59, "validation": 16, "test": 14}


def test_a_recipe(stored):
    before = list(cotext.open_release(stored / "release").manifest.configs)
    held_out = cotext.open_release(stored / "release").table("en-fr", "test", ["id"])
    rebuilt = cotext.build(stored / "recipe.toml", SAMPLE.parent, output=stored / "release")
    assert list(rebuilt.manifest.configs) == [*before, "metadata"]
    assert rebuilt.table("en-fr", "test", ["id"]) == held_out


def test_a_run_scores_as_it_did_and_trains_on(stored):
    target = Tag("M"), Tag("MED"), Tag("RES"), "Les patients ont guéri."
    translator = cotext.open_run(stored / "run").translator("cpu")
    (loss,) = translator.losses([Example(("The patients recovered.",), target)])
    assert loss == pytest.approx(95.877, abs=0.01)
    longer = cotext.train(
        str(stored / "experiment.toml"),
        data=stored / "release",
        output=stored / "run",
        overrides={"training.updates": 22},
        device="cpu",
    )
    assert longer.progress().update == 22


def test_a_release_with_metadata_and_bodies_and_a_run_that_knows_its_text(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "stored" / "format-1-additions.zip", tmp_path)
    cotext.verify(release := tmp_path / "release")
    assert cotext.open_release(release).digest == ADDITIONS_DIGEST
    # Other rows, so that only the run's own record can tell what it trained on.
    cotext.filter(release, where="position < 3", output=release)
    with pytest.raises(cotext.CotextError, match="6 of 6 rows are from text that"):
        cotext.translate(tmp_path / "run", data=release, split="train", device="cpu")
