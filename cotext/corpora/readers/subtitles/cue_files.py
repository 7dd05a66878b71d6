"""Films as files of cues: a track for each language, or one file that has both in each cue."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import WrongLanguageError, asked_for, require_language
from cotext.corpora.pieces import Files
from cotext.corpora.readers.subtitles.cue_formats import holds_cues, read_cues
from cotext.corpora.readers.subtitles.links import Counted, Film, Found, Links, Skipped, links_of
from cotext.corpora.readers.subtitles.track_names import (
    by_film,
    film_id,
    names_a_language,
    track_name,
)
from cotext.documents import Bead, Cue, Langs, Side
from cotext.errors import CotextError
from cotext.normalizers.cues import spoken_sentences
from cotext.normalizers.cues.bilingual import beads_by_cue, separated, without_lines_of
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES

__all__ = ["claim", "film_links", "has_pair", "id_names", "read", "read_cues"]

NAMED_BY_TITLE = True
_SHARE_OF_A_FULL_TRACK = 0.9  # of the speech in the fullest
_SHARE_OF_A_FORCED_TRACK = 0.2  # of the speech in a full one
_SENTENCES_TO_TELL_A_FORCED_TRACK = 30


@dataclass(frozen=True, slots=True)
class _Track:
    file: InputFile
    cues: list[Cue]
    other_cues: list[Cue]  # of a bilingual file, in its other language


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    """The files of each film; a file that is in neither language comes alone."""
    return map(tuple, by_film(list(filter(holds_cues, files)), langs))


def id_names(files: Files, langs: Langs) -> dict[str, InputFile]:
    is_foreign = all(_is_in_a_third_language(file, langs) for file in files)
    return {} if is_foreign else {film_id(files, langs): files[0]}


def has_pair(files: Files, langs: Langs) -> bool:
    if {track_name(file, langs).lang for file in files} >= set(langs):
        return True
    return len(_tracks(files, langs)[0]) == len(langs)


def read(files: Files, langs: Langs, monolingual: Sequence[str]) -> Iterator[Found]:
    tracks, skipped = _tracks(files, langs)
    yield from skipped
    named = {name.lang for file in files if not (name := track_name(file, langs)).is_partial}
    has_both = len(tracks) == 2 or named >= set(langs)
    if not has_both:
        for lang in set(tracks) - set(monolingual):
            other = langs[1 - langs.index(lang)]
            cause = f"has no {other} subtitles of the same name beside it"
            yield Skipped(tracks.pop(lang).file.name, cause)
    sides = yield from _sides(tracks)
    if len(sides) == 2 and (forced := _forced_lang(sides)):
        del sides[forced]
        has_both = False
        yield Skipped(tracks[forced].file.name, "has so few lines that it must be a forced track")
    film = film_id(files, langs)
    for lang in sides:
        if lang in monolingual:
            starts, ends = zip(*sides[lang].times or (), strict=True)
            texts = pa.array(sides[lang].sentences, pa.string())
            table = links_of(texts, None, own_id=film, group_id=film, start_ms=starts, end_ms=ends)
            yield Links(table, lang)
    if len(sides) < 2:
        if named - {None}:
            yield Counted("films", {"unreadable" if has_both else "one language only": 1})
        return
    both = Film(film, (sides[langs[0]], sides[langs[1]]))
    if tracks[langs[0]].file is tracks[langs[1]].file:
        yield film_links(both, beads_by_cue(*both.sides), langs, scored=False)
    else:
        yield both


def _tracks(files: Files, langs: Langs) -> tuple[dict[str, _Track], list[Skipped]]:
    """The best track of each language, and why each of the other files is not used."""
    found: dict[str, list[_Track]] = {lang: [] for lang in langs}
    unnamed, skipped = [], []
    for file in files:
        name = track_name(file, langs)
        if not name.lang:
            unnamed.append(file)
        elif name.is_partial:
            skipped.append(Skipped(file.name, "is a forced or partial track, by its name"))
        else:
            try:
                found[name.lang].append(_Track(file, *separated(read_cues(file), name.lang)))
            except CotextError as error:
                skipped.append(Skipped.of(file, error))
    tracks = {lang: _fullest(each, lang, langs) for lang, each in found.items() if each}
    for lang, best in tracks.items():
        others = (track.file for track in found[lang] if track is not best)
        skipped += [Skipped(file.name, f"another version of {best.file.name}") for file in others]
    if len(tracks) == 1:
        ((lang, track),) = tracks.items()
        tracks |= _in_both(track, lang, langs)
    for file in unnamed:
        if not tracks and (tracks := _unnamed_in_both(file, langs)):
            continue
        wanted = " or ".join(asked_for(file.variants, lang) for lang in langs)
        cause = f"its name does not say that it is in {wanted}, as film.{langs[0]}.srt does"
        skipped.append(Skipped(file.name, cause))
    return tracks, skipped


def _fullest(tracks: list[_Track], lang: str, langs: Langs) -> _Track:
    """Of the variant asked for, the track with most speech, or a plain one with nearly as much."""
    if len(tracks) == 1:
        return tracks[0]
    sizes = [sum(map(len, spoken_sentences(track.cues, lang)[0].sentences)) for track in tracks]

    def rank(number: int) -> tuple[bool, bool, bool, bool, int]:
        file, size = tracks[number].file, sizes[number]
        name = track_name(file, langs)
        is_variant = asked_for(file.variants, lang) != lang and not (name.label or "").isalpha()
        is_full = size >= _SHARE_OF_A_FULL_TRACK * max(sizes)
        is_forced = size <= _SHARE_OF_A_FORCED_TRACK * max(sizes)
        return not is_forced, is_variant, is_full, is_full and not name.is_described, size

    return tracks[max(range(len(tracks)), key=rank)]


def _in_both(track: _Track, lang: str, langs: Langs) -> dict[str, _Track]:
    """The two tracks of a file whose other language is the other of `langs`, or else none."""
    other = langs[1 - langs.index(lang)]
    texts = [cue.text for cue in track.other_cues if cue.text]
    try:
        require_language(track.file, texts, other)
    except WrongLanguageError:
        return {}
    return {lang: track, other: _Track(track.file, track.other_cues, track.cues)} if texts else {}


def _unnamed_in_both(file: InputFile, langs: Langs) -> dict[str, _Track]:
    if _is_in_a_third_language(file, langs):
        return {}
    try:
        cues = read_cues(file)
    except CotextError:
        return {}  # its name is cause enough to skip it
    readings = (_in_both(_Track(file, *separated(cues, lang)), lang, langs) for lang in langs)
    return next(filter(None, readings), {})


def _is_in_a_third_language(file: InputFile, langs: Langs) -> bool:
    name = track_name(file, langs)
    return not name.lang and names_a_language(name)


def _sides(tracks: dict[str, _Track]) -> Generator[Found, None, dict[str, Side]]:
    sides = {}
    counts: dict[InputFile, Counter[str | None]] = {}
    for lang, track in sorted(tracks.items()):
        translation = next((each.cues for each in tracks.values() if each is not track), [])
        cues = without_lines_of(translation, track.cues, lang)
        side, by_reason = spoken_sentences(cues, lang, translation)
        try:
            if not side.sentences:
                raise track.file.error("holds no speech")
            require_language(track.file, side.sentences, lang)
        except CotextError as error:
            yield Skipped.of(track.file, error)
            continue
        sides[lang] = side
        counts.setdefault(track.file, by_reason)  # a cue in two languages is one cue
    yield from (Counted("cues", by_reason) for by_reason in counts.values())
    return sides


def _forced_lang(sides: dict[str, Side]) -> str | None:
    """A forced track has a line here and there, where an unfinished one has all of a stretch."""
    (lang, fewer), (_, more) = sorted(sides.items(), key=lambda each: len(each[1].sentences))
    times = fewer.times or ()
    meanwhile = sum(times[0][0] <= start <= times[-1][1] for start, _ in more.times or ())
    is_sparse = len(times) < _SHARE_OF_A_FORCED_TRACK * meanwhile
    return lang if is_sparse and meanwhile >= _SENTENCES_TO_TELL_A_FORCED_TRACK else None


def film_links(film: Film, beads: Sequence[Bead], langs: Langs, scored: bool = True) -> Links:
    texts = []
    spans = [bead.src for bead in beads], [bead.tgt for bead in beads]
    for lang, side, groups in zip(langs, film.sides, spans, strict=True):
        space = "" if lang in WRITTEN_WITHOUT_SPACES else " "
        texts.append(pa.array(space.join(side.sentences[n] for n in group) for group in groups))
    times = film.sides[0].times or ()
    return Links(
        links_of(
            *texts,
            own_id=film.id,
            group_id=film.id,
            numbers=[bead.numbers for bead in beads],
            bead=[bead.shape for bead in beads],
            score=[bead.score for bead in beads] if scored else None,
            start_ms=[times[bead.src[0]][0] if bead.src else None for bead in beads],
            end_ms=[times[bead.src[-1]][1] if bead.src else None for bead in beads],
        )
    )
