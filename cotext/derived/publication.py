"""Publishing: a verified release, or the open part of it, as a version on the Hugging Face Hub."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from cotext.cache import scratch_folder
from cotext.cards.attribution import require_attribution
from cotext.cards.hub import check_names, opening_repository, refuse_own_token
from cotext.cards.licenses import filter_licenses, is_open
from cotext.cards.uploads import recipe_alone, whole_release
from cotext.checks.verification import require_sound
from cotext.errors import CotextError
from cotext.release.manifest import Manifest
from cotext.release.reader import Location, open_release


@dataclass(frozen=True, slots=True)
class Publication:
    files: dict[str, int]  # with their sizes in bytes
    withheld: dict[str, int]  # rows that the licence filter kept back, by config and split
    url: str | None = None  # None after a dry run
    tag: str | None = None


def publish(
    release: Location,
    repository: str,
    *,
    tag: str | None = None,
    public: bool = False,
    allow_license: Collection[str] = (),
    include_restricted: bool = False,
    recipe_only: bool = False,
    keep_filtered: str | Path | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
) -> Publication:
    """Verifies `release`, commits it to the dataset `repository`, and tags it `v1`, `v2`...

    A `public` repository gets the rows with an open licence or one in `allow_license`, unless
    `include_restricted` takes on all of them. `keep_filtered` is a folder for that derived release.
    """
    check_names(repository, tag)
    filters = public and not (include_restricted or recipe_only)
    if include_restricted and (recipe_only or not public):
        raise CotextError("--include-restricted goes with --public, and not with --recipe-only")
    if (allow_license or keep_filtered) and not filters:
        raise CotextError(
            "--allow-license and --keep-filtered are for the licence filter, which runs with "
            "--public, and not with --include-restricted or --recipe-only"
        )
    whole = sent = open_release(release)
    if keep_filtered and Path(keep_filtered).resolve() == whole.folder.resolve():
        raise CotextError(f"{keep_filtered}: is the release itself, which would lose its rows")
    require_sound(whole)

    with scratch_folder() as scratch:
        if filters and (keep_filtered or not is_open(whole, allow_license)):
            sent = filter_licenses(
                whole.folder, output=keep_filtered or scratch, allow=allow_license
            )
            require_sound(sent)
        if filters:
            require_attribution(sent)
        upload = (recipe_alone if recipe_only else whole_release)(sent, repository, public)
        refuse_own_token(upload)
        files = {
            name: content.stat().st_size if isinstance(content, Path) else len(content)
            for name, content in upload.items()
        }
        withheld = dict(_lost_rows(whole.manifest, sent.manifest))
        if dry_run:
            return Publication(files, withheld)
        with opening_repository(repository, public) as remote:
            tag = remote.publish(upload, tag, f"release {sent.digest[:16]}", overwrite)
        return Publication(files, withheld, remote.url, tag)


def _lost_rows(whole: Manifest, sent: Manifest) -> Iterator[tuple[str, int]]:
    left = sent.row_counts
    for (name, split), rows in whole.row_counts.items():
        if lost := rows - left.get((name, split), 0):
            yield f"{name} {split}", lost
