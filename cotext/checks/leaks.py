"""Checks that nothing held out is trained on, by the rules that the builders apply."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.checks.views import Views, problem_line
from cotext.normalizers.fingerprints import fingerprints, is_among
from cotext.progress import progress_bar
from cotext.release.reader import Release

# An article and a film may well have the same number, so each is sought among its own kind.
_KINDS_BY_GROUP = {
    "article": ("abstracts", "abstracts-documents", "abstracts-monolingual"),
    "film": ("subtitles", "subtitles-monolingual", "contrastive"),
}
_SENTENCE_KINDS = ("abstracts", "abstracts-monolingual")


def check_groups(views: Views) -> Iterator[str]:
    for group, kinds in _KINDS_BY_GROUP.items():
        names = views.of_kind(*kinds)
        held = " UNION ".join(
            f"SELECT DISTINCT group_id FROM {views[name]} WHERE split != 'train'" for name in names
        )
        for name in names:
            leaks = f"SELECT id FROM {views[name]} WHERE split = 'train' AND group_id IN ({held})"
            yield from views.problem(name, f"training rows from a held-out {group}", leaks)
        # Sets that a user gave may overlap, so only what was drawn is compared.
        drawn = views.release.manifest.held_out.get(kinds[0], {}).values()
        ids = pa.array([group for groups in drawn for group in groups], pa.string())
        views.engine.register("drawn_groups", pa.table({"group_id": ids}))
        pairs = [name for name in views.of_kind(kinds[0]) if views.as_built(name, kinds[0]) == name]
        groups = "SELECT group_id FROM {} WHERE split = '{}'".format
        for one, other in permutations(pairs, 2):
            leaks = f"""
                SELECT id FROM {views[one]} WHERE split = 'validation' AND group_id IN (
                    {groups(views[other], "test")} INTERSECT FROM drawn_groups)"""
            yield from views.problem(one, f"validation rows from a test {group} of {other}", leaks)


def held_out_keys(release: Release) -> np.ndarray:
    """The `overlap_keys` that no training sentence of an abstract may have, sorted."""
    keys = [
        _overlap_keys(texts)[0]
        for name, config in release.manifest.configs.items()
        for split in config.splits
        if config.kind in _SENTENCE_KINDS and split != "train"
        for _, sides in _texts(release, name, split)
        for texts in sides
    ]
    return np.unique(np.concatenate([np.empty(0, np.uint64), *keys]))


def has_held_out_sentence(texts: pa.Array, held: np.ndarray) -> np.ndarray:
    """For each of `texts`, whether it has one of the `held_out_keys`."""
    found = np.zeros(len(texts), bool)
    if len(held):
        keys, owners = _overlap_keys(texts)
        found[owners[is_among(keys, held)]] = True
    return found


def check_sentences(views: Views) -> Iterator[str]:
    """For abstracts only: that films share a line such as "Yes." is no leak.

    Only the held-out keys stay in memory. Nested documents are known to hold the same pairs.
    """
    release = views.release
    held = held_out_keys(release)
    for name in views.of_kind(*_SENTENCE_KINDS):
        if len(held) and "train" in release.config(name).splits:
            found, first = 0, None
            for ids, sides in _texts(release, name, "train"):
                leaks = ids.filter(np.any([has_held_out_sentence(s, held) for s in sides], axis=0))
                if len(leaks) and not found:
                    first = leaks[0].as_py()
                found += len(leaks)
            if found:
                yield problem_line(name, "training rows with a held-out sentence", found, first)


def check_contexts(views: Views) -> Iterator[str]:
    """Traces each pair of context to the row that it names, which must hold that very text."""
    indexed = None
    for name in views.of_kind("subtitles"):
        if indexed != (base := views.as_built(name, "subtitles") or name):
            indexed = base
            views.engine.execute(f"""
                CREATE OR REPLACE TABLE lenders AS
                SELECT hash(id) AS named, split = 'train' AS trains, hash(group_id) AS film,
                    hash(translation) AS text
                FROM {views[base]}""")
        # One scan, as context is most of a shard. A misshapen row is unnested even if it has none.
        views.engine.execute(f"""
            CREATE OR REPLACE TABLE faults AS
            WITH pairs AS (
                SELECT id, split = 'train' AS trains, hash(group_id) AS film, synthetic, is_shaped,
                    unnest(if(is_shaped, context_origin, [NULL])) AS origin,
                    hash(unnest(context_ids)) AS named, hash(unnest(context)) AS text
                FROM (
                    SELECT *, coalesce(
                        len(context) = len(context_origin) AND len(context) = len(context_ids)
                        AND slot BETWEEN 0 AND len(context), false) AS is_shaped
                    FROM {views[name]}
                )
            )
            SELECT DISTINCT id, CASE
                WHEN NOT is_shaped THEN 'misshapen'
                WHEN pairs.trains AND NOT lenders.trains THEN 'held out'
                WHEN NOT pairs.trains AND origin IS DISTINCT FROM 'real' THEN 'completed'
                WHEN origin = 'generated' OR synthetic IS NOT NULL THEN NULL
                -- Some sources give real context whose pairs are not rows themselves.
                WHEN origin = 'real' AND lenders.named IS NULL THEN NULL
                WHEN origin = 'real' AND pairs.film != lenders.film THEN 'untraced'
                WHEN pairs.text IS DISTINCT FROM lenders.text THEN 'untraced'
            END AS fault
            FROM pairs LEFT JOIN lenders USING (named) WHERE fault IS NOT NULL""")
        for fault, what in {
            "misshapen": "rows whose context columns do not match",
            "held out": "training rows with context from a held-out film",
            "completed": "held-out rows whose context is not real",
            "untraced": "rows whose context is not what context_ids names",
        }.items():
            yield from views.problem(name, what, f"FROM faults WHERE fault = '{fault}'")


def _texts(release: Release, name: str, split: str) -> Iterator[tuple[pa.Array, list[pa.Array]]]:
    """Ids, and each language's text. Synthetic text counts, as a model may recite a test set."""
    config = release.config(name)
    column = "translation" if config.kind == "abstracts" else "text"
    total = config.rows(split)
    with progress_bar(desc=name, total=total, unit=" rows", delay=2, leave=False) as progress:
        for batch in release.batches(name, split, ["id", column]):
            yield (
                batch["id"],
                batch[column].flatten() if column == "translation" else [batch[column]],
            )
            progress.update(len(batch))


def _overlap_keys(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """A missing text has none."""
    keys, owners = fingerprints(texts).overlap_keys
    has_text = pc.binary_length(texts).fill_null(0).to_numpy()[owners] > 0
    return keys[has_text], owners[has_text]
