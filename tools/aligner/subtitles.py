"""Fits the networks for subtitles, on real episodes with gold pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.alignment.gold import Gold, sides
from benchmarks.alignment.seas import Episode
from cotext.documents import Side
from cotext.normalizers.alignment.evidence.similarities import Encoder
from cotext.normalizers.alignment.learning import learn_lexicon
from cotext.normalizers.alignment.model import AlignerModel
from tools.aligner.crf import Schedule, fit_rescorer
from tools.aligner.general import Problem, gather_examples, mirror

# The gold is small and noisy, so the networks are small and their priors strong.
HIDDEN = [16], [16]
SCHEDULE = Schedule(epochs=16, rate=0.02, batch_size=1, l2=3.0)
SCALE = 0.3  # the general networks, fitted on cleaner data, are overconfident on subtitles
EMBEDDING_SCHEDULE = Schedule(epochs=25, rate=0.02, batch_size=1, l2=4.0)
EMBEDDING_SCALE = 0.9
JITTER_MS = 500


def fit_subtitles(
    episodes: Sequence[Episode], model: AlignerModel, encoder: Encoder | None
) -> AlignerModel:
    """Replaces all that `model` knows of real subtitles."""
    random = np.random.default_rng(0)
    whole = list(_with_shared_lexicons(episodes, model))
    problems = whole[:]
    for gold, _ in whole:
        # A film on its own has a poorer lexicon, and many files are timed with less care.
        lexicon = learn_lexicon(sides([gold]), model)
        problems += [(gold, lexicon), (replace(gold, tgt=_degrade(gold.tgt, random)), lexicon)]
    located = sum(all(bead) for episode in episodes for bead in episode.gold.beads)
    model = model._replace(
        subtitles=fit_rescorer(gather_examples(problems, model), HIDDEN, SCHEDULE, SCALE),
        subtitle_embeddings=None,
        segmentation_accuracy=round(located / sum(len(e.pairs) for e in episodes), 4),
    )
    if encoder is None:
        return model
    examples = gather_examples(whole, model, encoder)
    fitted = fit_rescorer(examples, HIDDEN, EMBEDDING_SCHEDULE, EMBEDDING_SCALE)
    return model._replace(subtitle_embeddings=fitted)


def _with_shared_lexicons(episodes: Sequence[Episode], model: AlignerModel) -> Iterator[Problem]:
    """Each episode in both directions, with the lexicon of all in its languages."""
    for lang in sorted({episode.lang for episode in episodes}):
        golds: list[Gold] = [episode.gold for episode in episodes if episode.lang == lang]
        for corpus in (golds, list(map(mirror, golds))):
            lexicon = learn_lexicon(sides(corpus), model)
            yield from ((gold, lexicon) for gold in corpus)


def _degrade(side: Side, random: np.random.Generator) -> Side:
    """With each cue moved a little, and no change of speaker marked."""
    cues = np.cumsum(side.cue_starts)
    times = np.array(side.times) + random.normal(0, JITTER_MS, cues[-1] + 1)[cues, None]
    ordered = np.maximum.accumulate(times.ravel()).reshape(-1, 2).round().astype(int)
    return replace(side, times=ordered.tolist(), turns=None)
