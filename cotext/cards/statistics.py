"""Counts taken from a release's own rows, in one pass that the card and the report share."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.cards.row_groups import RowGroup, row_groups
from cotext.release.counts import counted_configs
from cotext.release.reader import Release

SCORE_BINS = 20
DOUBTFUL_DOCUMENTS = 12
UNSPACED = ("zh", "ja", "th", "km", "lo", "my")
_MAX_THREADS = 8
_GROUPS_MEASURED = 8  # text is most of a shard, so lengths come from an even spread of groups
_HEADINGS_REMEMBERED = 20_000


@dataclass
class PairStatistics:
    """Of a config of sentence pairs as it was built, over all splits."""

    groups: list[RowGroup]
    sections: Counter[tuple[str, str]] = field(default_factory=Counter)  # by source and tag
    beads: Counter[str] = field(default_factory=Counter)
    scores: Counter[int] = field(default_factory=Counter)  # by bin
    lengths: dict[str, Counter[int]] = field(default_factory=dict)  # in characters, by language
    unmapped: Counter[tuple[str, str]] = field(default_factory=Counter)  # by heading and language
    # The lowest score of each of the least sure documents, and the number of that row.
    doubtful: dict[str, tuple[float, int]] = field(default_factory=dict)
    first_unscored: dict[str, int] = field(default_factory=dict)  # a row's number, by source


@dataclass
class ContextStatistics:
    """Of the training split of a config of subtitles, or of its first split if it has none."""

    split: str
    sizes: Counter[int] = field(default_factory=Counter)  # rows, by their pairs of context
    origins: Counter[str] = field(default_factory=Counter)


@dataclass
class TextSize:
    """Of a split. A language that puts no spaces between its words is counted in characters."""

    documents: int = 0
    words: Counter[str] = field(default_factory=Counter)  # by language


@dataclass
class Statistics:
    licenses: Counter[tuple[str, str | None]] = field(default_factory=Counter)  # and by source
    sizes: dict[tuple[str, str], TextSize] = field(default_factory=dict)  # by config and split
    pairs: dict[str, PairStatistics] = field(default_factory=dict)
    contexts: dict[str, ContextStatistics] = field(default_factory=dict)

    def licenses_of(self, source: str) -> list[str]:
        return sorted(license or "not stated" for each, license in self.licenses if each == source)


def measure(release: Release) -> Statistics:
    statistics = Statistics()
    as_built = counted_configs(release.manifest)
    for name, config in release.manifest.text_configs.items():
        groups = row_groups(release, name)
        for group in groups:
            statistics.licenses.update(_count(group.read(["source", "license"])))
        for split in config.splits if name in as_built else ():
            own = [group for group in groups if group.split == split]
            statistics.sizes[name, split] = _measure_size(own, config.langs)
        if name in as_built and config.kind in ("abstracts", "subtitles"):
            statistics.pairs[name] = _measure_pairs(groups, config.kind, config.langs)
        if config.kind == "subtitles":
            split = "train" if "train" in config.splits else groups[0].split
            statistics.contexts[name] = _measure_contexts(groups, split)
    return statistics


def _measure_size(groups: list[RowGroup], langs: Sequence[str]) -> TextSize:
    def measured(group: RowGroup) -> tuple[str, str, int, list[int]]:
        ids, text = group.read(["doc_id", "translation" if len(langs) > 1 else "text"]).columns
        changes = pc.sum(pc.not_equal(ids[1:], ids[:-1]), min_count=0).as_py()
        sides = text.flatten() if len(langs) > 1 else [text]
        return ids[0].as_py(), ids[-1].as_py(), changes, list(map(_words, sides, langs))

    size, previous = TextSize(), None
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as threads:
        for first, last, changes, words in threads.map(measured, groups):
            size.documents += changes + (first != previous)
            size.words.update(dict(zip(langs, words, strict=True)))
            previous = last
    return size


def _words(texts: pa.ChunkedArray, lang: str) -> int:
    """Clean text has one space between words, so its bytes can be counted without splitting it."""
    if lang in UNSPACED:
        return int(pc.sum(pc.utf8_length(texts), min_count=0).as_py())
    column = texts.combine_chunks()
    lengths = pc.binary_length(column).fill_null(0).to_numpy()
    content = np.frombuffer(column.buffers()[2] or b"", np.uint8, lengths.sum())
    return int(np.count_nonzero(content == ord(" ")) + np.count_nonzero(lengths))


def _measure_pairs(groups: list[RowGroup], kind: str, langs: Sequence[str]) -> PairStatistics:
    found = PairStatistics(groups, lengths={lang: Counter() for lang in langs})
    sectioned = kind == "abstracts"
    for group in groups:
        rows = group.read(["source", "bead", "score", *["section", "section_origin"] * sectioned])
        found.beads.update(_count_values(rows["bead"]))
        _add_scores(found, group, rows)
        if sectioned:
            found.sections.update(_count(rows.select(["source", "section"])))
            _add_unmapped(found, group, rows["section_origin"], langs)
    for group in groups[:: -(-len(groups) // _GROUPS_MEASURED)]:
        texts = group.read(["translation"])["translation"]
        for lang in langs:
            found.lengths[lang].update(_count_values(pc.utf8_length(pc.struct_field(texts, lang))))
    return found


def _add_scores(found: PairStatistics, group: RowGroup, rows: pa.Table) -> None:
    scores = rows["score"].to_numpy()  # a null becomes NaN
    is_scored = ~np.isnan(scores)
    unscored = np.flatnonzero(~is_scored)
    sources = rows["source"].take(unscored).combine_chunks()
    for code, first in zip(*np.unique(sources.indices.to_numpy(), return_index=True), strict=True):
        source = sources.dictionary[code].as_py()
        found.first_unscored.setdefault(source, group.rows[unscored[first]])
    if not is_scored.any():
        return
    bins = np.clip(scores[is_scored] * SCORE_BINS, 0, SCORE_BINS - 1).astype(int)
    found.scores.update(dict(enumerate(np.bincount(bins).tolist())))

    is_full = len(found.doubtful) == DOUBTFUL_DOCUMENTS
    bar = max(found.doubtful.values())[0] if is_full else np.inf
    if (scores < bar).any():
        candidates = sorted([*found.doubtful.items(), *_lowest(group, scores)], key=lambda c: c[1])
        found.doubtful = {}
        for document, lowest in candidates:
            if len(found.doubtful) < DOUBTFUL_DOCUMENTS:
                found.doubtful.setdefault(document, lowest)


def _lowest(group: RowGroup, scores: Any) -> Iterator[tuple[str, tuple[float, int]]]:
    """The least sure documents of `group`, each with its lowest score and that row's number."""
    order = np.argsort(scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))]
    documents = group.read(["doc_id"])["doc_id"].take(order)
    for document in pc.unique(documents)[:DOUBTFUL_DOCUMENTS]:
        row = order[pc.index(documents, document).as_py()]
        yield document.as_py(), (float(scores[row]), group.rows[row])


def _add_unmapped(
    found: PairStatistics, group: RowGroup, origins: pa.ChunkedArray, langs: Sequence[str]
) -> None:
    if "unmapped" not in _count_values(origins):
        return
    headings = group.read(["heading"])["heading"].filter(pc.equal(origins, "unmapped"))
    for lang in langs:
        counts = _count_values(pc.struct_field(headings, lang))
        found.unmapped.update({(heading, lang): count for heading, count in counts.items()})
    if len(found.unmapped) > 2 * _HEADINGS_REMEMBERED:
        found.unmapped = Counter(dict(found.unmapped.most_common(_HEADINGS_REMEMBERED)))


def _measure_contexts(groups: list[RowGroup], split: str) -> ContextStatistics:
    found = ContextStatistics(split)
    for group in groups:
        if group.split == split:
            origins = group.read(["context_origin"])["context_origin"]
            found.sizes.update(_count_values(pc.list_value_length(origins).fill_null(0)))
            found.origins.update(_count_values(pc.list_flatten(origins)))
    return found


def _count(rows: pa.Table) -> dict[Any, int]:
    """The number of rows for each combination of values, in the order of their first rows."""
    columns = [column.combine_chunks() for column in rows.columns]
    codes = np.zeros(len(rows), np.int64)
    for column in columns:
        size = len(column.dictionary)
        codes = codes * (size + 1) + column.indices.fill_null(size).to_numpy()
    # Like rows come in long runs, so counting runs is far less work than counting rows.
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    _, firsts, kinds = np.unique(codes[starts], return_index=True, return_inverse=True)
    counts = np.bincount(kinds, np.diff(starts, append=len(rows)))
    return {
        tuple(column[starts[first]].as_py() for column in columns): int(count)
        for first, count in sorted(zip(firsts, counts, strict=True))
    }


def _count_values(column: pa.ChunkedArray) -> dict[Any, int]:
    values, counts = (each.to_pylist() for each in pc.value_counts(column).flatten())
    return {value: count for value, count in zip(values, counts, strict=True) if value is not None}
