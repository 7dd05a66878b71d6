"""Label-smoothed cross-entropy, a slice of the batch at a time: all the logits never exist."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from cotext.baselines.inputs.batches import Rows
from cotext.baselines.models.attention import product_dtype

_LOGITS_AT_ONCE = {"cpu": 1 << 25, "cuda": 1 << 28}
_LOGITS_IN_CACHE = 1 << 17

_Kernel = Callable[[Tensor, Tensor, float], Tensor]


def summed_loss(
    states: Tensor,
    output: nn.Linear,
    ids: Tensor,
    counts: Tensor,
    smoothing: float,
    compiled: bool = False,
) -> Tensor:
    """Each of `ids` counts as often as `counts` says. `output.bias`, if any, is not trained."""
    kernel = _compiled_kernel() if compiled else _in_cache if states.is_cpu else _to_gradient
    arguments = ids.flatten(), counts.flatten(), smoothing, kernel
    loss: Tensor = _Loss.apply(states.flatten(0, 1), output.weight, output.bias, *arguments)
    return loss


def token_losses(states: Tensor, output: nn.Linear, target: Rows) -> Tensor:
    """[rows, width] negative log-probabilities, which are 0 for padding."""
    rows = _rows_at_once(output.weight)
    slices = zip(states.flatten(0, 1).split(rows), target.ids.flatten().split(rows), strict=True)
    losses = [
        nn.functional.cross_entropy(output(part).float(), ids, reduction="none")
        for part, ids in slices
    ]
    return torch.cat(losses).view_as(target.ids) * (target.examples > 0)


def _rows_at_once(weight: Tensor) -> int:
    return max(1, _LOGITS_AT_ONCE["cpu" if weight.is_cpu else "cuda"] // len(weight) // 64) * 64


class _Loss(torch.autograd.Function):
    """Works out the gradients on the way forward, while each slice's logits are at hand."""

    @staticmethod
    def forward(
        context: Any,
        states: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        ids: Tensor,
        counts: Tensor,
        smoothing: float,
        kernel: _Kernel,
    ) -> Tensor:
        narrow = weight.to(product_dtype(weight))
        states = states.to(narrow.dtype)
        counted = states * counts[:, None].to(narrow.dtype)
        states_gradient, weight_gradient = torch.empty_like(states), torch.zeros_like(weight)
        losses = torch.empty_like(ids, dtype=weight.dtype)
        rows = _rows_at_once(weight)
        room = states.new_empty(min(rows, len(states)), len(weight))
        for start in range(0, len(states), rows):
            part = slice(start, start + rows)
            logits = torch.mm(states[part], narrow.T, out=room[: len(states[part])])
            if bias is not None:
                logits += bias
            losses[part] = kernel(logits, ids[part], smoothing)
            torch.mm(logits, narrow, out=states_gradient[part])
            weight_gradient += logits.T @ counted[part]
        context.save_for_backward(states_gradient.mul_(counts[:, None]), weight_gradient)
        return (losses * counts).sum()

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        states_gradient, weight_gradient = context.saved_tensors
        return states_gradient.mul_(scale), weight_gradient.mul_(scale), *[None] * 5


def _to_gradient(logits: Tensor, ids: Tensor, smoothing: float) -> Tensor:
    """Returns each row's loss, and overwrites the logits with its gradient."""
    log_probabilities = logits.log_softmax(1, torch.promote_types(logits.dtype, torch.float32))
    right = log_probabilities.gather(1, ids[:, None])[:, 0]
    losses = -(1 - smoothing) * right - smoothing * log_probabilities.mean(1)
    gradient = log_probabilities.exp_().sub_(smoothing / logits.shape[1])
    if torch.compiler.is_compiling():  # a comparison fuses, where a scatter would not
        is_right = torch.arange(logits.shape[1], device=ids.device) == ids[:, None]
        gradient = gradient - (1 - smoothing) * is_right
    else:
        gradient.scatter_add_(1, ids[:, None], torch.full_like(right, smoothing - 1)[:, None])
    logits.copy_(gradient)
    return losses


def _in_cache(logits: Tensor, ids: Tensor, smoothing: float) -> Tensor:
    """The same, in chunks that stay in the CPU's cache through all the passes."""
    rows = max(1, _LOGITS_IN_CACHE // logits.shape[1]) * torch.get_num_threads()
    chunks = zip(logits.split(rows), ids.split(rows), strict=True)
    return torch.cat([_to_gradient(chunk, chunk_ids, smoothing) for chunk, chunk_ids in chunks])


@cache
def _compiled_kernel() -> _Kernel:
    # Or else a second vocabulary or batch size would give every later one a slower, general kernel.
    return torch.compile(_to_gradient, dynamic=False, fullgraph=True)
