import pytest

import cotext
from benchmarks.subtitles.alignment import scores
from cotext.corpora.input_files import find_files
from cotext.corpora.readers.subtitles import cue_files
from cotext.corpora.readers.subtitles.links import Film, Links, Skipped
from tests.raw_files import dropped, pairs, rows, write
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


def found(tmp_path, files):
    """What the reader gives: pairs of sentences by film, and the names of skipped files."""
    langs, films, skipped = ("en", "ru"), {}, set()
    for group in cue_files.claim(list(find_files([write(tmp_path, files)])), langs):
        for each in cue_files.read(group, langs, []):
            if isinstance(each, Film):
                films[each.id] = list(zip(*(side.sentences for side in each.sides), strict=True))
            elif isinstance(each, Links):
                table = each.table.to_pydict()
                films[table["own_id"][0]] = list(zip(table["first"], table["second"], strict=True))
            elif isinstance(each, Skipped):
                skipped.add(each.name)
    return films, skipped


@pytest.mark.parametrize(
    ("english", "russian", "film"),
    [
        ("Movie.en.default.srt", "Movie.ru.srt", "Movie"),
        ("Movie.hi.eng.srt", "Movie.rus.hi.srt", "Movie"),
        ("Movie.en-orig.vtt", "Movie.ru (1).srt", "Movie"),
        ("Movie - English (SDH).srt", "Movie [Russian].srt", "Movie"),
        ("Movie/Subs/2_English.srt", "Movie/Subs/14_Russian.srt", "Movie"),
        ("Movie/Movie.en.srt", "Movie/Subs/Movie.ru.srt", "Movie"),
        ("Signs.en.srt", "Signs.ru.srt", "Signs"),
        ("en/S1/E01.srt", "ru/S1/E01.srt", "S1/E01"),
    ],
)
def test_the_names_that_players_and_sites_give(tmp_path, english, russian, film):
    assert found(tmp_path, {english: EN, russian: RU}) == ({film: SPEECH}, set())


def test_numbered_episodes_are_not_taken_for_tracks(tmp_path):
    files = {"01_en.srt": EN, "01_ru.srt": RU, "02_en.srt": EN, "03_ru.srt": RU}
    assert found(tmp_path, files) == ({"01": SPEECH}, {"02_en.srt", "03_ru.srt"})


def test_the_full_track_is_the_one_with_most_speech(tmp_path):
    tracks = {
        "M/2_English.srt": srt(["[a very long noise] " * 50, SPEECH[0][0]]),
        "M/3_English.srt": EN,
        "M/4_English.sdh.srt": EN.replace("Yes.", "Uh, yes."),
        "M/5_Russian.forced.srt": RU + RU,
        "M/6_Russian.srt": RU,
    }
    unused = set(tracks) - {"M/3_English.srt", "M/6_Russian.srt"}
    assert found(tmp_path, tracks) == ({"M": SPEECH}, unused)


def test_a_forced_track_is_no_translation_whatever_its_name(tmp_path):
    english = srt([en for en, _ in SPEECH] * 10)
    sparse = srt([ru for _, ru in SPEECH], spans(60)[::10])
    assert found(tmp_path, {"a.en.srt": english, "a.ru.srt": sparse}) == ({}, {"a.ru.srt"})


BOTH = srt([f"{ru}\n{en}" for en, ru in SPEECH])


@pytest.mark.parametrize(
    "files",
    [
        {"film.srt": BOTH},
        {"film.en-ru.srt": BOTH},
        {"film.en.srt": BOTH.replace("old tower", "old\ntower")},
        {"film.ru.srt": EN + RU},
        {"film.ru.srt": BOTH, "film.en.srt": EN},
        {"film.ru.srt": RU.replace("лестницу.", f"лестницу.\n{SPEECH[3][0]}"), "film.en.srt": EN},
    ],
)
def test_two_languages_in_a_cue_are_taken_apart(tmp_path, files):
    assert found(tmp_path, files) == ({"film": SPEECH}, set())


def test_a_bilingual_file_is_paired_where_both_languages_end_a_sentence(tmp_path):
    texts = [
        "If the lamp goes out,\nЛампа может погаснуть.",
        "bring the ladder.\nТогда неси лестницу.",
    ]
    release = build(tmp_path, {"film.srt": srt([*texts, "\n".join(SPEECH[1])])})
    first = (
        "If the lamp goes out, bring the ladder.",
        "Лампа может погаснуть. Тогда неси лестницу.",
    )
    assert pairs(release) == [first, SPEECH[1]]
    assert [row["bead"] for row in rows(release)] == ["1-2", "1-1"]
