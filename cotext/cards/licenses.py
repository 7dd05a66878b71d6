"""The licence filter: the part of a release that may be passed on openly."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from cotext.cards.pages import commit_with_pages
from cotext.cards.redaction import RESTRICTED, redacted
from cotext.errors import CotextError
from cotext.normalizers.bulk import hashes_of
from cotext.normalizers.fingerprints import is_among
from cotext.release.counts import counted_configs
from cotext.release.derive import deriving
from cotext.release.reader import Release

# These let anyone redistribute and adapt. NC, ND, `other` and no licence at all do not.
_OPEN = re.compile(r"cc0-1\.0|cc-by(-sa)?-[1-4]\.[05]|mit|apache-2\.0|pddl|odc-by|unlicense")
# Such context is the row's own document, or was made from the row, so it shares its licence.
_OWN_ORIGINS = ("real", "copy", "generated")
_CONTEXT_COLUMNS = ("context", "context_origin", "context_ids")

_Hashes = npt.NDArray[np.uint64]


def is_open(release: Release, allow: Collection[str] = ()) -> bool:
    found = _licenses_in(release)
    return _passing(found, allow) == found


def _licenses_in(release: Release) -> set[str | None]:
    return {
        license
        for name in release.manifest.configs
        for batch in release.batches(name, columns=["license"])
        for license in pc.unique(batch["license"]).to_pylist()
    }


def _passing(licenses: Iterable[str | None], allowed: Collection[str] = ()) -> set[str]:
    """Those of `licenses` that are open, or are among the further ones `allowed`."""
    further = {license.casefold() for license in allowed}
    return {
        license
        for license in licenses
        if license and (_OPEN.fullmatch(license.casefold()) or license.casefold() in further)
    }


def filter_licenses(
    release: str | Path, *, output: str | Path, allow: Collection[str] = ()
) -> Release:
    """Derives a release of the rows that have an open licence, or one that `allow` names.

    Context that a kept row borrowed from any other row is taken out of its window, and
    the manifest names no file or document that was left out.
    """
    with deriving(release, output) as child:
        parent = child.parent
        found = _licenses_in(parent)
        kept = sorted(_passing(found, allow))
        if not kept:
            named = ", ".join(sorted(license or "none stated" for license in found))
            raise CotextError(f"{release}: no row has an open licence; the licences are: {named}")
        if len(kept) < len(found):
            lenders = _lenders(parent, kept)
            for name, config in parent.manifest.configs.items():
                for split in config.splits:
                    rows = _under(kept, parent.batches(name, split))
                    if config.kind == "subtitles":
                        rows = (_without_restricted_context(batch, lenders) for batch in rows)
                    child.replace(name, split, rows)
        manifest = child.finish("licence filter", RESTRICTED, licenses=kept)
        return commit_with_pages(child.writer, redacted(Release(child.folder, manifest)))


def _under(licenses: list[str], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield batch.filter(pc.is_in(batch["license"], pa.array(licenses)))


def _lenders(release: Release, licenses: list[str]) -> _Hashes:
    """The subtitle rows that may lend context, as sorted hashes: eight bytes a row."""
    hashes = [
        hashes_of(batch["id"])
        for name in counted_configs(release.manifest)
        if release.config(name).kind == "subtitles"
        for batch in _under(licenses, release.batches(name, columns=["id", "license"]))
    ]
    return np.sort(np.concatenate([np.empty(0, np.uint64), *hashes]))


def _without_restricted_context(batch: pa.RecordBatch, lenders: _Hashes) -> pa.RecordBatch:
    own = pc.is_in(batch["context_origin"].flatten(), pa.array(_OWN_ORIGINS))
    stays = own.to_numpy(zero_copy_only=False).copy()
    named = hashes_of(batch["context_ids"].flatten().filter(~stays).fill_null(""))
    stays[~stays] = is_among(named, lenders)
    if stays.all():
        return batch
    # Places among all the pairs of context in the batch, before the removal and after it.
    starts = np.append(0, np.cumsum(batch["context"].value_lengths().to_numpy()))
    moved = np.append(0, np.cumsum(stays)).astype(np.int32)
    columns = {
        name: pa.ListArray.from_arrays(moved[starts], batch[name].flatten().filter(stays))
        for name in _CONTEXT_COLUMNS
    }
    columns["slot"] = pa.array(moved[starts[:-1] + batch["slot"].to_numpy()] - moved[starts[:-1]])
    return pa.record_batch({name: columns.get(name, batch[name]) for name in batch.column_names})
