"""Subtitle cues to the sentences that are spoken in them, each with its times."""

from collections import Counter
from collections.abc import Sequence

from cotext.documents import Cue, Side
from cotext.normalizers.cues.display import displayed
from cotext.normalizers.cues.sentences import sentences_of
from cotext.normalizers.cues.speech import spoken_lines


def spoken_sentences(
    cues: Sequence[Cue], lang: str, translation: Sequence[Cue] = ()
) -> tuple[Side, Counter[str | None]]:
    """The sentences, and how many cues were dropped for each reason (None for those kept).

    The cues of a `translation`, on any clock, help to tell speech from names and sounds.
    """
    shown, dropped = displayed(cues)
    lines, counts = spoken_lines(shown, lang, translation)
    return sentences_of(lines, lang), counts + dropped
