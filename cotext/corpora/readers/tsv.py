"""Tab-separated sentence pairs."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from cotext.corpora.columns import ROWS_TO_TELL_COLUMNS, language_columns, rows_of
from cotext.corpora.files import InputFile
from cotext.corpora.pieces import Files
from cotext.documents import Block, Langs, ParallelDocument


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    return ((file,) for file in files if file.plain_name.suffix.lower() in (".tsv", ".tab"))


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[ParallelDocument]:
    (file,) = files
    name = file.as_id(file.plain_name)
    rows = rows_of(file)
    head = list(islice(rows, ROWS_TO_TELL_COLUMNS))
    if not head:
        return
    (first, second), has_header = language_columns(file, head, langs)
    for number, row in enumerate(chain(head[has_header:], rows), 1):
        own_id = f"{name}/{number}"
        yield ParallelDocument(own_id, own_id, [Block(([row[first]], [row[second]]))])
