"""`cotext cache`: the size of the cache, and pruning it."""

from collections import Counter

import click

import cotext


@click.command()
@click.option("--prune", is_flag=True, help="Remove what no running cotext uses.")
@click.option(
    "--older-than",
    type=click.FloatRange(min=0),
    metavar="DAYS",
    help="With --prune: remove only what has not been used for this long.",
)
@click.option("--downloads", is_flag=True, help="With --prune: remove downloads too.")
def command(prune: bool, older_than: float | None, downloads: bool) -> None:
    """Show the size of the cache, or prune it.

    No release or run depends on the cache. COTEXT_CACHE sets its folder.

    Example: cotext cache --prune --older-than 30
    """
    from tqdm import tqdm

    from cotext.cache import cache_folder

    def size(count: int) -> str:
        return tqdm.format_sizeof(count, "B") if count >= 1000 else f"{count}B"

    if prune:
        removed = cotext.prune_cache(older_than or 0, downloads)
        click.echo(f"removed {len(removed):,} entries, {size(sum(e.bytes for e in removed))}")
    elif downloads or older_than is not None:
        raise click.UsageError("--older-than and --downloads go with --prune")
    sizes: Counter[str] = Counter()
    for entry in cotext.cache_usage():
        sizes[entry.stage] += entry.bytes
    for name, count in [*sizes.most_common(), (f"in all, in {cache_folder()}", sizes.total())]:
        click.echo(f"{size(count):>8}  {name}")
