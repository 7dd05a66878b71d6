"""A release's configs as views in the out-of-core engine."""

from collections.abc import Iterator
from itertools import count

from cotext.builders.engine import Engine, literal, view_files
from cotext.release.counts import counted_configs
from cotext.release.reader import Release

_numbers = count()


class Views:
    def __init__(self, release: Release, engine: Engine) -> None:
        self.release, self.engine = release, engine
        self._queries: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        """SQL for the rows of a config, each with its `split`."""
        if name not in self._queries:
            config, selects = self.release.config(name), []
            for split in config.splits:
                view = f"shards_{next(_numbers)}"
                files = (file.absolute() for file in self.release.files(name, split))
                view_files(self.engine, view, files, config.schema)
                selects.append(f"SELECT *, {literal(split)} AS split FROM {view}")
            self._queries[name] = f"({' UNION ALL '.join(selects)})"
        return self._queries[name]

    def of_kind(self, *kinds: str) -> list[str]:
        configs = self.release.manifest.configs
        return [name for name, config in configs.items() if config.kind in kinds]

    def as_built(self, name: str, kind: str) -> str | None:
        """The config of `kind` whose rows `name` repeats, which may be `name` itself."""
        langs = self.release.config(name).langs
        counted = counted_configs(self.release.manifest)
        alike = (other for other in self.of_kind(kind) if other in counted)
        return next((other for other in alike if self.release.config(other).langs == langs), None)

    def problem(self, config: str, what: str, query: str) -> Iterator[str]:
        """One line if `query` finds any rows, with their number and the first `id`."""
        ((found, first),) = self.engine.sql(f"SELECT count(*), min(id) FROM ({query})").fetchall()
        if found:
            yield problem_line(config, what, found, first)


def problem_line(config: str, what: str, found: int, example: str | None) -> str:
    return f"{config}: {what}: {found:,}" + (f", such as {example!r}" if example else "")
