"""The select stage: versions, deletions and duplicate documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import pyarrow as pa

from cotext.builders.abstracts import tables
from cotext.builders.engine import Engine, table_of, view_files
from cotext.corpora.pieces import Piece
from cotext.corpora.recipe import AbstractsSource
from cotext.documents import DELETION, EXCLUSION

_SOURCE_COLUMNS = ("source", "split", "domain", "corpus", "source_license")
_PIECES = pa.schema(
    {"piece": pa.string(), "place": pa.int64(), **dict.fromkeys(_SOURCE_COLUMNS, pa.string())}
)


def select(
    engine: Engine, pieces: Sequence[Piece], places: Sequence[int], parsed: Sequence[Path]
) -> None:
    """Makes `documents`, each with the reason it is `dropped` or null, and `kept`.

    `places` says from which of the `pieces` each `parsed` folder comes.
    """
    rows = []
    for place, folder in zip(places, parsed, strict=True):
        s = cast(AbstractsSource, pieces[place].source)
        rows.append((folder.name, place, s.name, s.split, s.domain, s.corpus_tag, s.license))
    engine.register("pieces", table_of(rows, _PIECES))
    view_files(engine, "records", (folder / "records" for folder in parsed), tables.RECORDS)
    view_files(engine, "to_align", (folder / "to_align" for folder in parsed), tables.TO_ALIGN)
    engine.execute(f"""
        CREATE VIEW listed AS
        SELECT *, (place << 40) + number AS ordinal FROM records JOIN pieces USING (piece);

        -- The last word on each version stands; then the highest version that was not deleted.
        CREATE TABLE revisions AS
        SELECT source, own_id,
            arg_max(last, version) FILTER (NOT deleted) AS current
        FROM (
            SELECT source, own_id, version, max(ordinal) AS last,
                arg_max(dropped IS NOT DISTINCT FROM '{DELETION}', ordinal) AS deleted
            FROM listed SEMI JOIN (FROM listed WHERE dropped IS NULL) USING (source, own_id)
            WHERE version IS NOT NULL GROUP BY ALL
        ) GROUP BY ALL;

        -- A list may name an article, or one of its documents as a release does.
        CREATE TABLE excluded AS
        SELECT DISTINCT name, group_id FROM (
            SELECT unnest([group_id, source || '/' || own_id]) AS name, group_id FROM listed
            WHERE group_id IS NOT NULL AND EXISTS (FROM listed WHERE dropped = '{EXCLUSION}')
        ) WHERE name IN (SELECT own_id FROM listed WHERE dropped = '{EXCLUSION}');

        CREATE VIEW revised AS
        SELECT listed.* REPLACE (CASE
            WHEN dropped = '{EXCLUSION}' AND own_id NOT IN (SELECT name FROM excluded)
                THEN 'id of no document'
            WHEN dropped IS NOT NULL THEN dropped
            WHEN version IS NOT NULL AND current IS NULL THEN 'deleted'
            WHEN version IS NOT NULL AND current != ordinal THEN 'superseded'
            WHEN split = 'train' AND group_id IN (SELECT group_id FROM excluded)
                THEN 'excluded by the recipe'
        END AS dropped)
        FROM listed LEFT JOIN revisions USING (source, own_id);

        CREATE TABLE repeats AS
        WITH unique_ids AS (
            SELECT arg_max(ordinal, (parallel_sentences, -ordinal)) AS ordinal
            FROM revised WHERE dropped IS NULL GROUP BY source, own_id
        ), candidates AS (
            SELECT ordinal, fingerprint, split FROM revised SEMI JOIN unique_ids USING (ordinal)
        )
        SELECT ordinal, 'repeated id' AS reason
        FROM revised ANTI JOIN unique_ids USING (ordinal) WHERE dropped IS NULL
        UNION ALL
        SELECT ordinal, 'duplicate' FROM candidates WHERE split = 'train' AND ordinal NOT IN (
            SELECT min(ordinal) FROM candidates WHERE split = 'train' GROUP BY fingerprint
        );

        CREATE VIEW documents AS
        SELECT revised.* REPLACE (coalesce(dropped, reason) AS dropped)
        FROM revised LEFT JOIN repeats USING (ordinal);

        CREATE TABLE kept AS
        SELECT piece, number, ordinal, source, split, domain, corpus, group_id, original,
            parallel_sentences, source || '/' || own_id AS doc_id,
            coalesce(license, source_license) AS license
        FROM documents WHERE dropped IS NULL;
        """)
