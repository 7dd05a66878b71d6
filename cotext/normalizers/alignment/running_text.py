"""Aligning documents that a user holds as lists of sentences or as running text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cotext.documents import Bead, Side
from cotext.errors import CotextError
from cotext.normalizers.alignment import LEARNING_SENTENCES, align_documents, learn_lexicon
from cotext.normalizers.alignment.embeddings import load_encoder
from cotext.normalizers.languages import parse_pair
from cotext.normalizers.sentences import split_sentences
from cotext.progress import progress_bar

Text = str | Sequence[str] | Side


@dataclass(frozen=True, slots=True)
class Alignment:
    """A document's sentences, and the beads that number them."""

    src: Sequence[str]
    tgt: Sequence[str]
    beads: Sequence[Bead]

    def pairs(self, min_score: float = 0.5) -> list[tuple[str, str, float]]:
        """The text and score of each bead that has both sides."""
        return [
            (" ".join(self.src[i] for i in b.src), " ".join(self.tgt[j] for j in b.tgt), b.score)
            for b in self.beads
            if b.src and b.tgt and b.score >= min_score
        ]


def align(
    documents: Iterable[tuple[Text, Text]],
    *,
    langs: str | tuple[str, str] | None = None,
    embeddings: str | None = None,
) -> list[Alignment]:
    """Aligns each (source, target) document, with a lexicon learnt from them all.

    A side is a list of sentences, a `Side` with sections or times, or a string, which is split
    into sentences by the rules of `langs`. `embeddings` names LaBSE or a folder that holds it.
    """
    src_lang, tgt_lang = parse_pair(langs) if langs else (None, None)
    sides = [(_as_side(src, src_lang), _as_side(tgt, tgt_lang)) for src, tgt in documents]
    encoder = load_encoder(embeddings) if embeddings else None
    sentences = sum(len(side.sentences) for document in sides for side in document)
    lexicon = learn_lexicon(sides[:: 1 + sentences // LEARNING_SENTENCES])
    return [
        Alignment(src.sentences, tgt.sentences, beads)
        for src, tgt in progress_bar(sides, desc="align", unit=" documents", delay=2)
        for beads in align_documents([(src, tgt)], lexicon, encoder=encoder)
    ]


def _as_side(text: Text, lang: str | None) -> Side:
    if not isinstance(text, str):
        return text if isinstance(text, Side) else Side(text)
    if lang is None:
        raise CotextError("running text needs langs, such as en,fr, to be split into sentences")
    return Side([each for line in text.splitlines() for each in split_sentences(line, lang)])
