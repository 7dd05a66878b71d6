"""Which language of a pair some translations are in, told by the references' trigrams."""

from collections.abc import Mapping, Sequence

from cotext.baselines.data import Selection
from cotext.errors import CotextError
from cotext.examples import Row, sentence_of

_LINES_TO_TELL_LANGUAGE = 2000


def output_language(
    outputs: Mapping[str, Sequence[str]], rows: Sequence[Row], selection: Selection
) -> str:
    """The one that the files agree on. A file that is too poor to tell has no say."""

    def trigrams(text: str) -> set[str]:
        return {text[start : start + 3] for start in range(len(text) - 2)}

    shared = {name: dict.fromkeys(selection.langs, 0) for name in outputs}
    for number in range(0, len(rows), 1 + len(rows) // _LINES_TO_TELL_LANGUAGE):
        first, second = (trigrams(sentence_of(rows[number], lang)) for lang in selection.langs)
        telling = dict(zip(selection.langs, (first - second, second - first), strict=True))
        for name, lines in outputs.items():
            written = trigrams(lines[number])
            for lang, own in telling.items():
                shared[name][lang] += len(own & written)
    clear = {
        lang: name
        for name, counts in shared.items()
        for lang, count in counts.items()
        if count > 2 * min(counts.values())
    }
    if len(clear) != 1:
        causes = "".join(f"{name} reads as {lang}; " for lang, name in clear.items())
        advice = f"name the translations' language: --lang {' or '.join(selection.langs)}"
        raise CotextError(f"{selection}: {causes}{advice}")
    return next(iter(clear))
