"""Makes the runs and derived releases that tables ask for, once, and keeps them in a folder."""

import shutil
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import pyarrow.compute as pc

from cotext.baselines.data import fitting_config
from cotext.baselines.experiment import MAIN_RELEASE, DataSource, Experiment
from cotext.baselines.runs import Run
from cotext.baselines.training.loop import train_run
from cotext.cache import file_digest, key_of
from cotext.errors import CotextError
from cotext.examples import TAG_COLUMNS
from cotext.files import LOCK, locking
from cotext.release.reader import Release, open_release
from cotext.reproduction.plan import Derived, Plan, RunId
from cotext.reproduction.report import NOT_RUN, Trained, Unavailable

_NEEDED_TO_RETRIEVE = {
    "general-domain text": pc.field("domain") == "G",
    "Medline title": (pc.field("corpus") == "MED") & (pc.field("section") == "H1"),
}


@dataclass(slots=True)
class RunStore:
    plan: Plan
    scale: str
    release: Release
    folder: Path
    device: str = "auto"
    overrides: Mapping[str, Any] = field(default_factory=dict)
    systems: Collection[str] = ()  # these and the next two narrow the tables; empty is all
    directions: Collection[str] = ()
    test_sets: Collection[str] = ()
    _runs: dict[RunId, Run] = field(default_factory=dict, init=False)
    _releases: dict[Path, Release] = field(default_factory=dict, init=False)
    # The runs of the table in hand, with what each does without.
    _used: dict[RunId, list[str]] = field(default_factory=dict, init=False)

    def run(self, run_id: RunId) -> Run:
        """Finished. What it needs is made too, whether or not that was asked for."""
        for name, chosen in ((run_id.system, self.systems), (run_id.direction, self.directions)):
            if chosen and name not in chosen:
                raise Unavailable(NOT_RUN)
        return self._trained(run_id)

    def require_split(self, config: str, split: str) -> None:
        configs = self.release.manifest.configs
        if config not in configs or split not in configs[config].splits:
            raise Unavailable(f"the release has no {config} {split}")

    def pop_used_runs(self) -> tuple[dict[str, Trained], list[str]]:
        """The runs that were used since the last call, and notes on what they did without."""
        runs = {run_id.name: _summary(self._runs[run_id]) for run_id in self._used}
        notes = sorted({note for lacks in self._used.values() for note in lacks})
        self._used = {}
        return runs, notes

    def _trained(self, run_id: RunId) -> Run:
        if run_id in self._used:
            return self._runs[run_id]
        experiment, releases, lacks = self._with_data(run_id)
        name = self.plan.systems[run_id.system].parent
        parent = self._trained(replace(run_id, system=name)) if name else None
        if run_id not in self._runs:
            print(f"run {run_id.name}", file=sys.stderr)
            folder = self.folder / "runs" / run_id.name
            self._runs[run_id] = train_run(experiment, releases, folder, parent, self.device)
        self._used[run_id] = lacks
        return self._runs[run_id]

    def _with_data(self, run_id: RunId) -> tuple[Experiment, dict[str, Release], list[str]]:
        experiment = self.plan.experiment(run_id, self.scale, self.overrides)
        releases, lacks = {MAIN_RELEASE: self.release}, []
        sources: list[DataSource] = []
        for source in experiment.sources:
            if source.release == MAIN_RELEASE:
                fitting = fitting_config(self.release, (run_id.source, run_id.target))
                self.require_split(source.config or fitting, source.split)
            else:
                try:
                    releases[source.release] = self._derived(source.release, run_id)
                except Unavailable as reason:
                    if not self.plan.releases[source.release].optional:
                        raise
                    lacks.append(
                        f"{run_id.direction} is trained without {source.config}: {reason}."
                    )
                    continue
            sources.append(source)
        validation = experiment.validation
        has_sets = validation.contrastive in self.release.manifest.configs
        if not has_sets or run_id.direction != self.plan.directions[0]:
            validation = msgspec.structs.replace(validation, contrastive=None)
        changes = {"sources": tuple(sources), "validation": validation}
        return msgspec.structs.replace(experiment, **changes), releases, lacks

    def _derived(self, name: str, run_id: RunId) -> Release:
        if not (derived := self.plan.releases.get(name)):
            raise CotextError(f"no release {name} is derived, only {', '.join(self.plan.releases)}")
        if derived.step in ("backtranslation", "context"):
            self.require_split(f"{run_id.target}-monolingual", "train")
        elif derived.step == "retrieval":
            self._require_retrieval(run_id)
        run_ids = [RunId(system, run_id.direction) for system in derived.systems]
        run_ids += [
            RunId(system, f"{run_id.target}-{run_id.source}") for system in derived.reverse_systems
        ]
        runs = list(map(self._trained, run_ids))
        options = self.plan.scales[self.scale].generation.get(name, {})
        weights = [file_digest(run.weights_file) for run in runs]
        # The code is no part of this key: runs have trained on the release, and must outlive it.
        key = key_of(derived, self.release.digest, weights, options)
        folder = self.folder / "releases" / f"{name}-{key[:12]}"
        if folder not in self._releases:
            if not (release := _kept_if_intact(folder)):
                print(f"release {name}", file=sys.stderr)
                release = self._derive(derived, runs, folder, options)
            self._releases[folder] = release
        return self._releases[folder]

    def _derive(
        self, derived: Derived, runs: Sequence[Run], output: Path, options: Mapping[str, Any]
    ) -> Release:
        # These need DuckDB, which a machine that only trains may lack.
        from cotext.derived.backtranslation import generate_backtranslation
        from cotext.derived.completion import complete_again
        from cotext.derived.contexts import generate_context
        from cotext.derived.retrieval import generate_retrieved

        if runs:
            precision = runs[0].experiment.training.precision
            options = {"device": self.device, "precision": precision, **options}
        match derived.step:
            case "backtranslation":
                return generate_backtranslation(self.release, runs[0], output=output, **options)
            case "context":
                return generate_context(self.release, runs, output=output, **options)
            case "retrieval":
                return generate_retrieved(self.release, output=output, config="en-fr")
            case "completion":
                return complete_again(self.release, derived.seed, output)

    def _require_retrieval(self, run_id: RunId) -> None:
        config = "-".join(sorted([run_id.source, run_id.target]))
        for what, condition in _NEEDED_TO_RETRIEVE.items():
            batches = self.release.batches(config, "train", TAG_COLUMNS)
            if not any(len(batch.filter(condition)) for batch in batches):
                raise Unavailable(f"the release has no {what}")


def _kept_if_intact(folder: Path) -> Release | None:
    """The derived release in `folder`. What is left of a damaged one is removed."""
    if release := _intact(folder):
        return release
    with locking(folder):
        if release := _intact(folder):  # another process has just finished it
            return release
        for left in set(folder.iterdir()) - {folder / LOCK}:
            if left.is_dir():
                shutil.rmtree(left)
            else:
                left.unlink()
    return None


def _intact(folder: Path) -> Release | None:
    try:
        release = open_release(folder)
    except CotextError:
        return None
    return None if any(release.damaged(release.manifest.shards)) else release


def _summary(run: Run) -> Trained:
    progress = run.progress()
    assert progress, "a finished run has a checkpoint"
    examples = run.record.examples
    return Trained(progress.update, progress.tokens, progress.best_update, examples, run.experiment)
