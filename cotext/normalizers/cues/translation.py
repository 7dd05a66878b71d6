"""What the other language of a film shows meanwhile. Speech is in both; captions are not."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cotext.documents import Cue
from cotext.normalizers.alignment.clocks import on_clock_of

_WORD = re.compile(r"\w+")
_JITTER_MS = 300  # between the starts of two cues for the same speech


class OtherTrack:
    """False if the film has no other language."""

    def __init__(self, cues: Sequence[Cue], original: Sequence[Cue]) -> None:
        self.cues = sorted((cue for cue in cues if not cue.drop_reason), key=lambda cue: cue.start)
        self._original = original
        self._places: dict[re.Pattern[str], list[int]] = {}

    def __bool__(self) -> bool:
        return bool(self.cues)

    def has_words(self, text: str) -> bool:
        """Whether `text` is left untranslated somewhere, as names and acronyms are."""
        return self._words.issuperset(_WORD.findall(text))

    def has(self, mark: re.Pattern[str]) -> bool:
        if mark not in self._places:
            self._places[mark] = [n for n, each in enumerate(self.cues) if mark.search(each.text)]
        return bool(self._places[mark])

    def shows(self, mark: re.Pattern[str], cue: Cue) -> bool:
        """Whether `mark` is on screen during `cue` of the original."""
        if not self.has(mark):
            return False
        starts, ends = self._times[self._places[mark]].T
        shared = np.minimum(ends, cue.end) - np.maximum(starts, cue.start)
        return bool((3 * shared > np.minimum(ends - starts, cue.end - cue.start)).any())

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(" ".join([cue.text for cue in self.cues])))

    @cached_property
    def _times(self) -> np.ndarray:
        """On the clock of the original. Fitting one costs more than reading both files."""
        fixed, own = (
            [(cue.start, cue.end) for cue in cues] for cues in (self._original, self.cues)
        )
        starts, times = np.array(fixed)[:, 0], np.array(own)
        nearest = starts[
            np.searchsorted(starts, times[:, 0] - _JITTER_MS).clip(max=len(starts) - 1)
        ]
        in_step = np.mean(abs(nearest - times[:, 0]) <= _JITTER_MS) > 1 / 2
        return times if in_step else np.array(on_clock_of(fixed, own))
