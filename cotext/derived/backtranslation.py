"""Monolingual rows and their machine translations, as pairs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from cotext.baselines.data import Selection
from cotext.baselines.decoding.cache_keys import keyed_precision
from cotext.baselines.experiment import changed_search
from cotext.baselines.runs import Run, open_run
from cotext.cache import key_of
from cotext.checks.leaks import has_held_out_sentence, held_out_keys
from cotext.derived import ATTEMPTS
from cotext.derived.chunks import ChunkedWork
from cotext.derived.generation import TextGenerator, back_translate
from cotext.derived.steps import Outcome, OutcomeCounts, derive_release, require_counts, successes
from cotext.errors import CotextError
from cotext.examples import BACK_TRANSLATED, Level
from cotext.release.derive import Derivation
from cotext.release.manifest import Tally
from cotext.release.reader import Location, Release, open_release

_HELD_OUT = "in a held-out set"


def generate_backtranslation(
    release: Location,
    run: str | Path | Run,
    *,
    output: str | Path,
    limit: int | None = None,
    attempts: int = ATTEMPTS,
    shard: tuple[int, int] | None = None,
    tags: Mapping[Level, str] | None = None,
    device: str = "auto",
    precision: str | None = None,
    batch_tokens: int | None = None,
    **search: Any,
) -> Release:
    """Adds the config `LANGS-backtranslated`, from the monolingual rows in `run`'s source language.

    `limit` is how many rows to translate, evenly spaced. `shard=(2, 4)` only leaves the second
    quarter of the work in the cache, and returns `release` as it is. `tags` stand in for the rows'
    own, for a model with tags on its source. `search` is as for `translate`.
    """
    require_counts(limit=limit, attempts=attempts)
    precision = keyed_precision(precision, device)
    parent, opened = open_release(release), open_run(run)
    settings = changed_search(opened.experiment.search, **search)
    generator = TextGenerator(opened, settings, tags or {}, device, precision, batch_tokens)
    layout = generator.layout
    if layout.form == "context":
        raise CotextError(f"{opened.folder}: writes context, and does not translate")
    rows = Selection(parent, f"{layout.source}-monolingual", "train")
    generator.require_tags(rows)
    batches = partial(parent.batches, rows.config, rows.split)
    work, key = partial(back_translate, generator, attempts), key_of(generator.key, attempts)
    chunks = ChunkedWork("back-translate", batches, rows.size, limit, work, key, precision)
    if shard:
        chunks.do_shard(*shard)
        return parent
    # That films share a line is no leak.
    held = held_out_keys(parent) if rows.kind == "abstracts-monolingual" else np.empty(0, np.uint64)
    direction = layout.source, layout.target
    return derive_release(
        parent,
        output,
        "back-translation",
        lambda child: _add_backtranslations(child, *direction, chunks.outcomes(), held),
        model=generator.settings,
        limit=limit,
        attempts=attempts,
    )


def _add_backtranslations(
    child: Derivation, original: str, synthetic: str, outcomes: Iterator[Outcome], held: np.ndarray
) -> Tally:
    """`outcomes` are in the language `synthetic`, one for each monolingual row in `original`.

    Those that have one of the overlap keys `held` are dropped.
    """
    parent, monolingual = child.parent, f"{original}-monolingual"
    config, langs = parent.config(monolingual), tuple(sorted([original, synthetic]))
    kind = config.kind.removesuffix("-monolingual")
    name, counts = "-".join([*langs, "backtranslated"]), OutcomeCounts()
    schema = replace(config, kind=kind, langs=langs).schema

    def new_rows() -> Iterator[pa.RecordBatch]:
        for batch in parent.batches(monolingual, "train"):
            found = _screened(list(islice(outcomes, len(batch))), held)
            counts.count(batch["source"].to_pylist(), found)
            indices, sentences = successes(found)
            rows = zip(batch.take(indices).to_pylist(), sentences, strict=True)
            yield pa.RecordBatch.from_pylist(
                [_pair(*row, original, synthetic) for row in rows], schema
            )

    # The other direction stays, in an order that does not depend on which was made first.
    earlier = parent.batches(name) if name in parent.manifest.configs else ()
    other = (batch.filter(pc.equal(batch["synthetic"], original)) for batch in earlier)
    rows = chain(new_rows(), other) if synthetic < original else chain(other, new_rows())
    child.write(name, "train", kind, langs, schema, rows)
    if not counts.total.kept:
        raise CotextError(f"{parent.folder}: no back-translation is usable: {counts.total.dropped}")
    counts.record(child, f"back-translations of {original}", name)
    return counts.total


def _pair(
    row: dict[str, Any], sentences: Sequence[str], original: str, synthetic: str
) -> dict[str, Any]:
    texts = zip([*row.get("context", ()), row["text"]], sentences, strict=True)
    *context, last = ({original: text, synthetic: translation} for text, translation in texts)
    row |= {"translation": last, "bead": "1-1", "synthetic": synthetic}
    if path := row.get("heading_path"):
        row["heading_path"] = [{original: heading} for heading in path]
    if "context" not in row:
        return row | {"corpus": BACK_TRANSLATED.name, "heading": {original: row["heading"]}}
    size = len(context)
    origins = {"context_origin": ["real"] * size, "context_ids": [None] * size}
    return row | {"context": context, **origins, "slot": size}


def _screened(outcomes: Sequence[Outcome], held: np.ndarray) -> list[Outcome]:
    """A model that has seen a test set may recite it."""
    texts = pa.array(
        [None if isinstance(each, str) else each[-1] for each in outcomes], pa.string()
    )
    recited = has_held_out_sentence(texts, held)
    return [_HELD_OUT if is_held else each for each, is_held in zip(outcomes, recited, strict=True)]
