"""OPUS subtitles: XCES alignments and the documents that they link, in zips or in folders."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.files import InputFile
from cotext.corpora.links import Counted, Found, Links, Skipped, links_of
from cotext.corpora.markup import root_name
from cotext.corpora.opus_alignments import LinkGroup
from cotext.corpora.opus_documents import UNKNOWN_TIME, Transcript, read_transcript
from cotext.corpora.pieces import Files
from cotext.corpora.sentence_numbers import Spans, numbering
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES, language_code

# LANG/YEAR/FILM/SUBTITLE.xml in OpenSubtitles, LANG/FILM.xml elsewhere.
_LAYOUT = re.compile(
    r"(?:^|/)(?P<lang>[a-z]{2,3}(?:_[a-z0-9]{2,4})?)/(?:\d+/(?P<film>[^/]+)/)?(?P<stem>[^/]+)"
    r"\.xml(?:\.gz)?\Z",
    re.IGNORECASE,
)
# v2024 may add the series, season and number to an episode, and has it under the bare id too.
_EPISODE = re.compile(r"(\d+)(?:_\d+){3}")


@dataclass(frozen=True, slots=True)
class DocumentName:
    lang: str
    film: str
    stem: str


def document_name(path: str) -> DocumentName | None:
    if not (match := _LAYOUT.search(path.replace("\\", "/"))):
        return None
    # `ze_en` and `ze_zh` are the halves of subtitles that show both languages.
    lang = language_code(match["lang"].removeprefix("ze_").partition("_")[0]) or match["lang"]
    episode = _EPISODE.fullmatch(match["film"] or "")
    film = episode[1] if episode else match["film"] or match["stem"]
    return DocumentName(lang, film, match["stem"])


def film_id(first: DocumentName, second: DocumentName | None = None) -> str:
    stems = dict.fromkeys(name.stem for name in (first, second) if name)
    return "/".join(dict.fromkeys([first.film, "-".join(stems)]))


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    if claimed := tuple(file for file in files if is_document(file) or _is_alignment(file)):
        yield claimed


def is_document(file: InputFile) -> bool:
    """By its name where that is enough: a zip has too many members to look into each."""
    match = _LAYOUT.search(_whole_name(file))
    if match and match["film"]:
        return True
    try:
        return bool(match) and root_name(file) == "document"
    except CotextError:
        return True  # a broken document costs only its own film


def _is_alignment(file: InputFile) -> bool:
    return file.plain_name.suffix.lower() == ".xml" and root_name(file) == "cesalign"


def _whole_name(file: InputFile) -> str:
    return file.member or file.path.absolute().as_posix()


def shelve(documents: Sequence[InputFile]) -> dict[DocumentName, InputFile]:
    """Documents by the name that alignments give them; raw ones before tokenised ones."""
    shelf: dict[DocumentName, InputFile] = {}
    for file in sorted(documents, key=lambda file: "/raw/" not in f"/{_whole_name(file)}"):
        if name := document_name(_whole_name(file)):
            shelf.setdefault(name, file)
    return shelf


def longest_versions(
    shelf: dict[DocumentName, InputFile], lang: str
) -> tuple[list[DocumentName], int]:
    """Each film's largest document in `lang`, and how many others there are."""
    films = defaultdict(list)
    for name in shelf:
        if name.lang == lang:
            films[name.film].append(name)
    chosen = [max(names, key=lambda name: shelf[name].size) for _, names in sorted(films.items())]
    return chosen, sum(map(len, films.values())) - len(chosen)


def read_film(
    alignment: InputFile, group: LinkGroup, shelf: dict[DocumentName, InputFile], langs: Langs
) -> list[Found]:
    """The links of a film, or why there are none."""

    def skip(skipped: Skipped, reason: str) -> list[Found]:
        return [skipped, Counted("films", {reason: 1})]

    label = f"{alignment.name} ({PurePosixPath(*PurePosixPath(group.documents[0]).parts[-4:])})"
    names = [name for path in group.documents if (name := document_name(path))]
    if len(names) != 2:
        cause = "fromDoc and toDoc must be LANG/YEAR/FILM/ID.xml or LANG/FILM.xml"
        return skip(Skipped(label, cause), "unreadable")
    if sorted(name.lang for name in names) != list(langs):
        cause = f"aligns {names[0].lang} with {names[1].lang}"
        return skip(Skipped(alignment.name, cause), "other languages")
    transcripts = []
    for name in names:
        if name not in shelf:
            cause = f"its {name.lang} document {film_id(name)} is not among the inputs"
            return skip(Skipped(label, cause), "missing document")
        try:
            transcripts.append(read_transcript(shelf[name], name.lang))
        except CotextError as error:
            return skip(Skipped.of(shelf[name], error), "unreadable")
    try:
        return [Links(_links(group, names, transcripts))]
    except ValueError as error:
        return skip(Skipped(label, str(error)), "unreadable")


def read_monolingual(file: InputFile, name: DocumentName) -> Iterator[Found]:
    try:
        transcript = read_transcript(file, name.lang)
    except CotextError as error:
        yield Skipped.of(file, error)
        yield Counted("monolingual films", {"unreadable": 1})
        return
    times = _times(transcript.starts, transcript.ends)
    table = links_of(transcript.texts, None, own_id=film_id(name), group_id=name.film, **times)
    yield Links(table, name.lang)


def _links(group: LinkGroup, names: list[DocumentName], transcripts: list[Transcript]) -> pa.Table:
    if not group.links:
        raise ValueError("has no links")
    *halves, overlaps = group.columns()
    order = (0, 1) if names[0].lang < names[1].lang else (1, 0)
    spans = [Spans.of(halves[side], transcripts[side].ids) for side in order]
    texts = [
        _texts(span, transcripts[side], names[side].lang)
        for span, side in zip(spans, order, strict=True)
    ]
    timed = 0 if transcripts[order[0]].starts.max() != UNKNOWN_TIME else 1
    clock, span = transcripts[order[timed]], spans[timed]
    return links_of(
        texts[0],
        texts[1],
        own_id=film_id(names[order[0]], names[order[1]]),
        group_id=names[order[0]].film,
        overlap=overlaps,
        **numbering(spans[0], spans[1]),
        **_times(clock.starts[span.lowest], clock.ends[span.highest]),
    )


def _texts(spans: Spans, transcript: Transcript, lang: str) -> pa.Array:
    space = "" if lang in WRITTEN_WITHOUT_SPACES else " "
    texts = spans.join(transcript.texts.take(np.maximum(spans.places, 0)), space)
    # A sentence may be empty, or have held nothing but tags.
    has_empty = pc.min(pc.binary_length(transcript.texts)).as_py() == 0
    return clean_all(texts) if has_empty else texts


def _times(starts: np.ndarray, ends: np.ndarray) -> dict[str, pa.Array]:
    return {
        "start_ms": pa.array(starts, mask=starts == UNKNOWN_TIME),
        "end_ms": pa.array(ends, mask=ends == UNKNOWN_TIME),
    }
