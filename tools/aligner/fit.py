"""Fits the aligner's weights: each stage is a conditional random field over its lattice.

python -m tools.aligner.fit networks|embeddings DATA
"""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click
import numpy as np
import torch

from benchmarks.alignment.gold import Gold, calibration, read_gold, sides, strict_f1
from cotext.documents import Side
from cotext.normalizers import alignment
from cotext.normalizers.alignment.aligner import align_documents, score_beads
from cotext.normalizers.alignment.bitext import tokenise
from cotext.normalizers.alignment.candidates import (
    PAIR_COLUMNS,
    SINGLE_COLUMNS,
    find_candidates,
    link_band,
)
from cotext.normalizers.alignment.compiled import Floats
from cotext.normalizers.alignment.embeddings import RULED_OUT, Encoder, find_doubts, load_encoder
from cotext.normalizers.alignment.lattice import marginals
from cotext.normalizers.alignment.layout import read_layout
from cotext.normalizers.alignment.learning import learn_lexicon
from cotext.normalizers.alignment.lexicon import Lexicon
from cotext.normalizers.alignment.model import AlignerModel, BeadNetwork, fitted_model
from cotext.normalizers.alignment.shortlist import WEIGHTS, score_band
from tools.aligner.tuning import derive_corpora, derive_plain_corpora

WEIGHTS_FILE = Path(alignment.__file__).with_name("weights.json")
CORPORA = 700
EPOCHS = 12
BEADS_A_CORPUS = 500  # more go into its lexicon only, or large corpora would drown small ones
WRONG = -30.0  # added to the score of a wrong bead, to leave the right paths alone standing

Problem = tuple[Gold, Lexicon]


@dataclass(frozen=True)
class Example:
    edges: np.ndarray
    penalties: Floats  # [edge]
    base: Floats  # [edge]: the part of its score that is not being fitted
    tables: tuple[torch.Tensor, ...]  # the input of each network
    rows: torch.Tensor  # [edge]: its place among the networks' outputs


def penalise(edges: np.ndarray, gold: Gold) -> Floats:
    """Beads are not wrong where the lattice does not hold the right one."""
    beads = [
        (tuple(range(i, i + a)), tuple(range(j, j + b))) for _, _, i, j, a, b in edges.tolist()
    ]
    reachable = gold.beads.intersection(beads)
    src_known, tgt_known = ({k for bead in reachable for k in bead[side]} for side in (0, 1))
    wrong = [
        (src, tgt) not in reachable
        and not (src_known.isdisjoint(src) and tgt_known.isdisjoint(tgt))
        for src, tgt in beads
    ]
    return WRONG * np.array(wrong, np.float32)


def train(
    networks: Sequence[torch.nn.Module],
    examples: Sequence[Example],
    epochs: int,
    rate: float,
    decay: float = 0.0,
) -> None:
    random, size = Random(0), 16
    parameters = [parameter for network in networks for parameter in network.parameters()]
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=decay)
    steps = epochs * -(-len(examples) // size)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.1
    )
    for _ in range(epochs):
        order, loss = random.sample(examples, len(examples)), 0.0
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            outputs = [
                network(torch.cat(tables).float())[:, 0].split([len(table) for table in tables])
                for network, *tables in zip(networks, *(e.tables for e in batch), strict=True)
            ]
            corrections = [torch.cat(own)[e.rows] for e, *own in zip(batch, *outputs, strict=True)]
            gradients = []
            for example, correction in zip(batch, corrections, strict=True):
                scores = example.base + correction.detach().numpy()
                proposed, total = marginals(example.edges, scores, True)
                right, right_total = marginals(example.edges, scores + example.penalties, True)
                gradients.append(torch.from_numpy(np.exp(proposed) - np.exp(right)).float())
                loss += total - right_total
            optimiser.zero_grad()
            torch.autograd.backward(corrections, gradients)
            torch.nn.utils.clip_grad_norm_(parameters, 200.0)
            optimiser.step()
            schedule.step()
    click.echo(f"loss {loss / len(examples):.3f} a document", err=True)


def fit_shortlist(problems: Sequence[Problem], start: Floats) -> Floats:
    examples = []
    translations = [p for p in problems if any(map(all, p[0].beads)) and len(p[0].beads) < 250]
    for gold, lexicon in Random(0).sample(translations, min(800, len(translations))):
        bitext, layout = tokenise(gold.src, gold.tgt), read_layout(gold.src, gold.tgt)
        linked = link_band(bitext, layout, lexicon)
        # The score is linear in the weights, so a weight of one gives that weight's feature.
        (edges, base), *units = (
            score_band(bitext, layout, *linked, lexicon.habits.length_ratio, weights)
            for weights in (start, *np.eye(WEIGHTS))
        )
        near = np.flatnonzero(marginals(edges, base, False)[0] > -25)
        features = torch.from_numpy(np.stack([scores[near] for _, scores in units], axis=1)).float()
        edges = edges[near]
        examples.append(
            Example(edges, penalise(edges, gold), base[near], (features,), torch.arange(len(near)))
        )
    linear = torch.nn.Linear(WEIGHTS, 1, bias=False)
    torch.nn.init.zeros_(linear.weight)
    train([linear], examples, epochs=8, rate=0.03)
    fitted: Floats = start + linear.weight.detach().numpy()[0]
    return fitted


def gather_evidence(gold: Gold, lexicon: Lexicon, model: AlignerModel) -> Example:
    bitext, layout = tokenise(gold.src, gold.tgt), read_layout(gold.src, gold.tgt)
    found = find_candidates(bitext, layout, lexicon, model.shortlist)
    tables = torch.from_numpy(found.pairs).half(), torch.from_numpy(found.singles).half()
    penalties, rows = penalise(found.edges, gold), torch.from_numpy(found.rows)
    return Example(found.edges, penalties, found.quick_scores, tables, rows)


def fit_networks(problems: Sequence[Problem], model: AlignerModel, epochs: int) -> AlignerModel:
    examples = [gather_evidence(gold, lexicon, model) for gold, lexicon in problems]
    torch.manual_seed(0)
    pairs, singles = _network(PAIR_COLUMNS, 64, 32, 1), _network(SINGLE_COLUMNS, 32, 1)
    train([pairs, singles], examples, epochs, rate=0.01, decay=0.08)
    return model._replace(pairs=_layers(pairs), singles=_layers(singles))


def gather_doubts(gold: Gold, lexicon: Lexicon, model: AlignerModel, encoder: Encoder) -> Example:
    bitext, layout = tokenise(gold.src, gold.tgt), read_layout(gold.src, gold.tgt)
    edges, scores = score_beads(bitext, layout, lexicon, model)
    doubts = find_doubts(edges, scores, gold.src, gold.tgt, encoder)
    table = np.zeros((len(edges), doubts.evidence.shape[1]), np.float32)
    table[doubts.open] = doubts.evidence
    standing = doubts.base > RULED_OUT
    edges, base, table = edges[standing], doubts.base[standing], table[standing]
    return Example(
        edges, penalise(edges, gold), base, (torch.from_numpy(table),), torch.arange(len(edges))
    )


def fit_embeddings(examples: Sequence[Example]) -> Floats:
    linear = torch.nn.Linear(examples[0].tables[0].shape[1], 1, bias=False)
    torch.nn.init.zeros_(linear.weight)
    train([linear], examples, epochs=60, rate=0.05)
    weights: Floats = linear.weight.detach().numpy()[0].astype(float)
    return weights


def _network(*sizes: int) -> torch.nn.Sequential:
    layers = [(torch.nn.Linear(*size), torch.nn.ReLU()) for size in itertools.pairwise(sizes)]
    return torch.nn.Sequential(*itertools.chain(*layers))[:-1]


def _layers(network: torch.nn.Sequential) -> BeadNetwork:
    return tuple(
        torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy()
        for layer in network
        if isinstance(layer, torch.nn.Linear)
    )


def pose_problems(corpora: Sequence[list[Gold]], model: AlignerModel) -> Iterator[Problem]:
    """Each document with the lexicon that `model` learns from its corpus."""
    random = Random(0)
    for corpus in corpora:
        # Some documents are aligned by a lexicon that has not seen them, or has seen nothing.
        seen = random.choices([corpus, corpus[len(corpus) // 3 + 1 :], []], [16, 3, 1])[0]
        lexicon = learn_lexicon(sides(seen), model)
        beads = 0
        for gold in corpus:
            if beads < BEADS_A_CORPUS:
                yield gold, lexicon
            beads += len(gold.beads)


def mirror(gold: Gold) -> Gold:
    return Gold(gold.tgt, gold.src, frozenset((tgt, src) for src, tgt in gold.beads))


def vary_gold(corpus: list[Gold]) -> list[list[Gold]]:
    """A real gold set is scarce, so it is used both ways round, whole and in pieces."""
    pieces = [piece for gold in corpus for piece in cut_gold(gold, 30)]
    corpora = [corpus, pieces, *(pieces[k : k + 3] for k in range(0, len(pieces), 3))]
    return corpora + [[mirror(gold) for gold in corpus] for corpus in corpora]


def cut_gold(gold: Gold, pairs: int) -> list[Gold]:
    firsts = sorted((src[0], tgt[0]) for src, tgt in gold.beads if src and tgt)
    cuts = [(0, 0), *firsts[pairs::pairs], (len(gold.src.sentences), len(gold.tgt.sentences))]
    return [
        Gold(
            Side(gold.src.sentences[top:bottom]),
            Side(gold.tgt.sentences[left:right]),
            frozenset(
                (tuple(i - top for i in src), tuple(j - left for j in tgt))
                for src, tgt in gold.beads
                if (top <= src[0] < bottom if src else left <= tgt[0] < right)
            ),
        )
        for (top, left), (bottom, right) in itertools.pairwise(cuts)
    ]


def report(corpora: Sequence[tuple[str, list[Gold]]], model: AlignerModel) -> None:
    for name in sorted({name for name, _ in corpora}):
        golds, aligned = [], []
        for corpus in (corpus for own, corpus in corpora if own == name):
            golds += corpus
            aligned += align_documents(sides(corpus), learn_lexicon(sides(corpus), model), model)
        click.echo(f"{name:14} {strict_f1(golds, aligned):.4f}  {calibration(golds, aligned)}")


def write_model(model: AlignerModel, path: Path) -> None:
    def rounded(array: Floats) -> object:
        return array.astype(float).round(4).tolist()

    fields = {
        name: rounded(value) if isinstance(value, np.ndarray) else [rounded(x) for x in value]
        for name, value in model._asdict().items()
    }
    path.write_text(json.dumps(fields, separators=(",", ":")).replace("],", "],\n") + "\n")


def _derived_problems(data: Path, model: AlignerModel) -> list[Problem]:
    corpora = derive_corpora(data, CORPORA, held_out=False)
    return list(pose_problems([corpus for _, corpus in corpora], model))


def _read_dev(data: Path) -> list[Gold]:
    return read_gold(data / "alignment" / "textberg_dev.jsonl")


@click.group()
def main() -> None:
    """Refit the weights in place. DATA is the folder of real inputs."""
    torch.set_num_threads(1)


@main.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def networks(data: Path) -> None:
    """The shortlist and the networks. Only the shortlist starts from its present weights."""
    model = fitted_model()
    problems = _derived_problems(data, model)
    model = model._replace(shortlist=fit_shortlist(problems, model.shortlist))
    problems += pose_problems(2 * vary_gold(_read_dev(data)), model)
    model = fit_networks(problems, model, EPOCHS)
    write_model(model, WEIGHTS_FILE)
    report(derive_corpora(data, 100, held_out=True), model)


@main.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--model", "name", default="sentence-transformers/LaBSE")
def embeddings(data: Path, name: str) -> None:
    """The weights of the embeddings' evidence."""
    model, encoder = fitted_model(), load_encoder(name)
    # Networks that have seen the gold set would seem to need no help on it.
    unexposed = fit_networks(_derived_problems(data, model), model, EPOCHS)
    examples = []
    for corpus, weight in [(_read_dev(data), 2), *((c, 1) for c in derive_plain_corpora(data))]:
        lexicon = learn_lexicon(sides(corpus), unexposed)
        examples += weight * [gather_doubts(gold, lexicon, unexposed, encoder) for gold in corpus]
    write_model(model._replace(embeddings=fit_embeddings(examples)), WEIGHTS_FILE)


if __name__ == "__main__":
    main()
