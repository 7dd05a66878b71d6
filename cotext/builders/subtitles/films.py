"""Which documents are one film, by their ids or by their text, in whatever format they came."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from cotext.builders.splits.earlier import EarlierSplits
from cotext.builders.splits.groups import GroupMembers, group_documents
from cotext.builders.splits.plan import TRAIN, HeldOut
from cotext.builders.subtitles.documents import Documents, film_keys
from cotext.builders.subtitles.parse import CueFilm
from cotext.normalizers.versions import FILM_VERSIONS, SentenceKeys


@dataclass(frozen=True, slots=True)
class Films:
    """A film has the `group_id` of its longest document, or the one it was held out under."""

    renamed: Mapping[str, str]  # the film of each `group_id` that is not a film's own
    given: Mapping[str, int]  # for the films of dev and test sources, their highest precedence
    paired: Collection[str]  # those that have a document in two languages
    kept: HeldOut  # what an earlier release drew

    def of(self, group_id: str) -> str:
        return self.renamed.get(group_id, group_id)

    def is_held_out_of(self, split: str, group_id: str) -> bool:
        """Whether a source gives the film to a split that takes precedence over `split`."""
        return bool(self.given) and self.given.get(self.of(group_id), 0) > _precedence(split)


def find_films(
    pairs: Documents,
    cue_films: Sequence[CueFilm],
    monolingual: Documents,
    langs: Sequence[str],
    earlier: EarlierSplits,
) -> Films:
    """One language in common is enough, so another translation is the same film."""
    group_ids = pairs.group_ids + [film.id for film in cue_films] + monolingual.group_ids
    splits = pairs.splits + [film.source.split for film in cue_films] + monolingual.splits
    merits = np.append(pairs.kept, [min(film.lengths) for film in cue_films])
    numbers = np.arange(len(merits), len(group_ids))  # of the monolingual documents
    merits = np.pad(merits, (0, len(monolingual)), constant_values=-1)

    # Documents that differ only in links that are dropped would be copies in the release, so each
    # language is compared twice: whole, and as rows.
    views = {lang + end: (lang, bool(end)) for end in ("", " as rows") for lang in langs}

    def sentences(view: str) -> Iterator[SentenceKeys]:
        lang, as_rows = views[view]
        keys_of = SentenceKeys.of if as_rows else film_keys
        yield from pairs.sentence_keys(lang, np.arange(len(pairs)), as_rows)
        for number, each in enumerate(cue_films, len(pairs)):
            if lang in each.langs:
                texts = pa.array(each.read().sides[each.langs.index(lang)].sentences, pa.string())
                yield keys_of(texts, np.full(len(texts), number), FILM_VERSIONS)
        if not as_rows:
            yield from monolingual.sentence_keys(lang, numbers)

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
    paired = {group_ids[leader] for leader in groups.leaders[merits > 0].tolist()}
    return Films(renamed, given, paired, groups.kept)


def _precedence(split: str) -> int:
    return [TRAIN, "validation", "test"].index(split.partition(".")[0])
