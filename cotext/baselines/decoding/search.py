"""Beam search and sampling over ids. No source's result depends on the others in its batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, inf

from cotext.baselines.experiment import Search
from cotext.baselines.models.model import Decoder, of_beams

_FREE = -1
_GROUP = 64  # of ids, in the first round of finding the likeliest
_STEPS_BETWEEN_SYNCS = 4  # on a GPU, where asking which sources are done makes the host wait


@dataclass(frozen=True, slots=True)
class Constraints:
    """On the target of one source."""

    limit: int  # of ids, with the prefix and the end
    prefix: Sequence[int] = ()
    key: int = 0  # with the seed, decides what is sampled


@dataclass(frozen=True, slots=True)
class AllowedIds:
    """Which ids may stand where."""

    end: int
    openings: Sequence[Sequence[int]] = ()  # the choices for each of the first places
    banned: Sequence[int] = ()  # from all later places
    first_untrained: int | None = None  # ids from here on are left out of the softmax


@dataclass(frozen=True, slots=True)
class BeamRules:
    """The points on which implementations of beam search differ."""

    added_length: int = 0  # tokens that the decoder forces itself, and that count in the length
    scores_forced_end: bool = True  # or else a hypothesis at the limit ends at no cost
    rival: int = 0  # the rank of the ended hypothesis that an open one must beat to go on

    @classmethod
    def of_transformers(cls, forced_tokens: int) -> "BeamRules":
        return cls(forced_tokens, scores_forced_end=False, rival=-1)


@dataclass(frozen=True, slots=True)
class Hypothesis:
    ids: list[int]  # with the prefix, without the end
    score: float  # log-probability of what follows the prefix, over its length to the penalty


class _State(NamedTuple):
    """Of the sources that are still in the batch."""

    numbers: Tensor  # [sources]
    forced: Tensor  # [sources, steps]
    is_unscored: Tensor  # [sources, steps], of forced ids
    divisors: Tensor  # [sources, steps]: the length to the penalty
    uniforms: Tensor  # [sources, steps], for sampling
    scores: Tensor  # [sources, beam]; -inf where a beam is not in use
    ids: Tensor  # [sources, beam, steps]
    ended_scores: Tensor
    ended_ids: Tensor


def beam_width(settings: Search) -> int:
    return 1 if settings.sample else settings.beam


@torch.inference_mode()
def search(
    decoder: Decoder,
    constraints: Sequence[Constraints],
    allowed: AllowedIds,
    settings: Search,
    device: torch.device,
    rules: BeamRules | None = None,
) -> list[list[Hypothesis]]:
    """For each source, up to a beam of hypotheses, best first."""
    rules = rules or BeamRules()
    state = _start(constraints, allowed.end, settings, rules, device)
    banned, *openings = (
        torch.tensor(ids, dtype=torch.long, device=device)
        for ids in (allowed.banned, *allowed.openings)
    )
    forcing = {step for each in constraints for step in (*range(len(each.prefix)), each.limit - 1)}
    results: dict[int, list[Hypothesis]] = {}
    steps = state.forced.shape[1]
    for step in range(steps):
        logits = decoder.step(state.ids[:, :, step - 1] if step else None)
        log_probs = _log_softmax(logits, allowed.first_untrained)
        ending = log_probs[:, :, allowed.end].clone() if step in forcing else None
        if step < len(openings):
            log_probs += torch.full_like(log_probs[0, 0], -inf).index_fill_(0, openings[step], 0)
        else:
            log_probs.index_fill_(2, banned, -inf)
        log_probs, ids = _candidates(log_probs, state.uniforms[:, step, None, None], settings)
        if ending is not None:
            log_probs, ids = _forced(log_probs, ids, ending, state, step)
        state, parents = _advance(state, log_probs, ids, step, allowed.end, rules.rival)
        if beam_width(settings) > 1:
            decoder.follow(parents)
        if device.type != "cpu" and (step + 1) % _STEPS_BETWEEN_SYNCS and step < steps - 1:
            continue
        is_open = state.scores[:, 0] > -inf
        if (size := _rounded_up(int(is_open.sum()))) < len(is_open):
            going, leaving = (~is_open).byte().argsort(stable=True).tensor_split([size])
            results |= _hypotheses(_State(*(part[leaving] for part in state)), allowed.end)
            if not size:
                break
            state = _State(*(part[going] for part in state))
            decoder.keep(going)
    return [results[number] for number in range(len(constraints))]


def _rounded_up(sources: int) -> int:
    """To three binary digits: each smaller batch costs a copy of the cache and new kernels."""
    unit = 1 << max(0, sources.bit_length() - 3)
    return -(-sources // unit) * unit


def _start(
    constraints: Sequence[Constraints],
    end: int,
    settings: Search,
    rules: BeamRules,
    device: torch.device,
) -> _State:
    """All that a step needs of the constraints goes to the device here, once."""
    sources, beam = len(constraints), beam_width(settings)
    steps = max(each.limit for each in constraints)
    forced, uniforms = np.full((sources, steps), _FREE), np.zeros((sources, steps), np.float32)
    for number, each in enumerate(constraints):
        forced[number, : len(each.prefix)] = each.prefix
        forced[number, each.limit - 1] = end
        if settings.sample:
            uniforms[number] = np.random.default_rng([settings.seed, each.key]).random(steps)
    lengths = torch.arange(1, steps + 1) - torch.tensor([[len(c.prefix)] for c in constraints])
    is_unscored = (lengths < 1) | (not rules.scores_forced_end)
    divisors = (lengths.clamp(min=1) + rules.added_length).float() ** settings.length_penalty
    unused = torch.full((sources, beam), -inf)
    scores = unused.clone()
    scores[:, 0] = 0  # one beam to begin with, or all would find the same
    ids = torch.full((sources, beam, steps), end)
    by_step = torch.tensor(forced), is_unscored, divisors, torch.tensor(uniforms)
    parts = torch.arange(sources), *by_step, scores, ids, unused, ids
    return _State(*(part.to(device) for part in parts))


def _log_softmax(logits: Tensor, first_untrained: int | None) -> Tensor:
    if first_untrained is not None:
        logits[:, :, first_untrained:].fill_(-inf)
    # In place where it can be: fresh memory of this size costs the CPU more than the sums do.
    log_probs = logits.float()
    return torch.log_softmax(log_probs, 2, out=log_probs)


def _candidates(log_probs: Tensor, uniforms: Tensor, settings: Search) -> tuple[Tensor, Tensor]:
    """The log-probabilities and ids, [sources, beam, choices], with which each beam may go on."""
    if settings.sample:
        ids = _sampled(log_probs, uniforms, settings)
        return log_probs.gather(2, ids), ids
    return _top_k(log_probs, settings.beam + 1)  # one of them may be the end


def _forced(
    log_probs: Tensor, ids: Tensor, ending: Tensor, state: _State, step: int
) -> tuple[Tensor, Tensor]:
    """Leaves one candidate a beam to each source that is in its prefix or at its limit."""
    forced = state.forced[:, step, None, None]
    only = torch.full_like(log_probs, -inf)
    only[:, :, 0] = ending.masked_fill_(state.is_unscored[:, step, None], 0)
    is_free = forced == _FREE
    return torch.where(is_free, log_probs, only), torch.where(is_free, ids, forced)


def _top_k(log_probs: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, but first of the groups' maxima, since a maximum is far quicker than a ranking."""
    size = log_probs.shape[2]
    if size % _GROUP or size <= 4 * count * _GROUP:
        best, ids = log_probs.topk(min(count, size))
        return best, ids
    groups = log_probs.unflatten(2, (-1, _GROUP)).amax(3).topk(count).indices
    ids = torch.arange(_GROUP, device=groups.device).add(groups[..., None], alpha=_GROUP).flatten(2)
    best, places = log_probs.gather(2, ids).topk(count)
    return best, ids.gather(2, places)


def _sampled(log_probs: Tensor, uniforms: Tensor, settings: Search) -> Tensor:
    ids = None
    if settings.top_k:
        log_probs, ids = _top_k(log_probs, settings.top_k)
    cumulative = (log_probs / settings.temperature).softmax(2).cumsum(2)
    # Above 0 and at most the total, so that no id without probability is ever met first.
    points = (1 - uniforms).clamp(min=1e-9) * cumulative[:, :, -1:]
    places = torch.searchsorted(cumulative, points).clamp(max=log_probs.shape[2] - 1)
    return places if ids is None else ids.gather(2, places)


def _advance(
    state: _State, log_probs: Tensor, ids: Tensor, step: int, end: int, rival: int
) -> tuple[_State, Tensor]:
    """The next state, and the beam that each new beam came from."""
    _, beam, choices = log_probs.shape
    scores, ids = (state.scores[..., None] + log_probs).flatten(1), ids.flatten(1)
    divisor, is_end = state.divisors[:, step, None], ids == end

    # A hypothesis ends only if it is good enough to have stayed in the beam.
    best, places = scores.topk(beam)
    ending = best.div_(divisor).masked_fill_(~is_end.gather(1, places), -inf)
    ending_ids = of_beams(state.ids, places // choices)
    ended_scores, places = torch.cat([state.ended_scores, ending], 1).topk(beam)
    ended_ids = of_beams(torch.cat([state.ended_ids, ending_ids], 1), places)

    scores, places = scores.masked_fill_(is_end, -inf).topk(beam)
    parents = places // choices
    going_ids = of_beams(state.ids, parents)
    going_ids[:, :, step] = ids.gather(1, places)

    # A source is done when a beam of hypotheses has ended, and none that goes on is ahead.
    is_behind = scores[:, :1] / divisor <= ended_scores[:, rival, None]
    scores.masked_fill_(is_behind & (ended_scores[:, -1:] > -inf), -inf)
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
