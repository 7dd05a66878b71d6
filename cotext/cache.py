"""Finished work, kept outside any release under a key that names all it depends on."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

import msgspec
import platformdirs

# Any other requirement is taken to shape results, so that a new one needs no entry here.
_LIBRARIES_THAT_SHAPE_NOTHING = {
    *("click", "datasets", "filelock", "huggingface-hub", "jinja2", "loky", "platformdirs"),
    *("psutil", "pyyaml", "requests", "tomli-w", "tqdm", "urllib3"),
}
_FOLDERS_AFTER_THE_BUILD = {
    "baselines",
    "cards",
    "checks",
    "commands",
    "recipes",
    "sample",
    "__pycache__",
}
# Smaller files are hashed in less time than it takes to doubt their timestamps.
_REMEMBERED_DIGEST_BYTES = 16 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("COTEXT_CACHE") or platformdirs.user_cache_dir("cotext")).absolute()


def cached(stage: str, key: str, make: Callable[[Path], object]) -> Path:
    """The folder that `make` filled, now or earlier."""
    return make_entry(cache_entry(stage, key), make)


def cache_entry(stage: str, key: str) -> Path:
    return cache_folder() / stage / key


def make_entry(entry: Path, make: Callable[[Path], object]) -> Path:
    """Fills `entry` unless it exists. It appears whole or not at all."""
    if entry.is_dir():
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    unfinished = Path(tempfile.mkdtemp(prefix=".unfinished-", dir=entry.parent))
    try:
        make(unfinished)
        try:
            unfinished.rename(entry)
        except OSError:
            if not entry.is_dir():  # else another process was quicker
                raise
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    return entry


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For files too large for the system's temporary folder, which may be memory."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".unfinished-", dir=cache_folder(), ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)


def key_of(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()[:32]


def file_digest(path: Path) -> str:
    """SHA-256 of a file. That of a large one is remembered until the file is touched."""
    status = path.stat()
    if status.st_size < _REMEMBERED_DIGEST_BYTES:
        return sha256_of(path)
    key = key_of(
        str(path.resolve()), status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    )
    entry = cached("digests", key, lambda folder: (folder / "sha256").write_text(sha256_of(path)))
    return (entry / "sha256").read_text()


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def code_version() -> str:
    """Changes whenever the code, the tables or the libraries that shape a row do."""
    package = Path(__file__).parent
    digests = []
    for parent, folders, names in os.walk(package):
        folders[:] = sorted(set(folders) - _FOLDERS_AFTER_THE_BUILD)
        digests += [sha256_of(Path(parent, name)) for name in sorted(names)]
    return key_of(digests, _library_versions())


def _library_versions() -> dict[str, str]:
    versions = {}
    for requirement in requires("cotext") or ():
        name = re.split(r"[^\w.-]", requirement)[0].lower()
        if "extra ==" not in requirement and name not in _LIBRARIES_THAT_SHAPE_NOTHING:
            with suppress(PackageNotFoundError):  # required on other platforms only
                versions[name] = version(name)
    return versions
