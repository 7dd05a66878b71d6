"""Input files: found in folders and archives, and opened whatever their compression."""

import codecs
import io
import lzma
import os
import shutil
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import inf
from pathlib import Path, PurePosixPath
from typing import IO, Any, ClassVar, Self

import pyarrow as pa
from isal import isal_zlib
from xopen import xopen

from cotext.cache import cached, file_digest
from cotext.corpora.archives import Tar, Zip
from cotext.corpora.readers.text.text_lines import (
    MAX_LINE_CHARACTERS,
    OverlongLineError,
    split_lines,
)
from cotext.errors import CotextError
from cotext.files import decoded, encoding_of, not_text
from cotext.release.manifest import CARD, MANIFEST, REPORT

MAX_EXPANSION = 200  # XML compresses some ten times
_EXPANSION_ALWAYS_ALLOWED = 128 << 20
_CHUNK_BYTES = 1 << 20
_RELEASE_FILES = {CARD, MANIFEST, REPORT}
_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_READ_ERRORS: tuple[Any, ...] = (
    OSError,
    EOFError,
    isal_zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file on disk, or a member of an archive."""

    name: str  # relative to the path that the user gave, so fit for a manifest
    path: Path
    size: int  # as stored
    member: str | None = None
    named: bool = False  # the user named this very file, so it must be understood
    encoding: str = "utf-8"  # unless its first bytes say otherwise
    takes_encoding: bool = False  # the user has a way to name one
    has_namesake: bool = False  # in another folder of the same source
    id_suffix: str = ""  # where its ids would otherwise be those of an earlier file
    variants: tuple[str, ...] = ()  # the scripts or regions asked for, such as zh-CN
    bytes_read: ClassVar[int] = 0  # by this process, from all files on disk

    @classmethod
    def at(cls, path: Path) -> Self:
        """One file, taken as it is: not looked into if it is an archive."""
        return cls(path.name, path, _size(path))

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def plain_name(self) -> PurePosixPath:
        """The name less its compression suffix."""
        name = PurePosixPath(self.name)
        return name.with_suffix("") if name.suffix.lower() in _COMPRESSIONS else name

    @property
    def name_on_disk(self) -> str:
        """The name of the file itself, or of the archive that holds it."""
        return (
            self.name.removesuffix(f"/{PurePosixPath(self.member)}") if self.member else self.name
        )

    @property
    def read_settings(self) -> tuple[object, ...]:
        """All but its content that decides what a reader makes of the file: part of cache keys."""
        return self.name, self.has_namesake, self.id_suffix, self.encoding, self.variants

    def as_id(self, name: str | PurePosixPath) -> str:
        """A name made from this file's, with its folders only where they tell two files apart."""
        return (str(name) if self.has_namesake else PurePosixPath(name).name) + self.id_suffix

    def error(self, cause: str) -> CotextError:
        return CotextError(f"{self}: {cause}")

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The decompressed bytes."""
        with _naming_errors(str(self)), ExitStack() as stack:
            if self.member is None:
                raw: IO[bytes] = stack.enter_context(self.path.open("rb"))
            else:
                raw = stack.enter_context(_archive(self.path).open(self.member))
            stream = stack.enter_context(xopen(raw, "rb", threads=0))
            yield io.BufferedReader(_Metered(self, raw, stream))

    def line_batches(self) -> Iterator[pa.Array]:
        """The lines of a text file, without their ends, a few thousand at a time."""
        with self.open() as stream:
            encoding = encoding_of(stream.peek(4), self.encoding)
            chunks: Iterator[bytes] = iter(partial(stream.read, _CHUNK_BYTES), b"")
            if encoding != "utf-8":
                chunks = map(str.encode, codecs.iterdecode(chunks, encoding))
            try:
                yield from split_lines(chunks)
            except OverlongLineError:
                raise self.error(f"has a line of over {MAX_LINE_CHARACTERS:,} characters") from None
            except UnicodeError:
                raise not_text(self, self.encoding, self._advice) from None

    def lines(self) -> Iterator[str]:
        return (line for batch in self.line_batches() for line in batch.to_pylist())

    def content(self, limit: int) -> bytes:
        """The whole of a file that must fit in memory."""
        if self.size <= limit and len(plain := self.xml_start(self.size + 1)) == self.size > 0:
            InputFile.bytes_read += 0 if self.member else self.size
            return plain
        with self.open() as stream:
            chunks: list[bytes] = []
            while chunk := stream.read(1 << 20):
                chunks.append(chunk)
                if sum(map(len, chunks)) > limit:
                    raise self.error(f"is larger than the limit of {limit >> 20} MiB")
        return b"".join(chunks)

    def xml_start(self, count: int) -> bytes:
        """Up to `count` bytes of a file that opens with a tag, and so is not compressed; else none.

        Among thousands of small files, `open` costs more than reading them.
        """
        if not self.size:  # perhaps a pipe, which can be read only once
            return b""
        with _naming_errors(self):
            if self.member is None:
                with self.path.open("rb", buffering=0) as stream:
                    start = stream.read(count)
            else:
                start = _archive(self.path).read(self.member, count)
        return start if start.startswith((b"<", codecs.BOM_UTF8)) else b""

    def text(self, limit: int) -> str:
        return decoded(self.content(limit), self, self.encoding, self._advice)

    @property
    def _advice(self) -> str:
        return ", or name its encoding with --encoding" * self.takes_encoding


class _Metered(io.RawIOBase):
    """Refuses a file that expands without end, and keeps `bytes_read` for progress bars."""

    def __init__(self, file: InputFile, stored: IO[bytes], expanded: IO[bytes]) -> None:
        self._file, self._stored, self._expanded = file, stored, expanded
        size = file.size if stored.seekable() else inf  # a pipe has none
        self._allowance = _EXPANSION_ALWAYS_ALLOWED + MAX_EXPANSION * size
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._expanded.readinto(buffer)  # type: ignore[attr-defined]
        self._allowance -= count
        if self._allowance < 0:
            raise self._file.error(f"expands to over {MAX_EXPANSION} times its size")
        if not self._file.member and self._stored.seekable():  # a pipe has no position
            InputFile.bytes_read += (position := self._stored.tell()) - self._position
            self._position = position
        return count


def as_paths(paths: str | Path | Sequence[str | Path]) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]


def find_files(paths: Sequence[Path]) -> list[InputFile]:
    """Every file in `paths`, looking into folders and archives, in an order that names decide."""
    on_disk: dict[Path, InputFile] = {}
    for path in map(Path.absolute, paths):  # workers may start in another folder
        if path.is_dir():
            prefix = f"{path.resolve().name}/" if len(paths) > 1 else ""
            for file in _walk(path):
                name = prefix + file.relative_to(path).as_posix()
                on_disk.setdefault(file.resolve(), InputFile(name, file, _size(file)))
        elif path.is_file():
            on_disk[path.resolve()] = InputFile(path.name, path, _size(path), named=True)
        else:
            raise CotextError(f"{path}: no such file or folder")
    files = [file for outer in _told_apart(list(on_disk.values())) for file in _members(outer)]
    # By base name first: PubMed's updates follow its baseline whatever folders they are in.
    return sorted(files, key=lambda file: (file.name.rpartition("/")[2], file.name))


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise CotextError(f"{error.filename}: {error.strerror}")

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A release kept among its own inputs must not change the next build of it.
        is_release = _RELEASE_FILES.issubset(names) and parent != str(folder)
        if (real := os.path.realpath(parent)) in visited or is_release:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        yield from (Path(parent, name) for name in sorted(names) if not _is_litter(name))


def _size(path: Path) -> int:
    with _naming_errors(str(path)):
        return path.stat().st_size


def _is_litter(name: str) -> bool:
    return any(
        part == "__MACOSX" or (part.startswith(".") and part not in (".", ".."))
        for part in name.split("/")
    )


def _told_apart(files: list[InputFile]) -> list[InputFile]:
    """Puts the name of a parent folder before names that would otherwise be the same."""
    while max((counts := Counter(file.name for file in files)).values(), default=0) > 1:
        files = [
            replace(file, name="/".join(file.path.absolute().parts[-file.name.count("/") - 2 :]))
            if counts[file.name] > 1
            else file
            for file in files
        ]
    return files


def _members(file: InputFile) -> list[InputFile]:
    if not file.plain_name.name.lower().endswith((".zip", ".tar", ".tgz")):
        return [file]
    with _naming_errors(str(file)):
        sizes = _archive(file.path).sizes
    return [
        InputFile(f"{file.name}/{PurePosixPath(name)}", file.path, size, name)
        for name, size in sizes.items()
        if not _is_litter(name)
    ]


def _archive(path: Path) -> Zip | Tar:
    if path.suffix.lower() not in (".zip", ".tar"):
        packed = path.absolute()
        path, state = _unpacked(packed, _state(packed))
        if not path.exists() or _state(path) != state:  # the cache was purged under this process
            _unpacked.cache_clear()
            path, _ = _unpacked(packed, _state(packed))
    # A forked process shares its parent's position in an open file.
    return _open_archive(path.absolute(), _state(path), os.getpid())


def _state(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=8)
def _open_archive(path: Path, *_key: object) -> Zip | Tar:
    return Zip(path) if path.suffix.lower() == ".zip" else Tar(path)


@lru_cache(maxsize=64)
def _unpacked(path: Path, *_key: object) -> tuple[Path, tuple[int, int]]:
    """Going back in a compressed stream would mean reading it again from its start."""

    def decompress(folder: Path) -> None:
        with InputFile.at(path).open() as source, (folder / "tar").open("wb") as target:
            shutil.copyfileobj(source, target, _CHUNK_BYTES)

    tar = cached("tars", file_digest(path), decompress) / "tar"
    return tar, _state(tar)


@contextmanager
def _naming_errors(name: object) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise CotextError(f"{name}: cannot be read: {cause}") from None
