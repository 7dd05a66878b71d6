"""Lines that came aligned, to links: what the subtitle readers of text files share."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from cotext.corpora.readers.subtitles.links import SIDES, Links, Role, links_of
from cotext.documents import Langs
from cotext.normalizers.bulk import clean_all, joined
from cotext.normalizers.detokenising import detokenise_all, is_tokenised

_LINES_TO_TELL_TOKENS = 2_000


class PlainText:
    """Cleans one language of a file, and detokenises it if its first lines are tokenised."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._tokenised: bool | None = None

    def __call__(self, lines: pa.Array) -> pa.Array:
        if self._tokenised is None:
            self._tokenised = is_tokenised(lines[:_LINES_TO_TELL_TOKENS].to_pylist())
        texts = clean_all(lines)
        return detokenise_all(texts, self._lang) if self._tokenised else texts


def line_links(texts: Sequence[pa.Array], positions: np.ndarray, **columns: Any) -> pa.Table:
    """Links of one line on each side, whose numbers are their positions."""
    numbers = joined(positions, "-", positions)
    return links_of(*texts, position=positions, numbers=numbers, bead="1-1", **columns)


def with_sides(table: pa.Table, langs: Langs, monolingual: Sequence[str]) -> Iterator[Links]:
    """Links of dialogue, and then their text in each of the `monolingual` languages."""
    yield Links(table)
    kept = ("opens", "own_id", "group_id", "position")
    columns = {name: table[name].combine_chunks() for name in kept}
    for lang, side in zip(langs, SIDES, strict=True):
        if lang in monolingual:
            yield Links(links_of(table[side].combine_chunks(), None, **columns), lang)


def lone_pairs(texts: Sequence[pa.Array], name: str, before: int) -> pa.Table:
    """Pairs without context: each is a document, numbered after the `before` earlier ones."""
    count = len(texts[0])
    ids = joined(f"{name}/", np.arange(before + 1, before + count + 1))
    places, opens = np.zeros(count, np.int32), np.ones(count, bool)
    return line_links(texts, places, own_id=ids, group_id=ids, opens=opens, role=Role.ALONE)
