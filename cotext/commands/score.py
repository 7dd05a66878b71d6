"""`cotext score`: anyone's translations, tags or contrastive losses against a release."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

import click

from cotext.commands.train import device_option
from cotext.commands.translate import allow_trained_option
from cotext.errors import CotextError, needing_extra
from cotext.examples import SEPARATOR, TAG_COLUMNS, sentence_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from cotext.baselines.data import Selection
    from cotext.baselines.metrics.contrastive import ContrastiveScore
    from cotext.baselines.metrics.tags import TagReport
    from cotext.baselines.metrics.translation import Score
    from cotext.baselines.runs import Run
    from cotext.documents import ContrastiveItem
    from cotext.examples import Layout, Level, Protocol, Row
    from cotext.release.reader import Location

_METRICS = ("bleu", "chrf", "ter")
_LINES_TO_TELL_LANGUAGE = 2000


def score_translation(
    release: Location,
    *,
    split: str,
    hypotheses: str | Path | Sequence[str | Path],
    config: str | None = None,
    lang: str | None = None,
    protocol: Protocol = "sentences",
    by: Level | None = None,
    metrics: Sequence[str] = _METRICS,
    resamples: int = 1000,
) -> list[Score]:
    """Scores files with a line for each row. Those after the first are tested against it.

    `lang` is their language: by default, the one whose references they share most with.
    """
    with needing_extra("baselines"):
        from cotext.baselines.metrics.translation import translation_scores
    from cotext.normalizers.languages import language_code

    lang = lang and (language_code(lang) or lang)
    selection = _selection(release, config, split, protocol, [by] if by else [], lang)
    rows = list(selection.rows())
    files = [hypotheses] if isinstance(hypotheses, str | Path) else hypotheses
    if not files:
        raise CotextError("name at least one file of translations")
    outputs = {str(file): _read(file, selection, rows) for file in files}
    lang = lang or _language_of(outputs, rows, selection)
    selection.require_language(lang)
    print(f"against the {lang} side of {selection}", file=sys.stderr)
    references = [sentence_of(row, lang) for row in rows]
    systems = {name: list(map(_text, lines, references)) for name, lines in outputs.items()}
    groups = [row[by] for row in rows] if by else None
    return translation_scores(systems, references, lang, groups, metrics, resamples)


def score_tags(
    release: Location,
    *,
    split: str,
    hypotheses: str | Path,
    config: str | None = None,
    protocol: Protocol = "sentences",
    levels: Sequence[Level] = TAG_COLUMNS,
) -> dict[str, TagReport]:
    """Scores the tags that open each line of a file, which are those of `levels` in order."""
    from cotext.baselines.metrics.tags import NO_TAG, split_tags, tag_report

    selection = _selection(release, config, split, protocol, levels)
    rows = list(selection.rows())
    tags = [split_tags(line)[0] for line in _read(hypotheses, selection, rows)]
    if not any(tags):
        raise CotextError(f"{hypotheses}: no line opens with a tag; translate with --keep-tags")
    if all(len(found) != len(levels) for found in tags):
        raise CotextError(f"{hypotheses}: no line has {len(levels)} tags; name theirs in --levels")
    return {
        level: tag_report(
            [found[place] if place < len(found) else NO_TAG for found in tags],
            [row[level] for row in rows],
        )
        for place, level in enumerate(levels)
    }


def score_contrastive(
    items: Location,
    *,
    scores: str | Path | None = None,
    run: str | Path | Run | None = None,
    config: str | None = None,
    split: str = "test*",
    device: str = "auto",
    higher_is_better: bool = False,
    allow_trained: bool = False,
) -> dict[str, ContrastiveScore]:
    """Accuracy on a JSON file or a release's sets, of a run or of a file with a loss a line.

    With `higher_is_better`, the file holds log-probabilities or the like. A set that the run or
    an ancestor trained on is refused, unless `allow_trained`.
    """
    from cotext.baselines.metrics.contrastive import contrastive_accuracy
    from cotext.baselines.metrics.system_output import read_losses

    if (scores is None) == (run is None):
        raise CotextError("give either --scores or --run")
    if higher_is_better and scores is None:
        raise CotextError("--higher-is-better goes with --scores")
    if scores is not None:
        name, chosen = _only(_contrastive_sets(items, config, split))
        losses = read_losses(scores, sum(len(item.candidates) for item in chosen))
        return {name: contrastive_accuracy(chosen, losses, higher_is_better)}
    with needing_extra("baselines"):
        from cotext.baselines.leakage import require_unseen_items
        from cotext.baselines.runs import open_run
    from cotext.release.reader import open_release

    opened, release = open_run(run or ""), None if _is_file(items) else open_release(items)
    sets = _contrastive_sets(release or items, config, split, opened.experiment.examples)
    if not allow_trained:
        for name, chosen in sets.items():
            require_unseen_items(opened, name, chosen, release)
    translator = opened.translator(device, "fp32")  # candidates differ by little
    return {
        name: contrastive_accuracy(chosen, translator.contrastive_losses(chosen))
        for name, chosen in sets.items()
    }


def export_candidates(
    items: Location,
    *,
    output: str | Path,
    config: str | None = None,
    split: str = "test*",
    force: bool = False,
) -> list[Path]:
    """Writes `output.src` and `output.dst`, a line for each candidate, to be scored elsewhere."""
    from cotext.files import writing_outputs
    from cotext.normalizers.windows import join_window

    _, chosen = _only(_contrastive_sets(items, config, split))
    pairs = [(item.source, candidate) for item in chosen for candidate in item.candidates]
    files = [Path(f"{output}.src"), Path(f"{output}.dst")]
    with writing_outputs(files, force) as streams:
        for side, stream in enumerate(streams):
            stream.write("".join(f"{join_window(pair[side])}\n" for pair in pairs).encode())
    return files


def _selection(
    location: Location,
    config: str | None,
    split: str,
    protocol: Protocol,
    levels: Sequence[str],
    lang: str | None = None,
) -> Selection:
    from cotext.baselines.data import Selection, fitting_config
    from cotext.release.reader import open_release

    release = open_release(location)
    config = config or fitting_config(release, [lang] if lang else [], levels)
    selection = Selection(release, config, split, protocol)
    selection.require_columns(["translation", *levels])
    return selection


def _read(file: str | Path, selection: Selection, rows: Sequence[Row]) -> list[str]:
    from cotext.baselines.metrics.system_output import read_exactly

    if not rows:
        raise CotextError(f"{selection}: has no row under the protocol {selection.protocol}")
    of_what = f"rows of {selection.config} {selection.split}"
    if selection.kind == "abstracts":
        of_what += f" under --protocol {selection.protocol}"
    return read_exactly(file, len(rows), of_what)


def _text(line: str, reference: str) -> str:
    """Less its tags, and less the earlier sentences of a window."""
    from cotext.baselines.metrics.tags import split_tags

    text = split_tags(line, reference)[1]
    if str(SEPARATOR) in reference:
        return text
    sentences = [part.strip() for part in f" {text} ".split(f" {SEPARATOR} ")]
    return next(filter(None, reversed(sentences)), "")


def _language_of(
    outputs: Mapping[str, Sequence[str]], rows: Sequence[Row], selection: Selection
) -> str:
    """The one that the files agree on. A file that is too poor to tell has no say."""

    def trigrams(text: str) -> set[str]:
        return {text[start : start + 3] for start in range(len(text) - 2)}

    shared = {name: dict.fromkeys(selection.langs, 0) for name in outputs}
    for number in range(0, len(rows), 1 + len(rows) // _LINES_TO_TELL_LANGUAGE):
        first, second = (trigrams(sentence_of(rows[number], lang)) for lang in selection.langs)
        telling = dict(zip(selection.langs, (first - second, second - first), strict=True))
        for name, lines in outputs.items():
            written = trigrams(lines[number])
            for lang, own in telling.items():
                shared[name][lang] += len(own & written)
    clear = {
        lang: name
        for name, counts in shared.items()
        for lang, count in counts.items()
        if count > 2 * min(counts.values())
    }
    if len(clear) != 1:
        causes = "".join(f"{name} reads as {lang}; " for lang, name in clear.items())
        advice = f"name the translations' language: --lang {' or '.join(selection.langs)}"
        raise CotextError(f"{selection}: {causes}{advice}")
    return next(iter(clear))


def _is_file(location: Location) -> TypeGuard[str | Path]:
    return isinstance(location, str | Path) and Path(location).is_file()


def _contrastive_sets(
    location: Location, config: str | None, split: str, layout: Layout | None = None
) -> dict[str, list[ContrastiveItem]]:
    from cotext.baselines import data
    from cotext.release.reader import open_release

    if _is_file(location):
        from cotext.corpora.readers.subtitles.contrastive import read_items

        return {Path(location).stem: read_items(Path(location))}
    release = open_release(location)
    configs = (
        name for name, found in release.manifest.configs.items() if found.kind == "contrastive"
    )
    if not (config := config or next(configs, None)):
        raise CotextError(f"{release.folder}: has no contrastive sets")
    splits = data.matching_splits(release, config, [split])
    sets = {name: data.contrastive_items(release, config, name) for name in splits}
    if layout:
        data.require_direction(release, config, layout)
    return sets


def _only(sets: dict[str, list[ContrastiveItem]]) -> tuple[str, list[ContrastiveItem]]:
    if len(sets) > 1:
        raise CotextError(f"a file is for one set: choose with --split from {', '.join(sets)}")
    return next(iter(sets.items()))


def _print(results: object, as_json: bool, table: Iterable[Sequence[object]]) -> None:
    import msgspec

    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(results)))
        return
    rows = [list(map(str, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _optional(number: float | None, pattern: str) -> str:
    return "" if number is None else pattern.format(number)


def _once(_: click.Context, __: click.Parameter, files: Sequence[str]) -> str | None:
    """click would take the last, and say nothing."""
    if len(files) > 1:
        raise click.BadParameter("takes one; run the command for each system")
    return next(iter(files), None)


_one_file = partial(click.option, multiple=True, callback=_once, metavar="FILE")
_config = click.option("--config", help="[default: the release's first that fits]")
_protocol = click.option(
    "--protocol", type=click.Choice(["sentences", "paper"]), default="sentences"
)
_json = click.option("--json", "as_json", is_flag=True, help="Print every figure, as JSON.")


@click.group()
def command() -> None:
    """Score translations, tags or contrastive choices."""


@command.command("translation")
@click.argument("release")
@click.argument("more", nargs=-1, metavar="")
@click.option("--split", required=True)
@click.option("--hyp", required=True, multiple=True, metavar="FILE...", help="Baseline first.")
@_config
@click.option("--lang", help="Of the translations.  [default: told from them]")
@_protocol
@click.option("--by", type=click.Choice(TAG_COLUMNS), help="Also score each one's lines apart.")
@click.option("--metric", "metrics", type=click.Choice(_METRICS), multiple=True, default=_METRICS)
@click.option("--resamples", type=click.IntRange(0), default=1000, show_default=True)
@_json
def _translation(hyp: Sequence[str], more: Sequence[str], as_json: bool, **arguments: Any) -> None:
    """BLEU, chrF and TER, with a paired bootstrap."""
    scores = score_translation(hypotheses=[*hyp, *more], **arguments)
    table: list[Sequence[object]] = [("system", "metric", "of", "lines", "score", "95%", "p")]
    for s in scores:
        spread = _optional(s.interval, "±{:.2f}"), _optional(s.p_value, "{:.4f}")
        table.append((s.system, s.metric, s.group or "all", s.lines, f"{s.score:.2f}", *spread))
    _print(scores, as_json, table)
    if not as_json:
        for metric, signature in {s.metric: s.signature for s in scores if not s.group}.items():
            click.echo(f"{metric}: {signature}")


@command.command("tags")
@click.argument("release")
@click.option("--split", required=True)
@_one_file("--hyp", "hypotheses", required=True)
@_config
@_protocol
@click.option("--levels", default=",".join(TAG_COLUMNS), show_default=True)
@_json
def _tags(levels: str, as_json: bool, **arguments: Any) -> None:
    """Precision, recall and F1 of the tags that open each line."""
    chosen: Any = levels.split(",")
    reports = score_tags(levels=chosen, **arguments)
    table: list[Sequence[object]] = [("level", "tag", "precision", "recall", "F1", "lines")]
    for level, report in reports.items():
        for name, s in report.by_tag.items():
            table.append(
                (level, name, *(f"{x:.3f}" for x in (s.precision, s.recall, s.f1)), s.support)
            )
        lines = sum(s.support for s in report.by_tag.values())
        table.append((level, "accuracy", "", "", f"{report.accuracy:.3f}", lines))
    _print(reports, as_json, table)


@command.command("contrastive")
@click.argument("items", metavar="SET")
@_one_file("--scores", help="A loss for each candidate: the lowest wins.")
@click.option("--higher-is-better", is_flag=True, help="The scores are log-probabilities.")
@_one_file("--run", metavar="RUN", help="Score with this run's model.")
@click.option("--export", metavar="PREFIX", help="Write the candidates, to score them elsewhere.")
@click.option(
    "--force", is_flag=True, help="With --export, replace files that cotext did not write."
)
@_config
@click.option("--split", default="test*", show_default=True)
@allow_trained_option
@device_option
@_json
def _contrastive(export: str | None, force: bool, as_json: bool, **arguments: Any) -> None:
    """Accuracy on a contrastive SET, which is a JSON file or a release."""
    if export:
        if arguments["scores"] or arguments["run"]:
            raise CotextError("--export goes without --scores and --run")
        chosen = {key: arguments[key] for key in ("items", "config", "split")}
        click.echo("\n".join(map(str, export_candidates(output=export, force=force, **chosen))))
        return
    results = score_contrastive(**arguments)
    table: list[Sequence[object]] = [("set", "distance", "accuracy")]
    for name, result in results.items():
        shares = [("all", result.accuracy), *result.by_distance.items()]
        table += [(name, distance, f"{share:.2f}") for distance, share in shares]
    _print(results, as_json, table)
