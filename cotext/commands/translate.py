"""`cotext translate`: lines of text, or a split of a release, through a run's model."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import click

from cotext.commands.train import device_option
from cotext.errors import CotextError, needing_extra

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from cotext.baselines.decoding.translator import Translation
    from cotext.baselines.runs import Run
    from cotext.examples import Layout, Level, Protocol, Row
    from cotext.release.reader import Location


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
    with needing_extra("baselines"):
        from cotext.baselines.decoding.translator import Translation, decoding_precision
        from cotext.baselines.experiment import changed_search
        from cotext.baselines.runs import open_run
    from itertools import takewhile

    from msgspec.structs import replace

    from cotext.baselines.data import Selection, fitting_config
    from cotext.release.reader import open_release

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
            from cotext.baselines.leakage import require_unseen_split

            require_unseen_split(opened, selection)
        rows = list(selection.rows())

    translator = opened.translator(device, decoding_precision(precision, device), batch_tokens)
    results = iter(translator.translate_rows(filter(None, rows), settings, prefix, given))
    return [next(results) if row else Translation("", (), (), 0.0, False) for row in rows]


def _by_level(tags: Mapping[Level, str] | Sequence[str], layout: Layout) -> dict[Level, str]:
    from collections.abc import Mapping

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


allow_trained_option = click.option(
    "--allow-trained", is_flag=True, help="Go on even if the run trained on this text."
)


@click.command()
@click.argument("run", type=Path)
@click.option("--data", metavar="RELEASE", help="Translate a split of it, not standard input.")
@click.option("--config", help="[default: the release's first in the run's languages]")
@click.option("--split")
@click.option("--protocol", type=click.Choice(["sentences", "paper"]), default="sentences")
@allow_trained_option
@click.option("--tags", default="", help="Such as M,MED,RES, or section=ABS.")
@click.option("--prefix", type=click.IntRange(0, 3), help="How many target tags to force.")
@click.option("--keep-tags", is_flag=True, help="Print the target's tags before its text.")
@click.option("--beam", type=int, help="[default: the experiment's]")
@click.option("--length-penalty", type=float)
@click.option("--sample/--no-sample", default=None)
@click.option("--temperature", type=float)
@click.option("--top-k", type=int)
@click.option("--seed", type=int)
@device_option
@click.option(
    "--precision",
    type=click.Choice(["fp32", "bf16", "auto"]),
    help="[default: fp32 on the CPU, bf16 on a GPU]",
)
@click.option("--batch-tokens", type=click.IntRange(1), help="Lower it if memory runs out.")
def command(run: Path, tags: str, keep_tags: bool, **arguments: Any) -> None:
    """Translate standard input, or a split of a release, a line for a line."""
    with needing_extra("baselines"):
        from cotext.baselines.runs import open_run
    from cotext.baselines.metrics.system_output import read_lines
    from cotext.examples import Tag, render

    opened = open_run(run)
    if arguments["data"] is None and (arguments["split"] or arguments["config"]):
        raise CotextError("--split and --config need --data RELEASE")
    names = tags.replace(",", " ").split()
    by_level: Any = dict(name.partition("=")[::2] for name in names) if "=" in tags else names
    lines = read_lines("-") if arguments["data"] is None else None
    results = translate(opened, lines, tags=by_level, **arguments)
    writes_context = opened.experiment.examples.form == "context"
    for result in results:
        text = "\t".join(result.sentences) if writes_context else result.text
        line = render([*map(Tag, result.tags if keep_tags else ()), text])
        click.echo(line.encode())  # as bytes, which no locale can change
    if cut := sum(result.is_cut for result in results):
        print(f"{cut:,} of {len(results):,} lines reached the limit of length", file=sys.stderr)
