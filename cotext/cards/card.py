"""The dataset card: YAML for `load_dataset` and the Hub, and Markdown for people."""

import json
import re
import textwrap
from typing import Any, get_args

import yaml
from markupsafe import Markup

from cotext.cards.attribution import needs_credit
from cotext.cards.redaction import WITHHELD
from cotext.cards.row_groups import read_rows, row_groups
from cotext.cards.statistics import UNSPACED, Statistics
from cotext.cards.templating import render
from cotext.documents import SectionTag
from cotext.release.counts import counted_configs, current_counts
from cotext.release.manifest import Manifest
from cotext.release.reader import Release

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)|^[#+=-]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)]( |$))")
_HEADER = re.compile(r"---\n(.*?\n)---\n", re.DOTALL)
_ROWS = re.compile(r"^\| `([^`]+)` \| `([^`]+)` \| (\d[\d,]*) \|$", re.MULTILINE)
_SIZES = [f"{count}{unit}" for unit in "KMBT" for count in (1, 10, 100)]
# The Hub refuses a card with an id that it does not list, and it lists only some CC versions.
_HUB_LICENSE = re.compile(
    r"cc-by(-sa|-nc|-nc-sa|-nc-nd)?-[34]\.0|cc-by(-nc|-nc-sa)?-2\.0|cc-by-2\.5|cc-by-nd-4\.0"
    r"|cc0-1\.0|mit|apache-2\.0|pddl|odc-by|unlicense"
)


def render_card(
    release: Release, statistics: Statistics, repository: str | None = None, with_rows: bool = True
) -> str:
    """Without rows, the card quotes and lists none, and tells how to rebuild them."""
    manifest = release.manifest
    metadata = _header(release, {license for _, license in statistics.licenses})
    if with_rows:
        metadata["configs"] = config_listing(manifest)
    else:
        metadata["viewer"] = False
    header = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)
    own_sections = manifest.recipe.get("card") or {}
    body = render(
        "card.md.jinja",
        _as_text,
        manifest=manifest,
        repository=repository,
        with_rows=with_rows,
        example=_example_row(release) if with_rows else None,
        counts=current_counts(manifest),
        needs_credit=any(needs_credit(license) for _, license in statistics.licenses),
        own_sections={heading: _as_paragraphs(text) for heading, text in own_sections.items()},
        lists_splits=any(any(splits.values()) for splits in manifest.held_out.values()),
        withholds_names=WITHHELD in manifest.skipped_files.values(),
        kinds={config.kind for config in manifest.configs.values()},
        default=release.default_config,
        statistics=statistics,
        unspaced=UNSPACED,
        tags=get_args(SectionTag),
        sections={name: each.sections for name, each in statistics.pairs.items() if each.sections},
    )
    return f"---\n{header}---\n\n{body}"


def _example_row(release: Release) -> Markup:
    """As JSON, where no line can begin with the backticks that would end its block."""
    group = row_groups(release, release.default_config)[0]
    columns = release.config(release.default_config).schema.names
    ((_, row),) = read_rows([group], group.rows[len(group.rows) // 2 :][:1], columns)
    row = {name: round(value, 4) if type(value) is float else value for name, value in row.items()}
    lines = (f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in row.items())
    return Markup("{\n" + ",\n".join(lines) + "\n}")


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
    table = card.partition("\n## Columns\n")[0]  # the maker's own sections come after it
    rows = {(name, split): int(n.replace(",", "")) for name, split, n in _ROWS.findall(table)}
    return metadata.get("configs") if isinstance(metadata, dict) else None, rows


def _header(release: Release, row_licenses: set[str | None]) -> dict[str, Any]:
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
        "size_categories": [_size_category(release.manifest)],
        "tags": ["cotext"],
    }


def _size_category(manifest: Manifest) -> str:
    """By the rows as built, since the other configs repeat them."""
    counted = counted_configs(manifest)
    rows = sum(count for (name, _), count in manifest.row_counts.items() if name in counted)
    above = len(str(rows)) - 3
    return "n<1K" if above < 1 else f"{_SIZES[above - 1]}<n<{_SIZES[above]}"


def _as_paragraphs(text: str) -> Markup:
    """A maker's own section keeps its paragraphs, lists and BibTeX entries. The rest is text."""
    blocks = []
    for paragraph in re.split(r"\n\s*\n", "\n".join(textwrap.dedent(text).strip().splitlines())):
        if re.match(r"@\w+\{", paragraph):
            fence = "```" + "`" * paragraph.count("`")
            blocks.append(f"{fence}bibtex\n{paragraph}\n{fence}")
        else:
            lead, *items = map(_as_text, re.split(r"(?m)^\s*[-*] +", paragraph))
            blocks += [str(lead), "\n".join(f"- {item}" for item in items)]
    return Markup("\n\n".join(filter(None, blocks)))


def _as_text(value: object) -> object:
    """Whatever a recipe or a file name holds, it stays text on one line."""
    if hasattr(value, "__html__"):  # marked `safe`: a name in code, where a backslash would show
        return value
    if isinstance(value, int):
        return f"{value:,}"
    escaped = _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))
    return _LIST_NUMBER.sub(r"\1\\", escaped)
