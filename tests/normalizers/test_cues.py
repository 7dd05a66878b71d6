import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.documents import Bead, Cue
from cotext.normalizers.alignment.clocks import on_clock_of
from cotext.normalizers.alignment.timed import surer_of
from cotext.normalizers.cues import spoken_sentences


def cues_of(texts):
    return [Cue(2000 * n, 2000 * n + 1900, text) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("texts", "sentences"),
    [
        (["<i>Come in.</i>", '<font color="red">Sit.</font>'], ["Come in.", "Sit."]),
        (["[door slams]", "(sighs) Fine.", "* phone\nrings *"], ["Fine."]),
        (["Take f(x) (the first one) here."], ["Take f(x) (the first one) here."]),
        (["♪ la la\nla ♪", "# la la #", "Stop singing."], ["Stop singing."]),
        (
            ["KEEPER: Go.", "MAN 2:\nWhere?", "Listen: we wait."],
            ["Go.", "Where?", "Listen: we wait."],
        ),
        (["Keeper: Go.", "Keeper: Now.", "Keeper: Run."], ["Go.", "Now.", "Run."]),
        (["- Ready?\n- No", "- Why? - Rain."], ["Ready?", "No", "Why?", "Rain."]),
        (["If it rains,", "I stay at", "Home Farm."], ["If it rains, I stay at Home Farm."]),
        (["I shall go...", "...to the mill."], ["I shall go to the mill."]),
        (["I shall go-", "-to the mill."], ["I shall go to the mill."]),
        (["I thought...", "Never mind."], ["I thought...", "Never mind."]),
        (["Is... Is it you?"], ["Is... Is it you?"]),
        (["Ask Mr.", "Miller. No. No."], ["Ask Mr. Miller.", "No.", "No."]),
        (["It makes 28.", "Good."], ["It makes 28.", "Good."]),
        (["Here.", "THE OLD MILL", "HELP!", "Coming."], ["Here.", "HELP!", "Coming."]),
        (["IT IS ALL", "IN CAPITALS."], ["IT IS ALL IN CAPITALS."]),
        (["Subtitles by nobody", "Translate it.", "www.example.org"], ["Translate it."]),
        (["Open the folder", "Copy the file"], ["Open the folder", "Copy the file"]),
        (["we go", "we go\nto the", "to the", "to the\nmill"], ["we go to the mill"]),
        (["Yes.", "Yes.", "No."], ["Yes.", "Yes.", "No."]),
        (["It is", "-5 outside."], ["It is -5 outside."]),
    ],
)
def test_cues_become_sentences(texts, sentences):
    assert list(spoken_sentences(cues_of(texts), "en")[0].sentences) == sentences


def test_times_are_shared_within_a_cue_and_cues_are_sorted():
    cues = [Cue(9000, 8000, "Late."), Cue(0, 1000, "Stop.\nWait.")]
    side, _ = spoken_sentences(cues, "en")
    assert side.times == [(0, 500), (500, 1000), (9000, 9500)]


@given(st.lists(st.text("aB .…,!?-:[]()♪*#\n<>", max_size=20), max_size=8))
def test_every_cue_is_counted_and_no_sentence_is_empty(texts):
    side, fates = spoken_sentences(cues_of(texts), "en")
    assert fates.total() == len(texts)
    assert all(text and text == " ".join(text.split()) for text in side.sentences)
    assert all(start <= end for start, end in side.times)


@pytest.mark.parametrize(
    "shift",
    [
        lambda ms: ms,
        lambda ms: ms + 47_300,
        lambda ms: ms * 25 / 23.976 - 4_000,
        lambda ms: ms + 3_600_000,
        lambda ms: ms + (90_000 if ms > 600_000 else 0),
    ],
)
def test_two_clocks_become_one(shift):
    draw, times, now = random.Random(0), [], 10_000
    for _ in range(300):
        start = now + draw.choice([100, 100, 900, 6000]) + draw.randrange(300)
        times.append((start, now := start + draw.randrange(800, 4000)))
    shared = [span for span in times if draw.random() < 0.85]
    other = [tuple(round(shift(ms)) + draw.randrange(-150, 150) for ms in span) for span in shared]
    found = on_clock_of(times, other)
    errors = [abs(mine[0] - true[0]) for mine, true in zip(found, shared, strict=True)]
    assert sum(error < 400 for error in errors) >= 0.98 * len(errors)


def test_the_surer_alignment_decides_each_stretch():
    timed = [Bead((0,), (0,), 0.9), Bead((1,), (), 0.8), Bead((2, 3), (1, 2), 0.4)]
    untimed = [Bead((0, 1), (0,), 0.6), Bead((2,), (1,), 0.7), Bead((3,), (2,), 0.7)]
    assert surer_of(timed, untimed) == [*timed[:2], *untimed[1:]]


def test_a_german_number_ends_a_sentence_unless_it_is_an_ordinal():
    side, _ = spoken_sentences(cues_of(["Es sind 40. Komm am 3. Tag, Montag, 5. Mai."]), "de")
    assert side.sentences == ["Es sind 40.", "Komm am 3. Tag, Montag, 5. Mai."]
