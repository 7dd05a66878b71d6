"""Where a document's sentences lie, in sections and in time."""

from typing import NamedTuple

import numpy as np

from cotext.documents import Side
from cotext.errors import CotextError
from cotext.normalizers.alignment.compiled import Floats, Ints

_TAG_CODES = {"H1": 1, "INT": 2, "OBJ": 3, "MaM": 4, "RES": 5, "CON": 6}
_FIELDS = ("parts", "tags", "times", "turns", "cue_starts")
_NO_TIMES = np.empty((0, 2))


class SentenceLayout(NamedTuple):
    parts: Ints  # [sentence]
    tags: Ints  # [sentence]: zero where unknown
    times: Floats  # [sentence, (start, end)] in seconds; empty unless both sides have times
    sectioned: bool  # whether both sides have several sections


def read_layout(src: Side, tgt: Side) -> SentenceLayout:
    n = len(src.sentences)
    parts, tags = (
        np.zeros(n + len(tgt.sentences), np.int64),
        np.zeros(n + len(tgt.sentences), np.int64),
    )
    sectioned = True
    for side, own in ((src, slice(n)), (tgt, slice(n, None))):
        count = len(side.sentences)
        for name, values in ((name, getattr(side, name)) for name in _FIELDS):
            if values is not None and len(values) != count:
                raise CotextError(f"a side has {count} sentences but {len(values)} {name}")
        sectioned &= side.parts is not None and len(set(side.parts)) > 1
        if side.parts is not None:
            parts[own] = side.parts
        if side.tags is not None:
            tags[own] = [_TAG_CODES.get(tag, 0) for tag in side.tags]
    times = _NO_TIMES
    if src.times is not None and tgt.times is not None:
        times = np.array([*src.times, *tgt.times], float).reshape(-1, 2) / 1000
        times[:, 1] = times.max(axis=1)
    return SentenceLayout(parts, tags, times, sectioned)
