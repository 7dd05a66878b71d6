"""SubRip (SRT), WebVTT and SubViewer: a line of times, and then lines of text.

pysubs2 loses cues and lines of these without a word, and takes "x < y and y > z" for a tag.
"""

import re

from cotext.documents import Cue

_TIME = r"(?:(\d{1,3}): ?(?=\d+:)|(?=\d+:\d+[.,]\d))(\d\d?): ?(\d\d?)(?:[.,:] ?(\d{1,3})\d*)?"
# What may follow the times are settings, such as `align:start` or `X1:40`.
_TIMES = re.compile(
    rf"\n[ \t]*(?:\d+[ \t]+)??-?{_TIME}(?:[ \t]*[-–—]+ ?>[ \t]*|,){_TIME}"
    r"(?:[ \t]+\w+:\S+)*[ \t]*(?=\n)",
    re.ASCII,
)
_FIELDS = _TIMES.groups + 1
# The milliseconds of each way to write a field, since converting them took most of the parsing.
_NUMBERS: dict[str | None, int] = {
    f"{n:0{width}}": n for width in (1, 2, 3) for n in range(10**width)
}
_HOURS, _MINUTES, _SECONDS = (
    {None: 0} | {digits: n * unit for digits, n in _NUMBERS.items()}
    for unit in (3_600_000, 60_000, 1000)
)
_FRACTIONS = {None: 0} | {digits: int(str(digits).ljust(3, "0")) for digits in _NUMBERS}
_BROKEN_TIMES = re.compile(r"\n(?:\d+ *)?\n(?=.{0,40}\d:\d).{0,30}-->|\n\n\d+\n\d+:\d\d:\d\d")
_VTT_ASIDES = re.compile(r"\n\n(?:(?:NOTE|STYLE|REGION)\b(?:.+|\n(?!\n))*|(?!.*-->).+(?=\n.*-->))")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]+([^<>]{1,100})>")
_LINE_BREAK = re.compile(r"<br ?/?>|\[br\]|\\N", re.IGNORECASE)
# Readings, drawings, and tags that players know. Other brackets are shown, and so they stay.
_MARKUP = re.compile(
    r"<(?:r[tp]\b[^<>]{0,80}>[^<>]*(?:</r[tp]>)?|[\d:.]{9,12}>"
    r"| ?/? ?(?:[biusc]|v|em|strong|font|span|lang|ruby|rb)"
    r"(?:\.[^\s<>]*)?(?: +[\w-]+ ?=[^<>]*+| )?>|lang [\w-]+>|v[ .][^<>]*+>)"
    r"|\{(?:(?=[^{}]*\\p[1-9])[^{}]*+\}[^{}]*|(?:\\|[a-z]:(?! ))[^{}]*+\}|/?[biu]\})",
    re.IGNORECASE,
)


def subrip_cues(text: str) -> list[Cue]:
    head, times, bodies = _split(text)
    # A cue's number stands right above its times, unless the whole file is double-spaced.
    is_spaced = head.endswith("\n") and head.rstrip()[-1:].isdigit()
    for number, body in enumerate(bodies[:-1]):
        rest, _, last = (body.rstrip() if is_spaced else body).rpartition("\n")
        if last.strip().isdigit():
            bodies[number] = rest
    return [Cue(*span, plain(body)) for span, body in zip(times, bodies, strict=True)]


def webvtt_cues(text: str) -> list[Cue]:
    """Where the voice changes, a line starts with `>>`, as it does in broadcast captions."""
    _, times, bodies = _split(_VTT_ASIDES.sub("\n", text))
    voice = None

    def turn(tag: re.Match[str]) -> str:
        nonlocal voice
        before, voice = voice, tag[1].strip()
        return "" if voice == before else "\n>> "

    bodies = [_VOICE.sub(turn, body) for body in bodies]
    return [Cue(*span, plain(body)) for span, body in zip(times, bodies, strict=True)]


def plain(text: str) -> str:
    """The text of a cue as a player shows it."""
    if "<" in text or "\\" in text or "{" in text or "[br" in text:
        text = _MARKUP.sub("", _LINE_BREAK.sub("\n", text)).replace("\\h", " ")
    return text.strip()


def _split(text: str) -> tuple[str, list[tuple[int, int]], list[str]]:
    """What precedes the first cue, and the times and the text of each."""
    parts = _TIMES.split(f"\n\n{text}\n")
    stretches = parts[::_FIELDS]
    for number, stretch in enumerate(stretches, 1):
        if ":" in stretch and _BROKEN_TIMES.search(stretch):
            raise ValueError(f"the times of cue {number} cannot be read")
    starts, ends = (
        [
            _HOURS[hours] + _MINUTES[minutes] + _SECONDS[seconds] + _FRACTIONS[fraction]
            for hours, minutes, seconds, fraction in zip(
                *(parts[first + n :: _FIELDS] for n in range(4)), strict=True
            )
        ]
        for first in (1, 5)
    )
    return stretches[0], list(zip(starts, ends, strict=True)), stretches[1:]
