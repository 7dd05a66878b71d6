"""Files that show two languages at once, one above the other."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from cotext.documents import Bead, Cue, Side
from cotext.normalizers.cues.marks import is_closed
from cotext.normalizers.language_id.model import identifier
from cotext.normalizers.languages import is_wrong_language

_OTHER_LANGUAGE = "in the file's other language"
_CUES_IN_A_SAMPLE = 30
_LOG_ODDS_OF_BOTH_LANGUAGES = 12  # that a cue of several lines has both, before it is read
_LOG_ODDS_OF_EVEN_HALVES = 2
_LOG_ODDS_AFTER_A_STOP = 8
_MOST_LOG_ODDS_OF_A_LINE = 30
_SHARE_OF_COPIED_CUES = 0.05
_CHARACTERS_OF_A_TELLING_LINE = 12  # shorter ones, such as names, are alike in any language

_Screen = list[tuple[int, str]]  # lines that appear together, each with its cue's number


def separated(cues: list[Cue], lang: str) -> tuple[list[Cue], list[Cue]]:
    """All the cues with their lines in `lang`, and with the other lines if there are any."""
    by_start: dict[int, list[int]] = defaultdict(list)
    for number, cue in enumerate(cues):
        if cue.text:
            by_start[cue.start].append(number)  # each language may have a cue of its own
    stacked = [each for each in by_start.values() if len(each) > 1 or "\n" in cues[each[0]].text]
    sample = stacked[:: len(stacked) // _CUES_IN_A_SAMPLE + 1]
    top = " ".join(cues[each[0]].text.partition("\n")[0] for each in sample)
    bottom = " ".join(cues[each[-1]].text.rpartition("\n")[2] for each in sample)
    is_on_top = is_wrong_language(bottom, lang)
    if 2 * len(stacked) < len(by_start) or is_on_top == is_wrong_language(top, lang):
        return cues, []
    labels = identifier().classify(top)[0], identifier().classify(bottom)[0]
    lines: list[tuple[list[str], list[str]]] = [([], []) for _ in cues]
    for numbers in by_start.values():
        screen = [(n, line) for n in numbers for line in cues[n].text.split("\n") if line.strip()]
        boundary = _boundary(screen, labels)
        for place, (number, line) in enumerate(screen):
            lines[number][place >= boundary].append(line)
    upper, lower = (
        [_with(cue, each[half]) for cue, each in zip(cues, lines, strict=True)] for half in (0, 1)
    )
    return (upper, lower) if is_on_top else (lower, upper)


def without_lines_of(translation: Sequence[Cue], cues: list[Cue], lang: str) -> list[Cue]:
    """`cues` less the lines copied from their translation, where only some are bilingual."""
    known = {line for cue in translation for line in cue.text.split("\n")}
    known |= {cue.text.replace("\n", " ") for cue in translation}
    copies: dict[int, list[str]] = {}
    for number, cue in enumerate(cues):
        if "\n" in cue.text and not known.isdisjoint(lines := cue.text.split("\n")):
            copied = [x for x in lines if x in known and len(x) >= _CHARACTERS_OF_A_TELLING_LINE]
            if 0 < len(copied) < len(lines) and not known.issuperset(lines):
                copies[number] = copied
    copied_text = " ".join(line for lines in copies.values() for line in lines)
    if len(copies) < _SHARE_OF_COPIED_CUES * len(cues) or not is_wrong_language(copied_text, lang):
        return cues
    return [
        _with(cue, [x for x in cue.text.split("\n") if x not in copies[n]]) if n in copies else cue
        for n, cue in enumerate(cues)
    ]


def beads_by_cue(first: Side, second: Side) -> list[Bead]:
    """Pairs the sentences of two languages that share their cues, wherever both start afresh."""
    sentences = sorted(
        (start, end, opens_cue, half, number)
        for half, side in enumerate((first, second))
        for number, ((start, end), opens_cue) in enumerate(
            zip(side.times or (), side.cue_starts or (), strict=True)
        )
    )
    groups: list[tuple[list[int], list[int]]] = []
    spoken_until = opened = -1
    for start, end, opens_cue, half, number in sentences:
        if not groups or (opens_cue and start > opened and start >= spoken_until):
            groups.append(([], []))
            opened = start
        groups[-1][half].append(number)
        spoken_until = max(spoken_until, end)
    beads = []
    for src, tgt in groups:
        if len(src) == len(tgt):
            beads += [Bead((i,), (j,), 1.0) for i, j in zip(sorted(src), sorted(tgt), strict=True)]
        else:
            beads.append(Bead(tuple(sorted(src)), tuple(sorted(tgt)), 1.0))
    return beads


def _boundary(screen: _Screen, labels: tuple[str, str]) -> int:
    """How many of the lines are in the upper language."""
    scores = [0.0, *accumulate(_log_odds(line, labels) for _, line in screen)]
    for place in range(1, len(screen)):
        scores[place] += _LOG_ODDS_OF_BOTH_LANGUAGES
        scores[place] += _LOG_ODDS_OF_EVEN_HALVES * (2 * place == len(screen))
        scores[place] += _LOG_ODDS_AFTER_A_STOP * is_closed(screen[place - 1][1])
    return scores.index(max(scores))


def _log_odds(line: str, labels: tuple[str, str]) -> float:
    probabilities = dict(identifier().rank(line))
    floor = math.exp(-_MOST_LOG_ODDS_OF_A_LINE)
    upper, lower = (max(floor, float(probabilities[label])) for label in labels)
    return math.log(upper / lower)


def _with(cue: Cue, lines: list[str]) -> Cue:
    reason = cue.drop_reason or (_OTHER_LANGUAGE if cue.text and not lines else None)
    return replace(cue, text="\n".join(lines), drop_reason=reason)
