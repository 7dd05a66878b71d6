"""The `IR` source of Abdul Rauf and Yvon: general-domain pairs that resemble medical titles."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.retrieval.search import NO_MATCH, best_matches
from cotext.builders.subtitles.pool import Pool
from cotext.cache import scratch_folder
from cotext.derived.steps import OutcomeCounts, derive_release, evenly_spaced, require_counts
from cotext.errors import CotextError
from cotext.release.derive import Derivation
from cotext.release.manifest import Tally
from cotext.release.reader import Location, Release, open_release

_TAGS = {"domain": "M", "corpus": "IR"}


@dataclass(frozen=True, slots=True)
class Query:
    lang: str
    titles: Collection[str]  # the corpora whose titles are the queries
    among: Collection[str]  # the corpora to search; without any, the domain G
    matches: int
    limit: int | None  # of titles


def generate_retrieved(
    release: Location,
    *,
    output: str | Path,
    limit: int | None = None,
    matches: int = 2,
    titles: Collection[str] = ("MED",),
    among: Collection[str] = (),
    config: str | None = None,
) -> Release:
    """Adds the config `LANGS-retrieved`: the best `matches` for each training title, tagged `IR`.

    `titles` and `among` are corpus tags: whose titles are the queries, and what is searched in
    place of the general domain. `limit` is how many titles to use, evenly spaced.
    """
    require_counts(limit=limit, matches=matches)
    parent = open_release(release)
    name = parent.config_name(config or parent.default_config)
    described = parent.config(name)
    if described.kind != "abstracts":
        raise CotextError(f"{parent.folder}: {name} holds no pairs from abstracts")
    lang = "en" if "en" in described.langs else described.langs[0]
    settings: dict[str, Any] = {"titles": _listed(titles), "among": _listed(among)}
    query = Query(lang, matches=matches, limit=limit, **settings)
    return derive_release(
        parent,
        output,
        "retrieval",
        lambda child: _add_retrieved(child, name, query, os.cpu_count() or 1),
        matches=matches,
        limit=limit,
        **settings,
    )


def _listed(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else sorted(names)


def _add_retrieved(child: Derivation, config: str, query: Query, threads: int) -> Tally:
    """A pair that several titles find is written once, with its own source and licence."""
    parent, counts = child.parent, OutcomeCounts()
    first_lang, second_lang = parent.config(config).langs
    titles = _titles(parent, config, query)
    if not any(map(len, _searched(parent, config, query))):
        sought = f"corpus {', '.join(query.among)}" if query.among else "the general domain"
        raise CotextError(f"{parent.folder}: {config} has no training pair of {sought}")
    with scratch_folder() as folder:
        pool = Pool(_searched(parent, config, query), (first_lang, second_lang), folder)
        matches = best_matches(pool.texts(query.lang), query.matches, titles, threads)
        is_found = np.zeros(len(pool), bool)
    is_found[matches[matches != NO_MATCH]] = True
    if not is_found.any():
        raise CotextError(f"{parent.folder}: no pair shares a word with any title")

    def retagged() -> Iterator[pa.RecordBatch]:
        first = 0
        for batch in _searched(parent, config, query):
            found = is_found[first : first + len(batch)]
            first += len(batch)
            counts.count(batch["source"].to_pylist(), ([] if x else "not retrieved" for x in found))
            rows = batch.filter(found)
            tags = {level: pa.repeat(tag, len(rows)) for level, tag in _TAGS.items()}
            yield pa.record_batch({name: tags.get(name, rows[name]) for name in rows.column_names})

    child.write_like(config, f"{config}-retrieved", "train", retagged())
    counts.record(child, "retrieved pairs", f"{config}-retrieved")
    return counts.total


def _searched(release: Release, config: str, query: Query) -> Iterator[pa.RecordBatch]:
    wanted = pc.field("corpus").isin(query.among) if query.among else pc.field("domain") == "G"
    for batch in release.batches(config, "train"):
        yield from pa.table(batch).filter(wanted).to_batches()


def _titles(release: Release, config: str, query: Query) -> pa.ChunkedArray:
    """From training rows alone, so that no test set steers what is trained on."""
    is_title = (pc.field("section") == "H1") & pc.field("corpus").isin(query.titles)
    titles: list[pa.RecordBatch] = []
    for name, column in ((config, "translation"), (f"{query.lang}-monolingual", "text")):
        if name == config or _holds_abstracts(release, name):
            for batch in release.batches(name, "train", [column, "section", "corpus"]):
                texts = pa.table(batch).filter(is_title)[column]
                texts = pc.struct_field(texts, query.lang) if name == config else texts
                titles += pa.table({"text": texts}).to_batches()
    if not (total := sum(map(len, titles))):
        named = ", ".join(query.titles)
        raise CotextError(f"{release.folder}: has no training title of corpus {named}")
    return pa.Table.from_batches(evenly_spaced(titles, total, query.limit))["text"]


def _holds_abstracts(release: Release, name: str) -> bool:
    config = release.manifest.configs.get(name)
    return config is not None and config.kind == "abstracts-monolingual"
