"""`cotext align`: the sentence aligner on its own."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

import cotext

if TYPE_CHECKING:
    from cotext.corpora.readers.unaligned import UnalignedDocument
    from cotext.normalizers.alignment.running_text import Alignment

# The signs that open a formula; the quote, which a spreadsheet strips first; and the escape itself.
_ESCAPED_STARTS = tuple("=+-@＝＋－＠\"'")


def _as_json(record: UnalignedDocument, alignment: Alignment) -> str:
    beads = alignment.beads
    fields: dict[str, object] = {
        "id": record.id,
        "beads": [(bead.src, bead.tgt) for bead in beads],
        "scores": [bead.score for bead in beads],
    }
    if isinstance(record.src, str) or isinstance(record.tgt, str):
        # The numbers mean nothing without the sentences that were made.
        fields |= {"src": list(alignment.src), "tgt": list(alignment.tgt)}
    return json.dumps(fields, ensure_ascii=False)


def _as_cell(value: object) -> str:
    """An apostrophe keeps text from running as a formula. A reader removes one, if it is there."""
    text = " ".join(str(value).split())
    is_unsafe = text.startswith(_ESCAPED_STARTS) or not text[:1].isprintable()
    return f"'{text}" if is_unsafe and isinstance(value, str) else text


@click.command()
@click.argument("file", type=Path)
@click.argument("translation", type=Path, required=False)
@click.option("--langs", metavar="SRC,TGT", help="Needed to split running text into sentences.")
@click.option("--split", is_flag=True, help="The text files hold a paragraph a line.")
@click.option("--tsv", is_flag=True, help="Print id, source, target and score of pairs from 0.5.")
@click.option(
    "--embeddings",
    metavar="MODEL",
    help="Settle doubtful beads with sentence-transformers/LaBSE, or a folder that holds it.",
)
@click.option("--encoding", default="utf-8", show_default=True)
def command(
    file: Path,
    translation: Path | None,
    langs: str | None,
    split: bool,
    tsv: bool,
    embeddings: str | None,
    encoding: str,
) -> None:
    """Align the sentences of documents and their translations.

    FILE alone holds JSON lines of {id, src, tgt}, each side a list of sentences or a string.
    With TRANSLATION, both are text files of a sentence a line. Prints lines of {id, beads, scores}.

    Example: cotext align paper.en paper.fr --langs en,fr --split --tsv
    """
    from cotext.corpora.readers.unaligned import read_unaligned

    if split and not (translation and langs):
        raise click.UsageError("--split needs two text files and --langs")
    records = read_unaligned(file, translation, encoding, split, can_split=bool(langs))
    documents = [(record.src, record.tgt) for record in records]
    alignments = cotext.align(documents, langs=langs, embeddings=embeddings)
    for record, alignment in zip(records, alignments, strict=True):
        if tsv:
            for pair in alignment.pairs():
                click.echo("\t".join(map(_as_cell, (record.id, *pair))))
        else:
            click.echo(_as_json(record, alignment))
