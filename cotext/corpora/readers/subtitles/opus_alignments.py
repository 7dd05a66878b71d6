"""An XCES alignment, streamed a film at a time.

As with OPUS's documents, links in the usual plain form never become a tree; lxml reads the rest.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from lxml import etree

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.markup import PARSER_OPTIONS, naming_xml_errors
from cotext.errors import CotextError

MAX_GROUP_BYTES = 32 << 20  # a long film has 200 KiB
_END = b"</linkGrp>"
_VALUE = '"[ !#-%(-;=?-~]*"'
_PLAIN_LINKS = rf"^(?:<link (?:id={_VALUE} )?xtargets={_VALUE}(?: overlap={_VALUE})? ?/>\s*)+$"


@dataclass(frozen=True, slots=True)
class LinkGroup:
    """The alignment of one film."""

    documents: tuple[str, str]  # fromDoc and toDoc
    links: bytes  # in the plain form

    def columns(self) -> tuple[pa.Array, pa.Array, pa.Array]:
        """Each link's sentences in either document, and its overlap. May raise `ValueError`."""
        links = pc.split_pattern(pa.array([self.links], pa.string()), 'xtargets="').values[1:]
        fields = pc.split_pattern(links, '"', max_splits=3)
        halves = pc.split_pattern(pc.list_element(fields, 0), ";")
        if (halves.value_lengths().to_numpy() != 2).any():
            raise ValueError("has a link whose xtargets lacks its one semicolon")
        starts = fields.offsets.to_numpy()[:-1]
        lacks_overlap = pc.not_equal(fields.values.take(starts + 1), " overlap=")
        overlaps = fields.values.take(pc.if_else(lacks_overlap, None, starts + 2))
        try:
            overlaps = overlaps.cast(pa.float32())
        except pa.ArrowInvalid:
            raise ValueError("has a link whose overlap is not a number") from None
        return pc.list_element(halves, 0), pc.list_element(halves, 1), overlaps


class UnreadableFilmError(CotextError):
    """An alignment of a single film is ill-formed, which costs only that film."""


def link_groups(alignment: InputFile) -> Iterator[LinkGroup]:
    try:
        yield from _link_groups(alignment)
    except CotextError as error:
        if not _is_one_whole_film(alignment):
            raise
        raise UnreadableFilmError(str(error)) from None


def _is_one_whole_film(alignment: InputFile) -> bool:
    """A file that was cut off within its first film may have had many."""
    films, is_whole = 0, False
    with suppress(CotextError):  # the first error is the one to report
        for block in _blocks(alignment):
            if (films := films + block.count(b"<linkGrp")) > 1:
                return False
            is_whole = is_whole or b"</cesAlign>" in block
    return is_whole


def _link_groups(alignment: InputFile) -> Iterator[LinkGroup]:
    parser = etree.XMLPullParser(tag="linkGrp", **PARSER_OPTIONS)
    unread = 0
    with naming_xml_errors(alignment):
        for block in _blocks(alignment):
            start = block.find(b"<link ")
            plain = block[start : -len(_END)] if start >= 0 and block.endswith(_END) else b""
            if pc.match_substring_regex(pa.array([plain]), _PLAIN_LINKS).true_count:
                block = block[:start] + b"\n" * plain.count(b"\n") + _END  # errors keep their line
            else:
                plain = b""
            parser.feed(block)
            unread += len(block)
            for _, group in parser.read_events():
                yield _finished(group, plain)
                unread = 0
            if unread > MAX_GROUP_BYTES:
                raise alignment.error(f"has a linkGrp of over {MAX_GROUP_BYTES >> 20} MiB")
        parser.close()


def _blocks(alignment: InputFile) -> Iterator[bytes]:
    """The file, cut after each film, and wherever a film is very long."""
    with alignment.open() as stream:
        rest = b""
        while chunk := stream.read(1 << 20):
            *blocks, rest = (rest + chunk).split(_END)
            yield from (block + _END for block in blocks)
            if len(rest) > len(chunk):
                yield rest
                rest = b""
        yield rest


def _finished(group: Any, withheld: bytes) -> LinkGroup:
    links = "".join(
        f'<link xtargets="{escape(link.get("xtargets", ""))}"'
        + (f' overlap="{escape(overlap)}"/>' if (overlap := link.get("overlap")) else "/>")
        for link in group.iter("link")
    )
    documents = group.get("fromDoc", ""), group.get("toDoc", "")
    group.clear()
    while (earlier := group.getprevious()) is not None:
        group.getparent().remove(earlier)
    return LinkGroup(documents, links.encode() + withheld)
