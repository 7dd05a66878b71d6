"""Decodes and scores with the runs of a `RunStore`, and caches every result."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from cotext.baselines.data import Selection, contrastive_items
from cotext.baselines.decoding.cache_keys import decoding_version, keyed_precision
from cotext.baselines.decoding.search import beam_width
from cotext.baselines.metrics.contrastive import contrastive_accuracy
from cotext.baselines.metrics.translation import translation_scores
from cotext.baselines.runs import Run
from cotext.cache import code_version, file_digest, key_of, library_versions, make_entry
from cotext.examples import Level, Row, sentence_of
from cotext.reproduction.estimates import RESAMPLES, Estimate, Sample
from cotext.reproduction.plan import RunId
from cotext.reproduction.report import Unavailable
from cotext.reproduction.run_store import RunStore

# The two protocols, and the paper's with the `ABS` rows left in, which holds the lines of both.
View = Literal["paper", "sentences", "with-abs"]
T = TypeVar("T")


class Output(Struct, frozen=True):
    text: str
    tags: tuple[str, ...]


Decoded = Sequence[tuple[Row, Output]]


class Evaluator:
    def __init__(self, store: RunStore) -> None:
        self.store, self.release = store, store.release
        self.config = "-".join(sorted(store.plan.directions[0].split("-")))
        self.release.config(self.config)  # or else it is the other paper's data
        self.signatures: set[str] = set()
        self._rows: dict[tuple[str, View], list[Row]] = {}
        self._results: dict[str, Any] = {}
        self._digests: dict[RunId, str] = {}

    def rows(self, split: str, view: View = "sentences") -> list[Row]:
        if (split, view) not in self._rows:
            self.store.require_split(self.config, split)
            if view == "with-abs":
                both = [*self.rows(split, "paper"), *self.rows(split, "sentences")]
                rows = list({row["id"]: row for row in both}.values())
            else:
                rows = list(Selection(self.release, self.config, split, view).rows())
            self._rows[split, view] = rows
        return self._rows[split, view]

    def decode(
        self,
        run_id: RunId,
        split: str,
        view: View = "sentences",
        prefix: int | None = None,
        tags: Mapping[Level, str] | None = None,
    ) -> Decoded:
        """By default all target tags are forced. `tags` stand in for the rows' own."""
        if not (shown := self.rows(split, view)):
            raise Unavailable(f"{split} has no line under the paper's protocol")
        levels = self.store.run(run_id).experiment.examples.target_levels
        outputs = self._outputs(
            run_id, split, len(levels) if prefix is None else prefix, tags or {}
        )
        return [(row, outputs[row["id"]]) for row in shown]

    def score(self, run_id: RunId, decoded: Decoded, metric: str = "bleu") -> Estimate | None:
        references = [sentence_of(row, run_id.target) for row, _ in decoded]
        return self.score_lines([out.text for _, out in decoded], references, run_id.target, metric)

    def score_lines(
        self, lines: Sequence[str], references: Sequence[str], lang: str, metric: str
    ) -> Estimate | None:
        if not lines:
            return None

        def bootstrap() -> tuple[Estimate, str]:
            [found] = translation_scores({"": lines}, references, lang, None, [metric], RESAMPLES)
            half = found.interval or 0.0
            interval = max(found.score - half, 0.0), found.score + half
            return Estimate(found.score, interval), f"{metric} `{found.signature}`"

        code = code_version(__name__), library_versions("sacrebleu")
        key = key_of(lines, references, lang, metric, RESAMPLES, code)
        estimate, signature = self._cached("scores", key, tuple[Estimate, str], bootstrap)
        self.signatures.add(signature)
        return estimate

    def credits(self, run_id: RunId, split: str) -> Sample:
        """In percent for each contrastive item. Those with the same source are one group."""
        config = f"{self.config}-contrastive"
        self.store.require_split(config, split)
        run, items = self.store.run(run_id), contrastive_items(self.release, config, split)

        def judge() -> list[float]:
            losses = run.translator(self.store.device).contrastive_losses(items)
            return [100 * credit for credit in contrastive_accuracy(items, losses).credits]

        credits = self._cached("credits", self._key(run_id, run, split), list[float], judge)
        return credits, [item.source for item in items]

    def _outputs(
        self, run_id: RunId, split: str, forced: int, tags: Mapping[Level, str]
    ) -> dict[str, Output]:
        """By id, for the rows of every view."""
        run = self.store.run(run_id)
        is_abstracts = self.release.config(self.config).kind == "abstracts"

        def translate() -> dict[str, Output]:
            known = run.vocabulary().tags.levels
            for level, name in tags.items():
                if name not in known[level]:
                    raise Unavailable(f"the data has no tag {name}")
            rows = self.rows(split, "with-abs" if is_abstracts else "sentences")
            outputs = self._unaffected(run_id, split, forced, tags, rows)
            if not (rows := [row for row in rows if row["id"] not in outputs]):
                return outputs
            translator = run.translator(self.store.device, run.experiment.training.precision)
            results = translator.translate_rows(rows, None, forced, tags)
            pairs = zip(rows, results, strict=True)
            return outputs | {row["id"]: Output(result.text, result.tags) for row, result in pairs}

        key = self._key(run_id, run, split, forced, tags)
        return self._cached("translations", key, dict[str, Output], translate)

    def _unaffected(
        self, run_id: RunId, split: str, forced: int, tags: Mapping[Level, str], rows: Sequence[Row]
    ) -> dict[str, Output]:
        """Lines that a plainer decoding settles. Made anew, they could differ by rounding alone."""
        experiment = self.store.run(run_id).experiment
        if tags:
            ids = [row["id"] for row in rows if tags.items() <= row.items()]
            plainer = self._outputs(run_id, split, forced, {}) if ids else {}
        elif forced and beam_width(experiment.search) == 1:
            # A single beam that wrote a tag by itself goes the same way when given that tag.
            layout, last = experiment.examples, forced - 1
            plainer = self._outputs(run_id, split, last, {})
            given = {row["id"]: layout.tag(row, layout.target_levels[last]).name for row in rows}
            ids = [id_ for id_, name in given.items() if plainer[id_].tags[last] == name]
        else:
            return {}
        return {id_: plainer[id_] for id_ in ids}

    def _key(self, run_id: RunId, run: Run, *more: object) -> str:
        if run_id not in self._digests:
            weights, experiment = file_digest(run.weights_file), run.experiment
            layout, search = experiment.examples, experiment.search
            precision = keyed_precision(experiment.training.precision, self.store.device)
            code = decoding_version(__name__, run)
            self._digests[run_id] = key_of(
                weights, layout, search, precision, self.release.digest, code
            )
        return key_of(self._digests[run_id], *more)

    def _cached(self, stage: str, key: str, kind: type[T], make: Callable[[], T]) -> T:
        if key not in self._results:
            entry = make_entry(
                self.store.folder / stage / key,
                lambda folder: (folder / "result.json").write_bytes(msgspec.json.encode(make())),
            )
            text = (entry / "result.json").read_bytes()
            self._results[key] = msgspec.json.decode(text, type=kind)
        result: T = self._results[key]
        return result
