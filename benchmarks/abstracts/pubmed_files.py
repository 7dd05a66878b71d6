"""PubMed files of real size, scaled up from small real ones."""

import gzip
import random
import re
from itertools import count, cycle, islice
from pathlib import Path

RECORDS_IN_A_FILE = 30_000
_RECORD = re.compile(rb"<PubmedArticle>.*?</PubmedArticle>", re.DOTALL)
_PMID = re.compile(rb"<PMID[^>]*>\d+")
# Without this every copy would be dropped as a duplicate, and the later stages would have no work.
_SENTENCE_END = re.compile(rb"(?<=[a-z])\.(?= [A-Z]|</(?:AbstractText|ArticleTitle|Vernacular))")


def scale_up(samples: Path, folder: Path, files: int) -> list[Path]:
    """`files` files whose records are those in `samples`, each copy with its own id and text."""
    records = [
        record
        for sample in sorted(samples.glob("*.xml.gz"))
        for record in _RECORD.findall(gzip.decompress(sample.read_bytes()))
    ]
    random.Random(0).shuffle(records)
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"pubmed99n{number:04d}.xml.gz" for number in range(1, files + 1)]
    for number, path in enumerate(paths):
        if not path.exists():
            pmids = count(50_000_000 + number * RECORDS_IN_A_FILE)
            copies = map(_copy, islice(cycle(records), RECORDS_IN_A_FILE), pmids)
            body = b"<PubmedArticleSet>\n%b\n</PubmedArticleSet>\n" % b"\n".join(copies)
            unfinished = path.with_name(".unfinished")
            unfinished.write_bytes(gzip.compress(body, compresslevel=2))
            unfinished.replace(path)
    return paths


def _copy(record: bytes, pmid: int) -> bytes:
    record = _PMID.sub(b'<PMID Version="1">%d' % pmid, record, count=1)
    if b"<OtherAbstract" in record or b"<VernacularTitle" in record:
        return _SENTENCE_END.sub(b" (%d)." % pmid, record)
    return record
