"""A Hugging Face encoder-decoder, such as Marian or NLLB, as a `Model`."""

import inspect
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM

from cotext.baselines.inputs.batches import Batch, Rows, padded
from cotext.baselines.inputs.pretrained_vocabulary import PretrainedVocabulary, loading
from cotext.baselines.models.model import Decoder, Dropout, Model
from cotext.errors import CotextError


class Pretrained(Model):
    packs = False

    def __init__(self, vocabulary: PretrainedVocabulary, dropout: float, name: str | None) -> None:
        """With the published weights of `name`, or else ready for those of a run."""
        super().__init__()
        config = vocabulary.config()
        setattr(config, "dropout_rate" if hasattr(config, "dropout_rate") else "dropout", dropout)
        for layerdrop in ("encoder_layerdrop", "decoder_layerdrop"):
            if hasattr(config, layerdrop):  # `training.dropout` is the run's only such setting
                setattr(config, layerdrop, 0.0)
        options: dict[str, Any] = {"dtype": torch.float32, "trust_remote_code": False}
        options["attn_implementation"] = "eager"  # the fused kind trains slowly on the CPU
        if name is None:
            inner = AutoModelForSeq2SeqLM.from_config(config, **options)
        else:
            with loading(name):
                inner = AutoModelForSeq2SeqLM.from_pretrained(name, config=config, **options)
        self.encoder, self.stack = inner.get_encoder(), inner.get_decoder()
        self.output = inner.get_output_embeddings()
        # The target's language follows the start. It is never predicted, and so has no loss.
        self.forced_start = vocabulary.forced_start
        positions = getattr(config, "max_position_embeddings", None)
        self.longest = positions and positions - len(self.forced_start)
        start = config.decoder_start_token_id  # mBART's may be unset: it starts from the end
        self.start = vocabulary.end if start is None else start
        # The first T5 models scale the states that meet their tied embeddings; mT5 never does.
        self.is_t5 = config.model_type.endswith("t5")
        is_tied_t5 = self.is_t5 and config.model_type != "mt5" and config.tie_word_embeddings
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
        previous, source = self.shifted(batch.target), self.encode(batch.source)
        if self.forced_start:
            previous = torch.cat([self.opening(previous), previous[:, 1:]], 1)
        states: Tensor = self.stack(input_ids=previous, use_cache=False, **source)[0]
        return states[:, len(self.forced_start) :] * self.scale

    def opening(self, rows: Tensor) -> Tensor:
        """What the decoder reads before it predicts anything, for each of `rows`."""
        ids = self.start, *self.forced_start
        return torch.stack([rows.new_full((len(rows),), number) for number in ids], 1)

    def shifted(self, target: Rows) -> Tensor:
        return target.ids.roll(1, 1).masked_fill(target.positions == 0, self.start)

    def encode(self, source: Rows) -> dict[str, Tensor]:
        """The arguments by which the decoder's stack sees the source."""
        encoded = self.encoder(input_ids=source.ids, attention_mask=source.examples)[0]
        return {"encoder_hidden_states": encoded, "encoder_attention_mask": source.examples}

    def decoder(self, source: Rows, beam: int) -> Decoder:
        return _TransformersDecoder(self, source, beam)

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
        previous = torch.tensor([[self.start, *self.forced_start, 5, 6]])
        theirs = inner(probe.ids, decoder_input_ids=previous).logits[:, -3:]
        if not ours.allclose(theirs, rtol=1e-3, atol=1e-3):
            raise CotextError(f"{name}: cotext does not get this {type(inner).__name__}'s logits")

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


class _TransformersDecoder:
    def __init__(self, model: Pretrained, source: Rows, beam: int) -> None:
        self._model, self._beam = model, beam
        self._cache: Any = None
        encoded = model.encode(source).items()
        self._source = {name: tensor.repeat_interleave(beam, 0) for name, tensor in encoded}
        takes = inspect.signature(model.stack.forward).parameters
        self._cache_name = "cache" if "cache" in takes else "past_key_values"  # by version

    def step(self, previous: Tensor | None) -> Tensor:
        model, mask = self._model, self._source["encoder_attention_mask"]
        ids = model.opening(mask) if previous is None else previous.reshape(-1, 1)
        arguments = {self._cache_name: self._cache, **self._source}
        result = model.stack(input_ids=ids, use_cache=True, **arguments)
        self._cache = result[self._cache_name]
        logits: Tensor = model.output(result[0][:, -1] * model.scale)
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
