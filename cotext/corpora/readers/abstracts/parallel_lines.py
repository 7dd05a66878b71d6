"""Lines that came aligned, with their ids: what the abstracts readers of plain text share."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from cotext.corpora.identifiers import canonical_identifier
from cotext.corpora.readers.text.batches import Columns, DocumentRuns
from cotext.documents import ParallelLines
from cotext.normalizers.bulk import joined

# A short number, or one padded with zeros, is a counter rather than a PMID.
_COUNTER = re.compile(r"0.*|\d{1,6}(?:\.0|/)?")


def group_id(name: str, own_id: str) -> str:
    """A PMID or a DOI names the same article in any file, but `doc7` starts again in each."""
    is_shared = not _COUNTER.fullmatch(own_id) and canonical_identifier(own_id)
    return own_id if is_shared else f"{name}/{own_id}"


def lone_lines(
    batches: Iterable[Columns], prefix: str, original: str | None = None
) -> Iterator[ParallelLines]:
    """Pairs without a document, whose ids are `prefix` and a number from 1."""
    count = 0
    for first, second in batches:
        ids = joined(prefix, np.arange(count + 1, count + len(first) + 1))
        yield ParallelLines((first, second), ids, None, original)
        count += len(first)


def document_lines(
    batch: DocumentRuns, name: str, original: str | None = None, positions: np.ndarray | None = None
) -> ParallelLines:
    ids = joined(f"{name}/", batch.ids).take(batch.numbers)
    groups = pa.array([group_id(name, each) for each in batch.ids.to_pylist()], pa.string())
    texts = batch.columns[0], batch.columns[1]
    return ParallelLines(texts, ids, groups.take(batch.numbers), original, positions)
