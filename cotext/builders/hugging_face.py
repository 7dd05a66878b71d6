"""`datasets` builders that run the stages of `cotext build`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import datasets
import msgspec
import pyarrow as pa
from datasets.builder import Key

from cotext.builders.executors import start_workers
from cotext.builders.pipeline import run_recipe
from cotext.builders.splits.earlier import EarlierSplits, earlier_splits
from cotext.cache import cached, code_version, file_digest, key_of, scratch_folder
from cotext.corpora.downloads.sources import remotes_of
from cotext.corpora.input_files import as_paths
from cotext.corpora.pieces import Inputs
from cotext.corpora.recipe import load_recipe, recipe_file
from cotext.errors import CotextError
from cotext.release.manifest import Config
from cotext.release.shards import read_shards
from cotext.release.writer import Staging

Paths = str | Path | Sequence[str | Path]
_CONFIGS = "configs.json"


class RecipeBuilder(datasets.ArrowBasedBuilder):
    """One config of a recipe, the first unless `config_name` says which.

    The other arguments are those of `cotext.build`, and `cache_dir` that of `datasets`.
    """

    def __init__(
        self,
        recipe: str | Path,
        paths: Paths = (),
        *,
        config_name: str | None = None,
        langs: str | Sequence[str] | None = None,
        dev: int | None = None,
        test: int | None = None,
        seed: int | None = None,
        splits_from: str | Path | None = None,
        encoding: str | None = None,
        workers: int | None = None,
        cache_dir: str | Path | None = None,
    ) -> None:
        file = recipe_file(recipe)
        self._recipe = load_recipe(file, seed, encoding, langs=langs, dev=dev, test=test)
        self._recipe_folder, self._paths, self._workers = file.parent, as_paths(paths), workers
        self._earlier: dict[str, EarlierSplits] = {}
        if splits_from is not None:
            declined = {split for split, size in (("validation", dev), ("test", test)) if size == 0}
            release = Path(splits_from)
            self._earlier = earlier_splits(self._recipe, release, release, declined)
        self._scratch: Path | None = None
        super().__init__(
            cache_dir=str(cache_dir) if cache_dir else None,
            dataset_name=f"cotext_{self._recipe.name}",
            config_name=config_name or "-".join(next(iter(self._recipe.corpora.values())).pair),
            hash=self._inputs_key(),  # without it, `datasets` answers with the rows of old inputs
        )

    def download_and_prepare(self, output_dir: str | None = None, **options: Any) -> None:
        # `datasets` would delete whatever the folder holds.
        if output_dir and Path(output_dir).exists() and any(Path(output_dir).iterdir()):
            raise CotextError(f"{output_dir}: is not empty, and would be wiped; give a new folder")
        self._workers = options.pop("num_proc", None) or self._workers
        try:
            with scratch_folder() as self._scratch:
                super().download_and_prepare(output_dir and os.fspath(output_dir), **options)
        finally:
            self._scratch = None

    def _inputs_key(self) -> str:
        inputs, files, remotes = self._inputs(), set(), []
        for corpus in self._recipe.corpora.values():
            files |= {file for source in corpus.sources for file in inputs.matching(source.paths)}
            downloads = [each for s in inputs.to_download(corpus.sources) for each in s.downloads]
            remotes += [remotes_of(download, corpus.pair) for download in downloads]
        digests = {path: file_digest(path) for path in {file.path for file in files}}
        contents = sorted((file.name, digests[file.path]) for file in files)
        kept = [(e.held_out, e.rows.to_pylist() if e.rows else []) for e in self._earlier.values()]
        return key_of(self._recipe, contents, remotes, kept, code_version())

    def _inputs(self) -> Inputs:
        return Inputs(self._paths, self._recipe_folder)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(description=self._recipe.description)

    def _build(self, folder: Path) -> None:
        with start_workers(self._workers) as workers:
            manifest = run_recipe(
                self._recipe, self._inputs(), workers, Staging(folder), self._earlier
            )
        (folder / _CONFIGS).write_bytes(msgspec.json.encode(manifest.configs))

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        if folder := self._scratch:  # `datasets` is about to copy the rows
            self._build(folder)
        else:  # a stream may be read by other processes, and after this one has ended
            folder = cached("streams", self._inputs_key(), self._build)
        configs = msgspec.json.decode((folder / _CONFIGS).read_bytes(), type=dict[str, Config])
        if self.config.name not in configs:
            raise CotextError(
                f"no config {self.config.name!r} was built, only {', '.join(configs)}"
            )
        splits = {
            split: [folder / shard.path for shard in shards]
            for split, shards in configs[self.config.name].splits.items()
        }
        schema = next(read_shards(next(iter(splits.values())))).schema
        self.info.features = datasets.Features.from_arrow_schema(schema)
        return [datasets.SplitGenerator(split, {"files": files}) for split, files in splits.items()]

    def _generate_tables(self, files: list[Path]) -> Iterator[tuple[Key, pa.Table]]:
        for number, batch in enumerate(read_shards(files)):
            yield Key(0, number), pa.table(batch)


class AbstractsBuilder(RecipeBuilder):
    """The `abstracts` recipe: `AbstractsBuilder(paths, langs="en,fr")`."""

    def __init__(self, paths: Paths, **options: Any) -> None:
        super().__init__("abstracts", paths, **options)


class SubtitlesBuilder(RecipeBuilder):
    """The `subtitles` recipe: `SubtitlesBuilder(paths, langs="en,ru", config_name=...)`."""

    def __init__(self, paths: Paths, **options: Any) -> None:
        super().__init__("subtitles", paths, **options)
