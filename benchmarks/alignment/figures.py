"""The aligner's figures in docs/alignment.md.

python -m benchmarks.alignment.figures GOLD.jsonl...
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from benchmarks.alignment.gold import Gold, calibration, read_gold, sides, strict_f1
from benchmarks.alignment.peers import gale_church, hunalign
from cotext.documents import Bead
from cotext.normalizers.alignment import align_documents, learn_lexicon
from cotext.normalizers.alignment.embeddings import load_encoder

Aligned = list[list[Bead]]
Timed = Callable[[], tuple[Aligned, float]]


def timed(run: Callable[[], Aligned]) -> Timed:
    def measure() -> tuple[Aligned, float]:
        start = time.process_time()
        return run(), time.process_time() - start

    return measure


def unrelated_documents_with_pairs(corpus: Sequence[Gold]) -> str:
    """Every tenth document gets another's translation. How many of those still give a pair?"""
    documents, chosen = sides(corpus), range(0, len(corpus), 10)
    for index, other in zip(chosen, [*chosen[1:], 0], strict=True):
        documents[index] = corpus[index].src, corpus[other].tgt
    aligned = align_documents(documents[::10], learn_lexicon(documents))
    paired = sum(any(b.src and b.tgt and b.score >= 0.5 for b in beads) for beads in aligned)
    return f"{paired} of {len(aligned)}"


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--hunalign", "binary", type=click.Path(exists=True, path_type=Path))
@click.option("--embeddings", metavar="MODEL")
@click.option("--repeats", default=5, help="The fastest run is reported.")
def main(files: Sequence[Path], binary: Path | None, embeddings: str | None, repeats: int) -> None:
    """Strict F1, and gold pairs a second of CPU time, for each file of gold alignments."""
    encoder = load_encoder(embeddings) if embeddings else None
    for file in files:
        corpus = read_gold(file)
        documents = sides(corpus)
        lexicon = learn_lexicon(documents)
        aligned = align_documents(documents, lexicon)
        aligners = {
            "Gale-Church (NLTK)": timed(partial(gale_church, documents)),
            "cotext": timed(partial(align_documents, documents, lexicon)),
            "cotext, learning included": timed(
                lambda documents=documents: align_documents(documents, learn_lexicon(documents))
            ),
        }
        if binary:
            aligners["hunalign"] = partial(hunalign, documents, binary)
            aligners["hunalign -realign"] = partial(hunalign, documents, binary, "-realign")
        if encoder:
            run = partial(align_documents, documents, lexicon, encoder=encoder)
            aligners["cotext with embeddings"] = timed(run)

        pairs = sum(all(bead) for gold in corpus for bead in gold.beads)
        click.echo(f"{file.stem}: {len(corpus):,} documents, {pairs:,} pairs")
        for name, aligner in aligners.items():
            runs = [aligner()]
            while len(runs) < repeats and runs[0][1] < 2:
                runs.append(aligner())
            speed = pairs / min(seconds for _, seconds in runs)
            click.echo(f"  {name:26} {strict_f1(corpus, runs[0][0]):.4f} {speed:10,.1f}")
        click.echo(f"  score: share right  {calibration(corpus, aligned)}")
        if len(corpus) > 10:
            click.echo(f"  unrelated with pairs  {unrelated_documents_with_pairs(corpus)}")


if __name__ == "__main__":
    main()
