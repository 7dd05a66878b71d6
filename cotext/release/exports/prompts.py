"""Prompts for language models. A row's text is joined into them, and never read as a template."""

import re
from collections.abc import Mapping
from functools import cache
from string import Formatter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from langcodes.registry_parser import parse_registry

from cotext.errors import CotextError
from cotext.release.exports.lines import offsets_of, sentences_of, tag_names

DEFAULT_TEMPLATE = """\
Section of the article: {section}

The sentences just before:
{context}

Translate from {source_lang} into {target_lang}. Reply with the translation only.
{source_lang}: {source}
{target_lang}:"""
PROMPT_COLUMNS = ("section", "context_origin")
_FIELDS = (
    *("source", "source_lang", "target_lang", "section"),
    *("context", "source_context", "target_context"),
)
_MOST_CONTEXT = 100
_SECTION_NAMES = {
    "H1": "Title",
    "INT": "Introduction",
    "OBJ": "Objective",
    "MaM": "Material and methods",
    "RES": "Results",
    "CON": "Conclusion",
}
_NOTHING = pa.scalar(None, pa.string())


class Prompt:
    """A paragraph of the template is left out for a row that has nothing for one of its fields."""

    def __init__(self, template: str | None, source: str | None, context: int) -> None:
        if not 0 <= context <= _MOST_CONTEXT:
            raise CotextError(f"context must be from 0 to {_MOST_CONTEXT}, not {context}")
        self.source, self.context = source, context
        lines = (DEFAULT_TEMPLATE if template is None else template).strip().splitlines()
        text = "\n".join(map(str.rstrip, lines))
        self._paragraphs = [_parsed(paragraph) for paragraph in re.split(r"\n\n+", text)]
        self._fields = {field for each in self._paragraphs for _, field in each if field}
        if "source" not in self._fields:
            raise CotextError("the prompt lacks {source}, where the text to translate goes")

    @property
    def shows_context(self) -> bool:
        return bool(self.context) and any(field.endswith("context") for field in self._fields)

    def of_rows(self, batch: pa.RecordBatch, source: str, target: str) -> pa.Array:
        """With whatever section and context `batch` has columns for."""
        values = {"source": sentences_of(batch, source)}
        if "section" in batch.column_names:
            values["section"] = _section_names(batch)
        if self.shows_context and "context" in batch.column_names:
            pairs = _earlier_pairs(batch, self.context)
            sides = [pc.struct_field(pairs.values, lang) for lang in (source, target)]
            labels = f"{_language_name(source)}: ", f"\n{_language_name(target)}: "
            for field in self._fields & {"context", "source_context", "target_context"}:
                if field == "context":
                    lines = pc.binary_join_element_wise(
                        labels[0], sides[0], labels[1], sides[1], ""
                    )
                else:
                    lines = sides[field == "target_context"]
                lists = pa.ListArray.from_arrays(pairs.offsets, lines, mask=_are_empty(pairs))
                values[field] = pc.binary_join(lists, "\n")
        return self.filled(values, source, target)

    def filled(self, columns: Mapping[str, pa.Array], source: str, target: str) -> pa.Array:
        names = {"source_lang": _language_name(source), "target_lang": _language_name(target)}
        values = {**columns, **names}
        paragraphs = []
        for parts in self._paragraphs:
            is_required = any(field == "source" for _, field in parts)
            pieces = [
                piece
                for text, field in parts
                for piece in (text, values.get(field, _NOTHING) if field else "")
            ]
            nulls = "replace" if is_required else "emit_null"
            paragraphs.append(pc.binary_join_element_wise(*pieces, "", null_handling=nulls))
        return pc.binary_join_element_wise(*paragraphs, "\n\n", null_handling="skip")


def _parsed(paragraph: str) -> list[tuple[str, str | None]]:
    """Each stretch of text, with the field that follows it."""
    advice = f"the fields are {', '.join(_FIELDS)}, and a brace itself is written twice"
    try:
        parts = list(Formatter().parse(paragraph))
    except ValueError as error:
        raise CotextError(f"the prompt is ill-formed: {error}; {advice}") from None
    for _, field, spec, conversion in parts:
        if field is not None and (field not in _FIELDS or spec or conversion):
            raise CotextError(f"the prompt cannot hold {{{field}}} as it is written; {advice}")
    return [(text, field) for text, field, _, _ in parts]


def _section_names(batch: pa.RecordBatch) -> pa.Array:
    tags = tag_names(batch, "section")
    return pa.array(_SECTION_NAMES.values()).take(pc.index_in(tags, pa.array(_SECTION_NAMES)))


def _earlier_pairs(batch: pa.RecordBatch, most: int) -> pa.ListArray:
    """The last pairs before the row's slot. A copy of the row would give away the answer."""
    offsets = offsets_of(batch["context"])
    slots = offsets[:-1] + batch["slot"].to_numpy()
    rows = np.repeat(np.arange(len(batch)), np.diff(offsets))
    stays = np.arange(offsets[-1]) < slots[rows]
    if "context_origin" in batch.column_names:
        stays &= np.asarray(pc.not_equal(batch["context_origin"].flatten(), "copy").fill_null(True))
    before = np.append(0, np.cumsum(stays))
    stays &= before[slots][rows] - before[:-1] <= most
    starts = np.append(0, np.cumsum(stays))[offsets].astype(np.int32)
    pairs = batch["context"].flatten()
    return pa.ListArray.from_arrays(starts, pairs if stays.all() else pairs.filter(stays))


def _are_empty(lists: pa.ListArray) -> pa.Array:
    return pc.equal(lists.value_lengths(), 0)


@cache
def _language_name(code: str) -> str:
    """In English, from the registry of language tags."""
    entries = (each for each in parse_registry() if each["Type"] == "language")
    names = (each["Description"][0] for each in entries if each["Subtag"] == code)
    return str(next(names, code)).partition(" (")[0].removeprefix("Modern ")
