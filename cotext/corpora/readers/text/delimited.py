"""The cells of TSV and CSV files, as corpora write them and as spreadsheets do."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.text.batches import Columns, filled_rows
from cotext.corpora.readers.text.text_lines import is_filled
from cotext.errors import CotextError
from cotext.normalizers.bulk import redo
from cotext.normalizers.languages import language_code

ROWS_TO_TELL_COLUMNS = 200
_ROWS_IN_A_PART = 1_000
_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma"}  # the rarest in text first
_EXCEL_HINT = re.compile(r'"?sep=([\t;,])"?')
_QUOTED = r'^"(?:[^"]|"")*"$'
_QUOTED_WITH_QUOTES = r'^"(?:[^"]*"")+[^"]*"$'
_NOT_A_NUMBER = r"[^\d.eE+-]"
# What makes each kind of writer quote a cell: Python's csv and LibreOffice, Excel in its locales,
# and R and others that quote all text.
_REASONS_TO_QUOTE = ('"', '[",]', '[";]', '[",;]', _NOT_A_NUMBER)


@dataclass(frozen=True, slots=True)
class _Dialect:
    separator: str
    title_lines: int  # above the table


def table_parts(file: InputFile) -> Iterator[Columns]:
    """The rows that are not blank, some thousands at a time. All must be as wide as the first."""
    dialect = _dialect(file)
    is_quoted = dialect.separator != "\t" or _is_spreadsheet(file, dialect)
    parts = _quoted_parts(file, dialect) if is_quoted else _plain_parts(file, dialect)
    return (part for part in map(filled_rows, parts) if len(part[0]))


def _dialect(file: InputFile) -> _Dialect:
    head = list(islice(file.lines(), ROWS_TO_TELL_COLUMNS))
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        return _Dialect(hint[1], 1)
    separator = "\t"
    if file.plain_name.suffix.lower() == ".csv":
        separator = max(_SEPARATORS, key=lambda each: _regular_rows(head, each))
    return _Dialect(separator, _title_lines(head, separator))


def _regular_rows(lines: Sequence[str], separator: str) -> float:
    """The share of rows that have the commonest number of cells, of those above one."""
    widths: list[int] = []
    with suppress(csv.Error):
        widths += map(len, filter(None, _csv_reader(iter(lines), separator, strict=False)))
    counts = Counter(width for width in widths if width > 1)
    return max(counts.values()) / len(widths) if counts else 0


def _title_lines(lines: Sequence[str], separator: str) -> int:
    """How many lines of one cell a spreadsheet has above its row of language codes."""
    for count, line in enumerate(lines):
        cells = [cell.strip('"') for cell in line.split(separator) if cell.strip('" ')]
        if len(cells) > 1:
            return count if sum(bool(language_code(cell)) for cell in cells) >= 2 else 0
    return 0


def _split_at_tabs(file: InputFile, dialect: _Dialect) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """The cells of each line that is not blank, and the numbers of those lines."""
    count = 0
    for lines in file.line_batches():
        numbers = np.arange(count + 1, (count := count + len(lines)) + 1)
        if (kept := is_filled(lines) & (numbers > dialect.title_lines)).any():
            yield pc.split_pattern(lines if kept.all() else lines.filter(kept), "\t"), numbers[kept]


def _is_spreadsheet(file: InputFile, dialect: _Dialect) -> bool:
    """Whether the quotation marks of a tab-separated file are quoting, rather than text.

    Corpora do not quote their cells, and may well open and close a sentence with a quotation mark.
    A spreadsheet quotes exactly those cells that need it, and only it breaks lines within a row.
    """
    reasons, has_quotes, width = set(_REASONS_TO_QUOTE), False, 0
    before = ""  # the line before this part
    for rows, _ in _split_at_tabs(file, dialect):
        widths = rows.value_lengths().to_numpy()
        width = width or widths[0]
        if (ragged := np.flatnonzero((widths != width) | (widths == 1))).size:
            near = rows[max(ragged[0] - 1, 0) : ragged[0] + 1].flatten().to_pylist()
            return any(cell.startswith('"') for cell in (*near, before))
        cells = rows.flatten()
        before = cells[-1].as_py()
        if before.count('"') % 2:  # it may go on in the next part
            cells = cells[:-1]
        quoted = pc.match_substring_regex(cells, _QUOTED)
        has_quotes |= bool(quoted.true_count)
        bare = cells.filter(pc.invert(quoted))
        inner = pc.utf8_slice_codeunits(cells.filter(quoted), 1, -1)
        reasons = {
            reason
            for reason in reasons
            if not pc.match_substring_regex(bare, reason).true_count
            and (reason == _NOT_A_NUMBER or not pc.match_substring_regex(inner, reason).false_count)
        }
        if not reasons:
            return False
    return has_quotes and not before.count('"') % 2


def _plain_parts(file: InputFile, dialect: _Dialect) -> Iterator[Columns]:
    width = 0
    for rows, numbers in _split_at_tabs(file, dialect):
        widths = rows.value_lengths().to_numpy()
        width = width or int(widths[0])
        if (ragged := np.flatnonzero((widths != width) | (widths == 1))).size:
            raise _ragged(file, dialect, numbers[ragged[0]], widths[ragged[0]], width)
        cells = rows.flatten()
        # Rows pasted in from a spreadsheet: no sentence doubles the marks inside its own.
        cells = redo(cells, cells, _QUOTED_WITH_QUOTES, lambda cell: cell[1:-1].replace('""', '"'))
        yield [cells.take(np.arange(column, len(cells), width)) for column in range(width)]


def _quoted_parts(file: InputFile, dialect: _Dialect) -> Iterator[Columns]:
    reader = _csv_reader(islice(file.lines(), dialect.title_lines, None), dialect.separator)

    def rows() -> Iterator[list[str]]:
        width, number = 0, dialect.title_lines + 1  # of the line on which the row starts
        try:
            for row in reader:
                if any(map(str.strip, row)):
                    width = width or len(row)
                    if len(row) != width or width == 1:
                        raise _ragged(file, dialect, number, len(row), width)
                    yield row
                number = dialect.title_lines + reader.line_num + 1
        except csv.Error as error:
            advice = "a cell that opens with a quotation mark must close with one"
            raise file.error(f"line {number} cannot be read ({error}): {advice}") from None

    remaining = rows()
    while part := list(islice(remaining, _ROWS_IN_A_PART)):
        yield [pa.array(column, pa.string()) for column in zip(*part, strict=True)]


def _csv_reader(lines: Iterator[str], separator: str, strict: bool = True) -> Any:
    # A stray carriage return would end its row.
    ended = (line.replace("\r", " ") + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, strict=strict, skipinitialspace=True)


def _ragged(file: InputFile, dialect: _Dialect, line: int, cells: int, width: int) -> CotextError:
    return file.error(
        f"line {line} has {cells} {_SEPARATORS[dialect.separator]}-separated field(s), "
        + (f"where the first has {width}" if width > 1 else "and a pair needs two")
    )
