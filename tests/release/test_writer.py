import json
from pathlib import Path

import pyarrow as pa
import pytest

import cotext
from cotext import CotextError
from cotext.cards.uploads import recipe_alone
from cotext.release.shards import RowDigest
from cotext.release.writer import writing_release
from tests.raw_files import build, contents, pairs, pubmed, record, sentences, shards_in_card, write

OLD, NEW = {"a.xml": pubmed(record(1), record(3))}, {"a.xml": pubmed(record(2))}


def test_a_rebuild_leaves_the_new_files_and_those_of_others(tmp_path):
    folder = build(tmp_path, OLD, test=1).folder
    mine = {"notes.txt": b"Mine.", "data/en-fr/mine.parquet": b"Mine too."}
    write(folder, mine)
    build(tmp_path, NEW)
    assert contents(folder) == contents(build(tmp_path / "clean", NEW).folder) | mine


@pytest.mark.parametrize("name", ["README.md", "manifest.json", "report.html"])
def test_a_file_of_others_is_never_replaced(tmp_path, name):
    write(tmp_path / "release", {name: "Mine."})
    with pytest.raises(CotextError, match=name):
        build(tmp_path, NEW)
    assert contents(tmp_path / "release") == {name: b"Mine."}


def test_an_edited_card_is_never_replaced(tmp_path):
    folder = write(build(tmp_path, OLD).folder, {"README.md": "My own words."})
    with pytest.raises(CotextError, match=r"README\.md: was edited"):
        build(tmp_path, NEW)
    (folder / "README.md").unlink()
    assert pairs(build(tmp_path, NEW)) == sentences(2)


def test_a_manifest_cannot_have_files_outside_deleted(tmp_path):
    folder = build(tmp_path, OLD).folder
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["configs"]["en-fr"]["splits"]["train"][0]["path"] = "../raw/a.xml"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(CotextError, match="not the manifest"):
        build(tmp_path, NEW)
    assert (tmp_path / "raw" / "a.xml").exists()


def test_a_later_format_is_refused_by_name(tmp_path):
    write(tmp_path, {"manifest.json": '{"format_version": 99}', "README.md": ""})
    with pytest.raises(CotextError, match="format 99 needs a newer version"):
        cotext.open_release(tmp_path)


def test_a_second_writer_is_turned_away(tmp_path):
    with writing_release(tmp_path / "release"), pytest.raises(CotextError, match="another cotext"):
        build(tmp_path, NEW)


@pytest.mark.parametrize("had_release", [True, False])
def test_a_full_disk_at_any_move_leaves_a_whole_release_or_none(tmp_path, monkeypatch, had_release):
    clean = contents(build(tmp_path / "clean", NEW).folder)
    replace, interrupted = Path.replace, 0
    while True:
        place = tmp_path / str(interrupted)
        if had_release:
            build(place, OLD)
        moves = iter(range(interrupted, -1, -1))

        def failing(source, target, moves=moves):
            if not next(moves):
                raise OSError(28, "No space left on device")
            return replace(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", failing)
            try:
                build(place, NEW)
                break
            except OSError:
                interrupted += 1
        if had_release:
            survivor = cotext.open_release(place / "release")
            assert pairs(survivor) in (sentences(1) + sentences(3), sentences(2))
            assert all((survivor.folder / n).exists() for n in shards_in_card(survivor.folder))
        else:
            assert not (place / "release" / "README.md").exists()
        assert contents(build(place, NEW).folder) == clean
    assert interrupted > len(clean)


def digest(*batches):
    rows = RowDigest()
    for batch in batches:
        rows.update(batch)
    return rows.hexdigest()


def test_the_digest_of_rows_is_of_their_values_alone():
    def batch(texts):
        return pa.record_batch({"x": pa.array([[{"en": text}] for text in texts])})

    whole = batch(["ab", None, "c", ""])
    assert digest(whole) == digest(whole[:1], whole[1:3], whole[3:])
    others = [["a", None, "bc", ""], ["ab", "", "c", None], ["ab", None, "d", ""]]
    assert len({digest(whole), *(digest(batch(texts)) for texts in others)}) == 4


def test_building_in_a_published_folder_keeps_its_recipe(tmp_path):
    published = write(
        tmp_path / "release", recipe_alone(build(tmp_path / "first", OLD), "a/b", False)
    )
    build(tmp_path, NEW)
    assert (published / "recipe.toml").exists()
