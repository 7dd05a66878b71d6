"""Whether an article is biomedical, from the name of its journal or of its discipline."""

import re
from functools import cache

from cotext.documents import Domain
from cotext.normalizers.cleaning import folded_words
from cotext.normalizers.tables import load_table


def domain_of(name: str) -> Domain | None:
    """None if the words do not tell. "Health Economics" is medical."""
    words = " ".join(folded_words(name))
    if _pattern("M").search(words):
        return "M"
    return "G" if _pattern("G").search(words) else None


@cache
def _pattern(domain: Domain) -> re.Pattern[str]:
    stems = (stem.replace("_", " ") for stem in load_table("domains")[domain].split())
    return re.compile("|".join(s[1:] if s.startswith("-") else rf"\b{s}" for s in stems))
