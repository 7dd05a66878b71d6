import string

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM, T5Config, T5ForConditionalGeneration, T5Tokenizer

import cotext
from cotext import CotextError
from cotext.baselines.decoding.search import Constraints
from cotext.baselines.experiment import Search
from cotext.baselines.inputs.batches import Batch, Shape, as_batch, padded
from cotext.baselines.runs import CHECKPOINT
from cotext.examples import SEPARATOR, Tag


def save_t5(folder, tied):
    """Untrained, and with no Cyrillic in its vocabulary."""
    pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, ".", ":"]
    T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    size["feed_forward_proj"] = "relu" if tied else "gated-gelu"  # as T5 and Flan-T5 have it
    config = T5Config(vocab_size=64, decoder_start_token_id=0, tie_word_embeddings=tied, **size)
    model = T5ForConditionalGeneration(config)
    if not tied:
        model.lm_head.weight = torch.nn.Parameter(torch.randn(64, 16))
    model.save_pretrained(folder)


@pytest.fixture(scope="module", params=["t5", "untied t5", "marian"])
def published(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    if request.param == "marian":
        cotext.export_marian(request.getfixturevalue("train")().folder, output=folder)
    else:
        save_t5(folder, tied=request.param == "t5")
    return {"model.pretrained": str(folder), "model.prompt": "into {target}:", "validation.rows": 2}


@pytest.fixture(scope="module")
def untuned(train, published):
    return train(published | {"training.updates": 0}, "tiny+trgtag").translator("cpu")


def test_an_untuned_run_has_the_published_logits(untuned, published):
    theirs = AutoModelForSeq2SeqLM.from_pretrained(published["model.pretrained"])
    batch = Batch(padded([[5, 6, 7, 1], [8, 1]]), padded([[9, 10, 1], [11, 12, 1]]))
    logits = theirs(batch.source.ids, batch.source.examples, labels=batch.target.ids).logits
    ours = untuned.model.output(untuned.model(batch))
    torch.testing.assert_close(ours[..., :58], logits[..., :58], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("text", ["кот a≥b ≥ c²", "a </s> <unk> <M> _eos b", "猫", "aкb\ue000"])
def test_characters_that_the_tokeniser_lacks_survive(untuned, text):
    vocabulary, segments = untuned.vocabulary, [Tag("M"), text, SEPARATOR, "a"]
    [ids] = vocabulary.encode([segments], "target")
    assert vocabulary.decode(ids) == segments
    assert not {vocabulary.end, *vocabulary.unwritable} & set(ids[:-1])
    [source] = vocabulary.encode([["a"]], "source")
    assert vocabulary.decode(source) == ["into Russian: a"]


def test_the_cached_search_scores_as_the_model_does(untuned):
    sources = [[5, 6, 7, 1], [8, 1], [9, 9, 1]]
    constraints = [Constraints(5), Constraints(40), Constraints(8)]
    found = untuned.search_ids(sources, constraints, Search(beam=3, length_penalty=0))
    # As under `generate`, the end that is forced at the limit costs nothing.
    ended = [[*best.ids, untuned.vocabulary.end] for best in found]
    targets = [ids[: each.limit - 1] for ids, each in zip(ended, constraints, strict=True)]
    losses = untuned.pair_losses(list(zip(sources, targets, strict=True)))
    assert [-best.score for best in found] == pytest.approx(losses, abs=1e-3)


def test_it_fine_tunes_and_resumes(train, published, tmp_path):
    settings = published | {"validation.splits": [], "training.warmup": 2}
    whole = train(settings)
    assert whole.log()[-1]["loss"] < whole.log()[0]["loss"]
    train(settings | {"training.updates": 4}, output=tmp_path)
    files = (
        load_file(run.folder / CHECKPOINT) for run in (whole, train(settings, output=tmp_path))
    )
    torch.testing.assert_close(*files, rtol=0, atol=0)


def test_a_folder_without_a_model(train, tmp_path):
    with pytest.raises(CotextError, match="could not be loaded"):
        train({"model.pretrained": str(tmp_path)})


def test_t5_keeps_the_examples_of_a_row_apart(tmp_path, train):
    save_t5(tmp_path, tied=True)
    settings = {"model.pretrained": str(tmp_path), "training.updates": 0, "validation.splits": []}
    model = train(settings).translator("cpu").model
    first, second = ([5, 6, 7, 1], [9, 10, 1]), ([8, 1], [11, 12, 13, 1])
    packed = model(as_batch([[first, second]], Shape(1, 8, 8)))
    torch.testing.assert_close(packed[:, 3:7], model(as_batch([[second]], Shape(1, 2, 4))))
