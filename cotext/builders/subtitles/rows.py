"""Links to the rows of a release, with their real context."""

from typing import Any

import numpy as np
import pyarrow as pa

from cotext.builders.subtitles.blocks import Block, context_places
from cotext.corpora.links import LINKS, Role, joined
from cotext.corpora.recipe import Source
from cotext.documents import Langs


def pair_rows(langs: Langs, block: Block, rows: np.ndarray) -> pa.RecordBatch:
    links = block.read(*LINKS.names)
    doc_ids, ids = block.ids(links)
    pairs = pa.StructArray.from_arrays([links["first"], links["second"]], langs)
    depths = block.depths()[rows]
    places, offsets = context_places(rows, depths)
    # The earlier pairs of an `_eos` window are no rows, so they have no id to point to.
    context_ids = ids.take(pa.array(places, mask=block.roles[places] == Role.CONTEXT))
    copied = ("group_id", "position", "bead", "score", "start_ms", "end_ms", "overlap")
    return pa.record_batch(
        {
            **{name: links[name].take(rows) for name in copied},
            **of_source(block.source, len(rows)),
            "id": ids.take(rows),
            "doc_id": doc_ids.take(rows),
            "translation": pairs.take(rows),
            "context": pa.ListArray.from_arrays(offsets, pairs.take(places)),
            "context_origin": pa.ListArray.from_arrays(offsets, pa.repeat("real", len(places))),
            "context_ids": pa.ListArray.from_arrays(offsets, context_ids),
            "slot": depths.astype(np.int32),
        }
    )


def window_rows(lang: str, block: Block, rows: np.ndarray) -> pa.RecordBatch:
    links = block.read("own_id", "group_id", "position", "first")
    own = links.take(rows)
    doc_ids = joined(f"{block.source.name}/", own["own_id"])
    places, offsets = context_places(rows, block.depths()[rows])
    return pa.record_batch(
        {
            **of_source(block.source, len(rows)),
            "id": joined(doc_ids, f":{lang}", own["position"]),
            "group_id": own["group_id"],
            "doc_id": doc_ids,
            "position": own["position"],
            "text": own["first"],
            "context": pa.ListArray.from_arrays(offsets, links["first"].take(places)),
        }
    )


def of_source(source: Source, count: int) -> dict[str, Any]:
    values = {"source": source.name, "license": source.license, "original": None, "synthetic": None}
    return {name: pa.repeat(pa.scalar(value, pa.string()), count) for name, value in values.items()}
