import os
import time

import pytest
from click.testing import CliRunner

import cotext
from cotext.cache import cached, key_of, own_lease
from cotext.commands.cli import main


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def aged(folder, days):
    os.utime(folder, (time.time() - days * 86_400,) * 2)
    return folder


def entry(name, stage="parsed"):
    return cached(stage, key_of(name), lambda folder: (folder / "rows").write_text("x" * 5000))


def test_old_entries_go_and_downloads_only_when_asked():
    old, recent = aged(entry("old"), 40), aged(entry("recent"), 2)
    download = aged(entry("file", "downloads"), 40)
    printed = CliRunner().invoke(main, ["cache", "--prune", "--older-than", "30"]).stdout
    assert printed.startswith("removed 1 entries, 5.") and "kB  downloads" in printed
    assert [each.exists() for each in (old, recent, download)] == [False, True, True]
    cotext.prune_cache(downloads=True)
    assert not cotext.cache_usage()


def test_what_a_running_build_has_used_stays(root):
    used, _ = aged(entry("used"), 9), aged(entry("unused"), 9)
    (abandoned := root / ".unfinished-abcd1234").mkdir()
    aged(abandoned, 9)
    aged(own_lease(root, os.getpid() + 1), 2)
    entry("used")
    time.sleep(0.02)  # so that its lease alone protects it
    cotext.prune_cache()
    assert [each.folder for each in cotext.cache_usage()] == [used]


def test_nothing_else_in_the_folder_is_removed(root, tmp_path):
    mine = [root / "thesis.tex", root / "photos" / key_of(1) / "a.jpg", entry("a") / "notes.txt"]
    for file in mine:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("Mine.")
        aged(file.parent, 9)
    aged(entry("b", "moved"), 9).parent.rename(tmp_path / "elsewhere")
    (root / "moved").symlink_to(tmp_path / "elsewhere")
    assert not cotext.prune_cache(downloads=True)
    assert all(file.exists() for file in mine) and any((tmp_path / "elsewhere").iterdir())
