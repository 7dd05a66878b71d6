"""Training rows of subtitles, completed with context that models wrote."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from cotext.builders.derived.chunks import Fates, Outcome, made_of
from cotext.builders.subtitles.completion import ContextFill, fill_places, incomplete
from cotext.errors import CotextError
from cotext.release.derive import Derivation
from cotext.release.manifest import Tally
from cotext.release.reader import Release


def lacking_context(release: Release, config: str, lang: str) -> Iterator[pa.RecordBatch]:
    """The training rows with an empty place, as monolingual rows."""
    for batch in release.batches(config, "train", ["id", "translation", "context"]):
        rows = batch.take(incomplete(batch))
        yield pa.record_batch({"id": rows["id"], "text": rows["translation"].field(lang)})


def add_contexts(
    child: Derivation, config: str, direction: Sequence[str], outcomes: Iterator[Outcome]
) -> Tally:
    """An outcome has three sentences in each language of `direction`, one after the other.

    A row that got none keeps the context that it had.
    """
    parent, name, fates = child.parent, f"{config}-generated", Fates()

    def completed(rows: pa.RecordBatch) -> pa.RecordBatch:
        lacking = incomplete(rows)
        found = list(islice(outcomes, len(lacking)))
        fates.count(rows["source"].take(lacking).to_pylist(), found)
        places, sentences = made_of(found)
        if not sentences:
            return rows
        fill = _context_fill(sentences, direction, rows["translation"].type)
        filled = fill_places(rows.take(lacking[places]), fill)
        order = np.arange(len(rows))
        order[lacking[places]] = len(rows) + np.arange(len(filled))
        return pa.concat_batches([rows, filled.cast(rows.schema)]).take(order)

    for split in parent.config(config).splits:
        rows = parent.batches(config, split)
        child.write_like(config, name, split, map(completed, rows) if split == "train" else rows)
    if fates.total.read and not fates.total.kept:
        raise CotextError(f"{parent.folder}: no generated context is usable: {fates.total.dropped}")
    fates.enter(child, "generated contexts")
    return fates.total


def _context_fill(
    outcomes: Sequence[Sequence[str]], direction: Sequence[str], pair: pa.DataType
) -> ContextFill:
    pairs = [
        dict(zip(direction, texts, strict=True))
        for each in outcomes
        for texts in zip(each[: len(each) // 2], each[len(each) // 2 :], strict=True)
    ]
    size = len(pairs)
    return ContextFill(
        pa.array(pairs, pair), pa.repeat("generated", size), pa.nulls(size, pa.string())
    )
