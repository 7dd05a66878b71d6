"""Line ends, quoting, batches and language variants, at the readers themselves."""

import csv
import io
import random
from dataclasses import replace

import pytest

from cotext import CotextError
from cotext.builders.abstracts.parse import READERS
from cotext.corpora import input_files as files_module
from cotext.corpora.input_files import InputFile, find_files
from cotext.corpora.pieces import Inputs
from cotext.corpora.readers.subtitles import cue_files
from cotext.corpora.readers.subtitles.links import Film, Skipped
from cotext.corpora.readers.text import batches
from cotext.corpora.recipe import BUILT_IN, load_recipe
from cotext.documents import ParallelLines
from tests.raw_files import build, pairs, rows, sentences, write
from tests.subtitle_files import srt

LANGS = ("en", "fr")
PAIRS = sentences(1)
AWKWARD = [
    ("However, we saw them.", "Cependant, nous les avons vus."),
    ('He said "no"; we left.', 'Il a dit "non" ; nous partions.'),
    ("Shake well\nbefore use.", "Bien agiter\n\navant emploi."),
    ('"Go home."', '"Rentrez."'),
    ("Plain.", "Simple."),
]


def planned(folder, files, langs):
    corpus = load_recipe(BUILT_IN / "abstracts.toml", langs=langs).abstracts
    inputs = Inputs([write(folder, files)], folder)
    return inputs.pieces(corpus.sources, READERS, *corpus.pairs), corpus.pairs[0]


def read(folder, files, langs="en,fr"):
    pieces, pair = planned(folder, files, langs)
    records = (each for p in pieces for each in READERS[p.format].read(p.files, pair, False))
    return [each for each in records if isinstance(each, ParallelLines)]


def texts(folder, files, langs="en,fr"):
    columns = ([side.to_pylist() for side in each.texts] for each in read(folder, files, langs))
    return [pair for sides in columns for pair in zip(*sides, strict=True)]


def table(cells, delimiter="\t", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **options).writerows(cells)
    return text.getvalue()


def plain(cells):
    return "".join("\t".join(row) + "\n" for row in cells)


def tmx(*units):
    versions = (
        "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in unit.items())
        for unit in units
    )
    return f"<tmx><body>{''.join(f'<tu>{each}</tu>' for each in versions)}</body></tmx>"


@pytest.mark.parametrize("chunk", [3, 1 << 20])
@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("a\rb\nc\n", ["a\rb", "c"]),
        ("é\u2028b\fc\x85d\ve\r\n\r\r\nf", ["é\u2028b\fc\x85d\ve", "", "f"]),
        ("a\r\rb\r", ["a", "", "b"]),
        ("a\rb", ["a", "b"]),
        ("a\rb\rc\n", ["a", "b", "c"]),
        ("a\rb\r\n", ["a\rb"]),
        ("a\n\n", ["a", ""]),
        ("\n", [""]),
        ("", []),
    ],
)
def test_what_ends_a_line(tmp_path, monkeypatch, content, lines, chunk):
    monkeypatch.setattr(files_module, "_CHUNK_BYTES", chunk)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file = write(tmp_path, {"a": content.encode(encoding)}) / "a"
        assert list(InputFile.at(file).lines()) == lines


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table([("en", "fr"), *AWKWARD], ",").encode("utf-8-sig")),
        ("a.CSV", "sep=;\n" + table([("English", "French"), *AWKWARD], ";")),
        (
            "a.csv",
            table([("Mine", "", ""), ("en", "", "fr"), *((e, "", f) for e, f in AWKWARD)], ";"),
        ),
        ("a.txt", table([("en", "fr"), *AWKWARD]).encode("utf-16")),
        ("a.tsv", table([("en", "fr"), *AWKWARD], quoting=csv.QUOTE_ALL)),
    ],
)
def test_what_spreadsheets_save(tmp_path, name, content):
    assert texts(tmp_path, {name: content}) == AWKWARD


def test_excel_quotes_for_a_comma_alone(tmp_path):
    content = 'en\tfr\r\n"Well, go."\t"Bon, va."\r\nStay.\tReste.\r\n'
    assert texts(tmp_path, {"a.tsv": content}) == [("Well, go.", "Bon, va."), ("Stay.", "Reste.")]


@pytest.mark.parametrize(
    "cells",
    [
        [('"Well, go."', '"Bon, va."'), ("No, stay.", "Non, reste.")],
        [('"Well, go."', '"Bon, va."'), ('"Stay."', '"Reste."')],
        [('"It opens here.', "« Cela ouvre."), ('It closes here."', "Cela ferme. »")],
        [('"Go," he said.', '"Va", dit-il.'), ("One.", '"Un')],
    ],
)
def test_a_corpus_keeps_its_quotation_marks(tmp_path, cells):
    assert texts(tmp_path, {"a.tsv": plain([("en", "fr"), *cells])}) == cells


@pytest.mark.parametrize("chunk", [7, 50, 1 << 20])
def test_any_cells_survive_the_csv_module(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(files_module, "_CHUNK_BYTES", chunk)
    draw = random.Random(chunk)
    for _ in range(25):
        cells = [
            tuple("1" + "".join(draw.choices('22222",;\n\t', k=draw.randrange(3))) for _ in LANGS)
            for _ in range(4)
        ]
        assert texts(tmp_path, {"a.tsv": table([LANGS, *cells])}) == cells


def test_a_quoted_cell_that_never_closes(tmp_path):
    with pytest.raises(CotextError, match=r"a\.csv: line 3 cannot be read"):
        texts(tmp_path, {"a.csv": 'en,fr\nOne,Un\n"Two,Deux\nThree,Trois\n'})


def test_other_tables_in_a_folder_are_not_pairs(tmp_path):
    listed = [(str(n), english) for n, (english, _) in enumerate(PAIRS)]
    files = {"titles.csv": table(listed, ","), "notes.txt": plain(listed), "empty.csv": ""}
    assert texts(tmp_path, files | {"pairs.csv": table(PAIRS, ",")}) == PAIRS


def test_a_table_s_documents(tmp_path):
    ids = ["a", "a", "23456789"]
    cells = [(id, str(2 * n), *pair) for n, (id, pair) in enumerate(zip(ids, PAIRS, strict=True))]
    release = build(tmp_path, {"t.csv": table([("doc_id", "index", *LANGS), *cells], ";")})
    assert pairs(release) == PAIRS
    assert [row["position"] for row in rows(release)] == [0, 2, 4]
    assert [(row["doc_id"], row["group_id"]) for row in rows(release)] == [
        *[("parallel/t.csv/a", "t.csv/a")] * 2,
        ("parallel/t.csv/23456789", "23456789"),
    ]


@pytest.mark.parametrize(
    "first", [["domain", "law", "news", "law"], ["1.06", "1.05", "1.05", "1.04"]]
)
def test_a_domain_or_a_score_is_no_document(tmp_path, first):
    cells = [(cell, *pair) for cell, pair in zip(first, [LANGS, *PAIRS], strict=True)]
    assert [batch.groups for batch in read(tmp_path, {"a.tsv": plain(cells)})] == [None]


def test_only_real_identifiers_are_shared_between_files(tmp_path):
    ids = ["7", "0000007", "doc7", "23456789", "10.1590/ABC", "PMC42"]
    (batch,) = read(
        tmp_path, {"a.tsv": plain([("doc_id", *LANGS), *((id, "A", "B") for id in ids)])}
    )
    assert batch.groups.to_pylist() == [f"a.tsv/{id}" for id in ids[:3]] + ids[3:]


def test_keys_and_first_words_are_no_documents(tmp_path):
    keyed = [(f"{n}", f"{9 - n}", *pair) for n, pair in enumerate(PAIRS)]
    files = {"a.tsv": plain(keyed), "b.tsv": plain([("Film", "Film"), *PAIRS])}
    assert [(len(each.ids), each.groups) for each in read(tmp_path, files)] == [
        (3, None),
        (4, None),
    ]


def test_batches_hold_whole_documents(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "LINES_IN_A_BATCH", 4)
    monkeypatch.setattr(files_module, "_CHUNK_BYTES", 10)
    ids, numbers = "aabbbbbbbbbcddeefgh", [str(n) for n in range(19)]
    files = {"a.en": "\n".join(numbers), "a.fr": "0\n".join(numbers)}
    lone = read(tmp_path, files)
    assert [len(batch.ids) for batch in lone] == [4, 4, 4, 4, 3]
    assert lone[-1].ids.to_pylist() == ["a/line17", "a/line18", "a/line19"]
    found = read(tmp_path, files | {"a_id.en": "\n".join(ids)})
    own = ["".join(id[-1] for id in batch.ids.to_pylist()) for batch in found]
    assert own == ["aa", "bbbbbbbbb", "cdd", "eefgh"]
    assert [text for batch in found for text in batch.texts[0].to_pylist()] == numbers
    with pytest.raises(CotextError, match="document 'b' are not together"):
        read(tmp_path, {"a_id.en": "\n".join(ids[:-1] + "b")})


def test_batches_are_bounded_in_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BYTES_IN_A_BATCH", 1_000)
    monkeypatch.setattr(files_module, "_CHUNK_BYTES", 100)
    found = read(tmp_path, dict.fromkeys(["a.en", "a.fr"], ("1" * 99 + "\n") * 60))
    assert sum(len(batch.ids) for batch in found) == 60
    assert max(len(batch.ids) for batch in found) < 8


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('well<ph type="lb">&lt;br/&gt;</ph>before', "well before"),
        ("well<ph>\\line </ph>before", "well before"),
        ('well.<ph x="1"/>Before <ph>{1}</ph>.', "well. Before ."),
        ('10<bpt i="1">&lt;sup&gt;</bpt>6<ept i="1">&lt;/sup&gt;</ept> cells', "10⁶ cells"),
        ('H<bpt i="2" type="subscript"/><bpt i="3"/>2<ept i="3"/><ept i="2"/>O', "H₂O"),
        ('m<bpt i="1">{\\super </bpt>2<ept i="1">}</ept>', "m²"),
        ('m<hi type="superscript">2</hi>', "m²"),
        ("5<ph>&amp;amp;</ph>6", "5&6"),
        ('un<bpt i="1">&lt;b&gt;</bpt>do<ept i="1">&lt;/b&gt;</ept>ne', "undone"),
        ("one<ph>{\\footnote <sub>A note.</sub>}</ph>.", "one."),
    ],
)
def test_tmx_codes(tmp_path, segment, text):
    assert texts(tmp_path, {"a.tmx": tmx({"en": segment, "fr": "x"})}) == [(text, "x")]


VERSIONS = {"zh-TW": "請關門。", "zh-CN": "请关门。", "pt-PT": "Comboio.", "pt-BR": "Trem."}


@pytest.mark.parametrize(
    "files",
    [
        {"a.tmx": tmx({"en-GB": "Go."} | VERSIONS)},
        {"a.tsv": plain([("en", *VERSIONS), ("Go.", *VERSIONS.values())])},
        {"a.en": "Go."} | {f"a.{label}": text for label, text in VERSIONS.items()},
        {"a_en.txt": "Go."} | {f"a_{label}.txt": text for label, text in VERSIONS.items()},
    ],
)
def test_the_variant_asked_for(tmp_path, files):
    for label, text in (VERSIONS | {"zh-Hans": "请关门。", "pt_br": "Trem."}).items():
        assert texts(tmp_path, files, f"en,{label}") == [("Go.", text)]
    for lang in ("zh", "pt"):
        with pytest.raises(CotextError, match=f"has both {lang}-.* name one of them in --langs"):
            texts(tmp_path, files, f"en,{lang}")


def test_regions_may_mix_but_scripts_may_not(tmp_path):
    units = [{"en-GB": "Go.", "zh-CN": "请"}, {"en-US": "Go!", "zh-SG": "请"}]
    assert len(texts(tmp_path, {"a.tmx": tmx(*units)}, "en,zh")) == 2
    with pytest.raises(CotextError, match="has both zh-CN and zh-TW"):
        texts(tmp_path, {"a.tmx": tmx(*units, {"en": "Go", "zh-TW": "請"})}, "en,zh")


@pytest.mark.parametrize("suffix", ["tmx", "tsv"])
def test_nor_may_the_scripts_of_two_files(tmp_path, suffix):
    units = [{"en": "Go.", label: VERSIONS[label]} for label in ("zh-CN", "zh-TW")]
    content_of = {"tmx": tmx, "tsv": lambda unit: plain([unit, unit.values()])}[suffix]
    files = {f"{n}.{suffix}": content_of(unit) for n, unit in enumerate(units)}
    with pytest.raises(CotextError, match="has both zh-CN and zh-TW"):
        planned(tmp_path, files, "en,zh")
    assert texts(tmp_path, files, "en,zh-CN") == [("Go.", VERSIONS["zh-CN"])]


def test_the_variant_of_a_film(tmp_path):
    speech = {
        "en": "Go.",
        "pt": "Vai de trem ou de comboio.",
        "pt-PT": "Vai de comboio.",
        "pt-BR": "Vai de trem.",
    }
    files = {f"a.{label}.srt": srt([text]) for label, text in speech.items()}
    found = [replace(file, variants=("pt-BR",)) for file in find_files([write(tmp_path, files)])]
    groups = cue_files.claim(found, ("en", "pt"))
    records = [each for group in groups for each in cue_files.read(group, ("en", "pt"), [])]
    assert [list(each.sides[1].sentences) for each in records if isinstance(each, Film)] == [
        ["Vai de trem."]
    ]
    assert {each.name for each in records if isinstance(each, Skipped)} == {
        "a.pt.srt",
        "a.pt-PT.srt",
    }


@pytest.mark.parametrize(
    "files",
    [
        {"a.en": "\n".join(fr for _, fr in PAIRS), "a.fr": "\n".join(en for en, _ in PAIRS)},
        {"a.csv": table([("fr", "en"), *PAIRS], ",")},
        {"a.tmx": tmx(*({"fr": en, "en": fr} for en, fr in PAIRS))},
    ],
)
def test_reversed_languages_are_refused(tmp_path, files):
    with pytest.raises(CotextError, match=r"a\.\w+: does not read as en"):
        texts(tmp_path, files)
