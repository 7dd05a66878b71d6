import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import cotext
from cotext import cache
from cotext.cache import RECORD, cached, code_version, file_digest, is_intact
from tests.raw_files import contents, write

CONTENTS = {"small": b"s" * 100, "folder/large": b"l" * (1 << 20)}


def overwrite(file):
    """With as many bytes, and under the old date, as `cp -p` would."""
    status = file.stat()
    file.write_bytes(b"?" * status.st_size)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


DAMAGE = {
    "lost": lambda file: file.unlink(),
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "overwritten": overwrite,
}


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "cache"))


def fill(folder):
    (folder / "folder").mkdir()
    for name, content in CONTENTS.items():
        (folder / name).write_bytes(content)


def never(*_):
    raise AssertionError("this work was done already")


def held_by(entry):
    return {name: (entry / name).read_bytes() for name in CONTENTS}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", [*CONTENTS, RECORD])
def test_a_damaged_entry_is_made_again(name, damage):
    entry = cached("stage", "key", fill)
    while (entry / name).stat().st_ctime_ns == ticked(entry.parent / "clock"):
        pass  # timestamps move in steps of some milliseconds
    DAMAGE[damage](entry / name)
    assert not is_intact(entry)
    assert held_by(cached("stage", "key", fill)) == CONTENTS
    assert cached("stage", "key", never) == entry
    assert not list(entry.parent.glob(".unfinished-*"))


def ticked(file):
    file.touch()
    return file.stat().st_ctime_ns


@pytest.mark.parametrize("leave", [os.mkdir, lambda path: path.write_text("A file.")])
def test_what_else_stands_in_the_place_of_an_entry(leave):
    entry = cached("stage", "key", fill)
    shutil.rmtree(entry)
    leave(entry)
    assert held_by(cached("stage", "key", fill)) == CONTENTS


def test_a_large_file_is_read_once_after_a_copy_and_not_otherwise(tmp_path, monkeypatch):
    entry, read, checksum = cached("stage", "key", fill), [], cache._checksum
    monkeypatch.setattr(cache, "_checksum", lambda file: read.append(file.name) or checksum(file))
    assert is_intact(entry)
    assert "large" not in read
    copy = shutil.copytree(entry, tmp_path / "copy")
    os.utime(copy / "folder" / "large", (0, 0))
    assert is_intact(copy) and is_intact(copy)
    assert read.count("large") == 1


def test_a_mended_entry_is_not_replaced_under_its_reader():
    (cached("stage", "key", fill) / "small").unlink()
    together = threading.Barrier(8)

    def mend(_):
        entry = cached("stage", "key", lambda folder: (fill(folder), together.wait(30)))
        return entry.stat().st_ino, held_by(entry) == CONTENTS

    with ThreadPoolExecutor(8) as threads:
        ((_, is_right),) = set(threads.map(mend, range(8)))
    assert is_right


def test_a_remembered_digest(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_REMEMBERED_DIGEST_BYTES", 0)
    file = write(tmp_path, {"a.txt": "Text."}) / "a.txt"
    digest = file_digest(file)
    overwrite(*(tmp_path / "cache").glob("digests/*/sha256"))
    assert file_digest(file) == digest


def test_a_build_gives_the_same_bytes_from_a_damaged_cache(tmp_path):
    def build(name):
        return contents(cotext.build("sample", output=tmp_path / name).folder)

    clean = build("clean")
    entries = sorted((tmp_path / "cache").glob("*/[!.]*"))
    assert {"parsed", "aligned", "lexicons"} <= {entry.parent.name for entry in entries}
    for number, entry in enumerate(entries):
        largest = max(entry.glob("[!.]*"), key=lambda file: file.stat().st_size)
        list(DAMAGE.values())[number % 3](largest)
    assert build("again") == clean


@pytest.fixture
def version_of(tmp_path, monkeypatch):
    """The version of `top` in an invented package, once `changes` are written into it."""
    files = {
        "top/__init__.py": "from cotext.middle.deep import name",
        "middle/deep.py": "from cotext import (\n    other,\n    single,\n)",
        "middle/tables/en.toml": "a = 1",
        "middle/recipes/mine.toml": "a = 1",
        "single.py": "import_module('cotext.by_string.stages')",
        "by_string/stages.py": "",
        "unrelated/cards.py": "import cotext.top",
    }
    monkeypatch.setattr(cache, "_PACKAGE", write(tmp_path / "package", files))

    def version_of(changes):
        write(tmp_path / "package", changes)
        return code_version.__wrapped__("cotext.top.anything")

    return version_of


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("top/new/module.py", True),
        ("middle/tables/en.toml", True),
        ("by_string/stages.py", True),
        ("middle/recipes/__init__.py", True),
        ("middle/recipes/mine.toml", False),
        ("middle/__pycache__/deep.nbi", False),
        ("unrelated/cards.py", False),
    ],
)
def test_the_version_follows_all_the_code_that_is_reached(version_of, name, counts):
    assert (version_of({}) != version_of({name: "changed = 1"})) == counts


def test_the_version_follows_the_required_libraries(version_of, monkeypatch):
    before, installed = version_of({}), cache.version
    for library, counts in {"lxml": True, "tqdm": False, "matplotlib": False}.items():
        monkeypatch.setattr(
            cache, "version", lambda n, new=library: installed(n) * (1 + (n == new))
        )
        assert (version_of({}) != before) == counts


def test_code_that_is_not_found_is_an_error():
    with pytest.raises(RuntimeError, match=r"no source code of cotext\.moved\.away"):
        code_version("cotext.moved.away")
