"""The bodies of a JATS article and of its translations: paragraphs and captions, under headings."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice

from cotext.corpora.readers.citations import without_untagged_citations
from cotext.corpora.readers.markup import Element, declared_language, flow_of, local_name, text_of
from cotext.documents import BodyHeading, BodyParagraph, Passage
from cotext.normalizers.languages import detect_language

_Headings = tuple[BodyHeading, ...]
# Indented XML leaves these around links and italics: "( Silva, 2009 ) ."
_LOOSE_SIGN = re.compile(r"[.,)\]](?<= .)(?![^ .,;:)])")
_PARAGRAPHS_TO_DETECT = 5
_FLOATS = ("{*}fig", "{*}table-wrap")


def read_bodies(
    versions: Sequence[Element], langs: Collection[str]
) -> dict[str, list[BodyParagraph]]:
    """By language. `versions` are the article and its translation sub-articles."""
    bodies: dict[str, list[BodyParagraph]] = {}
    captions: dict[str, dict[str, BodyParagraph]] = defaultdict(dict)
    found = [(each, body) for each in versions if (body := each.find("{*}body")) is not None]
    are_linked = [body.find(".//{*}xref[@ref-type='bibr']") is not None for _, body in found]
    for (version, body), is_linked in zip(found, are_linked, strict=True):
        if declared_language(version) not in (None, *langs) and len(found) > 2:
            continue  # with only two, its label may be the other's, and is checked later
        # A translation may have as plain text the citations that the other language links.
        bracketed = any(are_linked) and not is_linked
        paragraphs = list(_paragraphs(body, (), bracketed))
        for closing in version.iterfind("{*}back/{*}ack"):
            paragraphs += _paragraphs(closing, (_heading(closing),), bracketed)
        lang = declared_language(version) or _language_of(paragraphs)
        if paragraphs and lang not in bodies:
            bodies[lang] = paragraphs
            for own_lang, caption in _captions(version, body, bracketed):
                captions[own_lang or lang].setdefault(caption.text, caption)
    return {lang: [*body, *captions[lang].values()] for lang, body in bodies.items()}


def _language_of(paragraphs: Sequence[BodyParagraph]) -> str:
    sample = (each.text for each in islice(paragraphs, _PARAGRAPHS_TO_DETECT))
    return detect_language(" ".join(sample)) or "en"


def _paragraphs(section: Element, headings: _Headings, bracketed: bool) -> Iterator[BodyParagraph]:
    for part in flow_of(section):
        if isinstance(part, Passage):
            yield BodyParagraph(_tidied(part.text, bracketed), headings)
        else:
            yield from _paragraphs(part, (*headings, _heading(part)), bracketed)


def _heading(section: Element) -> BodyHeading:
    section_type = "ack" if local_name(section) == "ack" else section.get("sec-type", "")
    return BodyHeading(_tidied(text_of(section.find("{*}title")), False), section_type)


def _captions(
    version: Element, body: Element, bracketed: bool
) -> Iterator[tuple[str | None, BodyParagraph]]:
    """Those of figures, then of tables: where each is placed often differs between languages.

    A float may declare a language of its own, when one body has the captions of both.
    """
    holders = [body, *version.iterchildren("{*}floats-group", "{*}floats-wrap")]
    heading_of = cache(_heading)
    for kind in _FLOATS:
        for holder in holders:
            for caption in holder.iter("{*}caption"):
                owner = caption.getparent()
                if owner is None or not local_name(owner).startswith(kind[3:]):
                    continue
                headings = tuple(map(heading_of, caption.iterancestors("{*}sec")))[::-1]
                texts = [text_of(caption.find("{*}title"))]
                texts += [part.text for part in flow_of(caption) if isinstance(part, Passage)]
                lang = declared_language(caption) or declared_language(owner)
                for text in filter(str.strip, texts):
                    yield lang, BodyParagraph(_tidied(text, bracketed), headings, is_caption=True)


def _tidied(text: str, bracketed: bool) -> str:
    text = " ".join(without_untagged_citations(text, bracketed).split())
    pieces, start = [], 0
    for sign in _LOOSE_SIGN.finditer(text):
        pieces.append(text[start : sign.start() - 1])
        start = sign.start()
    return "".join([*pieces, text[start:]]).replace("( ", "(").replace("[ ", "[")
