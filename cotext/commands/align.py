"""`cotext align`: the sentence aligner on its own."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from cotext.documents import Bead, Side
from cotext.errors import CotextError

Text = str | Sequence[str] | Side
MAX_BYTES = 4 << 30  # a file is held in memory
# The signs that open a formula; the quote, which a spreadsheet strips first; and the escape itself.
_ESCAPED_STARTS = tuple("=+-@＝＋－＠\"'")


@dataclass(frozen=True, slots=True)
class Alignment:
    """A document's sentences, and the beads that number them."""

    src: Sequence[str]
    tgt: Sequence[str]
    beads: Sequence[Bead]

    def pairs(self, min_score: float = 0.5) -> list[tuple[str, str, float]]:
        """The text and score of each bead that has both sides."""
        return [
            (" ".join(self.src[i] for i in b.src), " ".join(self.tgt[j] for j in b.tgt), b.score)
            for b in self.beads
            if b.src and b.tgt and b.score >= min_score
        ]


def align(
    documents: Iterable[tuple[Text, Text]],
    *,
    langs: str | tuple[str, str] | None = None,
    embeddings: str | None = None,
) -> list[Alignment]:
    """Aligns each (source, target) document, with a lexicon learnt from them all.

    A side is a list of sentences, a `Side` with sections or times, or a string, which is split
    into sentences by the rules of `langs`. `embeddings` names LaBSE or a folder that holds it.
    """
    from cotext.normalizers.alignment import LEARNING_SENTENCES, align_documents, learn_lexicon
    from cotext.normalizers.alignment.embeddings import load_encoder
    from cotext.normalizers.languages import parse_pair
    from cotext.progress import progress_bar

    src_lang, tgt_lang = parse_pair(langs) if langs else (None, None)
    sides = [(_as_side(src, src_lang), _as_side(tgt, tgt_lang)) for src, tgt in documents]
    encoder = load_encoder(embeddings) if embeddings else None
    sentences = sum(len(side.sentences) for document in sides for side in document)
    lexicon = learn_lexicon(sides[:: 1 + sentences // LEARNING_SENTENCES])
    return [
        Alignment(src.sentences, tgt.sentences, beads)
        for src, tgt in progress_bar(sides, desc="align", unit=" documents", delay=2)
        for beads in align_documents([(src, tgt)], lexicon, encoder=encoder)
    ]


def _as_side(text: Text, lang: str | None) -> Side:
    if not isinstance(text, str):
        return text if isinstance(text, Side) else Side(text)
    if lang is None:
        raise CotextError("running text needs langs, such as en,fr, to be split into sentences")
    from cotext.normalizers.sentences import split_sentences

    return Side([each for line in text.splitlines() for each in split_sentences(line, lang)])


@dataclass(frozen=True, slots=True)
class _Record:
    src: str | list[str]
    tgt: str | list[str]
    id: str | int | None = None


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    from cotext.corpora.input_files import InputFile

    file = replace(InputFile.at(path), encoding=encoding, takes_encoding=True)
    lines = io.StringIO(file.text(MAX_BYTES), newline=None)
    return ((number, text) for number, line in enumerate(lines, 1) if (text := line.strip()))


def _read_records(path: Path, encoding: str, can_split: bool) -> Iterator[_Record]:
    import msgspec

    for number, line in _lines(path, encoding):
        try:
            record = msgspec.json.decode(line, type=_Record)
        except msgspec.DecodeError as error:
            raise CotextError(
                f"{path}: line {number} is not a JSON object with src and tgt: {error}"
            ) from None
        if not can_split and (isinstance(record.src, str) or isinstance(record.tgt, str)):
            raise CotextError(f"{path}: line {number} holds running text, which needs --langs")
        yield _Record(record.src, record.tgt, number if record.id is None else record.id)


def _read_text(path: Path, encoding: str, split: bool) -> str | list[str]:
    if not (lines := [line for _, line in _lines(path, encoding)]):
        raise CotextError(f"{path}: holds no text")
    return "\n".join(lines) if split else lines


def _as_json(record: _Record, alignment: Alignment) -> str:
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
    """
    from cotext.files import require_encoding

    require_encoding(encoding)
    if split and not (translation and langs):
        raise click.UsageError("--split needs two text files and --langs")
    if translation:
        src, tgt = (_read_text(path, encoding, split) for path in (file, translation))
        records = [_Record(src, tgt, file.stem)]
    elif not (records := list(_read_records(file, encoding, can_split=bool(langs)))):
        raise CotextError(f"{file}: holds no documents")
    documents = [(record.src, record.tgt) for record in records]
    alignments = align(documents, langs=langs, embeddings=embeddings)
    for record, alignment in zip(records, alignments, strict=True):
        if tsv:
            for pair in alignment.pairs():
                click.echo("\t".join(map(_as_cell, (record.id, *pair))))
        else:
            click.echo(_as_json(record, alignment))
