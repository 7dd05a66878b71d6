"""The share of the dialogue in ASS files that ends up in pairs, and the cost of reading SRT files.

python -m benchmarks.subtitles.cues ../shared/data/subtitles

An event counts as dialogue if the files' authors gave it one of their five styles for speech. The
reader has no such list, but it does know names such as "Credits". The second build therefore has
every style renamed to a number, so that it shares no evidence with the measure. An event is in a
pair if each of its lines is in a row that is on screen within a second of it. Other events
count only if they are long, since a caption with a name in it is also found in speech.
"""

import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import pysubs2

import cotext
from benchmarks.subtitles.alignment import RECIPE, letters
from cotext.corpora.input_files import find_files
from cotext.corpora.readers.subtitles import cue_files

SPEECH = re.compile("Main|Secondary|Thoughts|Flashbacks|FIGHT")  # the last is shouted attacks
NEAR_MS = 1_000
LETTERS_OF_A_LONG_EVENT = 15


def in_pairs(folder: Path, rename_styles: bool) -> tuple[Counter, Counter]:
    """The events with text, and those in pairs, by language and by whether they are dialogue."""
    tracks = {file: pysubs2.load(str(file)) for file in sorted(folder.glob("*.ass"))}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if rename_styles:
            (folder := scratch / "renamed").mkdir()
            for file in tracks:
                copy = pysubs2.load(str(file))
                for number, style in enumerate(list(copy.styles)):
                    copy.rename_style(style, f"S{number}")
                copy.save(str(folder / file.name))
        (scratch / "pairs.toml").write_text(RECIPE)
        release = cotext.build(
            scratch / "pairs.toml", folder, output=scratch / "out", langs="en,ru"
        )
        rows = defaultdict(list)
        for row in release.table(release.default_config, "train").to_pylist():
            texts = {lang: letters(text) for lang, text in row["translation"].items()}
            rows[row["group_id"]].append((row["start_ms"], row["end_ms"], texts))
    events, paired = Counter(), Counter()
    for file, track in tracks.items():
        film, lang = file.stem.split(".")
        for event in track:
            lines = list(filter(None, map(letters, event.plaintext.split("\n"))))
            if event.is_comment or event.is_drawing or not lines:
                continue
            near = [
                texts[lang]
                for start, end, texts in rows[film]
                if start - NEAR_MS < event.end and event.start < end + NEAR_MS
            ]
            kind = lang, bool(SPEECH.match(event.style))
            if not kind[1] and sum(map(len, lines)) < LETTERS_OF_A_LONG_EVENT:
                continue
            events[kind] += 1
            paired[kind] += all(line in "".join(near) for line in lines)
    return events, paired


def cpu_ms_a_film(seas: Path) -> dict[str, float]:
    """From two files to the sentences of both, beside pysubs2, which only parses them."""
    langs = ("de", "en")
    films = [group for group in cue_files.claim(list(find_files([seas])), langs) if len(group) == 2]

    def best_of_five(read: Callable) -> float:
        times = []
        for _ in range(5):
            start = time.process_time()
            for files in films:
                read(files)
            times.append(time.process_time() - start)
        return 1000 * min(times) / len(films)

    return {
        "cotext": best_of_five(lambda files: list(cue_files.read(files, langs, []))),
        "pysubs2": best_of_five(lambda files: [pysubs2.load(str(file.path)) for file in files]),
    }


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for title, renamed in (("as given", False), ("styles renamed", True)):
        events, paired = in_pairs(data / "ass", renamed)
        for lang in ("en", "ru"):
            share = paired[lang, True] / events[lang, True]
            print(
                f"{title}, {lang}: {share:.1%} of {events[lang, True]:,} dialogue events in pairs, "
                f"and {paired[lang, False]} of {events[lang, False]} long others"
            )
    for tool, cost in cpu_ms_a_film(data / "gold_align" / "seas").items():
        print(f"{tool}: {cost:.1f} ms of CPU a film")
