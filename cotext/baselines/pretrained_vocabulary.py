"""A Hugging Face tokeniser as a `Vocabulary`, with ids for the characters that it lacks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from transformers import AutoConfig, AutoTokenizer

from cotext.baselines.vocabulary import SIDES, Side, Vocabulary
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


class _Tokeniser:
    def __init__(self, inner: Any) -> None:
        self.inner = inner
        self._keeps: dict[tuple[str, Side], bool] = {}
        tokens = inner.convert_ids_to_tokens(range(len(inner)))
        self.spellings = [_spelling(token) for token in tokens]

    def encode(self, texts: list[str], side: Side) -> list[list[int]]:
        argument = {"text" if side == "source" else "text_target": texts}
        return list(self.inner(**argument, add_special_tokens=False, verbose=False)["input_ids"])

    def keeps(self, character: str, side: Side) -> bool:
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
        inner = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._tokeniser = _Tokeniser(inner)
        additions = msgspec.json.decode((folder / _ADDITIONS).read_bytes(), type=_Additions)
        self.first_byte, self.unknown, self.end = len(inner), inner.unk_token_id, inner.eos_token_id
        self.characters = {c: n for n, c in enumerate(additions.characters, len(inner) + 256)}
        self._spellings = [
            *self._tokeniser.spellings,
            *(bytes([byte]) for byte in range(256)),
            *(character.encode() for character in additions.characters),
        ]
        self.unwritable = sorted(set(inner.all_special_ids) - {self.end})
        # Text that spells a special token has its first character taken out of the tokeniser's way.
        self._specials = f"(?={'|'.join(map(re.escape, inner.all_special_tokens))})."
        self._prompt = self._tokeniser.encode([additions.prompt.strip()], "source")[0]
        super().__init__(folder, len(self._spellings))

    def config(self) -> Any:
        """Of the model that the tokeniser came with."""
        return AutoConfig.from_pretrained(self.folder, trust_remote_code=False)

    def encode(self, sequences: Sequence[Sequence[Segment]], side: Side) -> list[list[int]]:
        prompt = self._prompt if side == "source" else []
        return [prompt + ids for ids in super().encode(sequences, side)]

    def encode_texts(self, texts: list[str], side: Side) -> list[list[int]]:
        """Each run of what the tokeniser lacks becomes one unknown token, and is then put back."""
        lacking = [c for c in set().union(*texts) if not self._tokeniser.keeps(c, side)]
        runs = re.compile(f"(?:{'|'.join([self._specials, *map(re.escape, lacking)])})+")
        encoded = self._tokeniser.encode([runs.sub(_UNKNOWN, text) for text in texts], side)
        return [
            self._restored(ids, runs.findall(text), text)
            for ids, text in zip(encoded, texts, strict=True)
        ]

    def decode_text(self, ids: list[int]) -> str:
        return b"".join(self._spellings[number] for number in ids).decode(errors="replace")

    def _restored(self, ids: list[int], runs: list[str], text: str) -> list[int]:
        if ids.count(self.unknown) != len(runs):
            return self._spelt(text)
        spelt = map(self._spelt, runs)
        return [new for old in ids for new in (next(spelt) if old == self.unknown else [old])]

    def _spelt(self, text: str) -> list[int]:
        ids = []
        for character in text:
            in_bytes = [self.first_byte + byte for byte in character.encode()]
            ids += [self.characters[character]] if character in self.characters else in_bytes
        return ids


def adopt_vocabulary(
    folder: Path, name: str, prompt: str, layout: Layout, texts: Mapping[Side, Sequence[str]]
) -> None:
    """Saves the model's configuration and tokeniser, and what the texts need besides."""
    with loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokeniser = _Tokeniser(AutoTokenizer.from_pretrained(name, trust_remote_code=False))
    shares_vocabulary = getattr(config, "share_encoder_decoder_embeddings", True)
    if not (config.is_encoder_decoder and shares_vocabulary and tokeniser.keeps(" ", "target")):
        raise CotextError(f"{name}: not an encoder-decoder with one SentencePiece vocabulary")
    config.save_pretrained(folder)
    tokeniser.inner.save_pretrained(folder)
    lacking: Counter[str] = Counter()
    for side in SIDES:
        uses = Counter("".join(texts[side]))
        lacking.update({c: count for c, count in uses.items() if not tokeniser.keeps(c, side)})
    characters = sorted(c for c, count in lacking.items() if count >= _USES_FOR_AN_ID)
    additions = _Additions(_filled(prompt, layout), characters)
    (folder / _ADDITIONS).write_bytes(msgspec.json.encode(additions))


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
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CotextError(f"{name}: could not be loaded: {cause}") from None
