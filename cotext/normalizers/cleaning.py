"""Repairs to text that leave its meaning, its symbols and its quotation marks alone."""

import re
import unicodedata
from functools import cache

from cotext.normalizers.tables import load_table

# How UTF-8 looks when it is read as Windows-1252, Windows-1251 or Mac Roman.
_TRAIL = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_MOJIBAKE = re.compile(
    "[\x80-\x9fÂ-ôРСв√‚]"  # one leading class lets the search skip everything else quickly
    f"(?:(?<=[\x80-\x9f])|(?<=[Â-ß])[{_TRAIL}]|(?<=[ÂÃ])[ ^]|(?<=[à-ô])[{_TRAIL}][{_TRAIL}\ufffd]"
    "|(?<=â)€|(?<=[РС])[Ђ-Џђ-џ°µ‚‡Ґґ]|(?<=в)Ђ|(?<=√)[^\x00-\x7f]|(?<=‚)Ä)"
)
_ENTITY = re.compile(r"&#?\w{1,24};")
# Old MEDLINE records write <pre> for <sup> and <inf> for <sub>.
_SCRIPT_TAG = re.compile(r"<(sup|sub|inf|pre)>([^<>]{0,80})</\1>", re.IGNORECASE)
# Attributes need a value, so that "a<b and c>d" is no tag.
_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|h[1-6])|[abisu]|em|strong|italic|bold|underline|sc|small|span|font"
    r"""|sup|sub|inf)(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?>""",
    re.IGNORECASE,
)
_SYMBOL_FONT = re.compile(
    r"""<font\b[^<>]{0,80}?\bface=["']?symbol\b[^<>]{0,80}>((?:[^<>]|</?\w{1,3}>){0,200}?)</font>""",
    re.IGNORECASE,
)
# What Adobe's Symbol font shows for each character of Latin-1.
_SYMBOLS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@£³¥´¸¹º»®¬«¯\xad¢²µ¶·×ÖåÞÎÒÓÔâãä¾",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≅≤≥∞×÷≠≡≈→←↔↓↑′″∝∂•⋅√∑⇒∈®©™®©™—",
)
_EMAIL_ADDRESS = re.compile(
    r"(?:mailto:)?(?:\{[^{}@]{1,200}\}|[A-Za-zÀ-ÿ0-9][A-Za-zÀ-ÿ0-9._%+'-]{0,63})"
    r"(?: ?@ ?| ?[\[(]at[\])] ?)(?=\d{0,9}[A-Za-z]|1\d\d\.)(?:[A-Za-z0-9-]{1,63}\.){1,6}"
    r"(?:[a-z]{2,24}|COM|ORG|EDU|GOV|NET|(?<=[A-Z]{2}\.)[A-Z]{2})(?![A-Za-z])"
)
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*[A-Za-z]"  # a terminal's colour code
    "|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ufeff\ufff9-\ufffc\ud800-\udfff]"
    # Joiners are spelling in Persian, Indic scripts and emoji, all of which lie above U+05FF.
    "|(?<![\u0600-\U0010ffff])[\u200c\u200d]+"
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LIGATURE = re.compile("[\ufb00-\ufb06]")

_RAISED = str.maketrans("0123456789+-−–=()nm", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿᵐ")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_NUMERIC = re.compile(r"[\d+\-−–=().,/ ]*")
_RAISABLE = re.compile(r"[\d+\-−–=().,/ ]*(?:(?<=\d)m)?|n")
_WORD_ENDING = re.compile(
    r"st|nd|rd|th|(?:i?[eè]me|[eè]re|er|re|nde|e|[oa]|me|lle)s?|r|TM|MD|[ºªйея]|[\W_]+"
)
_COPYRIGHT_NOTICE = re.compile(
    r"[(\[]?(?:(?:crown )?copyright ?(?:©|\(c\)|:? ?\d{4}\b)|©"
    r"|\(c\) ?(?:19|20)\d\d\b(?! [a-z]+ [a-z]{3})"
    r"|this (?:article|work) is protected by copyright|all rights reserved\b"
    r"|psycinfo database record|published by .{0,60}\b(?:ltd|inc|elsevier|wiley|press|springer)\b"
    r"|this is an open.access article|tous droits réservés|cet article est protégé par"
    r"|todos (?:los derechos|os direitos) reservados|alle rechte vorbehalten"
    r"|tutti i diritti riservati"
    r"|este art(?:ículo|igo) (?:está|é) protegido por|dieser artikel ist urheberrechtlich)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+")
_MARKS = re.compile("[\u0300-\u036f]")
LONGEST_PLACEHOLDER = 120


def clean(text: str) -> str:
    """One line with single spaces, free of mojibake, entities, tags and invisible characters."""
    if "&" in text:
        text = _unescape(text)
    if "</" in text:
        text = _SYMBOL_FONT.sub(lambda font: from_symbol_font(font[1]), text)
    if not text.isascii():
        if _MOJIBAKE.search(text):
            text = _fix_encoding(text)
        if not unicodedata.is_normalized("NFKC", text) and _LIGATURE.search(text):
            text = text.translate(_LIGATURES)
    printable = text.isprintable()
    if not printable:
        text = _INVISIBLE.sub("", text)
    if "<" in text:
        text = _TAG.sub(lambda tag: " " if tag[1] else "", _SCRIPT_TAG.sub(_script, text))
    text = unicodedata.normalize("NFC", text)
    return text.strip() if printable and "  " not in text else " ".join(text.split())


def from_symbol_font(text: str) -> str:
    """Old pages write α as an "a" in the Symbol font. Tags in the text stay as they are."""
    return re.sub(r"<[^<>]*>|(.)", lambda c: c[1].translate(_SYMBOLS) if c[1] else c[0], text)


def without_email_addresses(text: str) -> str:
    """The same mark stands for each in every language, so that its sentence still aligns."""
    if "@" in text or "at]" in text or "(at)" in text:
        return _EMAIL_ADDRESS.sub("[email]", text)
    return text


def superscript(text: str) -> str:
    """Raised text as plain text: 10⁵, Ca²⁺, 1er, and x^(a/b) where Unicode has no raised form."""
    core = text.strip()
    if _RAISABLE.fullmatch(core):
        return text.translate(_RAISED)
    if _WORD_ENDING.fullmatch(core):
        return text
    return text.replace(core, f"^{core}" if len(core) == 1 else f"^({core})")


def subscript(text: str) -> str:
    """Lowered text as plain text: H₂O, and Cmax or HbA1c as they are typed."""
    return text.translate(_LOWERED) if _NUMERIC.fullmatch(text.strip()) else text


def is_placeholder(text: str) -> bool:
    """Whether the text only says that there is no text."""
    if len(text) > LONGEST_PLACEHOLDER:
        return False
    return _placeholders().fullmatch(" ".join(folded_words(clean(text)))) is not None


def is_copyright_notice(sentence: str) -> bool:
    """Whether a sentence is a publisher's line about rights, and not one on that subject."""
    return _COPYRIGHT_NOTICE.match(sentence) is not None


def folded_words(text: str) -> list[str]:
    """The words of a text without case or accents: a key for comparing, never for release."""
    return _WORD.findall(_MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())))


@cache
def _placeholders() -> re.Pattern[str]:
    by_language = load_table("placeholders").values()
    return re.compile("|".join(pattern for patterns in by_language for pattern in patterns))


def _unescape(text: str) -> str:
    while _ENTITY.search(text):  # text is often escaped more than once
        from ftfy.fixes import unescape_html

        text, escaped = unescape_html(text), text
        if text == escaped:
            break
    return text


def _fix_encoding(text: str) -> str:
    import ftfy

    text = text.replace("Ã^", "Ãˆ")  # a È whose second byte was then flattened to ASCII
    return ftfy.fixes.fix_c1_controls(ftfy.fix_encoding(text))


def _script(tag: re.Match[str]) -> str:
    return subscript(tag[2]) if tag[1].lower() in ("sub", "inf") else superscript(tag[2])
