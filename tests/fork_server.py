"""Imported by the fork server of `killed_builds`.

One build here spares each child the seconds of importing and of loading compiled code and models.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.killed_builds import build
from tests.raw_files import pubmed, record, write

with TemporaryDirectory() as folder:
    raw = write(Path(folder, "raw"), {"a.xml.gz": pubmed(*map(record, range(20)))})
    build(raw, Path(folder, "release"))
