"""Contrastive sets as the splits of one config."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from cotext.builders.job import Job
from cotext.builders.splits.plan import TRAIN, in_order
from cotext.builders.subtitles.parse import Parsed
from cotext.corpora.readers.subtitles.links import ContrastiveSet
from cotext.corpora.recipe import Source
from cotext.documents import Langs
from cotext.release.schemas import contrastive_schema


def write_sets(job: Job, parsed: Sequence[Parsed], langs: Langs) -> None:
    """A set's split comes from its file's name, unless its source names one."""
    splits: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for each in parsed:
        for found in (found for found in each.sets if set(found.direction) == set(langs)):
            named = each.source.split
            splits[found.split if named == TRAIN else named] += _rows(each.source, found)
    config, schema = f"{'-'.join(langs)}-contrastive", contrastive_schema(langs)
    for split in in_order(splits):
        table = pa.Table.from_pylist(splits[split], schema)
        job.staging.write(config, split, "contrastive", langs, schema, [table])


def _rows(source: Source, found: ContrastiveSet) -> Iterator[dict[str, Any]]:
    name, direction = found.name, found.direction
    for number, item in enumerate(found.items, 1):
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
