"""The rows of a release that an expression keeps, for `cotext filter` and a recipe's `where`."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.errors import CotextError
from cotext.progress import progress_bar
from cotext.release.columns import hashes_of
from cotext.release.counts import counted_configs
from cotext.release.derive import Derivation
from cotext.release.filters.expression import Expression
from cotext.release.manifest import Config, Manifest
from cotext.release.reader import Release
from cotext.release.schemas import METADATA, metadata_schema
from cotext.release.writer import ReleaseWriter, Staging

FILTERED_OUT = "filtered out"


def checked_expression(where: str, configs: Iterable[Config]) -> Expression:
    """Raises for what is unknown or cannot be computed, by trying a row of nulls of each config."""
    expression, configs = Expression(where), list(configs)
    described = any(config.kind == METADATA for config in configs)
    configs = [each for each in configs if each.kind not in (METADATA, "abstracts-documents")]
    known = {name for each in configs for name in (*each.schema.names, *each.langs)}
    if not described and (absent := (expression.names & set(metadata_schema().names)) - known):
        raise CotextError(f"{min(absent)} is metadata, and this release has none; build it again")
    expression.require_names(known | set(metadata_schema().names if described else ()))
    if not sum(_applies(expression, config) for config in configs):
        raise CotextError("no config has all the columns that the expression needs")
    return expression


def require_expression(where: str, kinds: Iterable[tuple[str, Sequence[str]]]) -> None:
    """Before a build: `kinds` has each table of its recipe, with a pair of its languages."""
    configs = [Config(METADATA, (), {})]
    for kind, langs in kinds:
        configs.append(Config(kind, tuple(langs), {}, divisions=True))
        configs += [Config(f"{kind}-monolingual", (lang,), {}, divisions=True) for lang in langs]
    checked_expression(where, configs)


def keep_where(child: Derivation, where: str, held_out: bool = False) -> Manifest:
    """Finishes `child` with the rows that meet `where`, and says how many those are."""
    parent = child.parent
    expression = checked_expression(where, parent.manifest.configs.values())
    kept_of_pairs: list[int] = []
    for name, split in _splits_to_filter(parent, expression, held_out):
        results = pa.chunked_array(_results(parent, name, split, expression), pa.bool_())
        mask = results.fill_null(False).to_numpy()
        child.keep(name, split, mask)
        if len(parent.config(name).langs) == 2:
            kept_of_pairs.append(mask.sum())
        unknown = f" ({results.null_count:,} went because a value is null)" * bool(
            results.null_count
        )
        print(f"{name} {split}: kept {mask.sum():,} of {len(mask):,}{unknown}", file=sys.stderr)
    if kept_of_pairs and not any(kept_of_pairs):
        raise CotextError("the expression keeps no pair, so nothing was written")
    return child.finish("filter", FILTERED_OUT, where=where, held_out=held_out)


def filter_build(writer: Staging, manifest: Manifest, where: str) -> Manifest:
    """Filters the training rows that a build has staged in `writer`."""
    staged, unfiltered = list(writer.folder.iterdir()), writer.folder / "unfiltered"
    unfiltered.mkdir()
    for path in staged:
        path.rename(unfiltered / path.name)
    # Whoever ran the build commits it, so the derivation needs only the folder.
    child = Derivation(Release(unfiltered, manifest), cast(ReleaseWriter, writer), in_place=True)
    # The recipe holds the expression, so the release is as built, and not derived.
    return msgspec.structs.replace(keep_where(child, where), derivations=manifest.derivations)


def _splits_to_filter(
    release: Release, expression: Expression, held_out: bool
) -> list[tuple[str, str]]:
    """Documents and completed contexts repeat the pairs as built, and follow them."""
    built = counted_configs(release.manifest)
    chosen = [
        (name, split)
        for name, config in release.manifest.text_configs.items()
        if config.kind != "abstracts-documents" and _applies(expression, config)
        for split in config.splits
        if held_out or split == "train"
        if name in built or config.kind != "subtitles" or _has_synthetic(release, name, split)
    ]
    if not chosen:
        raise CotextError("the expression applies to no training row; --held-out filters the rest")
    return chosen


def _has_synthetic(release: Release, name: str, split: str) -> bool:
    batches = release.batches(name, split, ["synthetic"])
    return any(batch[0].null_count < len(batch) for batch in batches)


def _applies(expression: Expression, config: Config) -> bool:
    def nulls(schema: pa.Schema) -> dict[str, pa.Array]:
        return {field.name: pa.nulls(1, field.type) for field in schema}

    columns = nulls(metadata_schema()) | nulls(config.schema)
    return _evaluated(expression, config, columns, 1) is not None


def _evaluated(
    expression: Expression, config: Config, columns: Mapping[str, pa.Array], rows: int
) -> pa.BooleanArray | None:
    pair = columns["translation"].flatten() if "translation" in columns else []
    texts = pair or ([columns["text"]] if "text" in columns else [])
    # A column's name wins over a language's: Indonesian is translation.id.
    named = dict(zip(config.langs, texts, strict=False)) | dict(columns)
    if "text" in columns:
        named["translation"] = pa.StructArray.from_arrays(texts, config.langs)
    return expression.evaluate(named, pair, rows)


def _results(
    release: Release, name: str, split: str, expression: Expression
) -> Iterator[pa.BooleanArray]:
    config = release.config(name)
    own = set(config.schema.names)
    wanted = set(expression.names)
    if expression.reads_pair or expression.languages or wanted & set(config.langs):
        wanted |= {"translation", "text"}
    reads_windows = config.kind == "subtitles-monolingual" and "text" in wanted
    wanted.update(["context"] * reads_windows)
    of_groups = sorted((expression.names - own) & set(metadata_schema().names))
    metadata = _GroupMetadata(release, config, split, of_groups) if of_groups else None
    wanted |= {"group_id" if metadata else "source"}
    with progress_bar(desc=f"filter {name}", total=config.rows(split), unit=" rows") as bar:
        for batch in release.batches(name, split, sorted(wanted & own)):
            columns = dict(zip(batch.column_names, batch.columns, strict=True))
            if metadata:
                columns |= metadata.of(batch["group_id"])
            results = _evaluated(expression, config, columns, len(batch))
            if reads_windows:
                results = pc.and_kleene(results, _whole_contexts(expression, config, columns))
            yield results
            bar.update(len(batch))


def _whole_contexts(
    expression: Expression, config: Config, columns: Mapping[str, pa.Array]
) -> np.ndarray:
    """A monolingual window cannot be cut short, so each of its sentences must pass."""
    sentences, rows = columns["context"].flatten(), pc.list_parent_indices(columns["context"])
    passes = np.ones(len(columns["context"]), bool)
    if len(sentences):
        repeated = {name: column.take(rows) for name, column in columns.items()}
        results = _evaluated(expression, config, repeated | {"text": sentences}, len(rows))
        passes[rows.filter(pc.invert(results)).to_numpy()] = False
    return passes


class _GroupMetadata:
    """Some columns of a split's metadata, held in memory in the order of their groups' hashes."""

    def __init__(self, release: Release, config: Config, split: str, names: list[str]) -> None:
        # An article and a film may have the same number.
        other = "subtitles" if config.kind.startswith("abstracts") else "abstracts"
        sources = (release.manifest.recipe.get(other) or {}).get("sources", ())
        foreign = pa.array([source["name"] for source in sources], pa.string())
        schema = pa.schema([metadata_schema().field(name) for name in names])
        hashes, self._batches = [np.empty(0, np.uint64)], []
        if split in release.config(METADATA).splits:
            for batch in release.batches(METADATA, split, ["group_id", "source", *names]):
                batch = batch.filter(pc.invert(pc.is_in(batch["source"], foreign)))
                hashes.append(hashes_of(batch["group_id"]))
                self._batches.append(batch.select(names))
        # Groups without metadata get this last row.
        self._batches.append(pa.RecordBatch.from_pylist([{}], schema))
        self._starts = np.cumsum([0, *map(len, self._batches)])
        self._hashes = np.concatenate([*hashes, np.array([2**64 - 1], np.uint64)])
        self._order = np.argsort(self._hashes, kind="stable")

    def of(self, group_ids: pa.Array) -> dict[str, pa.Array]:
        groups = group_ids.dictionary_encode()
        hashes = hashes_of(groups.dictionary)
        rows = self._order[np.searchsorted(self._hashes, hashes, sorter=self._order)]
        rows[self._hashes[rows] != hashes] = len(self._hashes) - 1
        # Taken batch by batch, since Arrow would first join a table's chunks.
        distinct, places = np.unique(rows, return_inverse=True)
        parts = np.split(distinct, np.searchsorted(distinct, self._starts[1:-1]))
        found = pa.concat_batches(
            [
                batch.take(part - start)
                for batch, part, start in zip(self._batches, parts, self._starts, strict=False)
                if len(part)
            ]
        ).take(pa.array(places).take(groups.indices))
        return dict(zip(found.column_names, found.columns, strict=True))
