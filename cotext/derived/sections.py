"""Rows of abstracts, with a tagger's guesses beside their sections."""

from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from cotext.progress import progress_bar
from cotext.release.derive import Derivation
from cotext.release.schemas import PREDICTION, schema_of


def add_predictions(
    child: Derivation, name: str, split: str, guesses: Iterator[tuple[str, float] | None]
) -> None:
    """`guesses` has a section and its probability, or None, for each row."""
    config = child.parent.config(name)
    columns = schema_of(config.kind, config.langs).names

    def rows() -> Iterator[pa.RecordBatch]:
        with progress_bar(
            desc=f"tag {name}", total=config.rows(split), unit=" rows", delay=2
        ) as bar:
            for batch in child.parent.batches(name, split, columns):
                found = [guess or (None, None) for guess in islice(guesses, len(batch))]
                for place, (column, kind) in enumerate(PREDICTION.items()):
                    batch = batch.append_column(column, pa.array([x[place] for x in found], kind))
                yield batch
                bar.update(len(batch))

    schema = schema_of(config.kind, config.langs, predicted=True)
    child.write(name, split, config.kind, config.langs, schema, rows())
