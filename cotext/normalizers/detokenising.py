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
_IRREGULAR_IN = {"en": "(^| )'($|[^A-Za-z])| n't", "fr": "['?!:;]"}
# Moses leaves these apart.
_APART = re.compile(r" (…)(?!\w)|(?<=\w) (’) (?=(?:[stdm]|ll|re|ve)\b)")
_ELISION = re.compile(r"(?i)(?<=[^\W\d])(?<!\bpo) ?(’) ?(?=[aeiouyhàâæéèêëìíîïòóôœùúû])")
_APOSTROPHE_IN = {
    "en": re.compile(r"(?i)(?<=\w) (’(?:[stdm]|ll|re|ve)\b|n['’]t\b)"),
    **dict.fromkeys(("ca", "fr", "it"), _ELISION),
}
# It also takes every “ for a straight quote, which opens and closes by turns, and ignores ” ‘ ’.
_QUOTE = re.compile(r"(?<![^ ])[„“”‚‘’](?![^ ])|[„“”]")
_CLOSERS = {"„": "“”", "“": "”", "”": "”", "‚": "‘’", "‘": "’"}
_OPENS_WITH_A_CLOSER = {"fi", "sv"}
_OPENING, _CLOSING_QUOTE = "\0", "\1"  # clean text has no control characters
_MARKED_QUOTE = re.compile(f"{_OPENING}(.) ?| ?{_CLOSING_QUOTE}(.)")
# Some languages point their guillemets inwards, and French spaces them.
_INSIDE_GUILLEMETS = re.compile("(?<=«) | (?=»)")
_OTHER_GUILLEMETS = {"cs", "da", "de", "fi", "fr", "hr", "hu", "sk", "sl", "sr", "sv"}
_STOP = re.compile(r"\w( ?)[.,](?= |$)")


def detokenise(text: str, lang: str) -> str:
    """`text` must be clean: Moses's escapes, such as `&apos;`, are not undone here."""
    text = _APART.sub(r"\1\2", text) if "’" in text else text
    if lang in _APOSTROPHE_IN and (lang == "en" or "‘" not in text):
        text = _APOSTROPHE_IN[lang].sub(r"\1", text)
    text = _moses(lang)(_with_marked_quotes(text, lang).split())
    text = _APART.sub(r"\1\2", _MARKED_QUOTE.sub(r"\1\2", text))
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


def _with_marked_quotes(text: str, lang: str) -> str:
    """Says of each curly quote that stands alone whether it opens or closes."""
    awaited: list[str] = []

    def marked(match: re.Match[str]) -> str:
        quote = match[0]
        if awaited and quote in awaited[-1]:
            awaited.pop()
            opens = False
        elif quote == "“" and not text[match.end() :].strip(" .,"):
            opens = False  # of a quotation that „ opened in an earlier sentence
        else:
            opens = quote in _CLOSERS and (quote != "”" or lang in _OPENS_WITH_A_CLOSER)
            awaited.extend([_CLOSERS[quote]] if opens else [])
        is_alone = text[max(0, match.start() - 1) : match.end() + 1].strip() == quote
        return (_OPENING if opens else _CLOSING_QUOTE) + quote if is_alone else quote

    return _QUOTE.sub(marked, text)


@cache
def _moses(lang: str) -> Callable[[list[str]], str]:
    from sacremoses import MosesDetokenizer  # slow to import

    # Its rule for the Czech "-li" raises an error.
    detokeniser = MosesDetokenizer("xx" if lang == "cs" else lang)
    return lambda tokens: str(detokeniser.detokenize(tokens, unescape=False))
