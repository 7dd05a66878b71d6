"""What becomes of a failure on an executor that is not cotext's own."""

import os
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import dask
import pytest
from distributed import LocalCluster, SchedulerPlugin

from cotext import CotextError
from cotext.builders.executors import start_workers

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
