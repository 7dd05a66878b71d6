"""What changed from another release, or from its manifest alone, to this one."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cotext.builders.engine import literal, start_engine
from cotext.cards.redaction import WITHHELD
from cotext.checks.views import Views
from cotext.errors import CotextError
from cotext.release.manifest import MANIFEST, Manifest, read_manifest
from cotext.release.reader import Release

_INPUTS_NAMED = 3
_LONGEST_SETTING = 80


@dataclass(frozen=True, slots=True)
class Changes:
    rows: list[str]  # a line for each split that differs
    causes: list[str]  # versions, settings, inputs and steps that differ


def open_other(path: Path) -> Release:
    """A manifest, or the folder that holds one, with or without its shards."""
    file = path / MANIFEST if path.is_dir() else path
    if not file.is_file():
        raise CotextError(f"{path}: neither a release nor a manifest")
    return Release(file.parent, read_manifest(file))


def compare(old: Release, new: Release) -> Changes:
    causes = [*_settings(old.manifest, new.manifest), *_inputs(old.manifest, new.manifest)]
    return Changes(list(_splits(old, new)), causes)


def _settings(old: Manifest, new: Manifest) -> Iterator[str]:
    def settings(manifest: Manifest) -> dict[str, str]:
        steps = [step["step"] for step in manifest.derivations]
        table = {"cotext": manifest.cotext_version, "recipe": manifest.recipe, "derived by": steps}
        return dict(_flattened(table))

    before, after = settings(old), settings(new)
    for key in before | after:
        if before.get(key) != after.get(key):
            was, now = (side.get(key, "unset")[:_LONGEST_SETTING] for side in (before, after))
            yield f"{key}: {was} -> {now}"


def _flattened(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if key == "sources" and isinstance(value, list):
            value = {source["name"]: source for source in value}
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, json.dumps(value, ensure_ascii=False)


def _inputs(old: Manifest, new: Manifest) -> Iterator[str]:
    for source in old.sources | new.sources:
        before, after = (
            {each.name: each.sha256 for each in counted.inputs} if counted else {}
            for counted in (old.sources.get(source), new.sources.get(source))
        )
        if WITHHELD in (*before.values(), *after.values()):
            continue
        added = {name: after[name] for name in after.keys() - before.keys()}
        removed = {name: before[name] for name in before.keys() - after.keys()}
        moved = set(added.values()) & set(removed.values())
        old_names = {removed[name]: name for name in sorted(removed)}
        for what, names in {
            "added": {name for name in added if added[name] not in moved},
            "removed": {name for name in removed if removed[name] not in moved},
            "renamed": {
                f"{old_names[key]} -> {name}" for name, key in added.items() if key in moved
            },
            "changed": {name for name in before if after.get(name, before[name]) != before[name]},
        }.items():
            if names:
                more = len(names) - _INPUTS_NAMED
                named = ", ".join(sorted(names)[:_INPUTS_NAMED])
                yield f"{source}: inputs {what}: {named}" + f" and {more:,} more" * (more > 0)


def _splits(old: Release, new: Release) -> Iterator[str]:
    before, after = old.manifest.row_hashes, new.manifest.row_hashes
    for name, split in after | before:
        was, now = before.get((name, split)), after.get((name, split))
        if was == now:
            continue
        if was is None:
            change = f"new, with {new.config(name).rows(split):,} rows"
        elif now is None:
            change = f"gone, with its {old.config(name).rows(split):,} rows"
        else:
            change = f"{old.config(name).rows(split):,} -> {new.config(name).rows(split):,} rows"
            comparable = old.config(name).kind == new.config(name).kind
            if comparable and not any(old.damaged(old.config(name).splits[split])):
                change += f" ({_row_changes(old, new, name, split)})"
            else:
                change += ", not the same ones"
        yield f"{name} {split}: {change}"


def _row_changes(old: Release, new: Release, name: str, split: str) -> str:
    config = new.config(name)
    key, *columns = (each for each in config.schema.names if each in old.config(name).schema.names)
    hashes = ", ".join(f'hash("{column}") AS "{column}"' for column in columns)
    differences = [f'was."{column}" != now."{column}"' for column in columns]
    conditions = ["was.id IS NULL", "now.id IS NULL", " OR ".join(differences), *differences]
    with start_engine(os.cpu_count() or 1) as engine:
        was, now = (
            f"(SELECT hash({key}) AS id, {hashes} FROM {Views(release, engine)[name]} "
            f"WHERE split = {literal(split)})"
            for release in (old, new)
        )
        counts = ", ".join(f"count(*) FILTER ({condition})" for condition in conditions)
        query = f"SELECT {counts} FROM {was} AS was FULL JOIN {now} AS now ON was.id = now.id"
        ((added, removed, changed, *by_column),) = engine.sql(query).fetchall()
    if not (added or removed or changed):
        if config.predicted != old.config(name).predicted:
            return f"the same ones, {'with' if config.predicted else 'without'} predicted sections"
        return "the same ones, in another order"
    where = ", ".join(column for column, n in zip(columns, by_column, strict=True) if n)
    summary = f"{added:,} added, {removed:,} removed, {changed:,} changed"
    return f"{summary} in {where}" if changed else summary
