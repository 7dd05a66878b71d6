"""The out-of-core SQL engine that selects among records and checks releases."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import duckdb
import pyarrow as pa

from cotext.cache import cache_folder, scratch_folder
from cotext.errors import CotextError
from cotext.progress import polled_bar
from cotext.release.shards import ROWS_IN_A_GROUP

Engine: TypeAlias = duckdb.DuckDBPyConnection
_MAX_THREADS = 8  # each needs its share of the memory


@contextmanager
def start_engine(threads: int) -> Iterator[Engine]:
    """An engine that spills to the cache folder, and never downloads an extension.

    It takes up to `$COTEXT_MEMORY`, or else DuckDB's share of the machine or container.
    """
    with scratch_folder() as spill:
        settings: dict[str, Any] = {
            "threads": min(threads, _MAX_THREADS),
            "temp_directory": str(spill),
            "autoinstall_known_extensions": False,
            "preserve_insertion_order": False,
        }
        try:
            with duckdb.connect(config=settings) as engine:
                engine.execute(
                    "SET enable_progress_bar = true; SET enable_progress_bar_print = false"
                )
                _limit_memory(engine)
                yield engine
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise CotextError(f"{cache_folder()}: {str(error).splitlines()[0]}") from None


def _limit_memory(engine: Engine) -> None:
    if limit := os.environ.get("COTEXT_MEMORY"):
        try:
            engine.execute(f"SET memory_limit = {literal(limit)}")
        except duckdb.Error:
            raise CotextError(f"COTEXT_MEMORY must be a size such as 4GB, not {limit!r}") from None


def showing_progress(engine: Engine, stage: str) -> AbstractContextManager[None]:
    """A bar for each query in turn."""
    layout = "{desc}: {percentage:3.0f}% of this step|{bar}| {elapsed}"
    return polled_bar(
        lambda: min(max(engine.query_progress(), 0), 100), desc=stage, total=100, bar_format=layout
    )


def literal(value: str | None) -> str:
    """`value` as SQL."""
    return "NULL" if value is None else "'" + value.replace("'", "''") + "'"


def view_files(engine: Engine, name: str, files: Iterable[Path], schema: pa.Schema) -> None:
    """Makes those of `files` that exist one view, which has `schema` even if none does."""
    # The engine takes each name for a pattern.
    patterns = {str(file): None for file in files if file.exists()}
    escaped = (pattern.translate({ord(c): f"[{c}]" for c in "[*?"}) for pattern in patterns)
    if patterns:
        listed = ", ".join(map(literal, escaped))
        engine.execute(
            f"CREATE VIEW {name} AS FROM read_parquet([{listed}], hive_partitioning = false)"
        )
    else:
        engine.register(name, pa.Table.from_batches([], schema))


def batches(engine: Engine, query: str) -> Iterator[pa.RecordBatch]:
    yield from engine.sql(query).to_arrow_reader(ROWS_IN_A_GROUP)
