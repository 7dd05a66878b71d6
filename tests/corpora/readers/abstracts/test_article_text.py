"""Text as journals really mark it up."""

import pytest
from lxml import etree

from cotext import CotextError
from cotext.corpora.input_files import find_files
from cotext.corpora.readers import markup
from cotext.corpora.readers.abstracts import jats, pubmed
from cotext.corpora.readers.citations import without_untagged_citations
from cotext.documents import NO_TRANSLATION, UNREADABLE, Article, Passage
from cotext.normalizers.cleaning import clean, without_email_addresses
from cotext.normalizers.headings.mapper import HeadingMapper
from cotext.normalizers.headings.sections import split_sections
from cotext.normalizers.numerals import with_digits
from cotext.normalizers.sentences import split_sentences
from tests import raw_files

LANGS = ("en", "fr")


def cite(text):
    return f'<xref ref-type="bibr">{text}</xref>'


def tex(formula):
    document = rf"\documentclass{{minimal}} \usepackage{{amsmath}}\begin{{document}}$${formula}$$"
    return rf"<inline-formula><tex-math>{document}\end{{document}}</tex-math></inline-formula>"


@pytest.mark.parametrize(
    ("inner", "paragraphs"),
    [
        (f"in 14 regions{cite(3)}.", ["in 14 regions."]),
        (f"rose [{cite(3)}, {cite(5)}–{cite(7)}], then fell", ["rose, then fell"]),
        (f"rose {cite('[3]')} and fell {cite('(4')},{cite('5)')}.", ["rose and fell."]),
        (f"rose<sup>({cite(3)}-5)</sup>.", ["rose."]),
        (f"rose <sup>(</sup> {cite(2)} <sup>-</sup>{cite(4)} <sup>)</sup>. So", ["rose. So"]),
        (f"rose.{cite('<sup>3</sup>')}<sup>,</sup>{cite('<sup>4</sup>')}The", ["rose. The"]),
        (f"rose [{cite(4)}, p. 3].", ["rose [p. 3]."]),
        (f"as shown in [{cite(3)}].", ["as shown in [3]."]),
        (f"Silva ({cite(2009)}) and ants{cite('Lee 2001')}", ["Silva (2009) and ants Lee 2001"]),
        ('see Table <xref ref-type="table">2</xref>.', ["see Table 2."]),
        ("Pain<fig><label>1</label><caption><p>Week</p></caption></fig> fell", ["Pain fell"]),
        ("Yes.<table-wrap><table><tr><td>12</td></tr></table></table-wrap>", ["Yes."]),
        ("Aims:<list><list-item><label>a</label><p>one</p></list-item></list>", ["Aims:", "one"]),
        ("It is<disp-formula>x = 1</disp-formula>where", ["It is", "where"]),
        (f"The {tex('R_0')} fell", ["The R₀ fell"]),
        (tex(r"\alpha \le \frac{1}{n+1} \times 10^{-3}\mathrm{kg}"), ["α ≤ 1/(n+1) × 10⁻³kg"]),
        ('butyl-&lt;FONT FACE="Symbol"&gt;a £&lt;/font&gt; 5', ["butyl-α ≤ 5"]),
    ],
)
def test_paragraphs(inner, paragraphs):
    passages = markup.passages_of(etree.fromstring(f"<p>{inner}</p>"))
    assert [clean(passage.text) for passage in passages] == paragraphs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in children¹², adults.³,⁴ The", "in children, adults. The"),
        ("with HIV³ or COVID-19⁴, by iodine¹³¹", "with HIV or COVID-19, by iodine¹³¹"),
        ("was found ⁽¹⁻³⁾.", "was found."),
        ("was found [1, 2] here (3).", "was found here."),
        ("25 kg/m², 3 meters², 10⁵ cells, R² and mmol⁻¹ of Ca²⁺ [0-1]", None),
    ],
)
def test_citations_without_links(text, expected):
    assert without_untagged_citations(text, bracketed=True) == (expected or text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to j.doe@uni-x.example.org.", "Write to [email]."),
        ("{ann,bo}@lab.example or cy [at] lab.example", "[email] or [email]"),
        ("We made Fe3O4@SiO2.The rest ran @ 5.min", None),
    ],
)
def test_email_addresses(text, expected):
    assert without_email_addresses(text) == (expected or text)


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("en", ["It is from Zed Ltd. (Lyon) and Acme Corp. USA today.", "The rest is ours."]),
        ("en", ["It activated NF-kappa B.", "Cells lacked cyclin E.", "Mice, said J. Lee, died."]),
        ("en", ["We saw C. minor (Lindl.) Cogn. and C. major (Rchb.f.) Barb. Rodr. in May."]),
        ("en", ["We grew Oncidium pumilum Barb. Rodr. (Orchidaceae) in pots.", "Ten died."]),
        ("ru", ["Доза мала, т. е. 5 мг.", "Было 40 детей, в т. ч. 5 девочек."]),
        ("de", ["Wir gaben z. B. Aspirin, d. h. 5 mg.", "Es half."]),
    ],
)
def test_sentence_ends(lang, sentences):
    assert split_sentences(" ".join(sentences), lang) == sentences


@pytest.mark.parametrize(
    "lead_in",
    [
        "Recommendations for improvement included: more",
        "Limitations include: HIV",
        "Main recommendations: more",
        "Outcomes assessed: more",
        "Our results suggest the following conclusions: More",
    ],
)
def test_prose_before_a_colon_stays_in_its_sentence(lead_in):
    results = ("Most nurses lacked training.", f"{lead_in} tests and rooms.")
    passages = [Passage("To count.", "AIM"), Passage(" ".join(results), "RESULTS")]
    sections = split_sections([*passages, Passage("Good.", "CONCLUSION")], "en", HeadingMapper())
    assert [section.tag for section in sections] == ["OBJ", "RES", "CON"]
    assert sections[1].sentences == results


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("One hundred and forty-two women, one ill", "en", "142 women, one ill"),
        ("quatre-vingt-dix-sept, deux mille trois cents", "fr", "97, 2300"),
        ("einhundertzweiundvierzig", "de", "142"),
    ],
)
def test_numbers_in_words(text, lang, expected):
    assert with_digits(text, lang) == expected


def read(tmp_path, reader, files, monolingual=False):
    pieces = reader.claim(find_files([raw_files.write(tmp_path, files)]), LANGS)
    return [record for piece in pieces for record in reader.read(piece, LANGS, monolingual)]


def outline(article):
    (division,) = article.abstracts["en"]
    sections = split_sections(division.passages, "en", HeadingMapper())
    return [(each.heading, each.tag, each.origin, *each.sentences) for each in sections]


def test_nlm_categories(tmp_path):
    record = raw_files.record(1, labels=(["OUR WAY", "", "RESULTS"], ["", "", ""]))
    record = record.replace('"OUR WAY"', '"OUR WAY" NlmCategory="METHODS"')
    (article,) = read(tmp_path, pubmed, {"a.xml": raw_files.pubmed(record)})
    assert [each[:3] for each in outline(article)] == [
        ("OUR WAY", "MaM", "given"),
        (None, "ABS", "none"),
        ("RESULTS", "RES", "heading"),
    ]


def english(abstract="<p>The aim of it.</p>", more="", after=""):
    meta = f"<article-meta><abstract>{abstract}</abstract>{more}</article-meta>"
    return f'<article xml:lang="en"><front>{meta}</front>{after}</article>'


@pytest.mark.parametrize(
    ("abstract", "expected"),
    [
        ("<bold>Aim:</bold> To count.", ("Aim", "OBJ", "heading", "To count.")),
        (
            "<title>Abstract</title><italic>Apus</italic> nests.",
            (None, "ABS", "none", "Apus nests."),
        ),
    ],
)
def test_an_abstract_without_paragraphs(tmp_path, abstract, expected):
    (article,) = read(tmp_path, jats, {"a.xml": english(abstract)}, monolingual=True)
    assert outline(article) == [expected]


FRENCH = "<p>Nous avons suivi les enfants asthmatiques dans des cliniques rurales.</p>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        (english(), False),
        (english(after='<sub-article article-type="reply"/>'), False),
        (english(more=f"<abstract>{FRENCH}</abstract>").replace(' xml:lang="en"', ""), True),
        (english(more=f"<trans-abstract>{FRENCH}</trans-abstract>"), True),
        (english(after="<sub-article xml:lang='fr' article-type = 'translation'/>"), True),
        (english(FRENCH).replace(' xml:lang="en"', ""), True),
    ],
)
def test_only_articles_with_another_language_are_read(tmp_path, text, is_read, encoding):
    (record,) = read(tmp_path, jats, {"a.xml": text.encode(encoding)})
    assert isinstance(record, Article) if is_read else record.reason == NO_TRANSLATION


@pytest.mark.parametrize("text", ["", "<?php echo 1; ?>", english()[:-9], english("of a & b")])
def test_a_bad_file_of_one_article_gives_a_notice(tmp_path, text):
    (notice,) = read(tmp_path, jats, {"a.xml": text})
    assert (notice.id, notice.reason) == ("a.xml", UNREADABLE)
    assert notice.cause.startswith("ill-formed XML")


@pytest.mark.parametrize(
    "text", [f"junk{raw_files.pubmed()}", f"<pmc-articleset>{english()}<article>"]
)
def test_a_bad_file_of_many_records_is_an_error(tmp_path, text):
    with pytest.raises(CotextError, match=r"a\.xml: ill-formed"):
        read(tmp_path, jats, {"a.xml": text})
