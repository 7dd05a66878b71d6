"""A whole build of PubMed files of real size, against pubmed_parser merely reading them.

python -m benchmarks.abstracts.pubmed DATA/biomed/pubmed SCRATCH [--files 10] [--growth]
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.abstracts.pubmed_files import RECORDS_IN_A_FILE, scale_up
from benchmarks.processes import Usage, measure

READ_ONLY = """
import sys, pubmed_parser
for file in sys.argv[1:]:
    for record in pubmed_parser.parse_medline_xml(file):
        pass
"""


def build(files: list[Path], workers: int) -> Usage:
    """From an empty cache, on as many cores as workers."""
    with TemporaryDirectory(dir=files[0].parent.parent) as scratch:
        cache, release = Path(scratch, "cache"), Path(scratch, "release")
        command = [sys.executable, "-m", "cotext", "build", "abstracts", *files, "-o", release]
        command += ["--langs", "en,fr", "--workers", workers]
        usage = measure(command, workers, COTEXT_CACHE=str(cache))
        sizes = f"cache {megabytes(cache):.0f} MB, release {megabytes(release):.0f} MB"
    report(f"cotext, {workers} worker(s)", files, usage, sizes)
    return usage


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def report(name: str, files: list[Path], usage: Usage, more: str = "") -> None:
    rate = len(files) * RECORDS_IN_A_FILE / usage.seconds
    print(
        f"{name}, {len(files)} files: {usage.seconds:.1f} s, {rate:,.0f} records/s, "
        f"peak {usage.peak_megabytes:,.0f} MB a process. {more}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--files", type=int, default=10)
    parser.add_argument("--growth", action="store_true", help="compare ten times the input instead")
    arguments = parser.parse_args()
    count = arguments.files * (10 if arguments.growth else 1)
    files = scale_up(arguments.samples, arguments.scratch / "pubmed", count)
    build(files[:1], 1)  # also has numba compile, which it does once for an installation
    if arguments.growth:
        small, large = build(files[: arguments.files], 2), build(files, 2)
        print(f"ten times the input takes {large.seconds / small.seconds:.1f} times as long")
        return
    peer = measure([sys.executable, "-c", READ_ONLY, *files], cores=1)
    report("pubmed_parser", files, peer)
    one, two = build(files, 1), build(files, 2)
    print(f"two workers: {peer.seconds / two.seconds:.1f}x")
    print(f"one core: {peer.seconds / one.seconds:.1f}x")


if __name__ == "__main__":
    main()
