"""Where and how precisely to compute, alone or as one of `torchrun`'s processes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
from torch import distributed

from cotext.errors import CotextError

T = TypeVar("T")


def find_device(name: str = "auto") -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cpu":
        return torch.device(name)
    kind, _, number = name.partition(":")
    number = number or os.environ.get("LOCAL_RANK", "0")
    if kind != "cuda" or not number.isdecimal():
        raise CotextError(f"device must be auto, cpu, cuda or cuda:N, not {name!r}")
    if int(number) >= (found := torch.cuda.device_count()):
        raise CotextError(f"there is no device cuda:{number}: PyTorch sees {found} GPUs")
    torch.cuda.set_device(int(number))
    return torch.device("cuda", int(number))


def find_dtype(precision: str, device: torch.device) -> torch.dtype:
    """`auto` is bf16 where the hardware multiplies it natively."""
    if precision not in ("auto", "fp32", "bf16"):
        raise CotextError(f"precision must be auto, fp32 or bf16, not {precision!r}")
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    if precision == "bf16" and not is_native:
        raise CotextError(f"{device} has no bf16 arithmetic; use the precision fp32")
    return torch.bfloat16 if is_native and precision != "fp32" else torch.float32


@dataclass(frozen=True, slots=True)
class ProcessGroup:
    """The processes that train together. Rank 0 alone writes files."""

    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def all_reduce(self, tensor: torch.Tensor) -> None:
        if self.size > 1:
            distributed.all_reduce(tensor)

    def all_gather(self, own: T) -> list[T]:
        gathered = [own] * self.size
        if self.size > 1:
            distributed.all_gather_object(gathered, own)
        return gathered

    def broadcast(self, answer: bool = True) -> bool:
        """Waits for rank 0, and gives everyone its answer."""
        answers = [answer]
        if self.size > 1:
            distributed.broadcast_object_list(answers)
        return answers[0]


@contextmanager
def process_group(device: torch.device) -> Iterator[ProcessGroup]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield ProcessGroup()
        return
    is_ours = not distributed.is_initialized()
    if is_ours:
        # The others wait while rank 0 tokenises, which takes hours on a large corpus.
        backend = "nccl" if device.type == "cuda" else "gloo"
        distributed.init_process_group(backend, timeout=timedelta(hours=12))
    try:
        yield ProcessGroup(distributed.get_rank(), distributed.get_world_size())
    finally:
        if is_ours:
            distributed.destroy_process_group()
