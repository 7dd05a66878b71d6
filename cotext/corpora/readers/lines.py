"""Line-parallel text: plain, or in sections as Abdul Rauf and Yvon released theirs.

In their files a blank line ends a section, whose first line is its heading. A file of ids
(`NAME_id.en`) may give each line's document, and each line may open with its section's tag.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, repeat, zip_longest

from cotext.corpora.files import InputFile
from cotext.corpora.line_files import by_stem, filled_lines, parallel_lines
from cotext.corpora.pieces import Files
from cotext.corpora.readers.jats import SCIELO_PID
from cotext.documents import Article, Block, Division, Langs, ParallelDocument, Passage

_TAG = re.compile(r"<(H1|INT|OBJ|MaM|RES|CON|ABS|US|OBS|DIS)> ?")
_HEADING = re.compile(r"(\S+ ){0,9}\S*[^\s.?!。]")
_PMID_OR_SCIELO_PID = re.compile(rf"\d{{7,}}|{SCIELO_PID.pattern}")
_LINES_TO_TELL_SECTIONS = 400


@dataclass(frozen=True, slots=True)
class _Section:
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


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[ParallelDocument | Article]:
    stems = by_stem(files, langs)
    stem = min(stems, key=len)
    texts, ids = stems[stem], stems.get(f"{stem}_id", {})
    stem = files[0].as_id(stem)
    if len(texts) == 1:
        ((lang, file),) = texts.items()
        if not monolingual:
            raise file.error(
                f"has no {langs[1 - langs.index(lang)]} file of the same name beside it; "
                "for text in one language, set monolingual = true on the recipe's source"
            )
        return _monolingual(file, stem, lang)
    pair = [texts[lang] for lang in langs]
    directions = {f"{one}2{other}": one for one, other in (langs, langs[::-1])}
    original = next((lang for name, lang in directions.items() if name in stem.lower()), None)
    if _has_sections(pair[0]):
        documents = _sectioned(pair, ids.get(langs[0]))
    else:
        documents = _plain(pair, next(iter(ids.values()), None), langs)
    return (
        ParallelDocument(f"{stem}/{own_id}", _group(stem, own_id), blocks, original)
        for own_id, blocks in documents
    )


def _group(stem: str, own_id: str) -> str:
    """Ids such as `doc7` start again in each file."""
    return own_id if _PMID_OR_SCIELO_PID.fullmatch(own_id) else f"{stem}/{own_id}"


def _monolingual(file: InputFile, stem: str, lang: str) -> Iterator[Article]:
    for number, line in enumerate(filter(str.strip, file.lines()), 1):
        own_id = f"{stem}/{number}"
        yield Article(own_id, own_id, {}, {lang: [Division([Passage(line)])]})


def _plain(
    pair: list[InputFile], ids: InputFile | None, langs: Langs
) -> Iterator[tuple[str, list[Block]]]:
    """Without ids nothing says where a document ends, so each line is one."""
    rows = filled_lines([*pair, ids] if ids else pair, langs)
    if not ids:
        for number, (first, second) in enumerate(rows, 1):
            yield f"line{number}", [Block(([first], [second]))]
    for own_id, document in groupby(rows, key=lambda row: row[2].strip()):
        firsts, seconds, _ = zip(*document, strict=True)
        yield own_id, [Block((firsts, seconds))]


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


def _sectioned(pair: list[InputFile], ids: InputFile | None) -> Iterator[tuple[str, list[Block]]]:
    # Sections are paired rather than lines, so that one line too many spoils only its own section.
    blocks: list[Block] = []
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
            Block((first.lines, second.lines), (first.heading, second.heading), first.tag)
        )
    if blocks:
        yield own_id, blocks


def _sections(file: InputFile, ids: InputFile | None) -> Iterator[_Section]:
    rows = parallel_lines([file, ids]) if ids else zip(file.lines(), repeat(""))
    blank_lines = 0
    for filled, group in groupby(rows, key=lambda row: bool(row[0].strip())):
        run = list(group)
        if not filled:
            blank_lines = len(run)
            continue
        tag = _TAG.match(run[0][0])
        heading, *lines = (line[m.end() :] if (m := _TAG.match(line)) else line for line, _ in run)
        opens_document = blank_lines > 1 or heading.strip() == "Title"
        yield _Section(heading, lines, tag[1] if tag else None, run[0][1].strip(), opens_document)
