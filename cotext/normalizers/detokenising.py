"""Tokenised text back to plain text, as the Moses detokeniser writes it."""

import re
from collections.abc import Callable, Iterable
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from cotext.normalizers.bulk import redo

_CLOSING = ",.?!:;"
_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏΆ-ώЀ-ӿ"
# Most sentences are words and closing punctuation, from which Moses only takes the space before.
_IRREGULAR = f"[^{_LETTERS}0-9 {_CLOSING}'–—-]| [{_CLOSING}]+[^ {_CLOSING}]"
_IRREGULAR_IN = {"en": "(^| )'($|[^A-Za-z])", "fr": "['?!:;]"}
# Moses leaves these apart. Some languages point their guillemets inwards, and French spaces them.
_APART = re.compile(r" ([…”])(?!\w)|(?<=\w) (’) (?=(?:[stdm]|ll|re|ve)\b)")
_INSIDE_GUILLEMETS = re.compile("(?<=«) | (?=»)")
_OTHER_GUILLEMETS = {"cs", "da", "de", "fi", "fr", "hr", "hu", "sk", "sl", "sr", "sv"}
_STOP = re.compile(r"\w( ?)[.,](?= |$)")


def detokenise(text: str, lang: str) -> str:
    """`text` must be clean: Moses's escapes, such as `&apos;`, are not undone here."""
    text = _APART.sub(r"\1\2", _moses(lang)(text.split()))
    return text if lang in _OTHER_GUILLEMETS else _INSIDE_GUILLEMETS.sub("", text)


def detokenise_all(texts: pa.Array, lang: str) -> pa.Array:
    """`detokenise` for a column, many times faster."""
    joined = texts
    for mark in _CLOSING + "'" * (lang == "en"):
        joined = pc.replace_substring(joined, f" {mark}", mark)
    irregular = _IRREGULAR + "|" + _IRREGULAR_IN.get(lang, "'")
    return redo(joined, texts, irregular, lambda text: detokenise(text, lang))


def is_tokenised(sample: Iterable[str]) -> bool:
    """Whether most commas and full stops stand apart from the word before."""
    spaces = [space for text in sample for space in _STOP.findall(text)]
    return spaces.count(" ") > spaces.count("")


@cache
def _moses(lang: str) -> Callable[[list[str]], str]:
    from sacremoses import MosesDetokenizer  # slow to import

    # Its rule for the Czech "-li" raises an error.
    detokeniser = MosesDetokenizer("xx" if lang == "cs" else lang)
    return lambda tokens: str(detokeniser.detokenize(tokens, unescape=False))
