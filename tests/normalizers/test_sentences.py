import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.normalizers.sentences import split_sentences


# "|" marks each boundary.
@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "It rose. |Did it fall? |No! |12 mice died."),
        ("en", "It rose. |mRNA fell. |miR-21 rose. |β-actin did not. |p53 did."),
        ("en", "They took vitamin D. |Bones healed at 4 °C. |Urea was 3 mmol/L. |Pain fell."),
        ("en", "Power was 20 W. |Mice with MS. |Rats came from site B. |The rest did not."),
        ("en", "It rose.[1] |It fell.[2,3] |It held.⁴ |It stopped.5,6 |Nothing moved."),
        ("en", "It rose.|The rest fell (4%).|Older mice died."),
        ("en", "We saw approx. 30 cases, e.g. Lyme disease, vs. Q fever (Fig. 2)."),
        ("en", "Roe et al. 2001 and Dr. J. Doe grew E. coli and S. aureus in the U.S. Army."),
        ("en", "It was made in the U.S. |The dose was 0.5 mg."),
        ("en", "See www.example.org/a.Page for p.Arg72Pro and a Ph.D thesis."),
        ("en", 'She said "stop." |We did (Acme Inc. Boston) at once.'),
        ("en", "1. Mice ran. |2. Rats slept."),
        ("en", "Pain fell. (OR 2.1, p = 0.01). |Sleep did not."),
        ("en", "It rose.\xa0|It fell\nagain."),
        ("fr", "Il dit : « Assez. » |M. Le Gall vit env. 30 cas de type A. |Le reste suit."),
        ("es", "Midió 40 cm. |¿Creció? |La Dra. Ruiz dice que sí."),
        ("de", "Bis zum 40. Lebensjahr sind ca. 3 Mio. Menschen krank. |Das ist viel."),
        ("ru", "Боль прошла, т.е. Иванов прав. |Сон улучшился."),
        ("zh", "剂量为0.5毫克。|疼痛减轻了吗？|他说：“是。”|睡眠改善.|食欲不变."),
        ("ja", "痛みが減った。|よく眠れた。"),
        ("uk", "Біль минув. |Сон покращився."),
        ("hi", "दर्द कम हुआ। |नींद आई।"),
        ("ko", "통증이 줄었다. |잠을 잤다."),
        ("qq", "One here. |Two here."),
    ],
)
def test_boundaries(lang, marked):
    expected = [" ".join(sentence.split()) for sentence in marked.split("|")]
    assert split_sentences(marked.replace("|", ""), lang) == expected


@given(
    st.lists(st.sampled_from([*'.?!。 \n()[]"»1aB中', "The", "et al", "[1]", ". "])).map("".join),
    st.sampled_from(["en", "fr", "zh"]),
)
def test_only_white_space_is_lost(text, lang):
    sentences = split_sentences(text, lang)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
