"""Language codes, and the language that a text is really in."""

from functools import cache
from typing import Any

import langcodes
import numpy as np
import pyarrow as pa
import pycld2
import regex
from numpy.typing import NDArray

from cotext.errors import CotextError

# Below this, names and Latin terms outweigh the language around them.
_LETTERS_TO_DETECT = 40
_LETTERS_TO_CHECK_SCRIPT = 20
_CHARACTERS_TO_READ = 5_000
_SURE = 0.8
_SCRIPTS = {
    "Hans": r"\p{Han}",
    "Hant": r"\p{Han}",
    "Jpan": r"[\p{Han}\p{Hiragana}\p{Katakana}]",
    "Kore": r"[\p{Hangul}\p{Han}]",
}
WRITTEN_WITHOUT_SPACES = {"ja", "zh"}
_WRITTEN_IN_SEVERAL_SCRIPTS = {"az", "bs", "kk", "ku", "sr", "uz"}
_MISTAKEN_FOR_EACH_OTHER = ({"bs", "hr", "sr"}, {"id", "ms"}, {"nb", "nn", "no"})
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


def detect_language(text: str) -> str | None:
    """The language of `text`, or None where that is not clear."""
    code, probability = _identifier().classify(text[:_CHARACTERS_TO_READ])
    return language_code(code) if probability >= _SURE else None


def in_wrong_language(texts: pa.Array | pa.ChunkedArray, lang: str) -> NDArray[np.bool_]:
    """Which of `texts` are clearly not in `lang`. Null, short and unclear texts pass."""
    return np.array([is_wrong_language(text or "", lang) for text in texts.to_pylist()], bool)


def is_wrong_language(text: str, lang: str) -> bool:
    """Whether `text` is clearly not in `lang`. Short and unclear texts pass."""
    if len(text) < _LETTERS_TO_CHECK_SCRIPT:
        return False
    if not _script(lang).search(text):
        return sum(map(str.isalpha, text)) >= _LETTERS_TO_CHECK_SCRIPT
    if len(text) < _LETTERS_TO_DETECT or lang not in _screened_languages():
        return False
    # CLD2 is fast, but takes one French sentence in 150 for English; so it only names suspects.
    printable = text if text.isprintable() else _UNPRINTABLE.sub(" ", text)
    reliable, _, ((_, code, percent, _), *_) = pycld2.detect(printable, isPlainText=True)
    found = language_code(code)
    # Species names look like Latin.
    if not reliable or percent < 100 * _SURE or found is None or found in (lang, "la"):
        return False
    is_alike = any({lang, found} <= group for group in _MISTAKEN_FOR_EACH_OTHER)
    return not is_alike and detect_language(text) == found


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # most builds never need it

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _screened_languages() -> dict[str | None, str]:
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
    code = _screened_languages().get(lang)
    return next((str(name).lower() for name, known in pycld2.LANGUAGES if known == code), lang)
