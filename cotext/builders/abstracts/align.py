"""The learn and align stages."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.rows import pair_rows, screened_pairs
from cotext.builders.abstracts.select import Entry, SelectedDocuments
from cotext.builders.abstracts.structure import align_stretches, stretches_of, with_clauses
from cotext.builders.abstracts.tables import PairRow, batch_of, file_of
from cotext.builders.abstracts.texts import Bitext
from cotext.builders.batch_files import BatchWriter, CachedBatch, cached_batches
from cotext.builders.executors import Task
from cotext.builders.job import Job
from cotext.builders.lexicons import cached_lexicon, load_lexicon, sample_size
from cotext.cache import cache_entry, key_of
from cotext.documents import Langs
from cotext.normalizers.alignment.embeddings import load_encoder

_BITEXT = msgspec.msgpack.Decoder(Bitext)
_WORK_A_BYTE = 2  # the cache is compressed


def learn(
    parsed: Sequence[Entry], selection: SelectedDocuments, groups: Sequence[str], langs: Langs
) -> Path:
    """The file of a lexicon learnt from the documents of the first few `groups`."""
    batches = [
        (batch, selection.find(entry.ordinals(batch.read("number")["number"].to_numpy())))
        for entry in parsed
        for batch in cached_batches(entry.folder / file_of(tables.TO_ALIGN, langs))
    ]
    found = np.concatenate([indices[indices >= 0] for _, indices in batches])
    documents = selection.documents.take(found)
    ranks = pc.fill_null(
        pc.index_in(documents["group_id"], pa.array(groups, pa.string())), -1
    ).to_numpy()
    order = np.lexsort((found, ranks))[(ranks < 0).sum() :]
    chosen = found[order[: sample_size(documents["parallel_sentences"].to_numpy()[order])]]

    bitexts: dict[int, bytes] = {}
    for batch, indices in batches:
        if (wanted := np.isin(indices, chosen)).any():
            texts = batch.read("bitext")["bitext"].filter(wanted).to_pylist()
            bitexts.update(zip(indices[wanted].tolist(), texts, strict=True))
    sample = [bitexts[index] for index in chosen.tolist()]
    return cached_lexicon(
        sample, lambda: [pair for each in sample for pair in stretches_of(*_decoded(each, langs))]
    )


def align(
    job: Job, parsed: Sequence[Entry], lexicon: Path, langs: Langs, embeddings: str | None
) -> list[Entry]:
    """An entry of pairs for each batch of the `parsed` articles."""
    entries, tasks = [], []
    for entry in parsed:
        batches = list(cached_batches(file := entry.folder / file_of(tables.TO_ALIGN, langs)))
        for batch in batches:
            key = key_of(entry.folder.name, langs, batch.index, lexicon.parent.name, embeddings)
            work = _WORK_A_BYTE * file.stat().st_size // len(batches)
            folder = cache_entry("aligned", key)
            tasks.append(
                Task(folder, partial(_align_batch, batch, lexicon, langs, embeddings), work)
            )
            entries.append(entry._replace(folder=folder))
    job.workers.fill("align", tasks)
    return entries


def _align_batch(
    batch: CachedBatch, lexicon: Path, langs: Langs, embeddings: str | None, folder: Path
) -> None:
    learnt, encoder = load_lexicon(lexicon), load_encoder(embeddings) if embeddings else None
    rows: list[PairRow] = []
    for number, encoded in zip(*batch.read().to_pydict().values(), strict=True):
        bitext = _decoded(encoded, langs)
        beads = align_stretches(stretches_of(*bitext), learnt, langs, encoder)
        rows += pair_rows(number, bitext, beads, langs)
    with BatchWriter(folder) as writer:
        writer.write(file_of(tables.PAIRS, langs), screened_pairs(batch_of(PairRow, rows), langs))


def _decoded(bitext: bytes, langs: Langs) -> Bitext:
    return with_clauses(_BITEXT.decode(bitext), langs)
