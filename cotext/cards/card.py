"""The dataset card: YAML for `load_dataset` and the Hub, and Markdown for people."""

import re
from typing import Any, get_args

import yaml

from cotext.cards.redaction import WITHHELD
from cotext.cards.statistics import Statistics
from cotext.cards.templating import render
from cotext.documents import SectionTag
from cotext.release.manifest import Manifest
from cotext.release.reader import Release

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)|^[#+=-]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)]( |$))")
_HEADER = re.compile(r"---\n(.*?\n)---\n", re.DOTALL)
_ROWS = re.compile(r"^\| `([^`]+)` \| `([^`]+)` \| (\d[\d,]*) \|$", re.MULTILINE)
# The Hub refuses a card with an id that it does not list, and it lists only some CC versions.
_HUB_LICENSE = re.compile(
    r"cc-by(-sa|-nc|-nc-sa|-nc-nd)?-[34]\.0|cc-by(-nc|-nc-sa)?-2\.0|cc-by-2\.5|cc-by-nd-4\.0"
    r"|cc0-1\.0|mit|apache-2\.0|pddl|odc-by|unlicense"
)


def render_card(release: Release, statistics: Statistics, with_rows: bool = True) -> str:
    """Without rows, the card lists no shards, and tells how to rebuild them."""
    manifest = release.manifest
    metadata = _metadata(release, {license for _, license in statistics.licenses})
    if with_rows:
        metadata["configs"] = config_listing(manifest)
    else:
        metadata["viewer"] = False
    header = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)
    body = render(
        "card.md.jinja",
        {"finalize": _as_text},
        manifest=manifest,
        with_rows=with_rows,
        lists_splits=any(any(splits.values()) for splits in manifest.held_out.values()),
        withholds_names=WITHHELD in manifest.skipped_files.values(),
        kinds={config.kind for config in manifest.configs.values()},
        default=release.default_config,
        statistics=statistics,
        tags=get_args(SectionTag),
        sections={name: each.sections for name, each in statistics.pairs.items() if each.sections},
    )
    return f"---\n{header}---\n\n{body}"


def config_listing(manifest: Manifest) -> list[dict[str, Any]]:
    """What tells `load_dataset` the files of each split. The first config is the default."""
    return [
        {
            "config_name": name,
            **({"default": True} if number == 0 else {}),
            "data_files": [
                {"split": split, "path": [shard.path for shard in shards]}
                for split, shards in config.splits.items()
            ],
        }
        for number, (name, config) in enumerate(manifest.configs.items())
    ]


def read_card(card: str) -> tuple[object, dict[tuple[str, str], int]]:
    """A card's listing of configs, and the rows that its table gives each config and split."""
    parts = _HEADER.match(card)
    try:
        metadata = yaml.safe_load(parts[1]) if parts else None
    except yaml.YAMLError:
        metadata = None
    rows = {(name, split): int(n.replace(",", "")) for name, split, n in _ROWS.findall(card)}
    return metadata.get("configs") if isinstance(metadata, dict) else None, rows


def _metadata(release: Release, row_licenses: set[str | None]) -> dict[str, Any]:
    configs = release.manifest.configs
    only = next(iter(row_licenses)) if len(row_licenses) == 1 else None
    terms = (
        {"license": only}
        if only and _HUB_LICENSE.fullmatch(only)
        # No `license_link`: the Hub takes only a URL or a LICENSE file, and the terms are here.
        else {"license": "other", "license_name": "by-source"}
    )
    return {
        "pretty_name": release.manifest.recipe["name"],
        "language": sorted({lang for config in configs.values() for lang in config.langs}),
        **terms,
        "task_categories": ["translation"],
        "tags": ["cotext"],
    }


def _as_text(value: object) -> object:
    """Whatever a recipe or a file name holds, it stays text on one line."""
    if hasattr(value, "__html__"):  # marked `safe`: a name in code, where a backslash would show
        return value
    if isinstance(value, int):
        return f"{value:,}"
    escaped = _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))
    return _LIST_NUMBER.sub(r"\1\\", escaped)
