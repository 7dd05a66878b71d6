"""The fitted weights, and the small networks that turn evidence into a bead's score."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.compiled import Floats, Ints, compiled

# Layers with ReLU between. Each is [inputs + 1, outputs], the biases last.
BeadNetwork = tuple[Floats, ...]


class Rescorer(NamedTuple):
    """Networks that correct the scores of an earlier stage, which count `scale` times."""

    scale: float
    pairs: BeadNetwork
    singles: BeadNetwork


class AlignerModel(NamedTuple):
    """The stages in order. One that is None, as during a fit, is passed over."""

    shortlist: Floats
    general: Rescorer | None = None
    subtitles: Rescorer | None = None
    prose_embeddings: Rescorer | None = None
    subtitle_embeddings: Rescorer | None = None
    # The probability that the sentences of a pair of subtitles were split and cleaned rightly.
    segmentation_accuracy: float = 1.0


class Evidence(NamedTuple):
    """The input of a rescorer."""

    pairs: Floats  # a row for each edge with two sides
    singles: Floats  # a row for each sentence
    rows: Ints  # [edge]: its row among `pairs` followed by `singles`; -1 leaves it uncorrected


@cache
def fitted_model() -> AlignerModel:
    """The weights that tools/aligner/fit.py wrote."""
    weights = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
    rescorers = {
        name: Rescorer(stage["scale"], _network(stage["pairs"]), _network(stage["singles"]))
        for name, stage in weights.items()
        if isinstance(stage, dict)
    }
    return AlignerModel(**weights | rescorers | {"shortlist": np.array(weights["shortlist"])})


def _network(layers: list[list[list[float]]]) -> BeadNetwork:
    return tuple(np.array(layer, np.float32) for layer in layers)


def rescore(scores: Floats, evidence: Evidence, rescorer: Rescorer | None) -> Floats:
    if rescorer is None:
        return scores
    on_pairs = _forward(rescorer.pairs, evidence.pairs)
    corrections = np.concatenate([on_pairs, _forward(rescorer.singles, evidence.singles), [0]])
    rescored: Floats = rescorer.scale * scores + corrections[evidence.rows]
    return rescored


def _forward(network: BeadNetwork, rows: Floats) -> Floats:
    for depth in range(len(network) - 1):
        rows = _hidden(rows, network[depth])
    outputs: Floats = np.einsum("rk,k->r", rows, network[-1][:-1, 0]) + network[-1][-1, 0]
    return outputs


# Not BLAS, which would start threads inside the workers of a build.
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
