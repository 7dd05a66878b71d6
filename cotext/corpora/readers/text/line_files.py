"""Text files that hold a language each and pair up by name, such as `news.en` and `news.fr`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import pyarrow as pa

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import OneScript, chosen_label, in_languages, same_variant
from cotext.corpora.readers.text.batches import Columns, filled_rows, in_batches, rows_between
from cotext.corpora.readers.text.columns import is_header
from cotext.corpora.readers.text.text_lines import is_filled
from cotext.documents import Langs
from cotext.normalizers.languages import language_code

_NAMES = (
    re.compile(
        r"(?P<stem>.+)\.(?!txt$)(?P<lang>[a-z]{2,3}(?:[-_][a-z0-9]{2,4})?)(?:\.txt)?",
        re.IGNORECASE,
    ),
    re.compile(
        r"(?P<stem>.+)[_/](?P<lang>[a-z]{2,3}(?:-[A-Z]{2}|[-_]Han[st]|_(?:BR|CN|PT|TW)))\.txt"
    ),
    re.compile(r"(?P<stem>.+)[_/-](?P<lang>[a-z]{2,3})\.txt", re.IGNORECASE),
    re.compile(r"(?P<stem>.*/|)(?P<lang>[a-z]{2,3})_(?P<rest>[^/.]+)", re.IGNORECASE),  # en_train
)


def by_stem(files: Sequence[InputFile], langs: Langs) -> dict[str, dict[str, InputFile]]:
    """For each name less its language, the file of each of `langs` that is there."""
    labelled: dict[tuple[str, str], dict[InputFile, str]] = defaultdict(dict)
    for file in files:
        for match in filter(None, (name.fullmatch(str(file.plain_name)) for name in _NAMES)):
            if (lang := language_code(match["lang"])) in langs and lang:
                stem = match["stem"] + match.groupdict().get("rest", "")
                labelled[stem, lang][file] = match["lang"]
                break
    stems: dict[str, dict[str, InputFile]] = defaultdict(dict)
    scripts, unwanted = OneScript(), set()
    for (stem, lang), labels in labelled.items():
        if (label := chosen_label(next(iter(labels)), tuple(labels.values()), lang)) is None:
            unwanted.add(stem)
            continue
        file, *twins = (file for file in labels if same_variant(labels[file], label))
        if twins:
            raise twins[0].error(f"has the same name and language as {file}; keep one")
        scripts.require(file, label)
        stems[stem][lang] = file
    return {stem: texts for stem, texts in stems.items() if stem not in unwanted}


def has_pair(files: Sequence[InputFile], langs: Langs) -> bool:
    return any(len(texts) == len(langs) for texts in by_stem(files, langs).values())


def id_names(files: Sequence[InputFile], langs: Langs) -> dict[str, InputFile]:
    """The one name that the ids of a group of files start with."""
    return {files[0].as_id(min(by_stem(files, langs), key=len)): files[0]}


def aligned_batches(files: Sequence[InputFile], langs: Langs) -> Iterator[Columns]:
    """The lines that hold text in any file, less a header. The first two files are in `langs`."""
    parts = (part for part in map(filled_rows, side_by_side(files)) if len(part[0]))
    for first in islice(parts, 1):
        has_header = is_header([column[0].as_py() for column in first[:2]], langs)
        batches = in_batches(chain([rows_between(first, int(has_header))], parts))
        yield from in_languages(batches, files[:2], langs)


def side_by_side(files: Sequence[InputFile]) -> Iterator[Columns]:
    """The lines of `files`. Only blank lines may be left over at the end of one."""
    streams = [file.line_batches() for file in files]
    none = pa.array([], pa.string())
    waiting, count = [none] * len(files), 0
    while True:
        waiting = [
            lines if len(lines) else next(stream, none)
            for lines, stream in zip(waiting, streams, strict=True)
        ]
        if not (size := min(map(len, waiting))):
            break
        yield rows_between(waiting, 0, size)
        waiting, count = list(rows_between(waiting, size)), count + size
    counts, has_more = [count] * len(files), False
    for number, stream in enumerate(streams):
        for lines in chain([waiting[number]], stream):
            counts[number] += len(lines)
            has_more |= bool(is_filled(lines).any())
    if has_more:
        other = next(number for number, count in enumerate(counts) if count != counts[0])
        raise files[0].error(f"has {counts[0]:,} lines, but {files[other]} has {counts[other]:,}")
