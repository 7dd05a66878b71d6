import tomllib

import pytest
from click.testing import CliRunner

import cotext
from cotext.cards.unmapped_headings import UnmappedHeading, as_toml
from cotext.commands.cli import main

SECTIONS = [
    (
        "We counted the bees in {n} hives during the summer of 2019.",
        "Nous avons compté les abeilles de {n} ruches pendant l'été 2019.",
    ),
    (
        "The colonies lost {n}% of their workers after 14 days of rain.",
        "Les colonies ont perdu {n} % de leurs ouvrières après 14 jours de pluie.",
    ),
]
LABELS = [
    [("METHODS", "RUCHER"), ("SWARMING", "ESSAIMAGE")],
    [("METHODS", "Rucher"), ("RESULTS", "RÉSULTATS")],
    [("METHODS", "RUCHER"), ("RESULTS", "RÉSULTATS")],
]


def citation(number, labels):
    english, french = (
        "".join(
            f'<AbstractText Label="{label[side]}">{texts[side].format(n=number)}</AbstractText>'
            for label, texts in zip(labels, SECTIONS, strict=True)
        )
        for side in (0, 1)
    )
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID>"
        f"<Article><Abstract>{english}</Abstract></Article>"
        f'<OtherAbstract Type="Publisher" Language="fre">{french}</OtherAbstract>'
        "</MedlineCitation></PubmedArticle>"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("headings")
    citations = "".join(citation(number, labels) for number, labels in enumerate(LABELS, 21))
    (folder / "in.xml").write_text(f"<PubmedArticleSet>{citations}</PubmedArticleSet>", "utf-8")
    cotext.build("abstracts", folder / "in.xml", output=folder / "R", langs="en,fr", workers=1)
    return folder


def test_unmapped_headings_are_counted_most_frequent_first(folder):
    found = cotext.headings(folder / "R")
    assert [(each.heading, each.langs, each.sections, each.suggestion) for each in found] == [
        ("RUCHER", ("fr",), 3, "MaM"),
        ("ESSAIMAGE", ("fr",), 1, None),
        ("SWARMING", ("en",), 1, None),
    ]
    assert found[0].example.startswith("Nous avons compté")


def test_a_recipe_takes_the_output(folder):
    printed = CliRunner().invoke(main, ["headings", str(folder / "R")]).stdout
    recipe = folder / "recipe.toml"
    recipe.write_text('extends = "abstracts"\n' + printed.replace('"ABS"', '"RES"'), "utf-8")
    built = cotext.build(recipe, folder / "in.xml", output=folder / "S", langs="en,fr", workers=1)
    assert built.table("en-fr")["section"].to_pylist() == ["MaM", "RES"] * 3
    assert cotext.headings(folder / "S") == []


@pytest.mark.parametrize(
    "text", ['a" = "RES"\n[other]', "back\\slash", "\x1b[2J\x7f\u2028", "结果"]
)
def test_corpus_text_stays_text(text):
    printed = as_toml([UnmappedHeading(text, ("en",), 1, 1, text, "CON")])
    assert tomllib.loads(printed) == {"abstracts": {"headings": {text: "CON"}}}
    assert all(line.isprintable() for line in printed.split("\n"))


def test_a_folder_that_is_no_release_is_named(tmp_path):
    result = CliRunner().invoke(main, ["headings", str(tmp_path)])
    assert result.exit_code == 1
    assert "not a cotext release" in result.stderr
