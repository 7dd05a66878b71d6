import gzip
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from cotext import CotextError
from cotext.files import OUTPUT_RECORD, locking, replacing, writing_outputs, written_by_cotext


def write(*paths, content=b"new\n", force=False):
    with writing_outputs(paths, force) as streams:
        for stream in streams:
            stream.write(content)


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def test_an_output_may_be_written_again_until_the_user_edits_it(tmp_path):
    file = tmp_path / "out" / "corpus.en"
    write(file, content=b"old\n")
    write(file)
    assert written_by_cotext(file)
    assert names(file.parent) == [OUTPUT_RECORD, "corpus.en"]
    file.write_bytes(b"NEW\n")
    assert not written_by_cotext(file)
    with pytest.raises(CotextError, match="changed since cotext wrote it"):
        write(file)
    write(file, force=True)
    assert file.read_bytes() == b"new\n"


def test_a_file_of_the_user_is_refused_before_any_work(tmp_path):
    (tmp_path / "b").write_text("mine")
    with pytest.raises(CotextError, match=r"b: cotext did not write it.*--force"):
        writing_outputs([tmp_path / "a", tmp_path / "b"]).__enter__()
    assert names(tmp_path) == ["b"]


def test_a_file_that_appears_during_the_work_is_spared(tmp_path):
    with pytest.raises(CotextError, match="did not write"), writing_outputs([tmp_path / "a"]):
        (tmp_path / "a").write_text("mine")
    assert (tmp_path / "a").read_text() == "mine"


def test_a_failure_leaves_the_old_pair(tmp_path):
    pair = [tmp_path / "a", tmp_path / "b"]
    write(*pair, content=b"old\n")
    with pytest.raises(TypeError):
        write(*pair, content=None)
    assert [file.read_bytes() for file in pair] == [b"old\n"] * 2
    assert names(tmp_path) == [OUTPUT_RECORD, "a", "b"]
    assert all(map(written_by_cotext, pair))


def test_a_link_stays_and_its_target_is_guarded(tmp_path):
    link, target = tmp_path / "link", tmp_path / "elsewhere" / "target"
    link.symlink_to(target)
    write(link)
    assert link.is_symlink() and written_by_cotext(target) and written_by_cotext(link)
    target.write_text("mine")
    with pytest.raises(CotextError, match="changed"):
        write(link)


def test_pipes_and_descriptors_are_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.gz")
    with ThreadPoolExecutor() as threads:
        read = threads.submit(pipe.read_bytes)
        write(pipe)
        assert gzip.decompress(read.result()) == b"new\n"
    (log := tmp_path / "log").write_bytes(b"old\n")
    with log.open("ab") as opened:
        write(type(log)(f"/dev/fd/{opened.fileno()}"))
    assert log.read_bytes() == b"old\nnew\n"
    assert names(tmp_path) == ["log", "pipe.gz"]


def test_outputs_written_side_by_side_are_all_recorded(tmp_path):
    files = [tmp_path / str(number) for number in range(6)]
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(write, files))
    assert all(map(written_by_cotext, files))


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (file := tmp_path / "file").touch(mode=0o600)
    with replacing(file) as unfinished:
        unfinished.write_text("new")
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_locked_folder_turns_others_away_and_goes_if_it_stays_empty(tmp_path):
    folder = tmp_path / "run"
    with locking(folder), pytest.raises(CotextError, match="another cotext is training in"):
        locking(folder, "training in").__enter__()
    assert not folder.exists()
