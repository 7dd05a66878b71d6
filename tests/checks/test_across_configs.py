import pytest

import cotext
from tests.small_releases import about, pair, row, write_release


@pytest.mark.parametrize(
    ("metadata", "problem"),
    [
        ({"train": [about("a"), about("a"), about("b")]}, "repeated rows: 1"),
        ({"train": [about("a")]}, "without a row: 1, such as 'b'"),
        ({"train": [about("a")], "test": [about("b")]}, "no text in their split: 1"),
    ],
)
def test_metadata_must_describe_the_rows(tmp_path, metadata, problem):
    pairs = {"train": [pair("a", 0), pair("b", 0)]}
    write_release(tmp_path, {"en-fr": pairs, "metadata": metadata})
    with pytest.raises(cotext.CotextError, match=problem):
        cotext.verify(tmp_path)


@pytest.mark.parametrize(
    ("split", "problem"),
    [("train", "training rows from a held-out"), ("validation", "from a test article of en-fr")],
)
def test_an_article_has_one_split_in_every_language_pair(tmp_path, split, problem):
    spanish = row("a", 0, translation={"en": "Other words.", "es": "Otras palabras."})
    configs = {"en-fr": {"test": [pair("a", 0)]}, "en-es": {split: [spanish]}}
    write_release(tmp_path, configs, held_out={"abstracts": {"test": ["a"]}})
    with pytest.raises(cotext.CotextError, match=problem):
        cotext.verify(tmp_path)
