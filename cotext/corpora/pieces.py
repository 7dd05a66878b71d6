"""Shares the input files among a recipe's sources, as pieces that can be read apart."""

import codecs
import glob
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Protocol

from cotext.corpora.files import InputFile, find_files
from cotext.corpora.markup import root_name
from cotext.corpora.recipe import Source
from cotext.documents import Langs
from cotext.errors import CotextError

Files = tuple[InputFile, ...]


class Claimant(Protocol):
    """The half of a reader module that knows its files."""

    def claim(self, files: Sequence[InputFile], langs: Langs) -> Iterable[Files]:
        """The files of this format, in groups that must be read together."""


@dataclass(frozen=True, slots=True)
class Piece:
    source: Source
    format: str
    files: Files


class Inputs:
    """The files of a build: those under `paths` or, without any, those that the recipe names."""

    def __init__(self, paths: Sequence[Path], recipe_folder: Path) -> None:
        self._recipe_folder = recipe_folder
        self._given = bool(paths)
        self._folder_names = {path.resolve().name for path in paths if path.is_dir()}
        self._unclaimed = dict.fromkeys(find_files(paths))

    def matching(self, patterns: Sequence[str]) -> list[InputFile]:
        if self._given:
            return [file for file in self._unclaimed if self._matches(file, patterns)]
        found = [
            self._recipe_folder / name
            for pattern in patterns
            for name in glob.glob(  # noqa: PTH207, because patterns may be absolute
                str(Path(pattern).expanduser()), root_dir=self._recipe_folder, recursive=True
            )
        ]
        files = find_files(sorted(found))
        self._unclaimed |= dict.fromkeys(files)
        return files

    def take(self, files: Iterable[InputFile]) -> None:
        for file in files:
            self._unclaimed.pop(file, None)

    def pieces(
        self, sources: Sequence[Source], readers: Mapping[str, Claimant], langs: Langs
    ) -> list[Piece]:
        """Each file goes to the first source, and within it the first reader, that takes it."""
        if not self._given and not any(source.paths for source in sources):
            raise CotextError("this recipe reads the files, folders or archives given after it")
        pieces: list[Piece] = []
        for source in sources:
            found = list(self._pieces_of(source, readers, langs))
            if not found and not source.optional:
                raise CotextError(
                    f"source {source.name!r}: no file that cotext can read for "
                    f"{','.join(langs)} matches {', '.join(source.paths) or 'it'}"
                )
            pieces += found
        return pieces

    def leftovers(self) -> dict[str, str]:
        """The files that no source took, with the reason. One that was named is an error."""
        reasons = {}
        for file in self._unclaimed:
            root = root_name(file)
            kind = f"XML with the root <{root}>" if root else "this kind of file"
            reasons[file.name] = f"no source of the recipe reads {kind}"
            if file.named:
                raise file.error(f"unknown format: {reasons[file.name]}")
        return reasons

    def _pieces_of(
        self, source: Source, readers: Mapping[str, Claimant], langs: Langs
    ) -> Iterator[Piece]:
        if source.format and source.format not in readers:
            raise CotextError(
                f"source {source.name!r}: format {source.format!r} is none of {', '.join(readers)}"
            )
        is_utf8 = codecs.lookup(source.encoding).name == "utf-8"
        encoding = "utf-8-sig" if is_utf8 else source.encoding
        candidates = {
            replace(file, encoding=encoding): file for file in self.matching(source.paths)
        }
        for name in [source.format] if source.format else readers:
            for files in list(readers[name].claim(list(candidates), langs)):
                self.take(candidates.pop(file) for file in files if file in candidates)
                yield Piece(source, name, files)

    def _matches(self, file: InputFile, patterns: Sequence[str]) -> bool:
        """A pattern matches the end of a file's name, or a folder or archive above it."""
        names = [f"/{folder}/{file.name}".lower() for folder in self._folder_names or [""]]
        return not patterns or any(
            fnmatchcase(name, f"*/{pattern.lower().replace('**/', '').strip('/')}{below}")
            for name in names
            for pattern in patterns
            for below in ("", "/*")
        )
