"""Trains networks as the edge scores of a conditional random field over a lattice of beads."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import torch

from benchmarks.alignment.gold import Gold
from cotext.normalizers.alignment.candidates import Candidates
from cotext.normalizers.alignment.compiled import Floats
from cotext.normalizers.alignment.lattice import marginals
from cotext.normalizers.alignment.model import BeadNetwork, Rescorer

WRONG = -30.0  # added to the score of a wrong bead, so that only the gold paths keep any mass


@dataclass(frozen=True)
class Example:
    edges: np.ndarray
    penalties: Floats  # [edge]
    base: Floats  # [edge]: the part of its score that is not being fitted
    tables: tuple[torch.Tensor, ...]  # the input of each network
    rows: torch.Tensor  # [edge]: its place among the networks' outputs, or -1 for none


def as_example(stage: Candidates, gold: Gold) -> Example:
    pairs, singles, rows = map(torch.from_numpy, stage.evidence)
    tables = pairs.half(), singles.half()
    return Example(stage.edges, penalise(stage.edges, gold), stage.scores, tables, rows)


def penalise(edges: np.ndarray, gold: Gold) -> Floats:
    """Beads are not wrong where the lattice does not hold the right one."""
    beads = [
        (tuple(range(i, i + a)), tuple(range(j, j + b))) for _, _, i, j, a, b in edges.tolist()
    ]
    reachable = gold.beads.intersection(beads)
    src_known, tgt_known = ({k for bead in reachable for k in bead[side]} for side in (0, 1))
    wrong = [
        (src, tgt) not in reachable
        and not (src_known.isdisjoint(src) and tgt_known.isdisjoint(tgt))
        for src, tgt in beads
    ]
    return WRONG * np.array(wrong, np.float32)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    batch_size: int = 16  # documents
    decay: float = 0.0  # AdamW's
    l2: float = 0.0  # the precision of a Gaussian prior on the weights, for each batch


def fit_rescorer(
    examples: Sequence[Example],
    hidden: tuple[Sequence[int], Sequence[int]],
    schedule: Schedule,
    scale: float = 1.0,
) -> Rescorer:
    """`hidden` has the layers' widths, in the networks for pairs and for single sentences."""
    torch.manual_seed(0)
    networks = [
        _new_network(table.shape[1], *widths, 1)
        for table, widths in zip(examples[0].tables, hidden, strict=True)
    ]
    train(networks, [replace(e, base=scale * e.base) for e in examples], schedule)
    return Rescorer(scale, *map(_export_layers, networks))


def train(
    networks: Sequence[torch.nn.Module], examples: Sequence[Example], schedule: Schedule
) -> None:
    random, size, rate = Random(0), schedule.batch_size, schedule.rate
    parameters = [parameter for network in networks for parameter in network.parameters()]
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=schedule.decay)
    steps = schedule.epochs * -(-len(examples) // size)
    scheduler = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.1
    )
    for _ in range(schedule.epochs):
        order = random.sample(examples, len(examples))
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            outputs = [
                network(torch.cat(tables).float())[:, 0].split([len(table) for table in tables])
                for network, *tables in zip(networks, *(e.tables for e in batch), strict=True)
            ]
            corrections = [
                torch.cat([*own, torch.zeros(1)])[e.rows]
                for e, *own in zip(batch, *outputs, strict=True)
            ]
            gradients = []
            for example, correction in zip(batch, corrections, strict=True):
                scores = example.base + correction.detach().numpy()
                proposed, _ = marginals(example.edges, scores, True)
                right, _ = marginals(example.edges, scores + example.penalties, True)
                gradients.append(torch.from_numpy(np.exp(proposed) - np.exp(right)).float())
            optimiser.zero_grad()
            torch.autograd.backward(corrections, gradients)
            torch.nn.utils.clip_grad_norm_(parameters, 200.0)
            for parameter in parameters:
                if schedule.l2 and parameter.dim() > 1:
                    parameter.grad += schedule.l2 * parameter.detach()
            optimiser.step()
            scheduler.step()


def _new_network(*sizes: int) -> torch.nn.Sequential:
    layers = [(torch.nn.Linear(*size), torch.nn.ReLU()) for size in itertools.pairwise(sizes)]
    return torch.nn.Sequential(*itertools.chain(*layers))[:-1]


def _export_layers(network: torch.nn.Sequential) -> BeadNetwork:
    return tuple(
        torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy().round(4)
        for layer in network
        if isinstance(layer, torch.nn.Linear)
    )
