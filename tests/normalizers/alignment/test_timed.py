import importlib.util
import sys
from dataclasses import replace
from random import Random

import pytest

from benchmarks.alignment.gold import sides, strict_f1
from benchmarks.alignment.seas import _locate, read_episodes
from cotext.documents import Bead, Side
from cotext.normalizers.alignment import learn_lexicon
from cotext.normalizers.alignment.timed import align_subtitles, repaired


def subtitles(*cues):
    """A cue is its start and end in seconds, and its sentences; a dash marks a new speaker."""
    rows = [
        (
            text.lstrip("-"),
            (1000 * start + k * step, 1000 * start + (k + 1) * step),
            text[0] == "-",
            k == 0,
        )
        for start, end, *texts in cues
        for step in [1000 * (end - start) // len(texts)]
        for k, text in enumerate(texts)
    ]
    sentences, times, turns, cue_starts = map(list, zip(*rows, strict=True))
    return Side(sentences, times=times, turns=turns, cue_starts=cue_starts)


def test_a_marked_change_of_speaker_counts_against_joining():
    before, after = (1, 3, "Where is Anna?"), (9, 11, "Call Martin at 6.")
    german = subtitles(
        (1, 3, "Wo ist Anna?"), (4, 7, "Gut, wir warten hier."), (9, 11, "Ruf Martin um 6 an.")
    )

    def score_of_joining(dash):
        english = subtitles(before, (4, 7, f"{dash}Fine.", f"{dash}We will wait here."), after)
        beads = align_subtitles(english, german, learn_lexicon([(english, german)]))
        return sum(bead.score for bead in beads if bead.src == (1, 2))

    assert score_of_joining("-") < score_of_joining("") > 0.5


def test_untimed_beads_replace_only_what_times_lost():
    lost = [
        *(Bead((k,), (), 0.9) for k in range(2, 7)),
        *(Bead((), (k,), 0.9) for k in range(1, 6)),
    ]
    timed = [Bead((0,), (0,), 0.6), Bead((1,), (), 0.6), *lost]
    untimed = [
        Bead((0, 1), (0,), 1.0),
        Bead((2, 3), (1,), 0.9),
        *(Bead((k,), (k - 2,), 0.9) for k in (4, 5)),
        Bead((6,), (4, 5), 0.9),
    ]
    assert repaired(timed, untimed) == [*timed[:2], *untimed[1:]]


@pytest.mark.parametrize("broken", ["equal", "random"])
def test_useless_times_do_not_lose_a_film(shared, broken):
    gold = read_episodes(shared / "subtitles" / "gold_align" / "seas")[0].gold
    count, random = len(gold.tgt.times), Random(0)
    starts = sorted(random.randrange(3_000_000) if broken == "random" else 0 for _ in range(count))
    tgt = replace(gold.tgt, times=[(start, start + 1000) for start in starts])
    beads = align_subtitles(gold.src, tgt, learn_lexicon(sides([gold])))
    assert strict_f1([gold], [beads]) > 0.85


def test_gold_pairs_are_located_by_time_among_repeats():
    src = subtitles((1, 2, "Yes."), (5, 6, "Yes."), (7, 8, "Go.", "Now."))
    tgt = subtitles((5, 6, "Ja."), (7, 8, "Geh jetzt."))
    gold = _locate([("yes", "ja"), ("gonow", "gehjetzt")], src, tgt)
    assert gold.beads == {((0,), ()), ((1,), (0,)), ((2, 3), (1,))}


def test_a_compiled_function_outlives_the_renaming_of_a_type(tmp_path, monkeypatch):
    source = """
from collections import namedtuple
from cotext.normalizers.alignment.compiled import compiled
{0} = namedtuple("{0}", "x")
@compiled
def first(value):
    return value.x
"""
    for name in ("Bitext", "TokenisedBitext"):
        (tmp_path / "renamed.py").write_text(source.format(name))
        spec = importlib.util.spec_from_file_location("renamed", tmp_path / "renamed.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "renamed", module)
        spec.loader.exec_module(module)
        assert module.first(getattr(module, name)(3)) == 3
