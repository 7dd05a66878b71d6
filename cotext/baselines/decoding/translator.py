"""A trained model at work: translating rows or segments, and scoring given targets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import torch
from msgspec.structs import replace as replace_fields

from cotext.baselines.decoding.search import (
    AllowedIds,
    BeamRules,
    Constraints,
    Hypothesis,
    beam_width,
    search,
)
from cotext.baselines.devices import find_device, find_dtype
from cotext.baselines.experiment import Experiment, Search
from cotext.baselines.inputs.batches import Batch, by_length, moved, padded
from cotext.baselines.inputs.tokenised import Ids, Pair, encode_examples
from cotext.baselines.inputs.vocabulary import Vocabulary
from cotext.baselines.models.attention import attention_backends
from cotext.baselines.models.model import Model
from cotext.baselines.training.loss import token_losses
from cotext.documents import ContrastiveItem
from cotext.errors import CotextError
from cotext.examples import SEPARATOR, Example, Level, Row, Segment, Tag, separated
from cotext.progress import progress_bar

# Source tokens times beams. A GPU needs many, to hide the cost of launching each step's kernels.
_CPU_BATCH_TOKENS = 16_384
_GPU_BYTES_PER_TOKEN = 320_000  # leaves room for the cache and logits of a model of 600M weights
_LOGITS_PER_TOKEN = 2048  # a beam's row of logits counts as tokens of the batch at this rate

Segments = Sequence[Segment]


@dataclass(frozen=True, slots=True)
class Translation:
    text: str  # the last sentence
    sentences: tuple[str, ...]  # all that the model wrote, however many
    tags: tuple[str, ...]  # on the target, whether forced or predicted
    score: float
    is_cut: bool  # at the limit of length


def decoding_precision(precision: str | None, device: str) -> str:
    """`fp32` or `bf16`. By default a CPU decodes in fp32, and a GPU in bf16 if it has it."""
    found = find_device(device)
    dtype = find_dtype(precision or ("fp32" if found.type == "cpu" else "auto"), found)
    return "bf16" if dtype == torch.bfloat16 else "fp32"


def _batch_tokens(device: torch.device) -> int:
    if device.type != "cuda":
        return _CPU_BATCH_TOKENS
    return int(torch.cuda.get_device_properties(device).total_memory // _GPU_BYTES_PER_TOKEN)


class Translator:
    def __init__(
        self,
        model: Model,
        vocabulary: Vocabulary,
        experiment: Experiment,
        dtype: torch.dtype = torch.float32,
        batch_tokens: int | None = None,
    ) -> None:
        self.model, self.vocabulary, self.experiment = model.frozen(dtype), vocabulary, experiment
        self.layout = experiment.examples
        self._max_length = experiment.training.max_length  # past it, a model writes nonsense
        self.device = model.output.weight.device
        self.batch_tokens = batch_tokens or _batch_tokens(self.device)
        self._pays_for_padding = self.device.type == "cpu"  # a GPU would idle instead
        self._rules = BeamRules()
        self._search_vocabulary = vocabulary
        self._first_untrained: int | None = None
        if experiment.model.pretrained:
            self._follow_transformers()

    def _follow_transformers(self) -> None:
        """So that a pretrained model decodes as it does under `generate`."""
        from cotext.baselines.inputs.pretrained_vocabulary import PretrainedVocabulary

        vocabulary, layout = self.vocabulary, self.layout
        assert isinstance(vocabulary, PretrainedVocabulary)
        self._rules = BeamRules.of_transformers(len(vocabulary.forced_start))
        if not (self.experiment.training.updates or self.experiment.fine_tunes):
            self._search_vocabulary = vocabulary.as_published()
            if layout.form == "sentence" and not layout.target_levels:
                self._first_untrained = vocabulary.first_byte

    def translate_rows(
        self,
        rows: Iterable[Row],
        search: Search | None = None,
        prefix: int = 0,
        fixed_tags: Mapping[Level, str] | None = None,
        whole: bool = False,
    ) -> list[Translation]:
        """Forces the first `prefix` target tags. `fixed_tags` stand in for the rows' own."""
        # A row's own sentence goes last, wherever training put it, since the last is the result.
        rows = [{**row, "slot": len(row["context"])} if "slot" in row else row for row in rows]
        layout = replace_fields(
            self.layout, fixed_tags={**self.layout.fixed_tags, **(fixed_tags or {})}
        )
        if not 0 <= prefix <= len(layout.target_levels):
            count = len(layout.target_levels)
            raise CotextError(f"a prefix of {prefix} tags, but the model has {count} on its target")
        for level, name in (fixed_tags or {}).items():
            self.vocabulary.id_of(Tag(name))
            if name not in (known := self.vocabulary.tags.levels.get(level, [name])):
                advice = f"give {' or '.join(known)}, or name its level, as in section=RES"
                raise CotextError(f"{name} is not a {level} tag: {advice}")
        levels = layout.target_levels[:prefix]
        prefixes = [[layout.tag(row, level) for level in levels] for row in rows]
        keys = [crc32(row["id"].encode()) for row in rows]
        sources = [layout.source_of(row) for row in rows]
        return self.translate(sources, search, prefixes, keys, whole)

    def translate(
        self,
        sources: Sequence[Segments],
        search: Search | None = None,
        prefixes: Sequence[Segments] | None = None,
        keys: Sequence[int] | None = None,
        whole: bool = False,
    ) -> list[Translation]:
        """A sample depends on the seed and the source's key, which by default is its index.

        Unless it is wanted `whole`, a window gives up context to get its last sentence translated.
        """
        if any(isinstance(source, str) for source in sources):
            raise TypeError("each source is a sequence of segments, such as [sentence]")
        prefixes = prefixes or [()] * len(sources)
        settings = search or self.experiment.search
        keys = (keys or range(len(sources))) if settings.sample else [0] * len(sources)
        source_ids = self._search_vocabulary.encode(sources, "source")
        prefix_ids = [tuple(ids[:-1]) for ids in self.vocabulary.encode(prefixes, "target")]
        constraints = {
            index: Constraints(self._limit(len(ids), len(prefix), SEPARATOR in source), prefix, key)
            for index, (source, ids, prefix, key) in enumerate(
                zip(sources, source_ids, prefix_ids, keys, strict=True)
            )
            if whole or SEPARATOR not in source or len(ids) <= self._max_length
        }
        # Headings and short replies recur, and are decoded once.
        tasks = {
            index: (tuple(source_ids[index]), constraint)
            for index, constraint in constraints.items()
        }
        distinct = list(dict.fromkeys(tasks.values()))
        found = self.search_ids([ids for ids, _ in distinct], [g for _, g in distinct], settings)
        best = dict(zip(distinct, found, strict=True))
        results = {
            index: self._read(best[task], constraints[index]) for index, task in tasks.items()
        }

        shorter = {
            index: less
            for index, source in enumerate(() if whole else sources)
            if SEPARATOR in source and (less := _with_less_context(source, results.get(index)))
        }
        if shorter:
            tags = [_tags(prefixes[index]) for index in shorter]
            again = self.translate([*shorter.values()], search, tags, [keys[i] for i in shorter])
            for index, result in zip(shorter, again, strict=True):
                results[index] = replace(results.get(index, result), text=result.text)
        return [results[index] for index in range(len(sources))]

    @torch.inference_mode()
    @attention_backends()
    def search_ids(
        self, sources: Sequence[Sequence[int]], constraints: Sequence[Constraints], settings: Search
    ) -> list[Hypothesis]:
        self._require_positions(sources)
        beam, allowed = beam_width(settings), self._allowed_ids()
        best: dict[int, Hypothesis] = {}
        with progress_bar(
            desc="translate", total=len(sources), unit=" lines", delay=5, leave=False
        ) as bar:
            # A short source still takes a row of logits, and may have a long target.
            least = max(16, self.vocabulary.size // _LOGITS_PER_TOKEN)
            sizes = [
                max(len(ids), each.limit // 4, least)
                for ids, each in zip(sources, constraints, strict=True)
            ]
            for group in by_length(sizes, self.batch_tokens // beam, self._pays_for_padding):
                rows = moved(padded([sources[index] for index in group]), self.device)
                decoder = self.model.decoder(rows, beam)
                found = search(
                    decoder,
                    [constraints[i] for i in group],
                    allowed,
                    settings,
                    self.device,
                    self._rules,
                )
                if not all(found):
                    raise CotextError("the model gives no finite score: its weights are damaged")
                best |= {index: beams[0] for index, beams in zip(group, found, strict=True)}
                bar.update(len(group))
        return [best[index] for index in range(len(sources))]

    def losses(self, examples: Sequence[Example]) -> list[float]:
        """The negative log-probability of each target, in nats. Equal examples tie exactly."""
        distinct = list(dict.fromkeys(examples))
        losses = self.pair_losses(encode_examples(self.vocabulary, distinct))
        by_example = dict(zip(distinct, losses, strict=True))
        return [by_example[example] for example in examples]

    @torch.inference_mode()
    @attention_backends()
    def pair_losses(self, pairs: Sequence[Pair]) -> list[float]:
        self._require_positions(ids for pair in pairs for ids in pair)
        losses: dict[int, float] = {}
        lengths = [max(map(len, pair)) for pair in pairs]
        for group in by_length(lengths, self.batch_tokens // 4, self._pays_for_padding):
            sides = (padded([pairs[index][side] for index in group]) for side in (0, 1))
            batch = Batch(*sides).to(self.device)
            sums = token_losses(self.model(batch), self.model.output, batch.target).sum(1)
            losses.update(zip(group, sums.tolist(), strict=True))
        return [losses[index] for index in range(len(pairs))]

    def contrastive_losses(self, items: Sequence[ContrastiveItem]) -> list[float]:
        """One a candidate, in order. A sentence-level model sees the last sentences alone."""
        if self.layout.form == "context" or self.layout.tagged_levels:
            raise CotextError("contrastive sets are for models that translate, without tags")
        seen = slice(None) if self.layout.form == "window" else slice(-1, None)
        return self.losses(
            [
                Example(tuple(separated(item.source[seen])), tuple(separated(candidate[seen])))
                for item in items
                for candidate in item.candidates
            ]
        )

    def _limit(self, source: int, prefix: int, is_window: bool) -> int:
        free = self._max_length if self.layout.form == "context" else 2 * source + 16
        if is_window:
            free = min(free, self._max_length)
        limit = max(free + len(self.layout.target_levels), prefix + source + 1)
        return min(limit, self.model.longest or limit)

    def _require_positions(self, sequences: Iterable[Ids]) -> None:
        longest = max((len(ids) for ids in sequences), default=0)
        if self.model.longest and longest > self.model.longest:
            raise CotextError(f"a line has {longest} tokens; the model takes {self.model.longest}")

    def _allowed_ids(self) -> AllowedIds:
        """Tags open a target, each of its level, and stand nowhere else."""
        vocabulary = self._search_vocabulary
        openings = [
            [vocabulary.id_of(Tag(name)) for name in vocabulary.tags.levels[level]]
            for level in self.layout.target_levels
        ]
        first_banned = vocabulary.id_of(SEPARATOR) + (self.layout.form != "sentence")
        banned = [*vocabulary.unwritable, *range(first_banned, vocabulary.size)]
        return AllowedIds(vocabulary.end, openings, banned, self._first_untrained)

    def _read(self, hypothesis: Hypothesis, constraint: Constraints) -> Translation:
        segments = self._search_vocabulary.decode(hypothesis.ids)
        sentences = [""]
        for segment in segments:
            if segment == SEPARATOR:
                sentences.append("")
            elif isinstance(segment, str):
                sentences[-1] += segment
        last = next(filter(None, reversed(sentences)), "")
        tags = tuple(tag.name for tag in _tags(segments))
        is_cut = len(hypothesis.ids) + 1 >= constraint.limit
        return Translation(last, tuple(sentences), tags, hypothesis.score, is_cut)


def _with_less_context(window: Segments, result: Translation | None) -> Segments | None:
    """What to translate in its place, if it was too long to try or its last sentence is lost."""
    if result is None or result.is_cut:
        return [*_tags(window), *window[window.index(SEPARATOR) + 1 :]]
    is_one_sentence = sum(map(bool, result.sentences)) < 2
    return [*_tags(window), window[-1]] if is_one_sentence else None


def _tags(segments: Segments) -> list[Tag]:
    return [segment for segment in segments if isinstance(segment, Tag)]
