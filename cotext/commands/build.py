"""`cotext build`: raw files to a release."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cotext
from cotext.errors import CotextError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from cotext.release.reader import Release


@click.command()
@click.argument("recipe")
@click.argument("paths", nargs=-1, type=Path)
@click.option("-o", "--output", required=True, type=Path, help="The release's folder.")
@click.option(
    "--langs",
    metavar="en,fr",
    help="A pair of languages; of more, the first is paired with each other.",
)
@click.option("--dev", type=int, metavar="N", help="Hold out N documents as `validation`.")
@click.option("--test", type=int, metavar="N", help="Hold out N documents as `test`.")
@click.option("--test-from-year", type=int, metavar="YEAR", help="Take `test` from YEAR and later.")
@click.option("--seed", type=int, metavar="N", help="Decides splits and random contexts.")
@click.option(
    "--splits-from",
    type=Path,
    metavar="RELEASE",
    help="Keep the dev and test sets of this release or manifest.json.  [default: the output's]",
)
@click.option("--encoding", metavar="NAME", help="Of the input text files, if not UTF-8.")
@click.option("--strict", is_flag=True, help="Stop for any unreadable file, and list them all.")
@click.option("--download", is_flag=True, help="Download the sources that PATHS do not hold.")
@click.option("--workers", type=int, metavar="N", help="Local processes.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Of a Dask cluster to use instead.")
def command(**arguments: Any) -> None:
    """Build a release from raw files.

    RECIPE is a TOML file or a built-in name: abstracts, articles, subtitles, sample, biomed,
    pubmed, wmt22, opensubtitles, voita19 or scarce-context.
    PATHS are files, folders and archives.

    Example: cotext build abstracts pubmed/ --langs en,fr --dev 500 --test 500 -o release
    """
    before, sets = None, {}
    with suppress(CotextError):
        before = cotext.open_release(arguments["output"])
        sets = before.held_out_digests()
    release = cotext.build(**arguments)
    for line in (*_summary(release), *(_replaced(before, sets, release) if before else ())):
        click.echo(line, err=True)
    for name, config in release.manifest.configs.items():
        click.echo(f"{name}: " + ", ".join(f"{s} {config.rows(s):,}" for s in config.splits))


def _replaced(before: Release, sets: dict[tuple[str, str], str], after: Release) -> Iterator[str]:
    """What was in the folder, and may have been counted on."""
    old, new = before.manifest.configs, after.manifest.configs
    if gone := [name for name in old if name not in new]:
        yield f"replaced the release in {after.folder}, which also had {', '.join(gone)}"
    now = after.held_out_digests()
    changed = {key[1] for key in sets if key[0] in new and sets[key] != now.get(key)}
    if changed:
        yield f"{' and '.join(sorted(changed))} changed: earlier scores are not comparable"
    if same := {split for _, split in sets.keys() & now.keys()} - changed:
        yield f"{' and '.join(sorted(same))} stayed as in the release that this one replaces"


def _summary(release: Release) -> Iterator[str]:
    manifest = release.manifest
    skipped = list(manifest.skipped_files.items())
    yield from (f"skipped {name}: {reason}" for name, reason in skipped[:10])
    if skipped[10:]:
        yield f"skipped {len(skipped[10:]):,} more files, which manifest.json lists"
    for name in manifest.absent_sources:
        table = manifest.recipe_sources[name]
        if table["downloads"]:
            yield f"absent source {name}: --download fetches it"
        else:
            origin = f"get it from {table['homepage']}; " if table["homepage"] else ""
            place = f"put it under a PATH, named like {table['paths'][0]}"
            yield f"absent source {name}: {origin}{place}"
    for source, counts in manifest.sources.items():
        yield from (f"{source}: {note}: {n:,}" for note, n in counts.notes.items() if n)
        for unit, tally in counts.counts.items():
            reasons = ", ".join(f"{reason} {count:,}" for reason, count in tally.dropped.items())
            yield f"{source}: kept {tally.kept:,} of {tally.read:,} {unit}" + (
                f" (dropped: {reasons})" if reasons else ""
            )
