"""`report.html`: charts and excerpts in one page of HTML and CSS, with no script."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate
from math import ceil

from cotext.cards.excerpts import (
    completed_window,
    doubtful_documents,
    dropped_examples,
    random_documents,
    whole_article,
)
from cotext.cards.redaction import WITHHELD
from cotext.cards.statistics import SCORE_BINS, PairStatistics, Statistics
from cotext.cards.templating import render
from cotext.documents import SectionTag
from cotext.release.counts import counted_configs, current_counts
from cotext.release.reader import Release

_SECTION_NAMES: dict[SectionTag, str] = {
    "H1": "title",
    "INT": "introduction",
    "OBJ": "objective",
    "MaM": "methods",
    "RES": "results",
    "CON": "conclusion",
    "ABS": "no known heading",
    "US": "unstructured",
}
_ORIGINS = ("real", "random", "copy", "retrieved", "generated")
# For each stacked bar: its parts in order, each with a CSS class and a label.
_KEYS = {
    "section_keys": {tag: (tag, f"{tag} {name}") for tag, name in _SECTION_NAMES.items()},
    "size_keys": {n: (f"size-{n}", f"{n or 'no'} pair{'s' * (n != 1)}") for n in (3, 2, 1, 0)},
    "origin_keys": {origin: (origin, origin) for origin in _ORIGINS},
    "kept_keys": {"kept": ("kept", "kept"), "dropped": ("size-0", "dropped")},
}
_LENGTH_BINS = 20
_BEADS_SHOWN = 7
_HEADINGS_SHOWN = 24
_LONGEST_TEXT = 1000


@dataclass(frozen=True, slots=True)
class Histogram:
    bars: list[tuple[str, int]]
    start: str
    end: str
    median: int | None = None


def render_report(release: Release, statistics: Statistics, with_dropped: bool) -> str:
    configs = release.manifest.configs
    pairs = statistics.pairs.items()
    return render(
        "report.html.jinja",
        _shown,
        manifest=release.manifest,
        withholds_names=WITHHELD in release.manifest.skipped_files.values(),
        digest=release.digest,
        units=counted_configs(release.manifest),
        statistics=statistics,
        sections={name: _sections_by_source(each) for name, each in pairs},
        beads={name: _commonest(each.beads, _BEADS_SHOWN) for name, each in pairs},
        scores={name: _scores(each.scores) for name, each in pairs if each.scores},
        lengths={name: _lengths(each.lengths) for name, each in pairs},
        unmapped={name: each.unmapped.most_common(_HEADINGS_SHOWN) for name, each in pairs},
        doubtful={name: doubtful_documents(each, configs[name]) for name, each in pairs},
        sample={
            name: random_documents(each, configs[name], release.digest) for name, each in pairs
        },
        articles={name: whole_article(each, configs[name]) for name, each in pairs},
        counts=current_counts(release.manifest),
        dropped=dropped_examples(release) if with_dropped else {},
        windows={name: completed_window(release, name) for name in statistics.contexts},
        section_totals={name: _section_totals(each) for name, each in pairs},
        percent=_percent,
        clock=_clock,
        **_KEYS,
    )


def _sections_by_source(pairs: PairStatistics) -> dict[str, Counter[str]]:
    by_source: dict[str, Counter[str]] = {}
    for (source, tag), count in pairs.sections.items():
        by_source.setdefault(source, Counter())[tag] = count
    return by_source


def _section_totals(pairs: PairStatistics) -> Counter[str]:
    return sum(_sections_by_source(pairs).values(), Counter())


def _commonest(counts: Counter[str], most: int) -> list[tuple[str, int]]:
    shown = counts.most_common(most)
    rest = counts.total() - sum(count for _, count in shown)
    return shown + [("other", rest)] * bool(rest)


def _scores(counts: Counter[int]) -> Histogram:
    labels = (f"{n / SCORE_BINS:.2f} to {(n + 1) / SCORE_BINS:.2f}" for n in range(SCORE_BINS))
    return Histogram([(label, counts[n]) for n, label in enumerate(labels)], "0", "1")


def _lengths(by_language: Mapping[str, Counter[int]]) -> dict[str, Histogram]:
    """On one scale, which a few very long sentences do not stretch."""
    longest = max(_quantile(counts, 0.99) for counts in by_language.values())
    width = 5 * max(1, ceil(longest / _LENGTH_BINS / 5))
    last = width * (_LENGTH_BINS - 1)
    labels = [*(f"{n} to {n + width - 1}" for n in range(0, last, width)), f"{last} or more"]
    histograms = {}
    for lang, counts in by_language.items():
        binned: Counter[int] = Counter()
        for length, count in counts.items():
            binned[min(length, last) // width] += count
        bars = [(label, binned[n]) for n, label in enumerate(labels)]
        histograms[lang] = Histogram(bars, "0", f"{last}+", _quantile(counts, 0.5))
    return histograms


def _quantile(counts: Counter[int], share: float) -> int:
    values, enough = sorted(counts), share * counts.total()
    seen = accumulate(counts[value] for value in values)
    return next((value for value, n in zip(values, seen, strict=True) if n >= enough), 0)


def _percent(part: int, whole: int) -> str:
    """Never rounds a few to none, or nearly all to all."""
    if not 0 < part < whole:
        return "100%" if part else "0%"
    share = part / whole
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def _clock(milliseconds: int | None) -> str:
    return "" if milliseconds is None else str(timedelta(seconds=milliseconds // 1000))


def _shown(value: object) -> object:
    if isinstance(value, int):
        return f"{value:,}"
    if type(value) is str and len(value) > _LONGEST_TEXT:  # markup is a subclass, and stays whole
        return value[:_LONGEST_TEXT] + "…"
    return value
