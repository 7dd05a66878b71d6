"""ASS and SSA, which mix dialogue with typesetting, and the formats that pysubs2 converts."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from cotext.corpora.readers.subtitles.cue_formats.subrip import plain
from cotext.documents import Cue

if TYPE_CHECKING:
    from pysubs2 import SSAEvent

_SIGN, _SONG, _CREDIT = "signs and titles", "sounds or lyrics", "credits"
# The words with which fansubs name a style, or an event's effect, that is no dialogue.
_REASONS = {
    word: reason
    for reason, words in {
        _SIGN: "sign title caption note ts typeset typesetting onscreen screen warning eyecatch"
        " logo cartel letrero panneau schild надпись надписи 标题 注释 屏幕",
        _SONG: "op ed opening ending song lyric karaoke kara romaji kanji insert fx template"
        " песня караоке 歌词",
        _CREDIT: "credit staff титры",
    }.items()
    for word in words.split()
}
_ACTORS_OF_SIGNS = ("sign", "signs", "text", "title", "on-screen", "надпись")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_DRAWING = re.compile(r"\{(?=[^{}]*\\p[1-9])[^{}]*+\}.*?(?=\{[^{}]*\\p0|$)")
_BRACES = re.compile(r"\{[^{}]*\}")
_KARAOKE = re.compile(r"\\(?:k[fo]?|K)\d")
_PLACED = re.compile(r"\\(?:pos|move)\(")
_TYPESET = re.compile(r"\\(?:fr[xyz]?-?\d|fa[xy]|i?clip|org|fn|fs\d|fsc|bord|blur|1?c&)")
_EVENTS = ("Dialogue:", "Comment:")
_EVENTS_OF_A_FILM = 100
_SAMI_PARAGRAPH = re.compile(r"(?=<p\b)", re.IGNORECASE)
_FRAME_RATE = re.compile(r"\A\s*\{[01]\}\{[01]\}(\d\d(?:[.,]\d+)?)\s*\n")
_USUAL_FRAME_RATE = 23.976


def substation_cues(text: str) -> list[Cue]:
    # Styles are not needed, and pysubs2 refuses a file for an odd colour in one.
    lines = [line for line in text.split("\n") if line.lstrip().startswith(_EVENTS)]
    events = _events("\n".join(lines), "ssa" if lines and "Marked=" in lines[0] else "ass")
    texts = [_shown(event.text) for event in events]
    reasons = _drop_reasons(events, texts)
    dialogue = [event for event, reason in zip(events, reasons, strict=True) if not reason]
    overlaid = _overlaid_styles(dialogue)
    cues = []
    for event, shown, reason in zip(events, texts, reasons, strict=True):
        speaker = event.name.strip() or (event.style if event.style in overlaid else None)
        cues.append(Cue(event.start, event.end, "" if reason else shown, speaker, reason))
    return cues


def converted_cues(format_name: str, text: str) -> list[Cue]:
    """The formats that have times and text alone."""
    options = {}
    if format_name == "microdvd":  # which counts frames
        given = _FRAME_RATE.match(text)
        options["fps"] = float(given[1].replace(",", ".")) if given else _USUAL_FRAME_RATE
        text = re.sub(r"(?m)^(\{\d+\})\{\}", r"\1\1", _FRAME_RATE.sub("", text))
    elif format_name == "sami":  # which has a paragraph for each language
        text = (
            _SAMI_PARAGRAPH.sub("<br>", " ".join(text.split())) + "</sami>"
        )  # or the last is lost
    cues = [
        Cue(
            event.start,
            event.end,
            plain(event.text),
            None,
            "comments" if event.is_comment else None,
        )
        for event in _events(text, format_name, **options)
    ]
    if format_name in ("sami", "json"):
        return cues
    # The others have a cue a line, and pysubs2 passes over a line that it cannot read.
    unread = sum(bool(line.strip()) for line in text.split("\n")) - len(cues)
    return cues + [Cue(0, 0, "", drop_reason="unreadable times")] * unread


def _events(text: str, format_name: str, **options: Any) -> list["SSAEvent"]:
    import pysubs2

    try:
        with warnings.catch_warnings(action="ignore"):  # of margins and layers
            return pysubs2.SSAFile.from_string(text, format_name, **options).events
    except (ValueError, KeyError, TypeError, pysubs2.Pysubs2Error) as error:
        raise ValueError(f"cannot be read as {format_name.upper()}: {error}") from None


def _shown(text: str) -> str:
    """Braces hold tags, and often the translator's notes."""
    if "{" in text:
        text = _BRACES.sub("", _DRAWING.sub("", text) if "\\p" in text else text)
    return text.replace("\\N", "\n").replace("\\n", " ").replace("\\h", " ").strip()


def _drop_reasons(events: Sequence["SSAEvent"], texts: Sequence[str]) -> list[str | None]:
    """Dialogue sits at the screen's edge, so a style of events placed by hand is for signs."""
    shown = [e for e, text in zip(events, texts, strict=True) if text and not e.is_comment]
    sizes = Counter(event.style for event in shown)
    placed = Counter(event.style for event in shown if "\\pos(" in event.text)
    by_style = {
        style: _named_reason(style) or (_SIGN if 2 * placed[style] > size else None)
        for style, size in sizes.items()
    }
    # Broadcast captions place every line, and may call their style anything.
    main = max(sizes, key=sizes.__getitem__, default="")
    is_broadcast = all(by_style.values()) and (len(sizes) == 1 or sizes[main] >= _EVENTS_OF_A_FILM)

    def reason(event: "SSAEvent", text: str) -> str | None:
        if event.is_comment:
            return "comments"
        if not text:
            return "drawings" if _DRAWING.search(event.text) else "empty"
        if len(_KARAOKE.findall(event.text)) > 1:
            return _SONG
        if is_broadcast and event.style == main:
            return None
        is_typeset = _PLACED.search(event.text) and _TYPESET.search(event.text)
        is_sign = is_typeset or event.name.strip().lower() in _ACTORS_OF_SIGNS
        return by_style[event.style] or _named_reason(event.effect) or (_SIGN if is_sign else None)

    return list(map(reason, events, texts))


def _named_reason(name: str) -> str | None:
    words = (word.lower() for word in _WORD.findall(name))
    return next(
        filter(None, (_REASONS.get(w) or _REASONS.get(w.removesuffix("s")) for w in words)), None
    )


def _overlaid_styles(events: Sequence["SSAEvent"]) -> set[str]:
    """The styles of those who talk over the main speaker."""
    sizes = Counter(event.style for event in events)
    overlaps: Counter[str] = Counter()
    for before, event in pairwise(sorted(events, key=lambda event: event.start)):
        if event.start < before.end and event.style != before.style:
            overlaps[min(event.style, before.style, key=sizes.__getitem__)] += 1
    return {style for style, count in overlaps.items() if 2 * count > sizes[style]}
