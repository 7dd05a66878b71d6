"""Sentence alignment: learn a lexicon from a corpus, then align its documents with it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cotext.normalizers.alignment.aligner import align_documents
    from cotext.normalizers.alignment.learning import learn_lexicon
    from cotext.normalizers.alignment.lexicon import Lexicon

__all__ = ["LEARNING_SENTENCES", "Lexicon", "align_documents", "learn_lexicon"]

# Both sides together. The bound is there for memory.
LEARNING_SENTENCES = 60_000

_MODULES = {"align_documents": "aligner", "learn_lexicon": "learning", "Lexicon": "lexicon"}


def __getattr__(name: str) -> Any:
    # numba is slow to import, so it waits until something is aligned.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
