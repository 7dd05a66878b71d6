"""The inputs of `cotext align`: JSON lines of documents, or two text files."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from cotext.corpora.input_files import InputFile
from cotext.errors import CotextError
from cotext.files import require_encoding

MAX_BYTES = 4 << 30  # a file is held in memory


@dataclass(frozen=True, slots=True)
class UnalignedDocument:
    src: str | list[str]
    tgt: str | list[str]
    id: str | int | None = None


def read_unaligned(
    file: Path, translation: Path | None, encoding: str, split: bool, can_split: bool
) -> list[UnalignedDocument]:
    """`split` says that text files hold paragraphs, and `can_split` that JSON strings may."""
    require_encoding(encoding)
    if translation:
        src, tgt = (_read_text(path, encoding, split) for path in (file, translation))
        return [UnalignedDocument(src, tgt, file.stem)]
    if not (documents := list(_read_records(file, encoding, can_split))):
        raise CotextError(f"{file}: holds no documents")
    return documents


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    file = replace(InputFile.at(path), encoding=encoding, takes_encoding=True)
    lines = io.StringIO(file.text(MAX_BYTES), newline=None)
    return ((number, text) for number, line in enumerate(lines, 1) if (text := line.strip()))


def _read_records(path: Path, encoding: str, can_split: bool) -> Iterator[UnalignedDocument]:
    for number, line in _lines(path, encoding):
        try:
            record = msgspec.json.decode(line, type=UnalignedDocument)
        except msgspec.DecodeError as error:
            raise CotextError(
                f"{path}: line {number} is not a JSON object with src and tgt: {error}"
            ) from None
        if not can_split and (isinstance(record.src, str) or isinstance(record.tgt, str)):
            raise CotextError(f"{path}: line {number} holds running text, which needs --langs")
        yield UnalignedDocument(record.src, record.tgt, number if record.id is None else record.id)


def _read_text(path: Path, encoding: str, split: bool) -> str | list[str]:
    if not (lines := [line for _, line in _lines(path, encoding)]):
        raise CotextError(f"{path}: holds no text")
    return "\n".join(lines) if split else lines
