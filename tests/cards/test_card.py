import os
import re
import subprocess
import sys

import lxml.html
import pytest
import yaml
from markdown_it import MarkdownIt

from tests.small_releases import pair, write_release


def card_of(folder, *pairs, **options):
    write_release(folder, {"en-fr": {"train": pairs or [pair("a", 0)]}}, **options)
    _, header, body = (folder / "README.md").read_text().split("---\n", 2)
    return yaml.safe_load(header), body


def rendered(body):
    return lxml.html.fromstring(MarkdownIt().enable(["table", "strikethrough"]).render(body))


def test_the_example_runs(tmp_path, hub):
    _, body = card_of(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", body, re.DOTALL)
    printed = subprocess.check_output(
        [sys.executable, "-c", example], cwd=tmp_path, env=os.environ | hub.environment, text=True
    )
    assert "{'en': 'Sentence 0 of a.', 'fr': 'Phrase 0 de a.'}" in printed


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
    plain = rendered(card_of(tmp_path / "plain", description="a", source={"terms": "a"})[1])
    row = pair("a", 0, license=text)
    _, body = card_of(tmp_path / "odd", row, description=text, source={"terms": text})
    page = rendered(body)
    assert [each.tag for each in page.iter()] == [each.tag for each in plain.iter()]
    assert page.text_content().count(" ".join(text.split())) == 3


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
