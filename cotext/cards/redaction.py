"""A manifest for the public, which counts what was left out and does not name it."""

from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any

import pyarrow.compute as pc
from msgspec.structs import replace

from cotext.release.counts import RESTRICTED
from cotext.release.manifest import CORPORA, Input, Manifest, SourceCounts
from cotext.release.reader import Release

WITHHELD = "withheld"  # stands for a file's name, its hash and the reason for skipping it
_KEYS_OF_FILES = ("paths", "downloads")
_KEYS_OF_ANY_SOURCE = ("name", "split", "license", "optional", "domain", "monolingual")


def without_skipped_files(manifest: Manifest) -> Manifest:
    """A file that was not read may be anything that lay in the folder. The rest still rebuilds."""
    skipped = manifest.skipped_files.keys()
    sources = {
        name: replace(counted, inputs=[i for i in counted.inputs if i.name not in skipped])
        for name, counted in manifest.sources.items()
    }
    read = {PurePosixPath(each.name).name for one in sources.values() for each in one.inputs}
    unread = {PurePosixPath(name).name for name in skipped} - read
    tables = {
        name: table
        | {"paths": [p for p in paths if PurePosixPath(p).name not in unread] or [WITHHELD]}
        for name, table in manifest.recipe_sources.items()
        if (paths := table.get("paths"))
    }
    return replace(
        manifest,
        recipe=_with_sources(manifest.recipe, tables),
        sources=sources,
        skipped_files={f"{WITHHELD}-file-{n}": WITHHELD for n in range(1, len(skipped) + 1)},
    )


def redacted(release: Release) -> Manifest:
    """Also names nothing of the documents that the licence filter removed, or of unused sources.

    A row does not say which file it came from, so a source that lost any row names no file.
    """
    manifest = without_skipped_files(release.manifest)
    public = _values(release, "source", manifest.text_configs)
    reduced = {
        name
        for name, counted in manifest.sources.items()
        if any(RESTRICTED in tally.dropped for tally in counted.counts.values())
    }
    tables, sources = {}, dict(manifest.sources)
    for name, table in manifest.recipe_sources.items():
        if name not in public:
            tables[name] = {key: table[key] for key in table if key in _KEYS_OF_ANY_SOURCE}
        elif name in reduced:
            tables[name] = {key: table[key] for key in table if key not in _KEYS_OF_FILES}
        if name in tables and name in sources:
            sources[name] = _unnamed(sources[name], keeps_notes=name in public)
    recipe = _with_sources(manifest.recipe, tables)
    if reduced and (overrides := (recipe.get("abstracts") or {}).get("headings")):
        recipe["abstracts"] |= {"headings": _overrides_in_use(release, overrides)}
    return replace(manifest, recipe=recipe, sources=sources, held_out=_held_out_with_rows(release))


def _with_sources(recipe: dict[str, Any], tables: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A copy in which `tables` stand for the sources of their names."""
    return {
        key: corpus | {"sources": [tables.get(each["name"], each) for each in corpus["sources"]]}
        if key in CORPORA and corpus
        else corpus
        for key, corpus in recipe.items()
    }


def _unnamed(counted: SourceCounts, keeps_notes: bool) -> SourceCounts:
    """A hash would tell anyone who has the file that it was used."""
    inputs = [
        Input(f"{WITHHELD}-input-{number}", each.bytes, WITHHELD)
        for number, each in enumerate(counted.inputs, 1)
    ]
    return replace(counted, inputs=inputs, notes=counted.notes if keeps_notes else {})


def _overrides_in_use(release: Release, overrides: dict[str, str]) -> dict[str, str]:
    """The others are headings quoted from the documents that went."""
    from cotext.normalizers.headings.heading_tables import heading_words

    found: set[str] = set()
    for name, config in release.manifest.configs.items():
        if config.kind in ("abstracts", "abstracts-monolingual"):
            for batch in release.batches(name, columns=["heading"]):
                for column in batch[0].flatten() if config.kind == "abstracts" else batch.columns:
                    found.update(column.unique().drop_null().to_pylist())
    in_use = set(map(heading_words, found))
    return {heading: tag for heading, tag in overrides.items() if heading_words(heading) in in_use}


def _held_out_with_rows(release: Release) -> dict[str, dict[str, list[str]]]:
    held_out: dict[str, dict[str, list[str]]] = {}
    for corpus, splits in release.manifest.held_out.items():
        held_out[corpus] = {}
        for split, groups in splits.items():
            configs = [
                name
                for name, config in release.manifest.configs.items()
                if config.kind.startswith(corpus) and split in config.splits
            ]
            present = _values(release, "group_id", configs, split)
            held_out[corpus][split] = [group for group in groups if group in present]
    return held_out


def _values(
    release: Release, column: str, configs: Collection[str], split: str | None = None
) -> set[str]:
    batches = (batch for name in configs for batch in release.batches(name, split, [column]))
    return {value for batch in batches for value in pc.unique(batch[column]).to_pylist()}
