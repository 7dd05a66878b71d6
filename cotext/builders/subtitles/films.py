"""Which documents are one film, by their ids or by their text, in whatever format they came."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cotext.builders.splits.earlier import EarlierSplits
from cotext.builders.splits.groups import GroupMembers, group_documents
from cotext.builders.splits.plan import TRAIN, HeldOut
from cotext.builders.subtitles.documents import Documents, film_keys
from cotext.builders.subtitles.parse import CueFilm
from cotext.corpora.readers.subtitles.links import SIDES
from cotext.documents import Langs
from cotext.normalizers.versions import FILM_VERSIONS, SentenceKeys


@dataclass(frozen=True, slots=True)
class Films:
    """A film has the `group_id` of its longest document, or the one it was held out under."""

    renamed: Mapping[str, str]  # the film of each `group_id` that is not a film's own
    given: Mapping[str, int]  # for the films of dev and test sources, their highest precedence
    kept: HeldOut  # what an earlier release drew

    def of(self, group_id: str) -> str:
        return self.renamed.get(group_id, group_id)

    def is_held_out_of(self, split: str, group_id: str) -> bool:
        """Whether a source gives the film to a split that takes precedence over `split`."""
        return bool(self.given) and self.given.get(self.of(group_id), 0) > _precedence(split)


def find_films(
    pairs: Documents,
    cue_films: Sequence[CueFilm],
    monolingual: Mapping[str, Documents],
    langs: Langs,
    earlier: EarlierSplits,
) -> Films:
    """One language in common is enough, so another translation is the same film."""
    group_ids = pairs.group_ids + [film.id for film in cue_films]
    splits = pairs.splits + [film.source.split for film in cue_films]
    merits = np.append(pairs.kept, [min(film.lengths) for film in cue_films])
    firsts = {}
    for lang, documents in monolingual.items():
        firsts[lang] = len(group_ids)
        group_ids += documents.group_ids
        splits += documents.splits
    merits = np.pad(merits, (0, len(group_ids) - len(merits)), constant_values=-1)

    # Documents that differ only in links that are dropped would be copies in the release, so each
    # language is compared twice: whole, and as rows.
    views = {lang + end: (lang, bool(end)) for end in ("", " as rows") for lang in langs}

    def sentences(view: str) -> Iterator[SentenceKeys]:
        lang, as_rows = views[view]
        side, keys_of = langs.index(lang), SentenceKeys.of if as_rows else film_keys
        yield from pairs.sentence_keys(SIDES[side], np.arange(len(pairs)), as_rows)
        for number, each in enumerate(cue_films, len(pairs)):
            texts = pa.array(each.read().sides[side].sentences, pa.string())
            yield keys_of(texts, np.full(len(texts), number), FILM_VERSIONS)
        if documents := monolingual.get(view):
            yield from documents.sentence_keys(SIDES[0], firsts[lang] + np.arange(len(documents)))

    own_groups = pa.array(group_ids, pa.string())
    expendable = np.array([split == TRAIN for split in splits], bool) & (merits >= 0)
    candidates = GroupMembers(
        own_groups, merits, sentences, expendable=expendable, keys_of=film_keys
    )
    groups = group_documents(candidates, list(views), FILM_VERSIONS, earlier)
    renamed: dict[str, str] = {}
    given: dict[str, int] = {}
    for own, leader, split in zip(group_ids, groups.leaders.tolist(), splits, strict=True):
        if (film := group_ids[leader]) != own:
            renamed[own] = film
        if split != TRAIN:
            given[film] = max(given.get(film, 0), _precedence(split))
    return Films(renamed, given, groups.kept)


def _precedence(split: str) -> int:
    return [TRAIN, "validation", "test"].index(split.partition(".")[0])
