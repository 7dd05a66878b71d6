"""Fits all of the aligner's weights from nothing, and writes weights.json.

python -m tools.aligner.fit ../shared/data
"""

import json
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import torch

from benchmarks.alignment.gold import Gold, read_gold, sides
from benchmarks.alignment.seas import read_episodes
from cotext.normalizers import alignment
from cotext.normalizers.alignment.evidence.similarities import Encoder
from cotext.normalizers.alignment.learning import learn_lexicon
from cotext.normalizers.alignment.model import AlignerModel, Rescorer
from tools.aligner.crf import Schedule, fit_rescorer
from tools.aligner.general import (
    fit_general,
    fit_shortlist,
    gather_examples,
    mirror,
    pose_problems,
    vary_gold,
)
from tools.aligner.sources import INITIAL_MODEL
from tools.aligner.subtitles import fit_subtitles
from tools.aligner.tuning import derive_corpora, derive_plain_corpora
from tools.aligner.vectors import ENCODER, stored_encoder

WEIGHTS_FILE = Path(alignment.__file__).with_name("weights.json")
CORPORA = 700
EPOCHS = 24
UNEXPOSED_EPOCHS = 6
EMBEDDING_HIDDEN = [16], [16]
EMBEDDING_SCHEDULE = Schedule(epochs=30, rate=0.02, l2=2.0)
EMBEDDING_SCALE = 0.7


def fit_prose(data: Path, dev: list[Gold]) -> tuple[AlignerModel, AlignerModel]:
    """The shortlist and the general networks, fitted with `dev` and without it."""
    corpora = [corpus for _, corpus in derive_corpora(data, CORPORA, held_out=False)]
    problems = list(pose_problems(corpora, INITIAL_MODEL))
    model = AlignerModel(fit_shortlist(problems, INITIAL_MODEL.shortlist))
    derived = gather_examples(problems, model)
    real = gather_examples(pose_problems(2 * vary_gold(dev), model), model)
    return (
        model._replace(general=fit_general(derived + real, EPOCHS)),
        model._replace(general=fit_general(derived, UNEXPOSED_EPOCHS)),
    )


def fit_prose_embeddings(
    corpora: Sequence[list[Gold]], model: AlignerModel, encoder: Encoder
) -> Rescorer:
    """`model` must not have seen `corpora`, or it would seem to need no help on them."""
    examples = []
    for corpus in (*corpora, *(list(map(mirror, corpus)) for corpus in corpora)):
        lexicon = learn_lexicon(sides(corpus), model)
        examples += gather_examples(((gold, lexicon) for gold in corpus), model, encoder)
    return fit_rescorer(examples, EMBEDDING_HIDDEN, EMBEDDING_SCHEDULE, EMBEDDING_SCALE)


def write_model(model: AlignerModel, path: Path) -> None:
    def as_list(array: np.ndarray) -> object:
        return array.astype(float).round(4).tolist()

    fields = {
        name: stage._asdict() if isinstance(stage, Rescorer) else stage
        for name, stage in model._asdict().items()
    }
    text = json.dumps(fields, separators=(",", ":"), default=as_list)
    path.write_text(text.replace("],", "],\n") + "\n")


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--vectors", type=click.Path(path_type=Path), help="A folder to keep embeddings in.")
def main(data: Path, vectors: Path | None) -> None:
    """DATA is the folder of real inputs."""
    torch.set_num_threads(1)
    encoder = stored_encoder(ENCODER, vectors)
    dev = read_gold(data / "alignment" / "textberg_dev.jsonl")
    model, unexposed = fit_prose(data, dev)
    corpora = [dev, *derive_plain_corpora(data)]
    model = model._replace(prose_embeddings=fit_prose_embeddings(corpora, unexposed, encoder))
    episodes = read_episodes(data / "subtitles" / "gold_align" / "seas")
    write_model(fit_subtitles(episodes, model, encoder), WEIGHTS_FILE)


if __name__ == "__main__":
    main()
