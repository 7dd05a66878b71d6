"""An experiment is data: TOML files laid over each other, and overrides on top."""

import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from cotext.errors import CotextError
from cotext.examples import Layout
from cotext.settings import in_plain_words, layered_settings

FORMAT_VERSION = 1
MAIN_RELEASE = "main"
_BUILT_IN = Path(__file__).parent / "experiments"
_PAPERS = ("biomed", "subtitles")

PositiveInt = Annotated[int, Meta(ge=1)]
NonNegativeInt = Annotated[int, Meta(ge=0)]
PositiveFloat = Annotated[float, Meta(gt=0)]
Proportion = Annotated[float, Meta(ge=0, lt=1)]
Precision = Literal["auto", "fp32", "bf16"]


class SettingsTable(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class DataSource(SettingsTable, frozen=True):
    """Rows to train on."""

    release: str = MAIN_RELEASE
    config: str | None = None  # the release's first in the two languages
    split: str = "train"
    where: dict[str, tuple[str, ...]] = {}  # for a column, the values to keep
    weight: PositiveFloat | None = None  # its share of the examples drawn; else its size decides


class Subwords(SettingsTable, frozen=True):
    size: Annotated[int, Meta(ge=384)] = 32_000  # at most, with bytes and tags
    joint: bool = True
    algorithm: Literal["unigram", "bpe"] = "unigram"
    sentences: PositiveInt = 2_000_000  # to learn from, at most
    where: dict[str, tuple[str, ...]] = {}  # for a column, the values of the rows to learn from


class Architecture(SettingsTable, frozen=True):
    encoder_layers: PositiveInt = 6
    decoder_layers: PositiveInt = 6
    width: PositiveInt = 512
    feed_forward: PositiveInt = 2048
    heads: PositiveInt = 8
    tie_source: bool = True  # the target's embeddings are always those of the output
    pretrained: str | None = None  # a Hugging Face model, in place of all the above
    prompt: str = ""  # before each source; {source} and {target} are the languages' names
    languages: dict[str, str] = {}  # the pretrained model's code for a language, if not the usual


class Training(SettingsTable, frozen=True):
    updates: NonNegativeInt = 100_000
    update_tokens: PositiveInt = 16_384  # target tokens, over all processes
    batch_tokens: PositiveInt | None = None  # in one forward pass; by default what suits the device
    max_length: PositiveInt = 256
    learning_rate: PositiveFloat = 5e-4
    warmup: PositiveInt = 4000
    cooldown: Proportion = 0.0  # of the updates: the last ones, in which the rate falls to nothing
    continues_schedule: bool = False  # a fine-tuning's rate goes on from its parent's update
    betas: tuple[Proportion, Proportion] = (0.9, 0.98)
    weight_decay: Proportion = 0.0
    clip_norm: PositiveFloat | None = None
    dropout: Proportion = 0.1
    label_smoothing: Proportion = 0.1
    tag_weight: PositiveFloat = (
        1.0  # in the loss, of a tag on the target beside a token of its text
    )
    precision: Precision = "auto"
    compile: bool | None = None  # by default on CUDA only
    log_every: PositiveInt = 100
    checkpoint_seconds: PositiveFloat = 600.0
    checkpoint_every: PositiveInt | None = None  # in updates, besides


class Validation(SettingsTable, frozen=True):
    release: str = MAIN_RELEASE
    config: str | None = None  # that of the first source
    splits: tuple[str, ...] = ("validation*",)
    contrastive: str | None = None  # a config whose validation splits are scored too
    every: PositiveInt = 2000
    rows: PositiveInt | None = None  # at most, evenly spaced
    beam: PositiveInt = 1
    choose_by: Literal["bleu", "loss"] = "bleu"
    patience: PositiveInt | None = None  # validations without a new best, before training stops


class Search(SettingsTable, frozen=True):
    beam: PositiveInt = 4
    length_penalty: Annotated[float, Meta(ge=0)] = 1.0
    sample: bool = False
    temperature: PositiveFloat = 1.0
    top_k: PositiveInt | None = None
    seed: NonNegativeInt = 0


class Experiment(SettingsTable, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    seed: NonNegativeInt = 1
    fine_tunes: bool = False  # so that it is not trained from nothing by mistake
    examples: Layout
    sources: Annotated[tuple[DataSource, ...], Meta(min_length=1)] = (DataSource(),)
    vocabulary: Subwords = Subwords()
    model: Architecture = Architecture()
    training: Training = Training()
    validation: Validation = Validation()
    search: Search = Search()

    def __post_init__(self) -> None:
        layout, model = self.examples, self.model
        weighted = {source.weight is not None for source in self.sources}
        faults = {
            "give a weight to every source, or to none": len(weighted) > 1,
            "model.width must be a multiple of twice model.heads": model.width % (2 * model.heads),
            "model.tie_source needs vocabulary.joint": (
                model.tie_source and not self.vocabulary.joint and not model.pretrained
            ),
            "examples.levels names a level twice": len(set(layout.levels)) < len(layout.levels),
            "examples.source and examples.target are the same language": (
                layout.source == layout.target and layout.form != "context"
            ),
            "the form context has no BLEU: set validation.choose_by to loss": (
                layout.form == "context" and self.validation.choose_by == "bleu"
            ),
        }
        for message, is_faulty in faults.items():
            if is_faulty:
                raise ValueError(message)


def built_in_experiments() -> list[str]:
    return sorted(file.stem for file in _BUILT_IN.glob("*.toml"))


def load_experiment(
    experiment: str | Path | Experiment, overrides: Mapping[str, Any] | None = None
) -> Experiment:
    """From built-in names or files joined by `+`, and overrides such as `{"model.width": 256}`."""
    if isinstance(experiment, Experiment):
        name, settings = "experiment", msgspec.json.decode(msgspec.json.encode(experiment))
    else:
        name = str(experiment)
        settings = layered_settings(_files(name, Path()), _files, "experiment", FORMAT_VERSION)
    settings.setdefault("sources", [{}])
    for key, value in (overrides or {}).items():
        try:
            _override(settings, key.split("."), deepcopy(value))
        except (IndexError, TypeError, ValueError, AttributeError):
            raise CotextError(f"{name}: has no setting {key}") from None
    if not {"source", "target"} <= set(settings.get("examples", ())):
        raise CotextError(f"{name}: names no languages; put a paper first, as in biomed+{name}")
    try:
        return msgspec.convert(settings, Experiment)
    except msgspec.ValidationError as error:
        raise CotextError(f"{name}: {in_plain_words(error)}") from None


def order_hint(names: str, overrides: Mapping[str, Any] | None = None) -> str | None:
    """What to tell a user whose paper undoes the layers before it, as in `tiny+biomed`."""
    layers = sorted(names.split("+"), key=lambda layer: layer not in _PAPERS)
    if (usual := "+".join(layers)) != names:
        with suppress(CotextError):
            if load_experiment(usual, overrides) != load_experiment(names, overrides):
                cause = f"later layers win, so {layers[0]} replaces settings of those before it"
                return f"{names}: {cause}; did you mean {usual}?"
    return None


def changed_search(search: Search, **changes: Any) -> Search:
    """`search` with those of `changes` that are not None, checked."""
    given = {key: value for key, value in changes.items() if value is not None}
    try:
        return msgspec.convert(msgspec.structs.asdict(search) | given, Search)
    except msgspec.ValidationError as error:
        raise CotextError(f"search: {in_plain_words(error)}") from None


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """Each is `KEY=VALUE`, where the value is TOML, `none`, or else a string."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise CotextError(f"{assignment}: a setting is written KEY=VALUE")
        try:
            overrides[key] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            overrides[key] = None if text == "none" and key != "examples.tags" else text
    return overrides


def _files(names: str, folder: Path) -> list[Path]:
    known = built_in_experiments()
    files = [
        _BUILT_IN / f"{name}.toml" if name in known else folder / name
        for name in ([names] if (folder / names).is_file() else names.split("+"))
    ]
    if absent := [file for file in files if not file.is_file()]:
        listed = ", ".join(known)
        raise CotextError(f"{absent[0]}: neither a file nor a built-in experiment ({listed})")
    return files


def _override(settings: Any, path: list[str], value: Any) -> None:
    key = int(path[0]) if isinstance(settings, list) else path[0]
    if len(path) == 1:
        settings[key] = value
    else:
        inner = settings[key] if isinstance(key, int) else settings.setdefault(key, {})
        _override(inner, path[1:], value)
