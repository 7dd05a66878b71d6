import pytest

import cotext
from cotext.errors import CotextError
from tests.raw_files import rows
from tests.subtitle_files import build, contrastive_set, english, numbered_tsv


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    files = {
        "a.tsv": numbered_tsv([5]) + "e\t0\t_eos a _eos b_eos\t_eos\n",
        "deixis_dev.json": contrastive_set("Go _eos Now", "Иди _eos Ну", "Иди _eos Ой"),
    }
    return build(tmp_path_factory.mktemp("export"), files, 'completions = ["partial-copy"]')


def exported(release, folder, config, format="eos", **options):
    files = cotext.export(
        release.folder, output=folder / "x", config=config, format=format, **options
    )
    return {file.suffix[1:]: file.read_text("utf-8").splitlines() for file in files}


def test_the_row_stands_in_its_slot_and_no_text_becomes_a_separator(release, tmp_path):
    lines = exported(release, tmp_path, "en-ru-partial-copy")
    assert {line.count("_eos") for line in lines["en"] + lines["ru"]} == {3}
    for row, line in zip(rows(release, "en-ru-partial-copy"), lines["en"], strict=True):
        window = [text.replace("_ eos", "_eos") for text in line.split(" _eos ")]
        assert window.pop(row["slot"]) == row["translation"]["en"]
        assert window == english(row["context"])


def test_real_context_may_be_short_and_moses_has_none(release, tmp_path):
    assert exported(release, tmp_path, "en-ru")["en"][1] == "line 0 of d0 _eos line 1 of d0"
    assert exported(release, tmp_path, "en-ru", "moses")["en"][1] == "line 1 of d0"


def test_monolingual_windows(release, tmp_path):
    first, _ = exported(release, tmp_path, "ru-monolingual")["ru"]
    assert first == " _eos ".join(f"строка {n} из d0" for n in range(4))


def test_a_contrastive_example_takes_a_line_a_candidate(release, tmp_path):
    assert exported(release, tmp_path, "en-ru-contrastive", split="validation.deixis") == {
        "en": ["Go _eos Now"] * 2,
        "ru": ["Иди _eos Ну", "Иди _eos Ой"],
    }


def test_subtitles_have_no_tags(release, tmp_path):
    with pytest.raises(CotextError, match="use moses or eos or chat"):
        exported(release, tmp_path, "en-ru", "tagged")
