"""Takes numbered citations and footnote marks out of a paragraph, with the signs around them.

Journals raise them, bracket them or do neither, and often differently in a translation. A
citation that is written out, such as "Silva (2009)", is part of its sentence and stays.
"""

import re

# A noncharacter, which no text holds. It stands for a mark until the paragraph is whole.
MARK = "\ufdd0"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NUMBERS = re.compile(r"[\W_]*(?:[Ss]?\d{1,3}[a-z]?(?:[\W_]+|$))*")
_SIGNS_AND_MARKS = re.compile(r"[\W\d_]*")
_RUN = rf"{MARK}(?:[\s,;\-–—−⁻⁽⁾{_RAISED}]{{0,40}}{MARK}|\]\s?[,–-]?\s?\[{MARK})*+"
_CITATION = re.compile(
    rf"[\[(][\s\d,;\-–]{{0,20}}{_RUN}[\s\d,;\-–{MARK}]{{0,200}}[\])]"
    rf"|(?:⁽\s{{0,40}})?{_RUN}(?:\s{{0,40}}[⁻⁾{_RAISED}]++)*+"
)
# A raised number after a word, an acronym such as COVID-19, or a stop or bracket.
_UNTAGGED = re.compile(
    rf"[⁽{_RAISED}](?:(?<=[^\W\d_{_RAISED}]{{4}}.)|(?<=[A-Z]{{2}}[A-Z\d].)|(?<=[A-Z]-\d\d.)"
    r"|(?<=[^\d\s][.,;:”].)|(?<=\s⁽)|(?<=\).)(?!\s?[/=+×]))"
    rf"(?:[⁻⁾{_RAISED}]|[,.] ?(?=[{_RAISED}]))*+(?![\w⁺])"
)
_UNTAGGED_IN_BRACKETS = re.compile(
    r"(?<=[^\W\d_]{2}|[^\W\d_][.,]) ?(?:\[{0}\]|\({0}\)(?=[.,;]|\s*$))".replace(
        "{0}", r"[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*"
    )
)
# Powers and isotopes.
_NO_CITATION = re.compile(
    r"(?:met(?:er|re|ro)s?|mètres?|inch(?:es)?|feet|miles?|height|altura|estatura|talla|taille"
    r"|\bage|idade|edad|\))[²³]$"
    r"|(?:iod[eo]|iodine|yodo|carbono?|cobalto?|technetium|tecn[eé]cio|fl[uú]or(?:ine)?)"
    rf"[{_RAISED}]{{2,3}}$"
)
# After these, a number names a work: "as shown in [3]".
_NAMES_A_WORK = re.compile(
    r"\b(?:in|by|see|from|refs?\.?|references?|em|por|ver|en|véase|par|voir|dans)\s*[\[(]?$",
    re.IGNORECASE,
)
_LOOK_BACK = 16


def is_numbered(citation: str) -> bool:
    """True for "3", "[4, 5]" and "", but not for a year or a name."""
    return len(citation) < 200 and _NUMBERS.fullmatch(citation) is not None


def is_only_marks(raised: str) -> bool:
    """Whether a superscript is a group of citations, such as "(3, 5-7)"."""
    return MARK in raised and _SIGNS_AND_MARKS.fullmatch(raised) is not None


def citation_mark(number: str, before: str) -> str:
    """What stands for a numbered citation on the line, after the text `before`."""
    before = before[-_LOOK_BACK:]
    if not _NAMES_A_WORK.search(before):
        # One bracket may be inside the link, and its partner outside.
        number = number.strip()
        return (
            number[:1] * number.startswith(("[", "("))
            + MARK
            + number[-1:] * number.endswith(("]", ")"))
        )
    is_bracketed = before.endswith(("[", "(")) or number.lstrip().startswith(("[", "("))
    return number if is_bracketed else f" [{number.strip()}]"


def without_marks(text: str) -> str:
    pieces, start = [], 0
    for citation in _CITATION.finditer(text):
        pieces.append(text[start : citation.start()])
        start = citation.end()
    return _rejoined([*pieces, text[start:]])


def without_untagged_citations(text: str, bracketed: bool) -> str:
    """For bodies, where a number raised after a word is a citation unless the word is a unit.

    Numbers in brackets go too if the text's citations are `bracketed`.
    """

    def mark(raised: re.Match[str]) -> str:
        is_kept = _NO_CITATION.search(text, max(raised.start() - _LOOK_BACK, 0), raised.end())
        return raised[0] if is_kept else MARK

    marked = text if text.isascii() else _UNTAGGED.sub(mark, text)
    if bracketed:
        marked = _UNTAGGED_IN_BRACKETS.sub(MARK, marked)
    return without_marks(marked) if MARK in marked else marked


def _rejoined(pieces: list[str]) -> str:
    """The text between marks, with no space before a stop, and one wherever words would touch."""
    joined = [pieces[0]]
    for piece in filter(None, pieces[1:]):
        following = piece.lstrip()[:1]
        if following in (",", ";") and joined[-1].rstrip().endswith(("[", "(")):
            piece = piece.lstrip()[1:].lstrip()
        elif following and following in ".,;:!?)]":
            joined[-1], piece = joined[-1].rstrip(), piece.lstrip()
            if (
                following in ".,"
                and joined[-1].endswith(following)
                and not joined[-1].endswith("al.")
            ):
                piece = piece[1:]
        elif piece[0].isalnum() and piece[0] < "\u3000":
            piece = f" {piece}"
        joined.append(piece)
    return "".join(joined)
