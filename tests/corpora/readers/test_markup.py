import pytest
from lxml import etree

from cotext import CotextError
from cotext.corpora.readers import markup
from tests.raw_files import build, pairs, pubmed, record, sentences

MATH = '<m:math xmlns:m="http://www.w3.org/1998/Math/MathML">\n  {}\n</m:math>'


@pytest.mark.parametrize(
    ("inner", "text"),
    [
        ("10<sup>5</sup> of H<sub>2</sub>O", "10⁵ of H₂O"),
        ("<i>E. coli</i>-like", "E. coli-like"),
        ('Title<xref ref-type="fn"><sup>1</sup></xref>', "Title"),
        ('as <xref ref-type="bibr">one study</xref> says', "as one study says"),
        ("one<break/>two", "one two"),
        (MATH.format("<m:msup>\n <m:mi>R</m:mi>\n <m:mn>2</m:mn>\n</m:msup>"), "R²"),
        (MATH.format("<m:mfrac><m:mn>1</m:mn><m:mi>n+1</m:mi></m:mfrac>"), "1/(n+1)"),
    ],
)
def test_inline_markup(inner, text):
    assert " ".join(markup.text_of(etree.fromstring(f"<p>{inner}</p>")).split()) == text


def with_entity(doctype, entity):
    return pubmed(record(1).replace("We followed", entity), prolog=doctype)


def test_entities_of_an_absent_dtd_and_of_the_file_itself(tmp_path):
    doctype = '<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd" [<!ENTITY we "We">]>'
    release = build(tmp_path, {"a.xml": with_entity(doctype, "&we;&nbsp;followed")})
    assert pairs(release)[0][0].split() == sentences(1)[0][0].split()


def test_the_greek_entities_of_jats(tmp_path):
    doctype = '<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd">'
    text = with_entity(doctype, "We followed &agr;&sgr;&OHgr;&b.beta;")
    assert pairs(build(tmp_path, {"a.xml": text}))[0][0].startswith("We followed ασΩβ ")


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE PubmedArticleSet [<!ENTITY secret SYSTEM "{folder}/secret.txt">]>',
        '<!DOCTYPE PubmedArticleSet SYSTEM "{folder}/secret.dtd">',
        '<!DOCTYPE PubmedArticleSet [<!ENTITY % more SYSTEM "{folder}/secret.dtd"> %more;]>',
    ],
)
def test_nothing_outside_the_file_is_read(tmp_path, doctype):
    (tmp_path / "secret.txt").write_text("We followed")
    (tmp_path / "secret.dtd").write_text('<!ENTITY secret "We followed">')
    text = with_entity(doctype.format(folder=tmp_path.as_uri()), "&secret;")
    with pytest.raises(CotextError, match=r"a\.xml: .*secret"):
        build(tmp_path, {"a.xml": text})


def test_a_dtd_that_exists_is_not_opened(tmp_path):
    (tmp_path / "broken.dtd").write_text("<!not a DTD")
    doctype = f'<!DOCTYPE PubmedArticleSet SYSTEM "{tmp_path.as_uri()}/broken.dtd">'
    assert pairs(build(tmp_path, {"a.xml": pubmed(record(1), prolog=doctype)})) == sentences(1)


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    "text",
    [
        with_entity(f'<!DOCTYPE PubmedArticleSet [<!ENTITY e0 "ha">{LAUGHS}]>', "&e9;"),
        with_entity("", "<i>" * 300 + "</i>" * 300),
    ],
    ids=["expansion", "nesting"],
)
def test_limits_of_the_parser(tmp_path, text):
    with pytest.raises(CotextError, match=r"a\.xml: ill-formed XML"):
        build(tmp_path, {"a.xml": text})
