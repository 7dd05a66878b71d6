"""The random and partly copied contexts of a release, drawn again with another seed."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from cotext.builders.subtitles.completion import complete
from cotext.builders.subtitles.pool import Pool
from cotext.cache import scratch_folder
from cotext.cards.pages import commit_with_pages
from cotext.corpora.recipe import Completion
from cotext.release.derive import deriving
from cotext.release.reader import Release


def complete_again(release: Release, seed: int, output: Path) -> Release:
    """Building again with another seed would move the splits too."""

    config, langs = "en-ru", ("en", "ru")
    strategies: tuple[Completion, ...] = ("random", "partial-copy")
    seed += release.manifest.recipe["seed"]  # never the one that the release was built with

    def completed(strategy: Completion, pool: Pool) -> Iterator[pa.RecordBatch]:
        first = 0
        for batch in release.batches(config, "train"):
            yield complete(batch, first, strategy, pool, seed)
            first += len(batch)

    with deriving(release.folder, output) as child, scratch_folder() as folder:
        pool = Pool(release.batches(config, "train", ["id", "translation"]), langs, folder)
        for strategy in strategies:
            child.write_like(config, f"{config}-{strategy}", "train", completed(strategy, pool))
        return commit_with_pages(child.writer, child.finish("completion", seed=seed))
