"""Random numbers that depend on the seed and a row's id alone, however the work is shared."""

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from cotext.release.columns import hashes_of


def seeded_hashes(ids: pa.Array | pa.ChunkedArray, seed: int, purpose: str) -> np.ndarray:
    return mix(hashes_of(ids), xxh3_64_intdigest(f"{seed}:{purpose}".encode()))


def mix(hashes: np.ndarray, salt: int) -> np.ndarray:
    """Another independent hash from each of `hashes`, for each `salt` (SplitMix64)."""
    mixed = hashes + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    mixed = (mixed ^ (mixed >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
    result: np.ndarray = mixed ^ (mixed >> 31)
    return result
