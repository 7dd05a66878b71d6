"""Files: decoding them, replacing them atomically, locking, and sparing the user's own."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

import msgspec
import xxhash

from cotext.errors import CotextError

LOCK = ".cotext-lock"
OUTPUT_RECORD = ".cotext-outputs"
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/[^/]+/fd/\d+")
# Smaller files are hashed in less time than it takes to doubt their timestamps.
_TRUSTED_TIMESTAMP_BYTES = 16 << 20


class _Written(msgspec.Struct, frozen=True):
    size: int
    mtime_ns: int
    xxh3: str


# A name has its old contents too, for a kill between the recording and the renaming.
_OutputRecord = dict[str, list[_Written]]


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yields a path to write, which then becomes `file`. A kill leaves the old file or the new.

    Writers of one file take turns, so the block may also read the old file and amend it.
    """
    # The name is fixed, so that what a killed writer left is reused and does not pile up.
    unfinished = file.with_name(f".unfinished-{file.name}")
    with _holding(file.with_name(f".lock-{file.name}"), wait=True):
        unfinished.unlink(missing_ok=True)
        try:
            yield unfinished
            fsync(unfinished)
            with suppress(OSError):  # a private file stays private
                shutil.copymode(file, unfinished)
            unfinished.replace(file)
        finally:
            unfinished.unlink(missing_ok=True)


def fsync(file: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())


@contextmanager
def locking(folder: Path, activity: str = "writing to", *, wait: bool = False) -> Iterator[None]:
    """Keeps other cotext processes out of `folder`, which is made, and removed if it stays empty.

    If another holds the lock, waits, or else says that it is `activity` this folder.
    """
    from filelock import Timeout

    if folder.exists() and not folder.is_dir():
        raise CotextError(f"{folder}: is a file, where a folder is needed")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with ExitStack() as stack:
            try:
                stack.enter_context(_holding(folder / LOCK, wait))
            except Timeout:
                raise CotextError(f"{folder}: another cotext is {activity} this folder") from None
            yield
    finally:
        if is_new and not wait:  # a waiting process still needs it
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def _holding(lock: Path, wait: bool) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(lock, timeout=-1 if wait else 0):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it on release
                lock.unlink()


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open descriptor, which is written to, not replaced."""
    if _DESCRIPTOR.fullmatch(str(path.absolute())):
        return True  # even if the shell has pointed it at a file
    if path.is_symlink() and _DESCRIPTOR.fullmatch(str(path.readlink())):
        return True
    return path.exists() and not (path.is_file() or path.is_dir())


def check_outputs(paths: Iterable[Path], force: bool = False) -> None:
    """Refuses outputs that `writing_outputs` would refuse, so that no work is done in vain."""
    seen = set()
    for path in paths:
        if is_stream(path):
            continue
        if (target := Path(os.path.realpath(path))) in seen:
            raise CotextError(f"{path}: is the same file as another output")
        seen.add(target)
        if target.is_dir():
            raise CotextError(f"{path}: is a folder, where a file is to be written")
        if file := next((parent for parent in target.parents if parent.is_file()), None):
            raise CotextError(f"{path}: cannot be written, as {file} is not a folder")
        if target.exists() and not (force or written_by_cotext(target)):
            is_edited = _key(target) in _record_in(target.parent)
            cause = "was changed since cotext wrote it" if is_edited else "cotext did not write it"
            raise CotextError(f"{path}: {cause}; choose another name, or replace it with --force")


@contextmanager
def writing_outputs(paths: Sequence[Path], force: bool = False) -> Iterator[list[IO[bytes]]]:
    """Yields a stream for each file that a user named, compressed if its suffix says so.

    No file changes until all are whole. Only with `force` is one replaced that cotext did not
    write. A symbolic link stays, and its target is written.
    """
    from xopen import xopen

    check_outputs(paths, force)
    targets = {path: _followed(path) for path in paths if not is_stream(path)}
    with ExitStack() as renames:
        unfinished = {}
        for path in sorted(targets, key=lambda path: targets[path].absolute()):  # or deadlock
            targets[path].parent.mkdir(parents=True, exist_ok=True)
            unfinished[path] = renames.enter_context(replacing(targets[path]))
        with ExitStack() as streams:
            # Appending, since to open /dev/stdout for writing would empty the file behind `>>`.
            yield [
                streams.enter_context(xopen(unfinished.get(path, path), "ab", threads=0))
                for path in paths
            ]
        check_outputs(paths, force)  # the work may have taken hours
        for path, file in unfinished.items():
            fsync(file)  # a full disk must show before the first rename
            _record(file, targets[path])


def written_by_cotext(path: Path) -> bool:
    """Whether `writing_outputs` wrote this file, and nobody has changed it since."""
    path = _followed(path)
    return _matching(path, _record_in(path.parent).get(_key(path), [])) is not None


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _key(file: Path) -> str:
    """Its name, which need not be valid UTF-8, as JSON can hold it."""
    return os.fsencode(file.name).decode(errors="backslashreplace")


def _matching(file: Path, versions: Sequence[_Written]) -> _Written | None:
    if not versions or not file.is_file():
        return None
    status = file.stat()
    versions = [written for written in versions if written.size == status.st_size]
    for written in versions:
        if written.size >= _TRUSTED_TIMESTAMP_BYTES and written.mtime_ns == status.st_mtime_ns:
            return written
    digest = _xxh3(file) if versions else None
    return next((written for written in versions if written.xxh3 == digest), None)


def _xxh3(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()


def _record(unfinished: Path, target: Path) -> None:
    status = unfinished.stat()
    new = _Written(status.st_size, status.st_mtime_ns, _xxh3(unfinished))
    file = target.with_name(OUTPUT_RECORD)
    with replacing(file) as amended:
        record = _read_record(file)
        old = _matching(target, record.get(_key(target), []))
        record[_key(target)] = [new, old] if old else [new]
        amended.write_bytes(msgspec.json.encode(record))


def _record_in(folder: Path) -> _OutputRecord:
    try:
        status = (folder / OUTPUT_RECORD).stat()
    except OSError:
        return {}
    version = (status.st_ino, status.st_size, status.st_mtime_ns)
    return _remembered_record(folder.absolute() / OUTPUT_RECORD, version)


@lru_cache(maxsize=16)
def _remembered_record(file: Path, version: object) -> _OutputRecord:
    return _read_record(file)


def _read_record(file: Path) -> _OutputRecord:
    """Without a readable record, every file in the folder is the user's."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=_OutputRecord)
    except (OSError, msgspec.DecodeError):
        return {}


def encoding_of(content: bytes, otherwise: str = "utf-8") -> str:
    """The kind of Unicode that the first bytes announce, as Excel's and PowerShell's do."""
    announced = json.detect_encoding(content)
    return otherwise if announced == "utf-8" else announced


def require_encoding(name: str) -> None:
    try:
        "é".encode(name, "replace")  # refuses codecs that are not for text, such as base64
    except LookupError:
        raise CotextError(f"no encoding is called {name!r}; one such name is cp1252") from None


def decoded(content: bytes, name: object, encoding: str = "utf-8", advice: str = "") -> str:
    with suppress(UnicodeError):
        if "\0" not in (text := content.decode(encoding_of(content, encoding))):
            return text
    raise not_text(name, encoding, advice)


def not_text(name: object, encoding: str, advice: str) -> CotextError:
    return CotextError(f"{name}: is not {encoding.upper()} text; save it as UTF-8{advice}")
