"""The spoken lines of cues, without sounds, lyrics, signs, credits and the names of speakers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby

from cotext.documents import Cue
from cotext.normalizers.cues.marks import (
    DASHES,
    LETTER,
    STOPS,
    TURN,
    is_closed,
    is_in_capitals,
    starts_in_lower_case,
    without_turn,
)
from cotext.normalizers.cues.speakers import LABEL, speaker_names
from cotext.normalizers.cues.translation import OtherTrack

_MAY_BE_UNSPOKEN = re.compile(r"[\[(（【*♪♫♬¶#]")
_SENTENCE_START = rf"(?:^[{DASHES}]?|(?<=[{STOPS}:\]])|(?<=[{STOPS}] [{DASHES}])|(?<=>>)) ?"
_SOUND = re.compile(
    r"(?<![a-z])\[(?![\d,.; -]+\])[^\[\]]{0,200}\]:?|（[^（）]{0,200}）|【[^【】]{0,200}】"
    # Within a sentence, asterisks stress a word and brackets are speech, unless they shout.
    rf"|{_SENTENCE_START}(?:\([^()]{{0,200}}\):?|\*[^*]{{1,200}}\*(?=$| [^a-zа-яß-ÿ]))"
    r"|\([^()a-zа-яß-ÿ\d]{4,200}\)",
    re.MULTILINE,
)
_ASIDE = re.compile(r" \(([^\W\d_]{3,}(?:[ ,-]{1,2}[^\W\d_]+){0,3})\)")
_BRACKET = re.compile(r"[(（]")
_NAME_IN_BRACKETS = re.compile(rf"^[{DASHES}]? ?[(\[](\w+)[^()\[\]]{{0,30}}[)\]]:?", re.MULTILINE)
_AFTER_A_COMMA = re.compile(r", (\w+)")
_LYRICS = re.compile(
    rf"[♪♫♬¶][^♪♫♬¶]*?(?:[♪♫♬¶]|\Z|(?=\n[{DASHES}]))|^#+ [^#]*(?:#|\Z)|^#[^#]*#$", re.MULTILINE
)
_END_OF_LYRICS = re.compile(rf"[^♪♫♬{STOPS}]+[♪♫♬]")  # of a song that began in an earlier cue
_CREDITS = re.compile(
    "subtitle|sync|untertitel|subtítulo|sous-titr|субтитр|перев[её]л|перевод|translat|traduc|übersetz"
    "|ondertitel|vertaling|legenda|sottotitol|översättning|napisy|字幕|翻译|翻譯|תרגום|ترجمة",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"[.:](?:(?<=www\.)|//|(?<=\w\.)(?i:com|org|net|ru)\b)")
_BYLINE = re.compile(r"[:：@]|\bby\b")
_SIGNATURE = re.compile(
    rf"(?=[^\W\d_a-zа-я])(?i:{_CREDITS.pattern})\w*(?: \w+)?(?: ?[:：]| by) ?[^a-zа-я ]"
)
_CUES_OF_CREDITS = 3  # at each end of the film
_SHARE_OF_DESCRIBED_CUES = 0.02  # in a file for the hard of hearing
# A second speaker, a label or a sound in capitals may follow a sentence on its line.
_MAY_BE_A_NEW_LINE = re.compile(
    rf" (?:(?<=[{STOPS}] )(?=[{DASHES}]|[^a-z\n]{{4,}}$|[^:\n.!?]{{1,24}}:)"
    r"|(?=>>|-[\u3040-\u9fff]))",
    re.MULTILINE,
)
_INNER_MARK = re.compile(
    rf"[{STOPS}>-](?:(?<=[{STOPS}]) |(?<= [>-]))"
)  # a quick test for the above
_CAPITALS_BEFORE_SPEECH = re.compile(r"((?:[^\W\d_a-z]{2,} )+)(?=[^\W\d_a-z][a-z' ])")
_LONGEST_INTERJECTION = len("OK.")
_TURN_MARKS = DASHES + ">"


class Turn(IntEnum):
    """How surely another speaker starts at a line."""

    NONE = 0
    DASH = 1  # which may also be the first speaker of a cue, going on with a sentence
    NAMED = 2


_NO_TURN = Turn.NONE  # an enum's attributes are slow to look up


@dataclass(slots=True)
class Line:
    text: str
    cue: Cue
    turn: Turn
    opens_cue: bool = False  # these are set once the unspoken lines are gone
    start: float = 0
    end: float = 0


def spoken_lines(
    cues: Sequence[Cue], lang: str, translation: Sequence[Cue]
) -> tuple[list[Line], Counter[str | None]]:
    """The lines of clean cues, and how many cues were dropped for each reason or kept."""
    other = OtherTrack(translation, cues)
    speech = _without_credits(cues)
    counts: Counter[str | None] = Counter({"credits": len(cues) - len(speech)})
    text = "\n".join([cue.text for cue in speech])
    addressed = set(_AFTER_A_COMMA.findall(text))
    heard = [
        _without_sounds(cue, addressed) if _MAY_BE_UNSPOKEN.search(cue.text) else cue
        for cue in speech
    ]
    described = sum(cue is not before for cue, before in zip(heard, speech, strict=True))
    heard = [_a_turn_a_line(cue) if _INNER_MARK.search(cue.text) else cue for cue in heard]
    names = speaker_names(heard, lang, other)
    if " (" in text:
        is_described = described + len(names) >= max(1, _SHARE_OF_DESCRIBED_CUES * len(cues))
        heard = [_without_asides(cue, is_described, other) for cue in heard]
    lines = [line for cue in heard for line in _lines(cue, names)]
    with_words = _count_cues(lines)
    lines = _without_captions(lines, other)
    counts[None] = _count_cues(lines)
    counts["sounds or lyrics"] = len(speech) - with_words
    counts["signs and titles"] = with_words - counts[None]
    return lines, counts


def _count_cues(lines: list[Line]) -> int:
    return len({id(line.cue) for line in lines})


def _without_credits(cues: Sequence[Cue]) -> list[Cue]:
    """Speech may well mention a translation or an address, so it takes more than one clue."""
    speech = []
    is_credit = False
    for number, cue in enumerate(cues):
        text = cue.text
        if not _CUES_OF_CREDITS <= number < len(cues) - _CUES_OF_CREDITS:
            is_signed = bool(_CREDITS.search(text) and _BYLINE.search(text))
            is_credit = (is_signed or bool(_ADDRESS.search(text))) and text[-1] not in ",?!"
        elif _ADDRESS.search(text):
            is_credit = is_credit or bool(_CREDITS.search(text))
        else:
            is_credit = text[-1].isalnum() and bool(_SIGNATURE.match(text))
        if not is_credit:
            speech.append(cue)
    return speech


def _without_sounds(cue: Cue, addressed: set[str]) -> Cue:
    def as_turn(label: re.Match[str]) -> str:
        """Unlike "(Sighs)", "(Beth)" is a word that has its capital within sentences too."""
        is_name = label[1].istitle() and label[1] in addressed
        return ">> " if is_name else label[0]

    text = _SOUND.sub("", _NAME_IN_BRACKETS.sub(as_turn, cue.text))
    text = "" if _END_OF_LYRICS.fullmatch(text) else _LYRICS.sub("", text)
    if text == cue.text:
        return cue
    text = "\n".join([" ".join(line.split()) for line in text.split("\n")])
    return Cue(cue.start, cue.end, text, cue.speaker)


def _without_asides(cue: Cue, is_described: bool, translation: OtherTrack) -> Cue:
    """Brackets within a sentence are a sound if the file has others, or they are untranslated."""

    def spoken(aside: re.Match[str]) -> str:
        is_suspect = is_described or (
            bool(translation) and aside[1].isalpha() and aside[1].islower()
        )
        is_translated = is_suspect and translation.shows(_BRACKET, cue)
        has_own_sounds = is_translated and is_described and translation.has(_SOUND)
        return "" if is_suspect and (not is_translated or has_own_sounds) else aside[0]

    return replace(cue, text=_ASIDE.sub(spoken, cue.text)) if " (" in cue.text else cue


def _a_turn_a_line(cue: Cue) -> Cue:
    def line_break(space: re.Match[str]) -> str:
        rest = cue.text[space.end() :].partition("\n")[0]
        said = without_turn(rest)
        if said != rest:
            is_new = not starts_in_lower_case(said) and (rest[0] != ">" or said[:1].isalpha())
        else:
            is_new = bool(LABEL.match(rest)) or (is_in_capitals(rest) and not is_closed(rest))
        return "\n" if is_new else " "

    text, found = _MAY_BE_A_NEW_LINE.subn(line_break, cue.text)
    return replace(cue, text=text) if found else cue


def _lines(cue: Cue, names: set[str]) -> Iterator[Line]:
    turn = _NO_TURN
    for number, line in enumerate(cue.text.split("\n")):
        while line[:1] in _TURN_MARKS and (mark := TURN.match(line)):
            said = line[mark.end() :]
            if line[0] == ">":
                turn = Turn.NAMED
            elif number and said[:1].islower() and line[1] == " " and not TURN.match(cue.text):
                break  # a dash within a sentence, which happens to open the line
            line, turn = said, max(turn, Turn.DASH)
        if (
            (":" in line or "：" in line)
            and (label := LABEL.match(line))
            and label["name"] in names
        ):
            line, turn = without_turn(line[label.end() :]), Turn.NAMED
        if line[:1].isalpha() or LETTER.search(line):
            yield Line(line, cue, turn)
            turn = _NO_TURN


def _without_captions(lines: list[Line], translation: OtherTrack) -> list[Line]:
    """Sounds and text in the picture are in capitals. So is shouting, but that has its stops."""
    in_capitals = [line.text.isupper() and is_in_capitals(line.text) for line in lines]
    if not 0 < sum(in_capitals) <= len(lines) / 2:
        return lines
    speech = " ".join(
        [line.text for line, upper in zip(lines, in_capitals, strict=True) if not upper]
    )
    acronyms = set(re.findall(r"\w+", " ".join(filter(str.isupper, speech.split()))))
    captions: set[int] = set()
    places = (place for place, upper in enumerate(in_capitals) if upper)
    for group in (list(each) for _, each in groupby(places, lambda place: id(lines[place].cue))):
        shouted = False
        for place in reversed(group):
            text = lines[place].text
            goes_on = shouted and in_capitals[place + 1] and not lines[place + 1].turn
            is_spoken = goes_on or is_closed(text) or text[-1] in f",{DASHES}"
            is_brief = len(text) <= _LONGEST_INTERJECTION and (is_spoken or len(group) == 1)
            shouted = is_spoken and not is_brief
            if not (is_spoken or is_brief or _fills_a_gap(lines, place, acronyms, translation)):
                captions.add(place)
    sounds = {word for place in captions if len(word := lines[place].text.split()[-1]) > 4}
    kept = []
    for place, line in enumerate(lines):
        if place not in captions:
            kept.append(line)
            # "HE SIGHS Fine." has a sound that the file also shows alone.
            lead = sounds and line.text[:2].isupper() and _CAPITALS_BEFORE_SPEECH.match(line.text)
            if lead and lead[1].split()[-1] in sounds:
                line.text = line.text[lead.end() :]
        elif place + 1 < len(lines) and lines[place + 1].cue is line.cue:
            lines[place + 1].turn = max(line.turn, lines[place + 1].turn)
    return kept


def _fills_a_gap(
    lines: list[Line], place: int, acronyms: set[str], translation: OtherTrack
) -> bool:
    """Whether a line in capitals is part of the sentence around it, as an acronym may be."""
    before = lines[place - 1].text if place else "."
    continued = place + 1 < len(lines) and lines[place + 1].text[0].islower()
    continues = not is_closed(before) and not is_in_capitals(before) and not lines[place].turn
    words = lines[place].text.split()
    if acronyms.issuperset(words):
        return continued or continues
    if continued and translation.has_words(lines[place].text):
        return True
    if before.endswith(("..", "…")):
        return False
    is_cut = continues and before[-1].isalpha()
    has_stops = any(is_closed(line.text) for line in lines[max(0, place - 5) : place + 5])
    return len(words) == 1 and (
        (is_cut and (continued or has_stops)) or (continued and not continues)
    )
