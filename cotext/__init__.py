"""Parallel corpora that keep each sentence's context. Each command is also a function here."""

from importlib import import_module
from typing import Any

# Each module of `cotext.commands`, with the functions that it adds to this namespace.
COMMANDS = {
    "build": ["build"],
    "align": ["align"],
    "verify": ["verify"],
    "publish": ["publish"],
    "export": ["export"],
    "headings": ["headings"],
    "train": [],
    "translate": ["translate"],
    "score": ["score_translation", "score_tags", "score_contrastive", "export_candidates"],
    "generate": [],
    "reproduce": [],
    "tag": [],
    "marian": ["export_marian"],
}
_HOMES = {name: f"commands.{module}" for module, names in COMMANDS.items() for name in names} | {
    "CotextError": "errors",
    "generate_backtranslation": "derived.backtranslation",
    "generate_context": "derived.contexts",
    "generate_retrieved": "derived.retrieval",
    "tag": "derived.sections",
    "train": "baselines.training.train",
    "reproduce": "reproduction.reproduce",
    "load_experiment": "baselines.experiment",
    "open_run": "baselines.runs",
    "filter_licenses": "cards.licenses",
    "open_release": "release.reader",
    "AbstractsBuilder": "builders.hugging_face",
    "RecipeBuilder": "builders.hugging_face",
    "SubtitlesBuilder": "builders.hugging_face",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """Imports on first use, so that no one waits for libraries that they do not need."""
    if name not in _HOMES:
        raise AttributeError(f"module 'cotext' has no attribute {name!r}")
    return getattr(import_module(f"cotext.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
