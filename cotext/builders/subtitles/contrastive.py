"""Contrastive sets as the splits of one config."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from cotext.builders.job import Job
from cotext.builders.splits.plan import in_order
from cotext.builders.subtitles.counts import SourceCount
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles.contrastive import ContrastiveSet, read_set
from cotext.corpora.readers.subtitles.links import Counted
from cotext.documents import Langs
from cotext.release.schemas import contrastive_schema


@dataclass(frozen=True, slots=True)
class GivenSet:
    piece: Piece
    examples: ContrastiveSet

    @property
    def count(self) -> SourceCount:
        counted = Counted("contrastive examples", {None: len(self.examples.items)})
        return SourceCount(self.piece.source.name, counted)


def read_sets(job: Job, pieces: Sequence[Piece], langs: Langs) -> list[GivenSet]:
    sets = []
    for piece in pieces:
        examples = read_set(piece.files[0])
        if sorted(examples.direction) == list(langs):
            sets.append(GivenSet(piece, examples))
        else:
            direction = " to ".join(examples.direction)
            job.skipped_files[piece.files[0].name] = f"is a contrastive set from {direction}"
    return sets


def write_sets(job: Job, sets: Sequence[GivenSet], langs: Langs) -> None:
    """A set's split comes from its file's name, unless its source names one."""
    splits: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for each in sets:
        named = each.piece.source.split
        splits[each.examples.split if named == "train" else named] += _rows(each)
    config, schema = f"{'-'.join(langs)}-contrastive", contrastive_schema(langs)
    for split in in_order(splits):
        table = pa.Table.from_pylist(splits[split], schema)
        job.staging.write(config, split, "contrastive", langs, schema, [table])


def _rows(given: GivenSet) -> Iterator[dict[str, Any]]:
    (file,), source, direction = given.piece.files, given.piece.source, given.examples.direction
    name = file.as_id(file.plain_name.with_suffix(""))
    for number, item in enumerate(given.examples.items, 1):
        pairs = zip(item.source, item.candidates[item.correct], strict=True)
        *context, last = (dict(zip(direction, pair, strict=True)) for pair in pairs)
        doc_id, position = f"{source.name}/{name}/{number}", len(context)
        yield {
            "id": f"{doc_id}:{position}-{position}",
            "source": source.name,
            "license": source.license,
            "group_id": f"{name}/{number}",
            "doc_id": doc_id,
            "position": position,
            "translation": last,
            "bead": "1-1",
            "original": direction[0],
            "context": context,
            "distance": item.distance,
            "candidates": item.candidates,
            "correct": item.correct,
        }
