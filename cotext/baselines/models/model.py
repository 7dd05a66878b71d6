"""What the trainer and beam search ask of a model, be it ours or a pretrained one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from typing import Protocol, Self

import torch
from torch import Tensor, nn

from cotext.baselines.inputs.batches import Batch, Rows


class Decoder(Protocol):
    """Writes targets a token at a time, for a batch of sources with several beams each."""

    def step(self, previous: Tensor | None) -> Tensor:
        """From [sources, beam] ids, or None at the start, to [sources, beam, vocabulary] logits."""

    def follow(self, parents: Tensor) -> None:
        """Each beam goes on from the beam of the same source that [sources, beam] names."""

    def keep(self, sources: Tensor) -> None:
        """Forgets all other sources."""


def of_beams(values: Tensor, beams: Tensor) -> Tensor:
    """From [sources, beam, n] values, those of the [sources, chosen] beams."""
    return values.gather(1, beams[:, :, None].expand(-1, -1, values.shape[2]))


class Model(nn.Module, ABC):
    output: nn.Linear  # apart from `forward`, so that the loss need not hold all the logits
    packs: bool  # whether a row may hold several examples
    longest: int | None = None  # sequence that it has positions for

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """The [rows, target width, features] from which `output` predicts each target id."""

    @abstractmethod
    def decoder(self, source: Rows, beam: int) -> Decoder:
        """For sources that have a row each."""

    def compile_layers(self) -> None:
        """Has `torch.compile` take what it speeds up."""

    def rate_factor(self, weight: Tensor) -> float:
        """What the learning rate of one of its weights is multiplied by."""
        return 1.0

    def weights(self) -> dict[str, Tensor]:
        """Tied ones appear once."""
        return {name: weight.detach() for name, weight in self.named_parameters()}

    def load_weights(self, weights: Mapping[str, Tensor]) -> None:
        own = self.weights()
        if {n: w.shape for n, w in own.items()} != {n: w.shape for n, w in weights.items()}:
            raise ValueError("its weights are not those of the run's model")
        for name, weight in own.items():
            weight.copy_(weights[name])

    def frozen(self, dtype: torch.dtype) -> Self:
        """A copy that only predicts."""
        model = deepcopy(self).to(dtype).eval().requires_grad_(False)
        if model.output.weight.is_cpu and torch.backends.mkldnn.is_available():
            for parent in list(model.modules()):
                for name, child in parent.named_children():
                    if type(child) is nn.Linear:
                        setattr(parent, name, _PrepackedLinear(child))
        return model


class _PrepackedLinear(nn.Module):
    """oneDNN would otherwise lay the weights out anew at each step of decoding."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self._packed: Tensor | None = None

    def forward(self, states: Tensor) -> Tensor:
        if self._packed is None:
            self._packed = torch.ops.mkldnn._reorder_linear_weight(self.weight, 256)
        linear = torch.ops.mkldnn._linear_pointwise
        result: Tensor = linear(states, self._packed, self.bias, "none", [], "")
        return result


class Dropout(nn.Module):
    """On the CPU, draws 16 bits an element: PyTorch's own draws cost as much as a matmul."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return states
        if not states.is_cpu or torch.compiler.is_compiling():
            return nn.functional.dropout(states, self.rate)
        words = torch.empty(-(-states.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.int16)[: states.numel()].view(states.shape)
        # Clamping gives 0 or 1 several times sooner than a comparison does.
        threshold = round(self.rate * 2**16) - 2**15
        kept = draws.clamp_(threshold - 1, threshold).sub_(threshold - 1).to(states.dtype)
        return (states * kept).mul_(1 / (1 - self.rate))
