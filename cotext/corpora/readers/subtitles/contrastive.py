"""Contrastive test sets in the formats of Voita et al. (2019) and of Bawden et al. (2018)."""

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
from cotext.examples import SEPARATOR
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.detokenising import detokenise_all, is_tokenised
from cotext.normalizers.languages import detect_language
from cotext.normalizers.windows import split_window

_MAX_BYTES = 256 << 20
_JOINT = f" {SEPARATOR} "


class _Item(msgspec.Struct):
    src: str
    dst: list[str]
    true_ind: int
    ctx_dist: int


class _Translations(msgspec.Struct):
    incorrect: list[str]
    correct: list[str] = []
    # Right, given a translation of the sentence before that is less usual.
    semi_correct: list[str] = msgspec.field(name="semi-correct", default_factory=list)


class _ExampleBlock(msgspec.Struct):
    """In DiscEvalMT: one source with several translations, or `examples` that have one each."""

    src: list[str] = []
    trg: list[_Translations] | _Translations = []
    examples: list["_ExampleBlock"] = []

    def items(self) -> Iterator[_Item]:
        for each in self.trg if isinstance(self.trg, list) else [self.trg]:
            candidates = each.correct or each.semi_correct, each.incorrect
            yield _Item(_JOINT.join(self.src), list(map(_JOINT.join, candidates)), 0, 1)
        for example in self.examples:
            yield from example.items()


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    for file in files:
        if file.plain_name.suffix.lower() == ".json":
            with file.open() as stream:
                head = stream.read(1 << 16).replace(b"\0", b"")  # so UTF-16 is named as the cause
            if b'"true_ind"' in head or (b'"trg"' in head and b'"incorrect"' in head):
                yield (file,)


def has_pair(files: Files, langs: Langs) -> bool:
    return sorted(read_set(files[0]).direction) == list(langs)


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
    items, usual_target = _decode(file)
    sources, source_lang = _windows([item.src for item in items], "en")
    texts = [candidate for item in items for candidate in item.dst]
    targets, target_lang = _windows(texts, usual_target)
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


def _decode(file: InputFile) -> tuple[list[_Item], str]:
    """The items in the order of their authors' scorer, and the format's usual target language."""
    try:
        items = msgspec.json.decode(
            file.text(_MAX_BYTES), type=list[_Item] | dict[int, _ExampleBlock]
        )
    except msgspec.DecodeError as error:
        raise file.error(f"not a contrastive set: {error}") from None
    lang = "ru"
    if isinstance(items, dict):
        items, lang = [item for number in sorted(items) for item in items[number].items()], "fr"
    if not items:
        raise file.error("holds no items")
    return items, lang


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
