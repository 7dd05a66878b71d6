"""A small network: a convolution over each sentence's words, then a GRU over the sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn
from xxhash import xxh32_intdigest

from cotext.derived.tagger.abstracts import SECTIONS, UNKNOWN, Abstract

_WORD_WIDTH, _ENDING_WIDTH, _SENTENCE_WIDTH, _STATE_WIDTH = 48, 16, 128, 48
_ENDINGS = 2000
_NEIGHBOURS = 2000  # the most frequent words, by which the others are described
_WORDS_READ = 70  # of a sentence
_BATCH = 24
_EPOCHS = 10
_MOST_UPDATES = 2000

Encoded = list[Tensor]  # for each sentence, [words, 2]: each word's number, and its ending's


class WordVectors:
    """Words, and their vectors from co-occurrence counts, which need no headings."""

    def __init__(self, abstracts: Sequence[Abstract]) -> None:
        text = [word for each in abstracts for words in each.sentences for word in words]
        frequent = (word for word, times in Counter(text).most_common() if times >= 3)
        self._numbers = {word: number for number, word in enumerate(frequent, 1)}
        numbers = torch.tensor([self._numbers.get(word, 0) for word in text], dtype=torch.long)
        self.vectors = _vectors(numbers, max(len(self._numbers) + 1, _WORD_WIDTH))

    def encode(self, abstract: Abstract) -> Encoded:
        """Blanks at both ends keep the convolution from seeing into the next sentence."""
        return [
            torch.tensor([self._word(word) for word in ("", *words[:_WORDS_READ], "")])
            for words in abstract.sentences
        ]

    def _word(self, word: str) -> tuple[int, int]:
        return self._numbers.get(word, 0), xxh32_intdigest(word[-3:].encode()) % _ENDINGS


def _vectors(text: Tensor, words: int) -> Tensor:
    """A truncated SVD of the positive pointwise mutual information between words and neighbours."""
    offsets = (-2, -1, 1, 2)
    width, neighbours = len(offsets) * _NEIGHBOURS, text.clamp(max=_NEIGHBOURS - 1)
    cells = [text * width + neighbours.roll(k) + n * _NEIGHBOURS for n, k in enumerate(offsets)]
    found, counts = torch.cat(cells).unique(return_counts=True)
    rows, columns, counts = found // width, found % width, counts.float()
    of_word, of_neighbour = rows.bincount(counts), columns.bincount(counts) ** 0.75
    information = (counts * of_neighbour.sum() / of_word[rows] / of_neighbour[columns]).log().relu()
    matrix = torch.sparse_coo_tensor(
        torch.stack([rows, columns]), information, (words, width), check_invariants=False
    )
    directions, strengths, _ = torch.svd_lowrank(matrix, _WORD_WIDTH, niter=5)
    return 4 * functional.normalize(directions * strengths.sqrt())


class Network(nn.Module):
    def __init__(self, word_vectors: WordVectors) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(word_vectors.vectors.clone(), freeze=False)
        self.endings = nn.Embedding(_ENDINGS, _ENDING_WIDTH)
        self.convolution = nn.Linear(3 * (_WORD_WIDTH + _ENDING_WIDTH), _SENTENCE_WIDTH)
        self.recurrence = nn.GRU(_SENTENCE_WIDTH + 2, _STATE_WIDTH, bidirectional=True)
        self.word_dropout, self.sentence_dropout = nn.Dropout(0.2), nn.Dropout(0.3)
        self.alone = nn.Linear(_SENTENCE_WIDTH, len(SECTIONS))
        self.in_context = nn.Linear(2 * _STATE_WIDTH, len(SECTIONS))

    def forward(self, abstracts: Sequence[Encoded], ends: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for each sentence: in its abstract, and alone.

        `ends` is [abstracts, 2]: whether each has its opening, and its ending.
        """
        sentences, sizes = list(chain.from_iterable(abstracts)), list(map(len, abstracts))
        words, endings = torch.cat(sentences).T
        if self.training:
            words = words * (torch.rand(len(words)) > 0.1)
        x = self.word_dropout(torch.cat([self.words(words), self.endings(endings)], 1))
        x = self.convolution(torch.cat([x.roll(1, 0), x, x.roll(-1, 0)], 1))  # [words, width]
        lengths = torch.tensor(list(map(len, sentences)))
        x = self.sentence_dropout(torch.segment_reduce(x, "max", lengths=lengths).relu())
        told = torch.cat([x, ends.repeat_interleave(torch.tensor(sizes), 0)], 1)  # [sentences, _]
        states, _ = self.recurrence(rnn.pack_sequence(list(told.split(sizes)), False))
        alone = self.alone(x)
        return self.in_context(torch.cat(rnn.unpack_sequence(states))) + alone, alone

    @torch.enable_grad()
    def fit(self, abstracts: Sequence[Abstract], encoded: Sequence[Encoded]) -> None:
        updates = min(_EPOCHS * -(-len(abstracts) // _BATCH), _MOST_UPDATES)
        optimiser = torch.optim.AdamW(self.parameters(), fused=True)
        rates = np.interp(range(updates), [-1, updates / 10, updates], [0, 6e-3, 0])
        for rate, batch in zip(rates.tolist(), _batches(len(abstracts)), strict=False):
            chosen = [abstracts[number] for number in batch]
            labels = torch.tensor([label for each in chosen for label in each.labels])
            ends = torch.tensor([(each.has_opening, each.has_ending) for each in chosen])
            in_context, alone = (
                functional.cross_entropy(logits, labels, ignore_index=UNKNOWN)
                for logits in self([encoded[number] for number in batch], ends)
            )
            (in_context + 0.3 * alone).backward()
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        self.eval()

    @torch.inference_mode()
    def log_probs(self, abstracts: Sequence[Encoded]) -> np.ndarray:
        """Of sentences by sections, if the abstracts are whole."""
        logits, _ = self(abstracts, torch.ones(len(abstracts), 2))
        found: np.ndarray = logits.log_softmax(1).numpy()
        return found


def _batches(size: int) -> Iterator[list[int]]:
    while True:
        yield from (batch.tolist() for batch in torch.randperm(size).split(_BATCH))
