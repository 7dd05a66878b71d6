"""Keeps one version of each film, in one split."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from cotext.builders.subtitles.documents import Documents
from cotext.builders.subtitles.films import Films
from cotext.corpora.links import DropReason
from cotext.normalizers.versions import MIN_SHARE

# Another document needs this many times the rows of the one that a film is named after to replace
# it, so that a new copy of a held-out film leaves the test set as it was.
_HEAD_START = 2


def judge_documents(
    documents: Documents, films: Films, columns: Sequence[str], held_out: Collection[str] = ()
) -> np.ndarray:
    """The `DropReason` of each document. `held_out` are films to drop from every split."""
    reasons = np.zeros(len(documents), np.uint8)
    named = [films.of(group) == group for group in documents.group_ids]
    seen: set[tuple[str, str, str]] = set()
    versions: dict[tuple[str, str], list[int]] = defaultdict(list)  # by film and split, best first
    merits = documents.kept * np.where(named, _HEAD_START, 1)
    for document in np.argsort(-merits, kind="stable").tolist():
        group, split = documents.group_ids[document], documents.splits[document]
        if not documents.kept[document]:
            reasons[document] = DropReason.NOTHING_KEPT
        elif (name := (documents.sources[document], split, group)) in seen:
            reasons[document] = DropReason.ANOTHER_VERSION
        elif films.is_held_out_of(split, group) or films.of(group) in held_out:
            seen.add(name)
            reasons[document] = DropReason.HELD_OUT_FILM
        else:
            seen.add(name)
            versions[films.of(group), split].append(document)
    rivalries = [rivals for rivals in versions.values() if len(rivals) > 1]
    reasons[list(_repeated(documents, rivalries, columns))] = DropReason.ANOTHER_VERSION
    return reasons


def _repeated(
    documents: Documents, rivalries: Sequence[list[int]], columns: Sequence[str]
) -> Iterator[int]:
    """The rivals whose text, in any of `columns`, is mostly in earlier ones that stay.

    Being one film is not enough: two halves are, through the whole, and share no line.
    """
    numbers = np.full(len(documents), -1)
    for rivals in rivalries:
        numbers[rivals] = rivals
    keys: list[dict[int, np.ndarray]] = [{} for _ in columns]
    for by_document, column in zip(keys, columns, strict=True):
        for found in documents.sentence_keys(column, numbers):
            present, starts = np.unique(found.documents, return_index=True)
            by_document.update(zip(present.tolist(), np.split(found.keys, starts)[1:], strict=True))
    for rivals in rivalries:
        kept: list[set[int]] = [set() for _ in columns]
        for document in rivals:
            own = [set(side[document].tolist()) if document in side else set() for side in keys]
            sides = list(zip(own, kept, strict=True))
            if any(len(new & old) > MIN_SHARE * len(new) for new, old in sides):
                yield document
            else:
                for new, old in sides:
                    old |= new
