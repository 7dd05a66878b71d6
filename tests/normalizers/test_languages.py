import pytest

from cotext.normalizers.languages import is_wrong_language, language_code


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
    ],
)
def test_wrong_language(text, lang, wrong):
    assert is_wrong_language(text, lang) == wrong


def test_languages_that_detectors_cannot_tell_apart_pass_for_each_other():
    croatian = "Tisuće ljudi svakog tjedna putuju vlakom iz Zagreba u Split tijekom cijelog srpnja."
    assert is_wrong_language(croatian, "en")
    assert not is_wrong_language(croatian, "bs")
