import io
import json
import re
from contextlib import chdir, redirect_stdout

import lxml.html
import pytest
import yaml
from markdown_it import MarkdownIt

import cotext
from tests.small_releases import line, pair, write_release


def card_of(folder, *pairs, **options):
    write_release(folder, {"en-fr": {"train": pairs or [pair("a", 0)]}}, **options)
    _, header, body = (folder / "README.md").read_text().split("---\n", 2)
    return yaml.safe_load(header), body


def rendered(body):
    return lxml.html.fromstring(MarkdownIt().enable(["table", "strikethrough"]).render(body))


def printed_by(snippets, folder):
    import datasets

    with chdir(folder), redirect_stdout(io.StringIO()) as printed:
        datasets.config.USE_PARQUET_EXPORT = False
        for snippet in snippets:
            exec(snippet, {})
    return printed.getvalue().splitlines()


@pytest.mark.parametrize("is_published", [False, True])
def test_each_snippet_runs_when_pasted(tmp_path, hub, is_published):
    others = [line("g", 0), line("g", 1)]
    shuffled = line("f", 0, context=others, origin="random", slot=1)
    configs = {
        "en-fr": {"train": [pair("a", 0, domain="M", corpus="MED")]},
        "en-ru": {"train": [line("f", 0), *others]},
        "en-ru-partial-copy": {"train": [shuffled, *others]},
    }
    folder = write_release(tmp_path / "release", configs).folder
    card = (folder / "README.md").read_text()
    if is_published:
        hub.call(cotext.publish, folder, "lab/corpus")
        card, folder = hub.repositories["lab/corpus"].files()["README.md"].decode(), tmp_path
    snippets = re.findall(r"```python\n(.*?)```", card, re.DOTALL)
    row, tagged, window = hub.call(printed_by, snippets, folder)
    assert "{'en': 'Sentence 0 of a.', 'fr': 'Phrase 0 de a.'}" in row
    assert tagged == "<M> <MED> <RES> Sentence 0 of a."
    assert window == "Line 0 of g. _eos Line 0 of f. _eos Line 1 of g."


def test_the_size_is_counted_and_a_row_is_shown(tmp_path):
    pairs = [pair(f"d{n // 3}", n, "Two words", "Trois mots ici") for n in range(1000)]
    header, body = card_of(tmp_path, *pairs)
    assert header["size_categories"] == ["1K<n<10K"]
    assert "| en-fr | train | 334 | en 2,000; fr 3,000 |" in body
    assert json.loads(re.search(r"```json\n(.*?)```", body, re.DOTALL)[1])["id"] == "d166:500"


def test_the_makers_sections_are_added_or_replace_those_of_cotext(tmp_path):
    own = {"Funding": "A grant.\n\nThanks:\n- one\n- two", "citation": "@misc{ours,\n year={2027}}"}
    page = rendered(card_of(tmp_path, card=own)[1])
    headings = page.xpath("//h2/text()")
    assert headings.count("Citation") == headings.count("Funding") == 1
    assert page.xpath("//h2[.='Funding']/following::ul[1]/li/text()") == ["one", "two"]
    assert page.xpath("//h2[.='Citation']/following::code[1]/text()") == [own["citation"] + "\n"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> &amp; <img src=x>",
        "![a](http://example.org/a.png) **b** _c_ `d` ~~e~~ | f \\",
        "# One\n---\nconfigs: []\n```",
        "1. Not a list",
        "{{ 6 * 7 }}",
    ],
)
def test_text_from_a_recipe_or_a_file_stays_text(tmp_path, text):
    plain = rendered(
        card_of(tmp_path / "plain", description="a", source={"terms": "a"}, card={"a": "a"})[1]
    )
    row = pair("a", 0, text, license=text)
    _, body = card_of(
        tmp_path / "odd", row, description=text, source={"terms": text}, card={text: text}
    )
    page = rendered(body)
    assert [each.tag for each in page.iter()] == [each.tag for each in plain.iter()]
    prose = "".join(page.xpath("//text()[not(ancestor::pre)]"))
    assert prose.count(" ".join(text.split())) == 5


@pytest.mark.parametrize(
    ("licenses", "expected"),
    [(["cc-by-4.0"], "cc-by-4.0"), (["cc-by-4.0", None], "other"), (["mit", "cc0-1.0"], "other")],
)
def test_the_header_names_a_licence_only_if_every_row_has_it(tmp_path, licenses, expected):
    pairs = [pair("a", n, license=license) for n, license in enumerate(licenses)]
    assert card_of(tmp_path, *pairs)[0]["license"] == expected


@pytest.mark.parametrize(
    ("license", "expected"),
    [
        ("cc-by-nd-4.0", {"license": "cc-by-nd-4.0"}),
        ("cc-by-2.0", {"license": "cc-by-2.0"}),
        ("cc-by-nd-3.0", {"license": "other", "license_name": "by-source"}),
        ("cc-by-sa-2.0", {"license": "other", "license_name": "by-source"}),
    ],
)
def test_the_header_has_only_licence_values_that_the_hub_takes(tmp_path, license, expected):
    header, _ = card_of(tmp_path, pair("a", 0, license=license))
    assert {key: header[key] for key in header if key.startswith("license")} == expected


def test_sections_are_counted(tmp_path):
    pairs = [pair("a", n, section=tag) for n, tag in enumerate(["H1", "RES", "CON", "RES"])]
    assert "| made-up | 1 | 0 | 0 | 0 | 2 | 1 | 0 | 0 |" in card_of(tmp_path, *pairs)[1]
