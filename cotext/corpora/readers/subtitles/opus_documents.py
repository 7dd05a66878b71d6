"""One subtitle file in OPUS's XML, raw or tokenised: its sentences and their times.

OPUS writes nearly all its documents in one plain form, whose text is cut out between the tags
without building a tree. lxml reads any other, and its sentences are written again in that form.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lxml import etree
from pysubs2.time import TIMESTAMP, timestamp_to_ms

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.markup import PARSER_OPTIONS, Element, naming_xml_errors
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.detokenising import detokenise_all

MAX_DOCUMENT_BYTES = 32 << 20  # a long film has 1 MiB
UNKNOWN_TIME = -1

_TEXT = r"(?:[^<>&\x00-\x08\x0b\x0c\x0e-\x1f]|&(?:amp|lt|gt|quot|apos);)*"  # `clean` unescapes it
_VALUE = r'"(?:[^<>&"]|&(?:amp|lt|gt|quot|apos);)*"'
_ATTRIBUTES = f"(?: [a-z_]+={_VALUE})*"
_TIME = f"<time id={_VALUE} value={_VALUE} ?/>"
_TIME_OR_WORD = f"(?:{_TIME}|<w{_ATTRIBUTES}>{_TEXT}</w>)"
_ITALICS = f"<i>{_TEXT}(?:{_TIME_OR_WORD}{_TEXT})*</i>"  # in older documents
_CONTENT = f"{_TEXT}(?:(?:{_TIME_OR_WORD}|{_ITALICS}){_TEXT})*"
_PLAIN_SENTENCES = rf"^(?:<s{_ATTRIBUTES} id={_VALUE}{_ATTRIBUTES}>{_CONTENT}</s>\s*)+$"
_USUAL_TIME = r"^\d\d:\d\d:\d\d[,.]\d\d\d$"
_MS_BY_CHARACTER = np.array([36e6, 36e5, 0, 6e5, 6e4, 0, 1e4, 1e3, 0, 100, 10, 1], np.int64)


@dataclass(frozen=True, slots=True)
class Transcript:
    ids: pa.Array
    texts: pa.Array  # clean and plain
    starts: np.ndarray
    ends: np.ndarray
    source: dict[str, str]  # what `<meta>` says of the film, such as its year and genre


def read_transcript(file: InputFile, lang: str) -> Transcript:
    content = file.content(MAX_DOCUMENT_BYTES)
    sentences, root = _if_plain(content) or _made_plain(file, content)
    if not sentences:
        raise file.error("holds no sentences")
    characters = np.frombuffer(sentences, np.uint8)
    opens, closes = np.flatnonzero(characters == ord("<")), np.flatnonzero(characters == ord(">"))
    parts = _cut(sentences, opens, closes + 1)  # tags, and the text between them
    initials = characters[opens + 1]
    firsts, marks = np.flatnonzero(initials == ord("s")), np.flatnonzero(initials == ord("t"))

    gaps = pc.ascii_trim_whitespace(parts.take(np.arange(1, len(parts), 2)))
    filled = np.flatnonzero(pc.binary_length(gaps).to_numpy())
    offsets = np.append(np.searchsorted(filled, firsts), len(filled)).astype(np.int32)
    texts = clean_all(pc.binary_join(pa.ListArray.from_arrays(offsets, gaps.take(filled)), " "))
    if (initials == ord("w")).any():
        texts = detokenise_all(texts, lang)
    from_ids = pc.list_element(pc.split_pattern(parts.take(2 * firsts), ' id="'), 1)
    ids = pc.list_element(pc.split_pattern(from_ids, '"', max_splits=1), 0)

    quotes = np.flatnonzero(characters == ord('"'))
    own = np.searchsorted(quotes, opens[marks])  # a time's first quote of four
    is_end = characters[quotes[own + 1] - 1] == ord("E")
    values = _cut(sentences, quotes[own + 2] + 1, quotes[own + 3])
    times = _milliseconds(values.take(np.arange(0, len(values), 2)))
    source = {str(each.tag): each.text or "" for each in root.iterfind("meta/source/*")}
    return Transcript(ids, texts, *_spans(np.searchsorted(marks, firsts), is_end, times), source)


def _cut(text: bytes, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """Without a copy: every other string is from a start to its end, and the rest lie between."""
    bounds = np.column_stack([starts, ends]).astype(np.int32).ravel()
    if not len(bounds):
        return pa.array([], pa.string())
    return pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(text))


def _milliseconds(times: pa.Array) -> np.ndarray:
    usual = pc.match_substring_regex(times, _USUAL_TIME).to_numpy(zero_copy_only=False)
    values = np.full(len(times), UNKNOWN_TIME)
    if count := int(usual.sum()):
        width = len(_MS_BY_CHARACTER)
        digits = np.frombuffer(times.filter(usual).buffers()[2], np.uint8, count * width)
        values[usual] = (digits.reshape(count, width) - ord("0")) @ _MS_BY_CHARACTER
    for place in np.flatnonzero(~usual):
        if time := TIMESTAMP.search(times[place].as_py()):
            values[place] = timestamp_to_ms(time.groups())
    return values


def _if_plain(content: bytes) -> tuple[bytes, Element] | None:
    """The document from its first sentence to its last, if plain; and the rest, if sound."""
    start, end = content.find(b"<s "), content.rfind(b"</s>") + len(b"</s>")
    if not 0 < start < end or b"<!" in content[:start]:
        return None
    sentences = content[start:end]
    column = pa.array([sentences], pa.binary())
    try:
        rest = etree.fromstring(content[:start] + content[end:], etree.XMLParser(**PARSER_OPTIONS))
        column.cast(pa.string())
    except (etree.XMLSyntaxError, pa.ArrowInvalid):
        return None
    is_utf8 = (rest.getroottree().docinfo.encoding or "UTF-8").upper() == "UTF-8"
    if not is_utf8 or any(child.tag != "meta" for child in rest):
        return None
    if not pc.match_substring_regex(column, _PLAIN_SENTENCES).true_count:
        return None
    if b"<i>" not in sentences:
        return sentences, rest
    return sentences.replace(b"<i>", b"").replace(b"</i>", b""), rest


def _made_plain(file: InputFile, content: bytes) -> tuple[bytes, Element]:
    with naming_xml_errors(file):
        root = etree.fromstring(content, etree.XMLParser(**PARSER_OPTIONS))
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise file.error(f"uses the entity {entity.text}, which OPUS documents do not define")
    outermost = (each for each in root.iter("s") if next(each.iterancestors("s"), None) is None)
    return "".join(
        f'<s id="{escape(each.get("id", ""))}">{"".join(_plain_content(each))}</s>'
        for each in outermost
    ).encode(), root


def _plain_content(element: Element) -> Iterator[str]:
    yield escape(element.text or "")
    for child in element:
        if child.tag == "w":
            yield f"<w>{escape(''.join(map(str, child.itertext())))}</w>"
        elif child.tag == "time":
            mark, time = (escape(child.get(name, "")) for name in ("id", "value"))
            yield f'<time id="{mark}" value="{time}"/>'
        else:
            yield from _plain_content(child)
        yield escape(child.tail or "")


def _spans(
    first_marks: np.ndarray, is_end: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Marks start and end blocks, not sentences: one within a block gets the block's times."""
    count = len(times)
    places = np.arange(count)
    # Each array has one more entry, for "no such mark".
    times = np.append(times, UNKNOWN_TIME)
    last_start = np.append(np.maximum.accumulate(np.where(is_end, -1, places)), -1)
    next_end = np.append(np.minimum.accumulate(np.where(is_end, places, count)[::-1])[::-1], count)
    after = np.append(first_marks[1:], count)
    unmarked = after == first_marks
    return times[last_start[first_marks - unmarked]], times[next_end[after - ~unmarked]]
