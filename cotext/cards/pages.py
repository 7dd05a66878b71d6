"""The pages that complete a release."""

from cotext.cards.card import render_card
from cotext.cards.report import render_report
from cotext.cards.statistics import measure
from cotext.release.manifest import CARD, REPORT, Manifest
from cotext.release.reader import Release
from cotext.release.writer import ReleaseWriter


def commit_with_pages(writer: ReleaseWriter, manifest: Manifest) -> Release:
    staged = Release(writer.folder, manifest)
    statistics = measure(staged)
    pages = {CARD: render_card(staged, statistics), REPORT: render_report(staged, statistics)}
    return writer.commit(manifest, pages)
