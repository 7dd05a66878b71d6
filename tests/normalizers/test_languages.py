import pyarrow as pa
import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from cotext.normalizers.language_id.model import identifier
from cotext.normalizers.languages import (
    in_wrong_language,
    is_wrong_language,
    language_code,
    language_name,
)

ENGLISH = "The children were followed for a year in the rural clinics."
FRENCH = "Les enfants ont été suivis pendant un an dans les dispensaires ruraux."


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *((name, "fr") for name in ("FR", "fra", "fre", "fr-CA", "fr_FR", " fr ")),
        ("chi", "zh"),
        ("cmn", "zh"),
        ("ger", "de"),
        *((name, None) for name in ("und", "mul", "", "txt?", None)),
    ],
)
def test_language_code(name, code):
    assert language_code(name) == code


@pytest.mark.parametrize(
    ("text", "lang", "wrong"),
    [
        ("On a enregistré au total 412 patients entre mai et avril.", "fr", False),
        ("On va essayer de passer le plus tard possible.", "fr", False),
        ("Escherichia coli, Staphylococcus aureus, Candida albicans", "fr", False),
        ("The children were followed for a year in the rural clinics.", "fr", True),
        ("Los niños fueron seguidos durante un año en las clínicas rurales.", "pt", True),
        ("Lechenie astmy u detei v sel'skoi mestnosti", "ru", True),
        ("COVID-19", "ru", False),
        ("农村儿童哮喘的治疗效果与HbA1c及Staphylococcus aureus感染的关系研究", "zh", False),
        ("Control characters \x01 do not stop the check of this English text.", "en", False),
        ("Přemysl Dvořáček and Růžena Křížová played the piano.", "en", False),
        ("Treatment of Asthma in Children Living in the Countryside", "fr", True),
        (ENGLISH.upper(), "fr", True),
        (FRENCH.upper(), "fr", False),
        (f"{FRENCH} {ENGLISH} {ENGLISH}", "fr", False),
        (f"{FRENCH} {ENGLISH * 30}", "fr", True),
        ("Мы наблюдали этих детей целый год, пока они были в больнице.", "uk", True),
        ("ⵜⴰⵎⴰⵣⵉⵖⵜ ⵜⴰⵏⴰⵡⴰⵢⵜ ⵜⴰⵎⵖⵔⵉⴱⵉⵜ", "en", True),
        ("Barna ble fulgt opp i ett år ved klinikkene på landsbygda.", "nb", False),
        (ENGLISH, "nb", True),
        (ENGLISH, "fj", False),  # the model lacks these two, so only the script is checked
        (ENGLISH, "ti", True),
    ],
)
def test_wrong_language(text, lang, wrong):
    assert is_wrong_language(text, lang) == wrong
    assert in_wrong_language(pa.array([text]), lang).tolist() == [wrong]


def test_languages_that_detectors_cannot_tell_apart_pass_for_each_other():
    croatian = "Tisuće ljudi svakog tjedna putuju vlakom iz Zagreba u Split tijekom cijelog srpnja."
    assert is_wrong_language(croatian, "en")
    assert not is_wrong_language(croatian, "bs")


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
def test_a_column_may_be_sliced_chunked_or_empty(kind):
    texts = pa.array([FRENCH, ENGLISH, None, "", FRENCH, ENGLISH], kind)
    wrong = [False, True, False, False, False, True]
    assert in_wrong_language(texts[1:], "fr").tolist() == wrong[1:]
    chunks = pa.chunked_array([texts[:2], texts[2:2], texts[2:]])
    assert in_wrong_language(chunks, "fr").tolist() == wrong
    assert in_wrong_language(pa.nulls(2, kind), "fr").tolist() == [False, False]
    assert in_wrong_language(pa.chunked_array([], kind), "fr").tolist() == []


def test_the_cached_model_ranks_as_the_library_does():
    library = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    assert identifier().rank(FRENCH) == library.rank(FRENCH)


def test_language_names():
    names = [language_name(lang) for lang in ("fr", "zh", "el", "sw", "gd", "qaa")]
    assert names == ["french", "chinese", "greek", "swahili", "scottish_gaelic", "qaa"]
