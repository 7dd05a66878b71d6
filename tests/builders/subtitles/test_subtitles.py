import datasets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cotext
from cotext.builders import executors
from cotext.builders.subtitles.stages import SHARED_PAIRS
from cotext.errors import CotextError
from cotext.release import shards
from tests import raw_files
from tests.raw_files import contents, dropped, rows, write
from tests.subtitle_files import (
    SPEECH,
    alignment,
    build,
    contrastive_set,
    document,
    english,
    link_group,
    numbered_tsv,
    opus_films,
    speech_of,
    srt_film,
)

LONE = "en\tru\n" + "".join(f"lone {n}\tодна {n}\n" for n in range(30))
# A link's pause before it in ms, and its overlap, or None if it is one-sided.
LINK = st.tuples(
    st.sampled_from([0, 0, 0, 2000, 2001, 7000, 7001]),
    st.sampled_from([1, 1, 1, 1, 0.9, 0.899, None]),
)


@settings(max_examples=12)
@given(st.lists(st.lists(LINK, max_size=14), min_size=1, max_size=3))
def test_real_context_and_windows_follow_the_rules(tmp_path_factory, films):
    files, groups, contexts, windows = {}, [], {}, []
    for film, links in enumerate(films):
        links, now, times, run, close = [(0, 1), *links], 0, [], [], []
        texts = [f"{film}/{n}" for n in range(len(links))]
        for text, (pause, overlap) in zip(texts, links, strict=True):
            times.append((now + pause, now := now + pause + 1000))
            run = [] if pause > 7000 else run
            if overlap and overlap >= 0.9:
                contexts[text], run = run[-3:], [*run, text]
            else:
                run = []
            close = [text] if pause > 2000 else [*close, text]
            windows += [close[-4:]] * (len(close) >= 4)
        files[f"en/1999/{film}/1.xml"] = files[f"ru/1999/{film}/2.xml"] = document(texts, times)
        targets = [(f"{n};{n}", link[1]) if link[1] else f"{n};" for n, link in enumerate(links, 1)]
        groups.append(link_group(targets, film))
    release = build(tmp_path_factory.mktemp("rules"), files | {"a.xml": alignment(*groups)})
    found = rows(release)
    assert {row["translation"]["en"]: english(row["context"]) for row in found} == contexts
    by_id = {row["id"]: row["translation"] for row in found}
    for row in found:
        assert [by_id[id] for id in row["context_ids"]] == row["context"]
        assert row["context_origin"] == ["real"] * row["slot"]
    made = rows(release, "ru-monolingual") if windows else []
    assert [[*row["context"], row["text"]] for row in made] == windows
    counts, read = release.manifest.sources["opus"].counts, sum(len(each) + 1 for each in films)
    assert (counts["pairs"].read, counts["pairs"].kept) == (read, len(found))
    assert (counts["monolingual windows"].read, counts["monolingual windows"].kept) == (
        read,
        len(made),
    )


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    files = {"films.tsv": numbered_tsv([7] * 10), "lone.tsv": LONE}
    return build(tmp_path_factory.mktemp("mixed"), files, "", dev=2, test=3)


def test_splits_go_by_film_and_only_training_rows_are_completed(mixed):
    real = {split: rows(mixed, "en-ru", split) for split in ("train", "validation", "test")}
    assert [len(each) for each in real.values()] == [35 + 30, 14, 21]
    training = {row["id"] for row in real["train"]}
    completed = [name for name in mixed.manifest.configs if name.startswith("en-ru-")]
    assert len(completed) == 5
    for config in completed:
        assert rows(mixed, config, "validation") == real["validation"]
        assert rows(mixed, config, "test") == real["test"]
        for row in rows(mixed, config, "train"):
            assert len(row["context"]) == 3
            assert set(row["context_ids"]) <= training
    films = {row["group_id"] for row in rows(mixed, "ru-monolingual")}
    assert films == {row["group_id"] for row in real["train"] if row["context"]}


def test_load_dataset_opens_every_config(mixed, tmp_path):
    for name, config in mixed.manifest.configs.items():
        loaded = datasets.load_dataset(str(mixed.folder), name, cache_dir=tmp_path)
        assert loaded.num_rows == {split: config.rows(split) for split in config.splits}
        assert loaded["train"][5] == rows(mixed, name, "train")[5]


def test_the_datasets_builder(tmp_path):
    raw = write(tmp_path / "raw", opus_films())
    options = {"langs": "en,ru", "config_name": "en-ru-full-copy", "cache_dir": tmp_path / "cache"}
    builder = cotext.SubtitlesBuilder(raw, workers=1, **options)
    builder.download_and_prepare()
    assert builder.as_dataset("train")[0]["context_origin"] == ["copy"] * 3


def test_lone_pairs_are_held_out_where_there_are_no_films(tmp_path):
    config = build(tmp_path, {"lone.tsv": LONE}, dev=4, test=5).config("en-ru")
    assert [config.rows(split) for split in config.splits] == [21, 4, 5]


def test_lines_shared_with_a_test_set_are_counted_and_stay(tmp_path):
    release = build(tmp_path, opus_films([1, 2, 3]), test=1)
    assert len(rows(release, split="train")) == 2 * len(SPEECH)
    assert release.manifest.sources["opus"].notes == {SHARED_PAIRS: 2 * 2}
    assert "ru-monolingual" not in release.manifest.configs


def test_no_window_holds_the_end_of_a_contrastive_example(tmp_path):
    text = contrastive_set("Go _eos Stay", "строка 1 из d0 _eos Нет", "Иди _eos строка5из d 0")
    release = build(tmp_path, {"a.tsv": numbered_tsv([11]), "deixis_dev.json": text})
    assert [row["position"] for row in rows(release, "ru-monolingual")] == [3, 4, 9, 10]
    assert dropped(release, "parallel", "monolingual windows")["in a held-out set"] == 1


def test_a_film_of_a_test_source_stays_out_of_training(tmp_path):
    sources = "".join(
        f'[[subtitles.sources]]\nname = "{name}"\npaths = ["{name}"]\nsplit = "{name}"\n'
        for name in ("train", "test")
    )
    files = {f"train/{name}": text for name, text in opus_films([1, 2]).items()}
    files |= {f"test/{name}": text for name, text in opus_films([1]).items()}
    release = build(tmp_path, files, f"completions = []\n{sources}")
    assert {row["group_id"] for row in rows(release, split="train")} == {"2"}
    assert dropped(release, "train", "films") == {"held-out film": 1}


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [
        ("short_contexts = false", {0: 30, 3: 50}),
        ("short_contexts = false\ncontext_share = 0.25", {0: 60, 3: 20}),
        ("context_share = 0", {0: 80}),
    ],
)
def test_real_context_can_be_hidden_in_training(tmp_path, settings, sizes):
    files = {"a.tsv": numbered_tsv([8] * 11)}
    release = build(tmp_path, files, f'completions = ["random"]\n{settings}', test=1)
    found = [len(row["context"]) for row in rows(release, split="train")]
    assert {size: found.count(size) for size in found} == sizes
    real = [row["context_origin"].count("real") for row in rows(release, "en-ru-random", "train")]
    assert real == found
    assert [row["slot"] for row in rows(release, split="test")] == [0, 1, 2, 3, 3, 3, 3, 3]


def test_workers_change_no_byte_and_shard_sizes_no_row(tmp_path, monkeypatch):
    files = (
        opus_films([1, 2, 3])
        | srt_film(pairs=speech_of(4))
        | {"a.tsv": numbered_tsv([9] * 4), "b.tsv": LONE}
    )

    def built(name, workers):
        monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / name / "cache"))
        return build(tmp_path / name, files, "", workers=workers, test=2)

    whole = built("whole", 1)
    monkeypatch.setattr(shards, "ROWS_IN_A_GROUP", 7)
    monkeypatch.setattr(shards, "GROUPS_IN_A_SHARD", 3)
    monkeypatch.setattr(executors, "_BYTES_WORTH_A_WORKER", 0)
    one, two = built("one", 1), built("two", 2)
    assert contents(one.folder) == contents(two.folder)
    assert len(one.files("en-ru-random", "train")) > 2
    assert all(rows(one, config) == rows(whole, config) for config in whole.manifest.configs)


def test_the_opensubtitles_recipe_takes_any_pair(tmp_path):
    estonian = [
        (en, f"Lamp vanas tornis on kustunud {n} korda.") for n, (en, _) in enumerate(SPEECH)
    ]
    files = {
        name.replace("ru", "et"): text.replace('"ru/', '"et/')
        for name, text in opus_films(pairs=estonian).items()
    }
    files["deixis_dev.json"] = contrastive_set("Go home now.", "Иди домой сейчас же.")
    release = raw_files.build(tmp_path, files, "opensubtitles", langs="et,en", dev=0, test=0)
    assert [len(row["context"]) for row in rows(release, "en-et")] == [0, 0, 0, 3, 3, 3]
    assert "et-monolingual" in release.manifest.configs
    assert list(release.manifest.skipped_files) == ["deixis_dev.json"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('completions = ["generated"]', "completions"),
        ('monolingual = ["fr"]', "monolingual may only list en and ru"),
        ('[[abstracts.sources]]\nname = "a"', r"\[subtitles\] would both give en-ru"),
    ],
)
def test_bad_settings(tmp_path, settings, cause):
    with pytest.raises(CotextError, match=cause):
        build(tmp_path, opus_films(), settings)


def test_the_sample_has_every_config(tmp_path):
    names = cotext.build("sample", output=tmp_path, workers=1).manifest.configs
    ends = ["", "-random", "-partial-copy", "-partial-copy-3", "-full-copy", "-retrieved"]
    assert {f"en-ru{end}" for end in [*ends, "-contrastive"]} | {"ru-monolingual"} <= set(names)


def test_real_dialogue_with_lone_pairs(shared, tmp_path):
    names = "doc_enru/friends.tsv.gz", "doc_enru/ntrex.tsv.gz", "sent_enru/tatoeba.tsv.gz"
    paths = [shared / "subtitles" / name for name in names]
    recipe = write(tmp_path, {"r.toml": 'extends = "subtitles"\n[subtitles]\ncompletions = []'})
    release = cotext.build(recipe / "r.toml", paths, output=tmp_path / "out", langs="en,ru")
    ids = release.table("en-ru", "train", ["doc_id"])["doc_id"].to_pylist()
    assert sum(id.startswith("parallel/tatoeba/") for id in ids) == 19_425
    assert "parallel/friends/season1/episode1" in ids
