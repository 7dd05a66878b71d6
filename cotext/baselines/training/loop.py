"""The training loop: update, log, validate, save, and go on from the last save after a kill."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from math import isfinite
from pathlib import Path
from time import perf_counter

import torch

from cotext.baselines.data import select
from cotext.baselines.decoding.translator import Translator
from cotext.baselines.devices import ProcessGroup, find_device, find_dtype, process_group
from cotext.baselines.experiment import Experiment
from cotext.baselines.inputs.mixture import Mixture, Position
from cotext.baselines.inputs.vocabulary import Vocabulary
from cotext.baselines.models.model import Model
from cotext.baselines.runs import CHECKPOINT, Progress, Run, new_model, open_run
from cotext.baselines.training.checkpoints import CheckpointWriter
from cotext.baselines.training.preparation import (
    claiming,
    inheriting,
    prepare_run,
    training_corpora,
)
from cotext.baselines.training.train_step import Trainer
from cotext.baselines.training.training_log import TrainingLog
from cotext.baselines.training.validation import ValidationSets, validation_sets
from cotext.errors import CotextError
from cotext.release.reader import Release


def train_run(
    experiment: Experiment,
    releases: Mapping[str, Release],
    folder: Path,
    parent: Run | None = None,
    device_name: str = "auto",
) -> Run:
    """Starts the run in `folder`, resumes it, or finds that it is finished."""
    experiment = inheriting(experiment, parent)
    settings, device = experiment.training, find_device(device_name)
    find_dtype(settings.precision, device)
    selections = [select(releases, source, experiment.examples) for source in experiment.sources]
    validation = validation_sets(experiment, releases)

    with process_group(device) as processes, ExitStack() as stack:
        if processes.is_main:
            stack.enter_context(claiming(folder))
            prepare_run(folder, experiment, releases, selections, validation.selections, parent)
        processes.broadcast()
        run = open_run(folder)
        saved = run.progress()
        if processes.broadcast(saved is not None and is_finished(experiment, saved)):
            return run

        vocabulary = run.vocabulary()
        corpora = training_corpora(experiment, selections, vocabulary)
        if processes.is_main:
            for selection, corpus in zip(selections, corpora, strict=True):
                dropped = "".join(f", {n:,} {why}" for why, n in corpus.tally.dropped.items())
                print(f"{selection}: {len(corpus):,} examples{dropped}", file=sys.stderr)
        model = _starting_model(run, vocabulary, parent, resumes=saved is not None).to(device)
        tags = len(experiment.examples.target_levels)
        progress = saved or Progress(schedule_start=_schedule_start(experiment, parent))
        trainer = Trainer(
            model, settings, experiment.seed, processes, tags, progress.schedule_start
        )
        if saved:
            trainer.restore_optimiser(run.optimiser_state())
        weights = [source.weight for source in experiment.sources]
        mixture = Mixture(corpora, weights, settings.update_tokens, model.packs, experiment.seed)
        log = stack.enter_context(TrainingLog(run, progress)) if processes.is_main else None
        writer = stack.enter_context(CheckpointWriter(run))
        _Loop(run, trainer, vocabulary, validation, progress, processes, log, writer).run(mixture)
    return run


def is_finished(experiment: Experiment, progress: Progress) -> bool:
    patience = experiment.validation.patience
    is_stale = patience is not None and progress.validations_since_best >= patience
    return is_stale or progress.update >= experiment.training.updates


def _schedule_start(experiment: Experiment, parent: Run | None) -> int:
    """The update of its schedule at which the parent had the weights that this run starts from."""
    if not (parent and experiment.training.continues_schedule):
        return 0
    if not (progress := parent.progress()):
        raise CotextError(f"{parent.folder}: has no {CHECKPOINT}, so its schedule cannot go on")
    update = progress.update if progress.best_update is None else progress.best_update
    return progress.schedule_start + update


def _starting_model(run: Run, vocabulary: Vocabulary, parent: Run | None, resumes: bool) -> Model:
    torch.manual_seed(run.experiment.seed)
    if resumes or parent:
        file = parent.weights_file if parent and not resumes else run.folder / CHECKPOINT
        return run.model(vocabulary, file)
    model = new_model(run.experiment, vocabulary, published_weights=True)
    if model.longest and run.experiment.training.max_length > model.longest:
        raise CotextError(f"training.max_length is over the model's {model.longest} positions")
    return model


class _Loop:
    def __init__(
        self,
        run: Run,
        trainer: Trainer,
        vocabulary: Vocabulary,
        validation: ValidationSets,
        progress: Progress,
        processes: ProcessGroup,
        log: TrainingLog | None,  # on rank 0
        writer: CheckpointWriter,
    ) -> None:
        self._run, self._trainer, self._vocabulary = run, trainer, vocabulary
        self._validation, self._progress = validation, progress
        self._processes, self._log, self._writer = processes, log, writer
        self._logged_at = perf_counter()

    def run(self, mixture: Mixture) -> None:
        experiment, progress = self._run.experiment, self._progress
        settings = experiment.training
        # A model that has learnt already is the one to beat.
        has_learnt = bool(experiment.fine_tunes or experiment.model.pretrained)
        is_best = has_learnt and not (progress.update or progress.log_lines) and self._validate()
        if is_best or not settings.updates:
            self._save(is_best)
        updates = mixture.updates(Position(*progress.position), self._processes)
        results, tokens = [], 0
        while not is_finished(experiment, progress):
            update, progress.position = next(updates)
            progress.update += 1
            results.append(self._trainer.train_step(update, progress.update))
            tokens += update.tokens
            if self._log:
                self._log.bar.update()

            is_last = progress.update == settings.updates
            validates = is_last or progress.update % experiment.validation.every == 0
            saves = progress.update % (settings.checkpoint_every or settings.updates) == 0
            # The clock is read only where the log has an entry anyway, so it leaves no trace there.
            if validates or saves or progress.update % settings.log_every == 0:
                self._log_training(results, tokens)
                results, tokens = [], 0
                is_best = validates and self._validate()
                if saves or is_best or is_finished(experiment, progress) or self._writer.is_due():
                    self._save(is_best)
        self._writer.wait()
        self._processes.broadcast()

    def _log_training(self, results: list[torch.Tensor], tokens: int) -> None:
        """The one place where the host waits for the device, and it comes before any save."""
        loss, norm = torch.stack(results).sum(0).tolist()
        # The clock never stops, so validation and saving count against the next entry's speed.
        started, self._logged_at = self._logged_at, perf_counter()
        progress, seconds = self._progress, self._logged_at - started
        self._require_finite(loss + norm)
        progress.tokens += tokens
        progress.seconds += seconds
        if self._log:
            figures = {
                "loss": loss / tokens,
                "gradient_norm": norm / len(results),
                "learning_rate": self._trainer.learning_rate(progress.update),
                "tokens_per_second": tokens / seconds,
            }
            self._log.write("train", figures)

    def _validate(self) -> bool:
        """Tells rank 0 whether these weights are the best so far."""
        experiment, progress, model = self._run.experiment, self._progress, self._trainer.model
        is_best = False
        if self._log and (self._validation.rows or self._validation.contrastive):
            translator = Translator(model, self._vocabulary, experiment, self._trainer.dtype)
            figures = self._validation.figures(translator)
            self._require_finite(sum(figures.values()))
            self._log.write("validation", figures)
            if self._validation.rows:
                by_loss = experiment.validation.choose_by == "loss"
                score = -figures["loss"] if by_loss else figures["bleu"]
                if is_best := progress.best_score is None or score >= progress.best_score:
                    progress.best_update, progress.best_score = progress.update, score
        is_stale = self._processes.broadcast(bool(self._validation.rows) and not is_best)
        progress.validations_since_best = progress.validations_since_best + 1 if is_stale else 0
        return is_best

    def _save(self, is_best: bool) -> None:
        if self._processes.is_main:
            weights = self._trainer.model.weights()
            self._require_finite(float(sum(weight.sum() for weight in weights.values())))
            self._writer.save(weights, self._trainer.optimiser_state(), self._progress, is_best)

    def _require_finite(self, figure: float) -> None:
        if not isfinite(figure):
            self._writer.wait()
            saved = self._run.progress()
            kept = f"that of update {saved.update} is kept" if saved else "none was made yet"
            raise CotextError(
                f"{self._run.folder}: the loss is not finite by update {self._progress.update}; "
                f"of checkpoints, {kept}. Try a lower learning rate or a longer warm-up"
            )
