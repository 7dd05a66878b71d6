"""Contrastive sets, from a JSON file or a release: scoring on them, and exporting candidates."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from cotext.baselines import data
from cotext.baselines.metrics.contrastive import ContrastiveScore, contrastive_accuracy
from cotext.baselines.metrics.system_output import read_losses
from cotext.corpora.readers.subtitles.contrastive import read_items
from cotext.documents import ContrastiveItem
from cotext.errors import CotextError, needing_extra
from cotext.examples import Layout
from cotext.files import writing_outputs
from cotext.normalizers.windows import join_window
from cotext.release.reader import Location, open_release

if TYPE_CHECKING:
    from cotext.baselines.runs import Run


def score_contrastive(
    items: Location,
    *,
    scores: str | Path | None = None,
    run: str | Path | Run | None = None,
    config: str | None = None,
    split: str = "test*",
    device: str = "auto",
    higher_is_better: bool = False,
    allow_trained: bool = False,
) -> dict[str, ContrastiveScore]:
    """Accuracy on a JSON file or a release's sets, of a run or of a file with a loss a line.

    With `higher_is_better`, the file holds log-probabilities or the like. A set that the run or
    an ancestor trained on is refused, unless `allow_trained`.
    """
    if (scores is None) == (run is None):
        raise CotextError("give either --scores or --run")
    if higher_is_better and scores is None:
        raise CotextError("--higher-is-better goes with --scores")
    if scores is not None:
        name, chosen = _only(_contrastive_sets(items, config, split))
        losses = read_losses(scores, sum(len(item.candidates) for item in chosen))
        return {name: contrastive_accuracy(chosen, losses, higher_is_better)}
    with needing_extra("baselines"):
        from cotext.baselines.leakage import require_unseen_items
        from cotext.baselines.runs import open_run
    opened, release = open_run(run or ""), None if _is_file(items) else open_release(items)
    sets = _contrastive_sets(release or items, config, split, opened.experiment.examples)
    if not allow_trained:
        for name, chosen in sets.items():
            require_unseen_items(opened, name, chosen, release)
    translator = opened.translator(device, "fp32")  # candidates differ by little
    return {
        name: contrastive_accuracy(chosen, translator.contrastive_losses(chosen))
        for name, chosen in sets.items()
    }


def export_candidates(
    items: Location,
    *,
    output: str | Path,
    config: str | None = None,
    split: str = "test*",
    force: bool = False,
) -> list[Path]:
    """Writes `output.src` and `output.dst`, a line for each candidate, to be scored elsewhere."""
    _, chosen = _only(_contrastive_sets(items, config, split))
    pairs = [(item.source, candidate) for item in chosen for candidate in item.candidates]
    files = [Path(f"{output}.src"), Path(f"{output}.dst")]
    with writing_outputs(files, force) as streams:
        for side, stream in enumerate(streams):
            stream.write("".join(f"{join_window(pair[side])}\n" for pair in pairs).encode())
    return files


def _is_file(location: Location) -> TypeGuard[str | Path]:
    return isinstance(location, str | Path) and Path(location).is_file()


def _contrastive_sets(
    location: Location, config: str | None, split: str, layout: Layout | None = None
) -> dict[str, list[ContrastiveItem]]:
    if _is_file(location):
        return {Path(location).stem: read_items(Path(location))}
    release = open_release(location)
    configs = (
        name for name, found in release.manifest.configs.items() if found.kind == "contrastive"
    )
    if not (config := config or next(configs, None)):
        raise CotextError(f"{release.folder}: has no contrastive sets")
    splits = data.matching_splits(release, config, [split])
    sets = {name: data.contrastive_items(release, config, name) for name in splits}
    if layout:
        data.require_direction(release, config, layout)
    return sets


def _only(sets: dict[str, list[ContrastiveItem]]) -> tuple[str, list[ContrastiveItem]]:
    if len(sets) > 1:
        raise CotextError(f"a file is for one set: choose with --split from {', '.join(sets)}")
    return next(iter(sets.items()))
