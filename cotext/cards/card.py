"""The dataset card: YAML for `load_dataset` and the Hub, and Markdown for people."""

import re
from typing import Any, get_args

import jinja2
import yaml

from cotext.cards.statistics import count_by, licenses
from cotext.documents import SectionTag
from cotext.release.reader import Release

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)|^[#+=-]")
_HUB_LICENSE = re.compile(r"cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-[34]\.0|mit|apache-2\.0")


def render_card(release: Release) -> str:
    manifest = release.manifest
    by_source = licenses(release)
    header = yaml.safe_dump(
        _metadata(release, {license for each in by_source.values() for license in each}),
        sort_keys=False,
        allow_unicode=True,
    )
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cotext.cards"),
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    body = environment.get_template("card.md.jinja").render(
        manifest=manifest,
        kinds={config.kind for config in manifest.configs.values()},
        default=release.default_config,
        licenses={
            name: sorted(each or "not stated" for each in by_source[name]) for name in by_source
        },
        tags=get_args(SectionTag),
        sections={
            name: count_by(release, name, "source", "section")
            for name, config in manifest.configs.items()
            if config.kind == "abstracts"
        },
    )
    return f"---\n{header}---\n\n{body}"


def _metadata(release: Release, row_licenses: set[str | None]) -> dict[str, Any]:
    configs = release.manifest.configs
    only = next(iter(row_licenses)) if len(row_licenses) == 1 else None
    terms = (
        {"license": only}
        if only and _HUB_LICENSE.fullmatch(only)
        else {"license": "other", "license_name": "by-source", "license_link": "README.md"}
    )
    return {
        "pretty_name": release.manifest.recipe["name"],
        "language": sorted({lang for config in configs.values() for lang in config.langs}),
        **terms,
        "task_categories": ["translation"],
        "tags": ["cotext"],
        "configs": [
            {
                "config_name": name,
                **({"default": True} if name == release.default_config else {}),
                "data_files": [
                    {"split": split, "path": [shard.path for shard in shards]}
                    for split, shards in config.splits.items()
                ],
            }
            for name, config in configs.items()
        ],
    }


def _as_text(value: object) -> object:
    """Whatever a recipe or a file name holds, it stays text on one line."""
    if isinstance(value, int):
        return f"{value:,}"
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))
