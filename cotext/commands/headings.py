"""`cotext headings`: the headings of a release that were not mapped, as overrides for a recipe."""

import click

import cotext


@click.command()
@click.argument("release")
def command(release: str) -> None:
    """List unmapped headings, as overrides for a recipe.

    Check the suggested tags, add the table to the recipe, and build again.

    Example: cotext headings release >> recipe.toml
    """
    from cotext.cards.unmapped_headings import as_toml

    unmapped = cotext.headings(release)
    click.echo(f"unmapped headings: {len(unmapped):,}", err=True)
    if unmapped:  # an empty table would break a recipe that has one
        click.echo(as_toml(unmapped))
