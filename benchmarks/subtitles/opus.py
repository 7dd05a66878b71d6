"""Times `cotext build` against OpusTools' `opus_read`, on copies of a real film in OPUS's zips.

python -m benchmarks.subtitles.opus ../shared/data/subtitles/opus_xml/en-et SCRATCH --form raw
"""

import argparse
import gzip
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pyarrow.compute as pc
from lxml import etree

import cotext
from benchmarks.processes import measure
from cotext.normalizers.detokenising import detokenise

DOCUMENTS = {"en": "en/2001/209475/54828.xml.gz", "et": "et/2001/209475/3123721.xml.gz"}
RECIPE = """extends = "subtitles"
[subtitles]
langs = ["en", "et"]
min_overlap = 0
completions = []
monolingual = false
"""


def as_raw(document: bytes, lang: str) -> bytes:
    """OPUS's raw form: the same sentences and times, with running text in place of tokens."""
    root = etree.fromstring(document)
    for word in root.iter("w"):
        word.tail = " "
    etree.strip_tags(root, "w")
    for element in root.iter("s", "time"):
        place = "text" if element.tag == "s" else "tail"
        if (text := getattr(element, place) or "").strip():
            setattr(element, place, f"\n{detokenise(text, lang)}\n    ")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)


def write_corpus(film: Path, folder: Path, form: str, copies: int) -> None:
    """An alignment and two zips. Each sentence starts with its copy's number, so all films stay."""
    folder.mkdir(parents=True)
    for lang, name in DOCUMENTS.items():
        document = gzip.decompress((film / name).read_bytes())
        document = as_raw(document, lang) if form == "raw" else document
        with zipfile.ZipFile(folder / f"{lang}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for copy in range(copies):
                member = name.replace("209475", str(copy)).removesuffix(".gz")
                word = b"%d " % copy if form == "raw" else b'<w id="0">%d</w>' % copy
                own = re.sub(rb"<s [^>]*>", rb"\g<0>" + word, document)
                archive.writestr(f"OpenSubtitles/{form}/{member}", own)
    alignment = (film / "54828-3123721.xml").read_text()
    alignment = re.sub(r'(?<=\d")"', "", alignment)  # its stray quote
    head, group, tail = re.split(r"(<linkGrp.*</linkGrp>\n)", alignment, flags=re.DOTALL)
    groups = "".join(group.replace("209475", str(copy)) for copy in range(copies))
    (folder / "en-et.xml.gz").write_bytes(gzip.compress((head + groups + tail).encode(), 6))


def same_pairs(release: Path, files: list[Path]) -> bool:
    ours = cotext.open_release(release).table("en-et", "train", ["translation"])["translation"]
    return all(
        pc.replace_substring(pc.struct_field(ours, lang), " ", "").to_pylist()
        == ["".join(line.split()) for line in file.read_text().splitlines()]
        for lang, file in zip(DOCUMENTS, files, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--form", choices=["raw", "xml"], default="xml")
    parser.add_argument("--copies", type=int, default=600)
    parser.add_argument("--workers", type=int, nargs="*", default=[1, 2])
    parser.add_argument("--opus-read", default="opus_read")
    options = parser.parse_args()
    scratch = options.scratch
    corpus = scratch / f"{options.form}-{options.copies}"
    if not corpus.exists():
        write_corpus(options.film, corpus, options.form, options.copies)
    if not options.workers:
        return
    inputs = [corpus / name for name in ("en-et.xml.gz", "en.zip", "et.zip")]
    if absent := [file for file in inputs if not file.is_file()]:
        sys.exit(f"{absent[0]} is missing, and opus_read would try to download it")
    theirs = [scratch / f"opus_read.{lang}" for lang in DOCUMENTS]
    command = [options.opus_read, "-d", "OpenSubtitles", "-s", "en", "-t", "et", "-ln"]
    command += ["-af", inputs[0], "-sz", inputs[1], "-tz", inputs[2], "-p", options.form]
    baseline, cpu, _ = measure([*command, "-wm", "moses", "-w", *theirs])
    print(f"opus_read: {baseline:.1f} s ({cpu:.1f} s of CPU)")
    (scratch / "real.toml").write_text(RECIPE)
    for workers in options.workers:
        shutil.rmtree(scratch / "cache", ignore_errors=True)
        command = [sys.executable, "-m", "cotext", "build", scratch / "real.toml", corpus]
        command += ["-o", scratch / "release", "--workers", str(workers)]
        seconds, cpu, memory = measure(command, workers, COTEXT_CACHE=str(scratch / "cache"))
        print(
            f"cotext, {workers} worker(s): {seconds:.1f} s ({cpu:.1f} s of CPU), "
            f"{memory / 1024:.2f} GB, {baseline / seconds:.1f} times as fast"
        )
    print("the same pairs, white space apart:", same_pairs(scratch / "release", theirs))


if __name__ == "__main__":
    main()
