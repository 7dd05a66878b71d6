"""The heading figures of docs/headings.md: python benchmarks/headings.py BIOMED_FOLDER"""

import re
from pathlib import Path

from cotext.normalizers.headings import HeadingMapper, kind_by_rules

NLM_TAGS = {
    "BACKGROUND": "INT",
    "OBJECTIVE": "OBJ",
    "METHODS": "MaM",
    "RESULTS": "RES",
    "CONCLUSIONS": "CON",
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
