"""`cotext score`: anyone's translations, tags or contrastive losses against a release."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import click
import msgspec

import cotext
from cotext.commands.options import allow_trained_option, protocol_option
from cotext.commands.train import device_option
from cotext.errors import CotextError
from cotext.examples import TAG_COLUMNS

_METRICS = ("bleu", "chrf", "ter")


def _print(results: object, as_json: bool, table: Iterable[Sequence[object]]) -> None:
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
_json = click.option("--json", "as_json", is_flag=True, help="Print every figure, as JSON.")


@click.group()
def command() -> None:
    """Score translations, tags or contrastive choices.

    Example: cotext score translation release --split test --hyp test.fr
    """


@command.command("translation")
@click.argument("release")
@click.argument("more", nargs=-1, metavar="")
@click.option("--split", required=True)
@click.option("--hyp", required=True, multiple=True, metavar="FILE...", help="Baseline first.")
@_config
@click.option("--lang", help="Of the translations.  [default: told from them]")
@protocol_option
@click.option("--by", type=click.Choice(TAG_COLUMNS), help="Also score each one's lines apart.")
@click.option("--metric", "metrics", type=click.Choice(_METRICS), multiple=True, default=_METRICS)
@click.option("--resamples", type=click.IntRange(0), default=1000, show_default=True)
@_json
def _translation(hyp: Sequence[str], more: Sequence[str], as_json: bool, **arguments: Any) -> None:
    """BLEU, chrF and TER, with a paired bootstrap.

    Example: cotext score translation release --split test --hyp baseline.fr tagged.fr
    """
    scores = cotext.score_translation(hypotheses=[*hyp, *more], **arguments)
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
@protocol_option
@click.option("--levels", default=",".join(TAG_COLUMNS), show_default=True)
@_json
def _tags(levels: str, as_json: bool, **arguments: Any) -> None:
    """Precision, recall and F1 of the tags that open each line.

    Example: cotext score tags release --split test --hyp tagged.fr
    """
    chosen: Any = levels.split(",")
    reports = cotext.score_tags(levels=chosen, **arguments)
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
    """Accuracy on a contrastive SET, which is a JSON file or a release.

    Example: cotext score contrastive release --run run
    """
    if export:
        if arguments["scores"] or arguments["run"]:
            raise CotextError("--export goes without --scores and --run")
        chosen = {key: arguments[key] for key in ("items", "config", "split")}
        click.echo(
            "\n".join(map(str, cotext.export_candidates(output=export, force=force, **chosen)))
        )
        return
    results = cotext.score_contrastive(**arguments)
    table: list[Sequence[object]] = [("set", "distance", "accuracy")]
    for name, result in results.items():
        shares = [("all", result.accuracy), *result.by_distance.items()]
        table += [(name, distance, f"{share:.2f}") for distance, share in shares]
    _print(results, as_json, table)
