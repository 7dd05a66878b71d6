"""The select stage: one version a film, splits by film, and what stays of the real context."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cotext.builders.sampling import seeded_hashes
from cotext.builders.splits.plan import DRAWN_SPLITS, TRAIN, HeldOut, SplitPlan
from cotext.builders.subtitles.blocks import Screened, SplitRows
from cotext.builders.subtitles.documents import Documents
from cotext.builders.subtitles.films import Films
from cotext.builders.subtitles.held_out import Sentences
from cotext.builders.subtitles.lone_pairs import (
    copies_of_given_lines,
    lone_candidates,
    take_drawn,
    without_copies_of_films,
    without_drawn_text,
    without_pairs_given_twice,
)
from cotext.builders.subtitles.versions import Verdicts, judge_documents
from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.readers.subtitles.links import CONTEXT_SIZE
from cotext.corpora.recipe import Subtitles

_SPLITS = [TRAIN, *DRAWN_SPLITS]


@dataclass(frozen=True, slots=True)
class Sifted:
    """Pairs, and which versions of their films stay, before dev and test are drawn."""

    documents: Documents
    verdicts: Verdicts


@dataclass(frozen=True, slots=True)
class SelectedLinks:
    """Rows, and why each link and each document that gave none was dropped."""

    rows: list[SplitRows]
    documents: Documents
    reasons: np.ndarray  # of the documents


def sift(
    blocks: Sequence[Screened], films: Films, plan: SplitPlan, corpus: Subtitles
) -> tuple[Sifted, list[list[str]]]:
    """Also returns, for each pair of languages, the groups that dev and test may be drawn from."""
    documents = Documents.of(without_pairs_given_twice(blocks))
    verdicts = judge_documents(documents, films)
    is_training = np.array([split == TRAIN for split in documents.splits], bool)
    is_copy = copies_of_given_lines(documents) & is_training & (verdicts.reasons == DropReason.KEPT)
    reasons = np.where(is_copy, DropReason.HELD_OUT_FILM, verdicts.reasons)
    verdicts = replace(verdicts, reasons=reasons, is_best=verdicts.is_best & ~is_copy)
    candidates: dict[tuple[str, ...], list[str]] = {langs: [] for langs in corpus.pairs}
    for number in np.flatnonzero(verdicts.is_best).tolist():
        if documents.splits[number] == TRAIN:
            candidates[documents.langs[number]].append(films.of(documents.group_ids[number]))
    for langs, groups in candidates.items():
        own = [each for each in documents.blocks if each.block.langs == langs]
        groups += lone_candidates(own, plan, corpus.pivot, has_films=bool(groups))
    return Sifted(documents, verdicts), list(candidates.values())


def select_pairs(
    sifted: Sifted, films: Films, held_out: HeldOut, corpus: Subtitles, seed: int
) -> SelectedLinks:
    groups, verdicts, pivot = sifted.documents.group_ids, sifted.verdicts, corpus.pivot
    drawn = np.array([_SPLITS.index(held_out.get(films.of(g), TRAIN)) for g in groups], np.int8)
    # Only one document of a drawn film is held out, so that more input never adds to a test set.
    is_rest = (drawn > 0) & ~verdicts.is_best & (verdicts.reasons == DropReason.KEPT)
    reasons = np.where(is_rest, DropReason.HELD_OUT_FILM, verdicts.reasons)
    documents = _with_surer_held_out_rows(sifted.documents.dropping(reasons), drawn, corpus)
    held = list(_held_out_rows(documents, films, drawn))
    blocks = without_drawn_text(documents.blocks, held_out, pivot, documents.spread(drawn == 0, 0))
    blocks, lone = take_drawn(without_copies_of_films(blocks, held, pivot), held_out, pivot)
    held += lone
    rows = []
    for langs in corpus.pairs:
        training = [
            each.rows(TRAIN, each.is_row, films.renamed).less(held)
            for each in blocks
            if each.block.source.split == TRAIN and each.block.langs == langs
        ]
        rows += _with_less_context(training, corpus, seed)
    return SelectedLinks(rows + held, replace(documents, blocks=blocks), reasons)


def select_windows(
    documents: Documents, films: Films, held_films: Collection[str], sentences: Sentences
) -> SelectedLinks:
    """A row for each sentence that ends a window in one language, clear of all that is held out."""
    reasons = judge_documents(documents, films, held_films).reasons
    rows, blocks = [], []
    for each in documents.dropping(reasons).blocks:
        if sentences:
            is_held = sentences.among(each.block.read("first")["first"])
            each = each.dropping(is_held, DropReason.IN_A_HELD_OUT_SET)
        is_whole = each.depths() == CONTEXT_SIZE
        rows.append(each.rows(TRAIN, is_whole, films.renamed))
        # Each sentence is counted as the window that it would end.
        blocks.append(each.dropping(~is_whole, DropReason.TOO_LITTLE_CONTEXT))
    return SelectedLinks(rows, replace(documents, blocks=blocks), reasons)


def _with_surer_held_out_rows(
    documents: Documents, drawn: np.ndarray, corpus: Subtitles
) -> Documents:
    """Links that came aligned have no score, and stay."""
    blocks = []
    for each, own in zip(documents.blocks, documents.spread(drawn, 0), strict=True):
        if (is_held := (own > 0) | (each.block.source.split != TRAIN)).any():
            scores = each.block.read("score")["score"].to_numpy(zero_copy_only=False)
            is_unsure = scores < np.float32(corpus.held_out_min_score)
            each = each.dropping(is_held & is_unsure, DropReason.LOW_SCORE)
        blocks.append(each)
    return replace(documents, blocks=blocks)


def _held_out_rows(documents: Documents, films: Films, drawn: np.ndarray) -> Iterator[SplitRows]:
    """Those of dev and test sources, which keep their own `group_id`s, and of drawn films."""
    for each, own in zip(documents.blocks, documents.spread(drawn, 0), strict=True):
        if (given := each.block.source.split) != TRAIN:
            yield each.rows(given, each.is_row, {})
        else:
            for number in np.unique(own[own > 0]):
                yield each.rows(_SPLITS[number], own == number, films.renamed)


def _with_less_context(training: list[SplitRows], corpus: Subtitles, seed: int) -> list[SplitRows]:
    if not corpus.short_contexts:
        training = [rows.without_context(rows.depths < CONTEXT_SIZE) for rows in training]
    allowed = round(corpus.context_share * sum(map(len, training)))
    if allowed >= sum(np.count_nonzero(rows.depths) for rows in training):
        return training
    hashes = []
    for rows in training:
        _, ids = rows.block.ids(rows[rows.depths > 0].read("own_id", "numbers"))
        hashes.append(seeded_hashes(ids, seed, "hide"))
    limit = np.partition(np.concatenate(hashes), allowed)[allowed]
    return [
        rows.without_context(np.flatnonzero(rows.depths)[own >= limit])
        for rows, own in zip(training, hashes, strict=True)
    ]
