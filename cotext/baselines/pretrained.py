"""A Hugging Face encoder-decoder, such as T5 or Marian, as a `Model` and a `Vocabulary`."""

import inspect
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from cotext.baselines.batches import Batch, Rows, padded
from cotext.baselines.model import Decoder, Dropout, Model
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
    with _loading(name):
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
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CotextError(f"{name}: could not be loaded: {cause}") from None


class Pretrained(Model):
    packs = False

    def __init__(self, vocabulary: PretrainedVocabulary, dropout: float, name: str | None) -> None:
        """With the published weights of `name`, or else ready for those of a run."""
        super().__init__()
        config = AutoConfig.from_pretrained(vocabulary.folder, trust_remote_code=False)
        setattr(config, "dropout_rate" if hasattr(config, "dropout_rate") else "dropout", dropout)
        options: dict[str, Any] = {"dtype": torch.float32, "trust_remote_code": False}
        options["attn_implementation"] = "eager"  # the fused kind trains slowly on the CPU
        if name is None:
            inner = AutoModelForSeq2SeqLM.from_config(config, **options)
        else:
            with _loading(name):
                inner = AutoModelForSeq2SeqLM.from_pretrained(name, config=config, **options)
        self.encoder, self.stack = inner.get_encoder(), inner.get_decoder()
        self.output = inner.get_output_embeddings()
        self.longest = getattr(config, "max_position_embeddings", None)
        self.start = config.decoder_start_token_id
        # The first T5 models scale the states that meet their tied embeddings.
        self.is_t5 = config.model_type.endswith("t5")
        is_tied_t5 = self.is_t5 and config.tie_word_embeddings
        self.scale = (
            config.d_model**-0.5 if getattr(config, "scale_decoder_outputs", is_tied_t5) else 1
        )
        bias = getattr(inner, "final_logits_bias", None)
        if name is not None:
            self._require_same_logits(inner.eval(), bias, name)
        self._grow(vocabulary, bias, is_new=name is not None)
        for parent in list(self.modules()):
            if "Sinusoidal" in type(parent).__name__:  # loading thaws them
                parent.requires_grad_(False)
            for child_name, child in parent.named_children():
                if isinstance(child, nn.Dropout):
                    setattr(parent, child_name, Dropout(child.p))

    def forward(self, batch: Batch) -> Tensor:
        source, target = batch
        previous = target.ids.roll(1, 1).masked_fill(target.positions == 0, self.start)
        states: Tensor = self.stack(input_ids=previous, use_cache=False, **self.encode(source))[0]
        return states * self.scale

    def encode(self, source: Rows) -> dict[str, Tensor]:
        """The arguments by which the decoder's stack sees the source."""
        encoded = self.encoder(input_ids=source.ids, attention_mask=source.examples)[0]
        return {"encoder_hidden_states": encoded, "encoder_attention_mask": source.examples}

    def decoder(self, source: Rows, beam: int) -> Decoder:
        return _Decoder(self, source, beam)

    def rate_factor(self, weight: Tensor) -> float:
        # T5's embeddings are that much larger than its other weights, and added ones must move.
        is_large = self.is_t5 and weight is self.encoder.embed_tokens.weight
        return float(weight.shape[1] ** 0.5) if is_large else 1.0

    def load_weights(self, weights: Mapping[str, Tensor]) -> None:
        if "output.weight" not in weights:
            self.output.weight = self.encoder.embed_tokens.weight
        super().load_weights(weights)

    @torch.no_grad()
    def _require_same_logits(self, inner: Any, bias: Tensor | None, name: str) -> None:
        probe = padded([[5, 6, 7]])
        ours = self.output(self(Batch(probe, probe))) + (0 if bias is None else bias)
        previous = torch.tensor([[self.start, 5, 6]])
        if not ours.allclose(inner(probe.ids, decoder_input_ids=previous).logits, atol=1e-3):
            raise CotextError(f"{name}: cotext cannot drive this kind of model")

    @torch.no_grad()
    def _grow(self, vocabulary: PretrainedVocabulary, bias: Tensor | None, is_new: bool) -> None:
        """Gives the added ids their embeddings, keeping tied what was tied."""
        known, added = vocabulary.first_byte, vocabulary.size - vocabulary.first_byte
        characters = [number - known for number in vocabulary.characters.values()]
        tables = [self.encoder.embed_tokens, self.stack.embed_tokens, self.output]
        # A configuration does not always tell, so loading a run's weights ties them instead.
        is_tied = is_new and self.output.weight is self.stack.embed_tokens.weight
        grown = []
        for table in (tables[0], *([] if is_tied else [self.output])):
            old = table.weight[:known]
            new = old.mean(0) + old.std(0) * torch.randn(added, old.shape[1]) / 2
            # The model already reads and predicts the unknown token where these characters stand.
            new[characters] += old[vocabulary.unknown] - old.mean(0)
            grown.append(nn.Parameter(torch.cat([old, new])))
        tables[0].weight = tables[1].weight = grown[0]
        self.output.weight = grown[-1]
        if bias is not None:
            longer = nn.functional.pad(bias[0, :known], (0, added))
            self.output.bias = nn.Parameter(longer, requires_grad=False)


class _Decoder:
    def __init__(self, model: Pretrained, source: Rows, beam: int) -> None:
        self._model, self._beam = model, beam
        self._cache: Any = None
        encoded = model.encode(source).items()
        self._source = {name: tensor.repeat_interleave(beam, 0) for name, tensor in encoded}
        takes = inspect.signature(model.stack.forward).parameters
        self._cache_name = "cache" if "cache" in takes else "past_key_values"  # by version

    def step(self, previous: Tensor | None) -> Tensor:
        model, mask = self._model, self._source["encoder_attention_mask"]
        if previous is None:
            previous = mask.new_full((len(mask),), model.start)
        arguments = {self._cache_name: self._cache, **self._source}
        result = model.stack(input_ids=previous.reshape(-1, 1), use_cache=True, **arguments)
        self._cache = result[self._cache_name]
        logits: Tensor = model.output(result[0] * model.scale)
        return logits.view(-1, self._beam, logits.shape[-1])

    def follow(self, parents: Tensor) -> None:
        firsts = torch.arange(len(parents), device=parents.device)[:, None] * self._beam
        # The beams of a source see it alike, so the cache of the source stays as it is.
        self._cache.self_attention_cache.reorder_cache((firsts + parents).flatten())

    def keep(self, sources: Tensor) -> None:
        beams = torch.arange(self._beam, device=sources.device)
        rows = (sources[:, None] * self._beam + beams).flatten()
        self._cache.reorder_cache(rows)
        self._source = {name: tensor[rows] for name, tensor in self._source.items()}
