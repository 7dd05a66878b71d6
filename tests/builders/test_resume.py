"""The same bytes whoever does the work, and however often it is interrupted."""

import os
import random
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from distributed import LocalCluster, WorkerPlugin

import cotext
from cotext.builders import executors
from cotext.builders.abstracts import stages
from tests.killed_builds import build, run_until_killed
from tests.raw_files import SAMPLE, contents, deletion, pairs, pubmed, record, shards_in_card, write


def files(first, last):
    numbers = {file: range(file * 10, file * 10 + 10) for file in range(first, last)}
    return {f"pubmed{file:02}.xml.gz": pubmed(*map(record, each)) for file, each in numbers.items()}


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    return write(tmp_path_factory.mktemp("raw"), files(0, 12))


@pytest.fixture(scope="module")
def clean(raw, tmp_path_factory):
    return contents(build(raw, tmp_path_factory.mktemp("clean") / "release").folder)


def test_two_workers(raw, clean, tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "_BYTES_WORTH_A_WORKER", 0)
    assert contents(build(raw, tmp_path / "release", workers=2).folder) == clean


def test_one_large_file_is_shared_among_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "_BYTES_WORTH_A_SHARE", 1)
    whole = contents(build(SAMPLE / "scielo.xml", tmp_path / "one").folder)
    assert contents(build(SAMPLE / "scielo.xml", tmp_path / "three", workers=3).folder) == whole
    assert len(list((tmp_path / "three-cache" / "parsed").iterdir())) == 3


def test_an_update_file_is_all_that_is_parsed_anew(tmp_path):
    raw = write(tmp_path / "raw", files(0, 3))
    build(raw, tmp_path / "release")
    parsed = tmp_path / "release-cache" / "parsed"
    before = {entry: entry.stat().st_ino for entry in parsed.iterdir()}
    write(raw, {"pubmed99.xml.gz": pubmed(record(1, text=500), deletion(2))})
    updated = contents(build(raw, tmp_path / "release").folder)
    after = {entry: entry.stat().st_ino for entry in parsed.iterdir()}
    assert len(after) == len(before) + 1
    assert before.items() <= after.items()
    assert updated == contents(build(raw, tmp_path / "anew").folder)


def test_a_dask_cluster_that_loses_a_worker(raw, clean, tmp_path):
    class DiesOnce(WorkerPlugin):
        def transition(self, key, start, finish, **details):
            if finish == "executing":
                with suppress(FileExistsError):
                    (tmp_path / "killed").touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        with cluster.get_client() as client:
            client.register_plugin(DiesOnce())
        release = build(raw, tmp_path / "release", scheduler=cluster.scheduler_address)
    assert (tmp_path / "killed").exists()
    assert contents(release.folder) == clean


def test_twenty_kills(raw, clean, tmp_path):
    old = write(tmp_path / "old", files(20, 22))
    old_pairs = pairs(build(old, tmp_path / "old-release"))
    new_pairs = pairs(build(raw, tmp_path / "new-release"))
    generator = random.Random(0)
    steps = run_until_killed(raw, shutil.copytree(tmp_path / "old-release", tmp_path / "all"), None)
    # Half of the kills fall among the last steps, where the release is replaced.
    moments = generator.sample(range(steps - 40), 10) + generator.sample(
        range(steps - 40, steps), 10
    )
    for moment in moments:
        output = tmp_path / f"release{moment}"
        shutil.copytree(tmp_path / "old-release", output)
        assert run_until_killed(raw, output, moment) is None
        survivor = cotext.open_release(output)
        assert pairs(survivor) in (old_pairs, new_pairs)
        assert all((output / name).exists() for name in shards_in_card(output))
        assert contents(build(raw, output).folder) == clean


def test_two_builds_into_one_folder(raw, clean, tmp_path):
    command = [
        sys.executable,
        "-m",
        "cotext",
        "build",
        "abstracts",
        raw,
        "-o",
        tmp_path / "release",
    ]
    command += ["--langs", "en,fr", "--dev", "5", "--test", "5"]
    environment = os.environ | {"COTEXT_CACHE": str(tmp_path / "cache")}
    builds = [subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) for _ in range(2)]
    errors = [each.communicate()[1] for each in builds]
    for each, error in zip(builds, errors, strict=True):
        assert each.returncode == 0 or b"another cotext is writing" in error
    assert contents(tmp_path / "release") == clean
