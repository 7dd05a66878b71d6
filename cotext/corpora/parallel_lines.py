"""Lines that came aligned, with their ids: what the abstracts readers of plain text share."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.batches import Columns, Documents
from cotext.corpora.links import joined
from cotext.corpora.readers.jats import SCIELO_PID
from cotext.documents import ParallelLines

# A PMID, SciELO's id or a DOI names the same article in any file. `doc7` starts again in each.
_SHARED_ID = rf"^(?:[1-9]\d{{6,}}|{SCIELO_PID.pattern}|10\.\d{{4,9}}/\S+)$"


def group_id(name: str, own_id: str) -> str:
    return own_id if re.match(_SHARED_ID, own_id) else f"{name}/{own_id}"


def lone_lines(
    batches: Iterable[Columns], prefix: str, original: str | None = None
) -> Iterator[ParallelLines]:
    """Pairs without a document, whose ids are `prefix` and a number from 1."""
    count = 0
    for first, second in batches:
        ids = joined(prefix, np.arange(count + 1, count + len(first) + 1))
        yield ParallelLines((first, second), ids, None, original)
        count += len(first)


def document_lines(batch: Documents, name: str, original: str | None = None) -> ParallelLines:
    ids = joined(f"{name}/", batch.ids)
    groups = pc.if_else(pc.match_substring_regex(batch.ids, _SHARED_ID), batch.ids, ids)
    numbers = pa.array(batch.numbers)
    texts = batch.columns[0], batch.columns[1]
    return ParallelLines(texts, ids.take(numbers), groups.take(numbers), original)
