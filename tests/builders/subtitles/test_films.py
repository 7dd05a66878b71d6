"""Copies of a film are one film, and what is held out stays held out."""

import random
import shutil

import pytest

import cotext
from cotext.builders.subtitles import align
from cotext.documents import Bead
from tests.raw_files import contents, dropped, pairs, rows
from tests.subtitle_files import build, opus_films, srt, srt_film

EN = "the old lamp tower bring ladder boat comes before water night house window never find"
RU = "эта старая лампа башня неси лестница лодка идёт перед вода ночь дом окно никогда найти"
SPLITS = ("train", "validation", "test")


def script(seed, size=12):
    draw = random.Random(seed)
    lines = (draw.sample(range(15), draw.randint(4, 9)) for _ in range(size))
    return [
        tuple(" ".join(words.split()[n] for n in line).capitalize() + "." for words in (EN, RU))
        for line in lines
    ]


def tsv(**films):
    return "doc_id\ten\tru\n" + "".join(
        f"{name}\t{en}\t{ru}\n" for name, lines in films.items() for en, ru in lines
    )


def line_files(lines, name="lines"):
    return {
        f"{name}.{lang}": "".join(f"{line[side]}\n" for line in lines)
        for side, lang in enumerate(("en", "ru"))
    }


def windows(lines):
    return [
        tuple(map(" _eos ".join, zip(*lines[n : n + 4], strict=True)))
        for n in range(len(lines) - 3)
    ]


def halves(pair):
    words = [side.split() for side in pair]
    return [tuple(" ".join(side[part]) for side in words) for part in (slice(2), slice(2, None))]


def sources(**splits):
    return "completions = []\n" + "".join(
        f'[[subtitles.sources]]\nname = "{name}"\npaths = ["{name}"]\nsplit = "{split}"\n'
        for name, split in splits.items()
    )


def within(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def rebuild(tmp_path, files, **options):
    shutil.rmtree(tmp_path / "raw")
    return build(tmp_path, files, **options)


FILM, OTHER = script("film"), script("other")
RETRANSLATED = [(en, ru) for (en, _), (_, ru) in zip(FILM, script("again"), strict=True)]
COPIES = {
    "retimed": {
        f"copy.{lang}.srt": srt(
            [line[side] for line in FILM], [(4000 * n, 4000 * n + 2500) for n in range(12)]
        )
        for side, lang in enumerate(("en", "ru"))
    },
    "edited": {"copy.tsv": tsv(x=[*FILM[:5], *script("edit", 2), *FILM[8:]])},
    "retranslated": {"copy.tsv": tsv(x=RETRANSLATED)},
    "in cues": {"copy.tsv": tsv(x=[half for line in FILM for half in halves(line)])},
    "opus": opus_films(pairs=[(en.upper(), ru) for en, ru in FILM]),
}


@pytest.mark.parametrize("copy", COPIES)
def test_one_version_of_a_film_is_kept(tmp_path, copy):
    release = build(tmp_path, {"a.tsv": tsv(film=FILM, other=OTHER)} | COPIES[copy], test=1)
    for split in ("train", "test"):
        assert len({row["doc_id"] for row in rows(release, split=split)}) == 1
    assert set(OTHER) in [set(pairs(release, split)) for split in ("train", "test")]
    training = {row["group_id"] for row in rows(release, split="train")}
    assert {row["group_id"] for row in rows(release, "ru-monolingual")} == training


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_a_given_test_film_is_held_out(tmp_path, copy):
    files = within("mine", {"a.tsv": tsv(film=FILM)})
    files |= within("rest", {"b.tsv": tsv(other=OTHER)} | COPIES[copy])
    release = build(tmp_path, files, sources(mine="test", rest="train"))
    assert (pairs(release, "train"), pairs(release, "test")) == (OTHER, FILM)
    assert dropped(release, "rest", "films") == {"held-out film": 1}
    assert {row["group_id"] for row in rows(release, "ru-monolingual")} == {"b/other"}


def test_test_goes_before_dev_and_a_copy_in_one_language_gives_no_windows(tmp_path):
    files = {"one/a.tsv": tsv(x=FILM), "two/b.tsv": tsv(y=FILM, z=script(1))}
    files |= {"rest/c.tsv": tsv(other=OTHER), "rest/d.ru.srt": srt([ru for _, ru in FILM])}
    release = build(tmp_path, files, sources(two="validation", one="test", rest="train"))
    assert [pairs(release, split) for split in SPLITS] == [OTHER, script(1), FILM]
    assert dropped(release, "rest", "monolingual films") == {"held-out film": 1}


@pytest.mark.parametrize("extra", [{}, {"song": script("song", 6)}])
def test_episodes_with_a_theme_song_and_a_recap_are_different_films(tmp_path, extra):
    episodes = {f"e{n}": script("song", 6) + script(n)[:3] + script(n + 1, 15) for n in range(5)}
    release = build(tmp_path, {"a.tsv": tsv(**extra, **episodes)}, test=1)
    assert len({row["group_id"] for row in rows(release)}) == 5
    assert len(rows(release, split="test")) == 24


def test_films_without_capitals_are_compared_by_line(tmp_path):
    lines = [tuple(side.lower()[:-1] for side in pair) for pair in FILM[:6]]
    assert pairs(build(tmp_path, {"a.tsv": tsv(a=lines, b=lines[1:])})) == lines


def test_documents_that_differ_only_in_untranslated_lines_are_one_film(tmp_path):
    films = {name: FILM + [(en, "") for en, _ in script(name, 20)] for name in "ab"}
    films["b"] = [(en, ru.replace(" ", " ну ")) for en, ru in films["b"]]
    assert pairs(build(tmp_path, {"a.tsv": tsv(**films)})) == FILM


def test_a_version_is_dropped_only_if_most_of_its_text_stays(tmp_path):
    lines = script("long", 20)
    release = build(tmp_path, {"a.tsv": tsv(a=lines[:12], b=lines[4:16], c=lines[8:])})
    assert pairs(release) == lines[:12] + lines[8:]
    assert {row["group_id"] for row in rows(release)} == {"a/a"}


@pytest.mark.parametrize("shape", [list, windows, sorted])
def test_a_held_out_film_is_found_among_lines_without_ids(tmp_path, shape):
    film = [*FILM[:2], ("Yes.", "Да."), *FILM[2:]]
    others = [*OTHER[:6], ("Yes.", "Да."), *OTHER[6:]]
    files = {"mine/a.tsv": tsv(film=film)} | within("rest", line_files(shape(film) + others))
    release = build(tmp_path, files, sources(mine="test", rest="train"))
    assert pairs(release, "train") == others


def test_a_badly_aligned_version_gives_way(tmp_path):
    broken = [(en, ru * (n < 3)) for n, (en, ru) in enumerate(FILM)]
    first = build(tmp_path, {"a.tsv": tsv(x=broken, y=OTHER)}, test=1)
    assert pairs(first, "test") == FILM[:3]
    assert pairs(rebuild(tmp_path, {"a.tsv": tsv(x=broken, y=OTHER, z=FILM)}), "test") == FILM


def test_a_renamed_film_in_cues_stays_held_out(tmp_path):
    films = {f"f{n}": [half for line in script(n) for half in halves(line)] for n in range(9)}
    test = pairs(build(tmp_path, {"a.tsv": tsv(**films)}, test=2), "test")
    assert pairs(rebuild(tmp_path, {"b.tsv": tsv(**films)}, test=2), "test") == test


def test_a_rebuild_keeps_its_films_under_any_name(tmp_path):
    films = {f"f{n}": script(n) for n in range(40)}
    first = build(tmp_path, {"a.tsv": tsv(**dict(list(films.items())[:6]))}, dev=1, test=2)
    held = [rows(first, split=split) for split in SPLITS[1:]]
    longer = {f"new{name}": lines + script(name, 30) for name, lines in films.items()}
    grown = rebuild(tmp_path, {"a.tsv": tsv(**longer, **films)}, dev=1, test=2)
    assert [rows(grown, split=split) for split in SPLITS[1:]] == held
    texts = [pairs(grown, split) for split in SPLITS[1:]]
    renamed = rebuild(tmp_path, {"b.tsv": tsv(**films)}, dev=1, test=2)
    assert [pairs(renamed, split) for split in SPLITS[1:]] == texts

    options = {"dev": 1, "test": 2, "splits_from": renamed.folder / "manifest.json"}
    other = build(tmp_path / "other", {"b.tsv": tsv(**films)}, **options)
    assert contents(other.folder) == contents(renamed.folder)


@pytest.mark.parametrize("shape", [list, windows])
def test_lines_are_drawn_by_their_text_and_leave_no_copy(tmp_path, shape):
    lines = shape(script("lone", 80))
    first = build(tmp_path / "first", line_files(lines), dev=2, test=5)
    shouted = [tuple(side.replace(".", "!") for side in line) for line in lines]
    more = line_files([*shape(OTHER)[:1], *lines, *shouted])
    fresh = build(tmp_path / "fresh", more, dev=2, test=5)
    assert len(set(pairs(first, "test")) & set(pairs(fresh, "test"))) >= 4
    held = {en[:-1] for split in SPLITS[1:] for en, _ in pairs(fresh, split)}
    assert len(held) == 7
    for row in rows(fresh, split="train"):
        assert held.isdisjoint(pair["en"][:-1] for pair in [*row["context"], row["translation"]])
    cotext.verify(fresh.folder)

    test = pairs(first, "test")
    grown = line_files(shape(script("more", 400)) + lines) | {"a.tsv": tsv(film=FILM)}
    assert pairs(rebuild(tmp_path / "first", grown, dev=2, test=5), "test") == test


def test_the_lexicon_learns_from_no_held_out_film_or_copy(tmp_path, monkeypatch):
    learnt, real = [], align.cached_lexicon

    def recording(sample, documents):
        learnt[:] = [tuple(first.sentences) for first, _ in documents()]
        return real(sample, documents)

    monkeypatch.setattr(align, "cached_lexicon", recording)
    files = {}
    for n in range(7):
        files |= srt_film(f"{n}.720p", script(n)) | srt_film(f"{n}.1080p", script(n))
    for options in ({}, {"seed": 1, "splits_from": tmp_path / "release"}):
        release = build(tmp_path, files, test=2, **options)
        assert len(learnt) == len(set(learnt)) >= 2
        assert not {en for en, _ in pairs(release, "test")} & {en for film in learnt for en in film}


def test_only_held_out_rows_that_were_aligned_here_need_the_higher_score(tmp_path, monkeypatch):
    def doubtful(first, *_):
        return [Bead((n,), (n,), 0.7 if n % 2 else 0.95) for n in range(len(first.sentences))]

    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(align, "align_subtitles", doubtful)
    files = srt_film("a", script(1)) | srt_film("b", script(2)) | {"test.tsv": tsv(c=script(3))}
    release = build(tmp_path, files, dev=1)
    assert [len(rows(release, split=split)) for split in SPLITS] == [12, 6, 12]
    assert dropped(release, "srt", "pairs") == {"low score": 6}
