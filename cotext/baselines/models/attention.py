"""Masks for rows that hold several examples, and a cache of keys and values for decoding."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from cotext.baselines.inputs.batches import Rows
from cotext.baselines.models.model import Decoder, Model, of_beams

KeysAndValues = tuple[Tensor, Tensor]  # each [rows, heads, length, head width]
_STEPS_BETWEEN_TIDYING = 12
_UNSEEN = -(2.0**15)  # finite, so that no kernel meets a tile of nothing but infinities


@contextmanager
def attention_backends() -> Iterator[None]:
    """The fused kernels that training and decoding may use: all but cuDNN's.

    With a mask, cuDNN's gradient can be NaN at widths such as 192 and 320 (from PyTorch 2.11).
    It also makes a plan for each new shape, and decoding has many.
    """
    with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        yield


def visible(queries: Rows, keys: Rows) -> Tensor:
    """[rows, queries, keys]: an example sees itself alone."""
    asking = queries.examples[:, :, None]
    return (asking == keys.examples[:, None, :]) | (asking == 0)  # padding must see something


def additive(is_visible: Tensor, dtype: torch.dtype) -> Tensor:
    """A mask for every head, in the form that attention would otherwise make in each layer."""
    return torch.where(is_visible, 0.0, _UNSEEN).to(dtype)[:, None]


def attended(queries: Tensor, seen: KeysAndValues, mask: Tensor, scale: float) -> Tensor:
    """[rows, queries, heads * head width]."""
    if queries.is_cpu:  # where the fused kernel is slow for a few queries, and for gradients
        keys, values = (part.contiguous() for part in seen) if queries.requires_grad else seen
        mixed = mask.add(queries.contiguous() @ keys.mT, alpha=scale).softmax(3) @ values
    else:
        mixed = scaled_dot_product_attention(queries, *seen, mask, scale=scale)
    return mixed.transpose(1, 2).flatten(2)


def product_dtype(states: Tensor) -> torch.dtype:
    """What a linear layer would make of `states`."""
    device = states.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else states.dtype


class Cache:
    """One layer's keys and values, of all the beams of a source in the order they were made."""

    def __init__(self, store: Tensor) -> None:
        self.store = store  # [2, sources, heads, room, head width]
        self.length = 0

    def extended(self, stacked: Tensor) -> KeysAndValues:
        """By [2, sources, heads, beam, head width] keys and values.

        Returns the empty room too, since a matmul with a slice would first copy it.
        """
        start, self.length = self.length, self.length + stacked.shape[3]
        self.store[:, :, :, start : self.length] = stacked
        keys, values = self.store
        return keys, values


class Memory(NamedTuple):
    """What the layers of a decoder see in a step of decoding."""

    sources: Sequence[KeysAndValues]  # a layer each
    source_mask: Tensor
    caches: Sequence[Cache]
    ancestry: Tensor  # [sources, beam, room]: the entries of a cache that a beam descends from


class CachingModel(Model):
    """A model whose attention is cotext's own, so that rows are packed and beams share a cache."""

    packs = True

    @abstractmethod
    def read(self, source: Rows) -> list[KeysAndValues]:
        """The source as each layer of the decoder sees it."""

    @abstractmethod
    def step(self, previous: Tensor | None, position: int, memory: Memory) -> Tensor:
        """The [sources, beam, features] from which `output` predicts the next ids."""

    def decoder(self, source: Rows, beam: int) -> Decoder:
        return _CachedDecoder(self, source, beam)


class _CachedDecoder:
    """Beams do not copy the cache: each has a mask of the entries that its ancestors made."""

    def __init__(self, model: CachingModel, source: Rows, beam: int) -> None:
        self._model, self._position = model, 0
        self._sources = [(k.contiguous(), v.contiguous()) for k, v in model.read(source)]
        keys = self._sources[0][0]
        self._source_mask = additive(source.examples[:, None] > 0, keys.dtype)
        sources, heads, _, head_width = keys.shape
        room = _room(0, beam)
        shape = 2, sources, heads, room, head_width
        self._caches = [Cache(keys.new_zeros(shape)) for _ in self._sources]
        self._itself = torch.eye(beam, dtype=torch.bool, device=keys.device)
        self._ancestry = self._itself.new_zeros(sources, beam, room)

    def step(self, previous: Tensor | None) -> Tensor:
        sources, beam, room = self._ancestry.shape
        if self._caches[0].length + beam > room:
            self._tidy(torch.arange(sources, device=self._ancestry.device))
        length = self._caches[0].length
        self._ancestry[:, :, length : length + beam] = self._itself
        memory = Memory(self._sources, self._source_mask, self._caches, self._ancestry)
        logits: Tensor = self._model.output(self._model.step(previous, self._position, memory))
        self._position += 1
        return logits

    def follow(self, parents: Tensor) -> None:
        self._ancestry = of_beams(self._ancestry, parents)

    def keep(self, sources: Tensor) -> None:
        self._source_mask = self._source_mask[sources]
        self._sources = [
            (keys.index_select(0, sources), values.index_select(0, sources))
            for keys, values in self._sources
        ]
        self._tidy(sources)

    def _tidy(self, sources: Tensor) -> None:
        """Keeps the entries that some beam descends from, which are few, and makes new room."""
        ancestry = self._ancestry[sources]
        beam, is_needed = ancestry.shape[1], ancestry.any(1)
        length = int(is_needed.sum(1).max())
        places = (~is_needed).byte().argsort(dim=1, stable=True)[:, :length]
        empty = (0, _room(length, beam) - length)
        ancestry = ancestry.gather(2, places[:, None].expand(-1, beam, -1))
        self._ancestry, places = (nn.functional.pad(each, empty) for each in (ancestry, places))
        *stacks, room, head_width = self._caches[0].store.shape
        starts = torch.arange(prod(stacks), device=places.device).view(stacks) * room
        entries = starts[:, sources, :, None] + places[:, None]  # [2, sources, heads, new room]
        for cache in self._caches:
            kept = cache.store.view(-1, head_width).index_select(0, entries.flatten())
            cache.store, cache.length = kept.view(*entries.shape, head_width), length


def _room(length: int, beam: int) -> int:
    """One of a few sizes, since each new shape costs the CPU a new kernel."""
    return -(-(length + _STEPS_BETWEEN_TIDYING * beam) // 8) * 8
