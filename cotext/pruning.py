"""The size of the cache, and removing what it no longer needs to keep."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from cotext.cache import LEASES, RECORD, UNFINISHED, cache_folder, own_lease, scratch_folder

DOWNLOADS = "downloads"
_KEY = re.compile(r"[0-9a-f]{32}|[0-9a-f]{64}")
_SCRATCH = re.compile(re.escape(UNFINISHED) + r"\w{8}")
_SECONDS_IN_A_DAY = 86_400


@dataclass(frozen=True, slots=True)
class CacheEntry:
    folder: Path
    stage: str
    bytes: int


def cache_usage() -> list[CacheEntry]:
    """What cotext keeps in its cache. Whatever else lies in that folder is left out."""
    entries = []
    for stage, folder in _candidates(cache_folder()):
        with suppress(OSError, ValueError):  # it has gone meanwhile, or has no record
            files = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
            # A download has no record until it is whole.
            if stage in ("unfinished", DOWNLOADS) or _are_recorded(folder, files):
                entries.append(CacheEntry(folder, stage, sum(f.lstat().st_size for f in files)))
    return sorted(entries, key=lambda entry: entry.folder)


def prune_cache(older_than: float = 0, downloads: bool = False) -> list[CacheEntry]:
    """Removes, and returns, the entries that have not been used for `older_than` days.

    It spares all that was used since any other process that is still running began to use the
    cache. Downloads, which may not be had again, go only if `downloads` says so.
    """
    entries = [entry for entry in cache_usage() if downloads or entry.stage != DOWNLOADS]
    if not entries:
        return []
    own = own_lease(cache_folder(), os.getpid())
    with scratch_folder() as probe:  # the file system may have a clock of its own
        now = probe.stat().st_mtime
    cutoff = min(now - older_than * _SECONDS_IN_A_DAY, *_starts_of_others(own), now)
    return [entry for entry in entries if _remove_if_unused(entry.folder, cutoff)]


def _candidates(root: Path) -> Iterator[tuple[str, Path]]:
    for stage in set(_folders(root)) - {root / LEASES}:
        if _SCRATCH.fullmatch(stage.name):
            yield "unfinished", stage
            continue
        for folder in _folders(stage):
            if _SCRATCH.fullmatch(folder.name):
                yield "unfinished", folder
            elif _KEY.fullmatch(folder.name):
                yield stage.name, folder


def _folders(parent: Path) -> list[Path]:
    """A link leads out of the cache, and is not followed."""
    with suppress(OSError):
        return sorted(path for path in parent.iterdir() if path.is_dir() and not path.is_symlink())
    return []


def _are_recorded(entry: Path, files: list[Path]) -> bool:
    recorded = {RECORD, *json.loads((entry / RECORD).read_bytes())}
    return all(file.relative_to(entry).as_posix() in recorded for file in files)


def _starts_of_others(own: Path) -> Iterator[float]:
    """When each running process took its lease. Those that killed processes left are removed."""
    for lease in set(_folders(own.parent)) - {own}:
        if not (_KEY.fullmatch(lease.name) and (lease / "lock").exists()):
            continue
        with suppress(FileNotFoundError):
            start = lease.stat().st_mtime
            try:
                with FileLock(lease / "lock", timeout=0):
                    shutil.rmtree(lease, ignore_errors=True)
            except (Timeout, PermissionError):
                yield start


def _remove_if_unused(entry: Path, cutoff: float) -> bool:
    """The entry goes in one step, so that no build finds half of it."""
    with suppress(FileNotFoundError):
        if (used := entry.stat().st_mtime) < cutoff:
            with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=entry.parent) as trash:
                moved = entry.rename(Path(trash, "pruned"))
                if moved.stat().st_mtime == used:
                    return True
                with suppress(OSError):
                    moved.rename(entry)  # a build came for it just now
    return False
