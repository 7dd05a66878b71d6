"""Rows of abstracts, with a tagger's predictions beside their sections."""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from cotext.cards.pages import commit_with_pages
from cotext.derived import MOST_ABSTRACTS
from cotext.derived.tagger.abstracts import SECTIONS
from cotext.derived.tagger.tagger import Tagger
from cotext.derived.tagger.training_documents import (
    abstract_configs,
    documents_in,
    training_documents,
)
from cotext.errors import CotextError
from cotext.progress import progress_bar
from cotext.release.derive import Derivation, deriving
from cotext.release.reader import Release, open_release
from cotext.release.schemas import PREDICTION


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
            tagger.fit(lang, training_documents(parent, lang, limit), seed)
            if source not in tagger.headed_abstracts:
                raise CotextError(f"{parent.folder}: no training abstract in {source} has headings")
        for name, own in configs.items():
            for split in parent.config(name).splits:
                is_held_out = split != "train"
                read = [lang for lang in own if lang == source or not is_held_out]
                predictions = tagger.predict(documents_in(parent, name, split), read, is_held_out)
                _add_predictions(child, name, split, predictions)
        settings = {"source": source, "seed": seed, "headed_abstracts": tagger.headed_abstracts}
        manifest = child.finish("section tagging", None, **settings)
        tagged = commit_with_pages(child.writer, manifest)
    _report(tagged)
    return tagged


def _report(release: Release) -> None:
    """Says nothing of test sets, lest settings be chosen by them."""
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
            headed = sum(n for (section, found), n in pairs.items() if found and section != "ABS")
            if headed and split.startswith("validation"):
                right = sum(pairs[section, section] for section in SECTIONS)
                score = f"accuracy {right / headed:.3f} on {headed:,} rows with headings hidden"
                print(f"{where}: {score}", file=sys.stderr)


def _add_predictions(
    child: Derivation, name: str, split: str, predictions: Iterator[tuple[str, float] | None]
) -> None:
    """`predictions` has a section and its probability, or None, for each row."""
    config = child.parent.config(name)
    columns = replace(config, predicted=False).schema.names

    def rows() -> Iterator[pa.RecordBatch]:
        size = config.rows(split)
        with progress_bar(desc=f"tag {name}", total=size, unit=" rows", delay=2) as bar:
            for batch in child.parent.batches(name, split, columns):
                found = [each or (None, None) for each in islice(predictions, len(batch))]
                for place, (column, kind) in enumerate(PREDICTION.items()):
                    batch = batch.append_column(column, pa.array([x[place] for x in found], kind))
                yield batch
                bar.update(len(batch))

    schema = replace(config, predicted=True).schema
    child.write(name, split, config.kind, config.langs, schema, rows())
