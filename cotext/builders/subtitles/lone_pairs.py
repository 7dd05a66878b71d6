"""Lone pairs and `_eos` lines belong to no film, so they are known by their text alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cotext.builders.splits.plan import TRAIN, HeldOut, SplitPlan, group_keys, text_key
from cotext.builders.subtitles.blocks import LinkBatch, Screened, SplitRows
from cotext.builders.subtitles.documents import Documents
from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.readers.subtitles.links import SIDES, Role
from cotext.normalizers.bulk import joined
from cotext.normalizers.fingerprints import fingerprints, is_among
from cotext.normalizers.versions import FILM_VERSIONS, MIN_SHARE
from cotext.release.columns import hashes_of

_NO_KEYS = np.empty(0, np.uint64)


def without_pairs_given_twice(blocks: Sequence[Screened]) -> list[Screened]:
    """Each `_eos` window stands for one of the lone pairs that equal its last pair."""

    def pairs(kind: object, role: Role) -> tuple[dict[int, np.ndarray], np.ndarray]:
        found, keys = {}, [_NO_KEYS]
        for number, each in enumerate(blocks):
            if kinds[number] == kind and (own := each.is_row & (each.roles == role)).any():
                links = each.block.read(*SIDES).filter(own)
                found[number] = own
                keys.append(hashes_of(joined(links["first"], "\t", links["second"])))
        return found, np.concatenate(keys)

    result, kinds = list(blocks), [(each.block.langs, each.block.source.split) for each in blocks]
    for kind in set(kinds):
        windows = np.sort(pairs(kind, Role.WINDOW)[1])
        if not len(windows):
            continue
        lone, keys = pairs(kind, Role.ALONE)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        earlier = np.arange(len(keys)) - np.searchsorted(keys, keys)
        covered = np.searchsorted(windows, keys, "right") - np.searchsorted(windows, keys)
        twice = np.empty(len(keys), bool)
        twice[order] = earlier < covered
        for number, own in lone.items():
            own[own], twice = np.split(twice, [own.sum()])
            result[number] = blocks[number].dropping(own, DropReason.ALSO_GIVEN_WITH_CONTEXT)
    return result


def lone_candidates(
    blocks: Sequence[Screened], plan: SplitPlan, pivot: str | None, has_films: bool
) -> list[str]:
    """The groups to draw from.

    Dev and test sets are there for their context, so beside films only earlier draws count.
    """
    if not plan.total or (has_films and all(text_key(group) is None for group in plan.kept)):
        return []
    keys = [found[_lone_rows(blocks[number])] for number, found in _keys_by_block(blocks, pivot)]
    groups = plan.lone_candidates(np.concatenate([_NO_KEYS, *keys]))
    return [group for group in groups if group in plan.kept or not has_films]


def take_drawn(
    blocks: Sequence[Screened], held_out: HeldOut, pivot: str | None
) -> tuple[list[Screened], list[SplitRows]]:
    """`blocks` less all but the first line that holds each drawn pair; and those first lines.

    Each pair of languages has a first line of its own.
    """
    names = {key: group for group in held_out if (key := text_key(group)) is not None}
    drawn = np.sort(np.array(list(names), np.uint64))
    waiting: dict[object, dict[int, str]] = defaultdict(names.copy)
    result, taken = list(blocks), []
    for number, keys in _keys_by_block(blocks, pivot) if names else ():
        each, is_drawn = blocks[number], is_among(keys, drawn)
        groups = {
            link: group
            for link in np.flatnonzero(is_drawn & _lone_rows(each)).tolist()
            if (group := waiting[each.block.langs].pop(int(keys[link]), None))
        }
        is_taken = np.isin(np.arange(len(keys)), list(groups))
        own_ids = each.block.read("group_id")["group_id"].filter(is_taken).to_pylist()
        renamed = dict(zip(own_ids, groups.values(), strict=True))
        splits = np.array([held_out[group] for group in groups.values()])
        rows = each.rows(TRAIN, is_taken, renamed)
        taken += [replace(rows[splits == split], split=split) for split in set(splits.tolist())]
        copies = _whole_lines(each, is_drawn) & ~_whole_lines(each, is_taken)
        result[number] = each.dropping(copies, DropReason.IN_A_HELD_OUT_SET)
    return result, taken


def without_drawn_text(
    blocks: Sequence[Screened], held_out: HeldOut, pivot: str | None, in_train: Iterable[np.ndarray]
) -> list[Screened]:
    """Drops the links of training films that have the text of a drawn lone pair."""
    drawn = np.sort(np.array([k for k in map(text_key, held_out) if k is not None], np.uint64))
    result = list(blocks)
    for number, (each, own) in enumerate(zip(blocks, in_train, strict=True) if len(drawn) else ()):
        if each.block.source.split == TRAIN and own.any():
            keys = _keys(each.block.read(*SIDES), each.block, pivot)
            result[number] = each.dropping(
                own & is_among(keys, drawn), DropReason.IN_A_HELD_OUT_SET
            )
    return result


def without_copies_of_films(
    blocks: Sequence[Screened], held_out: Sequence[SplitRows], pivot: str | None
) -> list[Screened]:
    """Drops the lines that are a held-out film, as in line files that came without their ids.

    They are if they hold most of its long pairs. Its short pairs, which any film may have, go only
    where they stand beside those.
    """
    result = list(blocks)
    if not any(_lone_rows(each).any() for each in blocks):
        return result
    films = [film for rows in held_out for film in _pairs_of_films(rows, pivot)]
    sought = np.unique(np.concatenate([_NO_KEYS, *(long for long, _ in films)]))
    if not len(sought):
        return result
    found = [keys[is_among(keys, sought)] for _, keys in _keys_by_block(blocks, pivot)]
    present = np.unique(np.concatenate(found))
    copied = [
        (long, every)
        for long, every in films
        if is_among(long, present).sum() >= max(FILM_VERSIONS.min_shared, MIN_SHARE * len(long))
    ]
    if not copied:
        return result
    long, every = (np.unique(np.concatenate(each)) for each in zip(*copied, strict=True))
    for number, keys in _keys_by_block(blocks, pivot):
        matches = is_among(keys, every)
        runs = np.cumsum(~matches)
        copies = _whole_lines(blocks[number], matches & np.isin(runs, runs[is_among(keys, long)]))
        result[number] = blocks[number].dropping(copies, DropReason.HELD_OUT_FILM)
    return result


def copies_of_given_lines(documents: Documents) -> np.ndarray:
    """Which documents are mostly lines that a dev or test source gives without naming films."""
    given: dict[str, list[np.ndarray]] = defaultdict(list)
    for each in documents.blocks:
        lone = each.is_row & (each.roles != Role.DIALOGUE)
        if each.block.source.split != TRAIN and lone.any():
            links = each.block.read(*SIDES).filter(lone)
            for lang, side in zip(each.block.langs, SIDES, strict=True):
                given[lang].append(fingerprints(links[side], FILM_VERSIONS.min_bytes).sentences)
    is_copy = np.zeros(len(documents), bool)
    for lang, keys in given.items():
        known, (shared, sizes) = np.unique(np.concatenate(keys)), np.zeros((2, len(documents)))
        for own in documents.sentence_keys(lang, np.arange(len(documents)), as_rows=True):
            shared += np.bincount(own.documents, is_among(own.keys, known), len(documents))
            sizes += np.bincount(own.documents, minlength=len(documents))
        is_copy |= shared >= np.maximum(FILM_VERSIONS.min_shared, MIN_SHARE * sizes)
    return is_copy


def _pairs_of_films(rows: SplitRows, pivot: str | None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each film, the keys of its long pairs, and of all."""
    links = rows.read("role", "own_id", *SIDES)
    links = links.filter(links["role"].to_numpy() == np.uint8(Role.DIALOGUE))
    if len(links):
        keys, is_long = _keys(links, rows.block, pivot), np.zeros(len(links), bool)
        texts = links[rows.block.column(pivot or rows.block.langs[0])]
        is_long[fingerprints(texts, FILM_VERSIONS.min_bytes).owners] = True
        starts = np.flatnonzero(np.diff(links["own_id"].dictionary_encode().indices)) + 1
        for own, long in zip(np.split(keys, starts), np.split(is_long, starts), strict=True):
            yield np.unique(own[long]), own


def _lone_rows(block: Screened) -> np.ndarray:
    is_training = block.block.source.split == TRAIN
    lone: np.ndarray = block.is_row & (block.roles != Role.DIALOGUE) & is_training
    return lone


def _keys_by_block(
    blocks: Sequence[Screened], pivot: str | None
) -> Iterator[tuple[int, np.ndarray]]:
    """The number of each block with lone training pairs, and the key of each of its links."""
    for number, each in enumerate(blocks):
        if _lone_rows(each).any():
            keys = _keys(each.block.read(*SIDES), each.block, pivot)
            yield number, np.where(each.roles == Role.DIALOGUE, 0, keys)


def _keys(links: pa.RecordBatch, block: LinkBatch, pivot: str | None) -> np.ndarray:
    first, second = block.langs
    return group_keys([fingerprints(links[side]).loose for side in SIDES], (first, second), pivot)


def _whole_lines(block: Screened, links: np.ndarray) -> np.ndarray:
    """`links`, and the other pairs of their `_eos` lines."""
    lines = np.cumsum(block.opens)
    return np.isin(lines, lines[links])
