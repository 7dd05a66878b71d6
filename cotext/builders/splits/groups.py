"""Joins the documents that are one article or film, so that they share a split."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.splits.earlier import EarlierSplits
from cotext.builders.splits.plan import HeldOut
from cotext.normalizers.versions import SentenceKeys, VersionRule, find_versions


@dataclass(frozen=True, slots=True)
class GroupMembers:
    """Documents to be grouped, numbered from 0."""

    own_groups: pa.Array  # the `group_id` that each one's reader gave it
    # A group takes the id of the member with most merit, such as most pairs; -1 if it is dropped.
    merits: np.ndarray
    sentences: Callable[[str], Iterable[SentenceKeys]]  # in a language
    identifiers: pa.ListArray | None = None  # each one's others, such as its DOI
    # Those that are dropped if they are excerpts. Such a one joins a single longer document, or a
    # file of a theme song would make one film of all the episodes.
    expendable: np.ndarray | None = None
    keys_of: Callable[[pa.Array, np.ndarray, VersionRule], SentenceKeys] = SentenceKeys.of


@dataclass(frozen=True, slots=True)
class Groups:
    leaders: np.ndarray  # for each document, the member whose id its group takes
    ids: pa.Array  # that id
    kept: HeldOut  # the earlier release's held-out groups, under these ids


def group_documents(
    documents: GroupMembers, langs: Sequence[str], rule: VersionRule, earlier: EarlierSplits
) -> Groups:
    """Documents are joined by any shared identifier, and by mostly the same text in a language."""
    count, own = len(documents.own_groups), documents.own_groups
    edges = []
    matches: list[tuple[int, int, int]] = []
    names = list(earlier.held_out)
    for lang in langs:
        # The earlier held-out groups are numbered on from the documents, and join none of them.
        batches = chain(documents.sentences(lang), _earlier_keys(documents, earlier, lang, rule))
        first, second, shared = find_versions(batches, count + len(names), rule)
        edges.append(np.stack([first, second, shared])[:, second < count])
        matches += (
            np.stack([shared, first, second - count])
            .T[(first < count) & (second >= count)]
            .tolist()
        )
    was_held = pc.is_in(own, pa.array(names, own.type)).to_numpy(zero_copy_only=False)
    by_text = _less_bridges(np.hstack(edges), documents, was_held)
    labels = _components(np.hstack([_sharing_identifiers(documents), by_text]), count)
    leaders = best_of(labels, -documents.merits, ~was_held, documents.merits < 0)

    by_id = dict(zip(own.filter(was_held).to_pylist(), leaders[was_held].tolist(), strict=True))
    found = by_id | _by_text(sorted(matches), names, leaders, by_id)
    # Where two earlier groups turn out to be one, the test set keeps it.
    ranked = sorted(names, key=lambda name: earlier.held_out[name] == "test")
    kept = {
        own[found[name]].as_py() if name in found else name: earlier.held_out[name]
        for name in ranked
    }
    return Groups(leaders, own.take(leaders), kept)


def best_of(classes: np.ndarray, *demerits: np.ndarray) -> np.ndarray:
    """For each row, that of its class with the least `demerits`; the last of them weighs most."""
    order = np.lexsort((*demerits, classes))
    best: np.ndarray = order[np.searchsorted(classes[order], classes)]
    return best


def _less_bridges(edges: np.ndarray, documents: GroupMembers, was_held: np.ndarray) -> np.ndarray:
    """Of `edges`, which also have what they share, an excerpt keeps only its strongest."""
    if documents.expendable is None:
        return edges[:2]
    merits = documents.merits
    short, long = np.where(merits[edges[0]] <= merits[edges[1]], edges[:2], edges[1::-1])
    is_excerpt = (documents.expendable & ~was_held)[short] & (2 * merits[short] < merits[long])
    order = np.flatnonzero(is_excerpt)[np.lexsort((long[is_excerpt], -edges[2, is_excerpt]))]
    is_excerpt[order[np.unique(short[order], return_index=True)[1]]] = False
    return edges[:2, ~is_excerpt]


def _by_text(
    matches: Sequence[tuple[int, int, int]],
    names: Sequence[str],
    leaders: np.ndarray,
    by_id: dict[str, int],
) -> dict[str, int]:
    """The text outranks the id, since ids such as `doc7` shift when a file grows."""
    found: dict[str, int] = {}
    for _, document, earlier in matches:  # the best comes last
        if (name := names[earlier]) not in found or found[name] != by_id.get(name):
            found[name] = int(leaders[document])
    return found


def _earlier_keys(
    documents: GroupMembers, earlier: EarlierSplits, lang: str, rule: VersionRule
) -> Iterator[SentenceKeys]:
    for rows in earlier.rows:
        if rows and lang in rows["translation"].type.names:
            numbers = pc.index_in(rows["group_id"], pa.array(list(earlier.held_out)))
            texts = pc.struct_field(rows["translation"], lang)
            yield documents.keys_of(texts, len(documents.own_groups) + numbers.to_numpy(), rule)


def _sharing_identifiers(documents: GroupMembers) -> np.ndarray:
    """Edges from each document to the first that has one of its identifiers."""
    names, owners = documents.own_groups, np.arange(len(documents.own_groups))
    if documents.identifiers is not None:
        names = pa.concat_arrays([names, documents.identifiers.flatten().cast(names.type)])
        owners = np.append(owners, documents.identifiers.value_parent_indices())
    numbers = names.dictionary_encode().indices.to_numpy()
    _, firsts = np.unique(numbers, return_index=True)
    edges = np.stack([owners[firsts[numbers]], owners])
    return edges[:, edges[0] != edges[1]]


def _components(edges: np.ndarray, count: int) -> np.ndarray:
    if not edges.size:
        return np.arange(count)
    from scipy.sparse import coo_array, csgraph  # slow to import

    graph = coo_array((np.ones(edges.shape[1], bool), tuple(edges)), shape=(count, count))
    labels: np.ndarray = csgraph.connected_components(graph, directed=False)[1]
    return labels
