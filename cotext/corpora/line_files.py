"""Text files that hold a language each and pair up by name, such as `news.en` and `news.fr`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from cotext.corpora.columns import is_header
from cotext.corpora.files import InputFile
from cotext.documents import Langs
from cotext.normalizers.languages import language_code

_NAMES = (
    re.compile(
        r"(?P<stem>.+)\.(?!txt$)(?P<lang>[a-z]{2,3}(?:[-_][a-z0-9]{2,4})?)(?:\.txt)?", re.IGNORECASE
    ),
    re.compile(r"(?P<stem>.+)[_/-](?P<lang>[a-z]{2,3})\.txt", re.IGNORECASE),
    re.compile(r"(?P<stem>.*/|)(?P<lang>[a-z]{2,3})_(?P<rest>[^/.]+)", re.IGNORECASE),  # en_train
)


def by_stem(files: Sequence[InputFile], langs: Langs) -> dict[str, dict[str, InputFile]]:
    """For each name less its language, the file of each of `langs` that is there."""
    stems: dict[str, dict[str, InputFile]] = defaultdict(dict)
    for file in files:
        for match in filter(None, (name.fullmatch(str(file.plain_name)) for name in _NAMES)):
            if (lang := language_code(match["lang"])) in langs and lang:
                stem = match["stem"] + match.groupdict().get("rest", "")
                if (twin := stems[stem].setdefault(lang, file)) is not file:
                    raise file.error(f"has the same name and language as {twin}; keep one")
                break
    return stems


def filled_lines(files: Sequence[InputFile], langs: Langs) -> Iterator[tuple[str, ...]]:
    """Those of `parallel_lines` that hold text, and are not the header of a table's columns."""
    rows = (row for row in parallel_lines(files) if "".join(row).strip())
    return chain([row for row in islice(rows, 1) if not is_header(row[:2], langs)], rows)


def parallel_lines(files: Sequence[InputFile]) -> Iterator[tuple[str, ...]]:
    """The lines of `files` side by side. Only blank lines may be left over at the end of one."""
    counts = [0] * len(files)
    streams = [file.lines() for file in files]
    for row in zip_longest(*streams):
        counts = [count + (line is not None) for count, line in zip(counts, row, strict=True)]
        if None not in row:
            yield row
        elif any(line and line.strip() for line in row):
            counts = [n + sum(1 for _ in rest) for n, rest in zip(counts, streams, strict=True)]
            other = next(index for index, count in enumerate(counts) if count != counts[0])
            raise files[0].error(
                f"has {counts[0]:,} lines, but {files[other]} has {counts[other]:,}"
            )
