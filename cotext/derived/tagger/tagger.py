"""The tagger: for each language, a CRF and networks, whose scores are added."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np
import torch

from cotext.derived.tagger.abstracts import (
    SECTIONS,
    UNKNOWN,
    Abstract,
    abstract_of,
    is_headed,
    is_in_abstract,
)
from cotext.derived.tagger.crf import CRF
from cotext.derived.tagger.lattice import SECTION, contradicts, posterior, sharing
from cotext.derived.tagger.network import Network, WordVectors
from cotext.examples import Row
from cotext.progress import progress_bar

_DOCUMENTS_AT_A_TIME = 200
_NETWORKS = 2
_NETWORK_WEIGHT = 0.7
# Training with a margin, and adding two models, both overstate how sure the scores are.
_TEMPERATURE = 3.0

Document = Sequence[Row]
Prediction = tuple[str, float]  # a section, and its probability


@dataclass(frozen=True, slots=True)
class _Ensemble:
    """Of one language."""

    crf: CRF
    word_vectors: WordVectors
    networks: list[Network]

    def scores(self, abstracts: Sequence[Abstract]) -> tuple[np.ndarray, np.ndarray]:
        scores, transitions = self.crf.scores(abstracts)
        encoded = [self.word_vectors.encode(abstract) for abstract in abstracts]
        log_probs = np.mean([network.log_probs(encoded) for network in self.networks], 0)
        return scores + _NETWORK_WEIGHT * log_probs[:, SECTION], transitions


class Tagger:
    def __init__(self) -> None:
        self._ensembles: dict[str, _Ensemble] = {}
        self.headed_abstracts: dict[str, int] = {}  # headed abstracts, by language

    def fit(self, lang: str, documents: Iterable[Document], seed: int) -> None:
        """Abstracts without headings only teach which words are alike."""
        abstracts = [abstract_of(document, lang) for document in documents]
        headed = [each for each in abstracts if set(each.labels) - {UNKNOWN}]
        if not headed:
            return
        bar = progress_bar(
            desc=f"train tagger {lang}", total=1 + _NETWORKS, unit=" models", delay=2
        )
        with bar, torch.random.fork_rng([]):
            torch.manual_seed(seed)
            ensemble = _Ensemble(CRF(headed), WordVectors(abstracts), [])
            bar.update()
            encoded = [ensemble.word_vectors.encode(abstract) for abstract in headed]
            for _ in range(_NETWORKS):
                ensemble.networks.append(Network(ensemble.word_vectors))
                ensemble.networks[-1].fit(headed, encoded)
                bar.update()
        self._ensembles[lang], self.headed_abstracts[lang] = ensemble, len(headed)

    def predict(
        self, documents: Iterable[Document], langs: Sequence[str], hide_sections: bool
    ) -> Iterator[Prediction | None]:
        """One for each row, from the text in `langs`. None outside an abstract.

        Sections that are not hidden get no prediction, and guide the predictions around them. A
        synthetic side is not read.
        """
        for synthetic, alike in groupby(documents, lambda document: document[0]["synthetic"]):
            readable = [lang for lang in langs if lang != synthetic and lang in self._ensembles]
            while some := list(islice(alike, _DOCUMENTS_AT_A_TIME)):
                yield from self._predict_batch(some, readable, hide_sections)

    def _predict_batch(
        self, documents: Sequence[Document], langs: Sequence[str], hide_sections: bool
    ) -> list[Prediction | None]:
        rows = [row for document in documents for row in document]
        wanted = [is_in_abstract(row) and (hide_sections or not is_headed(row)) for row in rows]
        if not (langs and any(wanted)):
            return [None] * len(rows)
        bodies = [document for document in documents if any(map(is_in_abstract, document))]
        read = {
            lang: [abstract_of(document, lang, hide_sections) for document in bodies]
            for lang in langs
        }
        found = iter(self._best(read))
        predictions = [next(found) if is_in_abstract(row) else None for row in rows]
        return [
            prediction if want else None
            for prediction, want in zip(predictions, wanted, strict=True)
        ]

    def _best(self, read: Mapping[str, Sequence[Abstract]]) -> list[Prediction]:
        by_lang = [self._ensembles[lang].scores(abstracts) for lang, abstracts in read.items()]
        scores, transitions = (np.mean(x, 0) / _TEMPERATURE for x in zip(*by_lang, strict=True))
        labels = [abstract.labels for abstract in next(iter(read.values()))]
        scores[contradicts(np.concatenate(labels))] = -np.inf
        states = posterior(scores, transitions, np.array(list(map(len, labels)))).states
        return [
            (SECTIONS[x.argmax()], min(float(x.max()), 1.0)) for x in states @ sharing(SECTION).T
        ]
