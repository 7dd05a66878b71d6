"""Keeps sentence embeddings on disk, since they take most of the time of a fit."""

import dbm.dumb
from collections.abc import MutableMapping
from pathlib import Path

import numpy as np

from cotext.normalizers.alignment.compiled import Floats
from cotext.normalizers.alignment.embeddings import load_encoder
from cotext.normalizers.alignment.evidence.similarities import Encoder

ENCODER = "sentence-transformers/LaBSE"


def stored_encoder(name: str, folder: Path | None) -> Encoder:
    """The model is loaded only if a text has no vector yet, in memory or in `folder`."""
    store: MutableMapping[str | bytes, bytes] = {}
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        store = dbm.dumb.open(str(folder / name.replace("/", "--")))  # noqa: SIM115

    def encode(texts: list[str]) -> Floats:
        if missing := [text for text in texts if text not in store]:
            for text, vector in zip(missing, load_encoder(name)(missing), strict=True):
                store[text] = vector.astype(np.float16).tobytes()
        return np.array([np.frombuffer(store[text], np.float16) for text in texts], np.float32)

    return encode
