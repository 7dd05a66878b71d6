"""What a training step must do on a GPU, as far as the CPU can show it."""

import gc
import weakref
from collections import Counter
from functools import partial
from unittest.mock import MagicMock

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from cotext.baselines.devices import ProcessGroup
from cotext.baselines.experiment import Architecture, Training
from cotext.baselines.inputs.batches import Pack, Shape, Update, as_batch
from cotext.baselines.models import attention
from cotext.baselines.models.transformer import Transformer
from cotext.baselines.training import loss
from cotext.baselines.training.train_step import Trainer, _Graphs
from tests.baselines.models.test_pretrained import save_t5

PAIRS = [([3, 4, 5, 0], [6, 7, 0]), ([8, 0], [9, 10, 11, 12, 0]), ([13, 14, 0], [0])]


def update_of(pack):
    return Update({0: pack}, pack.tokens)


FULL = update_of(Pack([PAIRS[:2], PAIRS[2:]], Shape(2, 8, 16)))
SPARSE = update_of(Pack([PAIRS[:1]], Shape(2, 8, 16)))
WIDE = update_of(Pack([PAIRS], Shape(1, 16, 32)))


def trainer(vocabulary=64, device="cpu", **settings):
    torch.manual_seed(0)
    with torch.device(device):
        model = Transformer(Architecture(2, 2, 16, 32, 2), vocabulary, dropout=0.1)
    return Trainer(
        model, Training(precision="fp32", clip_norm=1.0, **settings), 1, ProcessGroup(), tags=1
    )


class OnTheDevice(TorchDispatchMode):
    """Notes operations that touch the host. One that reads a value fails on `meta` by itself."""

    def __init__(self):
        super().__init__()
        self.operations, self.on_the_host = 0, []

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        result = function(*arguments, **(options or {}))
        tensors = [each for each in tree_leaves((arguments, result)) if torch.is_tensor(each)]
        self.operations += 1
        if not all(tensor.is_meta for tensor in tensors):
            self.on_the_host.append(function)
        return result


@pytest.fixture
def t5(train, tmp_path):
    save_t5(tmp_path, tied=True)
    settings = {"model.pretrained": str(tmp_path), "training.updates": 0, "validation.splits": []}
    run = train(settings)
    return Trainer(
        run.model(run.vocabulary()).to("meta"), Training(precision="fp32"), 1, ProcessGroup()
    )


@pytest.mark.parametrize("model", ["transformer", "t5"])
def test_a_step_neither_waits_for_the_device_nor_uses_the_hosts_tensors(
    monkeypatch, request, model
):
    # Autocast and the fused optimiser refuse the meta device.
    monkeypatch.setattr(torch, "is_autocast_enabled", lambda _: False)
    monkeypatch.setattr(torch.optim, "AdamW", MagicMock())
    stepping = request.getfixturevalue("t5") if model == "t5" else trainer(device="meta")
    [pack] = FULL.packs.values()
    batch = as_batch(pack.rows, pack.shape).to(stepping.device)
    monkeypatch.setattr(stepping, "_share_of", lambda _: [(0, batch)])
    with OnTheDevice() as watched:
        result = stepping.train_step(FULL, 1)
    assert result.is_meta and watched.operations > 100
    assert watched.on_the_host == []


def test_fused_attention_gives_the_same_gradients_and_is_never_cudnns(monkeypatch):
    plain, fused, allowed = trainer(), trainer(), set()
    for each in (plain, fused):
        each.model.eval()
    plain.train_step(FULL, 1)

    def attend(*arguments, **options):
        allowed.add(torch.backends.cuda.cudnn_sdp_enabled())
        return torch.nn.functional.scaled_dot_product_attention(*arguments, **options)

    monkeypatch.setattr(attention, "scaled_dot_product_attention", attend)
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    fused.train_step(FULL, 1)
    monkeypatch.undo()
    assert allowed == {False} and torch.backends.cuda.cudnn_sdp_enabled()
    torch.testing.assert_close(*([w.grad for w in e.model.parameters()] for e in (plain, fused)))


def test_each_shape_is_compiled_once_whole_and_static(monkeypatch):
    graphs = Counter()

    def counting(graph, inputs):
        graphs["dynamic" if any(isinstance(n, torch.SymInt) for n in inputs) else "static"] += 1
        return graph.forward

    torch.compiler.reset()
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend=counting))
    monkeypatch.setattr(loss, "_compiled_kernel", loss.cache(loss._compiled_kernel.__wrapped__))
    stepping, limit = trainer(compile=True), torch.compiler.config.recompile_limit
    with torch.compiler.config.patch(recompile_limit=1):  # which the trainer must raise
        for number, update in enumerate([FULL, SPARSE, WIDE, FULL, WIDE], 1):
            stepping.train_step(update, number)
        # An encoder layer and a decoder layer for each shape, and the loss of their 32 places.
        assert graphs == {"static": 5}
        trainer(vocabulary=128, compile=True).train_step(FULL, 1)
    assert graphs == {"static": 6}
    assert torch.compiler.config.recompile_limit == limit
    torch.compiler.reset()


@pytest.fixture
def without_collector():
    gc.disable()
    yield
    gc.enable()


def test_graphs_are_freed_with_their_trainer_and_not_by_the_collector(
    monkeypatch, without_collector
):
    class Graph:
        def replay(self):
            pass

    made = weakref.WeakSet()
    for name in ("graph_pool_handle", "Stream", "current_stream", "stream"):
        monkeypatch.setattr(torch.cuda, name, MagicMock())
    monkeypatch.setattr(torch.cuda, "CUDAGraph", Graph)
    monkeypatch.setattr(torch.cuda, "graph", lambda graph, *_, **__: made.add(graph) or MagicMock())
    monkeypatch.setattr(gc, "collect", lambda: 0)
    stepping = trainer()
    stepping._graphs = _Graphs()
    for number, update in enumerate([FULL, WIDE, FULL], 1):
        stepping.train_step(update, number)
    assert len(made) == 2
    del stepping
    assert not made
