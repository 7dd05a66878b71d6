"""The Transformer of Vaswani et al.: norms after each block, sinusoids, ReLU."""

from math import log, prod

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from cotext.baselines.batches import Batch, Rows
from cotext.baselines.experiment import Architecture
from cotext.baselines.model import Decoder, Dropout, Model, of_beams

KeysAndValues = tuple[Tensor, Tensor]  # each [rows, heads, length, head width]
_STEPS_BETWEEN_TIDYING = 12
_UNSEEN = -(2.0**15)  # finite, so that no kernel meets a tile of nothing but infinities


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
        if queries.is_cpu:  # where the fused kernel is slow for a few queries, and for gradients
            keys, values = (part.contiguous() for part in seen) if self.training else seen
            scores = mask.add(queries.contiguous() @ keys.mT, alpha=self.head_width**-0.5)
            mixed = scores.softmax(3) @ values
        else:
            mixed = scaled_dot_product_attention(queries, *seen, mask)
        return self.finish(states, mixed.transpose(1, 2).flatten(2))


class SelfAttention(Attention):
    def __init__(self, size: Architecture, dropout: float) -> None:
        super().__init__(size, dropout)
        self.query_key_value = nn.Linear(size.width, 3 * size.width)

    def forward(self, states: Tensor, mask: Tensor, cache: "Cache | None" = None) -> Tensor:
        queries, keys, values = self.split(self.query_key_value(states))
        seen = cache.extended(keys, values) if cache else (keys, values)
        return self.attend(states, queries, seen, mask)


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
        cache: "Cache | None" = None,
    ) -> Tensor:
        """A search reads the source once, and passes its keys and values."""
        if isinstance(source, Tensor):
            source = self.cross_attention.read(source)
        states = self.attention(states, mask, cache)
        result: Tensor = self.feed_forward(self.cross_attention(states, source, source_mask))
        return result


class Transformer(Model):
    packs = True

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
        mask = additive(_visible(target, target).tril(), states.dtype)
        source_mask = additive(_visible(target, source), states.dtype)
        for layer in self.decoder_layers:
            states = layer(states, mask, encoded, source_mask)
        return states

    def encode(self, source: Rows) -> Tensor:
        states = self.placed(self.source_embedding(source.ids), source.positions)
        mask = additive(_visible(source, source), states.dtype)
        for layer in self.encoder_layers:
            states = layer(states, mask)
        return states

    def placed(self, embedded: Tensor, positions: Tensor, first: int = 0) -> Tensor:
        """Adds sinusoids of `first` + `positions`, and narrows to the type of the products."""
        device = embedded.device
        rates = (torch.arange(0, self.width, 2, device=device) * (-log(1e4) / self.width)).exp()
        angles = torch.arange(first, first + positions.shape[1], device=device)[:, None] * rates
        sinusoids = nn.functional.embedding(positions, torch.cat([angles.sin(), angles.cos()], 1))
        is_mixed = torch.is_autocast_enabled(device.type)
        dtype = torch.get_autocast_dtype(device.type) if is_mixed else embedded.dtype
        states: Tensor = self.dropout(sinusoids.add(embedded, alpha=self.width**0.5).to(dtype))
        return states

    def decoder(self, source: Rows, beam: int) -> Decoder:
        return CachedDecoder(self, source, beam)

    def compile_layers(self) -> None:
        # Each shape of each model in a process counts against the limit.
        torch._dynamo.config.recompile_limit = max(torch._dynamo.config.recompile_limit, 128)
        # Layers of one kind share their compiled code, which keeps the wait short.
        for layer in (*self.encoder_layers, *self.decoder_layers):
            layer.compile(dynamic=False, fullgraph=True)


def _visible(queries: Rows, keys: Rows) -> Tensor:
    """[rows, queries, keys]: an example sees itself alone."""
    asking = queries.examples[:, :, None]
    return (asking == keys.examples[:, None, :]) | (asking == 0)  # padding must see something


def additive(visible: Tensor, dtype: torch.dtype) -> Tensor:
    """A mask for every head, in the form that attention would otherwise make in each layer."""
    return torch.where(visible, 0.0, _UNSEEN).to(dtype)[:, None]


class Cache:
    """One layer's keys and values, of all the beams of a source in the order they were made."""

    def __init__(self, store: Tensor) -> None:
        self.store = store  # [2, sources, heads, room, head width]
        self.length = 0

    def extended(self, keys: Tensor, values: Tensor) -> KeysAndValues:
        start, self.length = self.length, self.length + keys.shape[2]
        all_keys, all_values = self.store[:, :, :, : self.length]
        all_keys[:, :, start:], all_values[:, :, start:] = keys, values
        return all_keys, all_values


class CachedDecoder:
    """Beams do not copy the cache: each has a mask of the entries that its ancestors made."""

    def __init__(self, model: Transformer, source: Rows, beam: int) -> None:
        encoded = model.encode(source)
        self._model, self._position = model, 0
        self._sources = [
            tuple(part.contiguous() for part in attention.read(encoded))
            for attention in model.modules()
            if isinstance(attention, CrossAttention)
        ]
        self._source_mask = additive(source.examples[:, None] > 0, encoded.dtype)
        sources, heads, _, head_width = self._sources[0][0].shape
        shape = 2, sources, heads, _STEPS_BETWEEN_TIDYING * beam, head_width
        self._caches = [Cache(encoded.new_zeros(shape)) for _ in self._sources]
        self._itself = torch.eye(beam, dtype=torch.bool, device=encoded.device)
        self._ancestry = self._itself.new_empty(sources, beam, 0)

    def step(self, previous: Tensor | None) -> Tensor:
        model, (sources, beam, length) = self._model, self._ancestry.shape
        if length == self._caches[0].store.shape[3]:
            self._tidy(torch.arange(sources, device=self._ancestry.device))
        if previous is None:
            embedded = model.target_embedding.weight.new_zeros(sources, beam, model.width)
        else:
            embedded = model.target_embedding(previous)
        states = model.placed(embedded, embedded.new_zeros(1, 1, dtype=torch.long), self._position)
        self._position += 1
        self._ancestry = torch.cat([self._ancestry, self._itself.expand(sources, -1, -1)], 2)
        mask = additive(self._ancestry, states.dtype)
        layers = zip(model.decoder_layers, self._sources, self._caches, strict=True)
        for layer, source, cache in layers:
            states = layer(states, mask, source, self._source_mask, cache)
        logits: Tensor = model.output(states)
        return logits

    def follow(self, parents: Tensor) -> None:
        self._ancestry = of_beams(self._ancestry, parents)

    def keep(self, sources: Tensor) -> None:
        self._source_mask = self._source_mask[sources]
        self._sources = [
            tuple(part.index_select(0, sources) for part in source) for source in self._sources
        ]
        self._tidy(sources)

    def _tidy(self, sources: Tensor) -> None:
        """Keeps the entries that some beam descends from, which are few, and makes new room."""
        ancestry = self._ancestry[sources]
        beam, is_needed = ancestry.shape[1], ancestry.any(1)
        length = int(is_needed.sum(1).max())
        places = (~is_needed).byte().argsort(dim=1, stable=True)[:, :length]
        self._ancestry = ancestry.gather(2, places[:, None].expand(-1, beam, -1))
        places = nn.functional.pad(places, (0, _STEPS_BETWEEN_TIDYING * beam))
        *stacks, room, head_width = self._caches[0].store.shape
        starts = torch.arange(prod(stacks), device=places.device).view(stacks) * room
        entries = starts[:, sources, :, None] + places[:, None]  # [2, sources, heads, new room]
        for cache in self._caches:
            kept = cache.store.view(-1, head_width).index_select(0, entries.flatten())
            cache.store, cache.length = kept.view(*entries.shape, head_width), length
