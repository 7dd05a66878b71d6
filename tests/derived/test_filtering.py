import pyarrow as pa
import pyarrow.compute as pc
import pytest
from click.testing import CliRunner

import cotext
from cotext.cards.pages import commit_with_pages
from cotext.commands.cli import main
from cotext.release.derive import deriving
from cotext.release.filters.functions import numbers_agree
from cotext.release.manifest import Tally
from tests.raw_files import build, pubmed, record, write
from tests.small_releases import about, files_of, line, nested, pair, row, write_release

PAIRS = [
    pair("a", 0, "We saw 1,200 children.", "Nous avons vu 1 200 enfants.", score=0.9),
    pair("a", 1, "Of them, 12 died.", "Parmi eux, 21 sont morts.", score=0.5),
    pair("b", 0, "Yes.", "Oui, et bien plus encore.", section="CON", heading={"en": "End"}),
    pair("c", 0, "Asthma is common.", "L'asthme est courant.", score=1.0),
]
HELD_OUT = pair("t", 0, score=0.1)


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    documents = [nested(*PAIRS[:2]), nested(PAIRS[2]), nested(PAIRS[3])]
    articles = [
        about("a", year=2021, subjects=["Asthma"]),
        about("b", year=2010),
        about("c"),
        about("m", year=1),
    ]
    configs = {
        "en-fr": {"train": PAIRS, "test": [HELD_OUT]},
        "en-fr-documents": {"train": documents, "test": [nested(HELD_OUT)]},
        "en-monolingual": {"train": [row("m", 0, text="Alone.")]},
        "metadata": {"train": articles, "test": [about("t")]},
    }
    return write_release(tmp_path_factory.mktemp("filter"), configs).folder


def ids(release, config, split="train"):
    is_there = (config, split) in release.manifest.row_counts
    return release.table(config, split)["id"].to_pylist() if is_there else []


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("score >= 0.9", "a:0 c:0 m:0"),
        ("not score >= 0.9", "a:1 m:0"),
        ("score is None or 0.5 < score < 1", "a:0 b:0 m:0"),
        ("score in [0.9, None]", "a:0 b:0 m:0"),
        ("score not in [0.9]", "a:1 c:0 m:0"),
        ("year >= 2020 and score > 0.6", "a:0"),
        ("not (year < 2020 or score < 0.6)", "a:0"),
        ("year >= 2020 or score > 0.95", "a:0 a:1 c:0 m:0"),
        ("year == None", "c:0"),
        ("'Asthma' in subjects or 'Asthma' in en", "a:0 a:1 c:0"),
        ("section not in ('RES', 'INT')\n  and heading.en == 'End'", "b:0"),
        ("length(translation['fr']) / length(en) > 2", "b:0 m:0"),
        ("length_ratio() < 2 and numbers_agree()", "a:0 c:0 m:0"),
        ("words(en) - 1 == 3", "a:0 a:1"),
        (r"matches(fr, '(?i)^oui\\b') or -position < 0", "a:1 b:0 m:0"),
    ],
)
def test_the_rows_that_an_expression_keeps(parent, tmp_path, where, kept):
    child = cotext.filter(parent, where=where, output=tmp_path)
    assert ids(child, "en-fr") + ids(child, "en-monolingual") == kept.split()
    assert ids(child, "en-fr", "test") == ["t:0"]


def test_everything_follows_and_the_result_verifies(parent, tmp_path):
    arguments = ["filter", parent, "--where", "score > 0.6", "--where", "True", "-o", tmp_path]
    result = CliRunner().invoke(main, [*map(str, arguments), "--held-out"])
    assert "en-fr train: kept 2 of 4 (1 went because a value is null)" in result.stderr
    cotext.verify(tmp_path)
    child = cotext.open_release(tmp_path)
    assert list(child.config("en-fr").splits) == ["train"]
    assert ids(child, "en-fr-documents") == ["a", "c"]
    assert child.table("metadata")["group_id"].to_pylist() == ["a", "c", "m"]
    assert child.manifest.sources["made-up"].counts["pairs"] == Tally(5, 2, {"filtered out": 3})


def test_a_step_of_ones_own_gives_the_same_release(parent, tmp_path):
    with deriving(parent, tmp_path / "own") as child:
        batches = child.parent.batches("en-fr", "train")
        child.replace("en-fr", "train", (b.filter(pc.field("score") > 0.6) for b in batches))
        own = commit_with_pages(child.writer, child.finish("score filter"))
    assert own.digest == cotext.filter(parent, where="score > 0.6", output=tmp_path / "x").digest


def test_a_recipe_holds_the_same_expression(tmp_path):
    files, source = {"a.xml": pubmed(record(1), record(2))}, '[[abstracts.sources]]\nname = "a"'
    where = "position != 1"
    recipes = {"plain.toml": source, "where.toml": f'where = "{where}"\n{source}'}
    plain, built = (
        build(tmp_path / name, files, write(tmp_path, recipes) / f"{name}.toml")
        for name in ("plain", "where")
    )
    assert built.table("en-fr")["position"].to_pylist() == [0, 2, 0, 2]
    assert built.digest == cotext.filter(plain, where=where, output=tmp_path / "child").digest
    assert not built.manifest.derivations


def test_a_removed_pair_is_nobodys_context(tmp_path):
    first, rude = line("f", 0), line("f", 1, "Damn it.")
    built = [first, rude | line("f", 1, "Damn it.", context=[first]), line("g", 0)]
    built.append(line("f", 2, context=[first, rude]))
    completed = [*built[:2], line("g", 0, context=[rude, first], origin="random"), built[3]]
    write_release(tmp_path, {"en-ru": {"train": built}, "en-ru-random": {"train": completed}})
    child = cotext.filter(tmp_path, where="'Damn' not in en", output=tmp_path)
    cotext.verify(tmp_path)
    assert child.table("ru-en-random")["context_ids"].to_pylist() == [[], ["f:0"], []]
    assert "Damn it" not in str(child.table("en-ru").to_pylist())


def test_a_removed_sentence_is_in_no_monolingual_window(tmp_path):
    texts = ["Раз.", "Чёрт.", "Два.", "Три.", "Да.", "Нет.", "Так."]
    windows = [row("f", n, text=texts[n], context=texts[n - 3 : n]) for n in range(3, 7)]
    write_release(tmp_path, {"ru-monolingual": {"train": windows}})
    child = cotext.filter(tmp_path, where="'Чёрт' not in ru", output=tmp_path)
    assert ids(child, "ru-monolingual") == ["f:5", "f:6"]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("scor > 0.9", "called 'scor' .did you mean score"),
        ("section == RES", "called 'RES' .text goes in quotes"),
        ("length(heading.de) > 1", "called 'de'"),
        ("section = 'RES'", "is not an expression"),
        ("score > 1) or (True", "is not an expression"),
        ("", "is not an expression"),
        ("(" * 500 + "1" + ")" * 500, "is not an expression"),
        ("score" + " + 1" * 900 + " > 1", "nested too deeply"),
        ("score", "is not true or false"),
        ("score > '0.9'", "cannot be computed|wrong type"),
        ("pmid in [1]", "wrong type"),
        ("year > 1" + "0" * 30, "wrong type"),
        ("length(en, fr) > 1", "too many or too few"),
        ("matches(en, '(')", "cannot be computed"),
        ("score > 0.1 & position > 1", "is not allowed"),
        ("open('notes.txt')", "`open` is not one of the functions"),
        ("en.lower() == 'a'", "is not one of the functions"),
        ("en.__class__ == 1", "called '__class__'"),
        ("[x for x in en]", "is not allowed"),
        ("section == 'Results'", "keeps no pair"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_named_and_change_nothing(parent, where, message):
    before = files_of(parent)
    with pytest.raises(cotext.CotextError, match=message):
        cotext.filter(parent, where=where, output=parent)
    assert files_of(parent) == before


def test_numbers_agree_whatever_their_order_and_separators():
    table = [
        ("1,200,000.5 in 3", "3 : 1 200 000,5", True),
        ("p < .05", "p < 0,05", True),
        ("In 2019 120 died", "En 2019, 120 morts", True),
        ("12 cases", "١٢ ", True),
        ("12", "１２例", True),
        ("none", "", True),
        ("12", "21", False),
        ("1, 2", "12", False),
        ("5 and 5", "5", False),
        ("0 cases", "aucun cas", False),
        ("1 and 3", "2 et 2", False),
        ("1", None, None),
    ]
    one, other, expected = zip(*table, strict=True)
    assert numbers_agree(pa.array(one), pa.array(other)).to_pylist() == list(expected)
