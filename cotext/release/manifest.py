"""`manifest.json`: what a release holds, what it was made from, and what was left out."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
import pyarrow as pa
from msgspec import Meta, Struct

from cotext.errors import CotextError
from cotext.release.schemas import METADATA, schema_of

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CARD = "README.md"
REPORT = "report.html"
CORPORA = ("abstracts", "subtitles")  # the tables of a recipe that have sources

# A manifest may come from anyone, and the files that it lists get read, uploaded and deleted.
FileName = Annotated[str, Meta(pattern=r"^(\w[\w.-]*/)*\w[\w.-]*\Z")]


class Shard(Struct, frozen=True):
    path: FileName
    rows: int
    bytes: int
    sha256: str
    rows_sha256: str  # of the values alone, so the same whichever library wrote the file


class Config(Struct, frozen=True, omit_defaults=True):
    kind: str  # which columns it has, such as `abstracts` or `abstracts-documents`
    langs: tuple[str, ...]
    splits: dict[str, list[Shard]]
    predicted: bool = False  # it also has the columns of predicted sections
    divisions: bool = False  # it also has `division`, `heading_path` and `paragraph`

    @property
    def schema(self) -> pa.Schema:
        return schema_of(self.kind, self.langs, self.predicted, self.divisions)

    def rows(self, split: str) -> int:
        return sum(shard.rows for shard in self.splits[split])


class Tally(Struct, frozen=True):
    """`read` is `kept` plus all that was dropped."""

    read: int
    kept: int
    dropped: dict[str, int]

    @classmethod
    def of(cls, outcomes: Mapping[str | None, int]) -> Self:
        """From counts by the reason for dropping, which is None for what was kept."""
        dropped = {reason: count for reason, count in outcomes.items() if reason is not None}
        return cls(sum(outcomes.values()), outcomes.get(None, 0), dict(sorted(dropped.items())))


class Input(Struct, frozen=True):
    name: str
    bytes: int
    sha256: str


class SourceCounts(Struct, frozen=True):
    inputs: list[Input]
    counts: dict[str, Tally]  # by unit, such as documents or pairs
    notes: dict[str, int] = {}  # what was counted and kept


class Manifest(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    cotext_version: str
    recipe: dict[str, Any]
    configs: dict[str, Config]
    sources: dict[str, SourceCounts]
    absent_sources: list[str] = []
    skipped_files: dict[str, str] = {}  # name: reason
    # For each table of the recipe, the `group_id`s that were drawn for each split.
    held_out: dict[str, dict[str, list[str]]] = {}
    derivations: list[dict[str, Any]] = []  # the steps from a parent release to this one
    pages: dict[FileName, str] = {}  # SHA-256 of the card and the report

    @property
    def text_configs(self) -> dict[str, Config]:
        """All but `metadata`."""
        return {name: config for name, config in self.configs.items() if config.kind != METADATA}

    @property
    def shards(self) -> list[Shard]:
        splits = (split for config in self.configs.values() for split in config.splits.values())
        return [shard for split in splits for shard in split]

    @property
    def row_counts(self) -> dict[tuple[str, str], int]:
        """By config and split."""
        configs = self.configs.items()
        return {(name, split): each.rows(split) for name, each in configs for split in each.splits}

    @property
    def row_hashes(self) -> dict[tuple[str, str], list[str]]:
        """Of each shard, by config and split."""
        return {
            (name, split): [shard.rows_sha256 for shard in shards]
            for name, config in self.configs.items()
            for split, shards in config.splits.items()
        }

    @property
    def file_hashes(self) -> dict[str, str]:
        """The SHA-256 of each file of the release but this one."""
        return {shard.path: shard.sha256 for shard in self.shards} | self.pages

    @property
    def recipe_sources(self) -> dict[str, dict[str, Any]]:
        """Each source's table in the recipe, by name."""
        corpora = (self.recipe.get(name) or {"sources": []} for name in CORPORA)
        return {source["name"]: source for corpus in corpora for source in corpus["sources"]}

    def with_pages(self, pages: Mapping[str, bytes]) -> Self:
        hashes = {name: hashlib.sha256(content).hexdigest() for name, content in pages.items()}
        return msgspec.structs.replace(self, pages=hashes)

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


class _AnyVersion(Struct):
    format_version: int


def read_manifest(file: Path) -> Manifest:
    return parse_manifest(file.read_bytes(), str(file))


def parse_manifest(data: bytes, file: str) -> Manifest:
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        version = msgspec.json.decode(data, type=_AnyVersion).format_version
        if version != FORMAT_VERSION:
            raise CotextError(f"{file}: release format {version} needs a newer version of cotext")
        return msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise CotextError(f"{file}: not the manifest of a cotext release: {error}") from None
