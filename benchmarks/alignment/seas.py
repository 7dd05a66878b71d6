"""The gold pairs of the SEAS project, as beads over the sentences that cotext reads."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.alignment.gold import Gold, Indices
from cotext.corpora.input_files import find_files
from cotext.corpora.readers.subtitles.cue_formats import read_cues
from cotext.documents import Bead, Side
from cotext.normalizers.alignment.shortlist import LONGEST
from cotext.normalizers.alignment.timed import on_one_clock
from cotext.normalizers.cues import spoken_sentences

FOLDERS = {"de": "ger", "es": "spa"}
MAX_APART_MS = 15_000  # for two texts to be the occurrences that a gold pair means

TextPair = tuple[str, str]  # English first, letters and digits only


@dataclass(frozen=True)
class Episode:
    title: str
    lang: str
    pairs: list[TextPair]
    gold: Gold  # leaves out the sentences around a pair that cotext splits or cleans otherwise

    def judge(self, beads: Sequence[Bead]) -> list[tuple[float, bool]]:
        """The score of each pair, and whether it is in the gold."""
        unclaimed, judged = Counter(self.pairs), []
        for bead in sorted(beads, key=lambda bead: -bead.score):
            if bead.src and bead.tgt:
                pair = _text(self.gold.src, bead.src), _text(self.gold.tgt, bead.tgt)
                judged.append((bead.score, unclaimed[pair] > 0))
                unclaimed[pair] -= 1
        return judged


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def read_pairs(title: Path, lang: str) -> list[TextPair]:
    text = (title / f"eng-{FOLDERS[lang]}-gold.txt").read_text("utf-8-sig")
    blocks = (block.strip().partition("\n") for block in text.strip().split("\n\n"))
    return [(letters(english), letters(other)) for english, _, other in blocks]


def read_episodes(seas: Path) -> list[Episode]:
    episodes = []
    for title in sorted(filter(Path.is_dir, seas.iterdir())):
        for lang, folder in FOLDERS.items():
            english, other = (read_cues(find_files([title / each])[0]) for each in ("eng", folder))
            src, tgt = on_one_clock(
                spoken_sentences(english, "en", other)[0], spoken_sentences(other, lang, english)[0]
            )
            pairs = read_pairs(title, lang)
            episodes.append(Episode(title.name, lang, pairs, _locate(pairs, src, tgt)))
    return episodes


def _text(side: Side, numbers: Sequence[int]) -> str:
    return letters("".join(side.sentences[number] for number in numbers))


def _spans_by_text(side: Side) -> dict[str, list[range]]:
    spans, texts = defaultdict(list), list(map(letters, side.sentences))
    for first in range(len(texts)):
        for end in range(first + 1, min(len(texts), first + LONGEST) + 1):
            spans["".join(texts[first:end])].append(range(first, end))
    return spans


def _locate(pairs: Sequence[TextPair], src: Side, tgt: Side) -> Gold:
    """The longest monotonic chain of occurrences of the pairs. Times break ties among repeats."""
    src_spans, tgt_spans = _spans_by_text(src), _spans_by_text(tgt)
    found = [(-1, range(-1, 0), range(-1, 0), 0)]
    for number, (english, other) in enumerate(pairs):
        for i in src_spans[english]:
            for j in tgt_spans[other]:
                if (apart := abs(src.times[i[0]][0] - tgt.times[j[0]][0])) < MAX_APART_MS:
                    found.append((number, i, j, apart))
    ends = np.array([(number + 1, i.stop, j.stop) for number, i, j, _ in found])
    best, previous = np.zeros(len(found)), [0] * len(found)
    for at, (number, i, j, apart) in enumerate(found[1:], 1):
        fits = (ends[:at] <= (number, i.start, j.start)).all(axis=1)
        previous[at] = int(np.where(fits, best[:at], -1).argmax())
        best[at] = best[previous[at]] + 1 - apart / MAX_APART_MS / 2
    beads: list[Indices] = []
    at = int(best.argmax())
    while at:
        number, i, j, _ = found[at]
        number_before, i_before, j_before, _ = found[at := previous[at]]
        beads.append((tuple(i), tuple(j)))
        if number_before + 1 == number:
            beads += [((x,), ()) for x in range(i_before.stop, i.start)]
            beads += [((), (y,)) for y in range(j_before.stop, j.start)]
    return Gold(src, tgt, frozenset(beads))
