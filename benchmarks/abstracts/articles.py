"""How much of real articles' bodies a release has in pairs, and whether their sections are right.

python -m benchmarks.abstracts.articles RELEASE DATA/biomed/jats [--sample 200 [--encoder NAME]]

The release is that of `cotext build articles DATA/biomed/jats --langs en,pt`. The raw side of each
comparison is read here with lxml alone, so that it shares no slip with the reader.
"""

import argparse
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

import cotext
from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.abstracts import jats

IMRAD_HEADINGS = {
    "INT": "introduction|background",
    "OBJ": "objectives?",
    "MaM": "(materials? and |patients and )?methods?|methodology",
    "RES": "results",
    "CON": "discussion|conclusions?|final considerations",
}
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def letters(text: str) -> str:
    return re.sub(r"[\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹]+", "", text.lower())


def english_bodies(folder: Path) -> Iterator[tuple[str, bool, etree._Element]]:
    """Of each article with an English and a Portuguese body: its id, and if it is held out."""
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    for path in sorted(folder.rglob("*xml")):
        root = etree.parse(path, parser).getroot()
        versions = [root, *root.iterfind("sub-article[@article-type='translation']")]
        bodies = {v.get(_LANG, "en"): v.find("body") for v in versions if v.findall("body//p")}
        if {"en", "pt"} <= set(bodies):
            (article,) = jats.read((InputFile.at(path),), ("en", "pt"), True)
            etree.strip_elements(bodies["en"], "table-wrap", "fig", "fn", with_tail=False)
            # The rules were developed on the other half.
            yield f"jats/{article.id}", zlib.crc32(path.name.encode()) % 2 == 0, bodies["en"]


def text_of(element: etree._Element) -> str:
    return letters("".join(element.xpath("descendant::text()[ancestor::p]")))


def compare(rows: list[dict], body: etree._Element) -> Counter[str]:
    counts = Counter(letters=len(whole := text_of(body)))
    sections = {
        tag: "|".join(
            text_of(section)
            for section in body.iterfind("sec[title]")
            if re.fullmatch(pattern.replace(" ", ""), letters(section.xpath("string(title)")))
        )
        for tag, pattern in IMRAD_HEADINGS.items()
    }
    for row in rows:
        # Only text that is found in the body's paragraphs counts.
        if (text := letters(row["translation"]["en"])) in whole:
            counts["paired"] += len(text)
            if tags := [tag for tag, section in sections.items() if text in section]:
                counts.update(under_imrad=1, right=row["section"] in tags)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print held-out pairs, to be judged")
    parser.add_argument("--encoder", help="print the cosine of each by this sentence encoder")
    arguments = parser.parse_args()
    rows = defaultdict(list)
    for row in cotext.open_release(arguments.release).table("en-pt").to_pylist():
        if row["division"] == "body":
            rows[row["doc_id"]].append(row)
    totals, held_out = defaultdict(Counter), []
    for doc_id, is_held_out, body in english_bodies(arguments.articles):
        counts = compare(rows[doc_id], body) + Counter(articles=1)
        for name in ("all", "held out" if is_held_out else "development"):
            totals[name] += counts
        held_out += rows[doc_id] * is_held_out
    for name, counts in totals.items():
        print(
            f"{name}, {counts['articles']} articles: {counts['paired'] / counts['letters']:.1%} of "
            f"body letters in pairs; {counts['right']:,} of {counts['under_imrad']:,} pairs under "
            "an IMRaD heading have its section"
        )
    sample = [
        tuple(r["translation"].values())
        for r in random.Random(0).sample(held_out, arguments.sample)
    ]
    cosines = [""] * len(sample)
    if arguments.encoder:
        from cotext.normalizers.alignment.embeddings import load_encoder

        first, second = map(load_encoder(arguments.encoder), map(list, zip(*sample, strict=True)))
        cosines = [f"{cosine:.2f}" for cosine in (first * second).sum(axis=1)]
    for number, (pair, cosine) in enumerate(zip(sample, cosines, strict=True), 1):
        print(number, cosine, *pair, sep="\t")


if __name__ == "__main__":
    main()
