"""What the other language of a film shows at the same moment. Speech is in both; captions are not."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cotext.documents import Cue
from cotext.normalizers.alignment.clocks import on_clock_of


class Translation:
    """False if the film has no other language."""

    def __init__(self, cues: Sequence[Cue], original: Sequence[Cue]) -> None:
        self.cues = sorted((cue for cue in cues if not cue.drop_reason), key=lambda cue: cue.start)
        self._original = original
        self._places: dict[re.Pattern[str], list[int]] = {}

    def __bool__(self) -> bool:
        return bool(self.cues)

    @cached_property
    def text(self) -> str:
        return "\n".join([cue.text for cue in self.cues])

    def shows(self, mark: re.Pattern[str], cue: Cue) -> bool:
        """Whether `mark` is on screen during `cue` of the original."""
        if mark not in self._places:
            self._places[mark] = [n for n, each in enumerate(self.cues) if mark.search(each.text)]
        if not self._places[mark]:
            return False
        starts, ends = self._times[self._places[mark]].T
        shared = np.minimum(ends, cue.end) - np.maximum(starts, cue.start)
        return bool((3 * shared > np.minimum(ends - starts, cue.end - cue.start)).any())

    @cached_property
    def _times(self) -> np.ndarray:
        """Finding the clock costs more than reading the file, and few files need it."""
        both = ([(cue.start, cue.end) for cue in cues] for cues in (self._original, self.cues))
        return np.array(on_clock_of(*both))
