import gc
import pickle

import datasets
import pytest

import cotext
from cotext.corpora.recipe import BUILT_IN
from tests.raw_files import build, pubmed, record, rows, sentences, write


def pairs_of(dataset):
    return [tuple(row["translation"].values()) for row in dataset]


def test_load_dataset_opens_every_config(tmp_path):
    release = cotext.build("sample", output=tmp_path / "release")
    for name, config in release.manifest.configs.items():
        loaded = datasets.load_dataset(str(release.folder), name, cache_dir=tmp_path / "cache")
        assert {split: list(loaded[split]) for split in loaded} == {
            split: rows(release, name, split) for split in config.splits
        }
    streamed = datasets.load_dataset(str(release.folder), split="test", streaming=True)
    assert list(streamed) == rows(release, "en-fr", "test")
    assert streamed.features["translation"] == datasets.Translation(["en", "fr"])


def test_a_rebuilt_release_does_not_load_from_the_old_cache(tmp_path):
    for number in (1, 2):
        folder = str(build(tmp_path, {"a.xml": pubmed(record(number))}).folder)
        loaded = datasets.load_dataset(folder, "en-fr", split="train", cache_dir=tmp_path / "cache")
        assert pairs_of(loaded) == sentences(number)


@pytest.mark.parametrize("config", [None, "en-fr-documents"])
def test_a_builder_gives_the_rows_of_the_command(tmp_path, config):
    release = build(tmp_path, {"a.xml": pubmed(*map(record, range(1, 6)))}, test=1)
    builder = cotext.AbstractsBuilder(
        tmp_path / "raw", langs="en,fr", test=1, config_name=config, cache_dir=tmp_path / "cache"
    )
    builder.download_and_prepare(num_proc=2)
    assert isinstance(builder, datasets.DatasetBuilder)
    for split, dataset in builder.as_dataset().items():
        assert list(dataset) == rows(release, config, str(split))


def test_a_builder_notices_a_changed_input(tmp_path):
    for number in (1, 2):
        raw = write(tmp_path / "raw", {"a.xml": pubmed(record(number))})
        builder = cotext.AbstractsBuilder(raw, langs="en,fr", cache_dir=tmp_path / "cache")
        builder.download_and_prepare()
        assert pairs_of(builder.as_dataset(split="train")) == sentences(number)


def test_a_builder_wipes_no_folder(tmp_path):
    mine = write(tmp_path / "mine", {"thesis.tex": "Years of work."})
    with pytest.raises(cotext.CotextError, match="not empty"):
        cotext.RecipeBuilder("sample", cache_dir=tmp_path / "cache").download_and_prepare(mine)
    assert (mine / "thesis.tex").read_text() == "Years of work."


def test_a_stream_outlives_its_builder_and_leaves_the_working_directory_alone(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(write(tmp_path / "here", {"notes.txt": ""}))
    raw = write(tmp_path / "raw", {"a.xml": pubmed(record(1))})
    builder = cotext.AbstractsBuilder(raw, langs="en,fr", workers=1, cache_dir=tmp_path / "cache")
    first = pickle.dumps(builder.as_streaming_dataset("train"))
    builder.download_and_prepare()
    write(raw, {"a.xml": pubmed(record(2))})
    second = builder.as_streaming_dataset()["train"]
    del builder
    gc.collect()
    assert pairs_of(pickle.loads(first)) == sentences(1)
    assert pairs_of(second) == sentences(2)
    assert second.features["translation"] == datasets.Translation(["en", "fr"])
    assert [path.name for path in (tmp_path / "here").iterdir()] == ["notes.txt"]


def test_a_builder_keeps_the_test_set_of_a_release(tmp_path):
    release = build(tmp_path, {"a.xml": pubmed(*map(record, range(1, 4)))}, test=1)
    raw = write(tmp_path / "more", {"a.xml": pubmed(*map(record, range(1, 20)))})
    options = {"langs": "en,fr", "test": 1, "workers": 1, "cache_dir": tmp_path / "cache"}
    drawn, kept = (
        cotext.AbstractsBuilder(raw, splits_from=earlier, **options).as_streaming_dataset("test")
        for earlier in (None, release.folder)
    )
    assert pairs_of(kept) == pairs_of(rows(release, "en-fr", "test")) != pairs_of(drawn)


def test_configs_and_features_are_known_before_any_build(tmp_path):
    raw = write(tmp_path / "raw", {"a.xml": "Not read yet."})
    builder = cotext.AbstractsBuilder(raw, config_name="pt-en", cache_dir=tmp_path / "cache")
    assert builder.info.features["translation"] == datasets.Translation(["en", "pt"])
    assert list(builder.builder_configs)[:2] == ["en-pt", "en-pt-documents"]
    assert "en-ru-partial-copy" in cotext.SubtitlesBuilder.builder_configs
    with pytest.raises(cotext.CotextError, match="no config 'en-de', only en-fr, "):
        cotext.AbstractsBuilder(raw, langs="en,fr", config_name="en-de")


def test_configs_share_one_build_and_only_the_completion_asked_for_is_made(tmp_path, monkeypatch):
    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "ours"))
    scenes = BUILT_IN.parent / "sample" / "subtitles" / "scenes.tsv"
    options = {"langs": "en,ru", "test": 2, "workers": 1}
    recipe = (
        write(
            tmp_path,
            {"r.toml": 'extends = "subtitles"\nsubtitles.completions = ["random", "full-copy"]'},
        )
        / "r.toml"
    )
    release = cotext.build(recipe, scenes, output=tmp_path / "release", **options)
    for name in ("en-ru", "en-ru-random", "ru-monolingual"):
        builder = cotext.RecipeBuilder(
            recipe, scenes, config_name=name, cache_dir=tmp_path / "theirs", **options
        )
        builder.download_and_prepare()
        for split, dataset in builder.as_dataset().items():
            assert list(dataset) == rows(release, name, str(split))
    made = [folder.name for folder in tmp_path.glob("ours/builds/*/data/*")]
    assert made.count("en-ru") == made.count("en-ru-random") == 1 and "en-ru-full-copy" not in made
