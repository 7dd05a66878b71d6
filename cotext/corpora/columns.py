"""Tab-separated files: their rows, and which column holds which language."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from cotext.corpora.files import InputFile
from cotext.documents import Langs
from cotext.normalizers.languages import detect_language, language_code, language_name

ROWS_TO_TELL_COLUMNS = 200
# Corpora do not quote their fields, and may well open and close a sentence with a quotation
# mark. A doubled one inside, or marks around every field, gives a spreadsheet's quoting away.
_SPREADSHEET_QUOTING = re.compile(r'"(?:[^"]*"")+[^"]*"')
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_ROLES = {"source", "target", "src", "tgt", "trg", "translation", "text", "reference", "sentence"}


def rows_of(file: InputFile) -> Iterator[list[str]]:
    """The fields of each line that is not blank. All lines must have as many as the first."""
    lines = ((number, line) for number, line in enumerate(file.lines(), 1) if line.strip())
    head = list(islice(lines, ROWS_TO_TELL_COLUMNS))
    del head[: _title_lines([line for _, line in head])]
    cells = [cell for _, line in head for cell in line.split("\t") if cell and not cell.isdecimal()]
    all_quoted = all(map(_QUOTED.fullmatch, cells))
    width = 0
    for number, line in chain(head, lines):
        fields = line.split("\t")
        width = width or len(fields)
        if len(fields) != width or width == 1:
            raise file.error(
                f"line {number} has {len(fields)} tab-separated field(s), "
                + (f"where the first has {width}" if width > 1 else "and a pair needs two")
            )
        if all_quoted or '""' in line:
            quoted = _QUOTED if all_quoted else _SPREADSHEET_QUOTING
            fields = [f[1:-1].replace('""', '"') if quoted.fullmatch(f) else f for f in fields]
        yield fields


def _title_lines(lines: Sequence[str]) -> int:
    """How many lines of one cell a spreadsheet has above its row of language codes."""
    for count, line in enumerate(lines):
        if len(cells := [cell for cell in line.split("\t") if cell.strip()]) > 1:
            return count if sum(bool(language_code(cell)) for cell in cells) >= 2 else 0
    return 0


def is_header(row: Sequence[str], langs: Langs) -> bool:
    """Whether it labels both languages, or two columns such as `src` or `sentence2`."""
    roles = sum(bool(_ROLES.intersection(_label_words(cell))) for cell in row)
    return roles >= 2 or set(langs) <= set(_labelled_languages(row, langs))


def _labelled_languages(row: Sequence[str], langs: Langs) -> list[str | None]:
    names = {language_name(lang): lang for lang in langs}
    labels = ("_".join(w for w in _label_words(cell) if w not in _ROLES) for cell in row)
    return [names.get(label) or language_code(label) for label in labels]


def _label_words(cell: str) -> list[str]:
    """Those of `text_en`, `translation.fr` or `sentence1`; a sentence is one word that is none."""
    return re.split(r"(?<=\w)[_.](?=\w)|(?<=[a-z])[12]$", cell.strip().strip('"').lower())


def language_columns(
    file: InputFile, head: Sequence[list[str]], langs: Langs
) -> tuple[tuple[int, int], bool]:
    """The column of each language, and whether the first of the rows in `head` is a header.

    A header decides, then the text itself, then a name such as `corpus.en-fr.tsv`.
    """
    named = _labelled_languages(head[0], langs)
    if all(lang in named for lang in langs):
        return (named.index(langs[0]), named.index(langs[1])), True
    has_header = is_header(head[0], langs)
    found = [detect_language(" ".join(column)) for column in zip(*head, strict=True)]
    if len(found) == 2 and None in found:
        words = map(language_code, re.findall(r"[^\W\d_]+", file.plain_name.stem))
        in_name: list[str | None] = list(dict.fromkeys(word for word in words if word in langs))
        if len(known := [lang for lang in found if lang in langs]) == 1:
            found[found.index(None)] = langs[1 - langs.index(known[0] or "")]
        elif len(in_name) == 2:
            found = in_name
    if all(found.count(lang) == 1 for lang in langs):
        return (found.index(langs[0]), found.index(langs[1])), has_header
    raise file.error(
        f"cannot tell which columns are {langs[0]} and {langs[1]} (they read as "
        f"{', '.join(lang or 'unknown' for lang in found)}); add a header row of language codes"
    )
