import subprocess
import sys

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.normalizers.bulk import are_placeholders
from cotext.normalizers.cleaning import clean, is_placeholder, subscript, superscript


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("\u2002 two\n\tlines\xa0here ", "two lines here"),
        ("Ã©tÃ© sec", "été sec"),
        ("MÃ‰THODES du dépôt", "MÉTHODES du dépôt"),
        ("PROBLÃ^ME", "PROBLÈME"),
        ("ÃƒÂ©tÃƒÂ©", "été"),
        ("itâ€™s", "it’s"),
        ("РїСЂРёРІРµС‚", "привет"),
        ("c\x9cur", "cœur"),
        ("cr&#x00E8;me &amp;amp; th&eacute;", "crème & thé"),
        ("cr&#195;&#168;me", "crème"),
        ("pa\xadlu\u200bdis\u200dme\ufeff", "paludisme"),
        ("10<sup>5</sup> of H<SUB>2</SUB>O", "10⁵ of H₂O"),
        ("8 mm<PRE>3</PRE>", "8 mm³"),
        ("&lt;i&gt;Aedes&lt;/i&gt; bites", "Aedes bites"),
        ('<font color="#fff">Run!</font><br/>Now.', "Run! Now."),
        ("e\u0301te\u0301", "été"),
        ("ﬁbre", "fibre"),
    ],
)
def test_damage_is_repaired(raw, expected):
    assert clean(raw) == expected


@pytest.mark.parametrize(
    "text",
    [
        "10⁵ cells, 5 µg, ½ dose, 37 °C™",
        "l'eau, l’air, « oui », “so”",
        "p<0.05 and x>3",
        "a<b and c>d",
        "aged </=20",
        "R&D; AT&T",
        "Moyen Âge, SÃO PAULO, IRMÃ DULCE",
        "背景：（一）。",
        "می\u200cخواهم",
    ],
)
def test_meaning_is_kept(text):
    assert clean(text) == text


@given(st.text())
def test_the_result_is_one_line_with_single_spaces(text):
    cleaned = clean(text)
    assert cleaned == " ".join(cleaned.split())


def test_sound_text_does_not_load_ftfy():
    script = (
        "import sys; from cotext.normalizers.cleaning import clean;"
        "clean('Déjà l’été\\xa0: «Привет» & 你好'); assert 'ftfy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("convert", "text", "expected"),
    [
        (superscript, "5", "⁵"),
        (superscript, "−3", "⁻³"),
        (superscript, "2+", "²⁺"),
        (superscript, "99m", "⁹⁹ᵐ"),
        (superscript, "-/-", "⁻/⁻"),
        (superscript, "er", "er"),
        (superscript, "ème ", "ème "),
        (superscript, "®", "®"),
        (superscript, "x", "^x"),
        (superscript, "V600E", "^(V600E)"),
        (superscript, "", ""),
        (subscript, "2", "₂"),
        (subscript, "2.5", "₂.₅"),
        (subscript, "max", "max"),
        (subscript, "1c", "1c"),
    ],
)
def test_raised_and_lowered_text(convert, text, expected):
    assert convert(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Abstract available from the publisher.", True),
        ("[Not Available].", True),
        ("No abstract", True),
        ("N/A", True),
        ("Résumé non disponible.", True),
        ("Sin resumen", True),
        ("Não disponível", True),
        ("Keine Zusammenfassung verfügbar", True),
        ("Riassunto non disponibile", True),
        ("Аннотация отсутствует.", True),
        ("暂无摘要。", True),
        ("No abstract met the criteria.", False),
        ("The vaccine was not available.", False),
    ],
)
def test_placeholders(text, expected, monkeypatch):
    monkeypatch.setattr("cotext.normalizers.bulk._TEXTS_WORTH_A_SCREEN", 0)
    assert is_placeholder(text) is expected
    assert are_placeholders(pa.array([text, text.upper(), "…"])).tolist() == [*[expected] * 2, True]
