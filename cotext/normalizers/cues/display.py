"""Undoes what only serves the screen: rolling captions, layered copies and mirrored punctuation."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from cotext.documents import Cue
from cotext.normalizers.cleaning import clean

_SHARE_OF_A_ROLLING_FILE = 1 / 3
_WORDS_OF_A_GROWING_CUE = 3  # fewer may be a false start that the speaker repeats
_REDRAW_MS = 250  # the longest gap between two states of one caption

_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0620-\u06d3]")
_STOPS = ".,!?:؟،"
_EDGES = re.compile(rf"""(- ?(?=[{_STOPS}]))?([{_STOPS}…"'()\- ]*)(.*[^.…"'()\- ])(.*)""")
_MIRRORED = str.maketrans("()", ")(")
_EAST_ASIAN = re.compile("[\u3040-\u9fff]")
# Japanese captions put a voice-over in angle brackets, and an arrow where a sentence goes on.
_CAPTION_MARKS = re.compile(
    "^[<＜〈《≪](?=[\u3040-\u9fff])(?![^》]*》.)|(?<=[^\0-\u2000])[>＞〉≫→➡]$"
)


def displayed(cues: Sequence[Cue]) -> tuple[list[Cue], Counter[str | None]]:
    """The cues in order, with clean lines that are each there once, and counts of the others."""
    dropped: Counter[str | None] = Counter()
    shown = []
    for cue in sorted(cues, key=attrgetter("start")):
        text = "" if cue.drop_reason else _cleaned(cue.text)
        if not text:
            dropped[cue.drop_reason or "empty"] += 1
        else:
            shown.append(cue if text == cue.text else Cue(cue.start, cue.end, text, cue.speaker))
    if _RIGHT_TO_LEFT.search("".join([cue.text for cue in shown])):
        shown = _in_logical_order(shown)
    once = _without_repeats(shown)
    return once, dropped + Counter({"repeated": len(shown) - len(once)})


def _cleaned(text: str) -> str:
    lines = [line for line in map(clean, text.split("\n")) if line]
    if not text.isascii() and _EAST_ASIAN.search(text):
        lines = [_CAPTION_MARKS.sub("", line) for line in lines]
    return "\n".join(lines)


def _without_repeats(cues: list[Cue]) -> list[Cue]:
    """Live captions roll upwards or grow word by word, so each cue repeats the one before."""
    repeats = [_repeated_length(before.text, cue.text) for before, cue in pairwise(cues)]
    advances = sum(
        0 < length < len(cue.text) for length, cue in zip(repeats, cues[1:], strict=True)
    )
    rolls = advances >= max(2, _SHARE_OF_A_ROLLING_FILE * len(cues))
    kept = cues[:1]
    for (before, cue), length in zip(pairwise(cues), repeats, strict=True):
        if not length or not _is_redrawn(before, cue, length, rolls):
            kept.append(cue)
        elif (new := cue.text[length:])[:1].isspace():
            kept.append(replace(cue, text=new.strip()))
        elif new or cue.start < before.end:  # the rest of a word, or a second layer
            kept[-1] = replace(kept[-1], end=max(cue.end, kept[-1].end), text=kept[-1].text + new)
    return kept


def _repeated_length(before: str, text: str) -> int:
    """How many characters at the start of `text` are the last lines or words of `before`."""
    if text[0] not in before:
        return 0
    unbroken, earlier = text.replace("\n", " "), before.replace("\n", " ")  # lines are wrapped anew
    start = earlier.find(text[0])
    while start >= 0:
        if unbroken.startswith(ending := earlier[start:]):
            gap = before[start - 1] if start else "\n"
            if gap == "\n" or (gap == " " and " " in ending):
                return len(ending)
        start = earlier.find(text[0], start + 1)
    return 0


def _is_redrawn(before: Cue, cue: Cue, length: int, rolls: bool) -> bool:
    """Whether the screen repeats the words, rather than the speaker."""
    gap = cue.start - before.end
    if cue.text == before.text:
        return gap < 0 or (rolls and (gap <= _REDRAW_MS or "\n" in cue.text))
    is_unfinished = (
        before.text[-1].isalnum() and before.text.count(" ") + 1 >= _WORDS_OF_A_GROWING_CUE
    )
    return rolls or (length == len(before.text) and is_unfinished and gap <= _REDRAW_MS)


def _in_logical_order(cues: list[Cue]) -> list[Cue]:
    """For players that know no right-to-left text, files swap the punctuation of a line's ends."""
    lines = [line.strip("- ") for cue in cues for line in cue.text.split("\n")]
    lines = [line for line in lines if _RIGHT_TO_LEFT.search(line)]
    is_swapped = sum(line[0] in _STOPS for line in lines) > sum(
        line[-1] in _STOPS for line in lines
    )

    def restored(line: str) -> str:
        if not _RIGHT_TO_LEFT.search(line) or not (edges := _EDGES.fullmatch(line)):
            return line
        dash, opening, words, closing = edges.groups("")
        opens_with_stop = any(stop in opening.replace("...", "") for stop in _STOPS)
        is_closed = words[-1] in _STOPS or "." in closing.replace("...", "")
        if is_closed or not (is_swapped or opens_with_stop):
            return line
        if opening.strip() == "-" and not closing:
            return line
        opening, closing = (edge[::-1].translate(_MIRRORED) for edge in (closing, opening))
        return f"{dash}{opening}{words}{closing.lstrip()}".strip()

    return [replace(cue, text="\n".join(map(restored, cue.text.split("\n")))) for cue in cues]
