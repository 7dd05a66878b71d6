import pytest

import cotext
from benchmarks.subtitles.alignment import scores
from tests.raw_files import dropped, pairs, rows
from tests.subtitle_files import SPEECH, build, spans, speech_of, srt, srt_film

EN, RU = srt_film().values()


def as_vtt(text):
    cues = [cue.split("\n") for cue in text.strip().split("\n\n")]
    return "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n" + "".join(
        f"NOTE a remark\non two lines\n\ncue-{n}\n"
        f"{times.replace(',', '.').replace('00:00:', '00:')}"
        f" align:start\n<v Keeper><00:01.000>{line}<00:02.000></v>\n\n"
        for n, times, line in cues
    )


@pytest.mark.parametrize(
    "files",
    [
        {"film.en.srt": EN, "film.ru.srt": RU},
        {"film_ENG.SRT": EN.replace("\n", "\r\n"), "film_rus.SRT": RU.encode("cp1251")},
        {"film.en-US.sdh.srt": EN.encode("utf-16"), "film.Russian.srt": RU.encode("utf-16")},
        {"en/film.srt": EN.encode("utf-8-sig"), "ru/film.srt": RU.replace("\n", "\r")},
        {"film/eng/1.srt": EN, "film/rus/2.srt.gz": RU.encode("koi8-r")},
        {"film.en-US.srt": EN, "film.ru-RU.srt": RU},
        {"film.en.txt": EN, "film.ru.txt": RU},
        {"film.en.vtt": as_vtt(EN), "film.ru.vtt": as_vtt(RU).encode("utf-8-sig")},
    ],
)
def test_files_as_people_save_them(tmp_path, files):
    release = build(tmp_path, files)
    assert pairs(release) == SPEECH
    assert [(row["start_ms"], row["end_ms"]) for row in rows(release)] == spans(len(SPEECH))
    assert {row["doc_id"] for row in rows(release)} == {"srt/film"}
    assert not release.manifest.skipped_files


def test_naming_the_code_page_does_not_garble_unicode_files(tmp_path):
    files = srt_film("a", speech_of("a")) | srt_film("b") | {"b.ru.srt": RU.encode("cp1251")}
    assert pairs(build(tmp_path, files, encoding="cp1251")) == speech_of("a") + SPEECH


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)) * 9, "is not text in any known encoding"),
        ("Not subtitles.", "holds no cue with times"),
        (b"", "holds no cue with times"),
        (srt(["[music]"]), "holds no speech"),
        (RU.replace("00:00:09,000 -->", "0:09 -->"), "the times of cue 3 cannot be read"),
        (srt(["<a" * 9000]), "has over 50,000 cues, or over 10,000 characters"),
        (EN, "does not read as ru"),
    ],
)
def test_a_broken_film_is_reported_and_skipped(tmp_path, content, cause):
    release = build(tmp_path, srt_film("good") | srt_film("bad") | {"bad.ru.srt": content})
    assert pairs(release) == SPEECH
    assert release.manifest.skipped_files["bad.ru.srt"].startswith(cause)
    assert dropped(release, "srt", "films") == {"unreadable": 1}


def test_files_that_pair_with_nothing_are_reported(tmp_path):
    others = {
        "a.en.srt": EN,
        "b.srt": EN,
        "film.en.vtt": "WEBVTT",
        "c.ru.srt": srt([ru for _, ru in speech_of("c")]),
    }
    release = build(tmp_path, srt_film() | others)
    assert sorted(release.manifest.skipped_files) == ["a.en.srt", "b.srt", "film.en.vtt"]
    assert {row["group_id"] for row in rows(release, "ru-monolingual")} == {"c", "film"}


def test_our_own_pairs_are_kept_by_score(tmp_path):
    found = rows(build(tmp_path, srt_film()))
    assert all(row["score"] >= 0.5 and row["overlap"] is None for row in found)


def test_the_real_files(shared, tmp_path):
    folder = shared / "subtitles" / "srt"
    paths = [folder / name for name in ("subalign", "elephants_dream", "tbbt", "subsync_film")]
    release = cotext.build("subtitles", paths, output=tmp_path, langs="en,sv", workers=1)
    assert {row["group_id"] for row in rows(release)} == {
        "captions",
        "subalign/shrek3",
        "subalign/spartacus",
    }
    swedish = set("".join(second for _, second in pairs(release)))
    assert set("åäö") <= swedish
    assert not swedish & set("Ã<{\ufffd")


@pytest.mark.parametrize(("lang", "least"), [("de", 0.88), ("es", 0.9)])
def test_alignment_against_gold(shared, lang, least):
    assert scores(shared / "subtitles" / "gold_align" / "seas", lang)[2] >= least


def test_names_pair_up_whatever_their_case_and_however_accents_are_stored(tmp_path):
    assert pairs(build(tmp_path, {"Été.en.srt": EN, "e\u0301te\u0301.ru.srt": RU})) == SPEECH
