"""Sentence alignment: learn a lexicon from a corpus, then align its documents with it."""

from cotext.normalizers.alignment.aligner import (
    LEARNING_SENTENCES,
    Lexicon,
    align_documents,
    learn_lexicon,
)

__all__ = ["LEARNING_SENTENCES", "Lexicon", "align_documents", "learn_lexicon"]
