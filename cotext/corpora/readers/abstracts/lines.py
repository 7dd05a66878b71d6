"""Line-parallel text: plain, or in sections as Abdul Rauf and Yvon released theirs.

In their files a blank line ends a section, whose first line is its heading. A file of ids
(`NAME_id.en`) may give each line's document, and each line may open with its section's tag.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, repeat, zip_longest

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import require_language
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.parallel_lines import document_lines, group_id, lone_lines
from cotext.corpora.readers.text.batches import whole_documents
from cotext.corpora.readers.text.line_files import aligned_batches, by_stem, id_names, side_by_side
from cotext.documents import (
    AlignedSection,
    Article,
    Division,
    Langs,
    ParallelDocument,
    Passage,
    Record,
)

__all__ = ["claim", "has_pair", "id_names", "read"]
_TAG = re.compile(r"<(H1|INT|OBJ|MaM|RES|CON|ABS|US|OBS|DIS)> ?")
_HEADING = re.compile(r"(\S+ ){0,9}\S*[^\s.?!。]")
_LINES_TO_TELL_SECTIONS = 400


@dataclass(frozen=True, slots=True)
class _LineRun:
    """The lines of one language between blank lines."""

    heading: str
    lines: list[str]
    tag: str | None
    document: str | None
    opens_document: bool


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    stems = by_stem(files, langs)
    for stem, texts in stems.items():
        if not (stem.endswith("_id") and stem.removesuffix("_id") in stems):
            yield (*texts.values(), *stems.get(f"{stem}_id", {}).values())


def has_pair(files: Files, langs: Langs) -> bool:
    stems = by_stem(files, langs)
    return bool(stems) and len(stems[min(stems, key=len)]) == 2


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[Record]:
    stems = by_stem(files, langs)
    stem = min(stems, key=len)
    texts, ids = stems[stem], stems.get(f"{stem}_id", {})
    (name,) = id_names(files, langs)
    if len(texts) == 1:
        ((lang, file),) = texts.items()
        if not monolingual:
            raise file.error(
                f"has no {langs[1 - langs.index(lang)]} file of the same name beside it; "
                "for text in one language, set monolingual = true on the recipe's source"
            )
        return _monolingual(file, name, lang)
    pair = [texts[lang] for lang in langs]
    directions = {f"{one}2{other}": one for one, other in (langs, langs[::-1])}
    original = next((lang for mark, lang in directions.items() if mark in name.lower()), None)
    if _has_sections(pair[0]):
        for lang, file in texts.items():
            _require_language(file, lang)
        return (
            ParallelDocument(f"{name}/{own_id}", group_id(name, own_id), blocks, original)
            for own_id, blocks in _sectioned(pair, ids.get(langs[0]))
        )
    if not ids:  # nothing says where a document ends, so each line is one
        return lone_lines(aligned_batches(pair, langs), f"{name}/line", original)
    ids_file = next(iter(ids.values()))
    batches = whole_documents(ids_file, aligned_batches([*pair, ids_file], langs))
    return (document_lines(batch, name, original) for batch in batches)


def _require_language(file: InputFile, lang: str) -> None:
    for lines in islice(file.line_batches(), 1):
        require_language(file, lines, lang)


def _monolingual(file: InputFile, name: str, lang: str) -> Iterator[Article]:
    _require_language(file, lang)
    for number, line in enumerate(filter(str.strip, file.lines()), 1):
        own_id = f"{name}/{number}"
        yield Article(own_id, own_id, {}, {lang: [Division([Passage(line)])]})


def _has_sections(file: InputFile) -> bool:
    """Whether blank lines cut the file into runs that nearly all open with a heading."""
    head = [_TAG.sub("", line, 1).strip() for line in islice(file.lines(), _LINES_TO_TELL_SECTIONS)]
    runs = [list(run) for filled, run in groupby(head, key=bool) if filled]
    headed = sum(len(run) > 1 and bool(_HEADING.fullmatch(run[0])) for run in runs)
    # Titles, list items and speech may lack a full stop too, but do not recur as headings do.
    openers = [run[0].lower() for run in runs]
    recurs = len(set(openers)) <= len(openers) * 0.75
    usual = {"title", "abstract", "methods", "results", "conclusion", "conclusions"}
    is_whole = len(runs) > 1 or len(head) < _LINES_TO_TELL_SECTIONS // 10
    return (
        is_whole
        and headed >= 0.8 * len(runs)
        and (recurs or bool(usual & set(openers)))
        and headed > 0
    )


def _sectioned(
    pair: list[InputFile], ids: InputFile | None
) -> Iterator[tuple[str, list[AlignedSection]]]:
    # Sections are paired rather than lines, so that one line too many spoils only its own section.
    blocks: list[AlignedSection] = []
    own_id, count = "", 0
    for first, second in zip_longest(_sections(pair[0], ids), _sections(pair[1], None)):
        if first is None or second is None:
            sizes = [sum(1 for _ in _sections(file, None)) for file in pair]
            raise pair[0].error(f"has {sizes[0]:,} sections, but {pair[1]} has {sizes[1]:,}")
        if not blocks or (first.document != own_id if ids else first.opens_document):
            if blocks:
                yield own_id, blocks
            count += 1
            own_id, blocks = first.document or f"doc{count}", []
        blocks.append(
            AlignedSection((first.lines, second.lines), (first.heading, second.heading), first.tag)
        )
    if blocks:
        yield own_id, blocks


def _sections(file: InputFile, ids: InputFile | None) -> Iterator[_LineRun]:
    rows: Iterator[tuple[str, ...]] = zip(file.lines(), repeat(""))
    if ids:
        parts = ([column.to_pylist() for column in part] for part in side_by_side([file, ids]))
        rows = (row for part in parts for row in zip(*part, strict=True))
    blank_lines = 0
    for filled, group in groupby(rows, key=lambda row: bool(row[0].strip())):
        run = list(group)
        if not filled:
            blank_lines = len(run)
            continue
        tag = _TAG.match(run[0][0])
        heading, *lines = (line[m.end() :] if (m := _TAG.match(line)) else line for line, _ in run)
        opens_document = blank_lines > 1 or heading.strip() == "Title"
        yield _LineRun(heading, lines, tag[1] if tag else None, run[0][1].strip(), opens_document)
