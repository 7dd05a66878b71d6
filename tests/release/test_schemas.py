import json
import re

import datasets
import pytest

from cotext.release.schemas import schema_of

KINDS = [
    *("abstracts", "abstracts-documents", "abstracts-monolingual"),
    *("subtitles", "subtitles-monolingual", "contrastive"),
]


@pytest.mark.parametrize("kind", KINDS)
def test_features_name_only_types_that_every_version_of_datasets_reads_alike(kind):
    schema = schema_of(kind, ["en", "ru"])
    metadata = schema.metadata[b"huggingface"].decode()
    assert set(re.findall(r'"_type": "(\w+)"', metadata)) <= {"Value", "Translation"}
    features = datasets.Features.from_dict(json.loads(metadata)["info"]["features"])
    assert datasets.Features.from_arrow_schema(schema) == features
    assert features.arrow_schema.equals(schema)


def test_a_context_is_a_list_of_translations():
    features = datasets.Features.from_arrow_schema(schema_of("subtitles", ["en", "ru"]))
    assert features["context"] == datasets.List(datasets.Translation(["en", "ru"]))
