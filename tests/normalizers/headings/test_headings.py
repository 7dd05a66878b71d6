import pytest

from benchmarks.abstracts.headings import coverage, nlm_agreement, nlm_labels, without_differences
from cotext.errors import CotextError
from cotext.normalizers.headings.mapper import HeadingMapper, suggest_tag
from cotext.normalizers.tables import load_table, table_names

HEADINGS = {
    "en": {
        "INT": "Background|BACKGROUD|Back ground|Introduction:|Statement of the problem",
        "OBJ": "Aim(s)|Background and aims|Aims & background|Pedagogical objectives|PROBLEM",
        "MaM": "Subjects and Methods|Case report|Observation|LOCAL SETTING|Main outcomemeasures",
        "RES": "Novel finding|R E S U L T S|Methods/Results|RELEVANT CHANCES|Side effects",
        "CON": "Discussion-Conclusion|Discussion|Implications for beekeepers|Conclusión|Precis",
    },
    "fr": {
        "INT": "Contexte|Indroduction|BACKGROUND",
        "OBJ": "Buts de l’étude|RÉSUMÉ OBJECTIF|Problématique",
        "MaM": "Materiels et methodes|MÃ‰THODES|MÉTHODS|Contexte local|Cas clinique|Sujets",
        "RES": "RÉSULTANTS|Principaux résultats|Changements significatifs",
        "CON": "Leçons tirées|Commentaires|Résultats et conclusions",
    },
    "es": {
        "INT": "Antecedentes|Marco de referencia",
        "OBJ": "Objetivo general",
        "MaM": "Materiales y métodos|Ámbito",
        "RES": "Hallazgos",
        "CON": "CONCLUSIONES",
    },
    "pt": {
        "INT": "Introdução",
        "OBJ": "Justificativa e objetivos",
        "MaM": "Casuística e métodos|Relato de caso",
        "RES": "Síntese dos dados",
        "CON": "Conclusões|Considerações finais",
    },
    "de": {
        "INT": "Hintergründe",
        "OBJ": "Ziel der Arbeit|Studienziel",
        "MaM": "Patienten und Methodik|Studiendesign",
        "RES": "Ergebnisse|Hauptergebnis",
        "CON": "Schlußfolgerungen|Fazit für die Praxis",
    },
    "it": {
        "INT": "Introduzione|Premesse",
        "OBJ": "Scopo dello studio|Obiettivi",
        "MaM": "Materiali e metodi|Pazienti|Disegno dello studio|Caso clinico",
        "RES": "Risultati principali",
        "CON": "Discussione e conclusioni",
    },
    "ru": {
        "INT": "Актуальность|Введение",
        "OBJ": "ЦЕЛЬ ИССЛЕДОВАНИЯ|Цели",
        "MaM": "Материалы и методы|Пациенты",
        "RES": "Результаты",
        "CON": "Выводы|Результаты и их обсуждение",
    },
    "zh": {
        "INT": "研究背景",
        "OBJ": "背景与目的",
        "MaM": "材料和方法|方 法",
        "RES": "結果",
        "CON": "结论：",
    },
    "hu": {"MaM": "METHODS"},
}


@pytest.mark.parametrize(
    ("lang", "heading", "tag"),
    [
        (lang, heading, tag)
        for lang, tags in HEADINGS.items()
        for tag, headings in tags.items()
        for heading in headings.split("|")
    ],
)
def test_sections(lang, heading, tag):
    assert HeadingMapper().classify(heading, lang) == (tag, "heading")


@pytest.mark.parametrize(
    ("lang", "heading", "expected"),
    [
        ("en", "Funding", ("ABS", "administrative")),
        ("en", "TRIAL REGISTRATION NUMBER", ("ABS", "administrative")),
        ("fr", "Enregistrement de l'essai", ("ABS", "administrative")),
        ("en", "UNLABELLED", ("ABS", "none")),
        ("fr", "Résumé", ("ABS", "none")),
        ("de", "ZUSAMMENFASSUNG", ("ABS", "none")),
        ("pt", "Resumen", ("ABS", "none")),
        ("fr", "Title", ("H1", "title")),
        ("en", "Beekeeping", ("ABS", "unmapped")),
        ("en", "Patient mood", ("ABS", "unmapped")),
        ("en", "Image registration", ("ABS", "unmapped")),
        ("hu", "Eredmények", ("ABS", "unmapped")),
    ],
)
def test_headings_that_name_no_section(lang, heading, expected):
    assert HeadingMapper().classify(heading, lang) == expected


def test_overrides_match_loosely_and_come_first():
    mapper = HeadingMapper({"Eredmények:": "RES", "case report": "RES", "Aim": "administrative"})
    assert mapper.classify("EREDMENYEK", "hu") == ("RES", "heading")
    assert mapper.classify("Case-Report", "en") == ("RES", "heading")
    assert mapper.classify("AIM", "en") == ("ABS", "administrative")
    assert HeadingMapper().classify("AIM", "en") == ("OBJ", "heading")


@pytest.mark.parametrize("overrides", [{"Aim": "obj"}, {"?": "RES"}, {"a": "RES", "A": "CON"}])
def test_bad_overrides_are_refused(overrides):
    with pytest.raises(CotextError, match="heading"):
        HeadingMapper(overrides)


def test_suggestions_come_from_the_known_words():
    assert suggest_tag("Patient mood", "en") == "MaM"
    assert suggest_tag("Beekeeping", "en") is None


@pytest.mark.parametrize("lang", table_names("headings"))
def test_every_table_names_every_section(lang):
    table = load_table(f"headings/{lang}")
    assert set(table["strong"]) == {"INT", "OBJ", "MaM", "RES", "CON", "administrative"}
    assert set(table["weak"]) <= {*table["strong"], "H1", "ABS"}


def test_agreement_with_nlm(shared):
    by_rules, in_all = nlm_agreement(without_differences(nlm_labels(shared / "biomed" / "labels")))
    assert by_rules >= 0.90
    assert in_all >= 0.98


def test_real_french_headings_are_mapped(shared):
    headed, unmapped = coverage(shared / "biomed", "fr")
    assert unmapped.total() <= 0.01 * headed > 0
