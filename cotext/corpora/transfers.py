"""Fetching files into the cache: resumed, retried, checked, and never half-written."""

import hashlib
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import requests
import urllib3
from filelock import FileLock
from requests.adapters import HTTPAdapter
from tqdm import tqdm

from cotext.cache import cache_entry, cache_folder, key_of
from cotext.errors import CotextError

Progress = Callable[[int], object]

RETRIES = 6
BACKOFF_SECONDS = 1.0
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True, slots=True)
class Remote:
    url: str
    sha256: str | None = None
    md5_url: str | None = None

    @property
    def path(self) -> Path:
        """Where it is once it has arrived whole."""
        name = PurePosixPath(unquote(urlsplit(self.url).path).replace("\\", "/")).name
        return cache_entry("downloads", key_of(self.url, self.sha256)) / (name.strip(".") or "file")

    @property
    def partial(self) -> Path:
        return self.path.with_name(".partial")


@cache
def _session() -> requests.Session:
    session = requests.Session()
    retry = urllib3.Retry(
        RETRIES,
        backoff_factor=BACKOFF_SECONDS,
        status_forcelist=(408, 429, 500, 502, 503, 504),
        allowed_methods=None,  # the POSTs made here only read
        raise_on_status=False,
    )
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    # Offsets and checksums are those of the file, not of a compressed form of it.
    session.headers.update({"Accept-Encoding": "identity"})
    session.headers.update({"User-Agent": f"cotext/{version('cotext')}"})
    return session


@contextmanager
def _naming_errors(url: str) -> Iterator[None]:
    try:
        yield
    except requests.HTTPError as error:
        status = f"{error.response.status_code} {error.response.reason}"
        raise CotextError(f"{url}: the server answered {status}") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        cause = getattr(error.args[0], "reason", None) if error.args else None
        raise CotextError(f"{url}: cannot be downloaded: {cause or error}") from None


def read_url(url: str, form: dict[str, str] | None = None) -> bytes:
    """A small answer, held in memory. With a `form` the request is a POST."""
    with _naming_errors(url):
        for attempts_left in reversed(range(RETRIES + 1)):
            try:
                response = _session().request(
                    "POST" if form else "GET", url, data=form, timeout=_TIMEOUT_SECONDS
                )
                break
            except requests.exceptions.ChunkedEncodingError:  # dropped after the headers
                if not attempts_left:
                    raise
        response.raise_for_status()
        return response.content


def fetch(remotes: Sequence[Remote]) -> list[Path]:
    """Downloads those that the cache lacks, after saying how much that is."""
    missing = [remote for remote in dict.fromkeys(remotes) if not remote.path.exists()]
    if missing:
        with ThreadPoolExecutor(2) as threads:
            sizes = list(threads.map(_bytes_to_go, missing))
        total = sum(filter(None, sizes))
        size = f"{'at least ' * (None in sizes)}{tqdm.format_sizeof(total, 'B')}"
        cache_folder().mkdir(parents=True, exist_ok=True)
        if total > (free := shutil.disk_usage(cache_folder()).free):
            raise CotextError(
                f"{cache_folder()}: has {tqdm.format_sizeof(free, 'B')} free, and the downloads "
                f"need {size}; set COTEXT_CACHE to a folder with more room"
            )
        print(f"downloading {len(missing):,} files, {size}, to {cache_folder()}", file=sys.stderr)
        with tqdm(desc="download", total=total, unit="B", unit_scale=True, delay=1) as bar:
            for remote in missing:
                _download(remote, bar.update)
    return [remote.path for remote in remotes]


def _bytes_to_go(remote: Remote) -> int | None:
    with _naming_errors(remote.url):
        response = _session().head(remote.url, allow_redirects=True, timeout=_TIMEOUT_SECONDS)
    length = response.headers.get("Content-Length", "")
    return (
        max(int(length) - _size(remote.partial), 0) if response.ok and length.isdecimal() else None
    )


def _download(remote: Remote, progress: Progress) -> None:
    remote.path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(remote.path.with_name(".lock")), _naming_errors(remote.url):
        # A second try, from the start, tells damage on the way from a file that has changed.
        for is_last_try in (False, True):
            if remote.path.exists():
                return
            _complete(remote, progress)
            if not (mismatch := _mismatch(remote)):
                remote.partial.replace(remote.path)
                return
            remote.partial.unlink()
            if is_last_try:
                raise CotextError(f"{remote.url}: wrong checksum: {mismatch}")


def _complete(remote: Remote, progress: Progress) -> None:
    """Resumes after each dropped connection, for as long as that gets any further."""
    furthest, failures = _size(remote.partial), 0
    while True:
        try:
            return _continue(remote, progress)
        except (urllib3.exceptions.ProtocolError, urllib3.exceptions.ReadTimeoutError):
            failures = 0 if _size(remote.partial) > furthest else failures + 1
            furthest = max(furthest, _size(remote.partial))
            if failures > RETRIES:
                raise


def _continue(remote: Remote, progress: Progress) -> None:
    validator = remote.path.with_name(".validator")
    done = _size(remote.partial) if _size(validator) else 0
    # If the file has changed since the first part came, `If-Range` gets all of the new one.
    headers = {"Range": f"bytes={done}-", "If-Range": validator.read_text()} if done else {}
    with _session().get(remote.url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as got:
        if done and got.status_code == requests.codes.range_not_satisfiable:
            remote.partial.unlink()
            return _continue(remote, progress)
        got.raise_for_status()
        if got.status_code != requests.codes.partial_content:
            remote.partial.unlink(missing_ok=True)
            tag = got.headers.get("ETag", "W/")  # a weak one cannot vouch for a range
            validator.write_text(got.headers.get("Last-Modified", "") if tag[:2] == "W/" else tag)
        with remote.partial.open("ab") as stream:
            while chunk := got.raw.read1(_CHUNK_BYTES, decode_content=False):
                progress(stream.write(chunk))
    return None


def _mismatch(remote: Remote) -> str | None:
    expected = {"sha256": remote.sha256} if remote.sha256 else {}
    if remote.md5_url:
        if not (match := re.search(rb"\b[0-9a-f]{32}\b", read_url(remote.md5_url).lower())):
            raise CotextError(f"{remote.md5_url}: holds no MD5 checksum")
        expected["md5"] = match[0].decode()
    for algorithm, digest in expected.items():
        with remote.partial.open("rb") as stream:
            if (found := hashlib.file_digest(stream, algorithm).hexdigest()) != digest:
                return f"{algorithm} is {found}, and should be {digest}"
    return None


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
