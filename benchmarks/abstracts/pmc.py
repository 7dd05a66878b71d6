"""Whole builds of thousands of JATS files, against pubmed_parser merely reading them.

python -m benchmarks.abstracts.pmc DATA/biomed/jats SCRATCH --peer PYTHON [--files 5000]

The files are copies of real articles, each with an id of its own. One in a hundred keeps its
translation; the others are the English articles without theirs. `--bilingual` instead times a build
of articles that all have two bodies, and `--growth` compares ten times the input.
"""

import argparse
import re
import shutil
import sys
import tarfile
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree

import cotext
from benchmarks.processes import Usage, measure
from cotext.cache import cache_folder
from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.markup import declared_language, read_tree
from cotext.normalizers.language_id.model import tables

READ_ONLY = """
import pathlib, sys, tarfile, pubmed_parser
if (path := pathlib.Path(sys.argv[1])).is_dir():
    for file in sorted(path.rglob("*.nxml")):
        pubmed_parser.parse_pubmed_xml(str(file))
else:
    with tarfile.open(path) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            pubmed_parser.parse_pubmed_xml(tar.extractfile(member))
"""
TRANSLATED_SHARE = 100
_ARTICLE_ID = re.compile(rb"<article-id.*?</article-id>", re.DOTALL)
_LONG_WORD = re.compile(rb"(?<= )[a-z]{6,}(?= [^<>]*<)")


def samples(folder: Path) -> tuple[list[bytes], list[bytes]]:
    """English articles with a body and no translation, and those with an en and a pt body."""
    english, bilingual = [], []
    for path in sorted(folder.rglob("*xml")):
        root = read_tree(InputFile.at(path))
        versions = [root, *root.iterfind("sub-article[@article-type='translation']")]
        langs = [declared_language(v) or "en" for v in versions if len(v.findall("body//p")) > 10]
        if {"en", "pt"} <= set(langs):
            bilingual.append(etree.tostring(root, encoding="utf-8"))
        if (declared_language(root) or "en") == "en" and len(root.findall("body//p")) > 10:
            etree.strip_elements(root, "sub-article", "trans-abstract", "trans-title-group")
            for other in root.xpath("front//*[@xml:lang and @xml:lang != 'en']"):
                other.getparent().remove(other)
            english.append(etree.tostring(root, encoding="utf-8"))
    return english, bilingual


def write_files(folder: Path, english: list[bytes], bilingual: list[bytes], count: int) -> None:
    plain, translated = cycle(english), cycle(bilingual)
    for number in range(count):
        if english and number % TRANSLATED_SHARE:
            content = next(plain)
        else:
            # Copies would be dropped as duplicates, so their long words get an ending.
            ending = bytes(b"aeiosrnmtl"[int(digit)] for digit in str(number))
            content = _LONG_WORD.sub(rb"\g<0>" + ending, next(translated))
        own_id = b'<article-meta><article-id pub-id-type="pmc">%d</article-id>' % (number + 1)
        own_id += b'<pub-date pub-type="ppub"><year>2020</year></pub-date>'  # the peer needs one
        path = folder / f"PMC{number // 1000:03}xxx" / f"PMC{number + 1}.nxml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_ARTICLE_ID.sub(b"", content).replace(b"<article-meta>", own_id, 1))


def build(recipe: str, path: Path) -> tuple[Usage, int]:
    """From an empty cache, on one core. Also returns the number of pairs."""
    with TemporaryDirectory(dir=path.parent) as scratch:
        release, cache = Path(scratch, "release"), Path(scratch, "cache")
        tables()  # the language identifier is unpacked once for an installation
        shutil.copytree(cache_folder() / "langid", cache / "langid")
        command = [sys.executable, "-m", "cotext", "build", recipe, path, "-o", release]
        command += ["--langs", "en,pt", "--workers", 1]
        usage = measure(command, 1, COTEXT_CACHE=str(cache))
        pairs = len(cotext.open_release(release).table("en-pt"))
    print(
        f"cotext build {recipe} {path.name}: {usage.cpu_seconds:.1f} s of CPU, {pairs:,} pairs, "
        f"peak {usage.peak_megabytes:,.0f} MB"
    )
    return usage, pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--peer", default=sys.executable, help="a Python that has pubmed_parser")
    parser.add_argument("--recipe", default="articles")
    parser.add_argument("--bilingual", action="store_true")
    parser.add_argument("--growth", action="store_true")
    arguments = parser.parse_args()
    english, bilingual = samples(arguments.samples)

    def folder_of(count: int) -> Path:
        folder = arguments.scratch / f"{'bilingual' if arguments.bilingual else 'pmc'}-{count}"
        if not folder.exists():
            write_files(folder, [] if arguments.bilingual else english, bilingual, count)
        return folder

    build(arguments.recipe, folder_of(2))  # numba compiles once for an installation
    usage, pairs = build(arguments.recipe, folder := folder_of(arguments.files))
    if arguments.growth:
        large, _ = build(arguments.recipe, folder_of(10 * arguments.files))
        print(
            f"ten times the input takes {large.cpu_seconds / usage.cpu_seconds:.1f} times as long"
        )
    elif arguments.bilingual:
        print(f"{pairs / usage.cpu_seconds:,.0f} pairs/s")
    else:
        if not (archive := folder.with_suffix(".tar.gz")).exists():
            with tarfile.open(archive, "w:gz", compresslevel=4) as tar:
                tar.add(folder, folder.name)
        for path, own in (folder, usage), (archive, build(arguments.recipe, archive)[0]):
            peer = measure([arguments.peer, "-c", READ_ONLY, path], cores=1).cpu_seconds
            print(f"pubmed_parser, {path.name}: {peer:.1f} s of CPU; {peer / own.cpu_seconds:.1f}x")


if __name__ == "__main__":
    main()
