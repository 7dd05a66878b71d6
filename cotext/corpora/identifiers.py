"""The identifiers that name an article wherever it is found: PMIDs, PMC ids, DOIs, SciELO PIDs."""

import re
from urllib.parse import unquote

SCIELO_PID = re.compile(r"S\d{4}-\d{3}[\dX]\d{13}")
_PMID = re.compile(r"(?:pmid[: ]*|https?://\S*pubmed\S*/)?(\d+)(?:\.0|/)?", re.IGNORECASE)
_PMC_ID = re.compile(r"(?:pmcid[: ]*|https?://\S*/)?(pmc\d+)(?:\.\d+|/)?", re.IGNORECASE)
_DOI = re.compile(
    r"(?:doi[: ]*|(?:https?://)?(?:\w+\.)?doi\.org/)?(10\.\d+(?:/|%2f)\S+)", re.IGNORECASE
)


def canonical_identifier(text: str) -> str | None:
    """One spelling for each identifier, however it is dressed. None for any other text."""
    text = text.strip()
    if pmid := _PMID.fullmatch(text):
        return pmid[1]
    if doi := _DOI.fullmatch(text):
        return unquote(doi[1]).lower()
    if pmc_id := _PMC_ID.fullmatch(text):
        return pmc_id[1].upper()
    return text.upper() if SCIELO_PID.fullmatch(text.upper()) else None
