"""The list of dropped rows, which lies in a release's folder and is no part of the release."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cotext.errors import CotextError
from cotext.release.reader import Location, open_release
from cotext.release.shards import Batches, in_row_groups, read_shards

DROPPED = ".cotext-dropped"  # hidden, so that neither `datasets` nor a build takes it for data
DROPPED_SCHEMA = pa.schema(
    dict.fromkeys(("id", "source", "unit", "reason"), pa.string())
    | {"text": pa.map_(pa.string(), pa.string())}
)
_EMAIL = r"[\w.%+-]+ ?@ ?[\w-]+(\.[\w-]+)+"


def dropped(release: Location, reason: str | None = None) -> Iterator[dict[str, Any]]:
    """What was dropped on the way to `release`: `id`, `source`, `unit`, `reason` and `text`."""
    opened = open_release(release)
    if not (opened.folder / DROPPED).is_dir():
        raise CotextError(
            f"{opened.folder}: has no list of dropped rows. Only the folder in which a release was "
            f"built has one, as {DROPPED}; build it again to get it"
        )
    tallies = (
        each for source in opened.manifest.sources.values() for each in source.counts.values()
    )
    reasons = sorted({name for tally in tallies for name in tally.dropped})
    if reason is not None and reason not in reasons:
        known = f"the reasons are: {', '.join(reasons)}" if reasons else "nor for any other reason"
        raise CotextError(f"{opened.folder}: nothing was dropped as {reason!r}; {known}")
    batches = read_dropped(opened.folder)
    if reason is not None:
        batches = (batch.filter(pc.equal(batch["reason"], reason)) for batch in batches)
    return (
        row | {"text": dict(row["text"] or ())} for batch in batches for row in batch.to_pylist()
    )


def dropped_rows(
    ids: pa.Array,
    source: pa.Array | str,
    unit: pa.Array | str,
    reason: pa.Array | str,
    texts: Mapping[str, pa.Array],
) -> pa.RecordBatch:
    """Rows for the list. `texts` has a column for each language. Null or empty is no text."""
    columns = [text.cast(pa.string()) for text in texts.values()]
    has_text = np.stack(
        [np.asarray(pc.binary_length(text).fill_null(0)) > 0 for text in columns], axis=1
    )
    rows, langs = np.nonzero(has_text)
    text = pa.MapArray.from_arrays(
        np.append(0, np.cumsum(has_text.sum(axis=1))).astype(np.int32),
        pa.array(list(texts), pa.string()).take(langs),
        pa.concat_arrays(columns).take(langs * len(ids) + rows),
    )
    labels = [pa.repeat(x, len(ids)) if isinstance(x, str) else x for x in (source, unit, reason)]
    return pa.record_batch([ids, *labels, text], DROPPED_SCHEMA.names).cast(DROPPED_SCHEMA)


def as_dropped(
    rows: pa.RecordBatch, langs: Sequence[str], unit: str, reason: str
) -> pa.RecordBatch:
    """Rows of a config, as the list has them."""
    texts = rows["translation"].flatten() if len(langs) > 1 else [rows["text"]]
    return dropped_rows(
        rows["id"], rows["source"], unit, reason, dict(zip(langs, texts, strict=True))
    )


def dropped_files(release: Path) -> list[Path]:
    return sorted((release / DROPPED).glob("[0-9]*.parquet"))


def append_dropped(release: Path, batches: Batches) -> None:
    """The folder is made even for no rows, which tells an empty list from a missing one."""
    (release / DROPPED).mkdir(parents=True, exist_ok=True)
    groups = in_row_groups(DROPPED_SCHEMA, batches)
    if (first := next(groups, None)) is not None:
        with pq.ParquetWriter(
            next_file(release),
            DROPPED_SCHEMA,
            compression="zstd",
            use_dictionary=["source", "unit", "reason"],
        ) as writer:
            for group in chain([first], groups):
                writer.write_batch(_without_addresses(group))


def _without_addresses(rows: pa.RecordBatch) -> pa.RecordBatch:
    """The report quotes the list, and must hold no author's e-mail address."""
    text = rows["text"]
    masked = pc.replace_substring_regex(text.items, _EMAIL, "[e-mail address]")
    return rows.set_column(4, "text", pa.MapArray.from_arrays(text.offsets, text.keys, masked))


def next_file(release: Path) -> Path:
    return release / DROPPED / f"{len(dropped_files(release)):05d}.parquet"


def read_dropped(release: Path) -> Iterator[pa.RecordBatch]:
    return read_shards(dropped_files(release))
