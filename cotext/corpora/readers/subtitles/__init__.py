"""The formats of subtitles and other dialogue.

Each reader has `claim`, which `cotext.corpora.pieces` describes, and
`read(files, langs, monolingual)`, which yields `links.Found`: the pairs in `langs`, and the text of
each language in `monolingual`. One that yields a `CorpusPart` also has `read_part(files, given)`.
A reader of `ALL_LANGUAGES` gets them all as `langs`, and pairs the first with each of the others.
"""

from typing import Any

from cotext.corpora.readers.subtitles import contrastive, cue_files, dialogue_tsv, moses, opus

# By the `format` that a recipe names. A file goes to the first that claims it.
READERS: dict[str, Any] = {
    "opus": opus,
    "srt": cue_files,
    "contrastive": contrastive,
    "tsv": dialogue_tsv,
    "moses": moses,
}
