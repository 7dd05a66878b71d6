"""Text that models write for a corpus. It has the right number of sentences, or it is refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from cotext.baselines.data import Selection
from cotext.baselines.decoding.cache_keys import decoding_version
from cotext.baselines.decoding.translator import Translation, Translator
from cotext.baselines.experiment import Search
from cotext.baselines.runs import Run
from cotext.cache import file_digest, key_of
from cotext.derived.steps import Outcome
from cotext.errors import CotextError
from cotext.examples import Layout, Level, Row

TOO_LONG = "too long"
# A beam would only repeat its mistake, so a retry samples, among the likeliest ids.
_RETRY_TOP_K = 5


@dataclass(frozen=True)
class TextGenerator:
    """A run and how to decode with it. The model is loaded when it is first needed."""

    run: Run
    search: Search
    tags: Mapping[Level, str] = field(default_factory=dict)  # in place of the rows' own
    device: str = "auto"
    precision: str = "fp32"
    batch_tokens: int | None = None

    def __post_init__(self) -> None:
        if held := {source.split for source in self.run.experiment.sources} - {"train"}:
            raise CotextError(f"{self.run.folder}: learnt from {min(held)}, which it could recite")
        if unused := self.tags.keys() - (
            self.layout.levels if self.layout.tags == "source" else ()
        ):
            raise CotextError(f"{self.run.folder}: takes no {min(unused)} tag on its source")

    @property
    def layout(self) -> Layout:
        return self.run.experiment.examples

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What a manifest says of it."""
        return {
            "weights": file_digest(self.run.weights_file),
            "search": msgspec.to_builtins(self.search),
            "tags": dict(self.tags),
            "precision": self.precision,
        }

    @property
    def key(self) -> str:
        return key_of(self.settings, self.run.experiment, decoding_version(__name__, self.run))

    @cached_property
    def _translator(self) -> Translator:
        return self.run.translator(self.device, self.precision, self.batch_tokens)

    def require_tags(self, rows: Selection) -> None:
        """Monolingual text often has a corpus tag that no pair had, so say so before the work."""
        given = {**self.layout.fixed_tags, **self.tags}
        for level in self.layout.levels if self.layout.tags == "source" else ():
            rows.require_columns([] if level in given else [level])
            names = {given[level]} if level in given else rows.tag_names(level)
            known = self.run.vocabulary().tags.levels[level]
            if unknown := names.difference(known):
                advice = f"give one of {', '.join(known)} with --tag {level}=TAG"
                raise CotextError(f"{self.run.folder}: has no tag {min(unknown)}: {advice}")

    def write(self, rows: Sequence[Row], sizes: Sequence[int], search: Search) -> list[Outcome]:
        """For each monolingual row, as many sentences as `sizes` asks."""
        translator = self._translator
        layout = msgspec.structs.replace(
            self.layout, fixed_tags={**self.layout.fixed_tags, **self.tags}
        )
        sources = translator.vocabulary.encode([layout.source_of(row) for row in rows], "source")
        longest = self.run.experiment.training.max_length
        fits = [len(ids) <= min(longest, translator.model.longest or longest) for ids in sources]
        short = [row for row, is_short in zip(rows, fits, strict=True) if is_short]
        results = iter(translator.translate_rows(short, search, fixed_tags=self.tags, whole=True))
        return [
            _judged(next(results), size) if is_short else TOO_LONG
            for size, is_short in zip(sizes, fits, strict=True)
        ]

    def translate(self, rows: Sequence[Row], search: Search) -> list[Outcome]:
        """Each row's context and text. A model of sentences takes them one by one."""
        windows = [[*row.get("context", ()), row["text"]] for row in rows]
        if self.layout.form == "window":
            return self.write(rows, list(map(len, windows)), search)
        single = [
            {**row, "id": f"{row['id']} {place}", "text": text}
            for row, window in zip(rows, windows, strict=True)
            for place, text in enumerate(window)
        ]
        results = iter(self.write(single, [1] * len(single), search))
        return [_joined([next(results) for _ in window]) for window in windows]


def back_translate(generator: TextGenerator, attempts: int, rows: Sequence[Row]) -> list[Outcome]:
    search = generator.search
    if not search.sample:
        search = msgspec.structs.replace(search, sample=True, top_k=_RETRY_TOP_K)
    return _retried(
        rows,
        attempts,
        lambda some, again: generator.translate(some, search if again else generator.search),
    )


def generate_contexts(
    sampler: TextGenerator, reverse: TextGenerator, size: int, attempts: int, rows: Sequence[Row]
) -> list[Outcome]:
    """For each row, `size` sampled sentences and then their translations."""

    def attempt(some: Sequence[Row], _: bool) -> list[Outcome]:
        samples = sampler.write(some, [size] * len(some), sampler.search)
        windows = [
            {**row, "context": sample}
            for row, sample in zip(some, samples, strict=True)
            if not isinstance(sample, str)
        ]
        # The row's own sentence is translated too, for its context's sake, and then left out.
        results = iter(reverse.translate(windows, reverse.search))
        found = [
            each if isinstance(each, str) else _joined([each, next(results)]) for each in samples
        ]
        return [each if isinstance(each, str) else each[:-1] for each in found]

    return _retried(rows, attempts, attempt)


def _retried(
    rows: Sequence[Row], attempts: int, attempt: Callable[[Sequence[Row], bool], list[Outcome]]
) -> list[Outcome]:
    """A sample depends on the row's id, so each attempt gives the row another."""
    outcomes: dict[int, Outcome] = {}
    waiting = list(range(len(rows)))
    for number in range(attempts):
        some = [{**rows[index], "id": f"{rows[index]['id']} {number}"} for index in waiting]
        outcomes.update(zip(waiting, attempt(some, number > 0), strict=True))
        if not (waiting := [index for index in waiting if isinstance(outcomes[index], str)]):
            break
    return list(outcomes.values())


def _judged(result: Translation, size: int) -> Outcome:
    sentences = [" ".join(sentence.split()) for sentence in result.sentences]
    if result.is_cut:
        return "never ended"
    if len(sentences) != size:
        return "wrong number of sentences"
    return sentences if all(sentences) else "empty sentence"


def _joined(outcomes: Sequence[Outcome]) -> Outcome:
    """All their sentences, or the first reason."""
    reasons = [each for each in outcomes if isinstance(each, str)]
    return reasons[0] if reasons else [sentence for each in outcomes for sentence in each]
