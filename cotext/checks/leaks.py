"""Checks that nothing held out is trained on, by the rules that the builders apply."""

from collections.abc import Iterator

from tqdm import tqdm

from cotext.checks.views import Views, problem_line
from cotext.normalizers.fingerprints import overlap_keys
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


def held_out_keys(release: Release) -> set[int]:
    """The `overlap_keys` that no training sentence of an abstract may have."""
    return {
        key
        for name, config in release.manifest.configs.items()
        for split in config.splits
        if config.kind in _SENTENCE_KINDS and split != "train"
        for _, keys in _keys(release, name, split)
        for key in keys
    }


def check_sentences(views: Views) -> Iterator[str]:
    """For abstracts only: that films share a line such as "Yes." is no leak.

    Only the held-out sentences stay in memory. Nested documents are known to hold the same pairs.
    """
    release = views.release
    held = held_out_keys(release)
    for name in views.of_kind(*_SENTENCE_KINDS):
        if held and "train" in release.config(name).splits:
            leaks = (id for id, keys in _keys(release, name, "train") if not held.isdisjoint(keys))
            if (first := next(leaks, None)) is not None:
                found = 1 + sum(1 for _ in leaks)
                yield problem_line(name, "training rows with a held-out sentence", found, first)


def check_contexts(views: Views) -> Iterator[str]:
    """Traces each pair of context to the row that it names, which must hold that very text."""
    for name in views.of_kind("subtitles"):
        rows = views[name]
        misshapen = f"""
            SELECT id FROM {rows} WHERE NOT coalesce(
                len(context) = len(context_origin) AND len(context) = len(context_ids)
                AND slot BETWEEN 0 AND len(context), false)"""
        yield from views.problem(name, "rows whose context columns do not match", misshapen)
        views.engine.execute(f"""
            CREATE OR REPLACE TABLE faults AS
            WITH pairs AS (
                SELECT id, split = 'train' AS trains, hash(group_id) AS film, synthetic,
                    unnest(context_origin) AS origin, hash(unnest(context_ids)) AS named,
                    hash(unnest(context)) AS text
                FROM {rows}
            ), lenders AS (
                SELECT hash(id) AS named, split = 'train' AS trains, hash(group_id) AS film,
                    hash(translation) AS text
                FROM {views[views.as_built(name, "subtitles") or name]}
            )
            SELECT DISTINCT id, CASE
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
            "held out": "training rows with context from a held-out film",
            "completed": "held-out rows whose context is not real",
            "untraced": "rows whose context is not what context_ids names",
        }.items():
            yield from views.problem(name, what, f"FROM faults WHERE fault = '{fault}'")


def _keys(release: Release, name: str, split: str) -> Iterator[tuple[str, list[int]]]:
    """Each row's id and keys. Machine-made text counts too, as a model may recite a test set."""
    config = release.config(name)
    column = "translation" if config.kind == "abstracts" else "text"
    with tqdm(desc=name, total=config.rows(split), unit=" rows", delay=2, leave=False) as progress:
        for batch in release.batches(name, split, ["id", column]):
            sides = batch[column].flatten() if column == "translation" else [batch[column]]
            columns = (each.to_pylist() for each in [batch["id"], *sides])
            for id, *texts in zip(*columns, strict=True):
                yield id, [key for text in texts if text for key in overlap_keys(text)]
            progress.update(len(batch))
