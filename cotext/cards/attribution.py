"""Whether a release credits the authors of text whose licence asks for that."""

import pyarrow as pa

from cotext.errors import CotextError
from cotext.release.counts import counted_configs
from cotext.release.reader import Release
from cotext.release.schemas import METADATA


def needs_credit(license: str | None) -> bool:
    return (license or "").casefold().startswith(("cc-by", "odc-by"))


def require_attribution(release: Release) -> None:
    """Refuses a release without metadata whose articles have such a licence of their own.

    A source whose recipe gives the licence, a citation or a homepage is credited as a whole.
    """
    manifest = release.manifest
    for name in () if METADATA in manifest.configs else counted_configs(manifest):
        for batch in release.batches(name, columns=["source", "license"]):
            for row in pa.table(batch).group_by(batch.column_names).aggregate([]).to_pylist():
                source = manifest.recipe_sources[row["source"]]
                is_credited = source.get("citation") or source.get("homepage")
                is_own = row["license"] != source.get("license")
                if needs_credit(row["license"]) and is_own and not is_credited:
                    raise CotextError(
                        f"{row['source']}: its {row['license']} text must credit its authors, and "
                        "the release has no metadata; build it again, with --splits-from to keep "
                        "its test sets"
                    )
