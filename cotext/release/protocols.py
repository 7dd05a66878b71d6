"""The lines that a protocol makes of a split, for export, training and scoring alike."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.examples import HEADING_ID_SUFFIX, Protocol

_PAPER_COLUMNS = ("id", "translation", "section", "doc_id", "part", "heading", "section_origin")
# Where a language lacks a heading, the paper put one in so that the two files stay parallel.
_STANDARD_HEADINGS = {
    lang: dict(zip(("INT", "OBJ", "MaM", "RES", "CON"), headings.split(), strict=True))
    for lang, headings in {
        "de": "Einleitung Ziel Methoden Ergebnisse Schlussfolgerung",
        "en": "Introduction Objective Methods Results Conclusion",
        "es": "Introducción Objetivo Métodos Resultados Conclusión",
        "fr": "Introduction Objectif Méthodes Résultats Conclusion",
        "it": "Introduzione Obiettivo Metodi Risultati Conclusioni",
        "pt": "Introdução Objetivo Métodos Resultados Conclusão",
        "ru": "Введение Цель Методы Результаты Заключение",
        "zh": "引言 目的 方法 结果 结论",
    }.items()
}


def protocol_columns(protocol: Protocol) -> tuple[str, ...]:
    """The columns that `under_protocol` reads."""
    return _PAPER_COLUMNS if protocol == "paper" else ()


def under_protocol(
    batches: Iterable[pa.RecordBatch], protocol: Protocol, split: str
) -> Iterator[pa.RecordBatch]:
    """`sentences` is every row. `paper` adds a row for each heading, and tests on no `ABS` row.

    The row of a heading is that of its first sentence, with another `id` and `translation`.
    """
    if protocol == "sentences":
        yield from batches
        return
    previous = None
    for batch in batches:
        if split.startswith("test"):
            batch = batch.filter(~_equal(batch["section"], "ABS"))
        if len(batch):
            documents, parts = batch["doc_id"], batch["part"]
            continues = _equal(documents[1:], documents[:-1]) & _equal(parts[1:], parts[:-1])
            continues = np.append((documents[0], parts[0]) == previous, continues)
            previous = documents[-1], parts[-1]
            yield _with_headings(batch, ~continues)


def _with_headings(batch: pa.RecordBatch, starts_section: np.ndarray) -> pa.RecordBatch:
    is_title = _equal(batch["section"], "H1")
    is_headed = is_title | _equal(batch["section_origin"], "given")
    is_complete = np.ones(len(batch), bool)
    headings = []
    for field, written in zip(batch["heading"].type, batch["heading"].flatten(), strict=True):
        is_missing = _equal(written.fill_null(""), "")
        standard = _STANDARD_HEADINGS.get(field.name, {})
        tags = pc.index_in(batch["section"], pa.array(standard, pa.string()))
        heading = pc.if_else(
            is_missing, pa.array(standard.values(), pa.string()).take(tags), written
        )
        # In English on both sides, as published.
        headings.append(pc.if_else(is_title, "Title", heading))
        is_headed |= ~is_missing
        is_complete &= headings[-1].is_valid().to_numpy(zero_copy_only=False)
    places = np.flatnonzero(starts_section & is_headed & is_complete)
    if not len(places):
        return batch
    changed = {
        "id": pc.binary_join_element_wise(batch["id"], HEADING_ID_SUFFIX, ""),
        "translation": pa.StructArray.from_arrays(headings, type=batch["translation"].type),
    }
    columns = [changed.get(name, batch[name]) for name in batch.column_names]
    added = pa.record_batch(columns, batch.schema).take(places)
    order = np.insert(np.arange(len(batch)), places, len(batch) + np.arange(len(places)))
    return pa.concat_batches([batch, added]).take(order)


def _equal(left: pa.Array, right: pa.Array | str) -> np.ndarray:
    return np.asarray(pc.equal(left, right).fill_null(False))
