"""`cotext.build`: the rows from `builders`, and their card and report from `cards`."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from cotext.builders.executors import start_workers
from cotext.builders.pipeline import run_recipe
from cotext.builders.splits.earlier import earlier_splits
from cotext.cards.pages import commit_with_pages
from cotext.corpora.input_files import as_paths
from cotext.corpora.pieces import Inputs
from cotext.corpora.recipe import load_recipe, recipe_file
from cotext.release.reader import Release
from cotext.release.writer import writing_release


def build(
    recipe: str | Path,
    paths: str | Path | Sequence[str | Path] = (),
    *,
    output: str | Path,
    langs: str | Sequence[str] | None = None,
    dev: int | None = None,
    test: int | None = None,
    test_from_year: int | None = None,
    seed: int | None = None,
    splits_from: str | Path | None = None,
    encoding: str | None = None,
    strict: bool = False,
    download: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Release:
    """Builds `recipe`, a built-in name or a TOML file, from `paths` into the folder `output`.

    The dev and test sets of `splits_from`, or else of the release in `output`, are kept.
    Settings that are given replace the recipe's. Without `paths`, or with `download`, sources
    that have no files are downloaded. A Dask `scheduler`, or any `executor`, runs the parallel
    stages instead of local processes; its workers must see the same files and cache folder.
    """
    file = recipe_file(recipe)
    loaded = load_recipe(
        file, seed, encoding, langs=langs, dev=dev, test=test, test_from_year=test_from_year
    )
    inputs = Inputs(as_paths(paths), file.parent, download)
    with writing_release(output) as writer, start_workers(workers, executor, scheduler) as pool:
        earlier = earlier_splits(loaded, Path(output), splits_from, dev=dev, test=test, seed=seed)
        return commit_with_pages(writer, run_recipe(loaded, inputs, pool, writer, earlier, strict))
