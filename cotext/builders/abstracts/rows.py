"""Sections and beads to rows, and rows to what is wrong with them and the keys of their text."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts.tables import SIDES, STRUCTURE, PairRow, SentenceRow, schema_for
from cotext.builders.abstracts.texts import MAX_SENTENCE_CHARACTERS, Bitext
from cotext.builders.splits.plan import group_keys, pair_keys
from cotext.corpora.drop_reasons import DropReason
from cotext.documents import Bead, Langs, Section
from cotext.normalizers.bulk import are_placeholders, joined
from cotext.normalizers.fingerprints import Fingerprints, fingerprints
from cotext.normalizers.headings.parts import parts_of
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES, in_wrong_language
from cotext.release.columns import with_columns


def sentences_of(sections: Sequence[Section]) -> list[str]:
    return [sentence for section in sections for sentence in section.sentences]


def pair_rows(
    number: int, bitext: Bitext, beads: Sequence[Bead], langs: Langs, scored: bool = True
) -> Iterator[PairRow]:
    sides = list(map(sentences_of, bitext))
    spaces = ["" if lang in WRITTEN_WITHOUT_SPACES else " " for lang in langs]
    # English headings are the best known, and the scheme's own.
    leader = int(langs[1] == "en")
    paragraphs = [number for section in bitext[leader] for number in section.paragraphs]
    parts = parts_of(beads, bitext, leader)
    for position, (bead, part) in enumerate(zip(beads, parts, strict=True)):
        first = spaces[0].join([sides[0][index] for index in bead.src])
        second = spaces[1].join([sides[1][index] for index in bead.tgt])
        place: tuple[Any, ...] = ()
        if part:
            place = part.tag, part.origin, part.number, *part.headings
        if part and part.tag != "US":
            paragraph = paragraphs[(bead.tgt if leader else bead.src)[0]] if paragraphs else None
            place += (part.division, *part.heading_paths, paragraph)
        score = bead.score if scored else None
        yield PairRow(number, position, bead.numbers, first, second, bead.shape, score, *place)


def line_pairs(
    numbers: np.ndarray, positions: np.ndarray, texts: Sequence[pa.Array]
) -> pa.RecordBatch:
    """The `PairRow`s of lines that came aligned and have no sections."""
    places, indices = np.unique(positions, return_inverse=True)
    columns = {
        "number": numbers,
        "position": positions,
        "numbers": joined(places, "-", places).take(indices),
        **dict(zip(SIDES, texts, strict=True)),
    }
    constants = {"bead": "1-1", "section": "US", "section_origin": "none", "part": 0}
    schema = pa.schema(field for field in schema_for(PairRow) if field.name not in STRUCTURE)
    for field in (field for field in schema if field.name not in columns):
        columns[field.name] = pa.repeat(
            pa.scalar(constants.get(field.name), field.type), len(numbers)
        )
    return pa.record_batch(columns, schema=schema)


def sentence_rows(number: int, sections: Sequence[Section], start: int) -> Iterator[SentenceRow]:
    positions = count(start)
    for part, each in enumerate(sections):
        section = each.tag, each.origin, part, each.heading, each.division, each.heading_path
        for text, paragraph in zip(each.sentences, each.paragraphs, strict=True):
            yield SentenceRow(number, next(positions), text, *section, paragraph)


def screened_pairs(pairs: pa.RecordBatch, langs: Langs, pivot: str | None = None) -> pa.RecordBatch:
    """`pairs` with the `reason` to drop each, and its keys."""
    first, second = (fingerprints(pairs[side]) for side in SIDES)
    one, other = (_reasons(pairs[side], lang) for side, lang in zip(SIDES, langs, strict=True))
    reasons = np.where(one, one, other)
    reasons[(first.loose == second.loose) & (reasons != DropReason.PLACEHOLDER)] = (
        DropReason.UNTRANSLATED
    )
    for side in SIDES:
        reasons[pc.binary_length(pairs[side]).to_numpy() == 0] = DropReason.UNALIGNED
    return with_columns(
        pairs,
        reason=reasons,
        duplicate_key=pair_keys(first.strict, second.strict),
        group_key=group_keys([first.loose, second.loose], langs, pivot),
        overlap_keys=_overlap_keys([first, second]),
    )


def screened_sentences(sentences: pa.RecordBatch, lang: str) -> pa.RecordBatch:
    keys = fingerprints(sentences["text"])
    return with_columns(
        sentences,
        reason=_reasons(sentences["text"], lang),
        duplicate_key=keys.strict,
        overlap_keys=_overlap_keys([keys]),
    )


def lists_by_owner(values: np.ndarray, owners: np.ndarray, count: int) -> pa.ListArray:
    offsets = np.append(0, np.cumsum(np.bincount(owners, minlength=count))).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, values[np.argsort(owners, kind="stable")])


def _overlap_keys(sides: Sequence[Fingerprints]) -> pa.ListArray:
    keys, owners = map(np.concatenate, zip(*(side.overlap_keys for side in sides), strict=True))
    return lists_by_owner(keys, owners, len(sides[0].loose))


def _reasons(texts: pa.Array, lang: str) -> np.ndarray:
    overlong = pc.binary_length(texts).to_numpy() > MAX_SENTENCE_CHARACTERS
    overlong[overlong] = pc.utf8_length(texts.filter(overlong)).to_numpy() > MAX_SENTENCE_CHARACTERS
    damaged = pc.match_substring_regex(texts, "\N{REPLACEMENT CHARACTER}")
    conditions = {
        DropReason.OVERLONG_SENTENCE: overlong,
        DropReason.DAMAGED_TEXT: damaged.to_numpy(zero_copy_only=False),
        DropReason.PLACEHOLDER: are_placeholders(texts),
        DropReason.WRONG_LANGUAGE: in_wrong_language(texts, lang),
    }
    return np.select(list(conditions.values()), list(conditions)).astype(np.uint8)
