"""Checks from the text that no film or article is in two splits under two ids."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from cotext.builders.engine import batches, literal
from cotext.builders.splits.plan import DRAWN_SPLITS
from cotext.checks.views import Views, problem_line
from cotext.normalizers.versions import ARTICLE_VERSIONS, FILM_VERSIONS, SentenceKeys, find_versions
from cotext.release.counts import counted_configs
from cotext.release.manifest import Manifest

# By recipe table. The shares are above the builders', which also compare text that they later drop.
_RULES = {"abstracts": (ARTICLE_VERSIONS, 0.75), "subtitles": (FILM_VERSIONS, 0.6)}


def check_versions(views: Views) -> Iterator[str]:
    """Training articles are left to `check_sentences`, which one shared sentence fails."""
    counted = counted_configs(views.release.manifest)
    for table in _RULES:
        names = [name for name in views.of_kind(table, f"{table}-monolingual") if name in counted]
        splits = {split for name in names for split in views.release.config(name).splits}
        drawn = _is_drawn(views, table)
        if table == "subtitles" and "train" in splits and len(splits) > 1:
            yield from _check(views, table, names, "true", drawn)
        elif DRAWN_SPLITS.keys() <= splits:
            yield from _check(views, table, names, f"split != 'train' AND {drawn}", drawn)


def _is_drawn(views: Views, table: str) -> str:
    """SQL for whether cotext chose a row's split. Sets that a user gave may overlap."""
    manifest = views.release.manifest
    in_split = f"split IN ({', '.join(map(literal, DRAWN_SPLITS))})"
    if table in manifest.held_out:
        groups = [group for drawn in manifest.held_out[table].values() for group in drawn]
        column, values = "group_id", groups
    else:
        column, values = "source", _sources_drawn_from(manifest, table)
    views.engine.register("drawn", pa.table({"value": pa.array(values, pa.string())}))
    return f"({in_split} AND {column} IN (FROM drawn))"


def _sources_drawn_from(manifest: Manifest, table: str) -> list[str]:
    """For a release that does not list what was drawn."""
    corpus = manifest.recipe.get(table) or {}
    if not all(corpus.get(size) for size in DRAWN_SPLITS.values()):
        return []
    return [each["name"] for each in corpus["sources"] if each.get("split", "train") == "train"]


def _check(views: Views, table: str, names: Sequence[str], where: str, drawn: str) -> Iterator[str]:
    columns = f"hash(doc_id, split) AS document, doc_id, split, {drawn} AS is_drawn"
    rows = " UNION ALL ".join(
        f"SELECT {literal(name)} AS config, {columns} FROM {views[name]} WHERE {where}"
        for name in names
    )
    # A lone pair or an `_eos` window is one row, and no document. There may be tens of millions,
    # so they are ruled out by their hashes alone.
    views.engine.execute(f"""
        CREATE OR REPLACE TABLE documents AS
        SELECT *, row_number() OVER (ORDER BY config, doc_id, split) - 1 AS number FROM (
            SELECT config, document, doc_id, split, bool_or(is_drawn) AS is_drawn FROM ({rows})
            WHERE document IN (SELECT document FROM ({rows}) GROUP BY ALL HAVING count(*) > 1)
            GROUP BY ALL HAVING count(*) > 1
        )""")
    views.engine.register("versions", _versions(views, table, names, where))
    noun = "films" if table == "subtitles" else "articles"
    leaks = views.engine.sql("""
        SELECT one.config, one.split, count(DISTINCT one.number), min([one.doc_id, other.doc_id])
        FROM versions
        JOIN documents AS one ON one.number = versions.one
        JOIN documents AS other ON other.number = versions.other
        WHERE one.split = 'train' AND other.split != 'train'
            OR one.split = 'validation' AND other.split = 'test' AND one.is_drawn AND other.is_drawn
        GROUP BY ALL ORDER BY ALL""")
    for name, split, found, (document, other) in leaks.fetchall():
        ours, theirs = ("training", "held-out") if split == "train" else (split, "test")
        what = f"{ours} {noun} that are mostly the text of a {theirs} one"
        yield f"{problem_line(name, what, found, document)}, a version of {other!r}"


def _versions(views: Views, table: str, names: Sequence[str], where: str) -> pa.Table:
    """The numbers of `documents` that are versions in any one language, in both orders."""
    rule, min_share = _RULES[table]
    ((count,),) = views.engine.sql("SELECT count(*) FROM documents").fetchall()
    langs = {name: views.release.config(name).langs for name in names}

    def sentences(lang: str) -> Iterator[SentenceKeys]:
        for name in (name for name in names if lang in langs[name]):
            text = f"translation[{literal(lang)}]" if len(langs[name]) > 1 else "text"
            query = f"""
                SELECT text, number FROM (
                    SELECT {text} AS text, hash(doc_id, split) AS document
                    FROM {views[name]} WHERE {where}
                ) JOIN (FROM documents WHERE config = {literal(name)}) USING (document)"""
            for batch in batches(views.engine, query):
                yield SentenceKeys.of(batch["text"], batch["number"].to_numpy(), rule)

    pairs = [np.empty((2, 0), np.int64)]
    for lang in sorted({lang for own in langs.values() for lang in own}) if count else ():
        first, second, _ = find_versions(sentences(lang), count, rule, min_share)
        pairs += [np.stack([first, second]), np.stack([second, first])]
    return pa.table(list(np.hstack(pairs)), ["one", "other"])
