"""The pages that complete a release."""

from cotext.cards.card import render_card
from cotext.cards.report import render_report
from cotext.cards.statistics import measure
from cotext.release.manifest import CARD, REPORT, Manifest
from cotext.release.reader import Release
from cotext.release.writer import ReleaseWriter


def commit_with_pages(writer: ReleaseWriter, manifest: Manifest) -> Release:
    return writer.commit(manifest, render_pages(Release(writer.folder, manifest)))


def render_pages(release: Release, repository: str | None = None) -> dict[str, str]:
    """Pages for a `repository` on the Hub load the dataset by name, and quote no dropped row."""
    statistics = measure(release)
    return {
        CARD: render_card(release, statistics, repository),
        REPORT: render_report(release, statistics, with_dropped=repository is None),
    }
