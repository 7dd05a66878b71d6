"""The tagger's figures in docs/derived.md: python -m benchmarks.abstracts.tagger BIOMED_RELEASE"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

import cotext
from cotext.baselines.metrics.tags import tag_report
from cotext.derived.tagger.abstracts import is_headed
from cotext.examples import Row

COLUMNS = ["doc_id", "section", "predicted_section", "section_confidence"]
SURE = 0.9


def interval(documents: list[str], is_right: np.ndarray) -> np.ndarray:
    """95%, by resampling abstracts, since the mistakes within one go together."""
    _, owners = np.unique(documents, return_inverse=True)
    right, sizes = np.bincount(owners, is_right), np.bincount(owners)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(2000, len(sizes)))
    return np.quantile(right[drawn].sum(1) / sizes[drawn].sum(1), [0.025, 0.975])


def describe(rows: list[Row]) -> str:
    documents, right, predicted, confidences = ([row[name] for row in rows] for name in COLUMNS)
    report = tag_report(predicted, right)
    is_right, is_sure = np.array(predicted) == np.array(right), np.array(confidences) >= SURE
    low, high = interval(documents, is_right)
    by_section = " ".join(f"{name} {score.f1:.2f}" for name, score in report.by_tag.items())
    return (
        f"{len(rows):,} sentences, accuracy {report.accuracy:.3f} ({low:.3f} to {high:.3f}); "
        f"mean confidence {np.mean(confidences):.3f}; {is_sure.mean():.0%} have {SURE} or more, "
        f"with accuracy {is_right[is_sure].mean():.3f}; F1 {by_section}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    release = cotext.open_release(parser.parse_args().release)
    name = release.default_config
    for source in release.config(name).langs:
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            tagged = cotext.tag(release, output=folder, source=source)
            seconds = time.process_time() - start
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            learnt = tagged.manifest.derivations[-1]["settings"]["headed_abstracts"]
            print(f"from {source}: {seconds:.0f} s of CPU, {megabytes} MB, learnt from {learnt}")
            cotext.verify(folder)
            for split in (split for split in tagged.config(name).splits if split != "train"):
                if rows := list(filter(is_headed, tagged.table(name, split, COLUMNS).to_pylist())):
                    print(f"  {split}: {describe(rows)}", flush=True)


if __name__ == "__main__":
    main()
