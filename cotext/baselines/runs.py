"""A run's folder. It holds JSON, SentencePiece models and safetensors: nothing that executes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from cotext.baselines.decoding.translator import Translator
from cotext.baselines.devices import find_device, find_dtype
from cotext.baselines.experiment import Experiment
from cotext.baselines.inputs.vocabulary import SentencePieceVocabulary, Vocabulary
from cotext.baselines.models.model import Model
from cotext.baselines.models.transformer import Transformer
from cotext.errors import CotextError, needing_extra
from cotext.files import replacing
from cotext.release.manifest import Tally

FORMAT_VERSION = 1
RECORD = "run.json"
VOCABULARY = "vocabulary"
BEST = "best.safetensors"
CHECKPOINT = "checkpoint.safetensors"
LOG = "log.jsonl"
_OPTIMISER = "optimiser/"


class RunRecord(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    cotext_version: str
    experiment: Experiment
    releases: dict[str, str]  # their digests, by name
    parent: str | None  # SHA-256 of the weights that it started from
    examples: list[Tally]  # for each source


class Progress(Struct):
    update: int = 0
    position: tuple[int, int] = (0, 0)  # in the data
    tokens: int = 0
    seconds: float = 0.0  # of training, with its validations and checkpoints
    best_update: int | None = None
    best_score: float | None = None  # BLEU, or minus the loss
    validations_since_best: int = 0
    log_lines: int = 0
    schedule_start: int = 0  # the update of the parent's schedule that this run went on from


@dataclass(frozen=True, slots=True)
class Run:
    folder: Path
    record: RunRecord

    @property
    def experiment(self) -> Experiment:
        return self.record.experiment

    @property
    def weights_file(self) -> Path:
        """The best on validation, or else the latest."""
        for name in (BEST, CHECKPOINT):
            if (self.folder / name).is_file():
                return self.folder / name
        raise CotextError(f"{self.folder}: has no weights yet")

    def progress(self) -> Progress | None:
        """As of the latest checkpoint."""
        if not (file := self.folder / CHECKPOINT).is_file():
            return None
        with _reading(file), safe_open(file, "pt") as tensors:
            return msgspec.json.decode(tensors.metadata()["progress"], type=Progress)

    def log(self) -> list[dict[str, Any]]:
        """Learning curves: each entry has `update`, and the figures of training or validation."""
        with _reading(file := self.folder / LOG):
            lines = file.read_bytes().split(b"\n")[:-1]  # a kill may leave half a line
            return [msgspec.json.decode(line) for line in lines]

    def vocabulary(self) -> Vocabulary:
        return open_vocabulary(self.folder / VOCABULARY, self.experiment)

    def model(self, vocabulary: Vocabulary, file: Path | None = None) -> Model:
        """With the weights in `file`, or else the run's best."""
        model = new_model(self.experiment, vocabulary, published_weights=False)
        file = file or self.weights_file
        with _reading(file):
            model.load_weights(_read_tensors(file, of_optimiser=False))
        return model

    def translator(
        self, device: str = "auto", precision: str = "fp32", batch_tokens: int | None = None
    ) -> Translator:
        found = find_device(device)
        dtype, vocabulary = find_dtype(precision, found), self.vocabulary()
        model = self.model(vocabulary).to(found)
        return Translator(model, vocabulary, self.experiment, dtype, batch_tokens)

    def optimiser_state(self) -> dict[str, Tensor]:
        with _reading(self.folder / CHECKPOINT):
            return _read_tensors(self.folder / CHECKPOINT, of_optimiser=True)

    def save_record(self) -> None:
        with replacing(self.folder / RECORD) as file:
            file.write_bytes(msgspec.json.format(msgspec.json.encode(self.record)) + b"\n")

    def save_best(self, weights: dict[str, Tensor]) -> None:
        with replacing(self.folder / BEST) as file:
            save_file(weights, file)

    def save_checkpoint(
        self, weights: dict[str, Tensor], optimiser: Mapping[str, Tensor], progress: Progress
    ) -> None:
        tensors = weights | {_OPTIMISER + name: value for name, value in optimiser.items()}
        with replacing(self.folder / CHECKPOINT) as file:
            save_file(tensors, file, {"progress": msgspec.json.encode(progress).decode()})


def open_run(folder: str | Path | Run) -> Run:
    if isinstance(folder, Run):
        return folder
    if not (file := Path(folder) / RECORD).is_file():
        raise CotextError(f"{folder}: not a cotext run: it has no {RECORD}")
    with _reading(file):
        text = file.read_text("utf-8-sig")
        version = msgspec.json.decode(text, type=dict).get("format_version")
        if version != FORMAT_VERSION:
            raise CotextError(f"{file}: run format {version} needs another version of cotext")
        return Run(Path(folder), msgspec.json.decode(text, type=RunRecord))


def open_vocabulary(folder: Path, experiment: Experiment) -> Vocabulary:
    with _reading(folder):
        if not experiment.model.pretrained:
            return SentencePieceVocabulary(folder)
        with needing_extra("transformers"):
            from cotext.baselines.inputs.pretrained_vocabulary import PretrainedVocabulary
        return PretrainedVocabulary(folder)


def new_model(experiment: Experiment, vocabulary: Vocabulary, published_weights: bool) -> Model:
    size, dropout = experiment.model, experiment.training.dropout
    if not size.pretrained:
        return Transformer(size, vocabulary.size, dropout)
    from cotext.baselines.inputs.pretrained_vocabulary import PretrainedVocabulary
    from cotext.baselines.models.pretrained import Pretrained
    from cotext.baselines.models.t5 import T5

    assert isinstance(vocabulary, PretrainedVocabulary)
    kind = T5 if vocabulary.config().model_type in ("t5", "mt5") else Pretrained
    return kind(vocabulary, dropout, size.pretrained if published_weights else None)


def _read_tensors(file: Path, of_optimiser: bool) -> dict[str, Tensor]:
    with safe_open(file, "pt") as tensors:
        names = [name for name in tensors.keys() if name.startswith(_OPTIMISER) == of_optimiser]  # noqa: SIM118
        return {name.removeprefix(_OPTIMISER): tensors.get_tensor(name) for name in names}


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, ValueError, msgspec.DecodeError, SafetensorError) as error:
        raise CotextError(f"{file}: missing or damaged: {error}") from None
