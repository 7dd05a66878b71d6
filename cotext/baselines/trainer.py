"""The training loop: update, log, validate, save, and go on from the last save after a kill."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from math import isfinite
from pathlib import Path
from time import perf_counter

import torch

from cotext.baselines.data import select
from cotext.baselines.devices import Team, find_device, find_dtype, joined_team
from cotext.baselines.experiment import Experiment
from cotext.baselines.journal import Journal
from cotext.baselines.learner import Learner, learning_rate
from cotext.baselines.mixture import Mixture, Position
from cotext.baselines.model import Model
from cotext.baselines.preparation import claiming, inheriting, prepare_run, training_corpora
from cotext.baselines.runs import CHECKPOINT, Progress, Run, new_model, open_run
from cotext.baselines.translator import Translator
from cotext.baselines.validation import ValidationSets, validation_sets
from cotext.baselines.vocabulary import Vocabulary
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

    with joined_team(device) as team, ExitStack() as stack:
        if team.leads:
            stack.enter_context(claiming(folder))
            prepare_run(folder, experiment, releases, selections, validation.selections, parent)
        team.hear_leader()
        run = open_run(folder)
        saved = run.progress()
        if team.hear_leader(saved is not None and is_finished(experiment, saved)):
            return run

        vocabulary = run.vocabulary()
        corpora = training_corpora(experiment, selections, vocabulary)
        if team.leads:
            for selection, corpus in zip(selections, corpora, strict=True):
                dropped = "".join(f", {n:,} {why}" for why, n in corpus.tally.dropped.items())
                print(f"{selection}: {len(corpus):,} examples{dropped}", file=sys.stderr)
        model = _starting_model(run, vocabulary, parent, resumes=saved is not None).to(device)
        tags = len(experiment.examples.target_levels)
        learner = Learner(model, settings, experiment.seed, team, tags)
        if saved:
            learner.restore_optimiser(run.optimiser_state())
        weights = [source.weight for source in experiment.sources]
        mixture = Mixture(corpora, weights, settings.update_tokens, model.packs, experiment.seed)
        progress = saved or Progress()
        journal = stack.enter_context(Journal(run, progress)) if team.leads else None
        _Loop(run, learner, vocabulary, validation, progress, team, journal).run(mixture)
    return run


def is_finished(experiment: Experiment, progress: Progress) -> bool:
    patience = experiment.validation.patience
    is_stale = patience is not None and progress.validations_since_best >= patience
    return is_stale or progress.update >= experiment.training.updates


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
        learner: Learner,
        vocabulary: Vocabulary,
        validation: ValidationSets,
        progress: Progress,
        team: Team,
        journal: Journal | None,  # the leader's
    ) -> None:
        self._run, self._learner, self._vocabulary = run, learner, vocabulary
        self._validation, self._progress = validation, progress
        self._team, self._journal = team, journal

    def run(self, mixture: Mixture) -> None:
        experiment, progress = self._run.experiment, self._progress
        settings = experiment.training
        # A model that has learnt already is the one to beat.
        if not progress.update and (experiment.fine_tunes or experiment.model.pretrained):
            self._validate()
        updates = mixture.updates(Position(*progress.position))
        results, tokens, started = [], 0, perf_counter()
        while not is_finished(experiment, progress):
            update, progress.position = next(updates)
            progress.update += 1
            results.append(self._learner.learn(update, progress.update))
            tokens += update.tokens
            if self._journal:
                self._journal.bar.update()

            is_last = progress.update == settings.updates
            validates = is_last or progress.update % experiment.validation.every == 0
            saves = validates or progress.update % settings.checkpoint_every == 0
            if saves or progress.update % settings.log_every == 0:
                self._log(results, tokens, started)
                if validates:
                    self._validate()
                if saves:
                    self._save()
                results, tokens, started = [], 0, perf_counter()
        if not settings.updates:
            self._save()
        self._team.hear_leader()

    def _log(self, results: list[torch.Tensor], tokens: int, started: float) -> None:
        """The one place where the host waits for the device, and it comes before any save."""
        loss, norm = torch.stack(results).sum(0).tolist()
        progress, seconds = self._progress, perf_counter() - started
        self._require_finite(loss + norm)
        progress.tokens += tokens
        progress.seconds += seconds
        if self._journal:
            figures = {
                "loss": loss / tokens,
                "gradient_norm": norm / len(results),
                "learning_rate": learning_rate(self._run.experiment.training, progress.update),
                "tokens_per_second": tokens / seconds,
            }
            self._journal.write("train", figures)

    def _validate(self) -> None:
        experiment, progress, model = self._run.experiment, self._progress, self._learner.model
        is_better = True
        if self._journal and (self._validation.rows or self._validation.contrastive):
            translator = Translator(model, self._vocabulary, experiment, self._learner.dtype)
            figures = self._validation.figures(translator)
            self._require_finite(sum(figures.values()))
            self._journal.write("validation", figures)
            if self._validation.rows:
                by_loss = experiment.validation.choose_by == "loss"
                score = -figures["loss"] if by_loss else figures["bleu"]
                is_better = progress.best_score is None or score >= progress.best_score
                if is_better:
                    progress.best_update, progress.best_score = progress.update, score
                    self._run.save_best(model)
        is_better = self._team.hear_leader(is_better)
        progress.validations_since_best = 0 if is_better else progress.validations_since_best + 1

    def _save(self) -> None:
        if self._team.leads:
            model = self._learner.model
            self._require_finite(float(sum(weight.sum() for weight in model.weights().values())))
            self._run.save_checkpoint(model, self._learner.optimiser_state(), self._progress)

    def _require_finite(self, figure: float) -> None:
        if not isfinite(figure):
            saved = self._run.progress()
            kept = f"that of update {saved.update} is kept" if saved else "none was made yet"
            raise CotextError(
                f"{self._run.folder}: the loss is not finite by update {self._progress.update}; "
                f"of checkpoints, {kept}. Try a lower learning rate or a longer warm-up"
            )
