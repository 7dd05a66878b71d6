"""All that comes before the first update: checks, the vocabulary, and the run's folder."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from cotext.baselines.data import Selection
from cotext.baselines.experiment import Experiment
from cotext.baselines.inputs.tokenised import TokenisedCorpus, sample_texts, tokenised
from cotext.baselines.inputs.vocabulary import ModelSide, Vocabulary, add_tags, learn_subwords
from cotext.baselines.runs import RECORD, VOCABULARY, Run, RunRecord, open_run, open_vocabulary
from cotext.baselines.training_sets import record_training_sets
from cotext.cache import sha256_of
from cotext.errors import CotextError, needing_extra
from cotext.files import LOCK, locking
from cotext.release.reader import Release

_STAGING = ".cotext-staging"
# These say how long or on what a run goes on, or how it is used, and leave its updates alone.
_MAY_CHANGE = {
    "training.updates",
    "training.batch_tokens",
    "training.compile",
    "training.log_every",
    "training.checkpoint_seconds",
    "training.checkpoint_every",
    "validation.patience",
    "search.beam",
}


def inheriting(experiment: Experiment, parent: Run | None) -> Experiment:
    """A fine-tuned run has the model and the vocabulary of its parent."""
    if parent is None:
        if experiment.fine_tunes:
            raise CotextError("the experiment fine-tunes: name the run to start from with --from")
        return experiment
    ours, theirs = experiment.examples, parent.experiment.examples
    if (ours.source, ours.target) != (theirs.source, theirs.target):
        direction = f"{theirs.source} to {theirs.target}, not {ours.source} to {ours.target}"
        raise CotextError(f"{parent.folder}: translates {direction}")
    inherited = {"model": parent.experiment.model, "vocabulary": parent.experiment.vocabulary}
    return replace(experiment, fine_tunes=True, **inherited)


@contextmanager
def claiming(folder: Path) -> Iterator[None]:
    """Refuses a folder that holds something else, or that another process is training in."""
    if folder.exists() and not (folder / RECORD).is_file():
        names = {file.name for file in folder.iterdir()} if folder.is_dir() else {folder.name}
        was_killed_early = LOCK in names and all(n[0] == "." or n == VOCABULARY for n in names)
        if names and not was_killed_early:
            raise CotextError(f"{folder}: is neither a run nor an empty folder")
    with locking(folder, "training in"):
        try:
            yield
        finally:
            shutil.rmtree(folder / _STAGING, ignore_errors=True)


def prepare_run(
    folder: Path,
    experiment: Experiment,
    releases: Mapping[str, Release],
    selections: Sequence[Selection],
    validation: Sequence[Selection],
    parent: Run | None,
) -> None:
    """Makes the run, or checks that the one in `folder` is the same."""
    digests = {name: release.digest for name, release in releases.items()}
    start = sha256_of(parent.weights_file) if parent else None
    if (folder / RECORD).is_file():
        old = open_run(folder).record
        record = replace(old, experiment=experiment, releases=digests, parent=start)
        changes = _differences(msgspec.to_builtins(old), msgspec.to_builtins(record))
        changes = [key.removeprefix("experiment.") for key in changes]
        # A cool-down is laid out from the last update.
        free = _MAY_CHANGE - {"training.updates"} if experiment.training.cooldown else _MAY_CHANGE
        if keys := ", ".join(key for key in changes if key not in free):
            raise CotextError(f"{folder}: holds a run that differs in {keys}; use another folder")
    else:
        staging = folder / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        _write_vocabulary(staging, experiment, selections, parent)
        add_tags(staging, _tag_names(experiment, [*selections, *validation]))
        corpora = training_corpora(experiment, selections, open_vocabulary(staging, experiment))
        record = RunRecord(
            cotext_version=version("cotext"),
            experiment=experiment,
            releases=digests,
            parent=start,
            examples=[corpus.tally for corpus in corpora],
        )
        shutil.rmtree(folder / VOCABULARY, ignore_errors=True)
        staging.rename(folder / VOCABULARY)
    run = Run(folder, record)
    run.save_record()
    record_training_sets(run, releases, parent)


def training_corpora(
    experiment: Experiment, selections: Sequence[Selection], vocabulary: Vocabulary
) -> list[TokenisedCorpus]:
    layout, max_length = experiment.examples, experiment.training.max_length
    return [tokenised(selection, layout, vocabulary, max_length) for selection in selections]


def _write_vocabulary(
    folder: Path, experiment: Experiment, selections: Sequence[Selection], parent: Run | None
) -> None:
    if parent:
        shutil.copytree(parent.folder / VOCABULARY, folder)
        return
    folder.mkdir()
    layout, model = experiment.examples, experiment.model
    texts = _vocabulary_texts(experiment, selections)
    if model.pretrained:
        with needing_extra("transformers"):
            from cotext.baselines.inputs.pretrained_vocabulary import adopt_vocabulary
        adopt_vocabulary(folder, model.pretrained, model.prompt, layout, texts, model.languages)
    else:
        learn_subwords(folder, texts, experiment.vocabulary)


def _vocabulary_texts(
    experiment: Experiment, selections: Sequence[Selection]
) -> dict[ModelSide, list[str]]:
    settings = experiment.vocabulary
    if not settings.where:
        return sample_texts(selections, experiment.examples, settings.sentences)
    narrowed = [selection.narrowed(settings.where) for selection in selections]
    counts = [selection.count() for selection in narrowed]
    if not (kept := [each for each, count in zip(narrowed, counts, strict=True) if count]):
        raise CotextError("vocabulary.where matches no row of the sources")
    # The sample is spaced by the size of whole splits, of which only some rows are taken here.
    sentences = settings.sentences * sum(selection.size for selection in kept) // sum(counts)
    return sample_texts(kept, experiment.examples, sentences)


def _tag_names(experiment: Experiment, selections: Sequence[Selection]) -> dict[str, set[str]]:
    layout = experiment.examples
    names: dict[str, set[str]] = {}
    for level in layout.tagged_levels:
        names[level] = {"ABS", "US"} if level == "section" else set()  # the generic ones
        names[level].update([layout.fixed_tags[level]] if level in layout.fixed_tags else [])
        names[level].update(*(selection.tag_names(level) for selection in selections))
    return names


def _differences(old: Any, new: Any, path: str = "") -> list[str]:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [path[1:]] if old != new else []
    keys = dict.fromkeys([*old, *new])
    return [found for k in keys for found in _differences(old.get(k), new.get(k), f"{path}.{k}")]
