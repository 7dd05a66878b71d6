"""Shares the input files among a recipe's sources, as pieces that can be read apart."""

import fnmatch
import glob
import re
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, cast

from msgspec import structs

from cotext.corpora.input_files import InputFile, find_files
from cotext.corpora.named_splits import Places, folder_split, named_splits
from cotext.corpora.readers.markup import root_name
from cotext.corpora.recipe import Source
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.files import written_by_cotext

Files = tuple[InputFile, ...]


class Claimant(Protocol):
    """The half of a reader module that knows its files. It may also have:

    - `id_names(files, langs)`: the names that its ids are made from, each with its file, if they
      are not the first file's name.
    - `split_files(files)`: those whose names may give a split, if not the first. With several,
      `linked_files(files)` gives them and what they need.
    - `NAMED_BY_TITLE`: if its files are named after films or articles.
    - `ALL_LANGUAGES`: if it claims and reads for all the languages of a build at once.
    - `has_pair(files, langs)`: whether files that it claims for any pair do hold this one.
    """

    def claim(self, files: Sequence[InputFile], langs: Langs) -> Iterable[Files]:
        """The files of this format, in groups that must be read together."""


@dataclass(frozen=True, slots=True)
class Piece:
    source: Source
    format: str
    files: Files
    pairs: tuple[Langs, ...] = ()  # those that it is read for


class Inputs:
    """The files of a build: those under `paths` or, without any, those that the recipe names.

    A source that has no files is downloaded, if `download` is set or there are no `paths`.
    """

    def __init__(self, paths: Sequence[Path], recipe_folder: Path, download: bool = False) -> None:
        self._recipe_folder = recipe_folder
        self._given = bool(paths)
        self._download = download or not paths
        self._folder_names = {path.resolve().name for path in paths if path.is_dir()} or {""}
        self._places = Places.of_paths(paths) if paths else None
        self._exports: list[InputFile] = []
        self._unclaimed = dict.fromkeys(self._less_exports(find_files(paths), paths))
        self._taken: set[tuple[Path, str | None]] = set()
        self._formats: dict[str, None] = {}  # that were tried, in order
        self.notes: dict[str, dict[str, int]] = {}  # by source

    def matching(self, patterns: Sequence[str]) -> list[InputFile]:
        if self._given:
            return self._among(self._unclaimed, patterns)
        found = [
            self._recipe_folder / name
            for pattern in patterns
            for name in glob.glob(  # noqa: PTH207, because patterns may be absolute
                _in_any_case(str(Path(pattern).expanduser())),
                root_dir=self._recipe_folder,
                recursive=True,
            )
        ]
        files = [f for f in find_files(sorted(found)) if (f.path, f.member) not in self._taken]
        named = [self._recipe_folder / Path(pattern).expanduser() for pattern in patterns]
        files = self._less_exports(files, [*named, self._recipe_folder])
        self._unclaimed |= dict.fromkeys(files)
        return files

    def to_download(self, sources: Sequence[Source]) -> list[Source]:
        wanted = [source for source in sources if source.downloads and self._download]
        return [source for source in wanted if not self.matching(source.paths)]

    def take(self, files: Iterable[InputFile]) -> None:
        for file in files:
            self._unclaimed.pop(file, None)
            self._taken.add((file.path, file.member))

    def pieces(
        self, sources: Sequence[Source], readers: Mapping[str, Claimant], *pairs: Langs
    ) -> list[Piece]:
        """Each file goes to the first source, and within it the first reader, that takes it."""
        if not self._given and not any(source.paths or source.downloads for source in sources):
            raise CotextError("this recipe reads the files, folders or archives given after it")
        for source in sources:
            if source.format and source.format not in readers:
                known = ", ".join(readers)
                raise CotextError(f"source {source.name!r}: format is none of {known}")
        downloaded = self._downloaded(self.to_download(sources), pairs)
        pieces: list[Piece] = []
        for source in sources:
            files = downloaded.get(source.name) or self.matching(source.paths)
            found = list(self._pieces_of(source, files, readers, pairs))
            if not found and not source.optional:
                raise CotextError(
                    f"source {source.name!r}: no file that cotext can read for "
                    f"{','.join(languages_of(pairs))} matches {', '.join(source.paths) or 'it'}"
                    + (f"; get it from {source.homepage}" if source.homepage else "")
                )
            if source.split_by_name:
                places = self._places or Places.of_patterns(source.paths, self._recipe_folder)
                found = list(_in_named_splits(found, readers, places, languages_of(pairs)))
            pieces += found
        read = {pair for piece in pieces for pair in piece.pairs}
        if read and (unread := set(languages_of(pairs)) - set(languages_of(read))):
            raise CotextError(f"no file holds text in {' or '.join(sorted(unread))}")
        return list(_with_own_ids(pieces, readers))

    def leftovers(self) -> dict[str, str]:
        """The files that no source took, with the reason. One that was named is an error."""
        unread = (file for file in self._exports if (file.path, file.member) not in self._taken)
        reasons = {
            file.name: "cotext wrote it; to read it all the same, name it" for file in unread
        }
        for file in self._unclaimed:
            root = root_name(file)
            kind = f"XML with the root <{root}>" if root else "this kind of file"
            if file.plain_name.suffix.lower() == ".csv":
                kind = "a table without a header or columns in the two languages"
            reasons[file.name] = f"no source of the recipe reads {kind}"
            if file.named:
                formats = f"its formats are {', '.join(self._formats)}"
                raise file.error(f"unknown format: {reasons[file.name]}; {formats}")
        return reasons

    def _less_exports(self, files: list[InputFile], paths: Sequence[Path]) -> list[InputFile]:
        """An export holds the rows of a release, test set and all, so it is read only on purpose.

        That is when it is one of `paths`, or when the one that holds it holds nothing else.
        """
        exports = set(filter(written_by_cotext, {file.path for file in files}))
        if not exports:
            return files
        others = {
            folder for file in files if file.path not in exports for folder in file.path.parents
        }
        for path in map(Path.absolute, paths):
            if path not in others:
                exports = {export for export in exports if not export.is_relative_to(path)}
        self._exports += [file for file in files if file.path in exports]
        return [file for file in files if file.path not in exports]

    def _downloaded(
        self, sources: Sequence[Source], pairs: Sequence[Langs]
    ) -> dict[str, list[InputFile]]:
        if not sources:
            return {}
        from cotext.corpora.downloads.sources import download_sources  # requests is slow to import

        fetched = [download_sources(sources, langs, self._recipe_folder) for langs in pairs]
        files = {}
        for source in sources:
            found = find_files([path for each in fetched for path in each[source.name].paths])
            whole = [file for file in found if not file.member]
            # One archive may serve several sources, whose patterns share out its members.
            chosen = {*whole, *self._among(found, source.paths)}
            files[source.name] = [file for file in found if file in chosen]
            self.notes[source.name] = dict(ChainMap(*(each[source.name].notes for each in fetched)))
            self._unclaimed |= dict.fromkeys(whole)
        return files

    def _pieces_of(
        self,
        source: Source,
        matching: Sequence[InputFile],
        readers: Mapping[str, Claimant],
        pairs: Sequence[Langs],
    ) -> Iterator[Piece]:
        folders = defaultdict(set)
        for file in matching:
            folders[_first_name(file)].add(file.name.rpartition("/")[0])
        candidates = {
            replace(
                file,
                encoding=source.encoding,
                takes_encoding=True,
                variants=source.variants,
                has_namesake=len(folders[_first_name(file)]) > 1,
            ): file
            for file in matching
        }
        usual = [name for name in readers if not hasattr(readers[name], "ONLY_BY_NAME")]
        for name in [source.format] if source.format else usual:
            self._formats[name] = None
            for files, own in _claims(readers[name], list(candidates), pairs):
                self.take(candidates.pop(file) for file in files if file in candidates)
                yield Piece(source, name, files, own)

    def _among(self, files: Iterable[InputFile], patterns: Sequence[str]) -> list[InputFile]:
        """A pattern matches the end of a file's name, or a folder or archive above it."""
        if not patterns:
            return list(files)
        ends = [pattern.replace("**/", "").strip("/") for pattern in patterns]
        globs = [f"*/{end}{below}" for end in ends for below in ("", "/*")]
        matches = re.compile("|".join(map(fnmatch.translate, globs)), re.IGNORECASE).match
        return [
            file
            for file in files
            if any(matches(f"/{folder}/{file.name}") for folder in self._folder_names)
        ]


def languages_of(pairs: Iterable[Langs]) -> Langs:
    """Typed as a pair, for the readers that take any number of languages in its place."""
    return cast(Langs, tuple(sorted({*chain(*pairs)})))


def _claims(
    reader: Claimant, files: Sequence[InputFile], pairs: Sequence[Langs]
) -> list[tuple[Files, tuple[Langs, ...]]]:
    """Groups of files, each with the pairs that it is read for."""
    if len(pairs) == 1 or hasattr(reader, "ALL_LANGUAGES"):
        return [(group, tuple(pairs)) for group in reader.claim(files, languages_of(pairs))]
    has_pair = getattr(reader, "has_pair", lambda files, langs: True)
    claims = [(group, pair) for pair in pairs for group in reader.claim(files, pair)]
    paired = [(group, pair) for group, pair in claims if has_pair(group, pair)]
    # `a.en` beside `a.pt` alone lacks nothing. A file of no pair stays, for its reader to judge.
    covered, lone = {file for group, _ in paired for file in group}, []
    names_of = getattr(reader, "id_names", _file_name)  # which has none in a third language
    for group, pair in sorted(claims, key=lambda claim: not names_of(*claim)):
        if not covered.issuperset(group):
            covered.update(group)
            lone.append((group, pair))
    return [(group, (pair,)) for group, pair in paired + lone]


def _in_named_splits(
    pieces: Sequence[Piece], readers: Mapping[str, Claimant], places: Places, langs: Langs
) -> Iterator[Piece]:
    """A piece whose files name several splits is divided, and shares those that name none."""
    leading: list[Files] = []
    films: set[InputFile] = set()
    for piece in pieces:
        reader = readers[piece.format]
        leading.append(getattr(reader, "split_files", lambda files: files[:1])(piece.files))
        films.update(piece.files if hasattr(reader, "NAMED_BY_TITLE") else ())
    named = named_splits([*chain(*leading)], films, places, langs)
    for piece, leaders in zip(pieces, leading, strict=True):
        own = {file: named.get(file, piece.source.split) for file in leaders}
        splits = sorted(set(own.values())) or [piece.source.split]
        if len(splits) > 1:
            own = {f: folder_split(places.folders(f)) or "" for f in piece.files} | own
        for split in splits:
            files = tuple(file for file in piece.files if (own.get(file) or split) == split)
            if len(splits) > 1 and split != piece.source.split:
                files = cast(Any, readers[piece.format]).linked_files(files)
            yield replace(piece, source=structs.replace(piece.source, split=split), files=files)


def _with_own_ids(pieces: Iterable[Piece], readers: Mapping[str, Claimant]) -> Iterator[Piece]:
    """Ids that are made from names get `@SOURCE` where an earlier piece has the same names."""
    by_pairs: dict[object, dict[str, tuple[Path, str | None]]] = defaultdict(dict)
    for piece in pieces:
        owners, langs = by_pairs[piece.pairs], languages_of(piece.pairs)
        names_of = getattr(readers[piece.format], "id_names", _file_name)
        tagged, count = piece, 0
        while True:
            names = {name: (f.path, f.member) for name, f in names_of(tagged.files, langs).items()}
            if all(owners.get(name, file) == file for name, file in names.items()):
                break
            count += 1
            suffix = f"@{piece.source.name}" + f"-{count}" * (count > 1)
            tagged = replace(piece, files=tuple(replace(f, id_suffix=suffix) for f in piece.files))
        owners |= names
        yield tagged


def _file_name(files: Files, langs: Langs) -> dict[str, InputFile]:
    return {files[0].as_id(files[0].plain_name): files[0]}


def _in_any_case(pattern: str) -> str:
    """`*.xml` takes `A.XML` too."""

    def either(suffixes: re.Match[str]) -> str:
        return "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in suffixes[0])

    return re.sub(r"(?<=\*)[.\w*]+$", either, pattern, flags=re.ASCII)


def _first_name(file: InputFile) -> str:
    """`news` for `2014/news.en.gz` and for `news_en.txt`."""
    return re.split(r"[._-]", file.name.rpartition("/")[2], maxsplit=1)[0]
