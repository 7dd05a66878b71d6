"""A release of the rows that meet a condition."""

from pathlib import Path

from cotext.cards.pages import commit_with_pages
from cotext.release.derive import deriving
from cotext.release.filters.expression import Expression
from cotext.release.filters.rows import checked_expression, keep_where
from cotext.release.reader import Location, Release, open_release


def filter(release: Location, *, where: str, output: str | Path, held_out: bool = False) -> Release:
    """Derives a release of the rows that meet `where`, such as `year >= 2020 and score > 0.9`.

    A row goes if the condition is false or depends on a null. Dev and test sets stay whole,
    unless `held_out`.
    """
    Expression(where)  # before a download
    parent = open_release(release)
    checked_expression(where, parent.manifest.configs.values())
    with deriving(parent.folder, output) as child:
        return commit_with_pages(child.writer, keep_where(child, where, held_out))
