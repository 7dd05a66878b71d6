"""Training rows of subtitles, completed with context that models wrote."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from cotext.baselines.decoding.cache_keys import keyed_precision
from cotext.baselines.experiment import changed_search
from cotext.baselines.runs import Run, open_run
from cotext.builders.subtitles.completion import ContextFill, fill_places, incomplete
from cotext.cache import key_of
from cotext.corpora.readers.subtitles.links import CONTEXT_SIZE
from cotext.derived import ATTEMPTS
from cotext.derived.chunks import ChunkedWork
from cotext.derived.generation import TextGenerator, generate_contexts
from cotext.derived.steps import Outcome, OutcomeCounts, derive_release, require_counts, successes
from cotext.errors import CotextError
from cotext.release.derive import Derivation
from cotext.release.manifest import Tally
from cotext.release.reader import Location, Release, open_release


def generate_context(
    release: Location,
    runs: Sequence[str | Path | Run],
    *,
    output: str | Path,
    limit: int | None = None,
    attempts: int = ATTEMPTS,
    shard: tuple[int, int] | None = None,
    device: str = "auto",
    precision: str | None = None,
    batch_tokens: int | None = None,
    beam: int | None = None,
    **sampling: Any,
) -> Release:
    """Adds the config `LANGS-generated`: the subtitles, with their empty context filled.

    `runs` are a context generator and a model that translates from its language, in any order.
    `sampling` (`temperature`, `top_k`, `seed`) is for the first, and `beam` for the second. `limit`
    and `shard` are as for `generate_backtranslation`. A row that gets no context keeps its own.
    """
    require_counts(limit=limit, attempts=attempts)
    precision = keyed_precision(precision, device)
    parent, (context_run, reverse_run) = open_release(release), _context_runs(runs)
    generator = partial(
        TextGenerator, device=device, precision=precision, batch_tokens=batch_tokens
    )
    sampling = {"sample": True, **sampling}
    sampler = generator(context_run, changed_search(context_run.experiment.search, **sampling))
    reverse = generator(reverse_run, changed_search(reverse_run.experiment.search, beam=beam))
    direction = reverse.layout.source, reverse.layout.target
    config = "-".join(sorted(direction))
    if parent.config(config).kind != "subtitles":
        raise CotextError(f"{parent.folder}: {config} holds no subtitles")
    batches = partial(_lacking_context, parent, config, direction[0])
    work = partial(generate_contexts, sampler, reverse, CONTEXT_SIZE, attempts)
    key = key_of(sampler.key, reverse.key, attempts)
    chunks = ChunkedWork(
        "generate context", batches, sum(map(len, batches())), limit, work, key, precision
    )
    if shard:
        chunks.do_shard(*shard)
        return parent
    return derive_release(
        parent,
        output,
        "context generation",
        lambda child: _add_contexts(child, config, direction, chunks.outcomes()),
        generator=sampler.settings,
        model=reverse.settings,
        limit=limit,
        attempts=attempts,
    )


def _context_runs(runs: Sequence[str | Path | Run]) -> tuple[Run, Run]:
    opened = [open_run(run) for run in ([runs] if isinstance(runs, str | Path) else runs)]
    opened.sort(key=lambda run: run.experiment.examples.form != "context")
    layouts = [run.experiment.examples for run in opened]
    if [layout.form == "context" for layout in layouts] != [True, False]:
        raise CotextError("context takes two runs: a context generator, and a reverse model")
    if layouts[1].source != layouts[0].target or layouts[1].tagged_levels:
        wanted = f"translate from {layouts[0].target}, without tags"
        raise CotextError(f"{opened[1].folder}: the reverse model must {wanted}")
    return opened[0], opened[1]


def _lacking_context(release: Release, config: str, lang: str) -> Iterator[pa.RecordBatch]:
    """The training rows with an empty slot, as monolingual rows."""
    for batch in release.batches(config, "train", ["id", "translation", "context"]):
        rows = batch.take(incomplete(batch))
        yield pa.record_batch({"id": rows["id"], "text": rows["translation"].field(lang)})


def _add_contexts(
    child: Derivation, config: str, direction: Sequence[str], outcomes: Iterator[Outcome]
) -> Tally:
    """An outcome has three sentences in each language of `direction`, one after the other.

    A row that got none keeps the context that it had.
    """
    parent, name, counts = child.parent, f"{config}-generated", OutcomeCounts()

    def completed(rows: pa.RecordBatch) -> pa.RecordBatch:
        lacking = incomplete(rows)
        found = list(islice(outcomes, len(lacking)))
        counts.count(rows["source"].take(lacking).to_pylist(), found)
        indices, sentences = successes(found)
        if not sentences:
            return rows
        fill = _context_fill(sentences, direction, rows["translation"].type)
        filled = fill_places(rows.take(lacking[indices]), fill)
        order = np.arange(len(rows))
        order[lacking[indices]] = len(rows) + np.arange(len(filled))
        return pa.concat_batches([rows, filled.cast(rows.schema)]).take(order)

    for split in parent.config(config).splits:
        rows = parent.batches(config, split)
        child.write_like(config, name, split, map(completed, rows) if split == "train" else rows)
    if counts.total.read and not counts.total.kept:
        raise CotextError(
            f"{parent.folder}: no generated context is usable: {counts.total.dropped}"
        )
    counts.record(child, "generated contexts", name)
    return counts.total


def _context_fill(
    outcomes: Sequence[Sequence[str]], direction: Sequence[str], pair: pa.DataType
) -> ContextFill:
    pairs = [
        dict(zip(direction, texts, strict=True))
        for each in outcomes
        for texts in zip(each[: len(each) // 2], each[len(each) // 2 :], strict=True)
    ]
    size = len(pairs)
    return ContextFill(
        pa.array(pairs, pair), pa.repeat("generated", size), pa.nulls(size, pa.string())
    )
