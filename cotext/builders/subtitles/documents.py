"""The documents of many blocks as columns, for what is decided about whole films."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from cotext.builders.subtitles.blocks import Screened
from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.readers.subtitles.links import Role
from cotext.normalizers.continuations import join_continuations
from cotext.normalizers.versions import FILM_VERSIONS, SentenceKeys, VersionRule


@dataclass(frozen=True, slots=True)
class Documents:
    """An entry for each document of dialogue in `blocks`, in their order."""

    blocks: Sequence[Screened]
    group_ids: list[str]
    sources: list[str]
    langs: list[tuple[str, ...]]
    splits: list[str]  # as their sources give them
    lengths: np.ndarray  # in links
    kept: np.ndarray  # how many of those are rows

    @classmethod
    def of(cls, blocks: Sequence[Screened]) -> Self:
        group_ids, sources, langs, splits = [], [], [], []
        lengths, kept = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        for each in blocks:
            firsts, source = np.flatnonzero(each.opens), each.block.source
            listed = _is_listed(each)
            if count := int(listed.sum()):
                ids: pa.Array = each.block.read("group_id")["group_id"].take(firsts[listed])
                group_ids += ids.to_pylist()
                sources += [source.name] * count
                langs += [each.block.langs] * count
                splits += [source.split] * count
                lengths.append(np.diff(firsts, append=len(each.opens))[listed])
                kept.append(np.add.reduceat(each.is_row, firsts, dtype=np.int64)[listed])
        return cls(
            blocks, group_ids, sources, langs, splits, np.concatenate(lengths), np.concatenate(kept)
        )

    def __len__(self) -> int:
        return len(self.group_ids)

    def spread(self, values: np.ndarray, default: int) -> Iterator[np.ndarray]:
        """For each block, the value of each link's document; `default` outside dialogue."""
        for each, own in zip(self.blocks, self.by_block(values), strict=True):
            of_documents = np.full(each.opens.sum(), default, values.dtype)
            of_documents[_is_listed(each)] = own
            yield of_documents[np.cumsum(each.opens) - 1]

    def dropping(self, reasons: np.ndarray) -> Self:
        """With every link dropped whose document has a reason to be."""
        blocks = [
            each.dropping(own != DropReason.KEPT, own)
            for each, own in zip(self.blocks, self.spread(reasons, DropReason.KEPT), strict=True)
        ]
        return replace(self, blocks=blocks, kept=self.kept * (reasons == DropReason.KEPT))

    def sentence_keys(
        self, lang: str, numbers: np.ndarray, as_rows: bool = False
    ) -> Iterator[SentenceKeys]:
        """Of the documents in `lang` whose `numbers` are not negative.

        All links count, kept or not, unless `as_rows` asks for just what a release would show.
        """
        keys_of = SentenceKeys.of if as_rows else film_keys
        for each, own in zip(self.blocks, self.spread(numbers, -1), strict=True):
            wanted = (own >= 0) & (each.is_row if as_rows else True)
            if lang in each.block.langs and wanted.any():
                column = each.block.column(lang)
                texts = each.block.read(column)[column].filter(wanted)
                yield keys_of(texts, own[wanted], FILM_VERSIONS)

    def by_block(self, values: np.ndarray) -> list[np.ndarray]:
        ends = np.cumsum([_is_listed(each).sum() for each in self.blocks], dtype=np.int64)
        return np.split(values, ends)[:-1]


def film_keys(texts: pa.Array, documents: np.ndarray, rule: VersionRule) -> SentenceKeys:
    return SentenceKeys.of(*join_continuations(texts, documents), rule)


def _is_listed(block: Screened) -> np.ndarray:
    listed: np.ndarray = block.roles[block.opens] == Role.DIALOGUE
    return listed
