"""The files that stand for a release in a repository: all of it, or the means to rebuild it."""

from pathlib import Path
from typing import Any

import tomli_w

from cotext.cards.card import render_card
from cotext.cards.pages import render_pages
from cotext.cards.redaction import redacted, without_skipped_files
from cotext.cards.statistics import measure
from cotext.release.manifest import CARD, MANIFEST
from cotext.release.reader import Release

RECIPE = "recipe.toml"

Upload = dict[str, Path | bytes]


def whole_release(release: Release, repository: str, public: bool) -> Upload:
    """The shards that the manifest lists, and nothing else in the folder. The pages are new."""
    manifest = redacted(release) if public else release.manifest
    rendered = render_pages(Release(release.folder, manifest), repository)
    pages = {name: text.encode() for name, text in rendered.items()}
    shards = {shard.path: release.folder / shard.path for shard in manifest.shards}
    return {**shards, **pages, MANIFEST: manifest.with_pages(pages).to_json()}


def recipe_alone(release: Release, repository: str, public: bool) -> Upload:
    """No shard, and no report, which quotes the corpus. It names the inputs, for the rebuild."""
    if public:
        release = Release(release.folder, without_skipped_files(release.manifest))
    pages = {
        CARD: render_card(release, measure(release), repository, with_rows=False).encode(),
        RECIPE: tomli_w.dumps(_without_nulls(release.manifest.recipe)).encode(),
    }
    return {**pages, MANIFEST: release.manifest.with_pages(pages).to_json()}


def _without_nulls(value: Any) -> Any:
    """TOML has no null; a key that is left out means the same."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value
