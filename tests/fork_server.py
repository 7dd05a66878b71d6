"""Imported by the fork server of `killed_builds`.

One build here spares each child the seconds of importing and of loading compiled code and models.
"""

import atexit
import shutil
from pathlib import Path
from tempfile import mkdtemp

from tests.killed_builds import build
from tests.raw_files import pubmed, record, write

folder = Path(mkdtemp())
atexit.register(shutil.rmtree, folder)  # not sooner, since the language model is mapped from it
raw = write(folder / "raw", {"a.xml.gz": pubmed(*map(record, range(20)))})
build(raw, folder / "release")
