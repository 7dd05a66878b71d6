"""Which documents of a release the tagger learns from."""

from collections.abc import Iterator
from heapq import heappop, heappush

from xxhash import xxh3_64_intdigest

from cotext.derived.tagger.abstracts import documents, is_headed, is_in_abstract
from cotext.examples import Row
from cotext.release.counts import counted_configs
from cotext.release.reader import Release

_COLUMNS = {"doc_id", "synthetic", "section", "section_origin", "division", "translation", "text"}


def abstract_configs(release: Release) -> dict[str, tuple[str, ...]]:
    """The configs with a row for each sentence of an abstract, and their languages."""
    configs = release.manifest.configs.items()
    kinds = ("abstracts", "abstracts-monolingual")
    return {name: config.langs for name, config in configs if config.kind in kinds}


def documents_in(release: Release, config: str, split: str) -> Iterator[list[Row]]:
    columns = [name for name in release.config(config).schema.names if name in _COLUMNS]
    batches = release.batches(config, split, columns)
    return documents(row for batch in batches for row in batch.to_pylist())


def training_documents(release: Release, lang: str, limit: int) -> list[list[Row]]:
    """Training abstracts as they were built: at most `limit` headed ones, and as many others.

    They are chosen by a hash of their ids, so that only those are held in memory.
    """
    chosen: dict[bool, list[tuple[int, str, list[Row]]]] = {True: [], False: []}
    for name, number, document in _abstracts(release, lang):
        heap = chosen[any(map(is_headed, document))]
        id_hash = xxh3_64_intdigest(document[0]["doc_id"].encode())
        heappush(heap, (id_hash, f"{name} {number}", document))
        if len(heap) > limit:
            heappop(heap)
    return [document for heap in chosen.values() for *_, document in sorted(heap)]


def _abstracts(release: Release, lang: str) -> Iterator[tuple[str, int, list[Row]]]:
    """With the config and index of each. One that is in several language pairs comes once."""
    as_built = counted_configs(release.manifest)
    first_pair: dict[str, str] = {}
    for name, langs in abstract_configs(release).items():
        if name in as_built and lang in langs and "train" in release.config(name).splits:
            for number, document in enumerate(documents_in(release, name, "train")):
                rows = [row for row in document if is_in_abstract(row) or row["section"] == "H1"]
                if any(map(is_in_abstract, rows)) and (
                    len(langs) == 1 or first_pair.setdefault(rows[0]["doc_id"], name) == name
                ):
                    yield name, number, rows
