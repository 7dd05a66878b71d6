"""How good a model is, part of the way through its training."""

from collections.abc import Mapping
from dataclasses import dataclass

from cotext.baselines.data import (
    Selection,
    contrastive_items,
    fitting_config,
    matching_splits,
    named_release,
    require_direction,
)
from cotext.baselines.decoding.translator import Translator
from cotext.baselines.experiment import Experiment, changed_search
from cotext.baselines.inputs.tokenised import encode_examples
from cotext.baselines.metrics.contrastive import contrastive_accuracy
from cotext.baselines.metrics.translation import corpus_bleu, new_metric
from cotext.documents import ContrastiveItem
from cotext.errors import CotextError
from cotext.examples import Row, sentence_of
from cotext.release.reader import Release


@dataclass(frozen=True, slots=True)
class ValidationSets:
    selections: list[Selection]
    rows: list[Row]
    contrastive: dict[str, list[ContrastiveItem]]

    def figures(self, translator: Translator) -> dict[str, float]:
        figures = self._of_rows(translator) if self.rows else {}
        for name, items in self.contrastive.items():
            result = contrastive_accuracy(items, translator.contrastive_losses(items))
            figures[name] = result.accuracy
            figures |= {f"{name}/{far}": share for far, share in result.by_distance.items()}
        return figures

    def _of_rows(self, translator: Translator) -> dict[str, float]:
        layout, experiment = translator.layout, translator.experiment
        pairs = encode_examples(translator.vocabulary, [layout.example(row) for row in self.rows])
        longest = experiment.training.max_length  # on longer ones, the loss is mostly chance
        pairs = [pair for pair in pairs if max(map(len, pair)) <= longest] or pairs
        loss = sum(translator.pair_losses(pairs)) / sum(len(target) for _, target in pairs)
        if layout.form == "context":
            return {"loss": loss}
        search = changed_search(experiment.search, beam=experiment.validation.beam, sample=False)
        results = translator.translate_rows(self.rows, search, len(layout.target_levels))
        references = [sentence_of(row, layout.target) for row in self.rows]
        bleu = corpus_bleu([r.text for r in results], references, layout.target)
        return {"loss": loss, "bleu": bleu}


def validation_sets(experiment: Experiment, releases: Mapping[str, Release]) -> ValidationSets:
    settings, layout = experiment.validation, experiment.examples
    # The context generator inherits the setting, and has nothing to do with those sets.
    contrastive_config = settings.contrastive if layout.form != "context" else None
    if not settings.splits and not contrastive_config:
        return ValidationSets([], [], {})
    release = named_release(releases, settings.release)
    config = (
        settings.config
        or experiment.sources[0].config
        or fitting_config(release, (layout.source, layout.target))
    )
    try:
        splits = matching_splits(release, config, settings.splits) if settings.splits else []
    except CotextError as error:
        raise CotextError(f"{error}; to train without, set validation.splits=[]") from None
    selections = [Selection(release, config, split, layout.protocol) for split in splits]
    for selection in selections:
        selection.require_examples(layout)
    if selections and layout.form != "context":
        new_metric("bleu", layout.target)  # a missing tokeniser stops the run now, not hours later
    rows = [row for selection in selections for row in selection.rows()]
    count = min(settings.rows or len(rows), len(rows))
    rows = [rows[number * len(rows) // count] for number in range(count)]

    contrastive = {}
    if contrastive_config:
        try:
            for split in matching_splits(release, contrastive_config, ["validation*"]):
                name = split.removeprefix("validation.")
                contrastive[name] = contrastive_items(release, contrastive_config, split)
            require_direction(release, contrastive_config, layout)
        except CotextError as error:
            raise CotextError(f"{error}; to do without, set validation.contrastive=none") from None
    return ValidationSets(selections, rows, contrastive)
