import pytest

import cotext
from cotext.corpora.readers.subtitles.contrastive import read_items
from cotext.documents import ContrastiveItem
from cotext.errors import CotextError
from tests import raw_files
from tests.raw_files import dropped, pairs, rows, write
from tests.subtitle_files import SPEECH, build, contrastive_set, english, zipped

LINES = [f"a\t{n}\t{first}\t{second}" for n, (first, second) in enumerate(SPEECH)]
TEXTS = ["".join(f"{pair[side]}\n" for pair in SPEECH) for side in (0, 1)]
WINDOW = (
    "Go . _eos Why ? _eos It 's late . _eos No .",
    "Иди . _eos Зачем ? _eos Поздно . _eos Нет .",
)


def columns(*order):
    return ["\t".join(line.split("\t")[n] for n in order) for line in LINES]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\r\n\r\n".join(LINES).encode("utf-8-sig"),
        "\n".join(["doc_id\tindex\ten\tru", *LINES]),
        "\n".join(["Scene\tNo\tEnglish\tRussian", *LINES]),
        "\n".join(["ru\tposition\tEN\tfilm", *columns(3, 1, 2, 0)]),
        "\n".join(columns(0, 1, 3, 2)),
        "\n".join(f"a\t{n}.0\t{first}\t{second}" for n, (first, second) in enumerate(SPEECH)),
        "\n".join(columns(0, 2, 3)),
    ],
)
def test_a_tsv_in_document_order(tmp_path, content):
    release = build(tmp_path, {"my films.TSV": content})
    assert pairs(release) == SPEECH
    assert [len(row["context"]) for row in rows(release)] == [0, 1, 2, 3, 3, 3]
    assert rows(release)[2]["id"] == "parallel/my films/a:2-2"


def test_an_empty_side_or_a_missing_index_is_a_gap(tmp_path):
    lines = [LINES[0], "a\t1\tOnly English.\t", LINES[2], LINES[3], LINES[5]]
    release = build(tmp_path, {"a.tsv": "\n".join(lines)})
    found = [(row["position"], len(row["context"])) for row in rows(release)]
    assert found == [(0, 0), (2, 0), (3, 1), (5, 0)]
    assert dropped(release, "parallel", "pairs") == {"unaligned": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n".join([*LINES, "b\t0\tA.\tБ.", "a\t9\tA.\tБ."]), "document 'a' are not together"),
        ("\n".join(LINES[::-1]), "index 4 of document 'a' is repeated or out of order"),
        ("\n".join(["doc\tindex\ten\tru", *LINES, "a\tx\tA.\tБ."]), "index 'x' is not a whole"),
        (
            "\n".join(f"a\t{10 * n}\t{en}\t{ru}" for n, (en, ru) in enumerate(SPEECH * 4)),
            "index goes in steps of 10",
        ),
        ("\n".join(LINES).encode("cp1251"), "is not UTF-8 text"),
    ],
)
def test_a_tsv_that_cannot_be_trusted(tmp_path, content, cause):
    with pytest.raises(CotextError, match=rf"a\.tsv: .*{cause}"):
        build(tmp_path, {"a.tsv": content})


@pytest.mark.parametrize(
    "files", [{"a.tsv": "\n".join(columns(2, 3))}, {"a.en": TEXTS[0], "a.ru": TEXTS[1]}]
)
def test_pairs_without_documents_have_no_context(tmp_path, files):
    release = build(tmp_path, files)
    assert pairs(release) == SPEECH
    assert not any(row["context"] for row in rows(release))
    assert list(release.manifest.configs) == ["en-ru", "metadata"]


def test_moses_files_with_ids(tmp_path):
    numbers = [(7, "1", "1"), (7, "2 3", "2"), (7, "5", "3"), (7, "6", "4")]
    ids = "".join(
        f"en/1999/{film}/1.xml.gz\tru/1999/{film}/2.xml.gz\t{first}\t{second}\n"
        for film, first, second in [*numbers, (8, "7", "5"), (8, "8", "6")]
    )
    files = {"OS.en-ru.en": TEXTS[0], "OS.en-ru.ru": TEXTS[1], "OS.en-ru.ids": ids}
    found = rows(build(tmp_path, {"en-ru.txt.zip": zipped(files)}))
    assert [len(row["context"]) for row in found] == [0, 1, 0, 1, 0, 1]
    assert (found[1]["id"], found[1]["bead"]) == ("parallel/7/1-2:2+3-2", "2-1")
    assert [row["group_id"] for row in found] == list("777788")


def test_unequal_files_are_refused_with_both_counts(tmp_path):
    with pytest.raises(CotextError, match=r"has 7 lines, but .*a\.ru has 6"):
        build(tmp_path, {"a.en": TEXTS[0] + "More.\n", "a.ru": TEXTS[1]})


def test_windows_of_unequal_length_are_dropped(tmp_path):
    release = build(tmp_path, {"a.en": f"{WINDOW[0]}\nA _eos B", "a.ru": f"{WINDOW[1]}\nБ"})
    assert pairs(release) == [("No.", "Нет.")]
    assert dropped(release, "parallel", "pairs") == {"unequal windows": 1}


def test_the_recipe_for_voita_s_files(tmp_path):
    files = {}
    for side, lang in enumerate(("en", "ru")):
        sentences = WINDOW[side].split(" _eos ")
        files[f"context_agnostic/{lang}_train"] = "\n".join([*sentences, sentences[-1]])
        files |= {f"context_aware/{lang}_{name}": WINDOW[side] for name in ("train", "dev", "test")}
    archive = zipped({f"data_to_publish/{name}": text for name, text in files.items()})
    release = raw_files.build(tmp_path, {"acl19.zip": archive}, "voita19", langs=None)
    train = rows(release, "en-ru", "train")
    assert sorted((row["translation"]["en"], english(row["context"])) for row in train) == [
        ("Go.", []),
        ("It's late.", []),
        ("No.", []),
        ("No.", ["Go.", "Why?", "It's late."]),
        ("Why?", []),
    ]
    assert dropped(release, "voita19", "pairs") == {"also given with context": 1}
    assert list(release.config("en-ru-random").splits) == ["train", "validation", "test"]
    cotext.verify(release.folder)


def test_contrastive_items_are_detokenised(tmp_path):
    text = contrastive_set("Wait . _eos Don 't !", "Жди . _eos Нет !", "Жди . _eos Да !", correct=1)
    assert read_items(write(tmp_path, {"a.json": text.encode("utf-8-sig")}) / "a.json") == [
        ContrastiveItem(("Wait.", "Don't!"), (("Жди.", "Нет!"), ("Жди.", "Да!")), 1, 1)
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (contrastive_set("A", "Б", correct=1), "item 1: true_ind 1 names no candidate"),
        (contrastive_set("A _eos B", "Б"), "item 1: src and dst differ"),
        (contrastive_set("A", "Б")[:-3], "not a contrastive set"),
        (
            contrastive_set("A", "Б").replace("A", "é").encode("cp1252", "ignore"),
            "is not UTF-8 text",
        ),
        ("[]", "holds no items"),
    ],
)
def test_a_bad_contrastive_set(tmp_path, text, cause):
    with pytest.raises(CotextError, match=rf"a\.json: {cause}"):
        read_items(write(tmp_path, {"a.json": text}) / "a.json")


def test_the_published_contrastive_sets(shared, tmp_path):
    folder = shared / "subtitles" / "consistency_testsets"
    release = build(tmp_path, {file.name: file.read_bytes() for file in folder.iterdir()})
    found = {
        split: (len(each := rows(release, split=split)), sum(len(r["candidates"]) for r in each))
        for split in release.config("en-ru-contrastive").splits
    }
    assert found == {
        "validation.deixis": (500, 1000),
        "validation.lex_cohesion": (500, 1124),
        "test.deixis": (2500, 5000),
        "test.ellipsis_infl": (500, 2520),
        "test.ellipsis_vp": (500, 5203),
        "test.lex_cohesion": (1500, 3428),
    }


@pytest.mark.parametrize(
    ("files", "encoding"),
    [
        ({"a.en": TEXTS[1], "a.ru": TEXTS[0]}, None),
        ({"a.en": TEXTS[0], "a.ru": TEXTS[1].encode("cp1251")}, "cp1252"),
        ({"a.tsv": "\n".join(["doc_id\tindex\tru\ten", *LINES])}, None),
    ],
)
def test_text_in_another_language_than_its_name_says(tmp_path, files, encoding):
    with pytest.raises(CotextError, match=r"a\.\w+: does not read as"):
        build(tmp_path, files, encoding=encoding)
