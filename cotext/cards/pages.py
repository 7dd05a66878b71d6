"""The pages that complete a release."""

from cotext.cards.card import render_card
from cotext.release.manifest import CARD, Manifest
from cotext.release.reader import Release
from cotext.release.writer import ReleaseWriter


def commit_with_pages(writer: ReleaseWriter, manifest: Manifest) -> Release:
    staged = Release(writer.folder, manifest)
    return writer.commit(manifest, {CARD: render_card(staged)})
