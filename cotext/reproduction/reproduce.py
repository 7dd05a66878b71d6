"""`cotext.reproduce`: from the names of tables to their files."""

import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from cotext.errors import CotextError
from cotext.files import check_outputs
from cotext.release.reader import Location, Release, open_release
from cotext.reproduction.evaluator import Evaluator
from cotext.reproduction.plan import load_plan
from cotext.reproduction.report import Report
from cotext.reproduction.run_store import RunStore
from cotext.reproduction.tables import named_tables, table_files, write_table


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
    evaluators = {}
    for paper, plan in plans.items():
        _known("scale", scale, list(plan.scales))
        folder = Path(work or Path(output, "work"), f"{paper}-{scale}")
        store = RunStore(plan, scale, release, folder, device, overrides or {}, **narrowing)
        evaluators[paper] = Evaluator(store)
    Path(output).mkdir(parents=True, exist_ok=True)
    reports = []
    for paper, names in chosen.items():
        for name in names:
            print(f"table {paper}-{name}", file=sys.stderr)
            reports.append(write_table(evaluators[paper], paper, name, Path(output), force))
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
