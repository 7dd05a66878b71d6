"""Lists of ids to keep out of training, one a line: the PMIDs of other test sets, say."""

from collections.abc import Iterator, Sequence

from cotext.corpora.identifiers import canonical_identifier
from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.documents import EXCLUSION, Langs, Notice

ALL_LANGUAGES = True
ONLY_BY_NAME = True  # nothing in a file tells that it is one


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    return ((file,) for file in files)


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[Notice]:
    (file,) = files
    for line in filter(None, map(str.strip, file.lines())):
        yield Notice(canonical_identifier(line) or line, EXCLUSION)
