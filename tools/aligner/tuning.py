"""The corpora that the aligner is fitted and checked on. None holds text from a test set."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.alignment.gold import Gold
from tools.aligner.sources import Passage, read_sources
from tools.aligner.synthesis import (
    Style,
    ideographs,
    make_corpus,
    other_alphabet,
    unrelated_spelling,
)

# How often each source is drawn.
SHARES = {"abstracts": 4, "scielo": 5, "news": 5, "news-ru": 1, "novel": 2, "game": 1, "series": 4}


def derive_corpora(data: Path, count: int, held_out: bool) -> list[tuple[str, list[Gold]]]:
    """Corpora of 5 to 3,000 beads in many styles, from four fifths of the text or from the rest."""
    random = Random(held_out)
    sources = {name: _portion(text, held_out) for name, text in read_sources(data).items()}
    corpora = []
    for name in random.choices(list(SHARES), list(SHARES.values()), k=count):
        beads = random.choice([8, 20, 40, 80, 150, 150, 300, 300, 600, 1000, 1000, 3000])
        style = _draw_style(name, random)
        timed = style.jitter is not None
        passages = _draw_passages(
            sources[name], min(max(beads, 200), 900) if timed else beads, timed, random
        )
        corpora.append((f"{name}, timed" if timed else name, make_corpus(passages, style, random)))
    for name in random.choices(
        ["abstracts", "scielo", "news", "news-ru"], [3, 3, 3, 1], k=2 * count
    ):
        # A document on its own has only its spelling and lengths to show that it is no translation.
        style = _draw_style(name, random)
        style = replace(style, unrelated=0.25 if style.disguise is str else 0.04, jitter=None)
        style = replace(style, excerpts=0.12)
        passages = [
            random.choice(_draw_passages(sources[name], 60, False, random))[:15] for _ in range(2)
        ]
        corpora.append(("lone document", make_corpus(passages, style, random)[:1]))
    return corpora


def derive_plain_corpora(data: Path) -> list[list[Gold]]:
    """A few corpora in real languages, which the networks have not seen, for the embeddings."""
    random, sources = Random(2), read_sources(data)
    scanned = Style(cut=0.08, joined=0.1, omitted=0.03, loose=0.1, captions=0.01, clauses=True)
    plain = Style(joined=0.08, omitted=0.08, loose=0.1, unrelated=0.05)
    plan = [("news", scanned), ("news", plain), ("scielo", plain), ("novel", scanned)]
    return [
        make_corpus(
            _draw_passages(_portion(sources[name], True), 180, False, random), style, random
        )
        for name, style in plan
    ]


def _portion(passages: list[Passage], held_out: bool) -> list[Passage]:
    if len(passages) == 1:
        cut = len(passages[0]) * 4 // 5
        return [passages[0][cut:] if held_out else passages[0][:cut]]
    return [passage for k, passage in enumerate(passages) if (k % 5 == 4) == held_out]


def _draw_style(source: str, random: Random) -> Style:
    def between(low: float, high: float) -> float:
        return math.exp(random.uniform(math.log(low), math.log(high)))

    abstracts = source in ("abstracts", "scielo")
    timed = random.random() < {"series": 0.85, "game": 0.4, "novel": 0.2}.get(source, 0)
    scanned = not timed and random.random() < (0.1 if abstracts else 0.5)
    disguise = random.choices([str, unrelated_spelling, other_alphabet, ideographs], [12, 3, 2, 4])[
        0
    ]
    # Where words give nothing away, the benefit of the doubt goes to the translation.
    unrelated = random.choices(
        [0, 0.04, 0.3, 1], [10, 8, 1, 1] if disguise is str else [10, 8, 0, 0]
    )[0]
    return Style(
        cut=between(0.03, 0.15) if scanned else between(0.003, 0.06),
        joined=between(0.04, 0.2) if scanned else between(0.015, 0.15),
        omitted=between(0.03, 0.2) if timed else between(0.002, 0.04 if scanned else 0.16),
        loose=between(0.08, 0.5) if timed or scanned else between(0.02, 0.4),
        captions=between(0.002, 0.02) if scanned else 0.0,
        unrelated=0.0 if timed else unrelated,
        excerpts=random.choice([0, 0.03]),
        sectioned=random.choice([0, 0.5, 0.9]) if abstracts else 0.0,
        clauses=scanned,
        jitter=between(0.04, 0.6) if timed else None,
        disguise=disguise,
        swapped=random.random() < 0.5,
    )


def _draw_passages(
    source: Sequence[Passage], beads: int, whole: bool, random: Random
) -> list[Passage]:
    longest = 400 if whole else random.choice([12, 30, 150, 400])
    pieces = [(passage, start) for passage in source for start in range(0, len(passage), longest)]
    # Neighbours, since the documents of a corpus have words in common.
    first = random.randrange(len(pieces))
    passages = []
    for passage, start in pieces[first:] + pieces[:first]:
        size = min(max(beads, 3), longest, random.randint(longest // 3, 2 * longest))
        passages.append(passage[start : start + size])
        beads -= len(passages[-1])
        if beads <= 0:
            break
    return passages
