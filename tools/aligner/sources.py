"""Sentence-aligned training text, from which the aligner's tuning data is derived."""

import gzip
import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from lxml import etree

from benchmarks.alignment.gold import read_gold
from cotext.documents import Side
from cotext.normalizers.alignment import align_documents, learn_lexicon
from cotext.normalizers.alignment.model import AlignerModel

Passage = list[tuple[str, str]]  # consecutive sentence pairs

RELEASE = "biomed/WMT-Biomed-Test"
NEWS = ["news-test2008", *(f"newstest{year}" for year in range(2009, 2014))]

# Where every fit starts, so that none depends on the weights that it replaces: the shortlist's
# weights for the shapes of bead, and then for its features.
INITIAL_MODEL = AlignerModel(
    np.concatenate(
        [
            [-2.8, 0.3, -2.3, -5.0, -6.7, -16.0, -3.7, -4.9, -6.8, -11.0],
            [-0.9, 0.22, 0.24, -0.07, -0.3, 0.8, -2.2, 1.4, -2.0, -0.15],
        ]
    )
)


@cache
def read_sources(data: Path) -> dict[str, list[Passage]]:
    dialogue = data / "subtitles" / "doc_enru"
    tested = _test_fingerprints(data)

    def untested(abstracts: Iterable[Passage]) -> list[Passage]:
        return [
            pairs
            for pairs in abstracts
            if len(pairs) > 2 and tested.isdisjoint(_fingerprints(itertools.chain(*pairs)))
        ]

    return {
        "abstracts": untested(_released_abstracts(data / RELEASE)),
        "scielo": untested(_scielo(data / "biomed" / "bioc" / "fr-en-training-health.xml.gz")),
        "news": [_news(data / "biomed" / "general", name) for name in NEWS],
        "news-ru": [list(itertools.chain(*_documents(dialogue / "ntrex.tsv.gz")))],
        "novel": _documents(dialogue / "umineko.tsv.gz"),
        "game": _documents(dialogue / "bg1npc.tsv.gz"),
        "series": [_join_cues(episode) for episode in _documents(dialogue / "friends.tsv.gz")],
    }


def _fingerprints(sentences: Iterable[str]) -> set[str]:
    letters = (re.sub(r"\W", "", sentence.lower()) for sentence in sentences)
    return {text[:40] for text in letters if len(text) >= 40}


def _test_fingerprints(data: Path) -> set[str]:
    tested = [
        sentence
        for gold in read_gold(data / "alignment" / "biomed_clean.jsonl")
        for sentence in (*gold.src.sentences, *gold.tgt.sentences)
    ]
    for path in (data / RELEASE / "Sentence level test sets").iterdir():
        tested += path.read_text("utf-8").split("\n")
    return _fingerprints(tested)


def _released_abstracts(release: Path) -> list[Passage]:
    """Medline and EDP, of which the release has the easy one-to-one pairs only."""
    abstracts: dict[str, Passage] = {}
    for name in ("medline_d1", "edp_d1"):
        folder = release / "Train data with section information"
        ids, english, french = (
            (folder / f"{name}{suffix}").read_text("utf-8").split("\n")
            for suffix in ("_id.en", ".en", ".fr")
        )
        # The line after a blank one is a heading.
        for before, key, en, fr in zip(["", *english], ids, english, french, strict=False):
            if before and en and fr:
                abstracts.setdefault(key, []).append((en, fr))
    return list(abstracts.values())


def _scielo(path: Path) -> list[Passage]:
    """Whole abstracts, for their real merges and loose pairs.

    They come unaligned. Those in which the aligner pairs every sentence are taken as right: their
    hard pairs are held in place by the neighbours, which the tuning data then takes away.
    """
    abstracts: dict[str, dict[str, Side]] = {}
    for document in etree.parse(path).iter("document"):
        for passage in document.iterfind("passage[infon='abstract']"):
            sentences = [text.strip() for text in passage.xpath("sentence/text/text()")]
            language = passage.findtext("infon[@key='language']")
            abstracts.setdefault(document.findtext("id"), {})[language] = Side(sentences)
    documents = [(sides["EN"], sides["FR"]) for sides in abstracts.values() if len(sides) == 2]
    # The first stage alone, so that the networks are not trained on their own answers.
    model = INITIAL_MODEL
    aligned = align_documents(documents, learn_lexicon(documents, model), model)
    return [
        [
            (" ".join(en.sentences[i] for i in b.src), " ".join(fr.sentences[j] for j in b.tgt))
            for b in beads
        ]
        for (en, fr), beads in zip(documents, aligned, strict=True)
        if all(bead.src and bead.tgt for bead in beads)
    ]


def _lines(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        yield from (line.rstrip("\r\n") for line in lines)


def _news(folder: Path, name: str) -> Passage:
    pairs = zip(_lines(folder / f"{name}.en.gz"), _lines(folder / f"{name}.fr.gz"), strict=True)
    return [pair for pair in pairs if all(pair)]


def _documents(path: Path) -> list[Passage]:
    rows = (line.split("\t") for line in _lines(path))
    documents = (
        list(dict.fromkeys((en, ru) for _, _, en, ru in group if en and ru))
        for _, group in itertools.groupby(rows, key=lambda row: row[0])
    )
    return [pairs for pairs in documents if len(pairs) >= 5]


def _join_cues(cues: Passage) -> Passage:
    joined: Passage = []
    for en, ru in cues:
        if joined and en.startswith("...") and joined[-1][0].endswith("..."):
            head = joined.pop()
            en, ru = (
                f"{x.removesuffix('...')} {y.lstrip('. ')}"
                for x, y in zip(head, (en, ru), strict=True)
            )
        joined.append((en, ru))
    return joined
