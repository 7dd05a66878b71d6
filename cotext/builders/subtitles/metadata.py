"""The `metadata` config: a row for each `group_id` of the rows that were written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.splits.plan import in_order
from cotext.builders.subtitles.films import Films
from cotext.corpora.readers.subtitles.links import FilmMetadata
from cotext.release.columns import hashes_of
from cotext.release.schemas import metadata_schema
from cotext.release.shards import read_shards
from cotext.release.writer import Staging


def merge_metadata(found: Iterable[FilmMetadata], films: Films) -> dict[str, FilmMetadata]:
    """By each `group_id` of a film, what any of its documents says, its own first.

    The earliest year stands, since the text has been in the world from then on.
    """
    by_film = defaultdict(list)
    for each in sorted(found, key=lambda each: each.group_id in films.renamed):
        by_film[films.of(each.group_id)].append(each)
    merged = {
        film: FilmMetadata(
            film,
            min((each.year for each in some if each.year), default=None),
            next((each.url for each in some if each.url), None),
            next((each.subjects for each in some if each.subjects), None),
        )
        for film, some in by_film.items()
    }
    return merged | {own: merged[film] for own, film in films.renamed.items() if film in merged}


def write_metadata(
    staging: Staging, configs: Sequence[str], known: Mapping[str, FilmMetadata]
) -> None:
    schema = metadata_schema()
    files: dict[str, list[Path]] = defaultdict(list)
    for config in filter(None, map(staging.configs.get, configs)):
        for split, shards in config.splits.items():
            files[split] += [staging.folder / shard.path for shard in shards]
    ids = pa.array(list(known), pa.string())
    facts = [{"year": m.year, "url": m.url, "subjects": m.subjects} for m in known.values()]
    table = pa.RecordBatch.from_pylist(facts, schema)

    def rows(firsts: pa.RecordBatch) -> pa.RecordBatch:
        own = table.take(pc.index_in(firsts["group_id"], ids))
        columns = {name: own[name] for name in schema.names}
        return pa.record_batch(columns | {name: firsts[name] for name in firsts.column_names})

    for split in in_order(files):
        staging.write_metadata(split, map(rows, _first_rows(files[split])))


def _first_rows(files: Sequence[Path]) -> Iterator[pa.RecordBatch]:
    """Of each group. Every lone pair is one, so only the hashes of their ids are kept in memory."""

    def run_starts(*columns: str) -> Iterator[pa.RecordBatch]:
        for batch in read_shards(files, ["group_id", *columns]):
            ids = batch["group_id"]
            yield batch.filter(np.append(True, pc.not_equal(ids[1:], ids[:-1])))

    hashes = np.concatenate([hashes_of(batch["group_id"]) for batch in run_starts()])
    is_first = np.zeros(len(hashes), bool)
    is_first[np.unique(hashes, return_index=True)[1]] = True
    for batch in run_starts("source", "license"):
        own, is_first = np.split(is_first, [len(batch)])
        yield batch.filter(own)
