"""Pair F1 of `cotext build subtitles` on SRT files, against the gold pairs of the SEAS project.

python -m benchmarks.subtitles.alignment ../shared/data/subtitles/gold_align/seas
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import cotext


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


FOLDERS = {"de": "ger", "es": "spa"}
RECIPE = 'extends = "subtitles"\n[subtitles]\ncompletions = []\nmonolingual = false\n'


def gold_pairs(seas: Path, lang: str) -> Counter:
    pairs = Counter()
    for file in seas.glob(f"*/eng-{FOLDERS[lang]}-gold.txt"):
        for block in file.read_text("utf-8-sig").strip().split("\n\n"):
            english, _, other = block.strip().partition("\n")
            pairs[file.parent.name, letters(english), letters(other)] += 1
    return pairs


def built_pairs(seas: Path, lang: str) -> Counter:
    with tempfile.TemporaryDirectory() as folder:
        recipe = Path(folder, "pairs.toml")
        recipe.write_text(RECIPE)
        release = cotext.build(recipe, seas, output=Path(folder, "out"), langs=["en", lang])
        rows = release.table(release.default_config, "train").to_pylist()
    return Counter(
        (row["group_id"], *(letters(row["translation"][each]) for each in ("en", lang)))
        for row in rows
    )


def scores(seas: Path, lang: str) -> tuple[float, float, float]:
    """Precision, recall and F1, pooled over the titles and comparing letters and digits only."""
    gold, built = gold_pairs(seas, lang), built_pairs(seas, lang)
    right = (gold & built).total()
    return right / built.total(), right / gold.total(), 2 * right / (gold + built).total()


if __name__ == "__main__":
    for lang in FOLDERS:
        precision, recall, f1 = scores(Path(sys.argv[1]), lang)
        print(f"en-{lang}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")
