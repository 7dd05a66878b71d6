"""A paper as data: its systems at each scale, and the figures that it prints."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from cotext.baselines.experiment import (
    DataSource,
    Experiment,
    load_experiment,
    parse_overrides,
)

_FOLDER = Path(__file__).parent

Figures = Mapping[frozenset[str], float | str]  # by the words of a row and a column


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Size(_Table, frozen=True):
    experiment: str = ""  # laid over the system's
    settings: tuple[str, ...] = ()


class Sizes(_Table, frozen=True):
    settings: tuple[str, ...] = ()  # for every system
    models: dict[str, Size] = {}  # by a system's `model`; else `base`
    larger: tuple[str, ...] = ()  # settings for a larger copy of the best system


class Scale(Sizes, frozen=True, kw_only=True):
    description: str
    # A direction adds to the scale's `settings`, and replaces its `models` of the same name.
    directions: dict[str, Sizes] = {}
    generation: dict[str, dict[str, int]] = {}  # by derived release, options of `cotext generate`

    def sizes(self, direction: str) -> Sizes:
        own = self.directions.get(direction, Sizes())
        settings = *self.settings, *own.settings
        return Sizes(settings, self.models | own.models, own.larger or self.larger)


class System(_Table, frozen=True):
    label: str
    experiment: str
    model: str = "base"
    sources: tuple[DataSource, ...] = ()  # else the plan's, or the experiment's
    where: dict[str, tuple[str, ...]] = {}  # for every source
    settings: tuple[str, ...] = ()
    parent: str | None = None  # the system that it fine-tunes
    scales: tuple[str, ...] = ()  # else all


class Derived(_Table, frozen=True):
    """A release that is made from the one given."""

    step: Literal["backtranslation", "context", "retrieval", "completion"]
    systems: tuple[str, ...] = ()
    reverse_systems: tuple[str, ...] = ()
    seed: int = 0
    optional: bool = False  # systems do without it, where the data cannot give it


@dataclass(frozen=True, slots=True)
class RunId:
    """A system in one direction, which is one run."""

    system: str
    direction: str
    is_larger: bool = False

    @property
    def name(self) -> str:
        return f"{self.system}.{self.direction}" + ".larger" * self.is_larger

    @property
    def source(self) -> str:
        return self.direction.partition("-")[0]

    @property
    def target(self) -> str:
        return self.direction.partition("-")[2]


class Plan(_Table, frozen=True):
    paper: str
    directions: tuple[str, ...]
    scales: dict[str, Scale]
    systems: dict[str, System]
    releases: dict[str, Derived]
    labels: dict[str, str]
    sources: tuple[DataSource, ...] = ()
    settings: tuple[str, ...] = ()
    spacy_pipeline: str | None = None  # an English one, for parts of speech

    def label(self, word: str) -> str:
        return self.systems[word].label if word in self.systems else self.labels.get(word, word)

    def experiment(self, run_id: RunId, scale: str, overrides: Mapping[str, Any]) -> Experiment:
        system, sizes = self.systems[run_id.system], self.scales[scale].sizes(run_id.direction)
        size = sizes.models.get(system.model, sizes.models["base"])
        larger = sizes.larger if run_id.is_larger else ()
        settings: dict[str, Any] = {
            "examples.source": run_id.source,
            "examples.target": run_id.target,
        }
        if sources := system.sources or self.sources:
            settings["sources"] = [
                msgspec.to_builtins(source) | {"where": system.where} for source in sources
            ]
        # A system's own settings come last, as they are what tells it from the others.
        settings |= parse_overrides([*self.settings, *sizes.settings, *size.settings])
        settings |= overrides
        settings |= parse_overrides([*larger, *system.settings])
        layers = "+".join(filter(None, [system.experiment, size.experiment]))
        return load_experiment(layers, settings)


def load_plan(paper: str) -> Plan:
    return msgspec.toml.decode((_FOLDER / "plans" / f"{paper}.toml").read_bytes(), type=Plan)


def load_figures(paper: str) -> dict[str, Figures]:
    """By table."""
    tables = tomllib.loads((_FOLDER / "figures" / f"{paper}.toml").read_text("utf-8"))
    return {
        name: {
            frozenset(f"{row} {column}".split()): figure
            for block in blocks
            for row, figures in block["rows"].items()
            for column, figure in zip(block["columns"], figures, strict=True)
            if isinstance(figure, str) or not isnan(figure)
        }
        for name, blocks in tables.items()
    }
