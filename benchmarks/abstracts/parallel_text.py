"""Times a build of line-parallel text against OpusFilter, or at a size that only cotext is run on.

python -m benchmarks.abstracts.parallel_text NEWS SCRATCH --pairs 500000 --opusfilter PROGRAM
python -m benchmarks.abstracts.parallel_text NEWS SCRATCH --pairs 41000000

NEWS is a folder of WMT news test sets, as NAME.en.gz and NAME.fr.gz.
"""

import argparse
import gzip
import json
import random
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks.processes import Usage, measure

LANGS = ("en", "fr")


def write_pairs(news: Path, folder: Path, count: int) -> None:
    """Each pair is the first half of a real pair and the second half of another, so few repeat."""
    folder.mkdir(parents=True)
    with ExitStack() as stack:
        for lang in LANGS:
            texts = (gzip.decompress(f.read_bytes()) for f in sorted(news.glob(f"*.{lang}.gz")))
            lines = [line.split() for text in texts for line in text.split(b"\n")[:-1]]
            heads = [b" ".join(words[: len(words) // 2]) + b" " for words in lines]
            tails = [b" ".join(words[len(words) // 2 :]) + b"\n" for words in lines]
            stream = stack.enter_context((folder / f"corpus.{lang}").open("wb"))
            draw = random.Random(0)  # the same draws in both languages
            for done in range(0, count, 100_000):
                size = min(100_000, count - done)
                halves = zip(draw.choices(heads, k=size), draw.choices(tails, k=size), strict=True)
                stream.write(b"".join(map(b"".join, halves)))


def opusfilter_config(raw: Path, output: Path) -> dict:
    """White space, duplicates, length ratio and CLD2, its fastest check of languages."""
    filters = [
        {"LengthRatioFilter": {"threshold": 3, "unit": "word"}},
        {"Cld2Filter": {"languages": list(LANGS), "thresholds": [0, 0]}},
    ]
    inputs, steps = [str(raw.absolute() / f"corpus.{lang}") for lang in LANGS], []
    for kind, settings in {
        "preprocess": {"preprocessors": [{"WhitespaceNormalizer": {}}]},
        "remove_duplicates": {},
        "filter": {"filters": filters},
    }.items():
        outputs = [f"{kind}.{lang}" for lang in LANGS]
        steps.append(
            {"type": kind, "parameters": {"inputs": inputs, "outputs": outputs} | settings}
        )
        inputs = outputs
    return {"common": {"output_directory": str(output)}, "steps": steps}


def report(name: str, usage: Usage, pairs: int) -> None:
    print(
        f"{name:24} {usage.seconds:7.1f} s {usage.cpu_seconds:7.1f} s of CPU "
        f"{pairs / usage.seconds:10,.0f} pairs/s {usage.peak_megabytes / 1024:5.1f} GB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--pairs", type=int, default=500_000)
    parser.add_argument("--opusfilter", help="its program, best in an environment of its own")
    options = parser.parse_args()
    work, count = options.scratch / "parallel-text", options.pairs
    release, held_out = work / "release", min(1000, count // 10)
    shutil.rmtree(work, ignore_errors=True)
    write_pairs(options.news, work / "raw", count)
    write_pairs(options.news, work / "warm-up", 5_000)

    def cotext(*arguments: object, cores: int | None = None) -> Usage:
        command = [sys.executable, "-m", "cotext", *arguments]
        return measure(command, cores, COTEXT_CACHE=str(work / "cache"))

    def build(raw: str, cores: int | None) -> Usage:
        shutil.rmtree(release, ignore_errors=True)
        settings = "--langs", ",".join(LANGS), "--dev", held_out, "--test", held_out
        usage = cotext("build", "abstracts", work / raw, "-o", release, *settings, cores=cores)
        shutil.rmtree(work / "cache" / "parsed")
        return usage

    build("warm-up", None)  # what is compiled or unpacked once for each installation
    if options.opusfilter:
        (config := work / "opusfilter.yaml").write_text(
            json.dumps(opusfilter_config(work / "raw", work / "filtered"))
        )
        report("OpusFilter, one core", measure([options.opusfilter, config], cores=1), count)
        report("build, one core", build("raw", 1), count)
    report("build", build("raw", None), count)
    report("verify", cotext("verify", release), count)
    report("export", cotext("export", release, "--split", "train", "-o", work / "out"), count)


if __name__ == "__main__":
    main()
