"""Language codes, and the language that a text is really in."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import langcodes
import numpy as np
import pyarrow as pa
import regex
from langcodes.registry_parser import parse_registry
from numpy.typing import NDArray

from cotext.errors import CotextError
from cotext.normalizers.language_id.model import identifier

# Below this, names and Latin terms outweigh the language around them.
_LETTERS_TO_DETECT = 40
_LETTERS_TO_CHECK_SCRIPT = 20
_CHARACTERS_TO_READ = 5_000
_SURE = 0.8
# The log odds of the detected language against the expected one, above which a text is wrong.
_LOG_ODDS = 4
_LOG_ODDS_WITHOUT_NAMES = 3
_CAPITALISED = regex.compile(r"\p{Lu}[\p{L}\p{M}]*")
_LETTER = regex.compile(r"\p{L}")
_SCRIPTS = {
    "Hans": r"\p{Han}",
    "Hant": r"\p{Han}",
    "Jpan": r"[\p{Han}\p{Hiragana}\p{Katakana}]",
    "Kore": r"[\p{Hangul}\p{Han}]",
}
WRITTEN_WITHOUT_SPACES = {"ja", "zh"}
_WRITTEN_IN_SEVERAL_SCRIPTS = {"az", "bs", "kk", "ku", "sr", "uz"}
_MISTAKEN_FOR_EACH_OTHER = (
    *({"bs", "hr", "sr"}, {"id", "ms"}, {"nb", "nn", "no"}, {"ar", "ary", "arz"}, {"el", "grc"}),
    *({"en", "pcm"}, {"he", "hbo"}, {"ku", "sdh"}, {"lv", "ltg"}, {"zh", "wuu", "yue"}),
)
# Where the name that people give to a column or a file is not the registry's first.
_USUAL_NAMES = {
    "el": "greek",
    "fil": "tagalog",
    "fy": "frisian",
    "kl": "greenlandic",
    "ky": "kyrgyz",
    "pa": "punjabi",
    "ps": "pashto",
    "si": "sinhalese",
    "st": "sesotho",
}


@cache
def language_code(name: str | None) -> str | None:
    """`FR`, `fra`, `fre` and `fr-CA` are all `fr`. None for what names no language."""
    if not name or not langcodes.tag_is_valid(name := name.strip()):
        return None
    code = langcodes.Language.get(name).prefer_macrolanguage().language
    return None if code in ("mul", "mis", "zxx") else code


def parse_languages(langs: str | Sequence[str], most: int) -> list[str]:
    """From two to `most` language codes, in the order given."""
    codes = [
        language_code(name) for name in (langs.split(",") if isinstance(langs, str) else langs)
    ]
    if not 2 <= len(codes) <= most or None in codes or len(set(codes)) < len(codes):
        count = "two" if most == 2 else f"two to {most}"
        raise CotextError(
            f"langs must be {count} different language codes, such as en,fr: {langs!r}"
        )
    return list(filter(None, codes))


def parse_pair(pair: str | Sequence[str]) -> tuple[str, str]:
    first, second = parse_languages(pair, 2)
    return first, second


@cache
def language_name(lang: str) -> str:
    """The English name in lower case, with underscores for spaces, or else the code."""
    entries = (entry for entry in parse_registry() if entry.get("Type") == "language")
    name = next((entry["Description"][0] for entry in entries if entry["Subtag"] == lang), lang)
    return _USUAL_NAMES.get(lang) or str(name).partition(" (")[0].lower().replace(" ", "_")


def detect_language(text: str) -> str | None:
    """The language of `text`, or None where that is not clear."""
    code, probability = identifier().classify(text[:_CHARACTERS_TO_READ])
    return language_code(code) if probability >= _SURE else None


def in_wrong_language(texts: pa.Array | pa.ChunkedArray, lang: str) -> NDArray[np.bool_]:
    """Which of `texts` are clearly not in `lang`. Null, short and unclear texts pass."""
    if not len(texts):
        return np.zeros(0, np.bool_)
    if isinstance(texts, pa.ChunkedArray):
        return np.concatenate([in_wrong_language(chunk, lang) for chunk in texts.chunks])
    texts = texts.cast(pa.large_string())
    _, offsets, utf8 = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    wrong = _suspects(utf8 or b"", bounds, lang)
    wrong[wrong] = [_confirmed(text or "", lang) for text in texts.filter(wrong).to_pylist()]
    return wrong


def is_wrong_language(text: str, lang: str) -> bool:
    """What `in_wrong_language` says of one text."""
    if len(text) < _LETTERS_TO_CHECK_SCRIPT:
        return False
    utf8 = text.encode(errors="replace")
    suspect = _suspects(utf8, np.array([0, len(utf8)], np.int64), lang)[0]
    return bool(suspect) and _confirmed(text, lang)


def _suspects(utf8: bytes | pa.Buffer, offsets: NDArray[np.int64], lang: str) -> NDArray[np.bool_]:
    if lang not in _columns():
        return np.ones(len(offsets) - 1, np.bool_)
    return _screen()(utf8, offsets, _columns()[lang])


def _confirmed(text: str, lang: str) -> bool:
    if len(text) < _LETTERS_TO_CHECK_SCRIPT:
        return False
    if not _script(lang).search(text):
        return sum(map(str.isalpha, text)) >= _LETTERS_TO_CHECK_SCRIPT
    if len(text) < _LETTERS_TO_DETECT or lang not in _columns():
        return False
    text = text[:_CHARACTERS_TO_READ]
    found, probability, log_odds = _likeliest(text, lang)
    # Species names look like Latin.
    if probability < _SURE or log_odds < _LOG_ODDS or found in (None, "la"):
        return False
    if any({lang, found} <= group for group in _MISTAKEN_FOR_EACH_OTHER):
        return False
    # Foreign names can outweigh a short sentence, so the words around them must agree.
    rest = " ".join(_CAPITALISED.sub("", text).split())
    return not _LETTER.search(rest) or _likeliest(rest, lang)[2] >= _LOG_ODDS_WITHOUT_NAMES


def _likeliest(text: str, lang: str) -> tuple[str | None, float, float]:
    """The likeliest language, its probability, and its log odds against `lang`."""
    ranking = identifier().rank(text)
    label, probability = ranking[0]
    expected = dict(ranking)[identifier().nb_classes[_columns()[lang]]]
    log_odds = math.log(probability / expected) if expected else math.inf
    return language_code(label), probability, log_odds


@cache
def _screen() -> Callable[..., NDArray[np.bool_]]:
    from cotext.normalizers.language_id.screen import screen  # numba is slow to import

    return screen


@cache
def _columns() -> dict[str | None, int]:
    """The languages that the model knows, each with its place in the model's tables."""
    columns = {language_code(label): n for n, label in enumerate(identifier().nb_classes)}
    return columns | {"nb": columns["no"]}


@cache
def _script(lang: str) -> regex.Pattern[str]:
    script = langcodes.Language.get(lang).maximize().script
    if not script or lang in _WRITTEN_IN_SEVERAL_SCRIPTS:
        return _LETTER
    return regex.compile(_SCRIPTS.get(script, rf"\p{{Script={script}}}"))
