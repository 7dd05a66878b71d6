import os
import pickle
import subprocess
import sys
import unicodedata
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.alignment.gold import read_gold, sides, strict_f1
from cotext.documents import Bead, Side
from cotext.errors import CotextError
from cotext.normalizers.alignment import Lexicon, align_documents, learn_lexicon
from cotext.normalizers.alignment.bitext import tokenise
from cotext.normalizers.alignment.candidates import link_band
from cotext.normalizers.alignment.layout import read_layout

# An invented abstract, a sentence for a sentence.
ABSTRACT = {
    "en": [
        "Night work may disturb the sleep of hospital nurses.",
        "We followed 412 nurses in three hospitals from 2016 to 2019, and recorded their "
        "shifts, their hours of sleep and their use of medicines.",
        "Insomnia was found in 38% of them.",
        "It was more frequent after the age of 50, and in those who worked over 4 nights a week.",
        "Shorter rotations should be tried.",
    ],
    "fr": [
        "Le travail de nuit peut perturber le sommeil des infirmières hospitalières.",
        "Nous avons suivi 412 infirmières dans trois hôpitaux de 2016 à 2019, et relevé leurs "
        "horaires, leurs heures de sommeil et leur usage de médicaments.",
        "Une insomnie a été constatée chez 38 % d'entre elles.",
        "Elle était plus fréquente après 50 ans, et chez celles qui travaillaient plus de 4 nuits "
        "par semaine.",
        "Des rotations plus courtes devraient être essayées.",
    ],
    "de": [
        "Nachtarbeit kann den Schlaf von Pflegekräften im Krankenhaus stören.",
        "Wir begleiteten von 2016 bis 2019 412 Pflegekräfte in drei Kliniken und erfassten ihre "
        "Schichten, ihre Schlafdauer und ihre Einnahme von Medikamenten.",
        "Bei 38 % von ihnen fand sich eine Insomnie.",
        "Sie war nach dem 50. Lebensjahr und bei mehr als 4 Nachtdiensten pro Woche häufiger.",
        "Kürzere Rotationen sollten erprobt werden.",
    ],
    "ru": [
        "Ночная работа может нарушать сон медсестёр в больницах.",
        "Мы наблюдали 412 медсестёр в трёх больницах с 2016 по 2019 год и регистрировали их смены, "
        "продолжительность сна и приём лекарств.",
        "Бессонница выявлена у 38% из них.",
        "Она чаще встречалась после 50 лет и у тех, кто работал более 4 ночей в неделю.",
        "Следует опробовать более короткие ротации.",
    ],
    "zh": [
        "夜班工作可能干扰医院护士的睡眠。",
        "我们于2016年至2019年随访了三家医院的412名护士，并记录其班次、睡眠时间和用药情况。",
        "其中38%患有失眠。",
        "50岁以上以及每周上夜班超过4次者更为常见。",
        "应尝试缩短轮班周期。",
    ],
}
EN, FR = ABSTRACT["en"], ABSTRACT["fr"]
UNRELATED = [
    "La rouille du blé a gagné les plaines du nord pendant l'été.",
    "Des échantillons de feuilles ont été prélevés dans 27 parcelles, puis examinés au microscope.",
    "Deux souches nouvelles ont été décrites, dont une résiste aux fongicides courants.",
    "Les pertes de récolte atteignaient 12 quintaux par hectare.",
    "Une surveillance régionale est recommandée aux agriculteurs.",
]


def align(src, tgt, **options):
    documents = [tuple(side if isinstance(side, Side) else Side(side) for side in (src, tgt))]
    return align_documents(documents, learn_lexicon(documents), **options)[0]


def shapes(beads):
    return [(bead.src, bead.tgt) for bead in beads]


def diagonal(count):
    return [((k,), (k,)) for k in range(count)]


def ciphered(documents, sentences, seed=0, lengths=range(5, 16)):
    """Sides with no spelling in common."""
    random = Random(0)
    words = [
        ("".join(random.choices("abdegiklmnoprstu", k=6)), chr(0x4E00 + k) + chr(0x5E00 + k))
        for k in range(300)
    ]
    random = Random(seed)
    drawn = [
        [random.sample(words, random.choice(lengths)) for _ in range(sentences)]
        for _ in range(documents)
    ]
    return [
        (
            Side([" ".join(en for en, _ in pairs).capitalize() + "." for pairs in document]),
            Side(["".join(zh for _, zh in pairs) + "。" for pairs in document]),
        )
        for document in drawn
    ]


@pytest.fixture(scope="module")
def lexicon():
    return learn_lexicon([*ciphered(40, 8), (Side(EN), Side(FR))])


@pytest.mark.parametrize("lang", ["fr", "de", "ru", "zh"])
def test_a_lone_abstract_is_aligned_with_confidence(lang):
    beads = align(EN, ABSTRACT[lang])
    assert shapes(beads) == diagonal(5)
    assert min(bead.score for bead in beads) > 0.9


@pytest.mark.parametrize("lang", ["fr", "ru", "zh"])
def test_an_untranslated_sentence_stands_alone(lang):
    beads = align(EN, ABSTRACT[lang][:1] + ABSTRACT[lang][2:])
    assert shapes(beads) == [((0,), (0,)), ((1,), ()), ((2,), (1,)), ((3,), (2,)), ((4,), (3,))]


def test_equal_counts_are_not_taken_for_granted():
    merged = [FR[0], FR[1], f"{FR[2][:-1]} ; {FR[3].lower()}", FR[4]]
    beads = align(EN[1:], merged)
    assert shapes(beads) == [((), (0,)), ((0,), (1,)), ((1, 2), (2,)), ((3,), (3,))]


def test_a_bead_stays_within_a_section():
    merged = Side([*FR[:2], f"{FR[2]} {FR[3]}", FR[4]])
    assert ((2, 3), (2,)) in shapes(align(EN, merged))
    beads = align(Side(EN, parts=[0, 0, 0, 1, 1]), merged)
    assert not any({2, 3} <= set(bead.src) for bead in beads)


@pytest.mark.parametrize(("tag", "partner"), [("RES", 2), ("CON", 3)])
def test_sections_settle_what_words_cannot(tag, partner):
    src = Side([*EN[:3], EN[2]], parts=[0, 0, 1, 2], tags=["INT", "INT", "RES", "CON"])
    tgt = Side(FR[:3], parts=[0, 0, 1], tags=["INT", "INT", tag])
    assert ((partner,), (2,)) in shapes(align(src, tgt))


@pytest.mark.parametrize("spoken", range(4))
def test_times_settle_what_words_cannot(spoken):
    times = [(start, start + 900) for start in range(0, 20_000, 5_000)]
    start, end = times[spoken]
    last = (30_000, 32_000)
    src = Side(["Come on."] * 4 + ["Where is Anna?"], times=[*times, last])
    tgt = Side(["Komm schon.", "Wo ist Anna?"], times=[(start + 150, end + 300), last])
    assert [s for s in shapes(align(src, tgt)) if all(s)] == [((spoken,), (0,)), ((4,), (1,))]


def test_unrelated_abstracts_give_no_pairs():
    assert not any(bead.src and bead.tgt for bead in align(EN, UNRELATED))


def test_the_lexicon_finds_what_spelling_and_length_cannot(lexicon):
    ((src, tgt),) = ciphered(1, 6, seed=1, lengths=[9])
    gapped = Side([*tgt.sentences[:2], *tgt.sentences[3:]])
    (with_gap,) = align_documents([(src, gapped)], lexicon)
    assert [s for s in shapes(with_gap) if not all(s)] == [((2,), ())]


def test_a_document_does_not_vouch_for_itself():
    def links(src, tgt):
        return len(link_band(tokenise(src, tgt), read_layout(src, tgt), lexicon)[1].links)

    (document,) = ciphered(1, 12)
    lexicon = learn_lexicon([document])
    assert links(*document) == 0
    assert links(*(Side(side.sentences[1:]) for side in document)) > 100


def test_a_long_document_with_a_long_gap():
    random = Random(0)
    numbers = [(random.randrange(10**6), random.randrange(10**6)) for _ in range(10_000)]
    src = [f"Patient {x} received {y} units." for x, y in numbers]
    tgt = [f"Le patient {x} a reçu {y} unités." for x, y in numbers[:4000] + numbers[4500:]]
    pairs = [s for s in shapes(align(src, tgt)) if all(s)]
    assert pairs == [((j + 500 * (j >= 4000),), (j,)) for j in range(9500)]


def test_six_sentences_against_none_or_one():
    six = [*EN, "No funding was received."]
    assert align(six, []) == [Bead((i,), (), 1.0) for i in range(6)]
    assert align([], []) == []
    assert [s for s in shapes(align(six, FR[1:2])) if all(s)] == [((1,), (0,))]


def test_decomposed_accents_change_nothing():
    assert align(EN, [unicodedata.normalize("NFD", text) for text in FR]) == align(EN, FR)


@st.composite
def any_side(draw):
    count = draw(st.sampled_from([0, 1, 2, 7, 45, 130]))
    pool = draw(st.lists(st.text(max_size=30) | st.sampled_from(EN + FR), min_size=1, max_size=6))
    random = Random(draw(st.integers(0, 9)))
    parts = sorted(random.choices(range(4), k=count))
    times = [(random.randrange(10**5), random.randrange(10**5)) for _ in range(count)]
    return Side(
        random.choices(pool, k=count),
        parts=draw(st.sampled_from([None, parts])),
        times=draw(st.sampled_from([None, times, sorted(times)])),
        cue_starts=draw(st.sampled_from([None, random.choices([True, False], k=count)])),
    )


@given(any_side(), any_side())
def test_every_sentence_is_in_one_bead_in_order(src, tgt):
    beads = align(src, tgt)
    assert [i for bead in beads for i in bead.src] == list(range(len(src.sentences)))
    assert [j for bead in beads for j in bead.tgt] == list(range(len(tgt.sentences)))
    for bead in beads:
        assert 0 <= bead.score <= 1
        assert (bead.src and bead.tgt) or len(bead.src + bead.tgt) == 1
        for side, numbers in ((src, bead.src), (tgt, bead.tgt)):
            assert not side.parts or len({side.parts[k] for k in numbers}) <= 1


def test_evidence_must_have_an_entry_a_sentence():
    with pytest.raises(CotextError, match="5 sentences but 2 times"):
        align(Side(EN, times=[(0, 1), (1, 2)]), FR)


def test_a_document_does_not_depend_on_its_batch(lexicon):
    documents = [(Side(EN), Side(FR[1:])), *ciphered(3, 5)]
    alone = [align_documents([document], lexicon)[0] for document in documents]
    assert align_documents(documents, lexicon) == alone


def test_a_lexicon_survives_storage(lexicon):
    documents = [(Side(EN), Side(FR[1:])), *ciphered(1, 5)]
    for copy in (Lexicon.from_bytes(lexicon.to_bytes()), pickle.loads(pickle.dumps(lexicon))):
        assert copy.digest == lexicon.digest != learn_lexicon([]).digest
        assert align_documents(documents, copy) == align_documents(documents, lexicon)
    with pytest.raises(CotextError, match="damaged"):
        Lexicon.from_bytes(lexicon.to_bytes()[:-9])


def test_another_process_agrees_and_compiles_nothing():
    documents = [(Side(EN), Side(FR[1:]))]
    lexicon = learn_lexicon(documents)
    expected = f"{lexicon.digest} {align_documents(documents, lexicon)}\n"
    script = f"""
import sys
from cotext.documents import Side
from cotext.normalizers import alignment
assert "numba" not in sys.modules
from numba.core import event
with event.install_recorder("numba:compile") as compilations:
    lexicon = alignment.learn_lexicon({documents})
    print(lexicon.digest, alignment.align_documents({documents}, lexicon))
assert not compilations.buffer
"""
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output == expected


class Oracle:
    """An encoder that knows which sentences mean the same."""

    def __init__(self, *meanings):
        self.meanings, self.texts = meanings, []

    def __call__(self, texts):
        self.texts += texts
        held = [[any(s in text for s in same) for same in self.meanings] for text in texts]
        return np.array(held) / np.linalg.norm(held, axis=1, keepdims=True)


@pytest.mark.parametrize("partner", [0, 1])
def test_embeddings_settle_doubts(partner):
    options = ["The weather was very mild.", "The evening was very calm."]
    translation = "Tout demeurait fort paisible."
    oracle = Oracle(
        *zip(EN, FR, strict=True), [options[partner], translation], [options[1 - partner]]
    )
    beads = align([*EN[:3], *options, *EN[3:]], [*FR[:3], translation, *FR[3:]], encoder=oracle)
    assert ((3 + partner,), (3,)) in shapes(beads)


def test_sure_beads_are_not_embedded(lexicon):
    oracle = Oracle()
    (beads,) = align_documents(ciphered(1, 8, seed=1), lexicon, encoder=oracle)
    assert (shapes(beads), oracle.texts) == (diagonal(8), [])


@pytest.mark.parametrize(
    ("name", "least"), [("biomed_clean", 0.96), ("biomed_noisy", 0.955), ("textberg_test", 0.90)]
)
def test_gold_sets(shared, name, least):
    corpus = read_gold(shared / "alignment" / f"{name}.jsonl")
    assert strict_f1(corpus, align_documents(sides(corpus), learn_lexicon(sides(corpus)))) >= least
