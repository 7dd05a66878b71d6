"""The pretrained models that cotext can drive, and how each is told its languages."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import langcodes

from cotext.errors import CotextError
from cotext.examples import Layout

_FAMILIES = "opus-mt (Marian), NLLB, mBART-50, M2M100, T5 and mT5"
_MODEL_TYPES = ("marian", "m2m_100", "mbart", "t5", "mt5")
_FLORES_CODE = re.compile(r"[a-z]{3}_[A-Z][a-z]{3}")
_MARIAN_TOKEN = re.compile(r">>\S+<<")
_SAME_LANGUAGE = 1  # the distance that CLDR puts between `no` and `nb`


class LanguageTokens(NamedTuple):
    source: str | None = None  # opens each source
    target: str | None = None  # is forced at the start of each target


def require_known_architecture(name: str, config: Any) -> None:
    if config.model_type not in _MODEL_TYPES:
        raise CotextError(f"{name}: is a {config.model_type} model; cotext takes {_FAMILIES}")
    if not getattr(config, "share_encoder_decoder_embeddings", True):
        raise CotextError(f"{name}: has a vocabulary for each side; cotext needs a joint one")


def language_tokens_of(tokeniser: Any) -> dict[str, str]:
    """All that the tokeniser has, by their codes."""
    match type(tokeniser).__name__.removesuffix("Fast"):
        case "MarianTokenizer":
            return {token[2:-2]: token for token in tokeniser.supported_language_codes}
        case "M2M100Tokenizer":
            return dict(tokeniser.lang_code_to_token)
        case "MBart50Tokenizer":
            return {code: code for code in tokeniser.lang_code_to_id}
    added = tokeniser.get_added_vocab()  # NLLB's, which users add their own languages to
    return {code: code for code in added if _FLORES_CODE.fullmatch(code)}


def choose_language_tokens(
    name: str, config: Any, tokeniser: Any, layout: Layout, prompt: str, codes: Mapping[str, str]
) -> LanguageTokens:
    """For the run's languages. `codes` is `model.languages`, which overrides the choice."""
    tokens = language_tokens_of(tokeniser)
    source = layout.target if layout.form == "context" else layout.source
    if unused := codes.keys() - {source, layout.target}:
        raise CotextError(f"model.languages: {min(unused)} is not a language of the run")
    if config.model_type == "marian":
        if layout.form != "context":  # which no such model was made for, and all must learn
            _require_language(name, "from", tokeniser.source_lang, codes.get(source, source))
        if not tokens:
            target = codes.get(layout.target, layout.target)
            _require_language(name, "into", tokeniser.target_lang, target)
            return LanguageTokens()
        if given := _MARIAN_TOKEN.match(prompt.strip()):
            if given[0] not in tokens.values():
                raise CotextError(f"model.prompt: {name} has no token {given[0]}")
            return LanguageTokens()
        return LanguageTokens(source=tokens[_code(name, layout.target, tokens, codes)])
    if config.model_type.endswith("t5"):
        return LanguageTokens()

    kind = type(tokeniser).__name__
    if not tokens:
        raise CotextError(f"{name}: its {kind} is not that of NLLB, mBART-50 or M2M100")
    source, target = (_code(name, lang, tokens, codes) for lang in (source, layout.target))
    tokeniser.src_lang, tokeniser.tgt_lang = source, target
    if tokeniser.convert_ids_to_tokens(tokeniser("")["input_ids"][0]) != tokens[source]:
        raise CotextError(f"{name}: its {kind} does not put the language before the text")
    return LanguageTokens(tokens[source], tokens[target])


def _code(name: str, lang: str, known: Collection[str], codes: Mapping[str, str]) -> str:
    """The model's code for `lang`: `fra_Latn`, `fr_XX` or `fra` for `fr`."""
    if (given := codes.get(lang, lang)) in known:
        return given
    wanted = _parsed(lang) if lang not in codes else None
    ranks = {
        code: _rank(wanted, found)
        for code in known
        if wanted and (found := _parsed(code)) and _is_same(wanted, found)
    }
    best = sorted(code for code, rank in ranks.items() if rank == min(ranks.values()))
    if len(best) == 1:
        return best[0]
    cause = f"has several codes for {lang!r}" if best else f"has no language {given!r}"
    choices = best or sorted(known)
    listed = ", ".join(choices[:12]) + (", ..." if len(choices) > 12 else "")
    raise CotextError(f"{name}: {cause}; to use one of {listed}, set model.languages.{lang}=CODE")


def _rank(wanted: langcodes.Language, found: langcodes.Language) -> tuple[bool, ...]:
    """The language itself before a close one, in its usual script, and of no one region."""
    is_other_script = found.script not in (None, wanted.maximize().script)
    is_other = found.language != wanted.language
    return is_other, is_other_script, found.territory != wanted.territory, found.script is None


def _require_language(name: str, direction: str, own: str | None, lang: str) -> None:
    """Only a two-letter code is sure to name one language: `roa` and `mul` are groups."""
    found, wanted = _parsed(own or ""), _parsed(lang)
    if found and wanted and len(found.language or "") == 2 and not _is_same(wanted, found):
        advice = f"to fine-tune it all the same, set model.languages.{lang}={own}"
        raise CotextError(f"{name}: translates {direction} {own}, not {lang}; {advice}")


def _parsed(code: str) -> langcodes.Language | None:
    is_valid = code and langcodes.tag_is_valid(code)
    return langcodes.Language.get(code).prefer_macrolanguage() if is_valid else None


def _is_same(wanted: langcodes.Language, found: langcodes.Language) -> bool:
    first, second = (each.language or "und" for each in (wanted, found))
    return langcodes.tag_distance(first, second) <= _SAME_LANGUAGE
