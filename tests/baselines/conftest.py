import pytest
import torch

import cotext
from tests.toy_task import TOY, write_toy_release


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Models this small gain nothing from more, and lose much when the cores are busy."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return write_toy_release(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="session")
def train(toy, tmp_path_factory):
    def train(overrides=(), experiment="tiny", **arguments):
        arguments = {"data": toy, "output": tmp_path_factory.mktemp("run")} | arguments
        arguments.setdefault("device", "cpu")
        return cotext.train(experiment, overrides=TOY | dict(overrides), **arguments)

    return train


@pytest.fixture(scope="session")
def learnt():
    return {"training.updates": 250, "training.update_tokens": 320, "training.dropout": 0.0}


@pytest.fixture(scope="session")
def window_run(train, learnt):
    return train(learnt | {"validation.every": 125}, "tiny+window+srctag")


@pytest.fixture(scope="session")
def trgtag_run(train, learnt):
    return train(learnt | {"training.updates": 150}, "tiny+trgtag")
