"""The columns of each kind of config, as Arrow schemas that `datasets` understands."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa

from cotext.errors import CotextError

_STRING = pa.string()
_DOCUMENT = {"source": _STRING, "license": _STRING, "group_id": _STRING, "doc_id": _STRING}
_PROVENANCE = {"original": _STRING, "synthetic": _STRING}
_CORPUS = {"domain": _STRING, "corpus": _STRING}
_SECTION = {"section": _STRING, "section_origin": _STRING}
PREDICTION = {"predicted_section": _STRING, "section_confidence": pa.float32()}
METADATA = "metadata"  # both the name and the kind of its config
_TRANSLATION_COLUMNS = {"translation", "context"}


def by_language(langs: Sequence[str]) -> pa.DataType:
    return pa.struct(dict.fromkeys(langs, _STRING))


def pair_columns(langs: Sequence[str]) -> dict[str, pa.DataType]:
    """The columns that every row of sentence pairs has."""
    return {"id": _STRING, **_DOCUMENT, **_pair(langs), **_PROVENANCE}


def abstracts_schema(langs: Sequence[str], divisions: bool = False) -> pa.Schema:
    part = _part(by_language(langs), divisions)
    return described(pair_columns(langs) | _CORPUS | part | _paragraph(divisions))


def documents_schema(langs: Sequence[str], divisions: bool = False) -> pa.Schema:
    pairs = pa.list_(pa.struct({"id": _STRING, **_pair(langs), **_paragraph(divisions)}))
    sections = pa.list_(pa.struct(_part(by_language(langs), divisions) | {"pairs": pairs}))
    return described({"id": _STRING, **_DOCUMENT, **_PROVENANCE, **_CORPUS, "sections": sections})


def monolingual_abstracts_schema(divisions: bool = False) -> pa.Schema:
    sentence = {"id": _STRING, **_DOCUMENT, "position": pa.int32(), "text": _STRING}
    part = _part(_STRING, divisions)
    return described(sentence | _PROVENANCE | _CORPUS | part | _paragraph(divisions))


def subtitles_schema(langs: Sequence[str]) -> pa.Schema:
    times = {"start_ms": pa.int64(), "end_ms": pa.int64(), "overlap": pa.float32()}
    origins = {"context_origin": pa.list_(_STRING), "context_ids": pa.list_(_STRING)}
    context = {"context": pa.list_(by_language(langs)), **origins, "slot": pa.int32()}
    return described(pair_columns(langs) | context | times)


def monolingual_subtitles_schema() -> pa.Schema:
    """A window: `text` is its last sentence, and `context` the three before."""
    window = {"position": pa.int32(), "text": _STRING, "context": pa.list_(_STRING)}
    return described({"id": _STRING, **_DOCUMENT, **window, **_PROVENANCE})


def contrastive_schema(langs: Sequence[str]) -> pa.Schema:
    """`context` and `translation` are the right answer, and `original` the source language.

    Each of `candidates` is a whole window in the other language.
    """
    choice = {"candidates": pa.list_(pa.list_(_STRING)), "correct": pa.int32()}
    context = {"context": pa.list_(by_language(langs)), "distance": pa.int32()}
    return described(pair_columns(langs) | context | choice)


def metadata_schema() -> pa.Schema:
    """An article or a film. All but its `group_id` and `source` may be null."""
    names = pa.list_(_STRING)
    return described(
        {"group_id": _STRING, "source": _STRING, "year": pa.int32()}
        | {"title": _STRING, "journal": _STRING, "authors": names}
        | {"doi": _STRING, "pmid": _STRING, "url": _STRING, "subjects": names, "license": _STRING}
    )


def schema_of(
    kind: str, langs: Sequence[str], predicted: bool = False, divisions: bool = False
) -> pa.Schema:
    """The schema of a config, from what the manifest says of it."""
    schemas: dict[str, Callable[[], pa.Schema]] = {
        "abstracts": lambda: abstracts_schema(langs, divisions),
        "abstracts-documents": lambda: documents_schema(langs, divisions),
        "abstracts-monolingual": lambda: monolingual_abstracts_schema(divisions),
        "subtitles": lambda: subtitles_schema(langs),
        "subtitles-monolingual": monolingual_subtitles_schema,
        "contrastive": lambda: contrastive_schema(langs),
        METADATA: metadata_schema,
    }
    if kind not in schemas:
        raise CotextError(f"a config of kind {kind!r} needs a newer version of cotext")
    schema = schemas[kind]()
    return (
        described({each.name: each.type for each in schema} | PREDICTION) if predicted else schema
    )


def has_divisions(schema: pa.Schema) -> bool:
    fields = schema.field("sections").type.value_type if "sections" in schema.names else schema
    return "division" in fields.names


def described(columns: dict[str, pa.DataType]) -> pa.Schema:
    """A schema whose metadata tells `datasets` which columns are `Translation`s."""
    features = {name: _feature(name, kind) for name, kind in columns.items()}
    return pa.schema(
        columns, metadata={"huggingface": json.dumps({"info": {"features": features}})}
    )


def _pair(langs: Sequence[str]) -> dict[str, pa.DataType]:
    return {
        "position": pa.int32(),
        "translation": by_language(langs),
        "bead": _STRING,
        "score": pa.float32(),
    }


def _part(heading: pa.DataType, divisions: bool) -> dict[str, pa.DataType]:
    place = {"division": _STRING, "heading_path": pa.list_(heading)} if divisions else {}
    return {**_SECTION, "heading": heading, "part": pa.int32(), **place}


def _paragraph(divisions: bool) -> dict[str, pa.DataType]:
    return {"paragraph": pa.int32()} if divisions else {}


def _feature(name: str, kind: pa.DataType) -> dict[str, Any] | list[Any]:
    if pa.types.is_list(kind):
        # `datasets` knows `List` only from 4.0, and `Sequence` turns a list of dicts inside out.
        return [_feature(name, kind.value_type)]
    if not pa.types.is_struct(kind):
        dtype = {"float": "float32", "double": "float64"}.get(str(kind), str(kind))
        return {"dtype": dtype, "_type": "Value"}
    if name in _TRANSLATION_COLUMNS:
        return {"languages": [field.name for field in kind], "_type": "Translation"}
    return {field.name: _feature(field.name, field.type) for field in kind}
