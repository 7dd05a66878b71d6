"""Tables of pairs in document order, as `doc_id, index, text, text`, or without context."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.tsv import claim
from cotext.corpora.readers.subtitles.aligned_lines import (
    PlainText,
    line_links,
    lone_pairs,
    with_sides,
)
from cotext.corpora.readers.subtitles.links import Links
from cotext.corpora.readers.text.batches import Columns
from cotext.corpora.readers.text.columns import PairTable, has_pair
from cotext.documents import Langs
from cotext.normalizers.bulk import joined

__all__ = ["claim", "has_pair", "id_names", "read"]


def id_names(files: Files, langs: Langs) -> dict[str, InputFile]:
    return {file.as_id(file.plain_name.with_suffix("")): file for file in files}


def read(files: Files, langs: Langs, monolingual: Sequence[str]) -> Iterator[Links]:
    (name,), table = id_names(files, langs), PairTable(files[0], langs)
    cleaners = [PlainText(lang) for lang in langs]

    def texts(columns: Columns) -> list[pa.Array]:
        return [plain(column) for plain, column in zip(cleaners, columns[:2], strict=True)]

    if table.layout.document is None:
        count = 0
        for columns in table.batches():
            yield Links(lone_pairs(texts(columns), name, count))
            count += len(columns[0])
        return
    for batch, positions in table.documents():
        # Ids such as `1` start again in each file.
        is_named = pc.starts_with(batch.ids, f"{name}/")
        own = pc.if_else(is_named, batch.ids, joined(f"{name}/", batch.ids)).take(batch.numbers)
        columns = texts(batch.columns)
        links = line_links(columns, positions, own_id=own, group_id=own, opens=batch.opens)
        yield from with_sides(links, langs, monolingual)
