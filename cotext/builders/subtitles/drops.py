"""Counts what was kept and dropped, and lists the dropped text, both from the same reasons."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.counts import DropCounts
from cotext.builders.job import Job
from cotext.builders.subtitles.blocks import Screened
from cotext.builders.subtitles.select import SelectedLinks
from cotext.corpora.drop_reasons import LABELS, DropReason, count_reasons
from cotext.corpora.readers.subtitles.links import SIDES, Role
from cotext.release.dropped import dropped_rows


def record_drops(
    job: Job, counts: DropCounts, selected: SelectedLinks, film_unit: str, link_unit: str
) -> None:
    blocks = selected.documents.blocks
    for each, of_films in zip(blocks, selected.documents.by_block(selected.reasons), strict=True):
        source = each.block.source.name
        counts.add(film_unit, source, count_reasons(of_films))
        counts.add(link_unit, source, count_reasons(each.reasons[each.roles != Role.CONTEXT]))
    job.staging.write_dropped(_dropped(blocks, link_unit))


def _dropped(blocks: Sequence[Screened], unit: str) -> Iterator[pa.RecordBatch]:
    for each in blocks:
        # A sentence with too little context is no loss: it is the context of those after it.
        listed = (each.reasons != DropReason.KEPT) & (each.reasons != DropReason.TOO_LITTLE_CONTEXT)
        listed &= each.roles != Role.CONTEXT
        if listed.any():
            block = each.block
            links = block.read("own_id", "position", "numbers", *SIDES).filter(listed)
            sides = {lang: links[block.column(lang)] for lang in block.langs}
            texts = {lang: pc.if_else(pc.equal(s, ""), None, s) for lang, s in sides.items()}
            reasons = pa.array(LABELS).take(each.reasons[listed])
            yield dropped_rows(block.ids(links)[1], block.source.name, unit, reasons, texts)
