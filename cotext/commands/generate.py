"""`cotext generate`: more training rows for a release, from models or by retrieval."""

from __future__ import annotations

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cotext.commands.train import device_option
from cotext.errors import CotextError, needing_extra

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping, Sequence

    from cotext.baselines.runs import Run
    from cotext.builders.derived.chunks import Task
    from cotext.examples import Level
    from cotext.release.derive import Derivation
    from cotext.release.manifest import Tally
    from cotext.release.reader import Release

ATTEMPTS = 4


def generate_backtranslation(
    release: str | Path | Release,
    run: str | Path | Run,
    *,
    output: str | Path,
    limit: int | None = None,
    attempts: int = ATTEMPTS,
    shard: tuple[int, int] | None = None,
    tags: Mapping[Level, str] | None = None,
    device: str = "auto",
    precision: str = "fp32",
    batch_tokens: int | None = None,
    **search: Any,
) -> Release:
    """Adds the config `LANGS-backtranslated`, from the monolingual rows in `run`'s source language.

    `limit` is how many rows to translate, evenly spaced. `shard=(2, 4)` only leaves the second
    quarter of the work in the cache, and returns `release` as it is. `tags` stand in for the rows'
    own, for a model with tags on its source. `search` is as for `translate`.
    """
    with needing_extra("baselines"):
        from cotext.baselines.experiment import changed_search
        from cotext.baselines.generation import Writer, back_translate
        from cotext.baselines.runs import open_run
    from cotext.baselines.data import Selection, open_data
    from cotext.builders.derived.backtranslation import add_backtranslations
    from cotext.builders.derived.chunks import Task
    from cotext.cache import key_of
    from cotext.checks.leaks import held_out_keys

    _require_counts(limit=limit, attempts=attempts)
    parent, opened = open_data(release), open_run(run)
    settings = changed_search(opened.experiment.search, **search)
    writer = Writer(opened, settings, tags or {}, device, precision, batch_tokens)
    layout = writer.layout
    if layout.form == "context":
        raise CotextError(f"{opened.folder}: writes context, and does not translate")
    rows = Selection(parent, f"{layout.source}-monolingual", "train")
    writer.require_tags(rows)
    batches = partial(parent.batches, rows.config, rows.split)
    work, key = partial(back_translate, writer, attempts), key_of(writer.key, attempts)
    task = Task("back-translate", batches, rows.size, limit, work, key)
    if shard:
        return _do_share(parent, task, shard)
    # That films share a line is no leak.
    held = held_out_keys(parent) if rows.kind == "abstracts-monolingual" else set()
    direction = layout.source, layout.target
    return _derive(
        parent,
        output,
        "back-translation",
        lambda child: add_backtranslations(child, *direction, task.outcomes(), held),
        model=writer.settings,
        limit=limit,
        attempts=attempts,
    )


def generate_context(
    release: str | Path | Release,
    runs: Sequence[str | Path | Run],
    *,
    output: str | Path,
    limit: int | None = None,
    attempts: int = ATTEMPTS,
    shard: tuple[int, int] | None = None,
    device: str = "auto",
    precision: str = "fp32",
    batch_tokens: int | None = None,
    beam: int | None = None,
    **sampling: Any,
) -> Release:
    """Adds the config `LANGS-generated`: the subtitles, with their empty context filled.

    `runs` are a context generator and a model that translates from its language, in any order.
    `sampling` (`temperature`, `top_k`, `seed`) is for the first, and `beam` for the second. `limit`
    and `shard` are as for `generate_backtranslation`. A row that gets no context keeps its own.
    """
    with needing_extra("baselines"):
        from cotext.baselines.experiment import changed_search
        from cotext.baselines.generation import Writer, generate_contexts
    from cotext.baselines.data import open_data
    from cotext.builders.derived.chunks import Task
    from cotext.builders.derived.contexts import add_contexts, lacking_context
    from cotext.cache import key_of
    from cotext.corpora.links import CONTEXT_SIZE

    _require_counts(limit=limit, attempts=attempts)
    parent, (generator, translator) = open_data(release), _context_runs(runs)
    writer = partial(Writer, device=device, precision=precision, batch_tokens=batch_tokens)
    sampling = {"sample": True, **sampling}
    sampler = writer(generator, changed_search(generator.experiment.search, **sampling))
    reverse = writer(translator, changed_search(translator.experiment.search, beam=beam))
    direction = reverse.layout.source, reverse.layout.target
    config = "-".join(sorted(direction))
    if parent.config(config).kind != "subtitles":
        raise CotextError(f"{parent.folder}: {config} holds no subtitles")
    batches = partial(lacking_context, parent, config, direction[0])
    work = partial(generate_contexts, sampler, reverse, CONTEXT_SIZE, attempts)
    key = key_of(sampler.key, reverse.key, attempts)
    task = Task("generate context", batches, sum(map(len, batches())), limit, work, key)
    if shard:
        return _do_share(parent, task, shard)
    return _derive(
        parent,
        output,
        "context generation",
        lambda child: add_contexts(child, config, direction, task.outcomes()),
        generator=sampler.settings,
        model=reverse.settings,
        limit=limit,
        attempts=attempts,
    )


def generate_retrieved(
    release: str | Path | Release,
    *,
    output: str | Path,
    limit: int | None = None,
    matches: int = 2,
    titles: Collection[str] = ("MED",),
    among: Collection[str] = (),
    config: str | None = None,
) -> Release:
    """Adds the config `LANGS-retrieved`: the best `matches` for each training title, tagged `IR`.

    `titles` and `among` are corpus tags: whose titles are the queries, and what is searched in
    place of the general domain. `limit` is how many titles to use, evenly spaced.
    """
    from cotext.baselines.data import open_data
    from cotext.builders.derived.retrieved import Query, add_retrieved

    _require_counts(limit=limit, matches=matches)
    parent = open_data(release)
    name = config or parent.default_config
    described = parent.config(name)
    if described.kind != "abstracts":
        raise CotextError(f"{parent.folder}: {name} holds no pairs from abstracts")
    lang = "en" if "en" in described.langs else described.langs[0]
    settings: dict[str, Any] = {"titles": _listed(titles), "among": _listed(among)}
    query = Query(lang, matches=matches, limit=limit, **settings)
    return _derive(
        parent,
        output,
        "retrieval",
        lambda child: add_retrieved(child, name, query, os.cpu_count() or 1),
        matches=matches,
        limit=limit,
        **settings,
    )


def _listed(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else sorted(names)


def _require_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise CotextError(f"{name} must be 1 or more, not {count}")


def _context_runs(runs: Sequence[str | Path | Run]) -> tuple[Run, Run]:
    from cotext.baselines.runs import open_run

    opened = [open_run(run) for run in ([runs] if isinstance(runs, str | Path) else runs)]
    opened.sort(key=lambda run: run.experiment.examples.form != "context")
    layouts = [run.experiment.examples for run in opened]
    if [layout.form == "context" for layout in layouts] != [True, False]:
        raise CotextError("context takes two runs: a context generator, and a reverse model")
    if layouts[1].source != layouts[0].target or layouts[1].tagged_levels:
        wanted = f"translate from {layouts[0].target}, without tags"
        raise CotextError(f"{opened[1].folder}: the reverse model must {wanted}")
    return opened[0], opened[1]


def _do_share(parent: Release, task: Task, shard: tuple[int, int]) -> Release:
    number, shares = shard
    if not 1 <= number <= shares:
        raise CotextError(f"there is no shard {number} of {shares}: they count from 1")
    task.do_share(number - 1, shares)
    return parent


def _derive(
    parent: Release,
    output: str | Path,
    step: str,
    add: Callable[[Derivation], Tally],
    **settings: Any,
) -> Release:
    from cotext.cards.pages import commit_with_pages
    from cotext.release.derive import deriving

    with deriving(parent.folder, output) as child:
        if child.parent.digest != parent.digest:
            raise CotextError(f"{parent.folder}: has changed since it was opened")
        tally = add(child)
        release = commit_with_pages(child.writer, child.finish(step, **settings))
    dropped = "".join(f"; {reason}: {count:,}" for reason, count in tally.dropped.items())
    print(f"{step}: {tally.kept:,} of {tally.read:,} rows{dropped}", file=sys.stderr)
    return release


def _parse_shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d+)/(\d+)", text)):
        raise click.BadParameter("it is written like 2/4")
    return int(match[1]), int(match[2])


def _options(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


_release_options = _options(
    click.argument("release"),
    click.option("-o", "--output", required=True, type=Path, help="It may be RELEASE itself."),
    click.option("--limit", type=int, help="Work on this many rows, evenly spaced."),
)
_model_options = _options(
    click.option("--attempts", default=ATTEMPTS, show_default=True, help="For each row, at most."),
    click.option(
        "--shard",
        metavar="I/N",
        callback=_parse_shard,
        help="Only leave this share of the work in the cache. Run without it to write the release.",
    ),
    click.option("--beam", type=int, help="[default: the experiment's]"),
    click.option("--temperature", type=float),
    click.option("--top-k", type=int),
    click.option("--seed", type=int),
    device_option,
    click.option("--precision", type=click.Choice(["fp32", "bf16", "auto"]), default="fp32"),
    click.option("--batch-tokens", type=click.IntRange(1), help="Lower it if memory runs out."),
)


@click.group()
def command() -> None:
    """Derive a release with more training rows."""


@command.command()
@_release_options
@click.option("--run", required=True, type=Path, help="Translates from the monolingual language.")
@click.option("--tag", "tags", multiple=True, metavar="LEVEL=TAG", help="Such as corpus=MED.")
@click.option("--sample/--no-sample", default=None)
@_model_options
def backtranslation(tags: Sequence[str], **arguments: Any) -> None:
    """Translate monolingual abstracts or subtitle windows."""
    by_level: Any = dict(tag.partition("=")[::2] for tag in tags)
    generate_backtranslation(tags=by_level, **arguments)


@command.command()
@_release_options
@click.option(
    "--run",
    "runs",
    required=True,
    multiple=True,
    type=Path,
    help="Twice: a context generator, and a model that translates from its language.",
)
@_model_options
def context(**arguments: Any) -> None:
    """Sample the context that subtitles lack, and translate it."""
    generate_context(**arguments)


@command.command()
@_release_options
@click.option("--matches", default=2, show_default=True, help="For each title.")
@click.option("--titles", multiple=True, default=["MED"], show_default=True, metavar="CORPUS")
@click.option("--among", multiple=True, metavar="CORPUS", help="[default: the general domain]")
@click.option("--config", help="[default: the release's first]")
def retrieved(**arguments: Any) -> None:
    """Find the general-domain pairs that are most like Medline's titles."""
    generate_retrieved(**arguments)
