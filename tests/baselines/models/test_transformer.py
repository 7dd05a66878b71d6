import pytest
import torch
from torch import nn

from cotext.baselines.devices import ProcessGroup
from cotext.baselines.experiment import Architecture, Training
from cotext.baselines.inputs.batches import Batch, Pack, Shape, Update, as_batch, padded
from cotext.baselines.models.marian import as_marian
from cotext.baselines.models.model import Dropout
from cotext.baselines.models.transformer import Transformer
from cotext.baselines.training import loss
from cotext.baselines.training.train_step import Trainer, learning_rate

PAIRS = [([3, 4, 5, 0], [6, 7, 0]), ([8, 0], [9, 10, 11, 12, 0]), ([13, 14, 0], [0])]
UNPACKED = Batch(*(padded(side) for side in zip(*PAIRS, strict=True)))
PACKED = Pack([PAIRS[:2], PAIRS[2:]], Shape(3, 6, 9))


def small(tie_source=True):
    torch.manual_seed(0)
    size = Architecture(2, 2, 16, 32, 2, tie_source)
    model = Transformer(size, 64)
    for weight in model.weights().values():  # so that biases and norms count too
        weight += 0.1 * torch.randn_like(weight)
    return model, size


@pytest.mark.parametrize("training", [True, False])
def test_packing_changes_nothing(training):
    model, packed = small()[0].train(training), as_batch(PACKED.rows, PACKED.shape)
    together, apart = model(packed), model(UNPACKED)
    assert together.isfinite().all()
    torch.testing.assert_close(
        together[packed.target.examples > 0], apart[UNPACKED.target.examples > 0]
    )


@pytest.mark.parametrize("tie_source", [True, False])
def test_marian_gives_the_same_logits(tie_source):
    model, size = small(tie_source)
    source, target = UNPACKED
    theirs = as_marian(model, size)(source.ids, source.examples, labels=target.ids).logits
    is_real = target.examples > 0
    torch.testing.assert_close(model.output(model(UNPACKED))[is_real], theirs[is_real][:, :-1])


@pytest.mark.parametrize("has_bias", [True, False])
def test_the_sliced_loss_and_its_gradients_are_cross_entropys(monkeypatch, has_bias):
    monkeypatch.setitem(loss._LOGITS_AT_ONCE, "cpu", 1)
    monkeypatch.setattr(loss, "_LOGITS_IN_CACHE", 200)
    torch.manual_seed(0)
    target = padded([torch.randint(20, (length,)).tolist() for length in (70, 3, 50)])
    output, states = nn.Linear(8, 20, has_bias), torch.randn(3, 70, 8, requires_grad=True)
    is_real = target.examples > 0
    logits, ids = output(states)[is_real], target.ids[is_real]
    counts = is_real * torch.where(target.positions < 2, 4.0, 1.0)
    each = nn.functional.cross_entropy(logits, ids, label_smoothing=0.1, reduction="none")
    right = each @ counts[is_real]
    ours = loss.summed_loss(states, output, target.ids, counts, 0.1)
    torch.testing.assert_close(ours, right)
    gradients = [torch.autograd.grad(2 * each, (states, output.weight)) for each in (ours, right)]
    torch.testing.assert_close(*gradients)
    plain = nn.functional.cross_entropy(logits, ids, reduction="none")
    torch.testing.assert_close(loss.token_losses(states, output, target)[is_real], plain)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.2)(torch.ones(401, 501))
    assert dropped.unique().tolist() == [0, 1.25]
    assert (dropped == 0).float().mean() == pytest.approx(0.2, abs=0.003)


def test_the_schedule():
    rates = [learning_rate(Training(), number) for number in (1000, 4000, 16_000)]
    assert rates == pytest.approx([1.25e-4, 5e-4, 2.5e-4])


@pytest.mark.parametrize("batch_tokens", [9, 1000])
def test_an_update_is_that_of_a_plain_loop_however_it_is_accumulated(batch_tokens):
    settings = Training(batch_tokens=batch_tokens, clip_norm=0.5, precision="fp32", warmup=1)
    ours, plain = small()[0], small()[0]
    total, norm = Trainer(ours, settings, 1, ProcessGroup()).train_step(
        Update({0: PACKED}, PACKED.tokens), 1
    )

    is_real = UNPACKED.target.examples > 0
    logits, ids = plain.output(plain(UNPACKED))[is_real], UNPACKED.target.ids[is_real]
    mean = nn.functional.cross_entropy(logits, ids, label_smoothing=0.1)
    mean.backward()
    torch.testing.assert_close(total / PACKED.tokens, mean)
    torch.testing.assert_close(norm, nn.utils.clip_grad_norm_(plain.parameters(), 0.5))
    torch.testing.assert_close(*([w.grad for w in model.parameters()] for model in (ours, plain)))
