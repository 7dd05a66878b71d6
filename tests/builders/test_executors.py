"""What becomes of a failure on an executor that is not cotext's own."""

import logging
import os
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import dask
import pytest
from distributed import LocalCluster, SchedulerPlugin

import cotext
from cotext import CotextError
from cotext.builders.executors import start_workers
from tests.raw_files import contents, pubmed, record, write

CLUSTER = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}


def test_a_failure_cancels_the_queue():
    failed, done = threading.Event(), []
    calls = [partial(int, "no"), partial(failed.wait, 30), partial(done.append, 1)]
    with ThreadPoolExecutor(1) as threads, start_workers(executor=threads) as workers:
        with pytest.raises(ValueError, match="invalid literal"):
            workers.run("stage", calls, [1, 1, 1])
        failed.set()
    assert not done


def test_a_dead_worker_of_the_standard_pool_is_named():
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
        pytest.raises(CotextError, match="stage: a worker died"),
        start_workers(executor=pool) as workers,
    ):
        workers.run("stage", [partial(os._exit, 1)], [1])


def test_a_task_that_kills_dask_workers_is_named():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(**CLUSTER) as cluster,
        pytest.raises(CotextError, match="a worker died"),
        start_workers(scheduler=cluster.scheduler_address) as workers,
    ):
        workers.run("stage", [partial(os._exit, 1)], [1])


def test_a_lost_dask_scheduler_is_named():
    class ClosesAtWork(SchedulerPlugin):
        def update_graph(self, scheduler, **details):
            scheduler.loop.add_callback(scheduler.close)

    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        LocalCluster(**CLUSTER, processes=False, protocol="tcp://") as cluster,
        pytest.raises(CotextError, match="the scheduler went away"),
        start_workers(scheduler=cluster.scheduler_address) as workers,
    ):
        cluster.scheduler.add_plugin(ClosesAtWork())
        workers.run("stage", [partial(time.sleep, 2)], [1])


@pytest.fixture(scope="module")
def threaded_worker():
    with LocalCluster(
        **CLUSTER | {"threads_per_worker": 4}, processes=False, protocol="tcp://"
    ) as cluster:
        yield cluster.scheduler_address


def test_threads_of_one_dask_worker_give_the_same_bytes(threaded_worker, tmp_path, monkeypatch):
    def build(name, **options):
        monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / f"{name}-cache"))
        release = cotext.build("sample", output=tmp_path / name, **options)
        return contents(release.folder)

    assert build("dask", scheduler=threaded_worker) == build("local", workers=1)


def test_a_bad_file_gives_the_same_line_under_dask(threaded_worker, tmp_path, caplog):
    files = {f"{number}.xml": pubmed(record(number)) for number in range(1, 6)}
    raw = write(tmp_path / "raw", files | {"3.xml": files["3.xml"].replace("</Abstract>", "</A>")})
    messages = []
    for options in ({"scheduler": threaded_worker}, {"workers": 1}):
        with pytest.raises(CotextError, match=r"3\.xml") as raised:
            cotext.build("abstracts", raw, langs="en,fr", output=tmp_path / "release", **options)
        messages += str(raised.value).splitlines()
    assert messages == [messages[0]] * 2
    # Dask may log at the level INFO that a connection was closed.
    assert not [each.message for each in caplog.records if "3.xml" in each.message]
    assert not [each for each in caplog.records if each.exc_info and each.levelno > logging.INFO]


def test_an_error_comes_back_whatever_it_was_raised_from(threaded_worker):
    def fail():
        try:
            raise ValueError(threading.Lock())  # which does not pickle
        except ValueError as error:
            raise CotextError("a.xml: bad") from error

    with (
        pytest.raises(CotextError, match=r"^a\.xml: bad$"),
        start_workers(scheduler=threaded_worker) as workers,
    ):
        workers.run("stage", [fail], [1])
