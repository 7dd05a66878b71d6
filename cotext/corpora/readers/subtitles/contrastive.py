"""The contrastive test sets of Voita, Sennrich and Titov (2019), and others in their format."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec
import pyarrow as pa

from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.subtitles.links import ContrastiveSet, Counted, Found, Skipped
from cotext.documents import ContrastiveItem, Langs
from cotext.errors import CotextError
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.detokenising import detokenise_all, is_tokenised
from cotext.normalizers.languages import detect_language
from cotext.normalizers.windows import split_window

_MAX_BYTES = 256 << 20
_PUBLISHED_DIRECTION = ("en", "ru")


class _Item(msgspec.Struct):
    src: str
    dst: list[str]
    true_ind: int
    ctx_dist: int


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    for file in files:
        if file.plain_name.suffix.lower() == ".json":
            with file.open() as stream:
                head = stream.read(1 << 16).replace(b"\0", b"")  # so UTF-16 is named as the cause
            if b'"true_ind"' in head:
                yield (file,)


def split_files(files: Files) -> Files:
    return ()  # `_split` names the set too


def read(files: Files, langs: Langs, monolingual: Sequence[str]) -> Iterator[Found]:
    found = read_set(files[0])
    if sorted(found.direction) == list(langs):
        yield found
        yield Counted("contrastive examples", {None: len(found.items)})
    else:
        yield Skipped(files[0].name, f"is a contrastive set from {' to '.join(found.direction)}")


def read_items(path: Path) -> list[ContrastiveItem]:
    """The items of a JSON file, detokenised."""
    if not path.is_file():
        raise CotextError(f"{path}: no such file")
    return read_set(InputFile.at(path)).items


def read_set(file: InputFile) -> ContrastiveSet:
    items = _decode(file)
    sources, source_lang = _windows([item.src for item in items], _PUBLISHED_DIRECTION[0])
    texts = [candidate for item in items for candidate in item.dst]
    targets, target_lang = _windows(texts, _PUBLISHED_DIRECTION[1])
    plain = []
    for number, (item, source) in enumerate(zip(items, sources, strict=True), 1):
        candidates = tuple(islice(targets, len(item.dst)))
        if not 0 <= item.true_ind < len(candidates):
            raise file.error(f"item {number}: true_ind {item.true_ind} names no candidate")
        if any(len(candidate) != len(source) for candidate in candidates):
            raise file.error(f"item {number}: src and dst differ in their number of sentences")
        plain.append(ContrastiveItem(source, candidates, item.true_ind, item.ctx_dist))
    name = file.as_id(file.plain_name.with_suffix(""))
    return ContrastiveSet(name, _split(file), (source_lang, target_lang), plain)


def _decode(file: InputFile) -> list[_Item]:
    try:
        items = msgspec.json.decode(file.text(_MAX_BYTES), type=list[_Item])
    except msgspec.DecodeError as error:
        raise file.error(f"not a contrastive set: {error}") from None
    if not items:
        raise file.error("holds no items")
    return items


def _windows(lines: list[str], usual_lang: str) -> tuple[Iterator[tuple[str, ...]], str]:
    windows = list(map(split_window, lines))
    texts = clean_all(pa.array([text for window in windows for text in window], pa.string()))
    sample = texts[:2000].to_pylist()
    lang = detect_language(" ".join(sample)) or usual_lang
    plain = iter((detokenise_all(texts, lang) if is_tokenised(sample) else texts).to_pylist())
    return (tuple(islice(plain, len(window))) for window in windows), lang


def _split(file: InputFile) -> str:
    words = re.findall("[a-z0-9]+", file.plain_name.stem.lower())
    kind = "validation" if {"dev", "valid", "validation"} & set(words) else "test"
    name = "_".join(word for word in words if word not in ("dev", "valid", "validation", "test"))
    return f"{kind}.{name}" if name else kind
