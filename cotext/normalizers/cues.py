"""Subtitle cues to the sentences that are spoken in them, each with its times."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import itemgetter

from cotext.documents import Cue, Side
from cotext.normalizers.cleaning import clean
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES
from cotext.normalizers.sentences import split_sentences

_DASH = r"[-‐‑–—]"
_SOUND = re.compile(
    r"\[[^\[\]]{0,200}\]:?|（[^（）]{0,200}）|(?<![\w*])\*[^*]{1,200}\*(?![\w*])"
    # Brackets within a sentence are part of it, unless they shout.
    rf"|(?:^|(?<=[.!?…])|(?<={_DASH})) ?\([^()]{{0,200}}\):?|\([^()a-zа-яß-ÿ\d]{{4,200}}\)",
    re.MULTILINE,
)
_LYRICS = re.compile(r"[♪♫♬¶][^♪♫♬¶]*(?:[♪♫♬¶]|\Z)|^#+ [^#]*(?:#|\Z)|^#[^#]*#$", re.MULTILINE)
_CREDITS = re.compile(
    "subtitle|sync|untertitel|subtítulo|sous-titr|субтитр|перев[её]л|перевод|translat|traduc|übersetz",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"https?://|www\.|\w\.(?:com|org|net|ru)\b", re.IGNORECASE)
_BYLINE = re.compile(r"[:@]|\bby\b")
_CUES_OF_CREDITS = 3  # at each end of the film
_TURN = re.compile(rf"(?:{_DASH}{{1,2}}(?!\d)|>>+) ?")
_SPEAKER = re.compile(r"([^\W\d_][\w.'’-]{0,24}(?: [\w.'’#-]{1,24}){0,2}) ?:(?: |$)")
_TIMES_A_SPEAKER_RECURS = 3
_CLOSED = re.compile(r"""[.!?…。！？؟।]["'»«”“’)]*$""")
_TRAILING_OFF = re.compile(r" ?(?:\.{2,}|…)$")
_PICKING_UP = re.compile(r"^(?:\.{2,}|…) ?")
_LETTER = re.compile(r"[^\W_]")

# How long a sentence may pause between cues, by how surely it goes on.
_PAUSE_BEFORE_LOWER_CASE_MS = 10_000
_PAUSE_BEFORE_A_CAPITAL_MS = 1_500
_LONGEST_RUN = 600  # characters without a stop, as in automatic captions
_LONGEST_TITLE = len("Prof.")
_SHORTEST_CUE_MS = 500


@dataclass(slots=True)
class _Line:
    text: str
    turn: bool  # another speaker starts here
    opens_cue: bool = False
    start: float = 0
    end: float = 0


def spoken_sentences(cues: Sequence[Cue], lang: str) -> tuple[Side, Counter[str | None]]:
    """The sentences, and how many cues were dropped for each reason (None for those kept)."""
    cues = sorted(cues, key=lambda cue: cue.start)
    shown = [list(filter(None, map(clean, cue.text.split("\n")))) for cue in cues]
    texts = ["\n".join(lines) for lines in _without_rolling(shown)]
    speakers = _speakers(texts)
    in_capitals = sum(map(str.isupper, texts)) > len(texts) / 2
    fates: Counter[str | None] = Counter()
    lines: list[_Line] = []
    for number, (cue, text) in enumerate(zip(cues, texts, strict=True)):
        at_an_end = min(number, len(cues) - 1 - number) < _CUES_OF_CREDITS
        spoken = list(_lines(_LYRICS.sub("", _SOUND.sub("", text)), speakers))
        if _is_credit(text, at_an_end):
            fates["credits"] += 1
        elif not spoken:
            fates["sounds or lyrics" if text.strip() else "empty"] += 1
        elif not in_capitals and all(_is_sign(line.text) for line in spoken):
            fates["signs and titles"] += 1
        else:
            fates[None] += 1
            lines += _timed(spoken, cue)
    sentences = [each for run in _runs(lines) for each in _sentences(run, lang)]
    said, times, turns, cue_starts = (list(map(itemgetter(n), sentences)) for n in range(4))
    return Side(said, times=times, turns=turns, cue_starts=cue_starts), fates


def _without_rolling(shown: list[list[str]]) -> list[list[str]]:
    """Automatic captions roll upwards: most cues open with the last line of the cue before."""
    rolls = [False, *(bool(now) and now[:1] == before[-1:] for before, now in pairwise(shown))]
    if sum(rolls) <= max(2, len(shown) / 2):
        return shown
    return [lines[rolled:] for lines, rolled in zip(shown, rolls, strict=True)]


def _is_credit(text: str, at_an_end: bool) -> bool:
    """Speech may well mention a translation or an address, so it takes more than one clue."""
    named, has_address = bool(_CREDITS.search(text)), bool(_ADDRESS.search(text))
    if at_an_end and not text.endswith((",", "?", "!")):
        return has_address or (named and bool(_BYLINE.search(text)))
    return named and has_address


def _is_sign(text: str) -> bool:
    """Text in the picture is subtitled in capitals. So is shouting, but that has its stops."""
    return text.isupper() and len(text) > 3 and not _CLOSED.search(text)


def _speakers(texts: Sequence[str]) -> set[str]:
    """Labels in capitals are names; others are if they recur before a sentence."""
    labels: Counter[str] = Counter()
    for line in "\n".join(texts).split("\n"):
        line = _without_turn(_SOUND.sub("", line).strip())
        if (label := _SPEAKER.match(line)) and not line[label.end() :][:1].islower():
            labels[label[1]] += 1
    return {
        label
        for label, count in labels.items()
        if (label.isupper() and len(label) > 1)
        or (label.istitle() and count >= _TIMES_A_SPEAKER_RECURS)
    }


def _without_turn(text: str) -> str:
    return text[turn.end() :] if (turn := _TURN.match(text)) else text


def _lines(text: str, speakers: set[str]) -> Iterator[_Line]:
    turn = False
    for line in text.split("\n"):
        line = " ".join(line.split())
        said = _without_turn(line)
        if said != line and said[:1].islower() and line[1] == " " and not _TURN.match(text):
            said = line  # a dash within a sentence, which happens to open the line
        if (label := _SPEAKER.match(said)) and label[1] in speakers:
            said = said[label.end() :]
        turn |= said != line
        if _LETTER.search(said):
            yield _Line(said, turn)
            turn = False


def _timed(lines: list[_Line], cue: Cue) -> list[_Line]:
    """Shares the cue's time among its lines, by their lengths."""
    duration = cue.end - cue.start if cue.end > cue.start else _SHORTEST_CUE_MS
    lengths = [0, *accumulate(len(line.text) for line in lines)]
    for number, line in enumerate(lines):
        line.start = cue.start + duration * lengths[number] / lengths[-1]
        line.end = cue.start + duration * lengths[number + 1] / lengths[-1]
    lines[0].opens_cue = True
    return lines


def _runs(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Lines that a sentence may run across."""
    # Where full stops are left out, a capital is all that tells a new sentence.
    has_stops = sum(line.text.endswith(".") for line in lines) >= len(lines) / 10
    run: list[_Line] = []
    unbroken = 0
    for line in lines:
        too_long = line.opens_cue and unbroken > _LONGEST_RUN
        if run and (too_long or not _goes_on(run[-1], line, has_stops)):
            yield run
            run, unbroken = [], 0
        elif run and line.opens_cue and _PICKING_UP.match(line.text):
            # These dots only say that the sentence goes on in the next cue.
            run[-1].text = _TRAILING_OFF.sub("", run[-1].text)
            line.text = _PICKING_UP.sub("", line.text)
        elif run and line.opens_cue and line.turn:
            run[-1].text = run[-1].text.removesuffix("-").rstrip()
        run.append(line)
        unbroken = 0 if _CLOSED.search(line.text) else unbroken + len(line.text)
    if run:
        yield run


def _goes_on(before: _Line, line: _Line, has_stops: bool) -> bool:
    first = _LETTER.search(line.text)
    lower_case = bool(first and first[0].islower())
    picks_up = bool(_PICKING_UP.match(line.text))
    # Some countries carry a sentence over to the next cue with a dash.
    if line.turn and not (lower_case and (picks_up or not _CLOSED.search(before.text))):
        return False
    if not line.opens_cue:
        return True
    pause = line.start - before.end
    if _CLOSED.search(before.text) and not _TRAILING_OFF.search(before.text):
        # The sentence splitter knows whether this is a title, such as "Mr."
        last = before.text.rpartition(" ")[2]
        is_short = last.istitle() and last.endswith(".") and len(last) <= _LONGEST_TITLE
        return is_short and not picks_up and not lower_case and pause < _PAUSE_BEFORE_A_CAPITAL_MS
    if lower_case or picks_up or before.text.endswith(","):
        return pause < _PAUSE_BEFORE_LOWER_CASE_MS
    is_caption = before.text.isupper() != line.text.isupper()  # a sign, or a place and date
    broken_off = before.text.endswith(("...", "…", "--", "—"))
    return has_stops and not is_caption and not broken_off and pause < _PAUSE_BEFORE_A_CAPITAL_MS


def _sentences(run: list[_Line], lang: str) -> Iterator[tuple[str, tuple[int, int], bool, bool]]:
    space = "" if lang in WRITTEN_WITHOUT_SPACES else " "
    text = space.join(line.text for line in run)
    starts = [0, *accumulate(len(line.text) + len(space) for line in run)]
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
        if hesitates and start not in cue_starts and not _TURN.match(sentence):
            start = spans.pop()[0]
        spans.append((start, end))
    for start, end in spans:
        first = time_at(start, bisect_right(starts, start) - 1)
        last = time_at(end, bisect_left(starts, end) - 1)
        said = _without_turn(text[start:end]) or text[start:end]
        turn = len(said) < end - start or (start == 0 and run[0].turn)
        yield said, (first, max(first, last)), turn, start in cue_starts
