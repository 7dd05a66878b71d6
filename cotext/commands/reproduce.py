"""`cotext reproduce`: a release to the papers' tables, with their figures beside ours."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cotext.commands.train import device_option
from cotext.errors import CotextError, needing_extra

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

    from cotext.release.reader import Location, Release
    from cotext.reproduction.report import Report


def reproduce(
    tables: str | Sequence[str],
    *,
    data: Location,
    output: str | Path,
    scale: str = "small",
    systems: Collection[str] = (),
    directions: Collection[str] = (),
    test_sets: Collection[str] = (),
    overrides: Mapping[str, Any] | None = None,
    work: str | Path | None = None,
    device: str = "auto",
    spacy_pipeline: str | None = None,
    force: bool = False,
) -> list[Report]:
    """Trains what is missing, decodes, scores, and writes each table's files into `output`.

    `tables` are like `subtitles-3`, or `biomed` for all of that paper's. `systems`, `directions`
    and `test_sets` narrow them. `overrides` change every experiment. Runs, derived releases and
    translations are kept in `work`, by default `output/work`, and are reused from there. Only with
    `force` is a file replaced that cotext did not write, or that has been edited since.
    `spacy_pipeline` is an English one, which gives `biomed-8` its parts of speech.
    """
    with needing_extra("baselines"):
        from cotext.reproduction.evaluator import Bench
        from cotext.reproduction.plan import load_plan
        from cotext.reproduction.run_store import Workshop
        from cotext.reproduction.tables import named_tables, table_files, write_table
    from msgspec.structs import replace

    from cotext.files import check_outputs
    from cotext.release.reader import open_release

    chosen = named_tables([tables] if isinstance(tables, str) else tables)
    for paper, names in chosen.items():
        for name in names:
            check_outputs(table_files(paper, name, Path(output)).values(), force)
    release = open_release(data)
    plans = {paper: replace(load_plan(paper), spacy_pipeline=spacy_pipeline) for paper in chosen}
    narrowing: dict[str, Any] = {
        "systems": _known("system", systems, [s for p in plans.values() for s in p.systems]),
        "directions": _known(
            "direction", directions, [d for p in plans.values() for d in p.directions]
        ),
        "test_sets": _known("test set", test_sets, _test_sets(release)),
    }
    benches = {}
    for paper, plan in plans.items():
        _known("scale", scale, list(plan.scales))
        folder = Path(work or Path(output, "work"), f"{paper}-{scale}")
        workshop = Workshop(plan, scale, release, folder, device, overrides or {}, **narrowing)
        benches[paper] = Bench(workshop)
    Path(output).mkdir(parents=True, exist_ok=True)
    reports = []
    for paper, names in chosen.items():
        for name in names:
            print(f"table {paper}-{name}", file=sys.stderr)
            reports.append(write_table(benches[paper], paper, name, Path(output), force))
    return reports


def _known(what: str, given: Collection[str], known: Sequence[str]) -> list[str]:
    names = given.split(",") if isinstance(given, str) else list(given)
    if unknown := [name for name in names if name not in known]:
        raise CotextError(f"there is no {what} {unknown[0]!r}, only {', '.join(known)}")
    return names


def _test_sets(release: Release) -> list[str]:
    configs = [each for each in release.manifest.configs.values() if each.kind == "abstracts"]
    splits = {split for config in configs for split in config.splits if split.startswith("test")}
    return sorted(split.removeprefix("test.") for split in splits)


def _listed(_: click.Context, __: click.Parameter, values: Sequence[str]) -> list[str]:
    return [name for value in values for name in value.replace(",", " ").split()]


_narrowing = partial(click.option, multiple=True, callback=_listed, metavar="A,B")


@click.command()
@click.argument("tables", nargs=-1, required=True, metavar="TABLE...")
@click.option("--data", required=True, metavar="RELEASE", help="A folder, or hf:ORG/NAME.")
@click.option("-o", "--output", required=True, type=Path, metavar="DIR")
@click.option(
    "--scale",
    type=click.Choice(["tiny", "small", "medium", "paper"]),
    default="small",
    show_default=True,
)
@_narrowing("--systems", help="Only these, such as baseline,partial-copy.")
@_narrowing("--directions", help="Only these, such as en-fr.")
@_narrowing("--test-sets", help="Only these biomedical ones, such as medline20.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="For every run.")
@click.option("--work", type=Path, metavar="DIR", help="Where runs are kept.  [default: DIR/work]")
@click.option("--spacy-pipeline", metavar="NAME", help="For the parts of speech of biomed-8.")
@click.option("--force", is_flag=True, help="Replace tables that cotext did not write.")
@device_option
def command(settings: Sequence[str], **arguments: Any) -> None:
    """Reproduce the papers' tables.

    TABLE is biomed or subtitles for all of that paper's, or one of:

    \b
    biomed-3, -5, -6, -7, -8, -9, -a10, -a11, -b12, -c13, -ablation, -best
    subtitles-2, -3, -4, -5, -6, -7, -ru-en, -figure-1
    """
    from cotext.baselines.experiment import parse_overrides

    for report in reproduce(overrides=parse_overrides(settings), **arguments):
        click.echo(arguments["output"] / f"{report.name}.md")
