"""A paper as data: its systems at each scale, and the figures that it prints."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from cotext.baselines.experiment import Experiment, Source, load_experiment, parse_overrides

_FOLDER = Path(__file__).parent

Figures = Mapping[frozenset[str], float | str]  # by the words of a row and a column


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Size(_Table, frozen=True):
    experiment: str = ""  # laid over the system's
    settings: tuple[str, ...] = ()


class Scale(_Table, frozen=True):
    description: str
    models: dict[str, Size]  # by a system's `model`, with or without a direction; else `base`
    settings: tuple[str, ...] = ()
    directions: dict[str, tuple[str, ...]] = {}  # more settings, by direction
    larger: dict[str, tuple[str, ...]] = {}  # by direction, settings for the best system
    generation: dict[str, dict[str, int]] = {}  # by derived release, options of `cotext generate`


class System(_Table, frozen=True):
    label: str
    experiment: str
    model: str = "base"
    sources: tuple[Source, ...] = ()  # else the plan's, or the experiment's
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
class Job:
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
    sources: tuple[Source, ...] = ()
    settings: tuple[str, ...] = ()
    spacy_pipeline: str | None = None  # an English one, for parts of speech

    def label(self, word: str) -> str:
        return self.systems[word].label if word in self.systems else self.labels.get(word, word)

    def experiment(self, job: Job, scale_name: str, overrides: Mapping[str, Any]) -> Experiment:
        system, scale = self.systems[job.system], self.scales[scale_name]
        roles = (f"{system.model} {job.direction}", system.model, f"base {job.direction}", "base")
        size = next(scale.models[role] for role in roles if role in scale.models)
        larger = scale.larger[job.direction] if job.is_larger else ()
        settings: dict[str, Any] = {"examples.source": job.source, "examples.target": job.target}
        if sources := system.sources or self.sources:
            settings["sources"] = [
                msgspec.to_builtins(source) | {"where": system.where} for source in sources
            ]
        # A system's own settings come last, as they are what tells it from the others.
        directed = scale.directions.get(job.direction, ())
        settings |= parse_overrides([*self.settings, *scale.settings, *directed, *size.settings])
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
