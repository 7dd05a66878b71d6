"""The split that a file's name or folder gives, as in `test.en`, `en_dev` or `train/corpus.en`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Self

from cotext.corpora.input_files import InputFile
from cotext.documents import Langs
from cotext.normalizers.languages import language_code

TRAIN = "train"
_WORD = re.compile(
    r"(?P<wmt>news)?(?:(?P<train>train(?:ing)?)|(?P<validation>dev|val|valid|validation)"
    r"|(?P<test>(?:dev)?test|tst))(?:[-_ ]?(?:set|data)s?)?\d*",
    re.IGNORECASE,
)
_SPLITS = (TRAIN, "validation", "test")
# Words that say how a file is stored or prepared, and not what it holds.
_FORM = re.compile(r"\d+|tsv|tab|csv|txt|tmx|xml|srt|vtt|tok|bpe|spm?|lc|tc|clean|raw|set|data")
_ARCHIVE = re.compile(r"\.(?:zip|tgz|tar(?:\.\w+)?)$", re.IGNORECASE)
_ARTICLES = {"a", "the", "la", "le", "der"}


class Places:
    """The folders of each file that the user gave to be read. Those above them mean nothing."""

    def __init__(self, roots: Mapping[Path, Path]) -> None:
        # For what lies at or under each path, the folder below which names count.
        self._roots = roots
        self._above = cache(self._folders_down_to)  # thousands of articles share a folder

    @classmethod
    def of_paths(cls, paths: Sequence[Path]) -> Self:
        paths = [path.absolute() for path in paths]
        if len(paths) == 1:
            return cls({paths[0]: paths[0]})
        # PATHs that are set side by side, as in `train/ test/` or `*/corpus.*`, count themselves.
        are_sorted = len({_folder_split(p.parent.name) for p in paths if p.is_file()} - {None}) > 1
        return cls({p: p.parent.parent if are_sorted and p.is_file() else p.parent for p in paths})

    @classmethod
    def of_patterns(cls, patterns: Sequence[str], recipe_folder: Path) -> Self:
        """Of the folders that a pattern spells out, only the last counts."""
        roots, start = {}, recipe_folder.absolute()
        for pattern in patterns:
            parts = Path(pattern).expanduser().parts
            fixed = start.joinpath(*takewhile(lambda part: not re.search(r"[*?\[]", part), parts))
            folder = fixed if fixed.is_dir() else fixed.parent
            roots[folder] = folder if folder == start else folder.parent
        return cls(roots)

    def folders(self, file: InputFile) -> list[str]:
        """Outermost first. An archive is a folder."""
        path = file.path
        if path in self._roots:
            parts = list(path.relative_to(self._roots[path]).parts)
        else:
            parts = [] if (above := self._above(path.parent)) is None else [*above, path.name]
        if not file.member:
            return parts[:-1]
        return [
            *parts[:-1],
            *(_ARCHIVE.sub("", name) for name in parts[-1:]),
            *file.member.split("/")[:-1],
        ]

    def _folders_down_to(self, folder: Path) -> tuple[str, ...] | None:
        roots = (self._roots[path] for path in (folder, *folder.parents) if path in self._roots)
        return folder.relative_to(root).parts if (root := next(roots, None)) else None


@dataclass(frozen=True, slots=True)
class _SplitWords:
    """A file's name, parted into the word for a split and the rest."""

    split: str | None
    rest: tuple[str, ...]
    is_plain: bool = False  # in lower case and at one end of the name, unlike most titles
    is_clear: bool = False  # it can hardly mean anything else


def named_splits(
    files: Sequence[InputFile], films: Collection[InputFile], places: Places, langs: Langs
) -> dict[InputFile, str]:
    """For those of `files` that have one. `films` are named by titles, which may hold any word.

    The file's own name decides, then its nearest folder.
    """
    folders = {file: places.folders(file) for file in files}
    sorts = {_folder_split(name) for names in folders.values() for name in names} - {None}
    splits = {}
    for file, names in folders.items():
        # `Test/` beside other films' folders is a film.
        is_title = file in films and len(sorts) < 2
        if split := folder_split([name for name in names if name.islower() or not is_title]):
            splits[file] = split
    siblings = defaultdict(list)
    for file in files:
        siblings[file.path.parent, *folders[file]].append(file)
    for beside in siblings.values():
        if any(_WORD.search(file.name) for file in beside):
            splits |= _by_name({file: _parted(file, langs) for file in beside}, films)
    return splits


def folder_split(folders: Sequence[str]) -> str | None:
    return next(filter(None, map(_folder_split, reversed(folders))), None)


def _by_name(
    names: Mapping[InputFile, _SplitWords], films: Collection[InputFile]
) -> Iterator[tuple[InputFile, str]]:
    """`blood-test.tsv` is a test set only beside `train.tsv`, `blood-train.tsv` or `blood.tsv`."""
    alike = defaultdict(set)
    for name in names.values():
        alike[name.rest].add(name.split)
    bare = {name.split for name in names.values() if name.is_plain and not name.rest}
    has_train = any(name.split == TRAIN and name.is_clear for name in names.values())
    for file, name in names.items():
        others = alike[name.rest] - {name.split}
        if file in films:
            decides = name.is_plain and not name.rest and len(bare) > 1
        elif name.is_plain:
            decides = name.is_clear or has_train or bool(others)
        else:
            decides = name.is_clear or any(others)
        if name.split and decides:
            yield file, name.split


def _parted(file: InputFile, langs: Langs) -> _SplitWords:
    name = file.plain_name.name
    words = [
        word
        for part in name.split(".")
        if language_code(part) not in langs or _WORD.search(part)  # `zh-CN`, but not `en_test`
        for word in re.split("[-_ ]+", part)
        if not _FORM.fullmatch(word.lower()) and language_code(word) not in langs
    ]
    marks = {place: match for place, word in enumerate(words) if (match := _WORD.fullmatch(word))}
    if len(marks) != 1 or (words[0].lower() in _ARTICLES and len(words) == 2):
        return _SplitWords(None, tuple(words))
    ((place, mark),) = marks.items()
    rest = (*words[:place], *words[place + 1 :])
    is_plain = mark[0].islower() and place in (0, len(rest)) and " " not in name
    is_dotted = mark[0] in name.split(".")[:2] or (len(rest) == 1 and f".{mark[0]}." in name)
    # WMT's old test sets often serve as training text.
    is_clear = not mark["wmt"] and (not rest or (is_plain and is_dotted))
    return _SplitWords(_split_of(mark), rest, is_plain, is_clear)


@lru_cache(maxsize=1 << 12)
def _folder_split(name: str) -> str | None:
    mark = _WORD.fullmatch(name)
    return _split_of(mark) if mark and not mark["wmt"] else None


def _split_of(mark: re.Match[str]) -> str:
    return next(split for split in _SPLITS if mark[split])
