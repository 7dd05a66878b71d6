"""Parallel corpora that keep each sentence's context. Each command is also a function here."""

from contextlib import nullcontext
from importlib import import_module
from typing import Any

from cotext.errors import needing_extra

# The modules of `cotext.commands`, in the order of `--help`.
COMMANDS = (
    "build",
    "align",
    "verify",
    "dropped",
    "publish",
    "filter",
    "export",
    "headings",
    "train",
    "translate",
    "score",
    "generate",
    "reproduce",
    "tag",
    "marian",
    "cache",
)
_HOMES = {
    "AbstractsBuilder": "builders.hugging_face",
    "CotextError": "errors",
    "RecipeBuilder": "builders.hugging_face",
    "SubtitlesBuilder": "builders.hugging_face",
    "align": "normalizers.alignment.running_text",
    "build": "building",
    "cache_usage": "pruning",
    "dropped": "release.dropped",
    "export": "release.exports.export",
    "export_candidates": "baselines.contrastive_sets",
    "export_marian": "baselines.models.marian",
    "filter": "derived.filtering",
    "filter_licenses": "cards.licenses",
    "generate_backtranslation": "derived.backtranslation",
    "generate_context": "derived.contexts",
    "generate_retrieved": "derived.retrieval",
    "headings": "cards.unmapped_headings",
    "load_experiment": "baselines.experiment",
    "open_release": "release.reader",
    "open_run": "baselines.runs",
    "prune_cache": "pruning",
    "publish": "derived.publication",
    "reproduce": "reproduction.reproduce",
    "score_contrastive": "baselines.contrastive_sets",
    "score_tags": "baselines.scoring",
    "score_translation": "baselines.scoring",
    "tag": "derived.sections",
    "train": "baselines.training.train",
    "translate": "baselines.translating",
    "verify": "checks.verification",
}
# By module or folder, the extra to install if one of its libraries is missing.
_EXTRAS = dict.fromkeys(("baselines", "derived", "reproduction"), "baselines") | {
    "baselines.models.marian": "transformers"
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """Imports on first use, so that no one waits for libraries that they do not need."""
    if name not in _HOMES:
        raise AttributeError(f"module 'cotext' has no attribute {name!r}")
    home = _HOMES[name]
    extra = _EXTRAS.get(home) or _EXTRAS.get(home.partition(".")[0])
    with needing_extra(extra) if extra else nullcontext():
        return getattr(import_module(f"cotext.{home}"), name)


def __dir__() -> list[str]:
    return __all__
