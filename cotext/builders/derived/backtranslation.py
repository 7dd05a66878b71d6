"""Monolingual rows and their machine translations, as pairs."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.derived.chunks import Fates, Outcome, made_of
from cotext.errors import CotextError
from cotext.examples import BACK_TRANSLATED
from cotext.normalizers.fingerprints import overlap_keys
from cotext.release.derive import Derivation
from cotext.release.manifest import Tally
from cotext.release.schemas import schema_of

_HELD_OUT = "in a held-out set"


def add_backtranslations(
    child: Derivation, written: str, made: str, outcomes: Iterator[Outcome], held: set[int]
) -> Tally:
    """`outcomes` are in the language `made`, one for each monolingual row in `written`.

    Those that have one of the overlap keys `held` are dropped.
    """
    parent, monolingual, langs = child.parent, f"{written}-monolingual", sorted([written, made])
    kind = parent.config(monolingual).kind.removesuffix("-monolingual")
    name, fates = "-".join([*langs, "backtranslated"]), Fates()
    schema = schema_of(kind, langs, parent.config(monolingual).predicted)

    def new_rows() -> Iterator[pa.RecordBatch]:
        for batch in parent.batches(monolingual, "train"):
            found = [_screened(each, held) for each in islice(outcomes, len(batch))]
            fates.count(batch["source"].to_pylist(), found)
            places, sentences = made_of(found)
            rows = zip(batch.take(places).to_pylist(), sentences, strict=True)
            yield pa.RecordBatch.from_pylist([_pair(*row, written, made) for row in rows], schema)

    # The other direction stays, in an order that does not depend on which was made first.
    earlier = parent.batches(name) if name in parent.manifest.configs else ()
    other = (batch.filter(pc.equal(batch["synthetic"], written)) for batch in earlier)
    rows = chain(new_rows(), other) if made < written else chain(other, new_rows())
    child.write(name, "train", kind, langs, schema, rows)
    if not fates.total.kept:
        raise CotextError(f"{parent.folder}: no back-translation is usable: {fates.total.dropped}")
    fates.enter(child, f"back-translations of {written}")
    return fates.total


def _pair(row: dict[str, Any], sentences: Sequence[str], written: str, made: str) -> dict[str, Any]:
    texts = zip([*row.get("context", ()), row["text"]], sentences, strict=True)
    *context, last = ({written: text, made: translation} for text, translation in texts)
    row |= {"translation": last, "bead": "1-1", "synthetic": made}
    if "context" not in row:
        return row | {"corpus": BACK_TRANSLATED.name, "heading": {written: row["heading"]}}
    size = len(context)
    origins = {"context_origin": ["real"] * size, "context_ids": [None] * size}
    return row | {"context": context, **origins, "slot": size}


def _screened(outcome: Outcome, held: set[int]) -> Outcome:
    """A model that has seen a test set may recite it."""
    if isinstance(outcome, str) or not held or held.isdisjoint(overlap_keys(outcome[-1])):
        return outcome
    return _HELD_OUT
