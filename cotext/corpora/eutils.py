"""PubMed records by PMID, through NCBI's E-utilities."""

import gzip
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lxml import etree
from tqdm import tqdm

from cotext.cache import cached, key_of
from cotext.corpora.markup import PARSER_OPTIONS
from cotext.corpora.transfers import read_url
from cotext.errors import CotextError

_IDS_IN_A_REQUEST = 200
_SECONDS_BETWEEN_REQUESTS = 0.34  # NCBI allows three a second


def fetch_records(url: str, pmids: Sequence[str]) -> tuple[list[Path], int]:
    """Files of the records, and how many of `pmids` PubMed no longer has."""
    ordered = sorted(set(pmids), key=int)
    files, missing = [], 0
    for start in tqdm(range(0, len(ordered), _IDS_IN_A_REQUEST), "efetch", unit="request", delay=1):
        batch = ordered[start : start + _IDS_IN_A_REQUEST]
        name = f"efetch-{batch[0]}-{batch[-1]}.xml.gz"
        folder = cached("downloads", key_of(url, batch), partial(_request, url, batch, name))
        files.append(folder / name)
        missing += len((folder / "missing").read_text().split())
    return files, missing


def _request(url: str, pmids: list[str], name: str, folder: Path) -> None:
    time.sleep(_SECONDS_BETWEEN_REQUESTS)
    answer = read_url(
        url, {"db": "pubmed", "retmode": "xml", "tool": "cotext", "id": ",".join(pmids)}
    )
    # A failure comes with status 200 too, and must not be cached as if it were records.
    try:
        root = etree.fromstring(answer, etree.XMLParser(**PARSER_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise CotextError(f"{url}: answered with ill-formed XML: {error.msg}") from None
    if root.tag != "PubmedArticleSet" or root.find("ERROR") is not None:
        raise CotextError(f"{url}: answered with no records: {root.findtext('.//ERROR', root.tag)}")
    returned = {pmid.text for pmid in root.iterfind("*/*/PMID")}
    (folder / "missing").write_text("\n".join(pmid for pmid in pmids if pmid not in returned))
    (folder / name).write_bytes(gzip.compress(answer, mtime=0))
