"""Tables of sentence pairs: TSV, CSV, and the tab-separated text that spreadsheets save."""

from collections.abc import Iterator, Sequence

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import OneScript
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.parallel_lines import document_lines, lone_lines
from cotext.corpora.readers.text.columns import PairTable, UnknownColumnsError, header_languages
from cotext.corpora.readers.text.line_files import by_stem
from cotext.documents import Langs, ParallelLines
from cotext.errors import CotextError


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    scripts = OneScript()
    for file in files:
        if not _holds_pairs(file, langs):
            continue
        labels = header_languages(file, langs)
        if None in labels and not file.named:
            continue  # it has another script or region than the one asked for
        for label in filter(None, labels):
            scripts.require(file, label)
        yield (file,)


def has_pair(files: Files, langs: Langs) -> bool:
    try:
        return PairTable(files[0], langs).layout.is_certain
    except UnknownColumnsError:
        return False


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[ParallelLines]:
    (file,) = files
    name, table = file.as_id(file.plain_name), PairTable(file, langs)
    if table.layout.document is None:
        return lone_lines(table.batches(), f"{name}/")
    return (document_lines(batch, name, None, positions) for batch, positions in table.documents())


def _holds_pairs(file: InputFile, langs: Langs) -> bool:
    """CSV and text files also hold metadata and notes, so in a folder they must show pairs."""
    suffix = file.plain_name.suffix.lower()
    if suffix not in (".csv", ".txt"):
        return suffix in (".tsv", ".tab")
    if suffix == ".txt":
        with file.open() as stream:
            if b"\t" not in stream.read(1 << 12):
                return False
    is_meant = file.named and not by_stem([file], langs)
    try:
        return is_meant or PairTable(file, langs).layout.is_certain
    except UnknownColumnsError:
        return False
    except CotextError:
        return suffix == ".csv"  # reading it will name the cause
