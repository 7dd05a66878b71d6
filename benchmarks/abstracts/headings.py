"""The heading figures of docs/headings.md: python -m benchmarks.abstracts.headings BIOMED_FOLDER"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from cotext.builders.abstracts.parse import READERS
from cotext.builders.abstracts.texts import article_texts, kept_sections, parallel_texts
from cotext.corpora.input_files import find_files
from cotext.documents import Article, ParallelDocument, Section
from cotext.normalizers.headings.mapper import HeadingMapper, kind_by_rules
from cotext.normalizers.tables import table_names

NLM_TAGS = {
    "BACKGROUND": "INT",
    "OBJECTIVE": "OBJ",
    "METHODS": "MaM",
    "RESULTS": "RES",
    "CONCLUSIONS": "CON",
}
FORMATS = {
    "pubmed": "pubmed",
    "bioc": "bioc",
    "jats": "jats",
    "cochrane": "revman",
    "WMT-Biomed-Test": "lines",
}
# Labels that are no part of a paper's argument, which NLM nevertheless files under a section.
DELIBERATE_DIFFERENCES = re.compile(
    r"FUNDING|SPONSOR|^SUPPORT$|REGIST|TRIALS? (NUMBER|IDENTIFIER)|DISCLOSURE|DISCLAIMER"
    r"|(CONFLICT|DECLARATION) OF INTEREST|ETHICS AND DISSEMINATION|ACCREDITATION|ENDORSEMENT"
    r"|KEY ?WORDS|^JEL |DESCRIPTOR|ABBREVIATIONS|CITATION|^CONTACTS?$|AUDIENCE|WEBSITES"
    r"|SUPPLEMENT|^AVAILABILITY$|LINKED ARTICLE|VIDEO ABSTRACT|^TITLE$"
)


def nlm_labels(folder: Path) -> dict[str, str]:
    """The union of NLM's lists in a folder, as label -> tag."""
    lines = (
        line.split("|")
        for path in sorted(folder.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    )
    return {row[0].strip(): NLM_TAGS[row[1]] for row in lines if row[1:] and row[1] in NLM_TAGS}


def nlm_agreement(labels: dict[str, str]) -> tuple[float, float]:
    """The share of labels that get NLM's tag: from the rules alone, and with the exceptions."""
    mapper = HeadingMapper()
    by_rules = sum(kind_by_rules(label, "en") == tag for label, tag in labels.items())
    in_all = sum(mapper.classify(label, "en")[0] == tag for label, tag in labels.items())
    return by_rules / len(labels), in_all / len(labels)


def without_differences(labels: dict[str, str]) -> dict[str, str]:
    return {label: tag for label, tag in labels.items() if not DELIBERATE_DIFFERENCES.search(label)}


def sections_in(folder: Path, lang: str) -> Iterator[Section]:
    """Every section of one language, whether or not it has a translation."""
    first, second = sorted((lang, "fr" if lang == "en" else "en"))
    langs, mapper = (first, second), HeadingMapper()
    side = langs.index(lang)
    for name, format in FORMATS.items():
        reader = READERS[format]
        for files in reader.claim(find_files([folder / name]), langs):
            for record in reader.read(files, langs, True):
                if isinstance(record, Article):
                    yield from kept_sections(article_texts(record, lang, mapper))
                elif isinstance(record, ParallelDocument):
                    yield from (pair[side] for pair in parallel_texts(record, langs, mapper))


def coverage(folder: Path, lang: str) -> tuple[int, Counter[str]]:
    """The number of headed sections, and the headings among them that the tables do not map."""
    mapper = HeadingMapper()
    found = [section.heading for section in sections_in(folder, lang) if section.heading]
    return len(found), Counter(h for h in found if mapper.classify(h, lang)[1] == "unmapped")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds labels, {', '.join(FORMATS)}")
    folder = parser.parse_args().folder

    labels = nlm_labels(folder / "labels")
    compared = without_differences(labels)
    print("| NLM labels | count | rules alone | with exceptions |\n|---|---|---|---|")
    for name, chosen in (("less the deliberate differences", compared), ("all", labels)):
        by_rules, in_all = nlm_agreement(chosen)
        print(f"| {name} | {len(chosen):,} | {by_rules:.1%} | {in_all:.1%} |")
    print("\nDeliberate differences:", "; ".join(sorted(labels.keys() - compared.keys())))

    print("\n| language | headed sections | mapped | unmapped |\n|---|---|---|---|")
    for lang in table_names("headings"):
        headed, unmapped = coverage(folder, lang)
        share = f"{1 - unmapped.total() / headed:.2%}" if headed else ""
        listed = "; ".join(f"{heading} ({count})" for heading, count in unmapped.most_common())
        print(f"| {lang} | {headed:,} | {share} | {listed} |")


if __name__ == "__main__":
    main()
