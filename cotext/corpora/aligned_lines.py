"""Lines that came aligned, to batches of links: what the readers of text files share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from cotext.corpora.files import InputFile
from cotext.corpora.links import LINKS_IN_A_BATCH, Role, joined, links_of
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.detokenising import detokenise_all, is_tokenised
from cotext.normalizers.languages import is_wrong_language

Row = TypeVar("Row")
MAX_LINES_IN_A_DOCUMENT = 500_000
_LINES_TO_TELL_TOKENS = 2_000
_LINES_TO_TELL_LANGUAGE = 200


class PlainText:
    """Cleans one language of a file, and detokenises it if its first lines are tokenised."""

    def __init__(self, file: InputFile, lang: str) -> None:
        self._file, self._lang = file, lang
        self._tokenised: bool | None = None

    def __call__(self, lines: Sequence[str]) -> pa.Array:
        if self._tokenised is None:
            self._tokenised = is_tokenised(lines[:_LINES_TO_TELL_TOKENS])
            sample = lines[:: 1 + len(lines) // _LINES_TO_TELL_LANGUAGE]
            require_language(self._file, sample, self._lang)
        texts = clean_all(pa.array(lines, pa.string()))
        return detokenise_all(texts, self._lang) if self._tokenised else texts


def require_language(file: InputFile, sample: Sequence[str], lang: str) -> None:
    if is_wrong_language(" ".join(sample), lang):
        causes = "its name or header is wrong, or its text is garbled"
        raise file.error(f"does not read as {lang}: {causes}")


def in_batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    rows = iter(rows)
    while batch := list(islice(rows, LINKS_IN_A_BATCH)):
        yield batch


def whole_documents(
    file: InputFile, rows: Iterable[Row], document_of: Callable[[Row], str]
) -> Iterator[tuple[list[Row], np.ndarray, list[str]]]:
    """Batches of rows, the number of each row's document, and the id of each of those."""
    seen: set[str] = set()
    batch: list[Row] = []
    sizes: dict[str, int] = {}

    def finished() -> tuple[list[Row], np.ndarray, list[str]]:
        return batch, np.repeat(np.arange(len(sizes)), list(sizes.values())), list(sizes)

    for document, run in groupby(rows, document_of):
        if document in seen:
            raise file.error(
                f"the lines of document {document!r} are not together; sort the file by document"
            )
        seen.add(document)
        lines = list(islice(run, MAX_LINES_IN_A_DOCUMENT + 1))
        if len(lines) > MAX_LINES_IN_A_DOCUMENT:
            raise file.error(f"document {document!r} has over {MAX_LINES_IN_A_DOCUMENT:,} lines")
        batch += lines
        sizes[document] = len(lines)
        if len(batch) >= LINKS_IN_A_BATCH:
            yield finished()
            batch, sizes = [], {}
    if batch:
        yield finished()


def line_links(texts: Sequence[pa.Array], positions: np.ndarray, **columns: Any) -> pa.Table:
    """Links of one line on each side, whose numbers are their positions."""
    numbers = joined(positions, "-", positions)
    return links_of(*texts, position=positions, numbers=numbers, bead="1-1", **columns)


def lone_pairs(texts: Sequence[pa.Array], name: str, before: int) -> pa.Table:
    """Pairs without context: each is a document, numbered after the `before` earlier ones."""
    count = len(texts[0])
    ids = joined(f"{name}/", np.arange(before + 1, before + count + 1))
    places, opens = np.zeros(count, np.int32), np.ones(count, bool)
    return line_links(texts, places, own_id=ids, group_id=ids, opens=opens, role=Role.ALONE)
