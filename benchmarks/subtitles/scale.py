"""Builds, verifies and exports many links in distinct films, and prints time and peak memory.

python -m benchmarks.subtitles.scale ../shared/data/subtitles/doc_enru SCRATCH --links 30000000
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import get_args

import numpy as np

import cotext
from benchmarks.processes import measure
from benchmarks.subtitles.lines import LINES_AT_A_TIME, spliced_pairs
from cotext.corpora.recipe import Completion
from cotext.normalizers.bulk import joined

LINKS_IN_A_FILM = 1000
_LINKS_IN_A_FILE = 500_000


def write_films(dialogue: Path, folder: Path, links: int) -> None:
    shutil.rmtree(unfinished := folder.with_suffix(".unfinished"), ignore_errors=True)
    unfinished.mkdir(parents=True)
    for number, (english, russian) in enumerate(spliced_pairs(dialogue, links)):
        first = number * LINES_AT_A_TIME
        films, places = np.divmod(first + np.arange(len(english)), LINKS_IN_A_FILM)
        lines = joined(films, "\t", places, "\t", english, "\t", russian, "\n")
        file = unfinished / f"films{first // _LINKS_IN_A_FILE:03}.tsv"
        with file.open("a", encoding="utf-8") as stream:
            stream.writelines(lines.to_pylist())
    unfinished.rename(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialogue", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--links", type=int, default=1_000_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--completions", nargs="*", default=get_args(Completion))
    options = parser.parse_args()
    corpus, work = options.scratch / f"films-{options.links}", options.scratch / "scale"
    if not corpus.exists():
        write_films(options.dialogue, corpus, options.links)
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    recipe, release = work / "films.toml", work / "release"
    recipe.write_text(
        f'extends = "subtitles"\n[subtitles]\ncompletions = {json.dumps(options.completions)}\n'
    )
    settings = ["--langs", "en,ru", "--dev", 40, "--test", 40, "--workers", options.workers]
    for arguments in (
        ["build", recipe, corpus, *settings, "-o", release],
        ["verify", release],
        ["export", release, "--format", "eos", "-o", work / "train"],
    ):
        command = [sys.executable, "-m", "cotext", *arguments]
        seconds, cpu, memory = measure(command, COTEXT_CACHE=str(work / "cache"))
        usage = f"{seconds:.1f} s ({cpu:.1f} s of CPU), {memory / 1024:.2f} GB"
        print(f"{arguments[0]}: {usage}", flush=True)
    config = cotext.open_release(release).config("en-ru")
    print("pairs:", ", ".join(f"{config.rows(split):,} in {split}" for split in config.splits))


if __name__ == "__main__":
    main()
