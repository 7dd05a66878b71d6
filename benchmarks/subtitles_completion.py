"""Times each completion on files shaped like Voita et al.'s: a quarter of the rows have context.

python -m benchmarks.subtitles_completion ../shared/data/subtitles/doc_enru SCRATCH
"""

import argparse
import shutil
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

import cotext
from benchmarks.processes import measure
from cotext.builders.executors import start_workers
from cotext.builders.job import Job
from cotext.builders.subtitles.assemble import write_completions
from cotext.corpora.pieces import Inputs
from cotext.corpora.recipe import Completion
from cotext.release.writer import Staging

LANGS = ("en", "ru")
RECIPE = """extends = "subtitles"
[subtitles]
langs = ["en", "ru"]
completions = []
"""
_LINES_AT_A_TIME = 100_000


def write_corpus(dialogue: Path, folder: Path, rows: int) -> None:
    """Each line joins halves of two real ones, so that few repeat and retrieval has its work."""
    pairs = [
        fields[2:]
        for file in sorted(dialogue.glob("*.tsv.gz"))
        for line in xopen(file)
        if all(fields := line.rstrip("\n").split("\t")) and len(fields[2]) <= 80
    ]
    folder.mkdir(parents=True)
    for side, lang in enumerate(LANGS):
        words = [pair[side].split() for pair in pairs]
        heads = pa.array(" ".join(each[: (len(each) + 1) // 2]) for each in words)
        tails = pa.array(" ".join(each[len(each) // 2 :]) for each in words)
        random = np.random.default_rng(0)
        with (
            (folder / f"sentences.{lang}").open("w") as sentences,
            (folder / f"windows.{lang}").open("w") as windows,
        ):
            for _ in range(rows // _LINES_AT_A_TIME):
                first, second = random.integers(len(pairs), size=(2, _LINES_AT_A_TIME))
                lines = pc.binary_join_element_wise(heads.take(first), tails.take(second), " ")
                lines = lines.to_pylist()
                sentences.writelines(f"{line}\n" for line in lines)
                starts = range(0, len(lines), 4)
                windows.writelines(" _eos ".join(lines[n : n + 4]) + "\n" for n in starts)


def complete(release: Path, strategy: Completion, workers: int) -> None:
    """Just the stage that a strategy adds to a build."""
    staging = Staging(release)
    staging.configs |= cotext.open_release(release).manifest.configs
    with start_workers(workers) as pool:
        write_completions(Job(0, Inputs([], release), pool, staging), [strategy], LANGS)
    shutil.rmtree(release / "data" / f"en-ru-{strategy}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialogue", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--rows", type=int, default=6_000_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--strategies", nargs="*", default=get_args(Completion))
    parser.add_argument("--in-this-process", help=argparse.SUPPRESS)
    options = parser.parse_args()
    corpus, release = (options.scratch / f"{name}-{options.rows}" for name in ("lines", "release"))
    if options.in_this_process:
        complete(release, options.in_this_process, options.workers)
        return

    def report(name: str, *arguments: object) -> None:
        command = [sys.executable, "-m", *map(str, arguments), "--workers", str(options.workers)]
        seconds, cpu, memory = measure(command, COTEXT_CACHE=str(options.scratch / "cache"))
        print(f"{name}: {seconds:.1f} s ({cpu:.1f} s of CPU), {memory / 1024:.2f} GB", flush=True)

    if not corpus.exists():
        write_corpus(options.dialogue, corpus, options.rows)
    if not release.exists():
        (recipe := options.scratch / "lines.toml").write_text(RECIPE)
        report("real context", "cotext", "build", recipe, corpus, "-o", release)
    for strategy in options.strategies:
        own = options.dialogue, options.scratch, "--rows", options.rows
        report(strategy, __spec__.name, *own, "--in-this-process", strategy)


if __name__ == "__main__":
    main()
