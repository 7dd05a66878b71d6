"""UTF-8 bytes to columns of lines, without an object for any line."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MAX_LINE_CHARACTERS = 1_000_000
_MAX_LINE_BYTES = 4 * MAX_LINE_CHARACTERS
_LF, _CR = b"\n", b"\r"


class OverlongLineError(ValueError):
    pass


def split_lines(chunks: Iterable[bytes]) -> Iterator[pa.Array]:
    """Lines without their ends. Raises `UnicodeError` for what is not text.

    Where there are line feeds, only they end lines, as for `wc -l` and for the tools that aligned
    the text: a stray carriage return, form feed or U+2028 must not shift one side of a corpus.
    """
    rest, end = b"", b""
    for chunk in chunks:
        rest += chunk
        if not end and rest.find(_LF, 0, -1) >= 0:
            end = _LF
        elif not end and len(rest) > _MAX_LINE_BYTES:
            end = _CR
        if end and (size := rest.rfind(end) + 1):
            yield _lines(rest, size, end)
            rest = rest[size:]
        if len(rest) > _MAX_LINE_BYTES:
            raise OverlongLineError
    if not end:
        # An editor may have closed a file of carriage returns with one line feed.
        end = _LF if rest.endswith(_LF) and rest.rstrip().count(_CR) < 2 else _CR
    if rest := rest if end == _LF else rest.removesuffix(_LF):
        rest = rest.removesuffix(end) + end
        yield _lines(rest, len(rest), end)


def _lines(text: bytes, size: int, end: bytes) -> pa.Array:
    if b"\0" in text:
        raise UnicodeError
    ends = np.flatnonzero(np.frombuffer(text, np.uint8, size) == ord(end))
    offsets = np.append(0, ends + 1).astype(np.int32)
    lines = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(text))
    try:
        lines.validate(full=True)
    except pa.ArrowInvalid:
        raise UnicodeError from None
    lines = pc.ascii_rtrim(lines, "\r\n")
    may_be_overlong = np.diff(offsets).max() > MAX_LINE_CHARACTERS
    if may_be_overlong and pc.max(pc.utf8_length(lines)).as_py() > MAX_LINE_CHARACTERS:
        raise OverlongLineError
    return lines


def is_filled(texts: pa.Array) -> np.ndarray:
    """Whether each holds more than white space."""
    has_more = ~pc.utf8_is_space(texts).to_numpy(zero_copy_only=False)
    return np.asarray(has_more & (pc.binary_length(texts).to_numpy() > 0))
