"""Overlapping windows of four sentences in one language, clear of every held-out example."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cotext.builders.engine import Engine
from cotext.builders.job import Job
from cotext.builders.subtitles.blocks import TRAIN, Block
from cotext.builders.subtitles.held_out import Sentences
from cotext.builders.subtitles.rows import window_rows
from cotext.builders.subtitles.select import Films
from cotext.builders.subtitles.writing import shard_parts, write_split
from cotext.corpora.links import CONTEXT_SIZE, Counted, Fate, Role


def select_windows(
    engine: Engine, blocks: Sequence[Block], held: Sentences
) -> list[tuple[str, Counted]]:
    """Leaves as rows the sentences that end a window. Returns the fates of the films."""
    if not blocks:
        return []
    films = Films(engine, blocks).drop(f"split != '{TRAIN}' OR group_id IN (FROM held_groups)")
    for block in blocks:
        if held:
            block.drop(held.among(block.read("first")["first"]), Fate.IN_A_HELD_OUT_SET)
        block.roles[:] = np.where(block.depths() < CONTEXT_SIZE, Role.CONTEXT, Role.DIALOGUE)
    return [(source, Counted("monolingual films", each.fates)) for source, each in films]


def window_fates(block: Block) -> np.ndarray:
    """Each sentence is counted as the window that it would end."""
    too_early = (block.fates == Fate.KEPT) & ~block.is_row
    return np.where(too_early, Fate.TOO_LITTLE_CONTEXT, block.fates)


def write_windows(job: Job, blocks: Sequence[Block], lang: str) -> None:
    parts, rows = shard_parts(blocks, TRAIN, partial(window_rows, lang))
    write_split(job, f"{lang}-monolingual", TRAIN, "subtitles-monolingual", [lang], parts, rows)
