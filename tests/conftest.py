import gc
import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# Tests read local folders only, and must not report to the Hub that they did.
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

# They start first, so that the two workers end together, on short files.
SLOWEST_FILES = ["test_reproduce", "test_manual", "test_resume", "test_real_biomed", "test_limits"]


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem not in SLOWEST_FILES)


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk every object of PyTorch, spaCy and the rest


@pytest.fixture(scope="session")
def shared():
    """The folder of real inputs, which is not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real inputs in ../shared/data")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_caches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("caches")
    os.environ["COTEXT_CACHE"] = str(folder / "cotext")
    return folder


@pytest.fixture(scope="session")
def running_hub(private_caches):
    from tests.stand_in_hub import StandInHub

    with closing(StandInHub(private_caches / "huggingface")) as hub:
        yield hub


@pytest.fixture
def hub(running_hub):
    """An empty stand-in Hub. Reach it only through its `call`, `load` and `run`."""
    running_hub.clear()
    return running_hub


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A file server on loopback, and an empty cache to download into."""
    from cotext.corpora.downloads import transfers
    from tests.file_server import FileServer

    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(transfers, "BACKOFF_SECONDS", 0)
    with closing(FileServer()) as running:
        yield running
