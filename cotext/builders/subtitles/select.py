"""The select stage: one version a film, splits by film, and what stays of the real context."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from cotext.builders.engine import Engine
from cotext.builders.lots import lots_of
from cotext.builders.splits import hold_out
from cotext.builders.subtitles.blocks import TRAIN, Block, count_fates, splits_of
from cotext.corpora.links import CONTEXT_SIZE, Counted, Fate, Role, joined
from cotext.corpora.recipe import Subtitles
from cotext.normalizers.bulk import hashes_of

_DRAWN = ("validation", "test")


class Films:
    """The documents of `blocks`, as the table `films`, of which one version a film is kept."""

    def __init__(self, engine: Engine, blocks: Sequence[Block], lone_pairs: bool = False) -> None:
        self._engine, self._blocks = engine, blocks
        self._chosen = [(b.roles[b.opens] == Role.DIALOGUE) | lone_pairs for b in blocks]
        films = pa.concat_tables(map(self._table, blocks, self._chosen))
        engine.register("listed", films.append_column("place", pa.array(np.arange(len(films)))))
        engine.execute(f"""
            CREATE OR REPLACE TABLE films AS
            SELECT place, group_id, split, CASE
                WHEN kept = 0 THEN {Fate.NOTHING_KEPT}
                WHEN row_number() OVER (PARTITION BY source, group_id ORDER BY kept DESC, place) > 1
                    THEN {Fate.ANOTHER_VERSION}
                ELSE {Fate.KEPT}
            END AS fate FROM listed""")

    def drop(self, held_out: str) -> list[tuple[str, Counted]]:
        """Drops other versions, and the films for which the SQL condition `held_out` holds.

        Returns the fates of each source's films.
        """
        fate = f"if(fate = {Fate.KEPT} AND ({held_out}), {Fate.HELD_OUT_FILM}, fate)"
        counts = []
        for block, of_films, of_links in self._decide(fate):
            block.drop(of_links != Fate.KEPT, of_links)
            counts.append((block.source.name, Counted("films", count_fates(of_films))))
        return counts

    def move_held_out(self) -> None:
        for split in _DRAWN:
            drawn = f"group_id IN (SELECT group_id FROM held_out WHERE split = '{split}')"
            for block, of_films, of_links in self._decide(f"split = '{TRAIN}' AND {drawn}"):
                if of_films.any():
                    block.held_out[split] = of_links.astype(bool)

    def _decide(self, expression: str) -> Iterator[tuple[Block, np.ndarray, np.ndarray]]:
        """The value of `expression` for each film of each block, and spread over their links."""
        query = f"SELECT ({expression})::UTINYINT AS value FROM films ORDER BY place"
        values = np.asarray(self._engine.sql(query).fetchnumpy()["value"])
        bounds = np.cumsum([chosen.sum() for chosen in self._chosen])
        for block, chosen, own in zip(
            self._blocks, self._chosen, np.split(values, bounds[:-1]), strict=True
        ):
            of_documents = np.zeros(len(chosen), np.uint8)
            of_documents[chosen] = own
            yield block, own, of_documents[np.cumsum(block.opens) - 1]

    @staticmethod
    def _table(block: Block, chosen: np.ndarray) -> pa.Table:
        firsts = np.flatnonzero(block.opens)
        kept = np.add.reduceat(block.is_row, firsts, dtype=np.int64)[chosen]
        return pa.table(
            {
                "group_id": block.read("group_id")["group_id"].take(firsts[chosen]),
                "kept": kept,
                "source": pa.repeat(block.source.name, len(kept)),
                "split": pa.repeat(block.source.split, len(kept)),
            }
        )


def select(
    engine: Engine, blocks: Sequence[Block], corpus: Subtitles, seed: int
) -> list[tuple[str, Counted]]:
    """Decides each link's fate and split. Leaves the table `held_groups`."""
    engine.execute("CREATE TABLE held_groups (group_id VARCHAR)")
    if not blocks:
        return []
    _drop_pairs_given_twice(blocks)
    # Dev and test sets are there for their context, so lone pairs are drawn only for lack of films.
    has_films = any((block.roles[block.rows(TRAIN)] == Role.DIALOGUE).any() for block in blocks)
    lone_pairs = not has_films and corpus.dev + corpus.test > 0
    films = Films(engine, blocks, lone_pairs)
    engine.execute(f"INSERT INTO held_groups SELECT group_id FROM films WHERE split != '{TRAIN}'")
    leaks = f"split = '{TRAIN}' AND group_id IN (FROM held_groups)"
    counts = films.drop(leaks)
    groups = f"SELECT group_id FROM films WHERE split = '{TRAIN}' AND fate = 0 AND NOT ({leaks})"
    hold_out(engine, groups, corpus, seed)
    films.move_held_out()
    engine.execute("INSERT INTO held_groups SELECT group_id FROM held_out")
    _hide_context(blocks, corpus, seed)
    return [] if lone_pairs else counts


def _drop_pairs_given_twice(blocks: Sequence[Block]) -> None:
    """Each `_eos` window stands for one of the lone pairs that equal its last pair."""

    def pairs(split: str, role: Role) -> tuple[list[tuple[Block, np.ndarray]], np.ndarray]:
        found, keys = [], [np.empty(0, np.uint64)]
        for block in blocks:
            if len(rows := (rows := block.rows(split))[block.roles[rows] == role]):
                links = block.read("first", "second").take(rows)
                found.append((block, rows))
                keys.append(hashes_of(joined(links["first"], "\t", links["second"])))
        return found, np.concatenate(keys)

    for split in splits_of(blocks):
        windows = np.sort(pairs(split, Role.WINDOW)[1])
        if not len(windows):
            continue
        lone, keys = pairs(split, Role.ALONE)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        earlier = np.arange(len(keys)) - np.searchsorted(keys, keys)
        covered = np.searchsorted(windows, keys, "right") - np.searchsorted(windows, keys)
        twice = np.empty(len(keys), bool)
        twice[order] = earlier < covered
        for block, rows in lone:
            block.fates[rows[twice[: len(rows)]]] = Fate.ALSO_GIVEN_WITH_CONTEXT
            twice = twice[len(rows) :]


def _hide_context(blocks: Sequence[Block], corpus: Subtitles, seed: int) -> None:
    if not corpus.short_contexts:
        for block in blocks:
            rows = block.rows(TRAIN)
            block.hidden[rows] = block.depths()[rows] < CONTEXT_SIZE
    if corpus.context_share == 1:
        return

    def with_context(block: Block) -> np.ndarray:
        rows = block.rows(TRAIN)
        return np.compress(block.depths()[rows] > 0, rows)

    def lots(block: Block) -> np.ndarray:
        _, ids = block.ids(block.read("own_id", "numbers").take(with_context(block)))
        return lots_of(ids, seed, "hide")

    drawn = list(map(lots, blocks))
    everyone = np.concatenate(drawn)
    allowed = round(corpus.context_share * sum(len(block.rows(TRAIN)) for block in blocks))
    if allowed < len(everyone):
        everyone.partition(allowed)
        for block, own in zip(blocks, drawn, strict=True):
            block.hidden[with_context(block)] = own >= everyone[allowed]
