"""Zip and tar files, whose members any number of threads may read at once."""

import io
import tarfile
import threading
import weakref
import zipfile
from pathlib import Path
from typing import IO, Any, cast

from cotext.errors import CotextError


class Zip:
    def __init__(self, path: Path) -> None:
        self._zip = zipfile.ZipFile(_SharedFile(path))
        if any(entry.flag_bits & 1 for entry in self._zip.infolist()):
            raise CotextError(f"{path}: is encrypted; unpack it first")
        entries = (entry for entry in self._zip.infolist() if not entry.is_dir())
        self.sizes = {entry.filename: entry.compress_size for entry in entries}

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(name)

    def read(self, name: str, count: int) -> bytes:
        with self.open(name) as stream:
            return stream.read(count)


class Tar:
    """One that is not compressed."""

    def __init__(self, path: Path) -> None:
        self._stored = stored = _SharedFile(path)
        self._tar = tarfile.TarFile(fileobj=cast(IO[bytes], stored))
        self._entries = {entry.name: entry for entry in self._tar if entry.isfile()}
        self.sizes = {name: entry.size for name, entry in self._entries.items()}
        # tarfile stops without a word at a header that is missing, cut or damaged.
        stored.seek(self._tar.offset)
        if stored.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("the archive is cut short or damaged")

    def open(self, name: str) -> IO[bytes]:
        return tarfile.ExFileObject(self._tar, self._entries[name])

    def read(self, name: str, count: int) -> bytes:
        entry = self._entries[name]
        if entry.issparse():
            return self.open(name).read(count)
        self._stored.seek(entry.offset_data)
        return self._stored.read(min(count, entry.size))


class _SharedFile(io.RawIOBase):
    """A file in which each thread has a position of its own."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        self._size = self._file.seek(0, io.SEEK_END)
        self._lock, self._thread = threading.Lock(), threading.local()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return getattr(self._thread, "position", 0)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (position := offset + (0, self.tell(), self._size)[whence]) < 0:
            raise OSError("the archive is cut short or damaged")
        self._thread.position = position
        return position

    def read(self, size: int = -1) -> bytes:
        with self._lock:
            self._file.seek(self.tell())
            content = self._file.read(size)
            self._thread.position = self._file.tell()
        return content

    def readinto(self, buffer: Any) -> int:
        with self._lock:
            self._file.seek(self.tell())
            count = self._file.readinto(buffer)
        self.seek(count, io.SEEK_CUR)
        return count
