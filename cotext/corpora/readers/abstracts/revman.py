"""Cochrane reviews in RevMan's elements: a file a language, in folders such as `en/` and `fr/`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.metadata import revman_metadata
from cotext.corpora.readers.markup import (
    Element,
    local_name,
    passages_of,
    read_tree,
    root_or_stray,
    text_of,
    unreadable,
)
from cotext.documents import Article, Division, Langs, Notice, Passage, SectionTag
from cotext.errors import CotextError
from cotext.normalizers.languages import language_code

ALL_LANGUAGES = True
_TAGS: dict[str, SectionTag] = {
    "abs_background": "INT",
    "abs_objectives": "OBJ",
    "abs_search_strategy": "MaM",
    "abs_selection_criteria": "MaM",
    "abs_data_collection": "MaM",
    "abs_results": "RES",
    "abs_conclusions": "CON",
}


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    reviews = defaultdict(list)
    for file in files:
        if root_or_stray(file) == "cochrane_review" and _language(file, langs) in langs:
            reviews[_review_name(file, langs)].append(file)
    return map(tuple, reviews.values())


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[Article | Notice]:
    roots = {}
    for file in files:
        try:
            roots[_language(file, langs)] = read_tree(file)
        except CotextError as error:
            yield unreadable(file, error)
    if not roots:
        return
    metadata = revman_metadata(roots.get("en", next(iter(roots.values()))))
    ids = (root.get(name) for name in ("DOI", "doi", "ID", "id") for root in roots.values())
    own_id = next(filter(None, ids), _review_name(files[0], langs))
    titles = {lang: text_of(_find(root, "cover_sheet", "title")) for lang, root in roots.items()}
    abstracts = {
        lang: [
            Division(_passages(element), tag=_TAGS[local_name(element)])
            for element in root.iter("*")
            if local_name(element) in _TAGS
        ]
        for lang, root in roots.items()
    }
    yield Article(own_id, own_id, titles, abstracts, original="en", metadata=metadata)

    titles = {lang: text_of(_find(root, "summary", "title")) for lang, root in roots.items()}
    summaries = {
        lang: [Division(_passages(body))]
        for lang, root in roots.items()
        if (body := _find(root, "summary", "summary_body")) is not None
    }
    if summaries:
        yield Article(
            f"summary/{own_id}", own_id, titles, summaries, original="en", metadata=metadata
        )


def _folder_language(file: InputFile, langs: Langs) -> str | None:
    folder = PurePosixPath(file.member).parent if file.member else file.path.absolute().parent
    # Most words of three letters, such as `xml`, are some language's code.
    code = language_code(folder.name)
    return code if len(folder.name) == 2 or code in langs else None


def _language(file: InputFile, langs: Langs) -> str:
    return _folder_language(file, langs) or "en"  # Cochrane writes in English


def _review_name(file: InputFile, langs: Langs) -> str:
    """The file's name without its language's folder."""
    name = file.plain_name.with_suffix("")
    return str(name.parent.parent / name.name if _folder_language(file, langs) else name)


def _find(root: Element, *names: str) -> Element | None:
    """The first descendant at each of `names` in turn, whatever their case."""
    element: Element | None = root
    for name in names:
        descendants = () if element is None else element.iterdescendants("*")
        element = next((each for each in descendants if local_name(each) == name), None)
    return element


def _passages(section: Element) -> list[Passage]:
    passages = []
    for paragraph in [child for child in section if local_name(child) == "p"] or [section]:
        label = None
        # A sub-heading is bold text on a line of its own.
        if [local_name(child) for child in list(paragraph)[:2]] in (["b"], ["b", "br"]):
            bold = paragraph[0]
            if not (paragraph.text or "").strip() and not (bold.tail or "").strip():
                label = text_of(bold)
                paragraph.remove(bold)
        passages += passages_of(paragraph, label)
    return passages
