"""Builds that get SIGKILL at a chosen step, which unlike a chosen time is the same in every run."""

import multiprocessing
import os
import signal
import sys
from pathlib import Path

import pytest

import cotext
from cotext.cache import cache_folder

_CHANGES_TO_FILES = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}


def build(raw, output, **options):
    """With a cache of its own, but for the language model, which takes a second to unpack."""
    model, link = cache_folder() / "langid", Path(f"{output}-cache", "langid")
    if not link.is_symlink():
        model.mkdir(parents=True, exist_ok=True)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COTEXT_CACHE", f"{output}-cache")
        options = {"langs": "en,fr", "dev": 5, "test": 5, "workers": 1} | options
        return cotext.build("abstracts", raw, output=output, **options)


def run_until_killed(raw, output, fatal_step):
    """The number of steps that the build took, or None if it was killed."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.fork_server"])
    steps = context.RawValue("i", 0)
    process = context.Process(target=_build, args=(raw, output, fatal_step, steps))
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return None if process.exitcode else steps.value


def _build(raw, output, fatal_step, steps):
    def step(event, arguments):
        # The cache's name starts with the release's too.
        if event in _CHANGES_TO_FILES and str(arguments[0]).startswith(str(output)):
            if steps.value == fatal_step:
                os.kill(os.getpid(), signal.SIGKILL)
            steps.value += 1

    sys.addaudithook(step)
    build(raw, output)
