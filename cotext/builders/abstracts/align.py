"""The learn and align stages."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
import pyarrow.parquet as pq

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.rows import pair_rows
from cotext.builders.abstracts.texts import Bitext
from cotext.builders.engine import Engine, TableWriter
from cotext.builders.executors import Task
from cotext.builders.lexicons import cached_lexicon, load_lexicon, reserved_groups
from cotext.builders.splits import by_lot
from cotext.cache import cache_entry, key_of
from cotext.documents import Bead, Langs, Side
from cotext.normalizers.alignment import LEARNING_SENTENCES, align_documents
from cotext.normalizers.parts import side_of

_BITEXT = msgspec.msgpack.Decoder(Bitext)


def learn(engine: Engine, seed: int, held_out: int) -> Path:
    """The file of a lexicon learnt from a bounded sample of the training documents."""
    sample = engine.sql(f"""
        WITH candidates AS (
            SELECT piece, number, ordinal, parallel_sentences,
                dense_rank() OVER (ORDER BY {by_lot(seed, "group_id")}) AS place
            FROM kept WHERE split = 'train' AND parallel_sentences > 0
        ), chosen AS (
            SELECT * FROM candidates SEMI JOIN to_align USING (piece, number)
            WHERE place > {reserved_groups(held_out)}
            QUALIFY sum(parallel_sentences) OVER (ORDER BY place, ordinal) <= {LEARNING_SENTENCES}
        )
        SELECT bitext FROM chosen JOIN to_align USING (piece, number) ORDER BY place, ordinal
        """).fetchall()
    return cached_lexicon(
        sample, lambda: [pair for (each,) in sample for pair in _stretches(_BITEXT.decode(each))]
    )


def align_tasks(files: Sequence[Path], lexicon: Path, langs: Langs) -> list[Task]:
    tasks = []
    for file in files:
        metadata = pq.read_metadata(file)
        for group in range(metadata.num_row_groups):
            entry = cache_entry("aligned", key_of(file.parent.name, group, lexicon.parent.name))
            size = metadata.row_group(group).total_byte_size
            tasks.append(Task(entry, partial(_align_group, file, group, lexicon, langs), size))
    return tasks


def _align_group(file: Path, group: int, lexicon: Path, langs: Langs, folder: Path) -> None:
    with pq.ParquetFile(file) as table:
        records = table.read_row_group(group).to_pylist()
    bitexts = [_BITEXT.decode(record["bitext"]) for record in records]
    stretches = list(map(_stretches, bitexts))
    flat = [pair for each in stretches for pair in each]
    aligned = iter(align_documents(flat, load_lexicon(lexicon)))
    with TableWriter(folder / "pairs", tables.PAIRS) as pairs:
        for record, bitext, own in zip(records, bitexts, stretches, strict=True):
            beads: list[Bead] = []
            src = tgt = 0
            for first, second in own:
                beads += [bead.shifted(src, tgt) for bead in next(aligned)]
                src, tgt = src + len(first.sentences), tgt + len(second.sentences)
            for row in pair_rows(bitext, beads, langs):
                pairs.append((record["piece"], record["number"], *row))


def _stretches(bitext: Bitext) -> list[tuple[Side, Side]]:
    """The titles and the abstracts: a title is never paired with a sentence of an abstract."""
    titles = [side_of([each for each in side if each.tag == "H1"]) for side in bitext]
    abstracts = [side_of([each for each in side if each.tag != "H1"]) for side in bitext]
    return [(one, other) for one, other in (titles, abstracts) if one.sentences or other.sentences]
