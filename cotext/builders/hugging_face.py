"""`datasets` builders that run the stages of `cotext build`."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import datasets
import msgspec
import pyarrow as pa
from datasets.builder import Key
from msgspec.structs import replace

from cotext.builders.executors import start_workers
from cotext.builders.job import Job
from cotext.builders.pipeline import run_recipe
from cotext.builders.splits.earlier import earlier_splits
from cotext.cache import cached, code_version, file_digest, key_of
from cotext.corpora.downloads.sources import remotes_of
from cotext.corpora.input_files import as_paths
from cotext.corpora.pieces import Inputs
from cotext.corpora.recipe import Completion, Recipe, load_recipe, recipe_file
from cotext.errors import CotextError
from cotext.release.manifest import Config
from cotext.release.schemas import METADATA, schema_of
from cotext.release.shards import read_shards
from cotext.release.writer import Staging

Paths = str | Path | Sequence[str | Path]
_CONFIGS = "configs.json"
_PAIR = re.compile(r"^([a-z]{2,3})-([a-z]{2,3})(?=-|$)")


@dataclass
class RecipeConfig(datasets.BuilderConfig):
    """A config that a recipe can give. Whether it has any rows depends on the input."""

    kind: str = ""
    langs: tuple[str, ...] = ()
    divisions: bool = False
    completion: Completion | None = None

    @property
    def features(self) -> datasets.Features:
        schema = schema_of(self.kind, self.langs, divisions=self.divisions)
        return datasets.Features.from_arrow_schema(schema)


def _configs_of(recipe: Recipe) -> list[RecipeConfig]:
    configs = []

    def add(kind: str, langs: Sequence[str], *suffix: str, **more: Any) -> None:
        configs.append(
            RecipeConfig("-".join([*langs, *suffix]), kind=kind, langs=(*langs,), **more)
        )

    if abstracts := recipe.abstracts:
        for pair in abstracts.pairs:
            add("abstracts", pair, divisions=abstracts.bodies)
            add("abstracts-documents", pair, "documents", divisions=abstracts.bodies)
        for lang in abstracts.langs:
            add("abstracts-monolingual", [lang], "monolingual", divisions=abstracts.bodies)
    if subtitles := recipe.subtitles:
        for pair in subtitles.pairs:
            add("subtitles", pair)
            for strategy in dict.fromkeys(subtitles.completions):
                add("subtitles", pair, strategy, completion=strategy)
            add("contrastive", pair, "contrastive")
        for lang in subtitles.monolingual_langs:
            add("subtitles-monolingual", [lang], "monolingual")
    add(METADATA, [], METADATA)
    return configs


class _ConfigsByName:
    """Stands for `builder_configs`, which in `datasets` knows only those of the class."""

    def __get__(self, builder: Any, owner: Any) -> dict[str, RecipeConfig]:
        return {config.name: config for config in (builder or owner).BUILDER_CONFIGS}


class RecipeBuilder(datasets.ArrowBasedBuilder):
    """One config of a recipe, the first unless `config_name` says which.

    The other arguments are those of `cotext.build`, and `cache_dir` that of `datasets`. All the
    configs share one build in cotext's cache, and a context is completed only when asked for.
    """

    BUILDER_CONFIG_CLASS = RecipeConfig
    builder_configs = _ConfigsByName()
    config: RecipeConfig

    def __init__(
        self,
        recipe: str | Path,
        paths: Paths = (),
        *,
        config_name: str | None = None,
        langs: str | Sequence[str] | None = None,
        dev: int | None = None,
        test: int | None = None,
        test_from_year: int | None = None,
        seed: int | None = None,
        splits_from: str | Path | None = None,
        encoding: str | None = None,
        workers: int | None = None,
        cache_dir: str | Path | None = None,
    ) -> None:
        file = recipe_file(recipe)
        load = partial(
            load_recipe, file, seed, encoding, dev=dev, test=test, test_from_year=test_from_year
        )
        self._recipe = load(langs=langs)
        named = _PAIR.match(config_name or "")
        if named and not any(corpus.langs for corpus in self._recipe.corpora.values()):
            self._recipe = load(langs=named.groups())
        self._recipe_folder, self._paths, self._workers = file.parent, as_paths(paths), workers
        self._earlier = earlier_splits(
            self._recipe, None, splits_from, dev=dev, test=test, seed=seed
        )
        self.BUILDER_CONFIGS = _configs_of(self._recipe)
        self.DEFAULT_CONFIG_NAME = self.BUILDER_CONFIGS[0].name
        if named and config_name not in self.builder_configs:
            config_name = _PAIR.sub(r"\2-\1", named.string)
        if config_name and config_name not in self.builder_configs:
            asked, known = named.string if named else config_name, ", ".join(self.builder_configs)
            raise CotextError(f"{self._recipe.name} has no config {asked!r}, only {known}")
        super().__init__(
            cache_dir=str(cache_dir) if cache_dir else None,
            dataset_name=f"cotext_{self._recipe.name}",
            config_name=config_name,
            hash=self._inputs_key(),  # without it, `datasets` answers with the rows of old inputs
        )

    def download_and_prepare(self, output_dir: str | None = None, **options: Any) -> None:
        # `datasets` would delete whatever the folder holds.
        if output_dir and Path(output_dir).exists() and any(Path(output_dir).iterdir()):
            raise CotextError(f"{output_dir}: is not empty, and would be wiped; give a new folder")
        self._workers = options.pop("num_proc", None) or self._workers
        super().download_and_prepare(output_dir and os.fspath(output_dir), **options)

    def _inputs_key(self) -> str:
        inputs, files, remotes = self._inputs(), set(), []
        for corpus in self._recipe.corpora.values():
            files |= {file for source in corpus.sources for file in inputs.matching(source.paths)}
            for source, pair in product(inputs.to_download(corpus.sources), corpus.pairs):
                remotes += [remotes_of(each, pair, source.variants) for each in source.downloads]
        digests = {path: file_digest(path) for path in {file.path for file in files}}
        contents = sorted((file.name, digests[file.path]) for file in files)
        kept = [(e.held_out, [rows.to_pylist() for rows in e.rows]) for e in self._earlier.values()]
        return key_of(self._recipe, contents, remotes, kept, code_version())

    def _inputs(self) -> Inputs:
        return Inputs(self._paths, self._recipe_folder)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(self._recipe.description, features=self.config.features)

    def _build(self, completions: tuple[Completion, ...], folder: Path) -> None:
        """Every config but the other completed ones, which take most of the time and the disk."""
        recipe = self._recipe
        if recipe.subtitles:
            recipe = replace(recipe, subtitles=replace(recipe.subtitles, completions=completions))
        with start_workers(self._workers) as workers:
            manifest = run_recipe(recipe, self._inputs(), workers, Staging(folder), self._earlier)
        (folder / _CONFIGS).write_bytes(msgspec.json.encode(manifest.configs))

    def _complete(self, strategy: Completion, built: Path, folder: Path) -> None:
        from cotext.builders.subtitles.assemble import write_completions

        first, second = self.config.langs
        name, staging = f"{first}-{second}", Staging(folder)
        if real := _configs_in(built).get(name):
            for split, shards in real.splits.items():
                in_place = [replace(shard, path=str(built / shard.path)) for shard in shards]
                staging.add(name, split, real.kind, real.langs, in_place)
        with start_workers(self._workers) as workers:
            job = Job(self._recipe.seed, self._inputs(), workers, staging, {})
            write_completions(job, [strategy], (first, second))
        staging.configs.pop(name, None)
        (folder / _CONFIGS).write_bytes(msgspec.json.encode(staging.configs))

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        # In the cache, as a stream may be read by other processes and after this one has ended.
        strategy = self.config.completion
        # A recipe's filter runs after the completions, so with one they are part of the build.
        within = (strategy,) if strategy and self._recipe.where else ()
        folder = cached("builds", key_of(self._inputs_key(), within), partial(self._build, within))
        if strategy and not within:
            key = key_of(folder.name, self.config.name)
            folder = cached("builds", key, partial(self._complete, strategy, folder))
        if not (config := _configs_in(folder).get(self.config.name)):
            raise CotextError(f"the input gives no rows for the config {self.config.name!r}")
        self.info.features = datasets.Features.from_arrow_schema(config.schema)
        return [
            datasets.SplitGenerator(split, {"files": [folder / shard.path for shard in shards]})
            for split, shards in config.splits.items()
        ]

    def _generate_tables(self, files: list[Path]) -> Iterator[tuple[Key, pa.Table]]:
        for number, batch in enumerate(read_shards(files)):
            yield Key(0, number), pa.table(batch)


def _configs_in(folder: Path) -> dict[str, Config]:
    return msgspec.json.decode((folder / _CONFIGS).read_bytes(), type=dict[str, Config])


class AbstractsBuilder(RecipeBuilder):
    """The `abstracts` recipe: `AbstractsBuilder(paths, langs="en,fr")`.

    The class lists the configs of its paper's languages, and a builder those of its own.
    """

    BUILDER_CONFIGS = _configs_of(load_recipe(recipe_file("abstracts"), langs="en,fr"))

    def __init__(self, paths: Paths, **options: Any) -> None:
        super().__init__("abstracts", paths, **options)


class SubtitlesBuilder(RecipeBuilder):
    """The `subtitles` recipe: `SubtitlesBuilder(paths, config_name="en-ru-partial-copy")`."""

    BUILDER_CONFIGS = _configs_of(load_recipe(recipe_file("subtitles"), langs="en,ru"))

    def __init__(self, paths: Paths, **options: Any) -> None:
        super().__init__("subtitles", paths, **options)
