"""Finished work, kept outside any release under a key that names all it depends on."""

import atexit
import errno
import hashlib
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs
import xxhash

from cotext.files import locking, replacing

RECORD = ".contents.json"  # in each entry: what its files were when it was made
UNFINISHED = ".unfinished-"
LEASES = ".leases"  # a folder with a lock for each process that uses the cache
_PACKAGE = Path(__file__).parent
# Smaller files are hashed in less time than it takes to doubt their timestamps.
_REMEMBERED_DIGEST_BYTES = 16 << 20
_ALWAYS_CHECKSUMMED_BYTES = 1 << 20
# Both lists name exceptions, so that whatever is added or renamed counts until it is listed.
_LIBRARIES_THAT_SHAPE_NOTHING = {
    *("click", "datasets", "filelock", "huggingface-hub", "jinja2", "loky", "platformdirs"),
    *("psutil", "pyyaml", "requests", "tomli-w", "tqdm", "urllib3"),
}
_FOLDERS_OF_INPUTS = {"experiments", "figures", "plans", "recipes", "sample"}  # keyed by value
_MENTIONS_OF_PARTS = re.compile(rb"cotext(?:\.(\w+)| import (\([^)]*\)|.*))")


class _RecordedFile(NamedTuple):
    size: int
    timestamps: tuple[int, int]
    checksum: str


def cache_folder() -> Path:
    return Path(os.environ.get("COTEXT_CACHE") or platformdirs.user_cache_dir("cotext")).absolute()


def cached(stage: str, key: str, make: Callable[[Path], object]) -> Path:
    """The folder that `make` filled, now or earlier."""
    return make_entry(cache_entry(stage, key), make)


def cache_entry(stage: str, key: str) -> Path:
    own_lease(cache_folder(), os.getpid())
    return cache_folder() / stage / key


@cache
def own_lease(folder: Path, process: int) -> Path:
    """Tells `cotext cache --prune` to spare all that is used from now until this process ends."""
    from filelock import FileLock

    # The folder's time says since when: another process that tries the lock may touch its file.
    lease = folder / LEASES / uuid.uuid4().hex
    lock = FileLock(lease / "lock", thread_local=False)

    def end() -> None:
        if os.getpid() == process:
            lock.release()
            shutil.rmtree(lease, ignore_errors=True)

    with suppress(OSError):  # the cache may be read-only
        lease.mkdir(parents=True)
        lock.acquire()
        atexit.register(end)
    return lease


def make_entry(entry: Path, make: Callable[[Path], object]) -> Path:
    """Fills `entry` unless it is intact. It appears whole or not at all."""
    if is_intact(entry):
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    unfinished = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=entry.parent))
    try:
        make(unfinished)
        record = _record_of(unfinished, filter(Path.is_file, unfinished.rglob("*")))
        (unfinished / RECORD).write_bytes(msgspec.json.encode(record))
        if not _move_in(unfinished, entry) and not is_intact(entry):
            _replace_if_damaged(unfinished, entry)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    return entry


def is_intact(entry: Path) -> bool:
    """Whether it has every file that it was made with, unchanged.

    A large file is read only if its timestamps have moved, as they do when a cache is copied.
    """
    with suppress(OSError):
        os.utime(entry)  # its last use, for pruning
    try:
        record = msgspec.json.decode((entry / RECORD).read_bytes(), type=dict[str, _RecordedFile])
        touched = {}
        for name, recorded in record.items():
            size, timestamps = _status(entry / name)
            is_small = size < _ALWAYS_CHECKSUMMED_BYTES
            if size != recorded.size:
                return False
            if is_small or timestamps != recorded.timestamps:
                if _checksum(entry / name) != recorded.checksum:
                    return False
                if not is_small:
                    touched[name] = recorded._replace(timestamps=timestamps)
    except (OSError, ValueError, msgspec.DecodeError):
        return False
    if touched:
        with suppress(OSError):  # the cache may be read-only
            _replace_record(entry, record | touched)
    return True


def record_file(file: Path) -> None:
    """Makes its folder an intact entry, for a file that is written in place and resumed."""
    _replace_record(file.parent, _record_of(file.parent, [file]))


def _record_of(entry: Path, files: Iterable[Path]) -> dict[str, _RecordedFile]:
    return {
        file.relative_to(entry).as_posix(): _RecordedFile(*_status(file), _checksum(file))
        for file in files
    }


def _replace_record(entry: Path, record: dict[str, _RecordedFile]) -> None:
    with replacing(entry / RECORD) as unfinished:
        unfinished.write_bytes(msgspec.json.encode(record))


def _status(file: Path) -> tuple[int, tuple[int, int]]:
    status = file.stat()
    return status.st_size, (status.st_mtime_ns, status.st_ctime_ns)


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_64).hexdigest()


def _move_in(finished: Path, entry: Path) -> bool:
    """False if the place is taken: by a quicker process, or by a damaged entry."""
    try:
        finished.rename(entry)
    except (FileExistsError, NotADirectoryError):
        return False
    except OSError as error:
        if error.errno != errno.ENOTEMPTY and not entry.exists():
            raise
        return False
    return True


def _replace_if_damaged(finished: Path, entry: Path) -> None:
    # Without the lock, one process could evict the entry that another has mended and is reading.
    with (
        locking(entry.parent, wait=True),
        tempfile.TemporaryDirectory(
            prefix=UNFINISHED, dir=entry.parent, ignore_cleanup_errors=True
        ) as trash,
    ):
        if not is_intact(entry):
            with suppress(FileNotFoundError):
                entry.rename(Path(trash, "damaged"))
            _move_in(finished, entry)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For files too large for the system's temporary folder, which may be memory."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    own_lease(cache_folder(), os.getpid())
    with tempfile.TemporaryDirectory(
        prefix=UNFINISHED, dir=cache_folder(), ignore_cleanup_errors=True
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
def code_version(module: str = "builders") -> str:
    """Changes with the code, the tables and the required libraries that `module` can reach.

    That is its part of the package, such as `builders`, and every part that one names, directly
    or through others. Pass `__name__`, so that the key follows the code wherever it moves.
    """
    own = module.removeprefix("cotext.").partition(".")[0]
    sources = _sources_of(own)
    if not any(name.endswith(".py") for name in sources):
        raise RuntimeError(f"{_PACKAGE}: has no source code of {module} to key the cache on")
    parts, waiting = {own}, list(sources.values())
    while waiting:
        mentions = b" ".join(map(b"".join, _MENTIONS_OF_PARTS.findall(waiting.pop())))
        for part in set(re.findall(r"\w+", mentions.decode(errors="ignore"))) - parts:
            parts.add(part)
            sources |= (found := _sources_of(part))
            waiting += found.values()
    digests = {name: xxhash.xxh3_128_hexdigest(source) for name, source in sources.items()}
    return key_of(digests, library_versions(*_required_libraries()))


def library_versions(*names: str) -> dict[str, str]:
    """Of those that are installed, for a key. Builds such as `+cpu` and `+cu128` count as one."""
    versions = {}
    for name in names:
        with suppress(PackageNotFoundError):
            versions[name] = version(name).partition("+")[0]
    return versions


def _sources_of(part: str) -> dict[str, bytes]:
    """The code and tables of a top-level module or subpackage, by path."""
    files = [module] if (module := _PACKAGE / f"{part}.py").is_file() else []
    for parent, folders, names in os.walk(_PACKAGE / part):
        folders[:] = [
            name
            for name in folders
            if name != "__pycache__"
            and (name not in _FOLDERS_OF_INPUTS or Path(parent, name, "__init__.py").exists())
        ]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return {file.relative_to(_PACKAGE).as_posix(): file.read_bytes() for file in files}


def _required_libraries() -> set[str]:
    required = (each for each in requires("cotext") or () if "extra ==" not in each)
    names = {re.split(r"[^\w.-]", each)[0].lower() for each in required}
    return names - _LIBRARIES_THAT_SHAPE_NOTHING
