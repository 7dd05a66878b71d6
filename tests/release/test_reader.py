import pytest

import cotext
from tests.small_releases import files_of, line, nested, pair, write_release


def test_every_command_that_reads_a_release_takes_one_on_the_hub(hub, tmp_path):
    pairs = [pair("a", 0, heading={"en": "Oddities"}, section_origin="unmapped"), pair("b", 0)]
    configs = {"en-fr": {"train": pairs}, "en-fr-documents": {"train": list(map(nested, pairs))}}
    folder = write_release(tmp_path / "release", configs).folder
    repository = hub.create("lab/pairs", private=True, files=files_of(folder))
    repository.tags["v1"] = repository.sha()
    name = "hf:lab/pairs@v1"

    assert not hub.call(cotext.verify, name, against="hf://datasets/lab/pairs").rows
    assert [each.heading for each in hub.call(cotext.headings, name)] == ["Oddities"]
    english, _ = hub.call(cotext.export, name, config="fr-en", output=tmp_path / "x")
    assert english.read_text() == "Sentence 0 of a.\nSentence 0 of b.\n"
    child = hub.call(cotext.filter, name, where="doc_id == 'b'", output=tmp_path / "child")
    assert child.table("en-fr")["id"].to_pylist() == ["b:0"]
    assert not any(file.is_symlink() for file in child.folder.rglob("*"))
    with pytest.raises(cotext.CotextError, match="hf:lab/absent: could not be fetched"):
        hub.call(cotext.open_release, "hf:lab/absent")
    with pytest.raises(cotext.CotextError, match="is written hf:ORG/NAME"):
        hub.call(cotext.open_release, "hf:pairs")


def test_a_configs_languages_come_in_either_order(tmp_path):
    rows = {"train": [line("f", 0)]}
    release = write_release(tmp_path, {"en-ru": rows, "en-ru-random": rows})
    names = [release.config_name(name) for name in (None, "ru-en", "ru-en-random")]
    assert names == ["en-ru", "en-ru", "en-ru-random"]
    with pytest.raises(cotext.CotextError, match="no config 'ru-random', only en-ru, en-ru-random"):
        release.config("ru-random")
