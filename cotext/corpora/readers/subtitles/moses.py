"""Line-parallel text: OPUS's Moses files with their `.ids`, `_eos` windows, or plain pairs."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.subtitles.aligned_lines import (
    PlainText,
    line_links,
    lone_pairs,
    with_sides,
)
from cotext.corpora.readers.subtitles.links import CONTEXT_SIZE, Found, Links, Role, links_of
from cotext.corpora.readers.subtitles.opus_files import document_name, film_id, film_metadata
from cotext.corpora.readers.subtitles.sentence_numbers import SentenceRanges, numbering
from cotext.corpora.readers.text.batches import Columns, whole_documents
from cotext.corpora.readers.text.line_files import aligned_batches, by_stem, has_pair, id_names
from cotext.documents import Langs
from cotext.examples import SEPARATOR
from cotext.normalizers.bulk import joined
from cotext.normalizers.windows import split_window

__all__ = ["claim", "has_pair", "id_names", "read"]
_IDS = ".ids"
_IDS_FIELDS = "two documents' paths and their sentence numbers, separated by tabs"


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    ids = {
        str(file.plain_name.with_suffix("")): file
        for file in files
        if file.plain_name.suffix.lower() == _IDS
    }
    for stem, texts in by_stem(files, langs).items():
        yield (*texts.values(), *([ids[stem]] if stem in ids else []))


def read(files: Files, langs: Langs, monolingual: Sequence[str]) -> Iterator[Found]:
    (texts,) = by_stem(files, langs).values()
    if absent := [lang for lang in langs if lang not in texts]:
        raise files[0].error(f"has no {absent[0]} file of the same name beside it")
    pair = [texts[lang] for lang in langs]
    cleaners = [PlainText(lang) for lang in langs]
    batches = aligned_batches([*pair, *files[2:]], langs)
    if files[2:]:
        yield from _films(files[2], batches, cleaners, langs, monolingual)
        return
    (name,), count = id_names(files, langs), 0
    for sides in batches:
        if any(pc.match_substring_regex(side, str(SEPARATOR)).true_count for side in sides):
            yield Links(_windows(sides, cleaners, name, count))
        else:
            plain = [clean(side) for clean, side in zip(cleaners, sides, strict=True)]
            yield Links(lone_pairs(plain, name, count))
        count += len(sides[0])


def _films(
    ids: InputFile,
    batches: Iterator[Columns],
    cleaners: list[PlainText],
    langs: Langs,
    monolingual: Sequence[str],
) -> Iterator[Found]:
    def with_fields(batch: Columns) -> Columns:
        split = pc.split_pattern(batch[2], "\t")
        if pc.min(split.value_lengths()).as_py() < 4:
            raise ids.error(f"each line must have {_IDS_FIELDS}")
        fields = [pc.list_element(split, number) for number in range(4)]
        return [*batch[:2], *fields[2:], joined(fields[0], " ", fields[1])]

    for batch in whole_documents(ids, map(with_fields, batches)):
        (first, second, *listed), documents = batch.columns, batch.numbers
        films = []
        for both in batch.ids.to_pylist():
            names = [name for path in both.split(" ") if (name := document_name(path))]
            if sorted(name.lang for name in names) != list(langs):
                raise ids.error(f"{both} are not OPUS documents in {' and '.join(langs)}")
            films.append(names)
        step = 1 if films[0][0].lang == langs[0] else -1
        try:
            spans = [SentenceRanges.of(numbers) for numbers in listed[::step]]
        except pa.ArrowInvalid:
            raise ids.error(f"each line must have {_IDS_FIELDS}") from None
        table = links_of(
            cleaners[0](first),
            cleaners[1](second),
            own_id=pa.array(film_id(*names[::step]) for names in films).take(documents),
            group_id=pa.array(names[::step][0].film for names in films).take(documents),
            **numbering(spans[0], spans[1], documents),
        )
        yield from with_sides(table, langs, monolingual)
        yield from (film_metadata(names[::step][0], {}) for names in films)


def _windows(sides: Columns, cleaners: list[PlainText], name: str, before: int) -> pa.Table:
    """Each line is a document whose last pair is its one row."""
    firsts, seconds, unequal = [], [], []
    for first_line, second_line in zip(*(side.to_pylist() for side in sides), strict=True):
        first, second = split_window(first_line), split_window(second_line)
        unequal.append(len(first) != len(second))
        kept = 1 if unequal[-1] else CONTEXT_SIZE + 1
        firsts.append(first[-kept:])
        seconds.append(second[-kept:])
    sizes = np.array(list(map(len, firsts)))
    lines = np.repeat(np.arange(len(sizes)), sizes)
    positions = np.arange(len(lines)) - (np.cumsum(sizes) - sizes)[lines]
    roles = np.where(sizes > 1, Role.WINDOW, Role.ALONE)[lines]
    ids = joined(f"{name}/", lines + before + 1)
    return line_links(
        [
            clean(pa.array(chain(*texts), pa.string()))
            for clean, texts in zip(cleaners, (firsts, seconds), strict=True)
        ],
        positions,
        own_id=ids,
        group_id=ids,
        opens=positions == 0,
        role=np.where(positions == sizes[lines] - 1, roles, Role.CONTEXT),
        reason=np.where(unequal, DropReason.UNEQUAL_WINDOWS, DropReason.KEPT)[lines],
    )
