"""Sentence embeddings as evidence. They are slow, so only beads in doubt get them."""

from functools import lru_cache

import numpy as np

from cotext.documents import Side
from cotext.errors import CotextError, needing_extra
from cotext.normalizers.alignment.candidates import number_rows
from cotext.normalizers.alignment.compiled import Floats
from cotext.normalizers.alignment.evidence import similarities
from cotext.normalizers.alignment.evidence.similarities import Encoder
from cotext.normalizers.alignment.lattice import marginals
from cotext.normalizers.alignment.model import Evidence

# How far a path's score may fall short of the best. Those of subtitles are less sharp.
PROSE_BEAM = 8.0
SUBTITLE_BEAM = 4.5


@lru_cache(maxsize=1)
def load_encoder(name: str) -> Encoder:
    """`name` is a sentence-transformers model or its folder. The weights were fitted for LaBSE."""
    with needing_extra("embeddings"):
        from sentence_transformers import SentenceTransformer
    import torch

    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise CotextError(f"{name}: cannot load the embedding model: {cause}") from error
    # Half precision is several times faster where the processor has it, and slower elsewhere.
    if model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        model.bfloat16()

    def encode(texts: list[str]) -> Floats:
        vectors = model.encode(texts, batch_size=16, convert_to_tensor=True)
        return np.asarray(torch.nn.functional.normalize(vectors.float()).cpu())

    return encode


def embed_doubts(
    edges: np.ndarray, scores: Floats, src: Side, tgt: Side, encode: Encoder, beam: float
) -> tuple[np.ndarray, Floats, Evidence]:
    """The edges within `beam`, their scores, and evidence on those that have a rival there."""
    near = marginals(edges, scores, False)[0] > -beam
    edges, scores = edges[near], scores[near]
    log_posteriors = marginals(edges, scores, True)[0]
    paired = edges["a"] * edges["b"] > 0
    doubtful = ~paired | (log_posteriors < -1e-6)
    rows = np.full(len(edges), -1)
    pairs, rows[doubtful] = number_rows(edges[doubtful], len(src.sentences))
    posteriors = np.exp(log_posteriors[paired & doubtful])
    return (
        edges,
        scores,
        Evidence(*similarities.describe(src, tgt, pairs, posteriors, encode), rows),
    )
