"""The assemble stage: thresholds, splits, test overlap and duplicates, then the configs."""

from collections.abc import Sequence
from pathlib import Path

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.nesting import nest_by_document
from cotext.builders.abstracts.rows import UNALIGNED
from cotext.builders.engine import Engine, batches, literal, view_files
from cotext.builders.splits import hold_out, in_order
from cotext.corpora.recipe import Abstracts
from cotext.documents import Langs
from cotext.release import schemas
from cotext.release.writer import Staging


def judge_rows(engine: Engine, folders: Sequence[Path], corpus: Abstracts, seed: int) -> None:
    """Makes `pair_fates` and `sentence_fates`: each row's split, and why it is `dropped`."""
    view_files(engine, "pairs", (folder / "pairs" for folder in folders), tables.PAIRS)
    view_files(engine, "sentences", (folder / "sentences" for folder in folders), tables.SENTENCES)
    engine.execute(f"""
        CREATE VIEW scored AS
        SELECT source, split, group_id, ordinal, position, first_keys, second_keys, CASE
            WHEN flaw = '{UNALIGNED}' THEN flaw
            WHEN split != 'train' AND score IS NULL THEN NULL  -- a published test set stays whole
            WHEN flaw IS NOT NULL THEN flaw
            WHEN score < {corpus.min_score} THEN 'low score'
        END AS dropped
        FROM pairs JOIN kept USING (piece, number)""")
    hold_out(
        engine,
        "SELECT group_id FROM scored WHERE split = 'train' AND dropped IS NULL",
        corpus,
        seed,
    )
    engine.execute("""
        CREATE VIEW assigned AS
        SELECT scored.* REPLACE (
            if(scored.split = 'train', coalesce(held_out.split, 'train'), scored.split) AS split
        ), list_concat(first_keys, second_keys) AS keys
        FROM scored LEFT JOIN held_out USING (group_id);

        CREATE TABLE held_groups AS
        SELECT group_id FROM held_out UNION SELECT group_id FROM kept WHERE split != 'train';

        CREATE TABLE held_keys AS
        SELECT DISTINCT unnest(keys) AS key FROM assigned
        WHERE split != 'train' AND dropped IS NULL;

        CREATE VIEW single AS
        SELECT source, 'train' AS split, group_id, ordinal, position, keys, lang,
            if(split = 'train', flaw, 'held-out article') AS dropped
        FROM sentences JOIN kept USING (piece, number);
        """)
    _judge(engine, "assigned", "pair_fates", same="first_keys[1], second_keys[1]")
    _judge(engine, "single", "sentence_fates", same="lang, keys[1]")


def _judge(engine: Engine, rows: str, fates: str, same: str) -> None:
    """Drops the training `rows` that leak a held-out set, then all but the first of the `same`."""
    engine.execute(f"""
        CREATE TABLE {fates} AS
        WITH leaks AS (
            SELECT DISTINCT ordinal, position
            FROM (
                SELECT ordinal, position, unnest(keys) AS key FROM {rows}
                WHERE split = 'train' AND dropped IS NULL AND EXISTS (FROM held_keys)
            ) SEMI JOIN held_keys USING (key)
        ), marked AS MATERIALIZED (
            SELECT source, split, group_id, ordinal, position, dropped, ({same}) AS text,
                leaks.ordinal IS NOT NULL AS leaks
            FROM {rows} LEFT JOIN leaks USING (ordinal, position)
        ), twins AS (
            -- Test sets rarely give the ids of their articles, so these are known by their text.
            SELECT ordinal FROM marked WHERE dropped IS NULL GROUP BY ordinal
            HAVING count_if(leaks) >= greatest(2, count(*) / 2)
        ), screened AS MATERIALIZED (
            SELECT source, split, ordinal, position, text, CASE
                WHEN dropped IS NOT NULL OR split != 'train' THEN dropped
                WHEN leaks THEN 'in a held-out set'
                WHEN group_id IN (FROM held_groups) OR ordinal IN (FROM twins)
                    THEN 'held-out article'
            END AS dropped
            FROM marked
        ), firsts AS (
            SELECT text, min((ordinal::HUGEINT << 32) + position) AS place FROM screened
            WHERE split = 'train' AND dropped IS NULL GROUP BY text HAVING count(*) > 1
        )
        SELECT source, split, ordinal, position, CASE
            WHEN dropped IS NOT NULL OR split != 'train' THEN dropped
            WHEN place < (ordinal::HUGEINT << 32) + position THEN 'duplicate'
        END AS dropped
        FROM screened LEFT JOIN firsts USING (text)""")


def write_configs(engine: Engine, langs: Langs, staging: Staging) -> None:
    name = "-".join(langs)
    found = engine.sql("SELECT DISTINCT split FROM pair_fates WHERE dropped IS NULL").fetchall()
    splits = in_order([split for (split,) in found])

    def by_language(first: str, second: str) -> str:
        return f"{{{literal(langs[0])}: {first}, {literal(langs[1])}: {second}}}"

    columns = f"""doc_id || ':' || numbers AS id, {by_language("first", "second")} AS translation,
        bead, score, {by_language("first_heading", "second_heading")} AS heading"""
    for split in splits:
        query = _kept_rows("pairs", "pair_fates", columns, f"fates.split = {literal(split)}")
        schema = schemas.abstracts_schema(langs)
        staging.write(name, split, "abstracts", langs, schema, batches(engine, query))
    for split in splits:
        schema = schemas.documents_schema(langs)
        nested = nest_by_document(staging.batches(name, split), schema)
        staging.write(f"{name}-documents", split, "abstracts-documents", langs, schema, nested)
    for lang in langs:
        columns = "doc_id || ':' || lang || position AS id, text, heading"
        query = _kept_rows("sentences", "sentence_fates", columns, f"lang = {literal(lang)}")
        schema = schemas.monolingual_abstracts_schema()
        rows = batches(engine, query)
        staging.write(f"{lang}-monolingual", "train", "abstracts-monolingual", [lang], schema, rows)


def _kept_rows(rows: str, fates: str, columns: str, condition: str) -> str:
    return f"""
        SELECT {columns}, kept.source, license, group_id, doc_id, position, original,
            NULL::VARCHAR AS synthetic, domain, corpus, section, section_origin, part
        FROM {rows} JOIN kept USING (piece, number) JOIN {fates} AS fates USING (ordinal, position)
        WHERE dropped IS NULL AND {condition} ORDER BY ordinal, position"""
