"""Releases written row by row, for tests that must know exactly what one holds."""

import msgspec
import pyarrow as pa

from cotext.cards.pages import commit_with_pages
from cotext.release.counts import kept_in_rows
from cotext.release.dropped import DROPPED_SCHEMA
from cotext.release.manifest import Manifest, SourceCounts, Tally
from cotext.release.reader import Release
from cotext.release.schemas import schema_of
from cotext.release.writer import writing_release

KINDS = {
    "en-fr": ("abstracts", ("en", "fr")),
    "en-pt": ("abstracts", ("en", "pt")),
    "en-fr-documents": ("abstracts-documents", ("en", "fr")),
    "en-fr-backtranslated": ("abstracts", ("en", "fr")),
    "en-monolingual": ("abstracts-monolingual", ("en",)),
    "ru-monolingual": ("subtitles-monolingual", ("ru",)),
    "en-ru-contrastive": ("contrastive", ("en", "ru")),
    "en-es": ("abstracts", ("en", "es")),
    "metadata": ("metadata", ()),
}
SUBTITLES = ("subtitles", ("en", "ru"))


def row(document, position, license="cc0-1.0", **columns):
    return {
        "id": f"{document}:{position}",
        "source": "made-up",
        "license": license,
        "group_id": document,
        "doc_id": document,
        "position": position,
        **columns,
    }


def pair(document, position, en=None, fr=None, **columns):
    translation = {
        "en": en or f"Sentence {position} of {document}.",
        "fr": fr or f"Phrase {position} de {document}.",
    }
    labels = {"bead": "1-1", "section": "RES", "section_origin": "heading", "part": 0}
    return row(document, position, translation=translation, **labels | columns)


def nested(*pairs):
    """The row of a `-documents` config for these pairs, which share a document and a section."""
    return pairs[0] | {"id": pairs[0]["doc_id"], "sections": [pairs[0] | {"pairs": list(pairs)}]}


def line(film, position, en=None, ru=None, context=(), origin="real", **columns):
    """A row of subtitles, whose `context` is given as other such rows."""
    translation = {"en": en or f"Line {position} of {film}.", "ru": ru or f"{film}, {position}."}
    labels = {
        "bead": "1-1",
        "context": [each["translation"] for each in context],
        "context_ids": [each["id"] for each in context],
        "context_origin": [origin] * len(context),
        "slot": len(context),
    }
    return row(film, position, translation=translation, **labels | columns)


def about(group, **columns):
    """A row of the `metadata` config."""
    return {"group_id": group, "source": "made-up", **columns}


def dropped_row(name, reason="too long", **text):
    return {"id": name, "source": "made-up", "unit": "pairs", "reason": reason, "text": text}


def write_release(folder, configs, description="", source=(), dropped=None, card=(), **changes):
    """`configs` holds rows by config and split; `changes` go in the manifest as they are."""
    with writing_release(folder) as writer:
        for name, splits in configs.items():
            kind, langs = KINDS.get(name, SUBTITLES)
            has_divisions = any("division" in rows[0] for rows in splits.values() if rows)
            schema = schema_of(kind, langs, divisions=has_divisions)
            for split, rows in splits.items():
                writer.write(name, split, kind, langs, schema, [pa.Table.from_pylist(rows, schema)])
        if dropped is not None:
            writer.write_dropped([pa.Table.from_pylist(dropped, DROPPED_SCHEMA)])
        corpus = {"sources": [{"name": "made-up", **dict(source)}]}
        recipe = {"name": "small", "description": description, "abstracts": corpus}
        recipe["card"] = dict(card)
        manifest = Manifest(cotext_version="0", recipe=recipe, configs=writer.configs, sources={})
        kept = kept_in_rows(Release(writer.folder, manifest))
        counts = {unit: Tally(count, count, {}) for (_, unit), count in kept.items()}
        changes.setdefault("sources", {"made-up": SourceCounts([], counts)})
        return commit_with_pages(writer, msgspec.structs.replace(manifest, **changes))


def files_of(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
