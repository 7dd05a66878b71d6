"""Fetching files into the cache: resumed, retried, checked, and never half-written."""

import hashlib
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from tqdm import tqdm

from cotext.cache import (
    RECORD,
    cache_entry,
    cache_folder,
    is_intact,
    key_of,
    record_file,
    sha256_of,
)
from cotext.corpora.downloads.web_pages import HEAD_BYTES, is_web_page
from cotext.errors import CotextError
from cotext.files import locking
from cotext.progress import progress_bar

OnBytes = Callable[[int], object]

RETRIES = 6
BACKOFF_SECONDS = 1.0
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16
# urllib3 retries a request until the headers have come, and leaves these to its caller.
_BROKEN_BODY = (
    urllib3.exceptions.ProtocolError,
    urllib3.exceptions.ReadTimeoutError,
    urllib3.exceptions.SSLError,
)


class StatusError(CotextError):
    def __init__(self, url: str, response: requests.Response) -> None:
        super().__init__(f"{url}: the server answered {response.status_code} {response.reason}")
        self.status = response.status_code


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
def _session(is_patient: bool = True) -> requests.Session:
    session = requests.Session()
    retry = urllib3.Retry(
        RETRIES if is_patient else 0,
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
        raise StatusError(url, error.response) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        cause = getattr(error.args[0], "reason", None) if error.args else None
        raise CotextError(f"{url}: cannot be downloaded: {cause or error}") from None


def back_off(failures: int) -> None:
    """Waits before a retry: not at all after the first failure, and then ever longer."""
    time.sleep(BACKOFF_SECONDS * 2 ** (failures - 1) if failures > 1 else 0)


def read_url(url: str, form: dict[str, str] | None = None) -> bytes:
    """A small answer, held in memory.

    With a `form` the request is a POST, and is not redirected, since the form may hold a key.
    """
    failures = 0
    with _naming_errors(url):
        while True:
            with _session().request(
                "POST" if form else "GET",
                url,
                data=form,
                allow_redirects=not form,
                stream=True,
                timeout=_TIMEOUT_SECONDS,
            ) as response:
                if not response.ok or response.is_redirect:
                    raise StatusError(url, response)
                try:
                    return response.raw.read(decode_content=True)
                except _BROKEN_BODY:
                    if (failures := failures + 1) > RETRIES:
                        raise
            back_off(failures)


def refuse_web_page(url: str, start: bytes, content_type: str = "") -> None:
    if is_web_page(start, content_type):
        raise CotextError(
            f"{url}: answered with a web page instead of the data, as a login, a network's portal "
            "or an error page does; open the address in a browser to see which"
        )


def fetch(remotes: Sequence[Remote]) -> list[Path]:
    """Downloads those that the cache lacks or has damaged, after saying how much that is."""
    missing = [remote for remote in dict.fromkeys(remotes) if not _is_cached(remote)]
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
        with progress_bar(desc="download", total=total, unit="B", unit_scale=True) as bar:
            for remote in missing:
                _download(remote, bar.update)
    return [remote.path for remote in remotes]


def _is_cached(remote: Remote) -> bool:
    entry = remote.path.parent
    if not remote.path.is_file():
        return False
    if is_intact(entry):
        return True
    # A file that lacks only its record may be gigabytes of good data, and is judged by other means.
    if remote.sha256:
        is_whole = sha256_of(remote.path) == remote.sha256
    elif (entry / RECORD).exists():
        return False
    else:
        with remote.path.open("rb") as stream:
            if not (start := stream.read(HEAD_BYTES)) or is_web_page(start):
                return False
        try:
            size = _size_on_server(remote, is_patient=False)
        except CotextError:  # offline: it serves, and is checked when the server can be asked
            return True
        is_whole = size == _size(remote.path)
    if is_whole:
        with suppress(OSError):  # the cache may be read-only
            record_file(remote.path)
    return is_whole


def _size_on_server(remote: Remote, is_patient: bool = True) -> int | None:
    with _naming_errors(remote.url):
        response = _session(is_patient).head(
            remote.url, allow_redirects=True, timeout=_TIMEOUT_SECONDS
        )
    length = response.headers.get("Content-Length", "")
    return int(length) if response.ok and length.isdecimal() else None


def _bytes_to_go(remote: Remote) -> int | None:
    size = _size_on_server(remote)
    return None if size is None else max(size - _size(remote.partial), 0)


def _download(remote: Remote, progress: OnBytes) -> None:
    with locking(remote.path.parent, wait=True), _naming_errors(remote.url):
        # A second try, from the start, tells damage on the way from a file that has changed.
        for is_last_try in (False, True):
            if remote.path.exists() and is_intact(remote.path.parent):  # another process came first
                return
            _complete(remote, progress)
            if not (mismatch := _mismatch(remote)):
                remote.partial.replace(remote.path)
                record_file(remote.path)
                return
            remote.partial.unlink()
            if is_last_try:
                raise CotextError(f"{remote.url}: wrong checksum: {mismatch}")


def _complete(remote: Remote, progress: OnBytes) -> None:
    """Resumes after each broken connection, for as long as that gets any further."""
    furthest, failures = _size(remote.partial), 0
    while True:
        try:
            return _continue(remote, progress)
        except _BROKEN_BODY:
            failures = 0 if _size(remote.partial) > furthest else failures + 1
            furthest = max(furthest, _size(remote.partial))
            if failures > RETRIES:
                raise
        back_off(failures)


def _continue(remote: Remote, progress: OnBytes) -> None:
    validator = remote.path.with_name(".validator")
    stored = validator.read_text("latin-1") if validator.exists() else ""
    done = _size(remote.partial) if re.fullmatch(r"[!-~][ -~]*", stored) else 0
    # If the file has changed since the first part came, `If-Range` gets all of the new one.
    headers = {"Range": f"bytes={done}-", "If-Range": stored} if done else {}
    with _session().get(remote.url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as got:
        if done and got.status_code == requests.codes.range_not_satisfiable:
            remote.partial.unlink()
            return _continue(remote, progress)
        got.raise_for_status()
        start = b""
        if got.status_code != requests.codes.partial_content:
            start = got.raw.read(HEAD_BYTES, decode_content=False)
            # Before the first part is given up, since a portal may come up between two parts.
            refuse_web_page(remote.url, start, got.headers.get("Content-Type", ""))
            remote.partial.unlink(missing_ok=True)
            tag = got.headers.get("ETag", "W/")  # a weak one cannot vouch for a range
            validator.write_text(got.headers.get("Last-Modified", "") if tag[:2] == "W/" else tag)
        with remote.partial.open("ab") as stream:
            progress(stream.write(start))
            while chunk := got.raw.read1(_CHUNK_BYTES, decode_content=False):
                progress(stream.write(chunk))
    return None


def _mismatch(remote: Remote) -> str | None:
    expected = {"sha256": remote.sha256} if remote.sha256 else {}
    if remote.md5_url:
        refuse_web_page(remote.md5_url, answer := read_url(remote.md5_url))
        if not (match := re.search(rb"\b[0-9a-f]{32}\b", answer.lower())):
            raise CotextError(f"{remote.md5_url}: holds no MD5 checksum")
        expected["md5"] = match[0].decode()
    for algorithm, digest in expected.items():
        with remote.partial.open("rb") as stream:
            if (found := hashlib.file_digest(stream, algorithm).hexdigest()) != digest:
                return f"{algorithm} is {found}, and should be {digest}"
    return None


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
