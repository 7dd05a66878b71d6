"""Rows as conversations of one turn, which TRL and other trainers of language models read."""

import sys
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.errors import CotextError
from cotext.release.exports.lines import sentences_of
from cotext.release.exports.prompts import PROMPT_COLUMNS, Prompt
from cotext.release.exports.splits import ExportedSplit


def chat_rows(rows: ExportedSplit, prompt: Prompt) -> Iterator[pa.RecordBatch]:
    """As in training, a row whose target is synthetic is left out."""
    source, target = rows.direction(prompt.source)
    context = prompt.context * prompt.shows_context
    read = kept = 0
    for batch in rows.batches(["id", "synthetic", *PROMPT_COLUMNS], context):
        read += len(batch)
        if batch["synthetic"].null_count < len(batch):
            batch = batch.filter(pc.not_equal(batch["synthetic"], target).fill_null(True))
        kept += (count := len(batch))
        rows.require_text(sentences_of(batch, source))
        answers = rows.require_text(sentences_of(batch, target))
        turns = pa.concat_arrays([prompt.of_rows(batch, source, target), answers])
        speakers = np.tile([0, 1], count)
        contents = turns.take(np.repeat(np.arange(count), 2) + speakers * count)
        roles = pa.array(["user", "assistant"]).take(speakers)
        messages = pa.StructArray.from_arrays([roles, contents], ["role", "content"])
        offsets = np.arange(0, 2 * count + 1, 2, dtype=np.int32)
        yield pa.record_batch(
            {"id": batch["id"], "messages": pa.ListArray.from_arrays(offsets, messages)}
        )
    if read and not kept:
        raise CotextError(f"{rows}: its {target} is synthetic; translate with --source {target}")
    if kept < read:
        print(f"left out {read - kept:,} rows whose {target} is synthetic", file=sys.stderr)
