"""A run as a `transformers` Marian model, which the Hub and CTranslate2 take."""

import json
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor, nn
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

from cotext.baselines.experiment import Architecture
from cotext.baselines.inputs.vocabulary import SIDES, ModelSide, SentencePieceVocabulary
from cotext.baselines.models.transformer import Block, CrossAttention, SelfAttention, Transformer
from cotext.baselines.runs import Run, open_run
from cotext.errors import CotextError

_POSITIONS = 1024
_PAD = "<pad>"


def export_marian(run: str | Path | Run, *, output: str | Path) -> Path:
    """Writes the run's best weights and its tokeniser into the new folder `output`."""
    run, folder = open_run(run), Path(output)
    experiment = run.experiment
    if experiment.model.pretrained:
        raise CotextError(
            f"{run.folder}: started from a pretrained model, so is not a Marian model"
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CotextError(f"{folder}: is there already, and is not an empty folder")
    vocabulary = SentencePieceVocabulary(run.vocabulary().folder)
    model = run.model(vocabulary)
    assert isinstance(model, Transformer)
    marian = as_marian(model, experiment.model)
    marian.generation_config.update(num_beams=experiment.search.beam, max_length=_POSITIONS // 2)
    folder.mkdir(parents=True, exist_ok=True)
    # Staged, so that a failure leaves no half of a model to be loaded, or to block the next try.
    with TemporaryDirectory(prefix=".unfinished-", dir=folder) as staging:
        marian.save_pretrained(staging)
        _save_tokeniser(vocabulary, experiment.vocabulary.joint, Path(staging))
        for file in list(Path(staging).iterdir()):
            file.rename(folder / file.name)
    return folder


def as_marian(model: Transformer, size: Architecture) -> MarianMTModel:
    """Marian starts a target from its padding, which is the last id and has a zero embedding."""
    pad = model.target_embedding.num_embeddings
    settings = {
        "vocab_size": pad + 1,
        "decoder_vocab_size": pad + 1,
        "share_encoder_decoder_embeddings": size.tie_source,
        "d_model": size.width,
        "encoder_layers": size.encoder_layers,
        "decoder_layers": size.decoder_layers,
        **{f"{stack}_attention_heads": size.heads for stack in ("encoder", "decoder")},
        **{f"{stack}_ffn_dim": size.feed_forward for stack in ("encoder", "decoder")},
        "activation_function": "relu",
        "scale_embedding": True,
        "max_position_embeddings": _POSITIONS,
        "dropout": model.dropout.rate,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
        "eos_token_id": SentencePieceVocabulary.end,
        "forced_eos_token_id": SentencePieceVocabulary.end,
    }
    marian = MarianMTModel(MarianConfig.from_dict(settings))
    source, target = (
        nn.functional.pad(table.weight, (0, 0, 0, 1))
        for table in (model.source_embedding, model.target_embedding)
    )
    weights = marian.state_dict()  # for the sinusoids, which are not learnt
    weights["final_logits_bias"][0, pad] = -1e4
    weights |= {"lm_head.weight": target, "model.decoder.embed_tokens.weight": target}
    weights |= {"model.encoder.embed_tokens.weight": source}
    if size.tie_source:
        weights["model.shared.weight"] = target
    for stack, layers in (("encoder", model.encoder_layers), ("decoder", model.decoder_layers)):
        for number, layer in enumerate(layers):
            for block in layer.children():
                assert isinstance(block, Block)
                named = _renamed(block).items()
                weights |= {f"model.{stack}.layers.{number}.{name}": w for name, w in named}
    marian.load_state_dict(weights)
    marian.eval()
    return marian


def _renamed(block: Block) -> dict[str, Tensor]:
    """Marian keeps apart the projections that we make in one matmul."""
    if isinstance(block, SelfAttention):
        stem, parts = "self_attn", {"query_key_value": "q k v", "out": "out"}
    elif isinstance(block, CrossAttention):
        stem, parts = "encoder_attn", {"query": "q", "key_value": "k v", "out": "out"}
    else:
        stem, parts = "final", {}
    names = {ours: [f"{stem}.{p}_proj" for p in theirs.split()] for ours, theirs in parts.items()}
    names = (names or {"expand": ["fc1"], "out": ["fc2"]}) | {"norm": [f"{stem}_layer_norm"]}
    return {
        f"{name}.{kind}": part
        for ours, theirs in names.items()
        for kind, whole in block.get_submodule(ours).named_parameters()
        for name, part in zip(theirs, torch.chunk(whole, len(theirs)), strict=True)
    }


def _save_tokeniser(vocabulary: SentencePieceVocabulary, is_joint: bool, folder: Path) -> None:
    files = {"source": folder / "vocab.json", "target": folder / "target_vocab.json"}
    for side in SIDES[: 1 if is_joint else 2]:
        ids = {token: number for number, token in enumerate(_tokens(vocabulary, side))}
        files[side].write_text(json.dumps(ids), "utf-8")
    with warnings.catch_warnings(action="ignore"):  # it recommends a normaliser that it never calls
        tokeniser = MarianTokenizer(
            source_spm=str(vocabulary.folder / "source.spm"),
            target_spm=str(vocabulary.folder / "target.spm"),
            vocab=str(files["source"]),
            target_vocab_file=None if is_joint else str(files["target"]),
            separate_vocabs=not is_joint,
            model_max_length=_POSITIONS,
        )
    tokeniser.add_tokens([str(mark) for mark in vocabulary.marks.values()])
    tokeniser.save_pretrained(folder)


def _tokens(vocabulary: SentencePieceVocabulary, side: ModelSide) -> list[str]:
    processor = vocabulary.processors[side]
    named = {number: processor.id_to_piece(number) for number in range(len(processor))}
    named |= {number: str(mark) for number, mark in vocabulary.marks.items()}
    return [*(named.get(number, f"<unused{number}>") for number in range(vocabulary.size)), _PAD]
