"""Input past each stated limit, in a process that has little memory and little time."""

import gzip
import json
import re
import subprocess
import sys
import tarfile

import pytest

from tests.raw_files import pubmed, record, write
from tests.subtitle_files import document

resource = pytest.importorskip("resource")
# The cap counts what threads reserve and never touch, which is more with more cores.
MEMORY_BYTES, CPU_SECONDS = 7 << 29, 60
BUILDS = """
import json, sys
import cotext

for recipe, langs, folder in json.load(sys.stdin):
    try:
        release = cotext.build(recipe, folder, langs=langs, output=folder + ".out", workers=1)
        print(json.dumps(str(release.manifest.skipped_files)))
    except cotext.CotextError as error:
        print(json.dumps(str(error)))
"""


def endless(opening, unit):
    """Four gigabytes, which is more than the process may hold, as a chain of gzip members."""
    block = unit.encode() * ((4 << 20) // len(unit))
    return gzip.compress(opening) + gzip.compress(block) * 1024


def endless_tar():
    entry = tarfile.TarInfo("a.tsv")
    entry.size = 4 << 30
    return endless(entry.tobuf(), " ")


ARTICLE = b"<PubmedArticleSet><PubmedArticle><MedlineCitation>"
PARAGRAPH = "<p>" + "So it goes on. " * 10 + "</p>"
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
LAUGHING = pubmed(
    record(1).replace("We followed", "&e12;"),
    prolog=f'<!DOCTYPE PubmedArticleSet [<!ENTITY e0 "ha">{LAUGHS}]>',
)
DEEP = pubmed(record(1).replace("We followed", "<i>" * 10**5 + "We" + "</i>" * 10**5))
ABSTRACTS = {
    "record": ({"a.xml.Z": endless(ARTICLE, PARAGRAPH)}, "has a record of over 64 MB"),
    "elements": ({"a.xml.Z": endless(ARTICLE, "<a/>")}, "has a record of over"),
    "text node": ({"a.xml.Z": endless(ARTICLE, "word ")}, "ill-formed XML|a record of over"),
    "article": ({"a.xml.Z": endless(b"<article><front>", PARAGRAPH)}, "over 64 MB|limit of 64"),
    "unit": ({"a.tmx.Z": endless(b"<tmx><body><tu>", PARAGRAPH)}, "has a record of over 64 MB"),
    "nesting": ({"a.xml": DEEP}, "ill-formed XML: Excessive depth"),
    "entities": ({"a.xml": LAUGHING}, "ill-formed XML: .*amplification"),
    "line": ({"a.en.Z": endless(b"", "word "), "a.fr": "Un mot."}, "has a line of over"),
    "expansion": ({"a.tsv.Z": endless(b"", " " * 100_000 + "\n")}, "expands to over 200 times"),
    "archive": ({"a.tar.Z": endless_tar()}, "expands to over 200 times"),
}
SUBTITLES = {
    "cues": (
        {"a.en.srt.Z": endless(b"", "word "), "a.ru.srt": "Слово."},
        "larger than the limit of 8 MiB",
    ),
    "dialogue": ({"a.tsv.Z": endless(b"", "word ")}, "has a line of over"),
    "links": (
        {"a.xml.Z": endless(b"<cesAlign><linkGrp>", "<link/>"), "en/1999/7/1.xml": document(["A"])},
        "has a linkGrp of over 32 MiB",
    ),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    builds = {}
    for recipe, langs, cases in (
        ("abstracts", "en,fr", ABSTRACTS),
        ("subtitles", "en,ru", SUBTITLES),
    ):
        for name, (files, _) in cases.items():
            folder = write(tmp_path_factory.mktemp("limit") / "raw", files)
            for file in folder.glob("*.Z"):  # `write` would compress a .gz once more
                file.rename(file.with_suffix(".gz"))
            builds[name] = recipe, langs, str(folder)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    process = subprocess.run(
        [sys.executable, "-c", BUILDS],
        input=json.dumps(list(builds.values())),
        capture_output=True,
        text=True,
        preexec_fn=cap,
    )
    found = dict(zip(builds, map(json.loads, process.stdout.splitlines()), strict=False))
    return found, process.stderr


@pytest.mark.parametrize("case", ABSTRACTS | SUBTITLES)
def test_it_is_refused_with_its_cause(answers, case):
    found, errors = answers
    assert case in found, errors
    assert re.search((ABSTRACTS | SUBTITLES)[case][1], found[case])
