"""Numbers that are spelt out, as digits: for comparing texts, never for release."""

import re
from functools import cache

from cotext.normalizers.tables import load_table


def with_digits(text: str, lang: str) -> str:
    """Makes "142" of "One hundred and forty-two". A language without a table stays as it is."""
    values, word, phrase = _number_words(lang)

    def digits(match: re.Match[str]) -> str:
        thousands = rest = 0
        for value in (values[each.lower()] for each in word.findall(match[0])):
            if value == 1000:
                thousands, rest = thousands + 1000 * (rest or 1), 0
            else:
                rest = 100 * (rest or 1) if value == 100 and rest < 10 else rest + value
        # Alone, the word for one is more often an article.
        return match[0] if thousands + rest == 1 else str(thousands + rest)

    return phrase.sub(digits, text) if values else text


@cache
def _number_words(lang: str) -> tuple[dict[str, int], re.Pattern[str], re.Pattern[str]]:
    table = load_table("numerals").get(lang, {})
    series = {"units": range(1, 30), "tens": range(20, 100, 10), "hundreds": range(100, 1001, 100)}
    values = {
        spelling: value
        for name, numbers in series.items()
        for value, spellings in zip(numbers, table.get(name, "").split(), strict=False)
        for spelling in spellings.split("/")
        if spelling != "-"
    }
    word = f"(?:{'|'.join(sorted(values, key=len, reverse=True))})"
    phrase = rf"\b{word}(?:[ -]?(?:{table.get('and', '')}[ -]?)?{word}){{0,8}}\b"
    return values, re.compile(word, re.IGNORECASE), re.compile(phrase, re.IGNORECASE)
