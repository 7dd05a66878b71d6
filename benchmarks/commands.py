"""Times the commands and formats that have no benchmark of their own, on small and large inputs.

python -m benchmarks.commands DATA SCRATCH [--only WORD...]
"""

import argparse
import gzip
import random
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.processes import measure

Pair = tuple[str, str]
SIZES = {"small": 1000, "large": 200_000}
Job = tuple[str, Sequence[object]]


def varied(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """Real pairs, with a number in each repeat so that none is a duplicate."""
    repeats = (divmod(number, len(pairs)) for number in range(count))
    return [
        tuple(f"{side} ({repeat})" if repeat else side for side in pairs[place])
        for repeat, place in repeats
    ]


def write(file: Path, lines: Iterator[str]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_inputs(data: Path, folder: Path, count: int) -> None:
    english, french = (
        [
            " ".join(line.split())
            for file in sorted((data / "biomed" / "general").glob(f"newstest201*.{lang}*"))
            for line in gzip.decompress(file.read_bytes()).decode().split("\n")[:-1]
        ]
        for lang in ("en", "fr")
    )
    news = varied(list(zip(english, french, strict=True)), count)
    with gzip.open(data / "subtitles" / "doc_enru" / "fallout2.tsv.gz", "rt") as stream:
        speech = varied([line.rstrip("\n").split("\t")[2:] for line in stream], count)
    for side, lang in enumerate(("en", "fr")):
        write(folder / "lines" / f"a.{lang}", (pair[side] for pair in news))
    for side, lang in enumerate(("en", "ru")):
        write(folder / "moses" / f"a.{lang}", (pair[side] for pair in speech))
    write(folder / "tsv" / "a.tsv", map("\t".join, news))
    lines = (f"film{n // 500}\t{n % 500}\t{en}\t{ru}" for n, (en, ru) in enumerate(speech))
    write(folder / "dialogue" / "a.tsv", lines)
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>'
    units = (unit.format(*map(escape, pair)) for pair in news)
    write(folder / "tmx" / "a.tmx", iter(["<tmx><body>", *units, "</body></tmx>"]))


def write_system(references: Path, file: Path) -> None:
    """The references with a third of their words changed, and some moved."""
    chance = random.Random(1)

    def spoilt(line: str) -> str:
        words = [word if chance.random() < 0.67 else "de" for word in line.split()]
        start = chance.randrange(len(words) + 1)
        return " ".join(
            [
                *words[:start],
                *words[start + 2 : start + 5],
                *words[start : start + 2],
                *words[start + 5 :],
            ]
        )

    write(file, map(spoilt, references.read_text("utf-8").split("\n")[:-1]))


def jobs(folder: Path, count: int) -> Iterator[Job]:
    """In an order in which each finds what it needs."""
    cotext, out = (sys.executable, "-m", "cotext"), folder / "out"
    for name in ("lines", "tsv", "tmx"):
        options = "--langs=en,fr", f"--test={min(count // 5, 5000)}", "-o", out / name
        yield f"build {name}", (*cotext, "build", "abstracts", folder / name, *options)
    for name in ("moses", "dialogue"):
        options = "--langs=en,ru", "--test=1", "-o", out / name
        yield f"build {name}", (*cotext, "build", "subtitles", folder / name, *options)
    pairs, windows = out / "lines", out / "dialogue"
    for name in ("lines", "dialogue"):
        yield f"verify {name}", (*cotext, "verify", out / name)
    yield "headings", (*cotext, "headings", pairs)
    for name in ("moses", "tagged", "jsonl", "eos", "chat"):
        yield f"export {name}", (*cotext, "export", pairs, f"--format={name}", "-o", out / "text")
    options = "--format=lm-eval", "--split=train", "-o", out / "tasks"
    yield "export lm-eval", (*cotext, "export", pairs, *options)
    for name in ("eos", "chat"):
        options = "--config=en-ru-partial-copy", f"--format={name}", "-o", out / "text"
        yield f"export {name} dialogue", (*cotext, "export", windows, *options)
    options = "--where=length_ratio() < 2 and numbers_agree()", "-o", out / "filtered"
    for name in ("lines", "dialogue"):
        yield f"filter {name}", (*cotext, "filter", out / name, *options)
    yield "dropped", (*cotext, "dropped", out / "filtered")
    yield "publish --dry-run", (*cotext, "publish", pairs, "lab/corpus", "--dry-run")
    yield "cache", (*cotext, "cache")
    settings = "training.updates=0", "validation.splits=[]", "validation.contrastive=none"
    options = (*(f"--set={each}" for each in settings), "--data", windows, "-o", out / "run")
    yield "prepare for training", (*cotext, "train", "subtitles+window+tiny", *options)

    measure((*cotext, "export", pairs, "--split=test", "-o", out / "test"))
    write_system(out / "test.fr", system := out / "system.fr")
    yield "score", (*cotext, "score", "translation", pairs, "--split=test", "--hyp", system)
    options = "-i", system, "-m", "bleu", "chrf", "ter", "--confidence"
    yield "score, by sacrebleu", (sys.executable, "-m", "sacrebleu", out / "test.fr", *options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="needs a whole run's SCRATCH")
    arguments = parser.parse_args()
    for size, count in SIZES.items():
        folder = arguments.scratch / size
        write_inputs(arguments.data, folder, count)
        for name, command in jobs(folder, count):
            if any(word in name for word in arguments.only):
                for stale in ("cache", "out/run"):
                    shutil.rmtree(folder / stale, ignore_errors=True)
                usage = measure(command, COTEXT_CACHE=str(folder / "cache"))
                figures = f"{usage.seconds:6.1f} s {usage.cpu_seconds:6.1f} s of CPU"
                print(f"{size:6}{name:22}{figures} {usage.peak_megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
