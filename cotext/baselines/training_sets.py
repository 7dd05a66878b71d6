"""What a run and its ancestors trained on, kept in the run so that it outlives their releases."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from msgspec import Struct
from msgspec.structs import replace

from cotext.baselines.data import Selection, select
from cotext.baselines.experiment import DataSource
from cotext.baselines.runs import Run
from cotext.cache import key_of
from cotext.errors import CotextError
from cotext.examples import Layout
from cotext.files import replacing
from cotext.normalizers.fingerprints import fingerprints, is_among
from cotext.normalizers.versions import FILM_VERSIONS
from cotext.progress import progress_bar
from cotext.release.reader import Release

FORMAT_VERSION = 1
FOLDER = "trained"
_INDEX = "index.json"
# A posting is a sentence's hash whose low bits give way to a hash of its film, or to 0 for none.
_FILM_BITS = 12
FILM_MASK = np.uint64((1 << _FILM_BITS) - 1)


class TrainingSet(Struct, frozen=True):
    """One source of one run."""

    release: str  # its digest
    source: DataSource
    layout: Layout
    # Runs from before these were recorded have neither, and need the release to be at hand.
    shards: tuple[str, ...] = ()  # `rows_sha256` of each
    postings: str | None = None  # the stem of a Parquet file

    def selection(self, release: Release) -> Selection:
        return select({self.source.release: release}, self.source, self.layout)

    def is_split_of(self, selection: Selection) -> bool:
        if self.shards:
            return self.shards == _shards(selection)
        release = selection.release
        is_at_hand = release.digest == self.release
        return is_at_hand and _shards(self.selection(release)) == _shards(selection)

    def batches(self, selection: Selection, columns: Iterable[str]) -> Iterator[pa.RecordBatch]:
        """The rows that were trained on."""
        names = {*columns, "synthetic", *self.source.where}
        present = [name for name in selection.columns if name in names]
        for batch in selection.release.batches(selection.config, selection.split, present):
            is_used = pc.not_equal(pc.fill_null(batch["synthetic"], ""), self.layout.target)
            for column, values in self.source.where.items():
                is_used = pc.and_(is_used, pc.is_in(batch[column], pa.array(values, pa.string())))
            yield batch.filter(is_used)


class History(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    sets: list[TrainingSet]
    has_unknown_ancestor: bool = False


def history_of(run: Run) -> History:
    if not (file := run.folder / FOLDER / _INDEX).is_file():
        return History(sets=_own_sets(run), has_unknown_ancestor=run.record.parent is not None)
    try:
        history = msgspec.json.decode(file.read_text("utf-8-sig"), type=History)
    except ValueError as error:
        raise CotextError(f"{file}: damaged: {error}") from None
    if history.format_version != FORMAT_VERSION:
        raise CotextError(f"{file}: format {history.format_version} needs a newer cotext")
    return history


def record_training_sets(run: Run, releases: Mapping[str, Release], parent: Run | None) -> None:
    """Writes whatever is not there yet, so an older run gets its record when it is resumed."""
    folder = run.folder / FOLDER
    folder.mkdir(exist_ok=True)
    inherited = history_of(parent) if parent else History(sets=[])
    at_hand = {release.digest: release for release in releases.values()}
    sets = []
    for each in (*inherited.sets, *_own_sets(run)):
        if parent and each.postings:
            _share(_file(parent.folder, each.postings), _file(run.folder, each.postings))
        elif each.release in at_hand:
            selection = each.selection(at_hand[each.release])
            stem = key_of(selection.key, each.layout.target, each.layout.form == "sentence")
            if not (file := _file(run.folder, stem)).is_file():
                _write_postings(file, _postings_of(each, selection))
            each = replace(each, shards=_shards(selection), postings=stem)
        if each not in sets:
            sets.append(each)
    with replacing(folder / _INDEX) as file:
        file.write_bytes(msgspec.json.format(msgspec.json.encode(replace(inherited, sets=sets))))


def find_postings(
    run: Run, trained: TrainingSet, release: Release | None, keys: np.ndarray
) -> np.ndarray | None:
    """Those of the sorted `keys`, or None if the set is neither recorded nor in `release`."""
    if trained.postings:
        parts = _read_postings(_file(run.folder, trained.postings))
    elif release and release.digest == trained.release:
        parts = _postings_of(trained, trained.selection(release))
    else:
        return None
    found = [part[is_among(part & ~FILM_MASK, keys)] for part in parts]
    return np.concatenate([np.empty(0, np.uint64), *found])


def sentence_keys(texts: pa.Array, is_dialogue: bool) -> tuple[np.ndarray, np.ndarray]:
    """The hashes that the builders compare, and the index of each one's text."""
    if is_dialogue:
        found = fingerprints(texts, FILM_VERSIONS.min_bytes)
        keys, owners = found.sentences, found.owners
    else:
        keys, owners = fingerprints(texts).overlap_keys
    return keys & ~FILM_MASK, owners


def sides_of(texts: pa.Array) -> list[pa.Array]:
    """An array for each language, of pairs or of monolingual text."""
    return list(texts.flatten()) if pa.types.is_struct(texts.type) else [texts]


def text_column(selection: Selection) -> str:
    return "text" if selection.kind.endswith("-monolingual") else "translation"


def _own_sets(run: Run) -> list[TrainingSet]:
    experiment = run.experiment
    sources = experiment.sources if experiment.training.updates else ()
    return [TrainingSet(run.record.releases[s.release], s, experiment.examples) for s in sources]


def _shards(selection: Selection) -> tuple[str, ...]:
    shards = selection.release.config(selection.config).splits[selection.split]
    return tuple(shard.rows_sha256 for shard in shards)


def _postings_of(trained: TrainingSet, selection: Selection) -> Iterator[np.ndarray]:
    is_dialogue, column = selection.kind.startswith("subtitles"), text_column(selection)
    has_context = is_dialogue and trained.layout.form != "sentence"  # abstracts store none
    context = ("context", "context_origin") if has_context else ()
    with progress_bar(desc="hash", total=selection.size, unit=" rows", delay=2, leave=False) as bar:
        for batch in trained.batches(selection, [column, "group_id", *context]):
            films = _films(batch["group_id"]) if is_dialogue else np.zeros(len(batch), np.uint64)
            parts = [(batch[column], films)]
            if context:
                texts, rows = _real_context(batch)
                parts.append((texts, films[rows]))
            for texts, film_of_text in parts:
                for side in sides_of(texts):
                    keys, owners = sentence_keys(side, is_dialogue)
                    yield _distinct(keys | film_of_text[owners])
            bar.update(len(batch))


def _films(groups: pa.Array) -> np.ndarray:
    """From 1, or 0 for a pair that stands alone."""
    encoded = pc.fill_null(groups, "").dictionary_encode()
    numbers = encoded.indices.to_numpy()
    is_film = (np.bincount(numbers) > 1) & (pc.binary_length(encoded.dictionary).to_numpy() > 0)
    films = fingerprints(encoded.dictionary).strict % FILM_MASK + np.uint64(1)
    return np.asarray((films * is_film)[numbers], np.uint64)


def _real_context(batch: pa.RecordBatch) -> tuple[pa.Array, np.ndarray]:
    """Its texts and their rows. Completed context is other rows' text, or generated."""
    texts, rows = batch["context"].flatten(), pc.list_parent_indices(batch["context"])
    if "context_origin" in batch.column_names and not batch["context_origin"].null_count:
        is_real = pc.equal(batch["context_origin"].flatten(), "real")
        texts, rows = texts.filter(is_real), rows.filter(is_real)
    return texts, rows.to_numpy()


def _distinct(values: np.ndarray) -> np.ndarray:
    values.sort()
    return np.append(values[:1], values[1:][values[1:] != values[:-1]])


def _file(run_folder: Path, stem: str) -> Path:
    return run_folder / FOLDER / f"{Path(stem).name}.parquet"


def _write_postings(file: Path, parts: Iterable[np.ndarray]) -> None:
    """Sorted, so that only the gaps between hashes take room: four or five bytes each."""
    postings = np.concatenate([np.empty(0, np.uint64), *parts])
    postings.sort()
    schema = pa.schema({"sentence": pa.uint64(), "film": pa.uint16()})
    encoding = {"use_dictionary": ["film"], "column_encoding": {"sentence": "DELTA_BINARY_PACKED"}}
    with (
        replacing(file) as unfinished,
        pq.ParquetWriter(unfinished, schema, write_page_checksum=True, **encoding) as writer,
    ):
        for part in map(_distinct, np.array_split(postings, 1 + len(postings) // 1_000_000)):
            columns = [part >> np.uint64(_FILM_BITS), (part & FILM_MASK).astype(np.uint16)]
            writer.write_table(pa.table(columns, schema=schema))


def _read_postings(file: Path) -> Iterator[np.ndarray]:
    try:
        with pq.ParquetFile(file, page_checksum_verification=True) as reader:
            for batch in reader.iter_batches():
                sentences, films = (column.to_numpy() for column in batch.columns)
                yield sentences << np.uint64(_FILM_BITS) | films
    except (OSError, pa.ArrowException) as error:
        raise CotextError(f"{file}: missing or damaged: {error}") from None


def _share(file: Path, copy: Path) -> None:
    if copy.is_file():
        return
    if not file.is_file():
        raise CotextError(f"{file}: is missing from the run")
    try:
        os.link(file, copy)
    except OSError:
        with replacing(copy) as unfinished:
            shutil.copyfile(file, unfinished)
