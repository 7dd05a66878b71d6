"""Other aligners, run on the same documents."""

import itertools
import re
import resource
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from nltk.translate.gale_church import align_blocks

from cotext.documents import Bead, Side


def _beads(rungs: Iterable[tuple[int, int]]) -> list[Bead]:
    """A rung is a number of source and of target sentences at which a bead ends."""
    beads = []
    for (top, left), (bottom, right) in itertools.pairwise(rungs):
        src, tgt = tuple(range(top, bottom)), tuple(range(left, right))
        if src and tgt:
            beads.append(Bead(src, tgt, 1.0))
        else:
            beads += [Bead((i,), (), 1.0) for i in src] + [Bead((), (j,), 1.0) for j in tgt]
    return beads


def gale_church(documents: Sequence[tuple[Side, Side]]) -> list[list[Bead]]:
    aligned = []
    for src, tgt in documents:
        rungs = [(0, 0)]
        for i, j in sorted(align_blocks(*([*map(len, side.sentences)] for side in (src, tgt)))):
            if i >= rungs[-1][0] and j >= rungs[-1][1]:
                rungs += [(i, rungs[-1][1]), (i, j), (i, j)]
            rungs[-1] = max(rungs[-1][0], i + 1), max(rungs[-1][1], j + 1)
        n, m = len(src.sentences), len(tgt.sentences)
        aligned.append(_beads([*rungs, (n, rungs[-1][1]), (n, m)]))
    return aligned


def hunalign(
    documents: Sequence[tuple[Side, Side]], binary: Path, *options: str
) -> tuple[list[list[Bead]], float]:
    """One batch with an empty dictionary. The seconds are the binary's own, without tokenising."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, document in enumerate(documents):
            for suffix, side in zip(("src", "tgt"), document, strict=True):
                lines = (" ".join(re.findall(r"\w+|\S", s.lower())) + "\n" for s in side.sentences)
                (folder / f"{number}.{suffix}").write_text("".join(lines), "utf-8")
        jobs = (f"{k}.src\t{k}.tgt\t{k}.ladder\n" for k in range(len(documents)))
        (folder / "jobs").write_text("".join(jobs))
        (folder / "dictionary").touch()
        before = _child_seconds()
        command = [str(binary.resolve()), "-utf", *options, "-batch", "dictionary", "jobs"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds = _child_seconds() - before
        aligned = []
        for number, (src, tgt) in enumerate(documents):
            ladder = folder / f"{number}.ladder"  # absent where hunalign gives up
            rows = map(str.split, ladder.read_text().splitlines() if ladder.exists() else [])
            rungs = [(int(i), int(j)) for i, j, _ in rows]
            aligned.append(_beads([*rungs, (len(src.sentences), len(tgt.sentences))]))
    return aligned, seconds


def _child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
