"""The licence filter: the part of a release that may be passed on openly."""

import re
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.cards.pages import commit_with_pages
from cotext.cards.redaction import redacted
from cotext.errors import CotextError
from cotext.release.counts import RESTRICTED
from cotext.release.derive import deriving
from cotext.release.dropped import DROPPED
from cotext.release.reader import Release

# These let anyone redistribute and adapt. NC, ND, `other` and no licence at all do not.
_OPEN = re.compile(r"cc0-1\.0|cc-by(-sa)?-[1-4]\.[05]|mit|apache-2\.0|pddl|odc-by|unlicense")


def is_open(release: Release, allow: Collection[str] = ()) -> bool:
    found = _licenses_in(release)
    return _passing(found, allow) == found


def _licenses_in(release: Release) -> set[str | None]:
    return {
        license
        for name in release.manifest.text_configs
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
        for name, config in parent.manifest.text_configs.items():
            for split in config.splits:
                licenses = (rows[0] for rows in parent.batches(name, split, ["license"]))
                passes = [pc.is_in(column, pa.array(kept)) for column in licenses]
                child.keep(name, split, np.concatenate(passes))
        manifest = child.finish("licence filter", RESTRICTED, licenses=kept)
        shutil.rmtree(child.folder / DROPPED, ignore_errors=True)  # it has the restricted text
        return commit_with_pages(child.writer, redacted(Release(child.folder, manifest)))
