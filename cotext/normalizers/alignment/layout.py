"""Where a document's sentences lie, in sections and in time."""

from typing import NamedTuple, get_args

import numpy as np

from cotext.documents import SectionTag, Side
from cotext.errors import CotextError
from cotext.normalizers.alignment.compiled import Floats, Ints

_TAG_CODES = {tag: code for code, tag in enumerate(get_args(SectionTag), 1)} | {"ABS": 0, "US": 0}
_NO_TIMES = np.empty((0, 2))


class Layout(NamedTuple):
    parts: Ints  # [sentence]
    tags: Ints  # [sentence]: zero where unknown
    times: Floats  # [sentence, (start, end)] in seconds; empty unless both sides have times


def read_layout(src: Side, tgt: Side) -> Layout:
    parts: list[int] = []
    tags: list[int] = []
    for side in (src, tgt):
        count = len(side.sentences)
        for name, values in (("parts", side.parts), ("tags", side.tags), ("times", side.times)):
            if values is not None and len(values) != count:
                raise CotextError(f"a side has {count} sentences but {len(values)} {name}")
        parts.extend([0] * count if side.parts is None else side.parts)
        tags.extend([0] * count if side.tags is None else [_TAG_CODES[tag] for tag in side.tags])
    times = _NO_TIMES
    if src.times is not None and tgt.times is not None:
        times = np.array([*src.times, *tgt.times], float).reshape(-1, 2) / 1000
        times[:, 1] = times.max(axis=1)
    return Layout(np.array(parts, np.int64), np.array(tags, np.int64), times)
