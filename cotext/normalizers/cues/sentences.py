"""Joins spoken lines across cues and splits them into sentences, each with its times."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from operator import itemgetter

from cotext.documents import Side
from cotext.normalizers.cues.marks import (
    DASHES,
    STOPS,
    is_closed,
    is_in_capitals,
    starts_in_lower_case,
    without_turn,
)
from cotext.normalizers.cues.speech import Line, Turn
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES
from cotext.normalizers.sentences import split_sentences

_DOTS = ("..", "…")
_TRAILING_OFF = re.compile(r" ?(?:\.{2,}|…)$")
_PICKING_UP = re.compile(r"^(?:\.{2,}|…) ?")
_INNER_STOP = re.compile(rf"[{STOPS}｡॥۔።။។։].")

# How long a sentence may pause between cues, by how surely it goes on.
_PAUSE_BEFORE_LOWER_CASE_MS = 10_000
_PAUSE_BEFORE_A_CAPITAL_MS = 1_500
_LONGEST_RUN = 600  # characters without a stop, as in automatic captions
_LONGEST_TITLE = len("Prof.")
_SHORTEST_CUE_MS = 500
_CARRY_OVER_WITH_A_DASH = {"da", "fi", "nb", "no", "sv"}

_Sentence = tuple[str, tuple[int, int], bool, bool]  # its text, and the other fields of a `Side`


def sentences_of(lines: list[Line], lang: str) -> Side:
    _share_times(lines)
    sentences = [each for run in _runs(lines, lang) for each in _sentences(run, lang)]
    texts, times, turns, cue_starts = (list(map(itemgetter(n), sentences)) for n in range(4))
    return Side(texts, times=times, turns=turns, cue_starts=cue_starts)


def _share_times(lines: list[Line]) -> None:
    """Shares each cue's time among its lines, by their lengths."""
    first = length = 0
    for last, line in enumerate(lines, 1):
        cue = line.cue
        length += len(line.text)
        if last < len(lines) and lines[last].cue is cue:
            continue
        pace = (cue.end - cue.start if cue.end > cue.start else _SHORTEST_CUE_MS) / length
        time: float = cue.start
        for shown in lines[first:last]:
            shown.start = time
            shown.end = time = time + pace * len(shown.text)
        lines[first].opens_cue = True
        first, length = last, 0


def _runs(lines: list[Line], lang: str) -> list[list[Line]]:
    """Lines that a sentence may run across. They are of one speaker, whom another may talk over."""
    # Where full stops are left out, a capital is all that tells a new sentence.
    has_stops = sum([line.text[-1] in ".。।" for line in lines]) >= len(lines) / 10
    runs: list[list[Line]] = []
    last_run_of: dict[str | None, list[Line]] = {}
    speaker = None
    unbroken = 0
    for line in lines:
        run = last_run_of.get(line.cue.speaker)
        is_interrupted = line.cue.speaker != speaker
        if is_interrupted and run and not _resumes(run[-1], line):
            run = None
        too_long = line.opens_cue and unbroken > _LONGEST_RUN
        if not run or too_long or not _goes_on(run[-1], line, has_stops):
            runs.append(run := [])
            last_run_of[line.cue.speaker], unbroken = run, 0
            line.turn = Turn.NAMED if is_interrupted else line.turn
        elif line.opens_cue and line.text.startswith(_DOTS):
            # These dots only say that the sentence goes on in the next cue.
            run[-1].text = _TRAILING_OFF.sub("", run[-1].text)
            line.text = _PICKING_UP.sub("", line.text)
        elif line.opens_cue and (line.turn or lang in _CARRY_OVER_WITH_A_DASH):
            run[-1].text = run[-1].text.removesuffix("-").rstrip()
        run.append(line)
        speaker = line.cue.speaker
        unbroken = 0 if is_closed(line.text) else unbroken + len(line.text)
    return runs


def _resumes(before: Line, line: Line) -> bool:
    return starts_in_lower_case(line.text) and line.start - before.end < _PAUSE_BEFORE_A_CAPITAL_MS


def _goes_on(before: Line, line: Line, has_stops: bool) -> bool:
    if line.opens_cue and before.text[-1] in "?!":
        return False
    lower_case = starts_in_lower_case(line.text)
    picks_up = line.text.startswith(_DOTS)
    closed = is_closed(before.text)
    if line.turn:
        is_carried_over = picks_up or before.text[-1] in DASHES or (has_stops and not closed)
        if not (line.turn == Turn.DASH and line.opens_cue and lower_case and is_carried_over):
            return False
    pause = line.start - before.end
    if closed and not before.text.endswith(_DOTS):
        # The sentence splitter knows whether a short word is an abbreviation, such as "Mr."
        last = before.text.rpartition(" ")[2]
        is_short = last[-1] == "." and len(last) <= _LONGEST_TITLE
        if not line.opens_cue:
            return is_short or not (line.text[0].isupper() and last[:-1].isalpha())
        is_title = is_short and last.istitle()
        return is_title and not picks_up and not lower_case and pause < _PAUSE_BEFORE_A_CAPITAL_MS
    if not line.opens_cue:
        return True
    if lower_case or picks_up or before.text.endswith((",", "，", "、", "،")):
        return pause < _PAUSE_BEFORE_LOWER_CASE_MS
    is_caption = (
        is_in_capitals(before.text) != is_in_capitals(line.text)
        and " " in before.text
        and " " in line.text
    )
    broken_off = before.text.endswith(("...", "…", "-", "—", "~"))
    return has_stops and not is_caption and not broken_off and pause < _PAUSE_BEFORE_A_CAPITAL_MS


def _sentences(run: list[Line], lang: str) -> Iterator[_Sentence]:
    space = "" if lang in WRITTEN_WITHOUT_SPACES else " "
    text = space.join([line.text for line in run]) if len(run) > 1 else run[0].text
    if not _INNER_STOP.search(text):
        start = round(run[0].start)
        yield text, (start, max(start, round(run[-1].end))), bool(run[0].turn), run[0].opens_cue
        return
    starts = [0, *accumulate([len(line.text) + len(space) for line in run])]
    cue_starts = {start for start, line in zip(starts, run, strict=False) if line.opens_cue}

    def time_at(character: int, line_number: int) -> int:
        line = run[line_number]
        share = min(1.0, (character - starts[line_number]) / len(line.text))
        return round(line.start + (line.end - line.start) * share)

    spans: list[tuple[int, int]] = []
    for sentence in split_sentences(text, lang, spoken=True):
        start = text.index(sentence, spans[-1][1] if spans else 0)
        end = start + len(sentence)
        # Dots within a cue are a hesitation: "Is... Is it you?"
        hesitates = spans and text.endswith(("...", "…"), 0, spans[-1][1])
        if hesitates and start not in cue_starts and sentence == without_turn(sentence):
            start = spans.pop()[0]
        spans.append((start, end))
    for start, end in spans:
        first = time_at(start, bisect_right(starts, start) - 1)
        last = time_at(end, bisect_left(starts, end) - 1)
        said = without_turn(text[start:end]) or text[start:end]
        turn = len(said) < end - start or (not start and bool(run[0].turn))
        yield said, (first, max(first, last)), turn, start in cue_starts
