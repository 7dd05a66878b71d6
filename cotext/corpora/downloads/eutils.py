"""PubMed records by PMID, through NCBI's E-utilities."""

import gzip
import os
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path

from lxml import etree

from cotext.cache import RECORD, cache_entry, key_of, make_entry
from cotext.corpora.downloads import transfers
from cotext.corpora.readers.markup import PARSER_OPTIONS
from cotext.errors import CotextError
from cotext.progress import progress_bar

# A recipe may name any address, and only those under this one are told who the user is.
NCBI = "https://eutils.ncbi.nlm.nih.gov/"
_CREDENTIALS = {"api_key": "NCBI_API_KEY", "email": "NCBI_EMAIL"}
_IDS_IN_A_REQUEST = 200
_SECONDS_BETWEEN_REQUESTS = 0.34  # NCBI allows three a second
_SECONDS_BETWEEN_REQUESTS_WITH_A_KEY = 0.11  # and ten with a key


def fetch_records(url: str, pmids: Sequence[str]) -> tuple[list[Path], int]:
    """Files of the records, and how many of `pmids` PubMed no longer has."""
    ordered = sorted(set(pmids), key=int)
    files, missing = [], 0
    for start in progress_bar(
        range(0, len(ordered), _IDS_IN_A_REQUEST), desc="efetch", unit="request"
    ):
        batch = ordered[start : start + _IDS_IN_A_REQUEST]
        entry = cache_entry("downloads", key_of(url, batch))
        files.append(entry / f"efetch-{batch[0]}-{batch[-1]}.xml.gz")
        make_entry(entry, partial(_fill, url, batch, files[-1]))
        missing += len((entry / "missing").read_text().split())
    return files, missing


def _fill(url: str, pmids: list[str], file: Path, folder: Path) -> None:
    """Writes into `folder` what is to become `file`, and the list of PMIDs that it lacks."""
    if not (file.parent / RECORD).exists():
        # gzip's own checksum vouches for an answer that is there without a record.
        with suppress(OSError, EOFError, zlib.error, CotextError):
            return _save(url, pmids, gzip.decompress(file.read_bytes()), folder / file.name)
    credentials = _credentials(url)
    try:
        return _save(url, pmids, _request(url, pmids, credentials), folder / file.name)
    except CotextError as error:
        message = str(error)
    for field, value in credentials.items():  # a server's complaint may quote them
        message = message.replace(value, f"${_CREDENTIALS[field]}")
    raise CotextError(message)


def _credentials(url: str) -> dict[str, str]:
    given = {field: os.environ.get(name, "").strip() for field, name in _CREDENTIALS.items()}
    return {field: value for field, value in given.items() if value and url.startswith(NCBI)}


def _request(url: str, pmids: list[str], credentials: dict[str, str]) -> bytes:
    form = {"db": "pubmed", "retmode": "xml", "tool": "cotext", "id": ",".join(pmids)}
    has_key, failures = "api_key" in credentials, 0
    while True:
        time.sleep(_SECONDS_BETWEEN_REQUESTS_WITH_A_KEY if has_key else _SECONDS_BETWEEN_REQUESTS)
        try:
            return transfers.read_url(url, form | credentials)
        except transfers.StatusError as error:
            # efetch answers 400 now and then to a request that succeeds when it is repeated.
            if error.status != HTTPStatus.BAD_REQUEST:
                raise
            if (failures := failures + 1) > transfers.RETRIES:
                raise CotextError(f"{error}" + "; check NCBI_API_KEY" * has_key) from None
        transfers.back_off(failures)


def _save(url: str, pmids: list[str], answer: bytes, file: Path) -> None:
    # A failure comes with status 200 too, and must not be cached as if it were records.
    transfers.refuse_web_page(url, answer)
    try:
        root = etree.fromstring(answer, etree.XMLParser(**PARSER_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise CotextError(f"{url}: answered with ill-formed XML: {error.msg}") from None
    if root.tag != "PubmedArticleSet" or root.find("ERROR") is not None:
        raise CotextError(f"{url}: answered with no records: {root.findtext('.//ERROR', root.tag)}")
    returned = {pmid.text for pmid in root.iterfind("*/*/PMID")}
    file.with_name("missing").write_text("\n".join(pmid for pmid in pmids if pmid not in returned))
    file.write_bytes(gzip.compress(answer, mtime=0))
