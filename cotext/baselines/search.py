"""Beam search and sampling over ids. No source's result depends on the others in its batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, inf

from cotext.baselines.experiment import Search
from cotext.baselines.model import Decoder, of_beams

_FREE = -1
_GROUP = 64  # of ids, in the first round of finding the likeliest


@dataclass(frozen=True, slots=True)
class Goal:
    """What to search for, for one source."""

    limit: int  # of ids, with the prefix and the end
    prefix: Sequence[int] = ()
    key: int = 0  # with the seed, decides what is sampled


@dataclass(frozen=True, slots=True)
class Grammar:
    """Which ids may stand where."""

    end: int
    openings: Sequence[Sequence[int]] = ()  # the choices for each of the first places
    banned: Sequence[int] = ()  # from all later places


@dataclass(frozen=True, slots=True)
class Hypothesis:
    ids: list[int]  # with the prefix, without the end
    score: float  # log-probability of what follows the prefix, over its length to the penalty


class _State(NamedTuple):
    """Of the sources that are still in the batch."""

    numbers: Tensor  # [sources]
    forced: Tensor  # [sources, steps]
    prefix_lengths: Tensor  # [sources, 1]
    chances: Tensor  # [sources, steps], for sampling
    scores: Tensor  # [sources, beam]; -inf where a beam is not in use
    ids: Tensor  # [sources, beam, steps]
    ended_scores: Tensor
    ended_ids: Tensor


def beam_width(settings: Search) -> int:
    return 1 if settings.sample else settings.beam


@torch.inference_mode()
def search(
    decoder: Decoder,
    goals: Sequence[Goal],
    grammar: Grammar,
    settings: Search,
    device: torch.device,
) -> list[list[Hypothesis]]:
    """For each source, up to a beam of hypotheses, best first."""
    state = _start(goals, grammar.end, settings, device)
    banned = torch.tensor(grammar.banned, dtype=torch.long, device=device)
    results: dict[int, list[Hypothesis]] = {}
    steps = state.forced.shape[1]
    for step in range(steps):
        logits = decoder.step(state.ids[:, :, step - 1] if step else None)
        gains, ids = _candidates(logits, state, step, grammar, banned, settings)
        state, parents = _advance(state, gains, ids, step, grammar.end, settings.length_penalty)
        if beam_width(settings) > 1:
            decoder.follow(parents)
        if device.type != "cpu" and step % 4 != 3 and step < steps - 1:
            continue  # asking which are done makes the host wait
        is_done = ~(state.scores > -inf).any(1)
        if (size := _rounded_up(int((~is_done).sum()))) < len(is_done):
            going, leaving = is_done.byte().argsort(stable=True).tensor_split([size])
            results |= _hypotheses(_State(*(part[leaving] for part in state)), grammar.end)
            if not size:
                break
            state = _State(*(part[going] for part in state))
            decoder.keep(going)
    return [results[number] for number in range(len(goals))]


def _rounded_up(sources: int) -> int:
    """To three binary digits: each smaller batch costs a copy of the cache and new kernels."""
    unit = 1 << max(0, sources.bit_length() - 3)
    return -(-sources // unit) * unit


def _start(goals: Sequence[Goal], end: int, settings: Search, device: torch.device) -> _State:
    sources, beam, steps = len(goals), beam_width(settings), max(goal.limit for goal in goals)
    forced, chances = np.full((sources, steps), _FREE), np.zeros((sources, steps), np.float32)
    for number, goal in enumerate(goals):
        forced[number, : len(goal.prefix)] = goal.prefix
        forced[number, goal.limit - 1] = end
        if settings.sample:
            chances[number] = np.random.default_rng([settings.seed, goal.key]).random(steps)
    unused = torch.full((sources, beam), -inf)
    scores = unused.clone()
    scores[:, 0] = 0  # one beam to begin with, or all would find the same
    ids = torch.full((sources, beam, steps), end)
    prefix_lengths = torch.tensor([[len(goal.prefix)] for goal in goals])
    constants = torch.arange(sources), torch.tensor(forced), prefix_lengths, torch.tensor(chances)
    return _State(*(part.to(device) for part in (*constants, scores, ids, unused, ids)))


def _candidates(
    logits: Tensor, state: _State, step: int, grammar: Grammar, banned: Tensor, settings: Search
) -> tuple[Tensor, Tensor]:
    """The log-probabilities and ids, [sources, beam, choices], with which each beam may go on."""
    # In place where it can be: fresh memory of this size costs the CPU more than the sums do.
    gains = logits.float()
    torch.log_softmax(gains, 2, out=gains)
    ending = gains[:, :, grammar.end].clone()
    if step < len(grammar.openings):
        allowed = torch.tensor(grammar.openings[step], device=gains.device)
        gains += torch.full_like(gains[0, 0], -inf).index_fill_(0, allowed, 0)
    else:
        gains.index_fill_(2, banned, -inf)
    if settings.sample:
        ids = _sampled(gains, state.chances[:, step, None, None], settings)
        gains = gains.gather(2, ids)
    else:
        gains, ids = _likeliest(gains, settings.beam + 1)  # one of them may be the end

    forced = state.forced[:, step, None, None]
    only = torch.full_like(gains, -inf)
    only[:, :, 0] = torch.where(step < state.prefix_lengths, 0, ending)
    return torch.where(forced == _FREE, gains, only), torch.where(forced == _FREE, ids, forced)


def _likeliest(gains: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, but first of the groups' maxima, since a maximum is far quicker than a ranking."""
    size = gains.shape[2]
    if size % _GROUP or size <= 4 * count * _GROUP:
        best, ids = gains.topk(min(count, size))
        return best, ids
    groups = gains.unflatten(2, (-1, _GROUP)).amax(3).topk(count).indices
    ids = (groups[..., None] * _GROUP + torch.arange(_GROUP, device=gains.device)).flatten(2)
    best, places = gains.gather(2, ids).topk(count)
    return best, ids.gather(2, places)


def _sampled(gains: Tensor, chances: Tensor, settings: Search) -> Tensor:
    ids = None
    if settings.top_k:
        gains, ids = _likeliest(gains, settings.top_k)
    cumulative = (gains / settings.temperature).softmax(2).cumsum(2)
    # Above 0 and at most the total, so that no id without probability is ever met first.
    points = (1 - chances).clamp(min=1e-9) * cumulative[:, :, -1:]
    places = torch.searchsorted(cumulative, points).clamp(max=gains.shape[2] - 1)
    return places if ids is None else ids.gather(2, places)


def _advance(
    state: _State, gains: Tensor, ids: Tensor, step: int, end: int, penalty: float
) -> tuple[_State, Tensor]:
    """The next state, and the beam that each new beam came from."""
    _, beam, choices = gains.shape
    scores, ids = (state.scores[..., None] + gains).flatten(1), ids.flatten(1)
    divisor = (step + 1 - state.prefix_lengths).clamp(min=1) ** penalty

    # A hypothesis ends only if it is good enough to have stayed in the beam.
    best, places = scores.topk(beam)
    ending = torch.where(ids.gather(1, places) == end, best / divisor, -inf)
    ending_ids = of_beams(state.ids, places // choices)
    ended_scores, places = torch.cat([state.ended_scores, ending], 1).topk(beam)
    ended_ids = of_beams(torch.cat([state.ended_ids, ending_ids], 1), places)

    scores, places = scores.masked_fill(ids == end, -inf).topk(beam)
    parents = places // choices
    going_ids = of_beams(state.ids, parents)
    going_ids[:, :, step] = ids.gather(1, places)

    # A source is done when a beam of hypotheses has ended, and none that goes on is ahead.
    is_done = (ended_scores[:, -1:] > -inf) & (scores[:, :1] / divisor <= ended_scores[:, :1])
    scores = scores.masked_fill(is_done, -inf)
    changes = {"ended_scores": ended_scores, "ended_ids": ended_ids}
    return state._replace(scores=scores, ids=going_ids, **changes), parents


def _hypotheses(state: _State, end: int) -> dict[int, list[Hypothesis]]:
    ended = (part.tolist() for part in (state.numbers, state.ended_ids, state.ended_scores))
    return {
        number: [
            Hypothesis(ids[: ids.index(end)], score)
            for ids, score in zip(all_ids, scores, strict=True)
            if score > -inf
        ]
        for number, all_ids, scores in zip(*ended, strict=True)
    }
