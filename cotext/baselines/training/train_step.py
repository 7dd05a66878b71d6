"""One update of a model's weights. Nothing in it makes the host wait for the device."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from math import ceil

import numpy as np
import torch
from torch import Tensor

from cotext.baselines.devices import ProcessGroup, find_dtype
from cotext.baselines.experiment import Training
from cotext.baselines.inputs.batches import Batch, Shape, Update, as_batch
from cotext.baselines.models.attention import attention_backends
from cotext.baselines.models.model import Model
from cotext.baselines.training.loss import summed_loss

_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 2048, 16_384
# Each shape of each model in a process is compiled anew, and counts against PyTorch's limit of 8.
_MOST_COMPILATIONS = 256
_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")

_Backward = Callable[[Batch], None]


def learning_rate(settings: Training, number: int, start: int = 0) -> float:
    """Rises through the warm-up, falls as the inverse square root, and last falls in a line.

    The schedule had reached update `start` before this run began.
    """
    progress = (start + number) / settings.warmup
    cooling = (settings.updates + 1 - number) / max(1, settings.cooldown * settings.updates)
    return settings.learning_rate * min(progress, float(progress**-0.5)) * min(1, cooling)


class Trainer:
    def __init__(
        self,
        model: Model,
        settings: Training,
        seed: int,
        processes: ProcessGroup,
        tags: int = 0,
        schedule_start: int = 0,
    ) -> None:
        """Each target opens with so many `tags`."""
        self._tags, self._schedule_start = tags, schedule_start
        self.model, self._settings, self._seed, self._processes = (
            model.train(),
            settings,
            seed,
            processes,
        )
        self.device = model.output.weight.device
        self.dtype = find_dtype(settings.precision, self.device)
        on_gpu = self.device.type == "cuda"
        self._compiled = model.packs and (on_gpu if settings.compile is None else settings.compile)
        if self._compiled:
            model.compile_layers()
        self._graphs = _Graphs() if self._compiled and on_gpu else None
        self._generator = (
            torch.cuda.default_generators[self.device.index] if on_gpu else torch.default_generator
        )

        # The gradients and the loss share one buffer, so that one exchange all-reduces both.
        self._weights = {name: w for name, w in model.named_parameters() if w.requires_grad}
        sizes = [weight.numel() for weight in self._weights.values()]
        self._sums = torch.zeros(sum(sizes) + 1, device=self.device)
        self._gradients, self._loss = self._sums[:-1], self._sums[-1]
        for weight, room in zip(self._weights.values(), self._gradients.split(sizes), strict=True):
            weight.grad = room.view_as(weight)
        by_factor = defaultdict(list)
        for weight in self._weights.values():
            by_factor[model.rate_factor(weight)].append(weight)
        self._optimiser = torch.optim.AdamW(
            [{"params": weights, "factor": factor} for factor, weights in by_factor.items()],
            betas=settings.betas,
            weight_decay=settings.weight_decay,
            fused=True,
        )

    def train_step(self, update: Update, number: int) -> Tensor:
        """Makes update `number`, from 1. Returns its summed loss and its gradient's norm."""
        self._sums.zero_()
        for place, batch in self._share_of(update):
            backward: _Backward = self._backward
            if self._graphs:
                backward = self._graphs.replay_of(backward, batch, self._sums)
            # Dropout depends on the place in training alone, so there is no random state to save.
            seeds = np.random.SeedSequence([self._seed, number, place])
            self._generator.manual_seed(int(seeds.generate_state(1)[0]))
            backward(batch)
        self._processes.all_reduce(self._sums)

        tokens = update.tokens
        norm = self._gradients.dot(self._gradients).sqrt() / tokens
        clip = self._settings.clip_norm
        self._gradients.mul_((clip / norm).clamp(max=1) / tokens if clip else 1 / tokens)
        for group in self._optimiser.param_groups:
            group["lr"] = group["factor"] * self.learning_rate(number)
        self._optimiser.step()
        return torch.stack([self._loss, norm])

    def learning_rate(self, number: int) -> float:
        return learning_rate(self._settings, number, self._schedule_start)

    def optimiser_state(self) -> dict[str, Tensor]:
        return {
            f"{key}/{name}": value
            for name, weight in self._weights.items()
            for key, value in self._optimiser.state.get(weight, {}).items()
        }

    def restore_optimiser(self, saved: Mapping[str, Tensor]) -> None:
        for name, weight in self._weights.items():
            if f"step/{name}" in saved:
                state = {key: saved[f"{key}/{name}"] for key in _ADAM_STATE}
                self._optimiser.state[weight] = {
                    key: value.to(self.device, copy=True) for key, value in state.items()
                }

    def _share_of(self, update: Update) -> Iterator[tuple[int, Batch]]:
        """This process's rows, in batches that fit the device, by their place in the update."""
        usual = _CPU_BATCH_TOKENS if self.device.type == "cpu" else _GPU_BATCH_TOKENS
        batch_tokens, processes = self._settings.batch_tokens or usual, update.replicas
        for stream, pack in update.packs.items():
            shape = pack.shape
            passes = processes.size * ceil(
                shape.rows * shape.target_width / batch_tokens / processes.size
            )
            count = ceil(shape.rows / passes)
            for first in range(processes.rank * count, len(pack.rows), processes.size * count):
                rows = pack.rows[first : first + count]
                height = count if self._compiled else len(rows)  # compiled code wants few shapes
                batch = as_batch(rows, Shape(height, shape.source_width, shape.target_width))
                yield stream * self._settings.update_tokens + first, batch.to(self.device)

    def _backward(self, batch: Batch) -> None:
        with ExitStack() as stack:
            stack.enter_context(attention_backends())
            if self._compiled:
                patch = torch.compiler.config.patch  # type: ignore[attr-defined]
                stack.enter_context(patch(recompile_limit=_MOST_COMPILATIONS))
            if self.dtype != torch.float32:
                stack.enter_context(
                    torch.autocast(self.device.type, self.dtype, cache_enabled=False)
                )
            target, settings = batch.target, self._settings
            counts = torch.where(target.positions < self._tags, settings.tag_weight, 1.0)
            arguments = target.ids, counts * (target.examples > 0), settings.label_smoothing
            loss = summed_loss(self.model(batch), self.model.output, *arguments, self._compiled)
        loss.backward()
        self._loss.add_(loss.detach())


class _Graphs:
    """A CUDA graph of the forward and backward pass, for each shape of batch.

    It keeps no reference to the trainer. In a cycle, the garbage collector would choose when the
    graphs are freed, and freeing one during another's capture invalidates that capture.
    """

    def __init__(self) -> None:
        self._replays: dict[tuple[int, ...], _Backward] = {}
        # They may share memory, because all that outlives a replay is in buffers made before.
        self._memory = torch.cuda.graph_pool_handle()
        self._stream = torch.cuda.Stream()

    def replay_of(self, backward: _Backward, batch: Batch, sums: Tensor) -> _Backward:
        shape = (*batch.source.ids.shape, *batch.target.ids.shape)
        if shape not in self._replays:
            before = sums.clone()
            self._replays[shape] = self._captured(backward, batch)
            sums.copy_(before)
        return self._replays[shape]

    def _captured(self, backward: _Backward, inputs: Batch) -> _Backward:
        """`inputs` stay with the graph, and later batches are copied into them."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            for _ in range(2):  # compiling and tuning cannot be captured
                backward(inputs)
        torch.cuda.current_stream().wait_stream(self._stream)
        gc.collect()  # a traceback or a caller's own cycle may still hold an earlier run's graphs
        graph = torch.cuda.CUDAGraph()
        # NCCL's watchdog thread makes calls that the default mode would take for errors.
        with torch.cuda.graph(graph, self._memory, self._stream, capture_error_mode="thread_local"):
            backward(inputs)

        def replay(batch: Batch) -> None:
            for room, tensor in zip(inputs.tensors(), batch.tensors(), strict=True):
                room.copy_(tensor)
            graph.replay()

        return replay
