"""The fitted weights, and the small networks that turn evidence into a bead's score."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.compiled import Floats, compiled

# Layers with ReLU between. Each is [inputs + 1, outputs], the biases last.
BeadNetwork = tuple[Floats, ...]


class AlignerModel(NamedTuple):
    shortlist: Floats
    pairs: BeadNetwork
    singles: BeadNetwork
    embeddings: Floats

    def without_networks(self) -> "AlignerModel":
        """The model that scores beads by the shortlist's weights alone."""
        return self._replace(pairs=(), singles=())


@cache
def fitted_model() -> AlignerModel:
    """The weights that tools/aligner/fit.py wrote."""
    return parse_model(files(__package__).joinpath("weights.json").read_text("utf-8"))


def parse_model(text: str) -> AlignerModel:
    weights = json.loads(text)
    return AlignerModel(
        np.array(weights["shortlist"], float),
        tuple(np.array(layer, np.float32) for layer in weights["pairs"]),
        tuple(np.array(layer, np.float32) for layer in weights["singles"]),
        np.array(weights["embeddings"], float),
    )


# Not BLAS, which would start threads inside the workers of a build.
@compiled
def apply(network: BeadNetwork, rows: Floats) -> Floats:
    for depth in range(len(network) - 1):
        rows = _hidden(rows, network[depth])
    last = network[-1]
    result = np.full(len(rows), last[-1, 0])
    for k in range(rows.shape[1]):
        for r in range(len(rows)):
            result[r] += rows[r, k] * last[k, 0]
    return result


@compiled
def _hidden(rows: Floats, layer: Floats) -> Floats:
    inputs, outputs = rows.shape[1], layer.shape[1]
    result = np.empty((len(rows), outputs), np.float32)
    for r in range(len(rows)):
        for o in range(outputs):
            result[r, o] = layer[inputs, o]
        # Four inputs at a time, to pass over the outputs less often.
        for k in range(0, inputs - 3, 4):
            w, x, y, z = rows[r, k], rows[r, k + 1], rows[r, k + 2], rows[r, k + 3]
            if (w != 0) | (x != 0) | (y != 0) | (z != 0):
                for o in range(outputs):
                    half = w * layer[k, o] + x * layer[k + 1, o]
                    result[r, o] += half + (y * layer[k + 2, o] + z * layer[k + 3, o])
        for k in range(inputs - inputs % 4, inputs):
            for o in range(outputs):
                result[r, o] += rows[r, k] * layer[k, o]
        for o in range(outputs):
            result[r, o] = max(result[r, o], np.float32(0))
    return result
