import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.documents import Cue
from cotext.normalizers.alignment.clocks import on_clock_of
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
        (["We open at", "- six.\n- Good."], ["We open at six.", "Good."]),
        (["- where to\n- home"], ["where to", "home"]),
        (["I was going", "KIM: to the mill."], ["I was going", "to the mill."]),
        (["McNAB: Pay.", "both: I did.", "MAN (on radio): Go."], ["Pay.", "I did.", "Go."]),
        (["KIM: Pay. TOM: No.", "No bread (sighs) at all."], ["Pay.", "No.", "No bread at all."]),
        (["DOG BARKS\nCall him.", "Fine. DOOR SLAMS", "Go."], ["Call him.", "Fine.", "Go."]),
        (["Go.", "HE SIGHS", "SHE SIGHS Fine.", "Go."], ["Go.", "Fine.", "Go."]),
        (["Go.", "A bill from", "NASA", "on Monday?"], ["Go.", "A bill from NASA on Monday?"]),
        (["If you like,", "LAUGHTER", "come in."], ["If you like, come in."]),
        (["Go.", "GET OUT OF\nMY HOUSE!", "No."], ["Go.", "GET OUT OF MY HOUSE!", "No."]),
        (["He is *really* cross.", "*sighs* Go."], ["He is *really* cross.", "Go."]),
        (["Take [1, 2] and a[i], or 2 * 3 * 4."], ["Take [1, 2] and a[i], or 2 * 3 * 4."]),
        (["- ♪ la la\n- Stop.", "la la la ♪"], ["Stop."]),
        (
            ["The oven went", "oven went cold at", "cold at night."],
            ["The oven went cold at night."],
        ),
        (["The ov", "The oven", "I paid", "I paid it."], ["The oven I paid it."]),
        (["Go.", "Did you pay", "Did you pay the bill?"], ["Go.", "Did you pay the bill?"]),
        (
            ["No.", "No. Never.", "Go.", "Go. Now."] + ["Yes."] * 3,
            ["No.", "No.", "Never.", "Go.", "Go.", "Now."] + ["Yes."] * 3,
        ),
    ],
)
def test_cues_become_sentences(texts, sentences):
    assert list(spoken_sentences(cues_of(texts), "en")[0].sentences) == sentences


@pytest.mark.parametrize(
    ("text", "translation", "speech"),
    [
        ("Beth: Pay it.", "Paie.", "Pay it."),
        ("Young Rip: Pay it.", "Paie.", "Pay it."),
        ("Police officer: Pay it.\nBeth: No.", "Paie. Non.", "Pay it. No."),
        (
            "Beth: Pay it.\nMan: No.\nRip: Yes.",
            "Beth : Paie.\nHomme : Non.\nRip : Si.",
            "Pay it. No. Yes.",
        ),
        ("小王：你付钱了吗？", "Did you pay?", "你付钱了吗？"),
        ("Warning: Do not enter.", "Attention : défense d'entrer.", None),
        ("Listen: we wait.", "Écoute, on attend.", None),
        ("He said: Go home.", "Il a dit de rentrer.", None),
        ("他说：“快走。”", "He told us to go.", None),
        ("Take it (please) now.", "Prends-le (s'il te plaît).", None),
    ],
)
def test_the_other_language_tells_names_from_speech(text, translation, speech):
    side, _ = spoken_sentences(cues_of(["Go.", text]), "en", cues_of(["Va.", translation]))
    assert " ".join(side.sentences[1:]) == (speech or text)


def test_one_label_in_a_long_file_without_names_is_speech():
    texts = ["Go on."] * 200
    side, _ = spoken_sentences(
        cues_of([*texts, "Rule: Never run."]), "en", cues_of([*texts, "Va."])
    )
    assert side.sentences[-1] == "Rule: Never run."


def test_turns_and_cue_starts_are_marked():
    side, _ = spoken_sentences(cues_of(["Go. Now.", "- Why? - Rain.", "KIM: Oh."]), "en")
    assert side.turns == [False, False, True, True, True]
    assert side.cue_starts == [True, False, True, False, True]


def test_a_sentence_goes_on_while_another_speaker_talks_over_it():
    cues = [
        Cue(0, 2000, "If it rains,", "A"),
        Cue(900, 2500, "and I", "B"),
        Cue(2000, 3000, "we stay.", "A"),
    ]
    side, _ = spoken_sentences(cues, "en")
    assert (side.sentences, side.turns) == (["If it rains, we stay.", "and I"], [True, True])


@pytest.mark.parametrize(
    ("lang", "texts", "sentences"),
    [
        ("he", ["?מה קרה -\n.כלום -", '."אמר "שלום'], ["מה קרה?", "כלום.", 'אמר "שלום".']),
        ("he", [",אם תרצה", "!בוא", "...חשבתי"], ["אם תרצה, בוא!", "חשבתי..."]),
        ("he", ["- מה קרה?", "חשבתי...", "...שכן."], ["מה קרה?", "חשבתי שכן."]),
        ("ar", ["هل دفعت؟", ".نعم"], ["هل دفعت؟", "نعم."]),
        ("zh", ["走吧。", "好。", "我在NASA工作"], ["走吧。", "好。", "我在NASA工作"]),
        ("zh", ["-你好 -再见"], ["你好", "再见"]),
        ("fi", ["Jos sataa, -", "jään kotiin."], ["Jos sataa, jään kotiin."]),
        ("ja", ["＜冷えた。＞", "（ドアの音）"], ["冷えた。"]),
    ],
)
def test_other_scripts(lang, texts, sentences):
    assert spoken_sentences(cues_of(texts), lang)[0].sentences == sentences


def test_times_are_shared_within_a_cue_and_cues_are_sorted():
    cues = [Cue(9000, 8000, "Late."), Cue(0, 1000, "Stop.\nWait.")]
    side, _ = spoken_sentences(cues, "en")
    assert side.times == [(0, 500), (500, 1000), (9000, 9500)]


@given(st.lists(st.text("aB .…,!?-:[]()♪*#\n<>א", max_size=20), max_size=8))
def test_every_cue_is_counted_and_no_sentence_is_empty(texts):
    side, counts = spoken_sentences(cues_of(texts), "en")
    assert counts.total() == len(texts)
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


def test_a_german_number_ends_a_sentence_unless_it_is_an_ordinal():
    side, _ = spoken_sentences(cues_of(["Es sind 40. Komm am 3. Tag, Montag, 5. Mai."]), "de")
    assert side.sentences == ["Es sind 40.", "Komm am 3. Tag, Montag, 5. Mai."]
