"""Moves a title, abstract or body that is under the wrong language's label to its own language."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from cotext.documents import Article, BodyParagraph, Division
from cotext.normalizers.languages import detect_language, is_wrong_language

_Labelled = TypeVar("_Labelled")
CHARACTERS_TO_CHECK = 400  # of an abstract, for its language; each sentence is checked again later


def relabelled(article: Article, langs: Collection[str]) -> Article:
    """A text never displaces one that is rightly labelled, and moves only to one of `langs`."""
    abstracts = _moved(article.abstracts, _opening, langs)
    titles = _moved(article.titles, str, langs)
    bodies = article.bodies and _moved(article.bodies, _sample, langs)
    if abstracts is article.abstracts and titles is article.titles and bodies is article.bodies:
        return article
    return replace(article, titles=titles, abstracts=abstracts, bodies=bodies)


def _opening(divisions: Sequence[Division]) -> str:
    texts = (passage.text for division in divisions for passage in division.passages)
    return " ".join(texts)[:CHARACTERS_TO_CHECK]


def _sample(body: Sequence[BodyParagraph]) -> str:
    """The openings of paragraphs all through it, since any one may be a quotation."""
    return " ".join(each.text[:CHARACTERS_TO_CHECK] for each in body[:: len(body) // 5 + 1])


def _moved(
    texts: Mapping[str, _Labelled], sample: Callable[[_Labelled], str], langs: Collection[str]
) -> Mapping[str, _Labelled]:
    samples = {label: sample(text) for label, text in texts.items()}
    wrong = [label for label in texts if label == "und" or is_wrong_language(samples[label], label)]
    moves: dict[str, str] = {}  # from a language to the label that its text has
    for label in wrong:
        lang = detect_language(samples[label])
        if lang and lang in langs and (lang in wrong or not texts.get(lang)):
            moves.setdefault(lang, label)
    if not moves:
        return texts
    staying = {label: text for label, text in texts.items() if label not in moves.values()}
    return staying | {lang: texts[label] for lang, label in moves.items()}
