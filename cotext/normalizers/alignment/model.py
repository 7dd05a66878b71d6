"""The fitted weights, and the small networks that turn evidence into a bead's score."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.compiled import Floats, compiled

# Layers with ReLU between. Each is [inputs + 1, outputs], the biases last.
Network = Sequence[Floats]


class Model(NamedTuple):
    shortlist: Floats
    pairs: Network
    singles: Network
    embeddings: Floats


@cache
def fitted_model() -> Model:
    """The weights that benchmarks/align_fit.py wrote."""
    return parse_model(files(__package__).joinpath("weights.json").read_text("utf-8"))


def parse_model(text: str) -> Model:
    weights = json.loads(text)
    return Model(
        np.array(weights["shortlist"], float),
        [np.array(layer, np.float32) for layer in weights["pairs"]],
        [np.array(layer, np.float32) for layer in weights["singles"]],
        np.array(weights["embeddings"], float),
    )


def apply(network: Network, rows: Floats) -> Floats:
    for layer in network[:-1]:
        rows = _hidden(rows, layer)
    return _output(rows, network[-1])


# Not BLAS, which would start threads inside the workers of a build.
@compiled
def _hidden(rows: Floats, layer: Floats) -> Floats:
    inputs, outputs = rows.shape[1], layer.shape[1]
    result = np.empty((len(rows), outputs), np.float32)
    for r in range(len(rows)):
        for o in range(outputs):
            result[r, o] = layer[inputs, o]
        for k in range(0, inputs - 3, 4):
            w, x, y, z = rows[r, k], rows[r, k + 1], rows[r, k + 2], rows[r, k + 3]
            for o in range(outputs):
                result[r, o] += (w * layer[k, o] + x * layer[k + 1, o]) + (
                    y * layer[k + 2, o] + z * layer[k + 3, o]
                )
        for k in range(inputs - inputs % 4, inputs):
            for o in range(outputs):
                result[r, o] += rows[r, k] * layer[k, o]
        for o in range(outputs):
            result[r, o] = max(result[r, o], np.float32(0))
    return result


@compiled
def _output(rows: Floats, layer: Floats) -> Floats:
    result = np.full(len(rows), layer[-1, 0])
    for r in range(len(rows)):
        for k in range(rows.shape[1]):
            result[r] += rows[r, k] * layer[k, 0]
    return result
