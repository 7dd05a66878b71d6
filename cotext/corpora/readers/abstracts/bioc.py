"""BioC, as SciELO and EDP were distributed for the WMT biomedical tasks."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.metadata import bioc_metadata
from cotext.corpora.readers.markup import Element, root_or_stray, stream_elements, text_of
from cotext.documents import Article, Division, Langs, Metadata, Passage
from cotext.normalizers.languages import detect_language, language_code

ALL_LANGUAGES = True
_LANGUAGE_INFON = re.compile(rb"""key=["']language["']>\s*([A-Za-z_-]{2,12})""", re.IGNORECASE)
_TITLE_KINDS = {"title", "front"}
_IDENTIFIER_INFONS = {"doi": "", "pmid": "", "pmc": "PMC"}  # and how each id begins


@dataclass
class _Gathered:
    titles: dict[str, str] = field(default_factory=dict)
    passages: dict[str, list[Passage]] = field(default_factory=lambda: defaultdict(list))
    identifiers: set[str] = field(default_factory=set)
    metadata: Metadata | None = None

    def has(self, langs: Collection[str]) -> bool:
        return all(lang in self.passages for lang in langs)

    def article(self, own_id: str) -> Article:
        abstracts = {lang: [Division(passages)] for lang, passages in self.passages.items()}
        return Article(
            own_id,
            own_id,
            self.titles,
            abstracts,
            identifiers=tuple(self.identifiers),
            metadata=self.metadata,
        )


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    return ((file,) for file in files if root_or_stray(file) == "collection")


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[Article]:
    (file,) = files
    # Each language is a <document> of its own, usually but not always next to the other.
    waiting: dict[str, _Gathered] = defaultdict(_Gathered)
    previous = None
    expected = _languages_in(file, langs)
    for document in stream_elements(file, ["document"]):
        own_id = (document.findtext("id") or "").strip()
        if not own_id:
            raise file.error(f"line {document.sourceline}: a <document> has no <id>")
        if previous not in (None, own_id) and waiting[previous].has(expected):
            yield waiting.pop(previous).article(previous)
        _gather(document, waiting[own_id])
        previous = own_id
    for own_id, gathered in waiting.items():
        yield gathered.article(own_id)


def _languages_in(file: InputFile, langs: Collection[str]) -> Collection[str]:
    """Those of `langs` that are worth waiting for: a file often has only two of several."""
    if len(langs) == 2:
        return langs
    names, tail = set(), b""
    with file.open() as stream:
        while chunk := stream.read(1 << 20):
            names.update(_LANGUAGE_INFON.findall(tail + chunk))
            tail = chunk[-100:]
    return {language_code(name.decode()) or "" for name in names}.intersection(langs) or langs


def _gather(document: Element, gathered: _Gathered) -> None:
    for passage in document.iterfind("passage"):
        infons = _infons(document) | _infons(passage)
        gathered.metadata = gathered.metadata or bioc_metadata(infons)
        for key, prefix in _IDENTIFIER_INFONS.items():
            if value := infons.get(key) or infons.get(f"article-id_{key}"):
                gathered.identifiers.add(prefix + value.removeprefix(prefix))
        # The given sentence boundaries miss headings and many stops, so the text is split anew.
        sentences = passage.findall("sentence/text") or passage.findall("text")
        text = " ".join(map(text_of, sentences))
        lang = language_code(infons.get("language")) or detect_language(text) or "und"
        if (infons.get("section") or infons.get("type") or "").lower() in _TITLE_KINDS:
            gathered.titles.setdefault(lang, text)
        elif Passage(text) not in gathered.passages[lang]:
            gathered.passages[lang].append(Passage(text))


def _infons(element: Element) -> dict[str, str]:
    return {
        infon.get("key", "").lower(): (infon.text or "").strip()
        for infon in element.iterfind("infon")
    }
