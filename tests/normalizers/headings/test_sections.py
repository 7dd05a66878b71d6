import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.documents import Passage, Section
from cotext.normalizers.headings.mapper import HeadingMapper
from cotext.normalizers.headings.sections import split_sections


def outline(passages, lang="en", overrides=None):
    """The sections as one line: <TAG heading> sentence|sentence."""
    sections = split_sections(passages, lang, HeadingMapper(overrides or {}))
    return " ".join(
        f"<{f'{s.tag} {s.heading}' if s.heading else s.tag}> {'|'.join(s.sentences)}"
        for s in sections
    )


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "AIM: To see. METHODS: We ran.", "<OBJ AIM> To see. <MaM METHODS> We ran."),
        ("en", "Findings The mean rose.", "<RES Findings> The mean rose."),
        ("en", "Results Mean age rose.", "<RES Results> Mean age rose."),
        ("en", "Bees die. Methods. We ran.", "<ABS> Bees die. <MaM Methods> We ran."),
        ("en", "Aim-To see. Results—It rose.", "<OBJ Aim> To see. <RES Results> It rose."),
        ("en", "AimTo see.MethodsA trial ran.", "<OBJ Aim> To see. <MaM Methods> A trial ran."),
        ("en", "AIM: To see bees RESULTS: Few.", "<OBJ AIM> To see bees <RES RESULTS> Few."),
        ("en", "Aim To see bees Results We ran.", "<OBJ Aim> To see bees <RES Results> We ran."),
        ("en", "Aim To see. Results 9 died.", "<OBJ Aim> To see. <RES Results> 9 died."),
        ("en", "(1) Aim: to see; (2) Results: few.", "<OBJ Aim> to see; <RES Results> few."),
        ("en", "Methods A case-control study.", "<MaM Methods> A case-control study."),
        ("en", "Design: Case report. Place: Ward.", "<MaM Design> Case report. <MaM Place> Ward."),
        ("en", "Results: Few. Controls: None died.", "<RES Results> Few.|Controls: None died."),
        ("en", "Results: Few. Patients: Two died.", "<RES Results> Few.|Patients: Two died."),
        ("en", "AIM: To see. BEEKEEPING: Fun.", "<OBJ AIM> To see. <ABS BEEKEEPING> Fun."),
        ("en", "AIM: To see. RESUL TS: Few.", "<OBJ AIM> To see. <RES RESUL TS> Few."),
        ("en", "Aim: To see. Novel findings: Few.", "<OBJ Aim> To see. <RES Novel findings> Few."),
        ("en", "Abstract Background Bees die.", "<INT Background> Bees die."),
        ("en", "Summary: Bees die.", "<ABS> Bees die."),
        ("en", "Aim: To see. Summary: Few.", "<OBJ Aim> To see. <CON Summary> Few."),
        ("en", "Bees die. (ABSTRACT TRUNCATED AT 250 WORDS)", "<ABS> Bees die."),
        ("en", "Abstract available from the publisher.", ""),
        ("fr", "RÉSUMÉ OBJECTIF: Voir.", "<OBJ OBJECTIF> Voir."),
        ("fr", "Résumé Jean Ruche a vu.", "<ABS> Jean Ruche a vu."),
        ("fr", "But : voir. MÃ‰THODES: Un essai.", "<OBJ But> voir. <MaM MÉTHODES> Un essai."),
        ("fr", "Probl&#x00E8;me Les abeilles.", "<OBJ Problème> Les abeilles."),
        ("fr", "LEçONS TIRÉES: Agir.", "<CON LEçONS TIRÉES> Agir."),
        ("fr", "Conclusion Le programme Ruche va.", "<CON Conclusion> Le programme Ruche va."),
        ("fr", "BUT: Voir. VIH/SIDA: un fléau.", "<OBJ BUT> Voir.|VIH/SIDA: un fléau."),
        ("es", "MÉTODO: Uno. IC de 95%: 1-2.", "<MaM MÉTODO> Uno.|IC de 95%: 1-2."),
        ("it", "Scopo. Vedere. Risultati. Pochi.", "<OBJ Scopo> Vedere. <RES Risultati> Pochi."),
        ("de", "Ergebnisse Die Zahl stieg.", "<RES Ergebnisse> Die Zahl stieg."),
        ("ru", "Цель - понять. Выводы. Да.", "<OBJ Цель> понять. <CON Выводы> Да."),
        ("zh", "目的：观察蜜蜂。结果：很少。.", "<OBJ 目的> 观察蜜蜂。 <RES 结果> 很少。"),
        ("zh", "【目的】观察蜜蜂。", "<OBJ 目的> 观察蜜蜂。"),
        ("zh", "目的观察蜜蜂。方法计数。", "<OBJ 目的> 观察蜜蜂。 <MaM 方法> 计数。"),
    ],
)  # fmt: skip
def test_headings_in_the_text(lang, text, expected):
    assert outline([Passage(text)], lang) == expected


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Results were poor."),
        ("en", "Malaria: a review"),
        ("en", "Treatment: a review"),
        ("en", "Design Thinking is popular."),
        ("en", "Objective Structured Clinical Examinations are hard."),
        ("en", "Objective 1 was to count bees."),
        ("en", "Method-specific limits apply."),
        ("en", "The objectives are: To count bees."),
        ("en", "We used the End Results Program in full."),
        ("en", "RESULTS WERE POOR IN ALL HIVES."),
        ("en", "Case report."),
        ("fr", "VIH/SIDA: une revue."),
        ("pt", "IC de 95%: 1,2 a 3,4."),
        ("de", "Ziel der Studie war die Zählung."),
        ("zh", "结果表明：蜜蜂很少。"),
    ],
)
def test_lookalikes_stay_text(lang, text):
    sections = split_sections([Passage(text)], lang, HeadingMapper())
    assert sections == [Section(None, "ABS", "none", (text,), (0,))]


@pytest.mark.parametrize(
    ("passages", "expected"),
    [
        ([Passage("One.", "Aim :"), Passage("Two.")], "<OBJ Aim> One.|Two."),
        ([Passage(" ", "AIM"), Passage("Few.", "RESULTS")], "<RES RESULTS> Few."),
        ([Passage("Case report.", "DESIGN")], "<MaM DESIGN> Case report."),
        ([Passage("None.", "INTERVENTIONS")], "<MaM INTERVENTIONS> None."),
        ([Passage("Results were poor.", "RESULTS")], "<RES RESULTS> Results were poor."),
        ([Passage("Hives: Ten.", "HIVES")], "<ABS Hives> Ten."),
        ([Passage("Aim: See. Results: Few.", "Aim")], "<OBJ Aim> See. <RES Results> Few."),
        ([Passage("AIM: To see.", "UNLABELLED")], "<OBJ AIM> To see."),
        ([Passage("Bees die.", "Abstract")], "<ABS> Bees die."),
        (
            [Passage("Results: a myth. Or not.", "Title"), Passage("Bees die.")],
            "<H1 Title> Results: a myth. Or not. <ABS> Bees die.",
        ),
        ([Passage("Setting Hives.", None, ("Setting",))], "<MaM Setting> Hives."),
        ([Passage("In vitro, it grew.", None, ("In vitro",))], "<ABS> In vitro, it grew."),
        ([Passage("Apis Linnaeus flies.", None, ("Apis",))], "<ABS> Apis Linnaeus flies."),
        ([Passage("Question", None, ("Question",)), Passage("Why?")], "<OBJ Question> Why?"),
        ([Passage("Hive life", None, ("Hive life",)), Passage("Busy.")], "<ABS Hive life> Busy."),
        ([Passage("Bees die", None, ("Bees die",))], "<ABS> Bees die"),
        (
            [Passage("Few.", "RESULTS"), Passage("1. Stings Two.", None, ("1. Stings",))],
            "<RES RESULTS> Few. <RES Stings> Two.",
        ),
    ],
)
def test_labels_and_emphasis(passages, expected):
    assert outline(passages) == expected


def test_an_override_is_found_in_the_text():
    assert outline([Passage("Eredmények: Kevés.")], "hu", {"eredmenyek": "RES"}) == (
        "<RES Eredmények> Kevés."
    )


PIECES = ["Results", "AIM", "Abstract", "Setting", "The", "bees", "结果", "(1)", "9", *":.-;["]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " "]))), st.booleans())
def test_text_is_never_lost_and_no_section_is_empty(pieces, bold):
    text = "".join(piece + gap for piece, gap in pieces)
    passage = Passage(text, None, ("Results", "Setting") if bold else ())
    sections = split_sections([passage], "en", HeadingMapper())
    assert all(section.sentences and all(section.sentences) for section in sections)
    kept = "".join(f"{s.heading} {' '.join(s.sentences)}" for s in sections)
    assert kept.count("bees") == text.count("bees")
