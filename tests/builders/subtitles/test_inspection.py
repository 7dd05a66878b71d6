"""What a release says of its films, of its dropped text and of files that could not be read."""

import json
from collections import Counter

import pytest

from cotext.errors import CotextError
from cotext.release.dropped import read_dropped
from tests.raw_files import dropped, rows
from tests.subtitle_files import (
    SPEECH,
    alignment,
    build,
    document,
    english,
    link_group,
    one_to_one,
    opus_films,
    speech_of,
)


def dated_films():
    lines = [pair for pair in SPEECH if len(pair[0]) > 12]  # which differ from film to film
    files = opus_films([1, 2, 3], lines)
    files["en-ru.xml"] = files["en-ru.xml"].replace("1999/2", "2015/2").replace("1999/3", "0/3")
    files["ru/2020/4/9.xml"] = document([ru for _, ru in speech_of(4, lines)])
    genre = "<genre>Comedy,Sci-Fi</genre></source>"
    files["ru/1999/1/2.xml.gz"] = files["ru/1999/1/2.xml.gz"].replace("</source>", genre)
    return {n.replace("1999/2", "2015/2").replace("1999/3", "0/3"): f for n, f in files.items()}


def test_metadata_has_a_row_for_each_group(tmp_path):
    files = dated_films() | {"lone.tsv": "en\tru\nGood morning.\tДоброе утро.\n"}
    found = rows(build(tmp_path, files), "metadata")
    assert [(row["group_id"], row["year"], row["url"], row["subjects"]) for row in found] == [
        ("1", 1999, "https://www.imdb.com/title/tt0000001/", ["Comedy", "Sci-Fi"]),
        ("2", 2015, "https://www.imdb.com/title/tt0000002/", None),
        ("3", 1999, "https://www.imdb.com/title/tt0000003/", None),  # the year of its <meta>
        ("lone/1", None, None, None),
        ("4", 2020, "https://www.imdb.com/title/tt0000004/", None),
    ]


def test_a_test_set_by_year_leaves_no_recent_film_to_train_on(tmp_path):
    release = build(tmp_path, dated_films(), test_from_year=2010)
    for config in ("en-ru", "ru-monolingual", "metadata"):
        assert {row["group_id"] for row in rows(release, config, "train")} == {"1", "3"}
    assert {row["group_id"] for row in rows(release, "en-ru", "test")} == {"2"}
    with pytest.raises(CotextError, match="the latest is of 2015"):
        build(tmp_path, dated_films(), test_from_year=2018)


def test_the_dropped_text_agrees_with_the_counts(tmp_path):
    files = opus_films([1, 2])
    links = [("1;1", 0.2), "2;", *one_to_one(6)[2:]]
    files["en-ru.xml"] = alignment(link_group(links, 1), link_group(one_to_one(6), 2))
    release = build(tmp_path, files, test=1)
    listed = [
        row
        for batch in read_dropped(release.folder)
        for row in batch.to_pylist(maps_as_pydicts="strict")
    ]
    assert [(row["id"], row["reason"], row["text"]) for row in listed[:2]] == [
        ("opus/1/1-2:1-1", "low overlap", {"en": SPEECH[0][0], "ru": SPEECH[0][1]}),
        ("opus/1/1-2:2-", "unaligned", {"en": SPEECH[1][0]}),
    ]
    for unit in ("pairs", "monolingual windows"):
        counted = Counter(dropped(release, "opus", unit))
        del counted["too little context"]
        assert counted
        assert Counter(row["reason"] for row in listed if row["unit"] == unit) == counted


def test_ill_formed_files_of_one_film_are_skipped_unless_strict_or_many(tmp_path):
    files = opus_films([1, 2, 3, 4])
    files["en/1999/2/1.xml.gz"] = "<document><s>"
    files["one.xml"] = alignment(link_group(one_to_one(6), 9)).replace("ru/1999", '"ru/1999')
    release = build(tmp_path, files)
    assert set(release.manifest.skipped_files) == {"en/1999/2/1.xml.gz", "one.xml"}
    assert dropped(release, "opus", "films") == {"unreadable": 2}
    with pytest.raises(CotextError, match=r"2 of 9 files .*1\.xml\.gz: .*one\.xml: "):
        build(tmp_path, files, strict=True)
    files |= {f"en/1999/{film}/1.xml.gz": "<document><s>" for film in (3, 4)}
    with pytest.raises(CotextError, match="4 of 9 files cannot be read, too many"):
        build(tmp_path, files)


@pytest.mark.parametrize("end", [150, -60])
def test_a_damaged_alignment_of_many_films_stops_the_build(tmp_path, end):
    files = opus_films([1, 2])
    files |= {"cut.xml": files["en-ru.xml"][:end]}
    with pytest.raises(CotextError, match=r"raw.cut\.xml"):
        build(tmp_path, files)


def test_discevalmt_gives_items_with_one_sentence_of_context(tmp_path):
    source = ["The house is old.", "We will have to paint it before the winter."]
    right, wrong = (
        ["La maison est vieille.", f"Nous devrons {it} peindre avant l'hiver."]
        for it in ("la", "le")
    )
    translations = [{key: right, "incorrect": wrong} for key in ("correct", "semi-correct")]
    files = {
        "anaphora.json": {"1": {"src": source, "trg": translations}},
        "lexical-choice.json": {"1": {"examples": [{"src": source, "trg": translations[0]}]}},
    }
    release = build(tmp_path, {name: json.dumps(s) for name, s in files.items()}, langs="en,fr")
    for split, count in (("test.anaphora", 2), ("test.lexical_choice", 1)):
        assert [
            (english(row["context"]), row["candidates"], row["correct"], row["distance"])
            for row in rows(release, "en-fr-contrastive", split)
        ] == [(source[:1], [right, wrong], 0, 1)] * count
