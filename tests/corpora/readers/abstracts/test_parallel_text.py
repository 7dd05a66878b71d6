"""The readers of text that comes aligned."""

import pytest

import cotext
from cotext import CotextError
from tests.raw_files import build, dropped, pairs, rows, sentences, write

PAIRS = sentences(1)
ENGLISH, FRENCH = ("\n".join(side) + "\n" for side in zip(*PAIRS, strict=True))
TSV = "".join(f"{english}\t{french}\n" for english, french in PAIRS)
UNITS = "".join(
    f'<tu><tuv xml:lang="FR-fr"><seg>{french}</seg></tuv>'
    f'<tuv xml:lang="en"><seg><bpt>&lt;b&gt;</bpt>{english}</seg></tuv></tu>'
    for english, french in PAIRS
)


@pytest.mark.parametrize(
    "files",
    [
        {"a.en": ENGLISH, "a.fr": FRENCH},
        {"é b.en-fr.ENG.gz": ENGLISH, "é b.en-fr.fr-CA.txt": FRENCH},
        {"a_en.txt": "\ufeff" + ENGLISH.replace("\n", "\r\n"), "a_fr.txt": FRENCH.strip()},
        {"a.en": ENGLISH.replace("\n", "\n\n"), "a.fre": FRENCH.replace("\n", "\n\n") + "\n\n"},
        {"a.en": ENGLISH.encode("utf-16-le"), "a.fr": FRENCH.encode("utf-16")},
        {"a.en": "en\n" + ENGLISH, "a.fr": "French\n" + FRENCH},
        {"a.tsv": TSV},
        {"a.tsv": TSV.encode("utf-16")},
        {"a.tsv": "text_en\ttranslation.fr\n" + TSV},
        {"a.tsv": "sentence1\tsentence2\n" + TSV},
        {"a.TSV": "".join(f"{french}\t{english}\r\n\r\n" for english, french in PAIRS)},
        {"a.tsv": "My corpus\t\nMay 2020\nen\tfr\n" + TSV},
        {"a.tsv": "".join(f'"{english}"\t"{french}"\n' for english, french in PAIRS)},
        {"a.tsv": TSV.replace("We", "\x1b[32mWe\x1b[0m")},
        {"a.tsv": "source\ttarget\n" + TSV},
        {"a.tsv": "id\tEnglish\tFrench\n" + "".join(f"9\t{line}\n" for line in TSV.splitlines())},
        {"a.tmx.gz": f"<tmx><body>{UNITS}</body></tmx>"},
    ],
)
def test_every_form_gives_the_same_pairs(tmp_path, files):
    release = build(tmp_path, files, langs="FR,eng")
    assert pairs(release) == PAIRS
    assert {(row["section"], row["bead"], row["score"]) for row in rows(release)} == {
        ("US", "1-1", None)
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.en": ENGLISH * 2, "a.fr": FRENCH}, r"a\.en: has 6 lines, but .*a\.fr has 3"),
        ({"a.en": ENGLISH}, r"a\.en: has no fr file"),
        ({"a.en": ENGLISH, "a.fr": FRENCH.encode("cp1252")}, r"a\.fr: is not UTF-8"),
        ({"a.en": "x" * 1_000_001, "a.fr": "y"}, r"a\.en: has a line of over"),
        ({"a.tsv": TSV + "one field\n"}, r"a\.tsv: line 4 has 1 "),
        ({"a.tsv": "1\t2\n"}, r"a\.tsv: cannot tell which columns"),
    ],
)
def test_what_cannot_be_paired_is_refused(tmp_path, files, message):
    with pytest.raises(CotextError, match=message):
        build(tmp_path, files)


def test_a_named_encoding(tmp_path):
    assert pairs(build(tmp_path, {"a.tsv": TSV.encode("cp1252")}, encoding="cp1252")) == PAIRS


def test_quotation_marks_are_text_unless_a_spreadsheet_doubled_them(tmp_path):
    text = 'en\tfr\n"Go home."\t"Rentrez."\n"He said ""no""."\t"Il a dit ""non""."\n'
    assert pairs(build(tmp_path, {"a.tsv": text})) == [
        ('"Go home."', '"Rentrez."'),
        ('He said "no".', 'Il a dit "non".'),
    ]


def test_files_of_one_name_in_two_folders_keep_their_rows_apart(tmp_path):
    other = "".join(f"{english}\t{french}\n" for english, french in sentences(2))
    release = build(tmp_path, {"x/a.tsv": TSV, "y/a.tsv": other})
    assert pairs(release) == PAIRS + sentences(2)
    assert rows(release)[3]["id"] == "parallel/y/a.tsv/1:0-0"


def test_copies_gaps_and_other_languages_are_counted(tmp_path):
    english = "The weather is very good today and we are going to walk in the park."
    extra = f"Same text\tSame text\nAlone\t\n{PAIRS[0][0]} Yes.\t{english}\n"
    release = build(tmp_path, {"a.tsv": f"en\tfr\n{TSV}{extra}"})
    assert pairs(release) == PAIRS
    assert dropped(release, "parallel", "pairs") == dict.fromkeys(
        ["unaligned", "untranslated", "wrong language"], 1
    )


def sectioned(side, tags=("", "", "")):
    title, methods, results = tags
    first, second, third = (pair[side] for pair in PAIRS)
    heading = ["Methods", "Méthodes"][side]
    return (
        f"{title}Title\n{title}{first}\n\n{methods}{heading}\n{methods}{second}\n\n\n"
        f"{results}Abstract\n{results}{third}\n"
    )


def test_the_papers_release(tmp_path):
    files = {"x_en2fr_d1.en": sectioned(0), "x_en2fr_d1.fr": sectioned(1)}
    files["x_en2fr_d1_id.en"] = "2345678\n" * 2 + "\n" + "2345678\n" * 2 + "\n\ndoc2\ndoc2\n"
    release = build(tmp_path, files)
    assert pairs(release) == PAIRS
    assert [
        (r["group_id"], r["section"], r["heading"]["fr"], r["original"]) for r in rows(release)
    ] == [
        ("2345678", "H1", None, "en"),
        ("2345678", "MaM", "Méthodes", "en"),
        ("x_en2fr_d1/doc2", "ABS", None, "en"),
    ]


@pytest.mark.parametrize(("given", "origin"), [("<MaM> ", "given"), ("<INT> ", "heading")])
def test_given_tags_yield_only_to_a_heading_that_contradicts_them(tmp_path, given, origin):
    tags = ("<H1> ", given, "<RES> ")
    release = build(tmp_path, {"a.en": sectioned(0, tags), "a.fr": sectioned(1, tags)})
    assert pairs(release) == PAIRS
    assert [(row["section"], row["section_origin"]) for row in rows(release)] == [
        ("H1", "title"),
        ("MaM", origin),
        ("RES", "given"),
    ]


def test_a_line_too_many_spoils_no_other_section(tmp_path):
    french = sectioned(1).replace(" pendant la période", ".\nCela pendant la période")
    found = rows(build(tmp_path, {"a.en": sectioned(0), "a.fr": french}))
    assert [row["bead"] for row in found] == ["1-1", "1-2", "1-1"]
    assert tuple(found[2]["translation"].values()) == PAIRS[2]


def test_a_heading_without_its_blank_line(tmp_path):
    files = {
        f"a.{lang}": sectioned(n).replace("\n\nM", "\nM") for n, lang in enumerate(["en", "fr"])
    }
    release = build(tmp_path, files)
    assert pairs(release) == PAIRS
    assert [row["section"] for row in rows(release)] == ["H1", "MaM", "ABS"]


def test_a_named_code_page_does_not_garble_a_file_that_announces_unicode(tmp_path):
    files = {"a.en": ENGLISH.encode("cp1252"), "a.fr": FRENCH.encode("utf-8-sig")}
    assert pairs(build(tmp_path, files, encoding="cp1252")) == PAIRS


def test_a_first_pair_that_looks_a_little_like_a_header_is_kept(tmp_path):
    first = ("Source.", "Texte.")
    assert pairs(build(tmp_path, {"a.tsv": "\t".join(first) + "\n" + TSV})) == [first, *PAIRS]


def test_a_recipe_as_windows_saves_it_takes_suffixes_in_any_case(tmp_path):
    text = '[[abstracts.sources]]\r\nname = "mine"\r\npaths = ["*.tsv"]\r\n'
    recipe = write(tmp_path, {"r.toml": text.encode("utf-16"), "A.TSV": TSV}) / "r.toml"
    assert pairs(cotext.build(recipe, langs="en,fr", output=tmp_path / "out", workers=1)) == PAIRS
