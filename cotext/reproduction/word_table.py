"""Table 8 of Abdul Rauf and Yvon: the most frequent English words of each section."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from cotext.baselines.data import Selection
from cotext.errors import CotextError
from cotext.examples import sentence_of
from cotext.reproduction.abstracts import SECTIONS
from cotext.reproduction.evaluator import Evaluator
from cotext.reproduction.plan import Figures
from cotext.reproduction.report import Findings, grid

_MOST_FREQUENT = 50


def frequent_words(evaluator: Evaluator, figures: Figures) -> Findings:
    evaluator.store.require_split(evaluator.config, "train")
    rows = Selection(
        evaluator.release, evaluator.config, "train", where={"section": SECTIONS}
    ).rows()
    pipeline, note = _english_pipeline(evaluator.store.plan.spacy_pipeline)
    texts = ((sentence_of(row, "en"), row["section"]) for row in rows if row["synthetic"] != "en")
    ranked = ranked_words(pipeline, texts)
    ranks = {
        section: {word: rank for rank, (word, _) in enumerate(words, 1)}
        for section, words in ranked.items()
    }

    def word_at(rank: str, section: str) -> str | None:
        found = ranked.get(section, [])[int(rank) - 1 : int(rank)]
        return "_".join(filter(None, found[0])) if found else None

    def rank_of(word: str, section: str) -> int | None:
        return ranks.get(section, {}).get(word)

    listed = list(dict.fromkeys(word for key in figures for word in key - set(SECTIONS)))
    places = list(map(str, range(1, _MOST_FREQUENT + 1)))
    grids = [
        grid("Ranks of the paper's words", {"Word": listed}, SECTIONS, rank_of, figures),
        grid("The most frequent words", {"Rank": places}, SECTIONS, word_at),
    ]
    counted = "Words of letters alone in the training split, in lower case, without headings."
    return Findings("Table 8: frequent words by section", grids, [counted, note])


def ranked_words(
    pipeline: Any, texts: Iterable[tuple[str, str]]
) -> dict[str, list[tuple[str, str]]]:
    """By section, its words from the most frequent on, each with its usual part of speech."""
    uses: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for document, section in pipeline.pipe(texts, as_tuples=True):
        for token in document:
            if token.is_alpha:
                uses[section][token.lower_][token.tag_] += 1
    return {
        section: [
            (word, words[word].most_common(1)[0][0])
            for word in sorted(words, key=lambda word: (-words[word].total(), word))
        ]
        for section, words in uses.items()
    }


def _english_pipeline(name: str | None) -> tuple[Any, str]:
    import spacy  # slow, and no other table needs it

    if not name:
        return spacy.blank("en"), "No spaCy pipeline was named, so there are no parts of speech."
    try:
        pipeline = spacy.load(name, exclude=["parser", "ner", "lemmatizer"])
    except OSError:
        raise CotextError(f"no spaCy pipeline {name}: python -m spacy download {name}") from None
    return pipeline, f"Parts of speech are by spaCy's {name}; the paper's are by NLTK."
