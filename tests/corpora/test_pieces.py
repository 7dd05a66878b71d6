"""Which files are read, into which split, and under which ids."""

from pathlib import Path

import pytest

import cotext
from cotext.builders.abstracts.parse import READERS as ABSTRACTS
from cotext.corpora.pieces import Inputs
from cotext.corpora.readers.subtitles import READERS as SUBTITLES
from cotext.corpora.recipe import BUILT_IN, load_recipe
from cotext.files import writing_outputs
from tests.raw_files import build, pairs, rows, sentences, write
from tests.subtitle_files import zipped

LANGS = ("en", "fr")
SRT = "1\n00:00:01,000 --> 00:00:02,000\nOK\n"


def planned(paths, recipe=BUILT_IN / "abstracts.toml"):
    ((kind, corpus),) = load_recipe(recipe, langs="en,fr").corpora.items()
    inputs = Inputs(paths, recipe.parent)
    readers = ABSTRACTS if kind == "abstracts" else SUBTITLES
    return inputs.pieces(corpus.sources, readers, LANGS), inputs.leftovers()


def splits(paths, recipe=BUILT_IN / "abstracts.toml"):
    return {piece.files[0].name: piece.source.split for piece in planned(paths, recipe)[0]}


def table(number):
    return "en\tfr\n" + "".join(f"{en}\t{fr}\n" for en, fr in sentences(number))


def line_files(stem, number):
    sides = zip(*sentences(number), strict=True)
    return {f"{stem}.{lang}": "\n".join(side) for lang, side in zip(LANGS, sides, strict=True)}


def opus_corpus(folder, number, alignment="en-fr.xml", film="a"):
    files = {}
    for lang, side in zip(LANGS, zip(*sentences(number), strict=True), strict=True):
        text = "".join(f'<s id="{n}">{sentence}</s>' for n, sentence in enumerate(side))
        files[f"{folder}/{lang}/{film}.xml"] = f"<document>{text}</document>"
    links = "".join(f'<link xtargets="{n};{n}"/>' for n in range(3))
    group = f'<linkGrp fromDoc="en/{film}.xml.gz" toDoc="fr/{film}.xml.gz">{links}</linkGrp>'
    return files | {f"{folder}/{alignment}": f"<cesAlign>{group}</cesAlign>"}


@pytest.mark.parametrize(
    ("train", "validation", "test"),
    [
        ("train.en", "dev.en", "test.en"),
        ("train.tok.en-fr.en.gz", "valid.tok.en-fr.en.gz", "TEST.tsv"),
        ("europarl.en", "validation.tsv", "corpus.test.en"),
        ("corpus.en", "corpus-val.en", "test2016.en"),
        ("en_train", "en_dev", "en_test"),
        ("train_en.txt", "dev_en.txt", "wmt_test_en.txt"),
        ("train.en", "newsdev2014.en", "newstest2014.en"),
        ("Films_Train.tsv", "Films_Dev.tsv", "Films_Test.tsv"),
        ("train/c.en", "dev/more/c.en", "Test/c.en"),
        ("test/train.en", "test/dev.en", "test/c.en"),
    ],
)
def test_names_give_splits(tmp_path, train, validation, test):
    expected = {train: "train", validation: "validation", test: "test"}
    assert splits([write(tmp_path, dict.fromkeys(expected, ""))]) == expected


@pytest.mark.parametrize(
    "names",
    [
        ["blood-test.tsv", "latest.en", "newstest2009.en", "contest/a.tsv", "my tests/a.tsv"],
        ["The Test.tsv", "The.Train.tsv", "Test Pilot.tsv", "the.turing.test.tsv"],
        ["The.Turing.Test.tsv", "train.tsv"],
        ["test.en.srt", "Train.en.srt", "test.pilot.1938.en.srt", "films/Test/en.srt"],
    ],
)
def test_a_title_or_a_folder_above_the_path_gives_none(tmp_path, names):
    folder = write(tmp_path / "dev" / "test", dict.fromkeys(names, ""))
    recipe = BUILT_IN / ("subtitles.toml" if names[0].endswith("srt") else "abstracts.toml")
    assert splits([folder], recipe) == dict.fromkeys(names, "train")


def test_films_folders_archives_and_paths_side_by_side(tmp_path):
    films = {"train.en.srt": "train", "test.en.srt": "test", "dev/Up.en.srt": "validation"}
    folder = write(tmp_path / "films", dict.fromkeys(films, SRT))
    assert splits([folder], BUILT_IN / "subtitles.toml") == films
    write(tmp_path, {"train/c.tsv": "", "test/c.tsv": "", "z/test.zip": zipped({"c.tsv": ""})})
    expected = {"train/c.tsv": "train", "test/c.tsv": "test"}
    assert splits([tmp_path / "train", tmp_path / "test"]) == expected
    assert splits([tmp_path / name for name in expected]) == expected
    assert splits([tmp_path / "test/c.tsv"]) == {"c.tsv": "train"}
    assert splits([tmp_path / "z"]) == {"test.zip/c.tsv": "test"}


@pytest.mark.parametrize(
    ("line", "split"),
    [("", "test"), ('split = "train"', "train"), ('split = "validation.a"', "validation.a")],
)
def test_a_stated_split_wins(tmp_path, line, split):
    recipe = f'[[abstracts.sources]]\nname = "mine"\npaths = ["test/*.tsv"]\n{line}'
    write(tmp_path, {"r.toml": recipe, "test/c.tsv": ""})
    assert splits([], tmp_path / "r.toml") == {"c.tsv": split}


def test_only_the_last_folder_that_a_pattern_spells_out_counts(tmp_path):
    recipe = '[[abstracts.sources]]\nname = "mine"\npaths = ["*.tsv", "dev/corpus/**/*.tsv"]'
    names = {"a.tsv": "", "dev/corpus/b.tsv": "", "dev/corpus/test/more/c.tsv": ""}
    folder = write(tmp_path / "test", names | {"r.toml": recipe})
    assert splits([], folder / "r.toml") == {"a.tsv": "train", "b.tsv": "train", "c.tsv": "test"}


def test_only_the_generic_recipes_go_by_names():
    by_name = {
        file.stem
        for file in BUILT_IN.glob("*.toml")
        for corpus in load_recipe(file).corpora.values()
        for source in corpus.sources
        if source.split_by_name and source.format not in ("contrastive", "excluded")
    }
    assert by_name == {"abstracts", "articles", "subtitles"}


@pytest.mark.parametrize(
    ("recipe", "files"),
    [
        ("abstracts", line_files("train", 1) | line_files("test", 2)),
        ("subtitles", opus_corpus("train", 1) | opus_corpus("test", 2)),
        ("subtitles", opus_corpus("o", 1, "train.xml") | opus_corpus("o", 2, "test.xml", "b")),
    ],
)
def test_a_build_follows_the_names(tmp_path, recipe, files):
    release = build(tmp_path, files, recipe)
    assert (pairs(release, "train"), pairs(release, "test")) == (sentences(1), sentences(2))


@pytest.mark.parametrize("kind", ["abstracts", "subtitles"])
def test_files_of_one_name_in_two_sources_share_no_ids(tmp_path, kind):
    recipe = "".join(
        f'[[{kind}.sources]]\nname = "{name}"\nsplit = "{name}"\npaths = ["{name}/c*"]\n'
        for name in ("train", "test")
    )
    files = {"r.toml": recipe}
    for name, number in (("train", 10), ("test", 20)):
        files |= line_files(f"{name}/c", number)
        numbered = "".join(f"1\t{en}\t{fr}\n" for en, fr in sentences(number + 1))
        files[f"{name}/c.tsv"] = "doc_id\ten\tfr\n" + numbered
    write(tmp_path, files)
    release = cotext.build(tmp_path / "r.toml", langs="en,fr", output=tmp_path / "out", workers=1)
    groups = [{row["group_id"] for row in rows(release, split=name)} for name in ("train", "test")]
    assert len(groups[0]) == len(groups[1]) == 4
    assert not groups[0] & groups[1]
    assert {"c/1", "c.tsv/1"} & groups[0]  # the first source keeps its ids
    assert sorted(pairs(release, "train")) == sorted(sentences(10) + sentences(11))


@pytest.mark.parametrize("folder", ["raw/2018/opus", "raw/2018", "fr/1999/film/1"])
def test_folders_above_opus_files_mean_nothing(tmp_path, folder):
    pieces, _ = planned([write(tmp_path, opus_corpus(folder, 1))], BUILT_IN / "subtitles.toml")
    opus, (piece,) = SUBTITLES["opus"], pieces
    assert [Path(file.name).name for file in opus.split_files(piece.files)] == ["en-fr.xml"]
    documents = opus.shelve(list(filter(opus.is_document, piece.files)))
    assert {(name.lang, name.film) for name in documents} == {("en", "a"), ("fr", "a")}


def test_an_export_is_read_only_on_purpose(tmp_path):
    export = tmp_path / "old" / "all.tsv"
    with writing_outputs([export], False) as (stream,):
        stream.write(table(1).encode())
    assert list(splits([tmp_path])) == ["old/all.tsv"]
    write(tmp_path, {"new.tsv": table(2), "r.toml": 'extends = "abstracts"'})
    pieces, skipped = planned([tmp_path])
    assert [piece.files[0].name for piece in pieces] == ["new.tsv"]
    assert "cotext wrote it" in skipped["old/all.tsv"]
    assert (
        len(splits([tmp_path, export])) == len(splits([export.parent, tmp_path / "new.tsv"])) == 2
    )
    for patterns, count in (('"**/*.tsv"', 1), ('"*.tsv", "old/all.tsv"', 2)):
        write(tmp_path, {"r.toml": f'[[abstracts.sources]]\nname = "a"\npaths = [{patterns}]'})
        assert len(splits([], tmp_path / "r.toml")) == count


def test_opus_documents_in_each_other_s_folders_are_refused(tmp_path):
    files = opus_corpus("o", 1)
    files["o/en/a.xml"], files["o/fr/a.xml"] = files["o/fr/a.xml"], files["o/en/a.xml"]
    with pytest.raises(cotext.CotextError, match=r"a\.xml: does not read as en"):
        planned([write(tmp_path, files)], BUILT_IN / "subtitles.toml")
