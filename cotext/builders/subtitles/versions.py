"""Keeps one version of each film, in one split."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from cotext.builders.subtitles.documents import Documents
from cotext.builders.subtitles.films import Films
from cotext.corpora.drop_reasons import DropReason
from cotext.normalizers.versions import MIN_SHARE


@dataclass(frozen=True, slots=True)
class Verdicts:
    """For each document."""

    reasons: np.ndarray  # its `DropReason`
    is_best: np.ndarray  # of its film, in its languages and split


def judge_documents(documents: Documents, films: Films, held_out: Collection[str] = ()) -> Verdicts:
    """`held_out` are films to drop from every split. Each pair of languages keeps a version."""
    reasons = np.zeros(len(documents), np.uint8)
    seen: set[tuple[object, ...]] = set()
    versions: dict[tuple[object, ...], list[int]] = defaultdict(list)  # best first
    for document in np.argsort(-documents.kept, kind="stable").tolist():
        group, split = documents.group_ids[document], documents.splits[document]
        langs, film = documents.langs[document], films.of(group)
        name = documents.sources[document], langs, split, group
        if not documents.kept[document]:
            reasons[document] = DropReason.NOTHING_KEPT
        elif name in seen:
            reasons[document] = DropReason.ANOTHER_VERSION
        elif films.is_held_out_of(split, group) or film in held_out:
            reasons[document] = DropReason.HELD_OUT_FILM
        else:
            rivals = versions[film, langs, split]
            goes_first = (
                rivals and group == film and _holds_its_place(documents, document, rivals[0])
            )
            rivals.insert(0 if goes_first else len(rivals), document)
        seen.add(name)
    rivalries = [rivals for rivals in versions.values() if len(rivals) > 1]
    reasons[list(_repeated(documents, rivalries))] = DropReason.ANOTHER_VERSION
    is_best = np.zeros(len(documents), bool)
    is_best[[rivals[0] for rivals in versions.values()]] = True
    return Verdicts(reasons, is_best)


def _holds_its_place(documents: Documents, named: int, rival: int) -> bool:
    """Whether the document that a film is named after goes before one with more rows.

    It does, so that a new copy leaves a test set as it was, unless most of it could not be aligned
    and the rival has over twice its rows.
    """
    is_other = documents.group_ids[named] != documents.group_ids[rival]
    enough = min(documents.lengths[named], documents.kept[rival]) / 2
    return bool(is_other and documents.kept[named] >= enough)


def _repeated(documents: Documents, rivalries: Sequence[list[int]]) -> Iterator[int]:
    """The rivals whose whole text or whose rows, in either language, are mostly in earlier ones.

    Being one film is not enough: two halves are, through the whole, and share no line.
    """
    numbers = np.full(len(documents), -1)
    for rivals in rivalries:
        numbers[rivals] = rivals
    views = list(product({lang for langs in set(documents.langs) for lang in langs}, (False, True)))
    keys: list[dict[int, np.ndarray]] = [{} for _ in views]
    for by_document, (lang, as_rows) in zip(keys, views, strict=True):
        for found in documents.sentence_keys(lang, numbers, as_rows):
            present, starts = np.unique(found.documents, return_index=True)
            by_document.update(zip(present.tolist(), np.split(found.keys, starts)[1:], strict=True))
    for rivals in rivalries:
        kept: list[set[int]] = [set() for _ in views]
        for document in rivals:
            own = [set(side[document].tolist()) if document in side else set() for side in keys]
            sides = list(zip(own, kept, strict=True))
            if any(len(new & old) > MIN_SHARE * len(new) for new, old in sides):
                yield document
            else:
                for new, old in sides:
                    old |= new
