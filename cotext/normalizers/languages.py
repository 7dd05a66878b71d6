"""Language codes, and the language that a text is really in."""

from functools import cache

import langcodes
import pycld2
import regex

from cotext.errors import CotextError

# Below this, names and Latin terms outweigh the language around them.
_LETTERS_TO_DETECT = 40
_LETTERS_TO_CHECK_SCRIPT = 20
_SCRIPTS = {
    "Hans": r"\p{Han}",
    "Hant": r"\p{Han}",
    "Jpan": r"[\p{Han}\p{Hiragana}\p{Katakana}]",
    "Kore": r"[\p{Hangul}\p{Han}]",
}
_WRITTEN_IN_SEVERAL_SCRIPTS = {"az", "bs", "kk", "ku", "sr", "uz"}
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cn}\p{Cs}]")


@cache
def language_code(name: str | None) -> str | None:
    """`FR`, `fra`, `fre` and `fr-CA` are all `fr`. None for what names no language."""
    if not name or not langcodes.tag_is_valid(name := name.strip()):
        return None
    code = langcodes.Language.get(name).prefer_macrolanguage().language
    return None if code in ("mul", "mis", "zxx") else code


def parse_pair(pair: str | tuple[str, ...] | list[str]) -> tuple[str, str]:
    """Two language codes, in the order given."""
    names = pair.split(",") if isinstance(pair, str) else pair
    codes = [language_code(name) for name in names]
    if len(codes) != 2 or not codes[0] or not codes[1] or codes[0] == codes[1]:
        raise CotextError(f"langs must be two different language codes, such as en,fr: {pair!r}")
    return codes[0], codes[1]


def detect_language(text: str, expected: str | None = None) -> str | None:
    """The language of nearly all of `text`, or None where that is not clear."""
    hint = _detector_codes().get(expected)
    try:
        reliable, _, found = pycld2.detect(text, isPlainText=True, hintLanguage=hint)
    except pycld2.error:
        reliable, _, found = pycld2.detect(
            _UNPRINTABLE.sub(" ", text), isPlainText=True, hintLanguage=hint
        )
    _, code, percent, _ = found[0]
    return language_code(code) if reliable and percent >= 80 else None


def is_wrong_language(text: str, lang: str) -> bool:
    """Whether `text` is clearly not in `lang`. Short and unclear texts pass."""
    if len(text) < _LETTERS_TO_CHECK_SCRIPT:
        return False
    if not _script(lang).search(text):
        return sum(map(str.isalpha, text)) >= _LETTERS_TO_CHECK_SCRIPT
    if len(text) < _LETTERS_TO_DETECT or lang not in _detector_codes():
        return False
    found = detect_language(text, lang)
    # Species names look like Latin, and some languages share all their letters with Chinese.
    return found not in (lang, None, "la") and not (found == "zh" and lang == "ja")


@cache
def _detector_codes() -> dict[str | None, str]:
    detected = set(pycld2.DETECTED_LANGUAGES)
    codes = sorted(code for name, code in pycld2.LANGUAGES if name in detected)
    return {lang: code for code in reversed(codes) if (lang := language_code(code))}


@cache
def _script(lang: str) -> regex.Pattern[str]:
    script = langcodes.Language.get(lang).maximize().script
    if not script or lang in _WRITTEN_IN_SEVERAL_SCRIPTS:
        return regex.compile(r"\p{L}")
    return regex.compile(_SCRIPTS.get(script, rf"\p{{Script={script}}}"))


def language_name(lang: str) -> str:
    """The English name in lower case, or the code for a language that the detector lacks."""
    code = _detector_codes().get(lang)
    return next((str(name).lower() for name, known in pycld2.LANGUAGES if known == code), lang)
