"""TMX translation memories."""

from collections.abc import Iterator, Sequence

from cotext.corpora.files import InputFile
from cotext.corpora.markup import declared_language, root_name, stream_elements, text_of
from cotext.corpora.pieces import Files
from cotext.documents import Block, Langs, Notice, ParallelDocument


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    return ((file,) for file in files if root_name(file) == "tmx")


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[ParallelDocument | Notice]:
    (file,) = files
    name = file.as_id(file.plain_name)
    for number, unit in enumerate(stream_elements(file, ["{*}tu"]), 1):
        texts: dict[str | None, str] = {}
        for variant in unit.iterchildren("{*}tuv"):
            segment = next(variant.iterchildren("{*}seg"), None)
            texts.setdefault(declared_language(variant), text_of(segment))
        own_id = f"{name}/{number}"  # a tuid need not be unique
        if all(lang in texts for lang in langs):
            yield ParallelDocument(own_id, own_id, [Block(([texts[langs[0]]], [texts[langs[1]]]))])
        else:
            yield Notice(own_id, "other languages")
