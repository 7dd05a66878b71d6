"""Several languages in one release, with one split for each film."""

import pytest

import cotext
from cotext.errors import CotextError
from tests.builders.subtitles.test_films import script
from tests.raw_files import rows
from tests.subtitle_files import alignment, build, document, link_group, one_to_one, srt

EN = "the old lamp tower bring ladder boat comes before water night house window never find"
DE = "die alte Lampe Turm bringen Leiter Boot kommt vor Wasser Nacht Haus Fenster niemals finden"
GERMAN = dict(zip(EN.split(), DE.split(), strict=True))
PAIRS = {"en-ru": "ru", "de-en": "de"}


def film(seed, size=12):
    en, ru = zip(*script(seed, size), strict=True)
    de = [" ".join(GERMAN[word] for word in line[:-1].lower().split()) + "." for line in en]
    return {"en": en, "ru": ru, "de": de}


def table(films, *langs):
    lines = (
        "\t".join([name, *texts])
        for name, each in films.items()
        for texts in zip(*map(each.get, langs), strict=True)
    )
    return "\n".join(["\t".join(["doc_id", *langs]), *lines]) + "\n"


def lines(name, texts, *langs):
    return {f"{name}.{lang}": "\n".join(texts[lang]) + "\n" for lang in langs}


def opus(films):
    files = {
        f"{lang}/1999/{n}/{n}.xml": document(texts)
        for n, each in films.items()
        for lang, texts in each.items()
    }
    for langs in ("en-ru", "de-en", "de-ru"):
        groups = (link_group(one_to_one(12), n, (n, n), langs.split("-")) for n in films)
        files[f"{langs}.xml"] = alignment(*groups)
    return files


FILMS = {str(n): film(n) for n in range(1, 6)}
RENAMED = {f"copy{name}": each for name, each in FILMS.items()}
LONE = film(0, 30)
INPUTS = {
    "opus": opus(FILMS),
    "one table": {"a.tsv": table(FILMS, "en", "ru", "de")},
    "two tables": {"a.tsv": table(FILMS, "en", "ru"), "b.tsv": table(RENAMED, "de", "en")},
    "srt": {f"{n}.{lang}.srt": srt(each[lang]) for n, each in FILMS.items() for lang in each},
    "lines": lines("a", LONE, "en", "ru") | lines("b", film(0, 40), "de", "en"),
}


def texts(release, config, split, lang="en"):
    return {row["translation"][lang] for row in rows(release, config, split)}


@pytest.mark.parametrize("files", INPUTS.values(), ids=INPUTS)
def test_what_one_pair_holds_out_is_in_no_training_config(tmp_path, files):
    release = build(tmp_path, files, langs="en,ru,de", dev=1, test=1)
    assert "de-ru" not in release.manifest.configs
    assert set(release.manifest.skipped_files) <= {"de-ru.xml"}
    training = set().union(*(texts(release, config, "train") for config in PAIRS))
    for config, lang in PAIRS.items():
        mono = f"{lang}-monolingual"
        windows = rows(release, mono) if mono in release.manifest.configs else []
        assert bool(windows) == (files is not INPUTS["lines"])
        for split in ("validation", "test"):
            assert texts(release, config, split)
            assert not texts(release, config, split) & training
            assert not texts(release, config, split, lang) & {row["text"] for row in windows}


def test_a_film_given_for_testing_leaves_the_other_pair_even_as_lines(tmp_path):
    files = {"test.tsv": table({"1": FILMS["1"]}, "en", "ru"), "b.tsv": table(RENAMED, "de", "en")}
    files |= lines("c", FILMS["1"], "de", "en") | {"a.tsv": table({"2": FILMS["2"]}, "en", "ru")}
    release = build(tmp_path, files, langs="en,ru,de")
    assert texts(release, "en-ru", "test") == set(FILMS["1"]["en"])
    assert len(rows(release, "de-en")) == 4 * 12
    cotext.verify(release)


def test_a_drawn_lone_pair_leaves_the_films_of_the_other_pair(tmp_path):
    files = lines("a", LONE, "en", "ru")
    (held,) = texts(build(tmp_path, files, langs="en,ru", test=1), "en-ru", "test")
    quoting = {"en": [held, *FILMS["1"]["en"]], "de": ["Ein Satz.", *FILMS["1"]["de"]]}
    files["b.tsv"] = table({"1": quoting, "2": FILMS["2"]}, "de", "en")
    release = build(tmp_path, files, langs="en,ru,de")
    assert texts(release, "en-ru", "test") == {held}
    assert texts(release, "de-en", "train") == {*FILMS["1"]["en"], *FILMS["2"]["en"]}


def test_subtitles_without_the_shared_language_still_give_windows(tmp_path):
    files = INPUTS["one table"] | {f"x.{lang}.srt": srt(film(9)[lang]) for lang in ("ru", "de")}
    release = build(tmp_path, files, langs="en,ru,de")
    for lang in ("ru", "de"):
        assert "x" in {row["group_id"] for row in rows(release, f"{lang}-monolingual")}


@pytest.mark.parametrize("files", INPUTS.values(), ids=INPUTS)
def test_a_language_that_no_file_holds_is_named(tmp_path, files):
    with pytest.raises(CotextError, match="no file holds text in fr"):
        build(tmp_path, files, langs="en,fr,ru")
