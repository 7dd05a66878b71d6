"""Holding out whole articles or films, chosen by a seeded hash of their ids."""

from cotext.builders.engine import Engine
from cotext.corpora.recipe import Corpus
from cotext.errors import CotextError


def by_lot(seed: int, column: str) -> str:
    """An SQL sort key that stays the same from one version of the engine to the next."""
    return f"md5('{seed:d}:' || {column})"


def hold_out(engine: Engine, groups: str, corpus: Corpus, seed: int) -> None:
    """Makes the table `held_out(group_id, split)` from a query of training `group_id`s.

    Test is drawn first, so that asking for a larger dev set leaves it as it was.
    """
    wanted = corpus.test + corpus.dev
    engine.execute(f"""
        CREATE TABLE held_out AS
        SELECT group_id,
            if(row_number() OVER (ORDER BY lot) <= {corpus.test}, 'test', 'validation') AS split
        FROM (
            SELECT group_id, {by_lot(seed, "group_id")} AS lot
            FROM (SELECT DISTINCT group_id FROM ({groups})) ORDER BY lot LIMIT {wanted}
        )""")
    if wanted:
        ((available,),) = engine.sql(f"SELECT count(DISTINCT group_id) FROM ({groups})").fetchall()
        if 0 < available <= wanted:
            raise CotextError(
                f"holding out {corpus.dev:,} for dev and {corpus.test:,} for test leaves nothing "
                f"to train on: only {available:,} articles or films have sentence pairs"
            )


def in_order(splits: list[str]) -> list[str]:
    kinds = ["train", "validation", "test"]
    return sorted(splits, key=lambda split: (kinds.index(split.partition(".")[0]), split))
