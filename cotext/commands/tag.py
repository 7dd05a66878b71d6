"""`cotext tag`: predicts the sections of abstracts that have no headings."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cotext.errors import CotextError, needing_extra

if TYPE_CHECKING:
    from cotext.release.reader import Release

MOST_ABSTRACTS = 10_000


def tag(
    release: str | Path | Release,
    *,
    output: str | Path,
    source: str | None = None,
    limit: int | None = None,
    seed: int = 1,
) -> Release:
    """Derives a release whose abstracts also have `predicted_section` and `section_confidence`.

    Training rows get them where `section` is `ABS`, from both languages. Held-out rows get them
    throughout, with the headings hidden and from the language `source` alone (by default English),
    so that they tell nothing of the reference. `limit` is how many headed abstracts to learn from.
    """
    with needing_extra("baselines"):
        from cotext.derived.tagger.tagger import Tagger
    from cotext.cards.pages import commit_with_pages
    from cotext.derived.sections import add_predictions
    from cotext.derived.tagger.training_documents import abstract_configs, documents_in, lessons
    from cotext.release.derive import deriving
    from cotext.release.reader import open_release

    limit = MOST_ABSTRACTS if limit is None else limit
    if limit < 1 or not 0 <= seed < 2**63:
        raise CotextError("limit must be 1 or more, and seed a whole number below 2**63")
    with deriving(open_release(release).folder, output) as child:
        parent = child.parent
        configs = abstract_configs(parent)
        langs = sorted({lang for own in configs.values() for lang in own})
        if not langs:
            raise CotextError(f"{parent.folder}: holds no abstracts")
        source = source or ("en" if "en" in langs else langs[0])
        tagger = Tagger()
        for lang in sorted(langs, key=lambda lang: lang != source):
            tagger.learn(lang, lessons(parent, lang, limit), seed)
            if source not in tagger.learnt_from:
                raise CotextError(f"{parent.folder}: no training abstract in {source} has headings")
        for name, own in configs.items():
            for split in parent.config(name).splits:
                is_held_out = split != "train"
                read = [lang for lang in own if lang == source or not is_held_out]
                guesses = tagger.guesses(documents_in(parent, name, split), read, is_held_out)
                add_predictions(child, name, split, guesses)
        settings = {"source": source, "seed": seed, "headed_abstracts": tagger.learnt_from}
        manifest = child.finish("section tagging", None, **settings)
        tagged = commit_with_pages(child.writer, manifest)
    _report(tagged)
    return tagged


def _report(release: Release) -> None:
    """Says nothing of test sets, lest settings be chosen by them."""
    from collections import Counter

    from cotext.derived.tagger.abstracts import SECTIONS

    for name, config in release.manifest.configs.items():
        for split in config.splits if config.predicted else ():
            pairs: Counter[tuple[str, str | None]] = Counter()
            for batch in release.batches(name, split, ["section", "predicted_section"]):
                pairs.update(zip(*batch.to_pydict().values(), strict=True))
            unheaded = [count for (section, _), count in pairs.items() if section == "ABS"]
            where = f"{name} {split}"
            if total := sum(unheaded):
                tagged = total - pairs["ABS", None]
                print(f"{where}: tagged {tagged:,} of {total:,} ABS rows", file=sys.stderr)
            headed = sum(n for (section, guess), n in pairs.items() if guess and section != "ABS")
            if headed and split.startswith("validation"):
                right = sum(pairs[section, section] for section in SECTIONS)
                score = f"accuracy {right / headed:.3f} on {headed:,} rows with headings hidden"
                print(f"{where}: {score}", file=sys.stderr)


@click.command()
@click.argument("release")
@click.option("-o", "--output", required=True, type=Path, help="It may be RELEASE itself.")
@click.option("--source", metavar="LANG", help="All that is read of held-out rows.  [default: en]")
@click.option("--limit", default=MOST_ABSTRACTS, show_default=True, help="Abstracts to learn from.")
@click.option("--seed", default=1, show_default=True)
def command(**arguments: Any) -> None:
    """Predict sections where an abstract has no headings."""
    tag(**arguments)
