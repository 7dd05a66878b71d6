from collections import Counter
from itertools import product

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from cotext.baselines.decoding.search import AllowedIds, Constraints, _top_k, beam_width, search
from cotext.baselines.experiment import Architecture, Search
from cotext.baselines.inputs.batches import Batch, Rows, padded
from cotext.baselines.models.transformer import Transformer
from cotext.baselines.training.loss import token_losses

SOURCES = [[1, 2, 3, 0], [2, 0], [3, 3, 1, 2, 1, 4, 0], [4, 1, 0]]
PREFIXES = [(), (2,), (1, 3), (3, 3, 1)]
FREE = AllowedIds(end=0)


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(3)
    model = Transformer(Architecture(1, 2, 16, 32, 2), 5)
    for weight in model.weights().values():
        weight += 0.2 * torch.randn_like(weight)
    model.output.weight.data *= 0.4  # so that no one id always wins
    return model.frozen(torch.float32)


def found(model, sources, constraints, settings, allowed=FREE):
    decoder = model.decoder(padded(sources), beam_width(settings))
    return search(decoder, constraints, allowed, settings, torch.device("cpu"))


def scores_without_a_cache(model, source, targets, prefix, penalty):
    batch = Batch(padded([source] * len(targets)), padded([[*ids, 0] for ids in targets]))
    sums = token_losses(model(batch), model.output, batch.target)[:, len(prefix) :].sum(1).tolist()
    lengths = [len(ids) + 1 - len(prefix) for ids in targets]
    return [-total / length**penalty for total, length in zip(sums, lengths, strict=True)]


@pytest.mark.parametrize("penalty", [0.0, 1.0, 2.0])
def test_a_wide_beam_is_exhaustive_search(model, penalty):
    constraints = [Constraints(len(prefix) + 4, prefix) for prefix in PREFIXES]
    settings = Search(beam=40, length_penalty=penalty)
    results = found(model, SOURCES, constraints, settings, AllowedIds(0, banned=[4]))
    for source, prefix, hypotheses in zip(SOURCES, PREFIXES, results, strict=True):
        targets = [[*prefix, *rest] for n in range(4) for rest in product((1, 2, 3), repeat=n)]
        scores = scores_without_a_cache(model, source, targets, prefix, penalty)
        ranked = sorted(zip(scores, targets, strict=True), reverse=True)
        assert [h.ids for h in hypotheses] == [ids for _, ids in ranked]
        assert [h.score for h in hypotheses] == pytest.approx([s for s, _ in ranked], abs=1e-4)


@pytest.mark.parametrize("settings", [Search(beam=1), Search(beam=3), Search(sample=True)])
def test_the_batch_changes_nothing_and_scores_are_the_models(model, settings):
    constraints = [Constraints(9 + 4 * key, prefix, key) for key, prefix in enumerate(PREFIXES)]
    together = found(model, SOURCES, constraints, settings)
    for source, constraint, hypotheses in zip(SOURCES, constraints, together, strict=True):
        targets = [h.ids for h in hypotheses]
        assert [h.ids for h in found(model, [source], [constraint], settings)[0]] == targets
        assert len(set(map(tuple, targets))) == beam_width(settings)
        assert all(tuple(ids[: len(constraint.prefix)]) == constraint.prefix for ids in targets)
        scores = scores_without_a_cache(model, source, targets, constraint.prefix, 1.0)
        assert [h.score for h in hypotheses] == pytest.approx(scores, abs=1e-4)


def test_the_cache_grows_past_its_first_room(model):
    allowed = AllowedIds(0, banned=[0])
    [hypotheses] = found(model, SOURCES[:1], [Constraints(120)], Search(beam=2), allowed)
    targets = [h.ids for h in hypotheses]
    assert list(map(len, targets)) == [119, 119]
    scores = scores_without_a_cache(model, SOURCES[0], targets, (), 1.0)
    assert [h.score for h in hypotheses] == pytest.approx(scores, abs=1e-4)


def test_openings_and_bans(model):
    allowed = AllowedIds(0, openings=[[3, 4], [4]], banned=[3, 4])
    for hypotheses in found(model, SOURCES, [Constraints(8)] * 4, Search(beam=5), allowed):
        for ids in (h.ids for h in hypotheses):
            assert ids[:2] in ([3, 4], [4, 4])
            assert set(ids[2:]) <= {1, 2}


@pytest.mark.parametrize(("temperature", "top_k"), [(1.0, None), (0.5, None), (1.0, 2)])
def test_samples_follow_the_models_distribution(model, temperature, top_k):
    settings = Search(sample=True, temperature=temperature, top_k=top_k)
    results = found(
        model, SOURCES[:1] * 3000, [Constraints(2, key=n) for n in range(3000)], settings
    )
    counts = Counter([*best.ids, 0][0] for [best] in results)
    logits = model.decoder(padded(SOURCES[:1]), 1).step(None)[0, 0] / temperature
    logits[logits < logits.topk(top_k or 5).values[-1]] = -torch.inf
    shares = [counts[number] / 3000 for number in range(5)]
    assert shares == pytest.approx(logits.softmax(0).tolist(), abs=0.03)


def test_the_quick_top_k_is_top_k():
    log_probs = torch.randn(3, 2, 4096, generator=torch.Generator().manual_seed(0))
    log_probs[0, 0, 64:69] += 10  # all the best in one group
    torch.testing.assert_close(_top_k(log_probs, 5), tuple(log_probs.topk(5)))


class Launches(TorchDispatchMode):
    """The operations of each step that are not views. Any value that is read is 4."""

    VIEWS = frozenset({"to", "reshape", "flatten", "unflatten", "contiguous"})

    def __init__(self):
        super().__init__()
        self.steps, self.on_the_host = [], []

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        name = function.overloadpacket.__name__
        result = 4 if name == "item" else function(*arguments, **(options or {}))
        if self.steps:
            tensors = filter(torch.is_tensor, tree_leaves((arguments, result)))
            self.on_the_host += [name for tensor in tensors if not tensor.is_meta]
            self.steps[-1] += [] if function.is_view or name in self.VIEWS else [name]
        return result


@pytest.mark.parametrize("settings", [Search(beam=4), Search(sample=True, top_k=5)])
def test_a_step_on_a_device_uses_no_host_tensor_and_seldom_waits(monkeypatch, settings):
    monkeypatch.setattr(torch, "is_autocast_enabled", lambda _: False)  # it refuses `meta`
    device, launches = torch.device("meta"), Launches()
    model = Transformer(Architecture(1, 6, 16, 32, 2), 4096).to(device).frozen(torch.float32)
    decoder = model.decoder(Rows(*(t.to(device) for t in padded(SOURCES))), beam_width(settings))
    step = decoder.step

    def counted_step(previous):
        if len(launches.steps) == 6:
            raise TimeoutError
        launches.steps.append([])
        return step(previous)

    decoder.step = counted_step
    constraints = [Constraints(20, prefix[:1]) for prefix in PREFIXES]
    with pytest.raises(TimeoutError), launches:
        search(decoder, constraints, AllowedIds(0, [[1, 2]], [4]), settings, device)
    assert launches.on_the_host == []
    assert [names.count("item") for names in launches.steps] == [0, 0, 0, 1, 0, 0]
    assert len(launches.steps[-1]) <= (144 if settings.sample else 135)
