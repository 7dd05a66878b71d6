"""T5's published weights under cotext's attention, so that rows are packed and beams share."""

from typing import Any

import torch
from torch import Tensor, nn

from cotext.baselines.inputs.batches import Batch, Rows
from cotext.baselines.models.attention import (
    Cache,
    CachingModel,
    KeysAndValues,
    Memory,
    additive,
    attended,
    product_dtype,
    visible,
)
from cotext.baselines.models.pretrained import Pretrained


class T5(CachingModel, Pretrained):
    """Dropout is where the published model has it, except on the attention's weights."""

    def forward(self, batch: Batch) -> Tensor:
        source, target = batch
        states = self.stack.dropout(self.stack.embed_tokens(self.shifted(target)))
        dtype = product_dtype(states)
        mask = _biased(self.stack, visible(target, target).tril(), dtype)
        source_mask = additive(visible(target, source), dtype)
        for block, seen in zip(self.stack.block, self.read(source), strict=True):
            states = _decoded(block, states, mask, seen, source_mask)
        return _finished(self.stack, states) * self.scale

    def read(self, source: Rows) -> list[KeysAndValues]:
        states = self.encoder.dropout(self.encoder.embed_tokens(source.ids))
        mask = _biased(self.encoder, visible(source, source), product_dtype(states))
        for block in self.encoder.block:
            states = _fed_forward(block.layer[1], _self_attended(block.layer[0], states, mask))
        encoded = _finished(self.encoder, states).to(mask.dtype)
        return [_seen(block.layer[1].EncDecAttention, encoded) for block in self.stack.block]

    def step(self, previous: Tensor | None, position: int, memory: Memory) -> Tensor:
        ancestry = memory.ancestry
        if previous is None:
            previous = ancestry.new_full(ancestry.shape[:2], self.start, dtype=torch.long)
        states = self.stack.embed_tokens(previous)
        attention = self.stack.block[0].layer[0].SelfAttention
        by_position = attention.compute_bias(1, position + 1, past_seen_tokens=position)[0, :, 0]
        # A beam's entries lie in the order they were made, so counting them gives their positions.
        bias = by_position[:, (ancestry.cumsum(2) - 1).clamp_(min=0)].transpose(0, 1)
        mask = additive(ancestry, states.dtype) + bias
        for block, seen, cache in zip(self.stack.block, memory.sources, memory.caches, strict=True):
            states = _decoded(block, states, mask, seen, memory.source_mask, cache)
        return _finished(self.stack, states) * self.scale


def _biased(stack: Any, is_visible: Tensor, dtype: torch.dtype) -> Tensor:
    """Positions are relative, so they hold wherever an example lies in its row."""
    bias: Tensor = stack.block[0].layer[0].SelfAttention.compute_bias(*is_visible.shape[1:])
    return additive(is_visible, dtype) + bias.to(dtype).contiguous()


def _decoded(
    block: Any,
    states: Tensor,
    mask: Tensor,
    source: KeysAndValues,
    source_mask: Tensor,
    cache: Cache | None = None,
) -> Tensor:
    own, cross, feed_forward = block.layer
    states = _self_attended(own, states, mask, cache)
    update = _attention(cross.EncDecAttention, _normed(cross, states), source, source_mask)
    return _fed_forward(feed_forward, states + cross.dropout(update))


def _self_attended(layer: Any, states: Tensor, mask: Tensor, cache: Cache | None = None) -> Tensor:
    normed = _normed(layer, states)
    seen = _seen(layer.SelfAttention, normed)
    seen = cache.extended(torch.stack(seen)) if cache else seen
    update = _attention(layer.SelfAttention, normed, seen, mask)
    return states.add(layer.dropout(update))


def _fed_forward(layer: Any, states: Tensor) -> Tensor:
    # Flat, since autograd copies the gradient of a view that is changed in place.
    dense, normed = layer.DenseReluDense, _normed(layer, states).flatten(0, 1)
    if hasattr(dense, "wi"):
        inner = _activated(dense, dense.wi(normed))
    else:
        inner = _activated(dense, dense.wi_0(normed)) * dense.wi_1(normed)
    return states.add(layer.dropout(dense.wo(dense.dropout(inner))).view_as(states))


def _activated(dense: Any, inner: Tensor) -> Tensor:
    match type(dense.act).__name__:
        case "ReLU":
            return inner.relu_()
        case "NewGELUActivation":  # which the library spells out in eight passes
            return nn.functional.gelu(inner, approximate="tanh")
    activated: Tensor = dense.act(inner)
    return activated


def _attention(attention: Any, normed: Tensor, seen: KeysAndValues, mask: Tensor) -> Tensor:
    queries = _in_heads(attention, attention.q(normed))
    result: Tensor = attention.o(attended(queries, seen, mask, scale=1.0))
    return result


def _seen(attention: Any, states: Tensor) -> KeysAndValues:
    return _in_heads(attention, attention.k(states)), _in_heads(attention, attention.v(states))


def _in_heads(attention: Any, projected: Tensor) -> Tensor:
    return projected.view(*projected.shape[:2], attention.n_heads, -1).transpose(1, 2)


def _normed(layer: Any, states: Tensor) -> Tensor:
    """Narrowed once, where autocast would do it for each matmul."""
    normed: Tensor = layer.layer_norm(states)
    return normed.to(product_dtype(states))


def _finished(stack: Any, states: Tensor) -> Tensor:
    result: Tensor = stack.dropout(stack.final_layer_norm(states))
    return result
