import pytest

import cotext
from cotext import CotextError
from cotext.corpora.recipe import BUILT_IN, load_recipe, portable
from tests.raw_files import build, contents, pairs, pubmed, record, rows, sentences, write

SOURCE = '[[abstracts.sources]]\nname = "mine"\n'


@pytest.mark.parametrize("file", sorted(BUILT_IN.glob("*.toml")), ids=lambda file: file.stem)
def test_built_in_recipes_load(file):
    assert load_recipe(file).name == file.stem


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"sede = 1\n{SOURCE}", "unknown field `sede`"),
        (f"[abstracts]\nmin_scor = 0.1\n{SOURCE}", "unknown field `min_scor`"),
        (f'{SOURCE}licence = "mit"', r"unknown field `licence` - at `abstracts.sources\[0\]`"),
        (f'{SOURCE}split = "test-set"', "split"),
        (f'{SOURCE}format = "pubmd"', "format is none of pubmed"),
        (f'{SOURCE}encoding = "klingon"', "no encoding is called 'klingon'"),
        (f'{SOURCE}paths = ["other*.xml"]', r"no file .* matches other\*.xml"),
        (SOURCE * 2, "two sources are named 'mine'"),
        (f"format_version = 2\n{SOURCE}", "needs a newer version"),
        ('extends = "mine.toml"', "extends itself"),
        ("name = ", "mine.toml: not TOML"),
        ('extends = "abstracts"\nabstracts.headings = {Aim = "AIM"}', "AIM"),
    ],
)
def test_mistakes_are_errors(tmp_path, text, message):
    recipe = write(tmp_path, {"mine.toml": text}) / "mine.toml"
    with pytest.raises(CotextError, match=message):
        build(tmp_path, {"a.xml": pubmed(record(1))}, recipe)


@pytest.mark.parametrize("langs", [None, "en", "en,en", "en,fr,fr", "en,french?"])
def test_bad_langs(tmp_path, langs):
    with pytest.raises(CotextError, match="langs"):
        build(tmp_path, {"a.xml": pubmed(record(1))}, langs=langs)


def test_overrides_map_an_unknown_heading(tmp_path):
    labels = ["METHODS", "ZEBRAS SEEN", "CONCLUSION"], ["Méthodes", "Zèbres vus", "Conclusion"]
    files = {"a.xml": pubmed(record(1, labels=labels))}
    assert rows(build(tmp_path, files))[1]["section_origin"] == "unmapped"
    text = '\ufeffextends = "abstracts"\r\n[abstracts.headings]\r\n"Zebras seen" = "RES"\r\n'
    row = rows(build(tmp_path, files, write(tmp_path, {"r.toml": text}) / "r.toml"))[1]
    assert (row["section"], row["section_origin"]) == ("RES", "counterpart")


def test_a_recipe_finds_its_own_files_and_leaves_no_local_path(tmp_path):
    write(tmp_path, {"raw/a.xml": pubmed(record(1)), "raw/b.xml": pubmed(record(2))})
    text = (
        f'[[abstracts.sources]]\nname = "held"\nsplit = "test.b"\n'
        f'paths = ["{tmp_path}/raw/b.xml"]\n'
        f'{SOURCE}paths = ["raw/*.xml"]'
    )
    recipe = write(tmp_path, {"mine.toml": text}) / "mine.toml"
    release = cotext.build(recipe, langs="en,fr", output=tmp_path / "release")
    assert (pairs(release, "train"), pairs(release, "test.b")) == (sentences(1), sentences(2))
    assert release.manifest.sources["mine"].counts["documents"].read == 1
    assert not any(tmp_path.name.encode() in data for data in contents(release.folder).values())


def test_secrets_in_an_address_stay_out_of_the_manifest(tmp_path):
    text = SOURCE + 'downloads = [{url = "https://me:pw@host.invalid/a.xml?dl=1&api_key=K"}]'
    recipe = portable(load_recipe(write(tmp_path, {"r.toml": text}) / "r.toml"))
    (download,) = recipe["abstracts"]["sources"][0]["downloads"]
    assert download["url"] == "https://host.invalid/a.xml?dl=1&"
