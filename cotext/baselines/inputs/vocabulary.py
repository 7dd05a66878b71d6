"""Segments to ids and back. Tags and the separator have ids that no text can spell."""

import io
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Literal

import msgspec
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from cotext.baselines.experiment import Subwords
from cotext.cache import cached, code_version, key_of, library_versions, sha256_of
from cotext.errors import CotextError
from cotext.examples import BACK_TRANSLATED, SEPARATOR, Segment, Tag

ModelSide = Literal["source", "target"]
SIDES: tuple[ModelSide, ModelSide] = ("source", "target")
# Ids after the text's own, for the separator and tags. Fine-tuning takes new tags from the spare.
MARK_IDS = 64
_TAGS = "tags.json"


class Tags(msgspec.Struct):
    names: list[str] = msgspec.field(default_factory=lambda: [BACK_TRANSLATED.name])  # by id
    levels: dict[str, list[str]] = {}


def add_tags(folder: Path, by_level: Mapping[str, Iterable[str]]) -> None:
    """Gives ids to new tags. Those that the vocabulary in `folder` has keep theirs."""
    file = folder / _TAGS
    tags = msgspec.json.decode(file.read_bytes(), type=Tags) if file.exists() else Tags()
    for level, names in by_level.items():
        tags.levels[level] = sorted({*names, *tags.levels.get(level, ())})
        tags.names += [name for name in tags.levels[level] if name not in tags.names]
    if len(tags.names) >= MARK_IDS:
        raise CotextError(f"the data has {len(tags.names)} tags, and a model takes {MARK_IDS - 1}")
    file.write_bytes(msgspec.json.encode(tags))


class Vocabulary(ABC):
    """Ids of text, then of the separator and tags, then unused ones up to a multiple of 64."""

    end: int  # closes every sequence
    unwritable: Sequence[int]  # ids among the text's that stand for no text

    def __init__(self, folder: Path, text_ids: int) -> None:
        self.folder = folder
        self.text_ids = text_ids
        self.size = -(-(text_ids + MARK_IDS) // 64) * 64
        self.tags = msgspec.json.decode((folder / _TAGS).read_bytes(), type=Tags)
        marks: list[Segment] = [SEPARATOR, *map(Tag, self.tags.names)]
        self.marks = dict(enumerate(marks, text_ids))
        self._mark_ids = {mark: number for number, mark in self.marks.items()}

    @abstractmethod
    def encode_texts(self, texts: list[str], side: ModelSide) -> list[list[int]]: ...

    @abstractmethod
    def decode_text(self, ids: list[int]) -> str: ...

    @cached_property
    def digest(self) -> str:
        return key_of([sha256_of(file) for file in sorted(self.folder.iterdir())])

    def id_of(self, mark: Segment) -> int:
        if mark not in self._mark_ids:
            known = " ".join(self.tags.names)
            raise CotextError(f"the model has no tag {mark}, only {known}")
        return self._mark_ids[mark]

    def encode(self, sequences: Sequence[Sequence[Segment]], side: ModelSide) -> list[list[int]]:
        """Each ends with `end`."""
        # Each once, since windows overlap.
        texts = list({part: None for each in sequences for part in each if isinstance(part, str)})
        encoded = dict(zip(texts, self.encode_texts(texts, side) if texts else (), strict=True))
        results = []
        for sequence in sequences:
            ids = []
            for part in sequence:
                ids += encoded[part] if isinstance(part, str) else [self.id_of(part)]
            results.append([*ids, self.end])
        return results

    def decode(self, ids: Iterable[int]) -> list[Segment]:
        """Of a target. Bytes can spell a line break, so white space is made plain."""
        segments: list[Segment] = []
        for is_mark, run in groupby(ids, self.marks.__contains__):
            if is_mark:
                segments += [self.marks[number] for number in run]
            else:
                text = self.decode_text([number for number in run if number != self.end])
                segments.append(" ".join(text.split()))
        return segments


class SentencePieceVocabulary(Vocabulary):
    """Lossless: nothing is normalised, and a rare character is spelt in bytes."""

    end = 0
    unknown = 1

    def __init__(self, folder: Path) -> None:
        self.processors = {
            side: SentencePieceProcessor(str(folder / f"{side}.spm")) for side in SIDES
        }
        super().__init__(folder, max(map(len, self.processors.values())))
        self.unwritable = (self.unknown, *range(len(self.processors["target"]), self.text_ids))

    def encode_texts(self, texts: list[str], side: ModelSide) -> list[list[int]]:
        return list(self.processors[side].encode(texts))

    def decode_text(self, ids: list[int]) -> str:
        return str(self.processors["target"].decode(ids))


def learn_subwords(
    folder: Path, texts: Mapping[ModelSide, Sequence[str]], settings: Subwords
) -> None:
    for side in SIDES:
        sentences = [*texts["source"], *texts["target"]] if settings.joint else texts[side]
        (folder / f"{side}.spm").write_bytes(_learnt(sentences, settings))


def _learnt(sentences: Sequence[str], settings: Subwords) -> bytes:
    sentences = sorted(set(sentences))  # repeats slow the suffix array down, and teach it little

    def learn(entry: Path) -> None:
        # SentencePiece tells nothing of its progress.
        print(f"learning a vocabulary from {len(sentences):,} sentences", file=sys.stderr)
        model = io.BytesIO()
        try:
            SentencePieceTrainer.train(
                sentence_iterator=iter(sentences),
                model_writer=model,
                model_type=settings.algorithm,
                vocab_size=settings.size - MARK_IDS,
                hard_vocab_limit=False,
                byte_fallback=True,
                normalization_rule_name="identity",
                eos_id=SentencePieceVocabulary.end,
                unk_id=SentencePieceVocabulary.unknown,
                bos_id=-1,
                num_threads=4,  # fixed, since the vocabulary depends on it
                minloglevel=2,
            )
        except RuntimeError as error:
            cause = str(error).rpartition("] ")[2] or error
            raise CotextError(f"no vocabulary of {settings.size} was learnt: {cause}") from None
        (entry / "model").write_bytes(model.getvalue())

    code = code_version(__name__), library_versions("sentencepiece")
    key = key_of(sentences, settings.size, settings.algorithm, code)
    return (cached("pieces", key, learn) / "model").read_bytes()
