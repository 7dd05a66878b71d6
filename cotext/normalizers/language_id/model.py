"""py3langid's naive Bayes model, unpacked once and memory-mapped from the cache."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from cotext.cache import cached, key_of, sha256_of

# An n-gram's cost in a language is its log-probability below its best language's, in these steps.
COST_STEP = 1 / 12


@cache
def identifier() -> Any:
    """The library's own classifier, without the half second that it takes to decompress."""
    model = tables()
    return LanguageIdentifier(
        model["log_probs"],
        model["log_priors"],
        model["labels"].tolist(),
        model["transitions"].data,
        model["features"].data,
        norm_probs=True,
        tk_row=model["rows"].data,
    )


@cache
def tables() -> dict[str, NDArray[Any]]:
    """The model's arrays. All the processes of a machine share their pages."""
    folder = cached("langid", key_of(version("py3langid"), sha256_of(Path(__file__))), _unpack)
    return {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")}


def _unpack(folder: Path) -> None:
    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    log_probs = model.nb_ptc.astype(np.float32)
    shortfalls = (log_probs.max(axis=1, keepdims=True) - log_probs) / COST_STEP
    costs = shortfalls.round().clip(max=255).astype(np.uint8)
    padding = -costs.shape[1] % 64  # whole cache lines and vector registers
    arrays = {
        "labels": model.nb_classes,
        "log_priors": model.nb_pc,
        "log_probs": model.nb_ptc,
        "costs": np.pad(costs, ((0, 0), (0, padding)), constant_values=255),
        # An automaton over bytes: each state has a row of transitions, and ends an n-gram or none.
        "rows": model.tk_row,
        "transitions": model.tk_nextmove,
        "features": np.array(model.tk_output, np.int32),
    }
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values)
