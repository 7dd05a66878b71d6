"""Links to the rows of a release, with their real context."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from cotext.builders.subtitles.blocks import SplitRows
from cotext.corpora.readers.subtitles.links import LINKS, Role
from cotext.corpora.recipe import Source


def pair_rows(chosen: SplitRows) -> pa.RecordBatch:
    block, rows = chosen.block, chosen.links
    links = block.read(*LINKS.names)
    doc_ids, ids = block.ids(links)
    pairs = pa.StructArray.from_arrays([links["first"], links["second"]], block.langs)
    places, offsets = _context_links(chosen)
    # The earlier pairs of an `_eos` window are no rows, so they have no id to point to.
    roles = links["role"].to_numpy()
    context_ids = ids.take(pa.array(places, mask=roles[places] == Role.CONTEXT))
    copied = ("position", "bead", "score", "start_ms", "end_ms", "overlap")
    return pa.record_batch(
        {
            **{name: links[name].take(rows) for name in copied},
            **_of_source(block.source, len(rows)),
            "id": ids.take(rows),
            "group_id": _renamed(links["group_id"].take(rows), chosen.renamed),
            "doc_id": doc_ids.take(rows),
            "translation": pairs.take(rows),
            "context": pa.ListArray.from_arrays(offsets, pairs.take(places)),
            "context_origin": pa.ListArray.from_arrays(offsets, pa.repeat("real", len(places))),
            "context_ids": pa.ListArray.from_arrays(offsets, context_ids),
            "slot": chosen.depths.astype(np.int32),
        }
    )


def window_rows(chosen: SplitRows) -> pa.RecordBatch:
    block, rows = chosen.block, chosen.links
    links = block.read("own_id", "group_id", "position", "first")
    own = links.take(rows)
    doc_ids, ids = block.ids(own)
    places, offsets = _context_links(chosen)
    return pa.record_batch(
        {
            **_of_source(block.source, len(rows)),
            "id": ids,
            "group_id": _renamed(own["group_id"], chosen.renamed),
            "doc_id": doc_ids,
            "position": own["position"],
            "text": own["first"],
            "context": pa.ListArray.from_arrays(offsets, links["first"].take(places)),
        }
    )


def _context_links(rows: SplitRows) -> tuple[np.ndarray, np.ndarray]:
    """The links before each row, oldest first and end to end, and where each row's start."""
    offsets = np.append(0, np.cumsum(rows.depths, dtype=np.int32)).astype(np.int32)
    return np.repeat(rows.links - offsets[1:], rows.depths) + np.arange(offsets[-1]), offsets


def _renamed(group_ids: pa.Array, names: Mapping[str, str]) -> pa.Array:
    if not names:
        return group_ids
    groups = group_ids.dictionary_encode()
    new = [names.get(group, group) for group in groups.dictionary.to_pylist()]
    return pa.array(new, pa.string()).take(groups.indices)


def _of_source(source: Source, count: int) -> dict[str, Any]:
    values = {"source": source.name, "license": source.license, "original": None, "synthetic": None}
    return {name: pa.repeat(pa.scalar(value, pa.string()), count) for name, value in values.items()}
