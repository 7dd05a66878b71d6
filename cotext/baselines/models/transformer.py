"""The Transformer of Vaswani et al.: norms after each block, sinusoids, ReLU."""

from functools import lru_cache
from math import log

import torch
from torch import Tensor, nn

from cotext.baselines.experiment import Architecture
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
from cotext.baselines.models.model import Dropout


def _sinusoids(length: int, width: int, device: torch.device) -> Tensor:
    rates = (torch.arange(0, width, 2, device=device) * (-log(1e4) / width)).exp()
    angles = torch.arange(length, device=device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], 1)


_kept_sinusoids = lru_cache(4)(_sinusoids)  # for decoding, which needs one row a step


class Block(nn.Module):
    """Ends in a projection that is added to its input and normalised."""

    def __init__(self, inner: int, width: int, dropout: float) -> None:
        super().__init__()
        self.out = nn.Linear(inner, width)
        self.dropout = Dropout(dropout)
        self.norm = nn.LayerNorm(width)

    def finish(self, states: Tensor, inner: Tensor) -> Tensor:
        normalised: Tensor = self.norm(states + self.dropout(self.out(inner)))
        return normalised.to(states.dtype)  # CUDA's autocast would widen it


class FeedForward(Block):
    def __init__(self, size: Architecture, dropout: float) -> None:
        super().__init__(size.feed_forward, size.width, dropout)
        self.expand = nn.Linear(size.width, size.feed_forward)

    def forward(self, states: Tensor) -> Tensor:
        # Flat, since autograd copies the gradient of a view that is changed in place.
        inner = self.expand(states.flatten(0, 1)).relu_()
        return self.finish(states.flatten(0, 1), inner).view_as(states)


class Attention(Block):
    def __init__(self, size: Architecture, dropout: float) -> None:
        super().__init__(size.width, size.width, dropout)
        self.heads, self.head_width = size.heads, size.width // size.heads

    def split(self, projected: Tensor) -> list[Tensor]:
        """[rows, length, n * width] to n of [rows, heads, length, head width]."""
        parts = projected.unflatten(-1, (-1, self.heads, self.head_width)).unbind(2)
        return [part.transpose(1, 2) for part in parts]

    def attend(self, states: Tensor, queries: Tensor, seen: KeysAndValues, mask: Tensor) -> Tensor:
        return self.finish(states, attended(queries, seen, mask, self.head_width**-0.5))


class SelfAttention(Attention):
    def __init__(self, size: Architecture, dropout: float) -> None:
        super().__init__(size, dropout)
        self.query_key_value = nn.Linear(size.width, 3 * size.width)

    def forward(self, states: Tensor, mask: Tensor, cache: Cache | None = None) -> Tensor:
        projected = self.query_key_value(states)
        if cache:
            stacked = projected.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
            return self.attend(states, stacked[0], cache.extended(stacked[1:]), mask)
        queries, keys, values = self.split(projected)
        return self.attend(states, queries, (keys, values), mask)


class CrossAttention(Attention):
    def __init__(self, size: Architecture, dropout: float) -> None:
        super().__init__(size, dropout)
        self.query = nn.Linear(size.width, size.width)
        self.key_value = nn.Linear(size.width, 2 * size.width)

    def read(self, encoded: Tensor) -> KeysAndValues:
        keys, values = self.split(self.key_value(encoded))
        return keys, values

    def forward(self, states: Tensor, source: KeysAndValues, mask: Tensor) -> Tensor:
        queries = self.query(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        return self.attend(states, queries, source, mask)


class EncoderLayer(nn.Module):
    def __init__(self, size: Architecture, dropout: float) -> None:
        super().__init__()
        self.attention = SelfAttention(size, dropout)
        self.feed_forward = FeedForward(size, dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        result: Tensor = self.feed_forward(self.attention(states, mask))
        return result


class DecoderLayer(nn.Module):
    def __init__(self, size: Architecture, dropout: float) -> None:
        super().__init__()
        self.attention = SelfAttention(size, dropout)
        self.cross_attention = CrossAttention(size, dropout)
        self.feed_forward = FeedForward(size, dropout)

    def forward(
        self,
        states: Tensor,
        mask: Tensor,
        source: Tensor | KeysAndValues,
        source_mask: Tensor,
        cache: Cache | None = None,
    ) -> Tensor:
        """Decoding reads the source once, and passes its keys and values."""
        if isinstance(source, Tensor):
            source = self.cross_attention.read(source)
        states = self.attention(states, mask, cache)
        result: Tensor = self.feed_forward(self.cross_attention(states, source, source_mask))
        return result


class Transformer(CachingModel):
    def __init__(self, size: Architecture, vocabulary: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.width = size.width
        self.target_embedding = nn.Embedding(vocabulary, size.width)
        self.source_embedding = (
            self.target_embedding if size.tie_source else nn.Embedding(vocabulary, size.width)
        )
        self.dropout = Dropout(dropout)
        encoder = [EncoderLayer(size, dropout) for _ in range(size.encoder_layers)]
        decoder = [DecoderLayer(size, dropout) for _ in range(size.decoder_layers)]
        self.encoder_layers, self.decoder_layers = nn.ModuleList(encoder), nn.ModuleList(decoder)
        for name, module in self.named_modules():
            if isinstance(module, nn.Linear):
                # Blocks that add little at first keep a stack of norms stable at high rates.
                nn.init.xavier_uniform_(module.weight, 0.5 if name.endswith(".out") else 1)
                nn.init.zeros_(module.bias)
            elif isinstance(module, nn.Embedding):
                nn.init.normal_(module.weight, std=size.width**-0.5)
        self.output = nn.Linear(size.width, vocabulary, bias=False, device="meta")
        self.output.weight = self.target_embedding.weight

    def forward(self, batch: Batch) -> Tensor:
        source, target = batch
        encoded = self.encode(source)
        # A target starts from a vector of zeros, as Marian's do.
        previous = self.target_embedding(target.ids.roll(1, 1)) * (target.positions > 0)[..., None]
        states = self.placed(previous, target.positions)
        mask = additive(visible(target, target).tril(), states.dtype)
        source_mask = additive(visible(target, source), states.dtype)
        for layer in self.decoder_layers:
            states = layer(states, mask, encoded, source_mask)
        return states

    def encode(self, source: Rows) -> Tensor:
        states = self.placed(self.source_embedding(source.ids), source.positions)
        mask = additive(visible(source, source), states.dtype)
        for layer in self.encoder_layers:
            states = layer(states, mask)
        return states

    def placed(self, embedded: Tensor, positions: Tensor) -> Tensor:
        table = _sinusoids(positions.shape[1], self.width, embedded.device)
        return self._added(embedded, nn.functional.embedding(positions, table))

    def _added(self, embedded: Tensor, sinusoids: Tensor) -> Tensor:
        """Their sum, narrowed to the type of the matmuls."""
        summed = sinusoids.add(embedded, alpha=self.width**0.5)
        states: Tensor = self.dropout(summed.to(product_dtype(embedded)))
        return states

    def read(self, source: Rows) -> list[KeysAndValues]:
        encoded = self.encode(source)
        return [each.read(encoded) for each in self.modules() if isinstance(each, CrossAttention)]

    def step(self, previous: Tensor | None, position: int, memory: Memory) -> Tensor:
        if previous is None:
            embedded = self.output.weight.new_zeros(*memory.ancestry.shape[:2], self.width)
        else:
            embedded = self.target_embedding(previous)
        table = _kept_sinusoids(max(512, 1 << position.bit_length()), self.width, embedded.device)
        states = self._added(embedded, table[position])
        mask = additive(memory.ancestry, states.dtype)
        layers = zip(self.decoder_layers, memory.sources, memory.caches, strict=True)
        for layer, source, cache in layers:
            states = layer(states, mask, source, memory.source_mask, cache)
        return states

    def compile_layers(self) -> None:
        # Layers of one kind share their compiled code, which keeps the wait short.
        for layer in (*self.encoder_layers, *self.decoder_layers):
            layer.compile(dynamic=False, fullgraph=True)
