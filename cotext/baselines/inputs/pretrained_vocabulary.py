"""A Hugging Face tokeniser as a `Vocabulary`, with ids for the characters that it lacks."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import Path
from typing import Any, Self

import msgspec
from transformers import AutoConfig, AutoTokenizer, GenerationConfig

from cotext.baselines.inputs.vocabulary import SIDES, ModelSide, Vocabulary
from cotext.baselines.models.pretrained_families import (
    choose_language_tokens,
    language_tokens_of,
    require_known_architecture,
)
from cotext.errors import CotextError
from cotext.examples import Layout, Segment

_ADDITIONS = "additions.json"
_UNKNOWN = "\ue000"  # for private use, so no vocabulary has it
_USES_FOR_AN_ID = 5  # a rarer character is spelt in bytes
_LANGUAGES = {"de": "German", "en": "English", "es": "Spanish", "fr": "French", "it": "Italian"}
_LANGUAGES |= {"pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "zh": "Chinese"}


class _Additions(msgspec.Struct):
    prompt: str
    characters: list[str]  # that the tokeniser would drop or change
    source_token: str | None = None  # of a language: see `LanguageTokens`
    target_token: str | None = None
    published_ids: int | None = None  # the model's; in older runs, as many as the tokeniser's


class _Tokeniser:
    def __init__(self, inner: Any, size: int) -> None:
        self.inner = inner
        self._keeps: dict[tuple[str, ModelSide], bool] = {}
        # Ids that the model has and the tokeniser lacks only pad its tables.
        tokens = {number: token for token, number in inner.get_vocab().items()}
        self.spellings = [_spelling(tokens.get(number, "")) for number in range(size)]
        languages = inner.convert_tokens_to_ids(list(language_tokens_of(inner).values()))
        textless = {*inner.all_special_ids, *languages, *(set(range(size)) - tokens.keys())}
        self.textless = {number for number in textless if number < size}
        self.lacks_embeddings = any(n >= size and n not in textless for n in tokens)

    def encode(self, texts: list[str], side: ModelSide) -> list[list[int]]:
        argument = {"text" if side == "source" else "text_target": texts}
        return list(self.inner(**argument, add_special_tokens=False, verbose=False)["input_ids"])

    def keeps(self, character: str, side: ModelSide) -> bool:
        if (character, side) not in self._keeps:
            [ids] = self.encode([probe := f"a{character}a"], side)
            spelt = b"".join(self.spellings[number] for number in ids)
            self._keeps[character, side] = spelt.strip() == probe.encode()
        return self._keeps[character, side]


def _spelling(token: str) -> bytes:
    if byte := re.fullmatch(r"<0x([0-9A-F]{2})>", token):
        return bytes.fromhex(byte[1])
    return token.replace("▁", " ").encode()


class PretrainedVocabulary(Vocabulary):
    """The tokeniser's ids, then 256 bytes and the common characters that it lacks."""

    def __init__(self, folder: Path) -> None:
        inner: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        additions = msgspec.json.decode((folder / _ADDITIONS).read_bytes(), type=_Additions)
        self.first_byte = additions.published_ids or len(inner)
        self._tokeniser = _Tokeniser(inner, self.first_byte)
        self.unknown, self.end = inner.unk_token_id, inner.eos_token_id
        self.characters = {c: n for n, c in enumerate(additions.characters, self.first_byte + 256)}
        self._spellings = [
            *self._tokeniser.spellings,
            *(bytes([byte]) for byte in range(256)),
            *(character.encode() for character in additions.characters),
        ]
        self.unwritable = sorted(self._tokeniser.textless - {self.end})
        # Text that spells a special token has its first character taken out of the tokeniser's way.
        specials = [
            *inner.all_special_tokens,
            *inner.get_added_vocab(),
            *language_tokens_of(inner).values(),
        ]
        self._specials = f"(?={'|'.join(map(re.escape, dict.fromkeys(specials)))})."
        source, target = (
            [token] if token else [] for token in (additions.source_token, additions.target_token)
        )
        self.forced_start: list[int] = [inner.convert_tokens_to_ids(token) for token in target]
        self._prompt: list[int] = [inner.convert_tokens_to_ids(token) for token in source]
        self._prompt += self._tokeniser.encode([additions.prompt.strip()], "source")[0]
        self._spells = True
        super().__init__(folder, len(self._spellings))

    def config(self) -> Any:
        """Of the model that the tokeniser came with."""
        return AutoConfig.from_pretrained(self.folder, trust_remote_code=False)

    def as_published(self) -> Self:
        """Without the added ids, which mean nothing to a model until it is fine-tuned.

        Such a model needs to write its unknown token, which is then left out of the text.
        """
        plain, config, textless = copy(self), self.config(), self._tokeniser.textless
        plain._spells = False
        plain._spellings = [
            b"" if n in textless else each for n, each in enumerate(self._spellings)
        ]
        plain.unwritable = [config.pad_token_id] if config.model_type == "marian" else []
        return plain

    def encode(self, sequences: Sequence[Sequence[Segment]], side: ModelSide) -> list[list[int]]:
        prompt = self._prompt if side == "source" else []
        return [prompt + ids for ids in super().encode(sequences, side)]

    def encode_texts(self, texts: list[str], side: ModelSide) -> list[list[int]]:
        """Each run of what the tokeniser lacks becomes one unknown token, and is then put back."""
        if not self._spells:
            # A space inside what spells a special token keeps it text.
            return self._tokeniser.encode(
                [re.sub(self._specials, r"\g<0> ", t) for t in texts], side
            )
        lacking = [c for c in set().union(*texts) if not self._tokeniser.keeps(c, side)]
        runs = re.compile(f"(?:{'|'.join([self._specials, _UNKNOWN, *map(re.escape, lacking)])})+")
        encoded = self._tokeniser.encode([runs.sub(_UNKNOWN, text) for text in texts], side)
        return [
            self._restored(ids, runs.findall(text), text)
            for ids, text in zip(encoded, texts, strict=True)
        ]

    def decode_text(self, ids: list[int]) -> str:
        return b"".join(self._spellings[number] for number in ids).decode(errors="replace")

    def _restored(self, ids: list[int], runs: list[str], text: str) -> list[int]:
        if runs and self.unknown not in ids:  # a tokeniser with byte fallback knows every character
            ids = self._with_unknowns(ids)
        if ids.count(self.unknown) != len(runs):
            return self._spelt(text)
        spelt = map(self._spelt, runs)
        return [new for old in ids for new in (next(spelt) if old == self.unknown else [old])]

    def _with_unknowns(self, ids: list[int]) -> list[int]:
        merged: list[int] = []
        for number in ids:
            merged.append(number)
            if b"".join(self._spellings[each] for each in merged[-3:]) == _UNKNOWN.encode():
                merged[-3:] = [self.unknown]
        return merged

    def _spelt(self, text: str) -> list[int]:
        ids = []
        for character in text:
            in_bytes = [self.first_byte + byte for byte in character.encode()]
            ids += [self.characters[character]] if character in self.characters else in_bytes
        return ids


def adopt_vocabulary(
    folder: Path,
    name: str,
    prompt: str,
    layout: Layout,
    texts: Mapping[ModelSide, Sequence[str]],
    languages: Mapping[str, str] | None = None,
) -> None:
    """Saves the model's configuration and tokeniser, and what the texts need besides."""
    with loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        require_known_architecture(name, config)
        inner = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    tokens = choose_language_tokens(name, config, inner, layout, prompt, languages or {})
    if tokens.target and layout.target not in (languages or {}):
        _require_target(name, inner, tokens.target, layout.target)
    tokeniser = _Tokeniser(inner, config.vocab_size)
    if tokeniser.lacks_embeddings:
        raise CotextError(
            f"{name}: its tokeniser has more than the model's {config.vocab_size:,} ids"
        )
    if not tokeniser.keeps(" ", "target"):
        raise CotextError(f"{name}: its {type(inner).__name__} is not a SentencePiece tokeniser")
    if any(tokens):
        print(f"{name}: language tokens {' '.join(filter(None, tokens))}", file=sys.stderr)
    config.save_pretrained(folder)
    inner.save_pretrained(folder)
    lacking: Counter[str] = Counter()
    for side in SIDES:
        uses = Counter("".join(texts[side]))
        lacking.update({c: count for c, count in uses.items() if not tokeniser.keeps(c, side)})
    characters = sorted(c for c, count in lacking.items() if count >= _USES_FOR_AN_ID)
    additions = _Additions(_filled(prompt, layout), characters, *tokens, config.vocab_size)
    (folder / _ADDITIONS).write_bytes(msgspec.json.encode(additions))


def _require_target(name: str, tokeniser: Any, token: str, lang: str) -> None:
    """A many-to-one model has every language's token, but writes only the one that it forces."""
    forced = None
    with suppress(OSError):  # it need not have such settings
        forced = GenerationConfig.from_pretrained(name).forced_bos_token_id
    own = None if forced is None else tokeniser.convert_ids_to_tokens(forced)
    if own != token and own in language_tokens_of(tokeniser).values():
        advice = f"to fine-tune it all the same, set model.languages.{lang}={token.strip('_')}"
        raise CotextError(f"{name}: translates into {own}, not {token}; {advice}")


def _filled(prompt: str, layout: Layout) -> str:
    for field, lang in (("{source}", layout.source), ("{target}", layout.target)):
        if field in prompt and lang not in _LANGUAGES:
            raise CotextError(f"model.prompt: write the name of {lang!r} in place of {field}")
        prompt = prompt.replace(field, _LANGUAGES.get(lang, lang))
    return prompt


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CotextError(f"{name}: could not be loaded: {cause}") from None
