"""Tasks for lm-evaluation-harness. Prompts are data beside the YAML, which holds no user's text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import yaml

from cotext.errors import CotextError
from cotext.files import writing_outputs
from cotext.release.exports.lines import (
    json_lines,
    offsets_of,
    sentences_of,
    windows_of,
    write_lines,
)
from cotext.release.exports.prompts import PROMPT_COLUMNS, Prompt
from cotext.release.exports.splits import ExportedSplit

_HOOKS = "cotext_hooks"
# The harness's BLEU splits words at spaces, whatever the language.
_WITHOUT_BLEU = ("bo", "dz", "ja", "km", "ko", "lo", "lzh", "my", "th", "wuu", "yue", "zh")


@dataclass(frozen=True, slots=True)
class _TaskSplit:
    """One file of prompts, and the tasks that read it."""

    rows: ExportedSplit
    prompt: Prompt
    source: str
    target: str

    @property
    def name(self) -> str:
        suffix = self.rows.config.removeprefix("-".join(self.rows.langs))
        return re.sub(r"\W", "_", f"cotext_{self.source}_{self.target}{suffix}_{self.rows.split}")

    def tasks(self) -> dict[str, str]:
        """The YAML of each, by name."""
        if self.rows.kind == "contrastive":
            settings: dict[str, Any] = {
                "output_type": "multiple_choice",
                "doc_to_text": "prompt",
                "doc_to_choice": "candidates",
                "doc_to_target": "correct",
                "metric_list": [{"metric": "acc", "aggregation": "mean", "higher_is_better": True}],
            }
            rule = f"process_results: !function {_HOOKS}.contrastive_credit\n"
            return {self.name: self._yaml(self.name, "cotext_contrastive", settings) + rule}
        metrics = ["bleu"] * (self.target not in _WITHOUT_BLEU) + ["chrf"]
        settings = {
            "output_type": "generate_until",
            "doc_to_target": "reference",
            "generation_kwargs": {"until": ["\n"], "do_sample": False, "max_gen_toks": 512},
            "metric_list": [
                {"metric": name, "aggregation": name, "higher_is_better": True} for name in metrics
            ],
        }
        fields = {self.name: "prompt", f"{self.name}_context": "prompt_with_context"}
        return {
            name: self._yaml(name, "cotext_translation", settings | {"doc_to_text": field})
            for name, field in fields.items()
        }

    def documents(self) -> Iterator[pa.RecordBatch]:
        if self.rows.kind == "contrastive":
            return map(self._contrastive, self.rows.batches(["id", "correct", "distance"], 1))
        context = self.prompt.context * self.prompt.shows_context
        return map(self._translation, self.rows.batches(["id", *PROMPT_COLUMNS], context))

    def _translation(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        alone = {"source": self.rows.require_text(sentences_of(batch, self.source))}
        return pa.record_batch(
            {
                "id": batch["id"],
                "prompt": self.prompt.filled(alone, self.source, self.target),
                "prompt_with_context": self.prompt.of_rows(batch, self.source, self.target),
                "reference": self.rows.require_text(sentences_of(batch, self.target)),
            }
        )

    def _contrastive(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """Whole windows are scored, since candidates may differ in their context too."""
        window = {"source": pc.binary_join(windows_of(batch, self.source), " ")}
        candidates = pc.binary_join(batch["candidates"].flatten(), " ")
        return pa.record_batch(
            {
                **{name: batch[name] for name in ("id", "correct", "distance")},
                "prompt": self.prompt.filled(window, self.source, self.target),
                "candidates": pa.LargeListArray.from_arrays(
                    offsets_of(batch["candidates"]), candidates
                ),
            }
        )

    def _yaml(self, name: str, tag: str, settings: dict[str, Any]) -> str:
        data = {"dataset_kwargs": {"file": f"{self.name}.jsonl"}, "test_split": "test"}
        task = {"task": name, "tag": ["cotext", tag], **data, **settings}
        text = yaml.safe_dump(task | {"metadata": {"version": 1}}, sort_keys=False)
        return f"{text}custom_dataset: !function {_HOOKS}.load\n"


def write_tasks(
    splits: Sequence[ExportedSplit], prompt: Prompt, folder: Path, force: bool
) -> list[Path]:
    """Returns the YAML files. Splits that do not translate from the prompt's source get none."""
    if str(folder) == "-":
        raise CotextError("the tasks of lm-eval need a folder, and cannot go to standard output")
    directions = ((rows, _direction(rows, prompt.source)) for rows in splits)
    chosen = [_TaskSplit(rows, prompt, *direction) for rows, direction in directions if direction]
    if not chosen:
        raise CotextError(f"{splits[0]}: does not translate from {prompt.source!r}")
    tasks = {
        folder / f"{name}.yaml": text for each in chosen for name, text in each.tasks().items()
    }
    hooks = package_files(__package__).joinpath("lm_eval_hooks.py").read_text("utf-8")
    texts = tasks | {folder / f"{_HOOKS}.py": hooks}
    data = [folder / f"{each.name}.jsonl" for each in chosen]
    with writing_outputs([*data, *texts], force) as streams:
        for each, stream in zip(chosen, streams, strict=False):
            for lines in json_lines(each.documents()):
                write_lines(stream, lines)
        for text, stream in zip(texts.values(), streams[len(data) :], strict=True):
            stream.write(text.encode())
    return list(tasks)


def _direction(rows: ExportedSplit, source: str | None) -> tuple[str, str] | None:
    if rows.kind == "contrastive":  # it tests one direction only
        original = next(rows.release.batches(rows.config, rows.split, ["original"]))[0][0].as_py()
        return rows.direction(original) if source in (None, original) else None
    return rows.direction(source) if source in (None, *rows.langs) else None
