"""The languages that names, headers and markup give: which to read, and whether they are true."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import pyarrow as pa
from langcodes import Language

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.text.batches import Columns
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.normalizers.languages import is_wrong_language, language_code

_CHARACTERS_OF_A_LINE = 200  # so that no one line decides


class WrongLanguageError(CotextError):
    pass


def require_language(
    file: InputFile, lines: Sequence[str] | pa.Array, lang: str, sample_size: int = 200
) -> None:
    """Refuses a file, of any format, whose lines on the whole are clearly not in `lang`."""
    # Detectors read only the start of a text, so the lines come from all over, in no order.
    places = random.Random(0).sample(range(len(lines)), min(sample_size, len(lines)))
    sample = (str(lines[place])[:_CHARACTERS_OF_A_LINE] for place in places)
    if is_wrong_language(" ".join(sample), lang):
        causes = "its name, folder or header gives the wrong language, or its text is garbled"
        raise WrongLanguageError(f"{file}: does not read as {lang}: {causes}")


def in_languages(
    batches: Iterable[Columns], files: Sequence[InputFile], langs: Langs
) -> Iterator[Columns]:
    """Passes on `batches` once the first two columns, of these two `files`, prove to be `langs`."""
    for number, batch in enumerate(batches):
        if not number:
            for file, lines, lang in zip(files, batch[:2], langs, strict=True):
                require_language(file, lines, lang)
        yield batch


def chosen_label(file: InputFile, labels: tuple[str, ...], lang: str) -> str | None:
    """Which version of one text to read as `lang`, by labels such as `pt-BR` and `pt-PT`."""
    best = _best_labels(labels, lang, file.variants)
    for other in best[1:]:
        if not same_variant(best[0], other):
            raise file.error(_needs_a_choice(best[0], other))
    return best[0] if best else None


def asked_for(variants: Sequence[str], lang: str) -> str:
    return next((tag for tag in variants if language_code(tag) == lang), lang)


def is_wanted(file: InputFile, label: str) -> bool:
    """False for another script or region than the one asked for."""
    lang = language_code(label)
    return not lang or bool(_best_labels((label,), lang, file.variants))


def same_variant(label: str, other: str) -> bool:
    return _variant(label) == _variant(other)


class OneScript:
    """Keeps Simplified and Traditional Chinese, or Latin and Cyrillic Serbian, from mixing."""

    def __init__(self) -> None:
        self._labels: dict[str | None, str] = {}

    def require(self, file: InputFile, label: str) -> None:
        if script := _script(label):
            first = self._labels.setdefault(language_code(label), label)
            if _script(first) != script:
                raise file.error(_needs_a_choice(first, label))


def _needs_a_choice(label: str, other: str) -> str:
    first, second = sorted(Language.get(each).to_tag() for each in (label, other))
    return f"the input has both {first} and {second}; name one of them in --langs"


@lru_cache(maxsize=1 << 12)
def _best_labels(labels: tuple[str, ...], lang: str, variants: tuple[str, ...]) -> list[str]:
    asked = asked_for(variants, lang)
    distances = {
        label: distance
        for label in labels
        if language_code(label) == lang and (distance := _distance(label, asked)) is not None
    }
    return [label for label in distances if distances[label] == min(distances.values())]


def _distance(label: str, asked: str) -> int | None:
    """0 for the same variant, more for one that may be it, and None for one that is not."""
    if same_variant(label, asked):
        return 0
    for own, wanted in ((_script(label), _script(asked)), (_variant(label)[1], _variant(asked)[1])):
        if own and wanted and own != wanted:
            return None
    return 1 if _script(label) else 2


@lru_cache(maxsize=1 << 12)
def _variant(label: str) -> tuple[str | None, str | None]:
    tag = Language.get(label.strip())
    return tag.script, tag.territory


@lru_cache(maxsize=1 << 12)
def _script(label: str) -> str | None:
    """The script that a label states or implies. A bare language implies none."""
    return Language.get(label.strip()).maximize().script if any(_variant(label)) else None
