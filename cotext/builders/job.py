"""What the stages of every kind of corpus are given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cotext.builders.counts import DropCounts
from cotext.builders.executors import Task, Workers
from cotext.builders.splits.earlier import EarlierSplits
from cotext.builders.splits.plan import HeldOut
from cotext.cache import cache_entry, code_version, file_digest, key_of
from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Inputs, Piece
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.release.manifest import Input, SourceCounts, Tally
from cotext.release.writer import Staging

_MIN_FILES_TO_STOP = 3
_MAX_UNREADABLE_SHARE = 1 / 3


@dataclass
class Job:
    """One build: where its files come from and its rows go, and the counts that it keeps."""

    seed: int
    inputs: Inputs
    workers: Workers
    staging: Staging
    earlier: Mapping[str, EarlierSplits]  # by table of the recipe, as is `held_out`
    strict: bool = False  # any unreadable file stops the build
    held_out: dict[str, HeldOut] = field(default_factory=dict)
    sources: dict[str, SourceCounts] = field(default_factory=dict)
    skipped_files: dict[str, str] = field(default_factory=dict)
    _digests: dict[Path, str] = field(default_factory=dict)

    def digest(self, file: InputFile) -> str:
        if file.path not in self._digests:
            self._digests[file.path] = file_digest(file.path)
        return self._digests[file.path]

    def parse_task(self, piece: Piece, parse: Callable[..., object], *settings: object) -> Task:
        """`parse(piece, *settings, key, folder)`, cached by its arguments and by the code."""
        contents = [(file.read_settings, self.digest(file)) for file in piece.files]
        key = key_of(piece.format, piece.pairs, contents, settings, code_version())
        size = sum(file.size for file in piece.files)
        return Task(cache_entry("parsed", key), partial(parse, piece, *settings, key), size)

    def skip_unreadable(self, causes: Mapping[str, str], files: int) -> None:
        """Lists by name those of `files` files, each of one article or film, that are damaged.

        A large share of them points to a common cause, such as a broken download.
        """
        is_many = len(causes) >= _MIN_FILES_TO_STOP and len(causes) > _MAX_UNREADABLE_SHARE * files
        if causes and (self.strict or is_many):
            listed = sorted(causes.items())[: None if self.strict else _MIN_FILES_TO_STOP]
            raise CotextError(
                f"{len(causes):,} of {files:,} files cannot be read"
                + ("" if self.strict else ", too many to skip (--strict lists them all)")
                + ": "
                + "; ".join(f"{name}: {cause}" for name, cause in listed)
            )
        self.skipped_files |= causes

    def nothing_to_release(self, langs: Langs, counts: DropCounts, *causes: str) -> CotextError:
        """The error for a pair of languages without rows. It says where the input went."""
        skipped = [f"{name}: {reason}" for name, reason in self.skipped_files.items()]
        return CotextError(
            f"no {'-'.join(langs)} sentence pairs to release: "
            + (
                "; ".join([*causes, *counts.describe_drops(), *skipped[:3]])
                or "the input holds no documents"
            )
        )

    def record_sources(self, pieces: Sequence[Piece], counts: dict[str, dict[str, Tally]]) -> None:
        """Records each source's inputs, and its part of `counts`, by unit and then by source."""
        files: dict[str, dict[str, InputFile]] = {}
        for piece in pieces:
            named = {file.name_on_disk: file for file in piece.files}
            files.setdefault(piece.source.name, {}).update(named)
        for source, named in files.items():
            self.sources[source] = SourceCounts(
                [
                    Input(name, file.path.stat().st_size, self.digest(file))
                    for name, file in sorted(named.items())
                ],
                {unit: tallies[source] for unit, tallies in counts.items() if source in tallies},
                self.inputs.notes.get(source, {}),
            )
