"""Compares a build of the SciELO training file with what the paper's authors made of it.

python -m benchmarks.abstracts.scielo RELEASE DATA/biomed
"""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

from lxml import etree

import cotext

RAW = "bioc/fr-en-training-health.xml.gz"
AUTHORS = "WMT-Biomed-Test/Train data with section tags/scielo_d1"


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def authors_pairs(data: Path) -> dict[tuple[str, str], str]:
    """Their distinct pairs of over 30 characters, each with its tag."""
    sides = [(data / f"{AUTHORS}.{lang}").read_text("utf-8").split("\n") for lang in ("en", "fr")]
    pairs = {}
    for english, french in zip(*sides, strict=True):
        tag, _, english = english.partition(" ")
        if len(english) > 30:
            pairs[letters(english), letters(french.partition(" ")[2])] = tag.strip("<>")
    return pairs


def compare(release: Path, data: Path) -> tuple[dict[str, float], Counter[tuple[str, ...]]]:
    """Three shares, and the sections that disagree as (their tag, ours, our English heading)."""
    rows = cotext.open_release(release).table("en-fr").to_pylist()
    ours = {tuple(map(letters, row["translation"].values())): row for row in rows}
    with gzip.open(data / RAW) as stream:
        raw = etree.parse(stream).xpath("//passage[infon='EN']/sentence/text/text()")
    theirs = authors_pairs(data)
    shared = {pair: tag for pair, tag in theirs.items() if pair in ours}
    tagged = {pair: tag for pair, tag in shared.items() if tag != "ABS"}
    disagreements = Counter(
        (tag, ours[pair]["section"], ours[pair]["heading"]["en"])
        for pair, tag in tagged.items()
        if tag != ours[pair]["section"]
    )
    kept = sum(len(letters(row["translation"]["en"])) for row in rows)
    return {
        "raw English text in our pairs": kept / len(letters("".join(raw))),
        "their pairs among ours": len(shared) / len(theirs),
        "their sections that agree": 1 - disagreements.total() / len(tagged),
    }, disagreements


if __name__ == "__main__":
    shares, disagreements = compare(Path(sys.argv[1]), Path(sys.argv[2]))
    for (theirs, ours, heading), count in disagreements.most_common():
        print(f"{count:4} pairs under {heading!r}: theirs {theirs}, ours {ours}")
    for name, share in shares.items():
        print(f"{name}: {share:.1%}")
