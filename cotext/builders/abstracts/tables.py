"""The tables that the parallel stages leave in the cache. `piece` and `number` name a record."""

import pyarrow as pa

_STRING = pa.string()
_RECORD = {"piece": _STRING, "number": pa.int64()}
_KEYS = pa.list_(pa.uint64())
_SECTION = {"section": _STRING, "section_origin": _STRING, "part": pa.int32()}

RECORDS = pa.schema(
    {
        **_RECORD,
        "own_id": _STRING,
        "version": pa.int32(),
        "dropped": _STRING,
        "group_id": _STRING,
        "license": _STRING,
        "original": _STRING,
        "languages": _STRING,
        "fingerprint": pa.uint64(),
        "parallel_sentences": pa.int64(),
        "text_fates": pa.list_(_STRING),  # for each title and abstract, why it was dropped, or null
    }
)
TO_ALIGN = pa.schema({**_RECORD, "bitext": pa.binary()})
PAIRS = pa.schema(
    {
        **_RECORD,
        "position": pa.int32(),
        "numbers": _STRING,
        "first": _STRING,
        "second": _STRING,
        "bead": _STRING,
        "score": pa.float32(),
        "flaw": _STRING,
        **_SECTION,
        "first_heading": _STRING,
        "second_heading": _STRING,
        "first_keys": _KEYS,
        "second_keys": _KEYS,
    }
)
SENTENCES = pa.schema(
    {
        **_RECORD,
        "position": pa.int32(),
        "lang": _STRING,
        "text": _STRING,
        "flaw": _STRING,
        **_SECTION,
        "heading": _STRING,
        "keys": _KEYS,
    }
)
