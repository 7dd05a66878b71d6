"""TTML or DFXP. pysubs2 reads neither the ticks and frames of streaming services, nor ruby."""

import re
from collections.abc import Iterator

from lxml import etree

from cotext.corpora.readers.markup import PARSER_OPTIONS, Element, local_name
from cotext.documents import Cue

_CLOCK = re.compile(r"(\d+):(\d\d):(\d\d(?:\.\d+)?)(?::(\d+)(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d+(?:\.\d+)?)(h|ms|m|s|f|t|)")
_READINGS = ("text", "textContainer", "delimiter")  # values of `tts:ruby`
_WHITE_SPACE = re.compile(r"[ \t\n]+")


def ttml_cues(text: str) -> list[Cue]:
    try:
        parser = etree.XMLParser(encoding="utf-8", **PARSER_OPTIONS)
        root = etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(f"ill-formed XML: {' '.join(error.msg.split())}") from None
    units = _units_in_seconds(_attributes(root))
    styles = map(_attributes, root.iter("{*}style"))
    readings = {style.get("id", "") for style in styles if style.get("ruby") in _READINGS}

    def time(element: Element, name: str) -> int:
        return round(1000 * _seconds(element.get(name, "0").strip(), units))

    cues = []
    for paragraph in root.iter("{*}p"):
        origin = sum(time(parent, "begin") for parent in paragraph.iterancestors())
        # A paragraph may leave its times to its spans.
        timed = [each for each in paragraph.iter("{*}p", "{*}span") if each.get("begin")]
        first, last = (
            (timed[0], timed[-1]) if timed and timed[0] is not paragraph else [paragraph] * 2
        )
        end = time(last, "end") or time(last, "begin") + time(last, "dur")
        words = "".join(_words(paragraph, readings)).strip()
        speaker = _attributes(paragraph).get("agent")
        cues.append(Cue(origin + time(first, "begin"), origin + end, words, speaker))
    return cues


def _attributes(element: Element) -> dict[str, str]:
    """By their local names, since each edition of TTML has its own namespaces."""
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


def _units_in_seconds(settings: dict[str, str]) -> dict[str, float]:
    numerator, denominator = map(float, settings.get("frameRateMultiplier", "1 1").split())
    frame = denominator / (float(settings.get("frameRate", 30)) * numerator or 30)
    tick = 1 / (float(settings.get("tickRate", 1)) or 1)
    return {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": frame, "t": tick}


def _seconds(time: str, units: dict[str, float]) -> float:
    if clock := _CLOCK.fullmatch(time):
        return sum(
            float(n) * units[unit] for n, unit in zip(clock.groups("0"), "hmsf", strict=True)
        )
    if offset := _OFFSET.fullmatch(time):
        return float(offset[1]) * units[offset[2]]
    raise ValueError(f"the time {time[:30]!r} cannot be read")


def _words(element: Element, readings: set[str]) -> Iterator[str]:
    yield _WHITE_SPACE.sub(" ", element.text or "")
    for child in element:
        name = local_name(child) if isinstance(child.tag, str) else None
        if name == "br":
            yield "\n"
        elif name == "span":
            is_reading = _attributes(child).get("ruby") in _READINGS
            if not is_reading and readings.isdisjoint(child.get("style", "").split()):
                yield from _words(child, readings)
        yield _WHITE_SPACE.sub(" ", child.tail or "")
