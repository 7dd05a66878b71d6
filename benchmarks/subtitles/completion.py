"""Times each completion on files shaped like Voita et al.'s: a quarter of the rows have context.

python -m benchmarks.subtitles.completion ../shared/data/subtitles/doc_enru SCRATCH
"""

import argparse
import shutil
import sys
from pathlib import Path
from typing import get_args

import cotext
from benchmarks.processes import measure
from benchmarks.subtitles.lines import LANGS, spliced_pairs
from cotext.builders.executors import start_workers
from cotext.builders.job import Job
from cotext.builders.subtitles.assemble import write_completions
from cotext.corpora.pieces import Inputs
from cotext.corpora.recipe import Completion
from cotext.release.writer import Staging

RECIPE = """extends = "subtitles"
[subtitles]
langs = ["en", "ru"]
completions = []
"""


def write_corpus(dialogue: Path, folder: Path, rows: int) -> None:
    folder.mkdir(parents=True)
    for sides in spliced_pairs(dialogue, rows):
        for lang, side in zip(LANGS, sides, strict=True):
            lines = side.to_pylist()
            windows = (" _eos ".join(lines[n : n + 4]) for n in range(0, len(lines), 4))
            for name, texts in (("sentences", lines), ("windows", windows)):
                with (folder / f"{name}.{lang}").open("a", encoding="utf-8") as stream:
                    stream.writelines(f"{text}\n" for text in texts)


def complete(release: Path, strategy: Completion, workers: int) -> None:
    """Just the stage that a strategy adds to a build."""
    staging = Staging(release)
    staging.configs |= cotext.open_release(release).manifest.configs
    with start_workers(workers) as pool:
        write_completions(Job(0, Inputs([], release), pool, staging, {}), [strategy], LANGS)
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
