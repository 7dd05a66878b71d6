"""Checks that an id names one row, and the same row in every config."""

from collections.abc import Iterator

from cotext.checks.views import Views
from cotext.release.schemas import METADATA


def check_ids(views: Views) -> Iterator[str]:
    for name in views.release.manifest.text_configs:
        rows = views[name]
        nameless = f"SELECT id FROM {rows} WHERE id IS NULL OR group_id IS NULL"
        yield from views.problem(name, "rows without an id or a group_id", nameless)
        # Grouping hashes takes a fraction of the memory, and leaves few ids to compare in full.
        repeated = f"""
            SELECT id FROM {rows}
            WHERE hash(id) IN (SELECT hash(id) FROM {rows} GROUP BY ALL HAVING count(*) > 1)
            GROUP BY id HAVING count(*) > 1"""
        yield from views.problem(name, "repeated ids", repeated)


def check_agreement(views: Views) -> Iterator[str]:
    """Nested documents and completed subtitles hold the very pairs of the config as built."""
    for name in views.of_kind("abstracts-documents"):
        base = views.as_built(name, "abstracts")
        if base is None:
            yield f"{name}: the config whose pairs it nests is missing"
            continue
        nested = f"""(
            SELECT *, pair.id AS id, pair.translation AS translation FROM (
                SELECT split, group_id, license, nest.section AS section, unnest(nest.pairs) AS pair
                FROM (SELECT split, group_id, license, unnest(sections) AS nest FROM {views[name]})
            ))"""
        if _checksum(views, nested, "section") == _checksum(views, views[base], "section"):
            continue
        for what, one, other in [
            (f"pairs that are not as in {base}", nested, views[base]),
            (f"pairs of {base} that it lacks", views[base], nested),
        ]:
            yield from views.problem(name, what, _unmatched(one, other, "section"))
    checksums: dict[str, object] = {}
    for name in views.of_kind("subtitles"):
        if (base := views.as_built(name, "subtitles")) and base != name:
            human = f"(FROM {views[name]} WHERE synthetic IS NULL)"
            if base not in checksums:
                checksums[base] = _checksum(views, views[base])
            if _checksum(views, human) != checksums[base]:
                what = f"pairs that are not as in {base}"
                yield from views.problem(name, what, _unmatched(human, views[base]))


def check_metadata(views: Views) -> Iterator[str]:
    """A source may have no metadata at all, as lone pairs do. Otherwise each group has a row."""
    rows = " UNION ALL ".join(
        f"SELECT group_id, split, source FROM {views[name]}"
        for name in views.release.manifest.text_configs
    )
    described = f"SELECT group_id, split, source FROM {views[METADATA]}"
    in_sources = f"FROM ({rows}) WHERE source IN (SELECT source FROM ({described}))"
    for what, query in {
        "repeated rows": f"{described} GROUP BY ALL HAVING count(*) > 1",
        "rows for an article or film that has no text in their split": (
            f"SELECT group_id, split FROM ({described}) EXCEPT SELECT group_id, split FROM ({rows})"
        ),
        "articles or films without a row": (
            f"SELECT group_id, split {in_sources} EXCEPT SELECT group_id, split FROM ({described})"
        ),
    }.items():
        yield from views.problem(METADATA, what, f"SELECT group_id AS id FROM ({query})")


def _checksum(views: Views, rows: str, *more: str) -> object:
    """The same in any order. It takes no memory, unlike the join that names the rows at fault."""
    return views.engine.sql(f"SELECT count(*), sum({_content(*more)}) FROM {rows}").fetchall()


def _unmatched(rows: str, others: str, *more: str) -> str:
    return f"""
        SELECT id FROM (SELECT id, {_content(*more)} AS content FROM {rows})
        ANTI JOIN (SELECT {_content(*more)} AS content FROM {others}) USING (content)"""


def _content(*more: str) -> str:
    return f"hash({', '.join(['id', 'split', 'group_id', 'license', 'translation', *more])})"
