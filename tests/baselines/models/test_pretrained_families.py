"""Tiny random models under the real tokeniser classes, held to `generate`."""

import json
import string
from functools import cache

import pytest
import torch
import transformers as hf
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB_CODES

from cotext import CotextError
from cotext.baselines.experiment import Search
from cotext.baselines.inputs.pretrained_vocabulary import PretrainedVocabulary, adopt_vocabulary
from cotext.baselines.inputs.vocabulary import add_tags
from cotext.baselines.models.pretrained_families import _code
from cotext.examples import Layout

LETTERS = ["▁", ".", *string.ascii_lowercase, *"абвгдеёжзийклмнопрстуфхцчшщъыьэюя"]
SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"]
SOURCES = ["you cat it .", "tea", "the oak ≥ a dog in the sun", "ice ."]
PAIR = {"source": "you cat it .", "target": "вы кот он ."}
SIZE = {"d_model": 16, "max_position_embeddings": 300, "init_std": 0.4} | {
    f"{stack}_{name}": size
    for stack in ("encoder", "decoder")
    for name, size in {"layers": 1, "attention_heads": 2, "ffn_dim": 32}.items()
}
# What a user of `transformers` writes: the tokeniser's options, a prefix, and the forced token.
USAGE = {
    "opus-mt": ({}, "", None),
    "multilingual opus-mt": ({}, ">>rus<< ", None),
    "nllb": ({"src_lang": "eng_Latn"}, "", "rus_Cyrl"),
    "mbart-50": ({"src_lang": "en_XX"}, "", "ru_RU"),
    "m2m100": ({"src_lang": "en"}, "", "__ru__"),
    "mt5": ({}, "", None),
}


def sentencepiece_files(folder, before=(), after=(), **options):
    options |= {"model_type": "char", "hard_vocab_limit": False, "minloglevel": 2, "num_threads": 1}
    lines = iter([" ".join(LETTERS[1:])])
    SentencePieceTrainer.train(sentence_iterator=lines, model_prefix=folder / "pieces", **options)
    pieces = SentencePieceProcessor(str(folder / "pieces.model"))
    tokens = [*before, *map(pieces.id_to_piece, range(3, len(pieces))), *after]
    (folder / "ids.json").write_text(json.dumps({token: n for n, token in enumerate(tokens)}))
    return str(folder / "pieces.model"), str(folder / "ids.json")


def tokeniser_and_config(family, folder):
    if family.endswith("opus-mt"):
        languages = [">>rus<<", ">>ukr<<"] if family != "opus-mt" else []
        pieces, ids = sentencepiece_files(folder, ["</s>", "<unk>"], [*languages, "<pad>"])
        target = "zle" if languages else "ru"
        tokeniser = hf.MarianTokenizer(pieces, pieces, ids, source_lang="en", target_lang=target)
        pad = tokeniser.pad_token_id
        marks = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
        return tokeniser, hf.MarianConfig(vocab_size=pad + 1, **marks, **SIZE)
    if family == "m2m100":
        pieces, ids = sentencepiece_files(folder, SPECIALS)
        tokeniser = hf.M2M100Tokenizer(ids, pieces, src_lang="de")
        return tokeniser, hf.M2M100Config(vocab_size=tokeniser.vocab_size + 108, **SIZE)
    if family == "nllb":
        ids = {token: number for number, token in enumerate(SPECIALS + LETTERS)}
        tokeniser = hf.NllbTokenizer(ids, src_lang="deu_Latn")
        return tokeniser, hf.M2M100Config(vocab_size=len(tokeniser) + 2, **SIZE)
    pieces = [(piece, -1.0) for piece in SPECIALS[1:] + LETTERS]
    if family == "mbart-50":
        tokeniser = hf.MBart50Tokenizer(pieces, src_lang="de_DE")
        size = {"vocab_size": len(tokeniser), "scale_embedding": True}
        return tokeniser, hf.MBartConfig(decoder_start_token_id=2, **size, **SIZE)
    size = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    return hf.T5Tokenizer(pieces, extra_ids=0), hf.MT5Config(vocab_size=len(pieces) + 12, **size)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    @cache
    def published(family):
        folder = tmp_path_factory.mktemp("published")
        tokeniser, config = tokeniser_and_config(family, folder)
        torch.manual_seed(0)
        model = hf.AutoModelForSeq2SeqLM.from_config(config)
        if family == "mt5":  # whose output has weights of its own, whatever its config says
            model.lm_head.weight = torch.nn.Parameter(0.4 * torch.randn(config.vocab_size, 16))
        model.lm_head.weight.data[tokeniser.eos_token_id] *= 1.5  # so that some hypotheses end
        model.save_pretrained(folder)
        tokeniser.save_pretrained(folder)
        return str(folder)

    return published


@pytest.mark.parametrize("family", USAGE)
def test_an_untuned_run_gives_the_ids_of_generate(train, published, family):
    folder, (options, prefix, forced) = published(family), USAGE[family]
    settings = {"model.pretrained": folder, "training.updates": 0, "validation.splits": []}
    translator, found = train(settings).translator("cpu"), {}
    search_ids = translator.search_ids

    def recording(sources, constraints, search):
        best = search_ids(sources, constraints, search)
        found.update(zip(sources, zip(constraints, best, strict=True), strict=True))
        return best

    translator.search_ids, translator._limit = recording, lambda *_: 9
    tokeniser = hf.AutoTokenizer.from_pretrained(folder, **options)
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(folder)
    inputs = tokeniser([prefix + line for line in SOURCES], padding=True, return_tensors="pt")
    start, end = 1 + bool(forced), tokeniser.eos_token_id
    forced = forced and tokeniser.convert_tokens_to_ids(forced)
    for beam in (1, 4):
        results = translator.translate([[line] for line in SOURCES], Search(beam=beam))
        theirs = model.generate(
            **inputs,
            num_beams=beam,
            max_length=start + 9,
            forced_bos_token_id=forced,
            forced_eos_token_id=end,
            bad_words_ids=[[tokeniser.pad_token_id]] if "opus" in family else None,
        )
        for line, ids in zip(SOURCES, theirs[:, start:].tolist(), strict=True):
            _, ours = found[tuple(tokeniser(prefix + line).input_ids)]
            assert ours.ids == ids[: ids.index(end)]
        assert not any("<" in result.text or "_" in result.text for result in results)


@pytest.mark.parametrize("family", [family for family in USAGE if family != "opus-mt"])
def test_fine_tuning_lowers_the_published_loss(train, published, family):
    folder, (options, prefix, forced) = published(family), USAGE[family]
    settings = {"model.pretrained": folder, "validation.splits": [], "training.warmup": 2}
    run = train(settings | {"training.updates": 4, "training.learning_rate": 0.02})
    tuned = run.translator("cpu")
    pair = [tuned.vocabulary.encode([[text]], side)[0] for side, text in PAIR.items()]
    tokeniser = hf.AutoTokenizer.from_pretrained(folder, **options)
    assert pair[0] == tokeniser(prefix + PAIR["source"]).input_ids
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(folder)
    labels = [tokeniser.convert_tokens_to_ids(forced), *pair[1]] if forced else pair[1]
    logits = model(torch.tensor([pair[0]]), labels=torch.tensor([labels])).logits
    before = -logits[0, bool(forced) :].log_softmax(1)[range(len(pair[1])), pair[1]].sum()
    assert tuned.pair_losses([pair])[0] < before


@pytest.mark.parametrize(
    ("lang", "code"),
    [
        ("fr", "fra_Latn"),
        ("ar", "arb_Arab"),
        ("fa", "pes_Arab"),
        ("ko", "kor_Hang"),
        ("no", "nob_Latn"),
        ("zh", "zho_Hans"),
        ("zh-TW", "zho_Hant"),
    ],
)
def test_the_code_of_a_language(lang, code):
    assert _code("nllb", lang, NLLB_CODES, {}) == code


@pytest.mark.parametrize(
    ("family", "langs", "message"),
    [
        ("opus-mt", ("en", "fr"), "translates into ru, not fr"),
        ("opus-mt", ("de", "ru"), "translates from en, not de"),
        ("multilingual opus-mt", ("en", "fr"), "has no language 'fr'; to use one of rus, ukr"),
        ("mbart-50", ("en", "cy"), "has no language 'cy'"),
        ("m2m100", ("eo", "ru"), "has no language 'eo'"),
        ("nllb", ("en", "ak"), "several codes for 'ak'; to use one of aka_Latn, twi_Latn"),
    ],
)
def test_a_language_that_the_model_lacks(published, tmp_path, family, langs, message):
    arguments = tmp_path, published(family), "", Layout(*langs), {"source": [], "target": []}
    with pytest.raises(CotextError, match=message):
        adopt_vocabulary(*arguments)
    codes = {"nllb": ("eng_Latn", "twi_Latn"), "mbart-50": ("en_XX", "ru_RU")}
    codes["multilingual opus-mt"] = "en", "ukr"
    adopt_vocabulary(*arguments, dict(zip(langs, codes.get(family, ("en", "ru")), strict=True)))


def test_models_that_cannot_be_driven(tmp_path):
    def adopt():
        adopt_vocabulary(tmp_path, str(tmp_path), "", Layout("en", "ru"), {})

    hf.PegasusConfig().save_pretrained(tmp_path)
    with pytest.raises(CotextError, match="is a pegasus model; cotext takes opus-mt"):
        adopt()
    tokeniser, config = tokeniser_and_config("mbart-50", tmp_path)
    english = hf.GenerationConfig(forced_bos_token_id=tokeniser.lang_code_to_id["en_XX"])
    for part in (tokeniser, config, english):
        part.save_pretrained(tmp_path)
    with pytest.raises(CotextError, match="translates into en_XX, not ru_RU"):
        adopt()
    hf.MBartTokenizer().save_pretrained(tmp_path)
    with pytest.raises(CotextError, match="MBartTokenizer is not that of"):
        adopt()


def test_a_tokeniser_with_byte_fallback_spells_only_what_it_must(tmp_path):
    pieces, ids = sentencepiece_files(tmp_path, ["</s>", "<unk>"], ["<pad>"], byte_fallback=True)
    tokeniser = hf.MarianTokenizer(pieces, pieces, ids)
    for part in (tokeniser, hf.MarianConfig(vocab_size=len(tokeniser), pad_token_id=2)):
        part.save_pretrained(tmp_path)
    texts = {"source": [], "target": []}
    adopt_vocabulary(tmp_path / "run", str(tmp_path), "", Layout("en", "ru"), texts)
    add_tags(tmp_path / "run", {})
    vocabulary = PretrainedVocabulary(tmp_path / "run")
    [encoded] = vocabulary.encode_texts(["cat </s> 猫"], "source")
    assert vocabulary.decode(encoded) == ["cat </s> 猫"]
    assert sum(number >= vocabulary.first_byte for number in encoded) == 1
