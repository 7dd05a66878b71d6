"""Why a pair, a sentence or a film is dropped, as a byte that a column can hold."""

from collections import Counter
from enum import IntEnum, auto

import numpy as np


class DropReason(IntEnum):
    KEPT = 0
    UNALIGNED = auto()
    MISSING_SENTENCE = auto()
    REPEATED_LINK = auto()
    UNEQUAL_WINDOWS = auto()
    OVERLONG_SENTENCE = auto()
    DAMAGED_TEXT = auto()
    NO_TEXT = auto()
    PLACEHOLDER = auto()
    WRONG_LANGUAGE = auto()
    UNTRANSLATED = auto()
    LOW_OVERLAP = auto()
    LOW_SCORE = auto()
    ALSO_GIVEN_WITH_CONTEXT = auto()
    ANOTHER_VERSION = auto()
    DUPLICATE = auto()
    EXCLUDED_BY_THE_RECIPE = auto()
    HELD_OUT_ARTICLE = auto()
    HELD_OUT_FILM = auto()
    IN_A_HELD_OUT_SET = auto()
    TOO_LITTLE_CONTEXT = auto()
    NOTHING_KEPT = auto()
    DOCUMENT_DROPPED = auto()  # and counted as a document, not by the row

    @property
    def label(self) -> str | None:
        """As a manifest has it."""
        return self.name.lower().replace("_", " ").replace("held out", "held-out") if self else None


LABELS = [reason.label for reason in DropReason]


def count_reasons(reasons: np.ndarray) -> Counter[str | None]:
    """By label, which is None for what is kept."""
    return Counter({LABELS[code]: int(n) for code, n in enumerate(np.bincount(reasons)) if n})
