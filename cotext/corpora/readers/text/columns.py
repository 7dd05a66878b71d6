"""Tables of sentence pairs: which column holds each language, the document and the index."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import chosen_label, in_languages
from cotext.corpora.readers.text.batches import (
    Columns,
    DocumentRuns,
    in_batches,
    rows_between,
    whole_documents,
)
from cotext.corpora.readers.text.delimited import ROWS_TO_TELL_COLUMNS, table_parts
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.normalizers.languages import detect_language, language_code, language_name

_ROLES = {"source", "target", "src", "tgt", "trg", "translation", "text", "reference", "sentence"}
_DOCUMENT_LABEL = re.compile(r"(doc|document|film|movie|episode|article|talk)([ _-]?id)?|pmid|doi")
_INDEX_LABELS = {"index", "idx", "position", "line", "number"}
# These repeat from line to line, as a document's id does.
_OTHER_LABELS = {"category", "corpus", "domain", "label", "score", "source", "speaker", "split"}
_SCORE = re.compile(r"-?\d\.\d+")
_STEPS_TO_TELL = 20


class UnknownColumnsError(CotextError):
    """The table may hold something else than sentence pairs."""


@dataclass(frozen=True, slots=True)
class ColumnLayout:
    texts: tuple[int, int]
    document: int | None
    index: int | None
    has_header: bool
    is_certain: bool  # both languages are named or recognised, and neither is inferred


class PairTable:
    """A TSV or CSV file, to be read once."""

    def __init__(self, file: InputFile, langs: Langs) -> None:
        self._file, self._langs = file, langs
        self._parts = table_parts(file)
        self.layout = ColumnLayout((0, 1), None, None, has_header=False, is_certain=False)
        if first := next(self._parts, None):
            head = [column.to_pylist() for column in rows_between(first, 0, ROWS_TO_TELL_COLUMNS)]
            self.layout = _layout(file, head, langs)
            self._parts = chain([rows_between(first, int(self.layout.has_header))], self._parts)

    def batches(self) -> Iterator[Columns]:
        """The two languages; then the index and the document, if the table has them."""
        columns = *self.layout.texts, self.layout.index, self.layout.document
        parts = ([part[n] for n in columns if n is not None] for part in self._parts)
        return in_languages(in_batches(parts), [self._file] * 2, self._langs)

    def documents(self) -> Iterator[tuple[DocumentRuns, np.ndarray]]:
        """With the position of each line in its document."""
        for number, batch in enumerate(whole_documents(self._file, self.batches())):
            opens = batch.opens
            if self.layout.index is None:
                yield batch, np.arange(len(opens)) - np.flatnonzero(opens)[batch.numbers]
                continue
            positions = _positions(self._file, batch.columns[2])
            steps = np.diff(positions)
            if (backwards := np.flatnonzero((steps <= 0) & ~opens[1:])).size:
                document = batch.ids[batch.numbers[backwards[0]]].as_py()
                raise self._file.error(
                    f"index {positions[backwards[0] + 1]} of document {document!r} "
                    "is repeated or out of order"
                )
            if not number:
                _require_neighbours(self._file, steps[~opens[1:]])
            yield batch, positions


def has_pair(files: Sequence[InputFile], langs: Langs) -> bool:
    """Whether a table has a column for each of `langs`, by its header or by its text."""
    try:
        return PairTable(files[0], langs).layout.is_certain
    except CotextError:
        return False  # if it has no other pair either, reading it will name the cause


def is_header(row: Sequence[str], langs: Langs) -> bool:
    """Whether it labels both languages, or two columns such as `src` or `sentence2`."""
    roles = sum(bool(_ROLES.intersection(_label_words(cell))) for cell in row)
    return roles >= 2 or set(langs) <= set(map(language_code, _language_labels(row, langs)))


def header_languages(file: InputFile, langs: Langs) -> list[str | None]:
    """If the first line labels both of `langs`, the label to read for each, such as `zh-CN`."""
    labels = _language_labels(re.split("[\t,;]", next(file.lines(), "")), langs)
    if not set(langs) <= set(map(language_code, labels)):
        return []
    return [chosen_label(file, labels, lang) for lang in langs]


def _layout(file: InputFile, head: list[list[str]], langs: Langs) -> ColumnLayout:
    """`head` holds the first cells of each column."""
    # A spreadsheet saves the empty columns that once held something.
    filled = [number for number, column in enumerate(head) if "".join(column).strip()]
    labels = {number: head[number][0].strip().strip('"').lower() for number in filled}
    document = next((n for n in filled if _DOCUMENT_LABEL.fullmatch(labels[n])), None)
    index = next((n for n in filled if labels[n] in _INDEX_LABELS), None)
    has_header = (
        document is not None and len(filled) > 2 and head[document][0] not in head[document][1:]
    )
    if not has_header:
        keys = head[filled[0]]
        is_key = labels[filled[0]] not in _OTHER_LABELS and not all(map(_SCORE.fullmatch, keys))
        numbers = head[filled[1]] if len(filled) == 4 else [""]
        numbered = is_key and all(_whole(cell).isdigit() for cell in numbers[1:] or numbers)
        # Two columns that never repeat are both keys, as in Tatoeba's pairs.
        numbered &= len(set(keys)) < len(keys) or len(set(numbers)) < len(numbers) or len(keys) < 3
        # A first column that never repeats is a key, and one of whole sentences is text.
        repeats = len(set(keys)) < len(keys) and " " not in "".join(keys)
        grouped = is_key and len(filled) == 3 and repeats
        document = filled[0] if numbered or grouped else None
        index = filled[1] if numbered else None
        has_header = numbered and not _whole(numbers[0]).isdigit()
    others = [number for number in range(len(head)) if number not in (document, index)]
    others = [number for number in others if number in filled or len(filled) < 2]
    (first, second), is_certain = _language_columns(file, [head[n] for n in others], langs)
    has_header = has_header or is_header([head[number][0] for number in others], langs)
    return ColumnLayout((others[first], others[second]), document, index, has_header, is_certain)


def _language_columns(
    file: InputFile, head: list[list[str]], langs: Langs
) -> tuple[tuple[int, int], bool]:
    """A header decides, then the text itself, then a name such as `corpus.en-fr.tsv`."""
    labels = _language_labels([column[0] for column in head], langs)
    if set(langs) <= set(map(language_code, labels)):
        first, second = (chosen_label(file, labels, lang) for lang in langs)
        if not first or not second:
            asked = " and ".join(file.variants)
            raise UnknownColumnsError(f"{file}: its header has no column for {asked}")
        return (labels.index(first), labels.index(second)), True
    found = [detect_language(" ".join(column)) for column in head]
    is_certain = set(langs) <= set(found)
    if len(found) == 2 and None in found:
        words = map(language_code, re.findall(r"[^\W\d_]+", file.plain_name.stem))
        in_name: list[str | None] = list(dict.fromkeys(word for word in words if word in langs))
        if len(known := [lang for lang in found if lang in langs]) == 1:
            found[found.index(None)] = langs[1 - langs.index(known[0] or "")]
        elif len(in_name) == 2:
            found = in_name
        is_certain = len(in_name) == 2 or is_header([column[0] for column in head], langs)
    if all(found.count(lang) == 1 for lang in langs):
        return (found.index(langs[0]), found.index(langs[1])), is_certain
    raise UnknownColumnsError(
        f"{file}: cannot tell which columns are {langs[0]} and {langs[1]} (they read as "
        f"{', '.join(lang or 'unknown' for lang in found)}); add a header row of language codes"
    )


def _language_labels(row: Sequence[str], langs: Langs) -> tuple[str, ...]:
    """Each cell as a language tag, if it is a label: `text_pt_BR` is `pt_br`."""
    names = {language_name(lang): lang for lang in langs}
    labels = ("_".join(w for w in _label_words(cell) if w not in _ROLES) for cell in row)
    return tuple(names.get(label, label) for label in labels)


def _label_words(cell: str) -> list[str]:
    """Those of `text_en`, `translation.fr` or `sentence1`; a sentence is one word that is none."""
    return re.split(r"(?<=\w)[_.](?=\w)|(?<=[a-z])[12]$", cell.strip().strip('"').lower())


def _require_neighbours(file: InputFile, steps: np.ndarray) -> None:
    """Lines numbered in tens may follow each other, or be every tenth."""
    if len(steps) >= _STEPS_TO_TELL and (unit := np.gcd.reduce(steps)) > 1:
        raise file.error(
            f"the index goes in steps of {unit}, which leaves every line without context; "
            "if the lines follow each other, number them in ones or remove that column"
        )


def _whole(index: str) -> str:
    return index.strip().removesuffix(".0")  # as pandas writes a column that once had a gap


def _positions(file: InputFile, cells: pa.Array) -> np.ndarray:
    try:
        return np.asarray(cells.cast(pa.int32()))
    except pa.ArrowInvalid:
        whole = pa.array(map(_whole, cells.to_pylist()), pa.string())
    is_number = pc.match_substring_regex(whole, r"^-?[0-9]{1,9}$")
    if is_number.false_count:
        wrong = whole[pc.index(is_number, False).as_py()].as_py()
        raise file.error(f"the index {wrong[:20]!r} is not a whole number below 2³¹")
    return np.asarray(whole.cast(pa.int32()))
