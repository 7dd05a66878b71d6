"""The formats of abstracts and other parallel prose."""

from typing import Any

from cotext.corpora.readers.abstracts import bioc, excluded, jats, lines, pubmed, revman, tmx, tsv

# By the `format` that a recipe names. A file goes to the first that claims it.
READERS: dict[str, Any] = {
    "pubmed": pubmed,
    "bioc": bioc,
    "jats": jats,
    "revman": revman,
    "tmx": tmx,
    "tsv": tsv,
    "lines": lines,
    "excluded": excluded,
}
