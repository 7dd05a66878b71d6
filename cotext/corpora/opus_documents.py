"""One subtitle file in OPUS's XML, raw or tokenised: its sentences and their times."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lxml import etree
from pysubs2.time import TIMESTAMP, timestamp_to_ms

from cotext.corpora.files import InputFile
from cotext.corpora.markup import PARSER_OPTIONS, Element, naming_xml_errors
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.detokenising import detokenise_all

MAX_DOCUMENT_BYTES = 32 << 20  # a long film has 1 MiB
UNKNOWN_TIME = -1
_BETWEEN_TOKENS = re.compile(rb'</w>\s*+<w id="[^"<&]*+">')
_END_OF_SENTENCE = "\ufdd0"  # Unicode sets it aside for a program's own use
_USUAL_TIME = r"^\d\d:\d\d:\d\d[,.]\d\d\d$"
_MS_BY_DIGIT = np.array([36e6, 36e5, 0, 6e5, 6e4, 0, 1e4, 1e3, 0, 100, 10, 1], np.int64)


@dataclass(frozen=True, slots=True)
class Transcript:
    ids: pa.Array
    texts: pa.Array  # clean and plain
    starts: np.ndarray
    ends: np.ndarray


def read_transcript(file: InputFile, lang: str) -> Transcript:
    root = _parse(file)
    etree.strip_elements(root, "meta")
    ids: list[str | None] = []
    first_marks: list[int] = []
    marks: list[str] = []
    times: list[str] = []
    for element in root.iter("s", "time"):
        if (time := element.get("value")) is not None:
            times.append(time)
            marks.append(element.get("id", ""))
        elif element.tag == "s":
            ids.append(element.get("id"))
            first_marks.append(len(times))
            element.tail = _END_OF_SENTENCE
    if not ids:
        raise file.error("holds no sentences")
    whole = b" ".join(etree.tostring(root, method="text", encoding="utf-8").split())
    texts = pc.split_pattern(pa.array([whole], pa.string()), _END_OF_SENTENCE).values[:-1]
    if len(texts) != len(ids):
        raise file.error("holds the noncharacter U+FDD0")
    texts = clean_all(pc.ascii_trim_whitespace(texts))
    if next(root.iter("w"), None) is not None:
        texts = detokenise_all(texts, lang)
    return Transcript(pa.array(ids, pa.string()), texts, *_spans(first_marks, marks, times))


def _parse(file: InputFile) -> Element:
    content = file.content(MAX_DOCUMENT_BYTES)
    parser = etree.XMLParser(**PARSER_OPTIONS)
    with naming_xml_errors(file):
        try:
            # A node for each token would take several times as long as all the rest.
            merged = _BETWEEN_TOKENS.sub(b" ", content).replace(b"</w><", b"</w> <")
            root = etree.fromstring(merged, parser)
        except etree.XMLSyntaxError:
            root = etree.fromstring(content, parser)  # fails at the file's own line number
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise file.error(f"uses the entity {entity.text}, which OPUS documents do not define")
    return root


def _spans(
    first_marks: list[int], marks: list[str], times: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Marks start and end blocks, not sentences: one within a block gets the block's times."""
    values = np.append(_milliseconds(times), UNKNOWN_TIME)  # the last is for "no such mark"
    count = len(times)
    is_end = pc.ends_with(pa.array(marks, pa.string()), "E").to_numpy(zero_copy_only=False)
    places = np.arange(count)
    last_start = np.append(np.maximum.accumulate(np.where(is_end, -1, places)), -1)
    next_end = np.append(np.minimum.accumulate(np.where(is_end, places, count)[::-1])[::-1], count)
    first = np.array(first_marks)
    after = np.append(first[1:], count)
    marked = after > first
    starts = values[last_start[np.where(marked, first, first - 1)]]
    ends = values[next_end[np.where(marked, after - 1, after)]]
    return starts, ends


def _milliseconds(times: list[str]) -> np.ndarray:
    texts = pa.array(times, pa.string())
    usual = pc.match_substring_regex(texts, _USUAL_TIME).to_numpy(zero_copy_only=False)
    values = np.full(len(times), UNKNOWN_TIME)
    if count := int(usual.sum()):
        digits = np.frombuffer(texts.filter(usual).buffers()[2], np.uint8, count * 12)
        values[usual] = (digits.reshape(count, 12) - ord("0")) @ _MS_BY_DIGIT
    for place in np.flatnonzero(~usual):
        if time := TIMESTAMP.search(times[place]):
            values[place] = timestamp_to_ms(time.groups())
    return values
