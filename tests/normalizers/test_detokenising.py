import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cotext.normalizers.bulk import clean_all
from cotext.normalizers.cleaning import clean
from cotext.normalizers.detokenising import detokenise, detokenise_all, is_tokenised

TOKENS = [
    *",.?!:;'\"()$%-…«»’“”",
    "...",
    "?!",
    ".5",
    "'s",
    "'",
    "l'",
    "'1",
    "Jones",
    "é",
    "да",
    "中",
]


@pytest.mark.parametrize(
    ("lang", "tokens", "text"),
    [
        ("en", "- Didn 't I pay $ 5 ( twice ) ?", "- Didn't I pay $5 (twice)?"),
        ("en", "I don ’ t know …", "I don’t know…"),
        ("ru", "Он сказал : « Нет » .", "Он сказал: «Нет»."),
        ("fr", "C' est l' heure !", "C'est l'heure !"),
        ("en", "“ Look ! ” she said . “ It is cold . ”", "“Look!” she said. “It is cold.”"),
        ("en", "It is n't yesterday ’s , ’cause I ’ve", "It isn't yesterday’s, ’cause I’ve"),
        ("en", "the boys ’ ‘ toys ’ ( “ old ” )", "the boys’ ‘toys’ (“old”)"),
        ("fr", "C’ était le pain d ’ hier .", "C’était le pain d’hier."),
        ("it", "È un po’ alto , l’ albero .", "È un po’ alto, l’albero."),
        ("de", "„ Ja “ , sagte er . „ Nein . “", "„Ja“, sagte er. „Nein.“"),
        ("sv", "Han sa ” ja ” igen .", "Han sa ”ja” igen."),
        ("cs", "Je' - li to tak .", "Je' - li to tak."),
    ],
)
def test_plain_text(lang, tokens, text):
    assert detokenise_all(pa.array([tokens]), lang).to_pylist() == [text]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(TOKENS), max_size=5), st.sampled_from(["en", "fr", "ru", "it"]))
def test_a_column_gives_what_the_library_gives(tokens, lang):
    text = " ".join(tokens)
    assert detokenise_all(pa.array([text]), lang).to_pylist() == [detokenise(text, lang)]


def test_a_column_is_cleaned_as_each_text_would_be():
    # Every character that may be passed over, after each kind that can open mojibake.
    texts = [f"a{lead}{chr(code) * 2}z" for lead in " ÃÐâРв" for code in range(0x460)]
    marks = "«»°‘’“”„–—…€œŒ"
    texts += [
        f"{chr(code)}{mark}{more}z" for code in range(0x460) for mark in marks for more in "a’"
    ]
    texts += ["", " \n", "a \r\n\tb\x0b\x0c", "dÃ©jÃ  vu", " a", "a ", "a  b", "&amp;", "<i>a</i>"]
    assert clean_all(pa.array(texts)).to_pylist() == list(map(clean, texts))


def test_tokenised_text_is_told_from_plain():
    assert is_tokenised(["Yes , sir .", "Mr. Brown left ."])
    assert not is_tokenised(["Oui, merci.", "Quoi ?"])
