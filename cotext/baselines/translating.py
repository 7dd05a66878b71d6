"""Lines of text, or a split of a release, through a run's model."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any
from unicodedata import normalize

from msgspec.structs import replace

from cotext.baselines.data import Selection, fitting_config
from cotext.baselines.decoding.translator import Translation, decoding_precision
from cotext.baselines.experiment import changed_search
from cotext.baselines.leakage import require_unseen_split
from cotext.baselines.runs import Run, open_run
from cotext.errors import CotextError
from cotext.examples import Layout, Level, Protocol, Row
from cotext.release.reader import Location, open_release


def translate(
    run: str | Path | Run,
    lines: Iterable[str] | None = None,
    *,
    data: Location | None = None,
    config: str | None = None,
    split: str | None = None,
    protocol: Protocol = "sentences",
    tags: Mapping[Level, str] | Sequence[str] = (),
    prefix: int | None = None,
    device: str = "auto",
    precision: str | None = None,
    batch_tokens: int | None = None,
    allow_trained: bool = False,
    **search: Any,
) -> list[Translation]:
    """One result for each of `lines`, or for each row of a split of `data`.

    A model of windows takes a line's sentences separated by tabs. `tags` are in the order of the
    model's levels, or by level, and stand in for those of rows. `prefix` is how many target tags
    are forced: by default those given, as far as they follow on from the first. `search` changes
    the run's own settings: `beam`, `length_penalty`, `sample`, `temperature`, `top_k`, `seed`.
    A split that the run or an ancestor trained on is refused, unless `allow_trained`.
    """
    opened = open_run(run)
    settings, layout = (
        changed_search(opened.experiment.search, **search),
        opened.experiment.examples,
    )
    if not settings.sample and (search.get("temperature") or search.get("top_k")):
        raise CotextError("--temperature and --top-k go with --sample")
    given = _by_level(tags, layout)
    layout = replace(layout, fixed_tags=layout.fixed_tags | given)
    if prefix is None:
        prefix = len(list(takewhile(given.__contains__, layout.target_levels)))
    needed = layout.levels if layout.tags == "source" else layout.target_levels[:prefix]
    if unused := [level for level in given if level not in needed]:
        raise CotextError(f"the {unused[0]} tag would not be used: force it with a longer --prefix")

    if isinstance(lines, str) or (lines is None) == (data is None):
        raise CotextError("translate takes either a list of lines or a release")
    if data is None:
        if absent := [level for level in needed if level not in layout.fixed_tags]:
            raise CotextError(f"{opened.folder}: needs --tags for {', '.join(absent)}")
        rows = [_row(line, number, layout) for number, line in enumerate(lines or ())]
    else:
        release = open_release(data)
        if split is None:
            raise CotextError(f"{release.folder}: name the split to translate with --split")
        config = config or fitting_config(release, (layout.source, layout.target))
        selection = Selection(release, config, split, protocol)
        if not selection.kind.endswith("-monolingual"):
            selection.require_columns(["translation"])
        selection.require_language(layout.target if layout.form == "context" else layout.source)
        selection.require_tags(layout, needed)
        if not allow_trained:
            require_unseen_split(opened, selection)
        rows = list(selection.rows())

    translator = opened.translator(device, decoding_precision(precision, device), batch_tokens)
    results = iter(translator.translate_rows(filter(None, rows), settings, prefix, given))
    return [next(results) if row else Translation("", (), (), 0.0, False) for row in rows]


def _by_level(tags: Mapping[Level, str] | Sequence[str], layout: Layout) -> dict[Level, str]:
    levels = layout.tagged_levels
    given = dict(tags if isinstance(tags, Mapping) else zip(levels, tags, strict=False))
    if len(given) < len(tags) or set(given) - set(levels):
        takes = f"tags for {', '.join(levels)}" if levels else "no tags"
        raise CotextError(f"the model takes {takes}, and was given {', '.join(tags)}")
    return {level: name.strip("<>") for level, name in given.items()}


def _row(line: str, number: int, layout: Layout) -> Row:
    """Empty for a blank line."""
    line = normalize("NFC", line)
    parts = line.split("\t") if layout.form == "window" else [line]
    sentences = [" ".join(part.split()) for part in parts if part.strip()]
    return (
        {"id": str(number), "text": sentences[-1], "context": sentences[:-1]} if sentences else {}
    )
