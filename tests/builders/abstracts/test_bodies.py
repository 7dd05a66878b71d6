"""The recipe `articles`, and the text that it and `abstracts` leave out."""

import pytest

import cotext
from cotext import CotextError
from cotext.builders.abstracts.structure import stretches_of, with_clauses
from cotext.documents import BodyHeading, BodyParagraph, Section
from cotext.normalizers.domains import domain_of
from cotext.normalizers.headings.bodies import body_sections
from cotext.normalizers.headings.mapper import HeadingMapper
from tests.raw_files import build, dropped, pairs, pubmed, record, rows, sentences

HEADINGS = [("Our way", "Notre voie"), ("Sample", "Échantillon"), ("Results", "Résultats")]
THANKS = (
    "We thank the 9 nurses (ann@lab.example).",
    "Nous remercions les 9 infirmières (ann@lab.example).",
)


def version(side, first):
    def text(number):
        return " ".join(pair[side] for pair in sentences(first + number))

    cited = text(2).replace(".", '<xref ref-type="bibr">3</xref>.', 1)
    table = (
        f"<table-wrap><caption><p>{text(5)}</p></caption><table><td>Cell</td></table></table-wrap>"
    )
    methods, sample, results = (f"<title>{heading[side]}</title>" for heading in HEADINGS)
    # The French side has one paragraph fewer, and lacks the text of another.
    last = f"<p>{text(3)}</p><p>{text(6)}</p><p>{text(4)}</p>"
    last = f"<p>{text(3)} {text(4)}</p>" if side else last
    body = (
        f'<body><p>{text(1)}</p><sec sec-type="methods">{methods}<sec>{sample}<p>{cited}{table}</p>'
        f"</sec></sec><sec>{results}{last}</sec></body><back><ack><p>{THANKS[side]}</p></ack>"
        "<fn-group><fn><p>A note.</p></fn></fn-group></back>"
    )
    return f"<abstract><p>{text(0)}</p></abstract>", body


def article(first, journal="Annals"):
    (abstract, body), (translated_abstract, translated) = version(0, first), version(1, first)
    return (
        f'<article xml:lang="en"><front><journal-meta><journal-title>{journal}</journal-title>'
        f'</journal-meta><article-meta><article-id pub-id-type="doi">10.1/{first}</article-id>'
        f'{abstract}</article-meta></front>{body}<sub-article article-type="translation" '
        f'xml:lang="fr"><front-stub>{translated_abstract}</front-stub>{translated}</sub-article></article>'
    )


def test_a_whole_article(tmp_path):
    files = {"a.xml": article(10), "b.xml": article(30, "Public Health"), "c.xml": "<?php ?>"}
    release = build(tmp_path, files, "articles")
    own = [row for row in rows(release) if row["doc_id"] == "jats/10.1/10"]
    thanks = tuple(text.replace("ann@lab.example", "[email]") for text in THANKS)
    expected = [pair for number in range(10, 15) for pair in sentences(number)]
    assert [tuple(row["translation"].values()) for row in own] == [
        *expected,
        thanks,
        *sentences(15),
    ]
    assert [
        (row["division"], row["paragraph"], row["section"], row["section_origin"])
        for row in [*own[:16:3], own[-1]]
    ] == [
        ("abstract", 0, "ABS", "none"),
        ("body", 1, "INT", "position"),
        ("body", 2, "MaM", "given"),
        ("body", 3, "RES", "heading"),
        ("body", 5, "RES", "heading"),
        ("body", 6, "ABS", "administrative"),
        ("caption", 7, "MaM", "given"),
    ]
    assert [tuple(each.values()) for each in own[6]["heading_path"]] == HEADINGS[:2]
    documents = rows(release, "en-fr-documents")  # the second thanks are a duplicate
    assert [(each["domain"], len(each["sections"])) for each in documents] == [("G", 6), ("M", 5)]
    assert dropped(release, "jats", "documents") == {"unreadable file": 1}
    assert release.manifest.skipped_files["c.xml"].startswith("ill-formed XML")
    cotext.verify(tmp_path / "release")


def test_abstracts_has_no_bodies(tmp_path):
    release = build(tmp_path, {"a.xml": article(10, "Economics")})
    assert pairs(release) == sentences(10)
    assert "division" not in rows(release)[0]
    assert rows(release)[0]["domain"] == "M"


def test_strict_lists_every_bad_file(tmp_path):
    files = {"a.xml": article(10), "b.xml": article(20)[:-5], "c.xml": ""}
    with pytest.raises(CotextError, match=r"2 of 3 files.*b\.xml.*c\.xml"):
        build(tmp_path, files, strict=True)


def test_a_copyright_notice_is_no_part_of_the_conclusion(tmp_path):
    notice = " This article is protected by copyright. All rights reserved."
    release = build(tmp_path, {"a.xml": pubmed(record(1).replace("region.", f"region.{notice}"))})
    assert pairs(release) == sentences(1)
    assert dropped(release, "pubmed", "titles and abstracts") == {"copyright notice": 1}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ([("2. Results", "methods")], ("RES", "heading")),
        ([("Discussion", ""), ("Sample", "")], ("CON", "heading")),
        ([("Experiment 1 on bees", ""), ("Methods", "")], ("MaM", "heading")),
        ([("The problem of corruption in Brazil", "")], ("ABS", "unmapped")),
        ([("Conclusion", ""), ("Funding", "")], ("ABS", "administrative")),
        ([("Authors' contributions", "")], ("ABS", "administrative")),
        ([], ("ABS", "none")),
    ],
)
def test_the_section_under_headings(path, expected):
    paragraph = BodyParagraph("Text.", tuple(BodyHeading(*each) for each in path))
    (section,) = body_sections([paragraph], "en", HeadingMapper())
    assert (section.tag, section.origin) == expected


def test_a_paragraph_may_be_a_heading():
    sections = body_sections(
        list(map(BodyParagraph, ["METHODS", "We did."])), "en", HeadingMapper()
    )
    assert [(each.heading, each.tag, each.sentences) for each in sections] == [
        ("METHODS", "MaM", ("We did.",))
    ]


def test_a_body_is_cut_only_where_the_text_confirms_its_headings():
    def body(*sections):
        return [
            Section(None, "MaM", "heading", tuple("x" * n for n in each), (0,) * len(each), "body")
            for each in sections
        ]

    def sizes(one, other):
        return [(len(a.sentences), len(b.sentences)) for a, b in stretches_of(one, other)]

    assert sizes(body([50, 300], [120]), body([55, 320], [130])) == [(2, 2), (1, 1)]
    assert sizes(body([50, 300], [120]), body([55], [320, 130])) == [(3, 3)]


def test_chinese_clauses_are_divided_to_match_sentences():
    english = [Section(None, "RES", "heading", ("A.", "B.", "C."), (0, 0, 0))]
    chinese = [Section(None, "RES", "heading", ("甲（一；二）；乙；丙。",), (0,))]
    _, (divided,) = with_clauses((english, chinese), ("en", "zh"))
    assert divided.sentences == ("甲（一；二）；", "乙；", "丙。")


@pytest.mark.parametrize(
    ("name", "domain"),
    [("Revista de Saúde Pública", "M"), ("Estudos Econômicos", "G"), ("Anais", None)],
)
def test_domains(name, domain):
    assert domain_of(name) == domain


def test_the_body_of_an_erratum_is_not_aligned(tmp_path):
    erratum = article(10).replace("<article ", '<article article-type="correction" ')
    release = build(tmp_path, {"a.xml": erratum}, "articles")
    assert pairs(release) == sentences(10)
    assert dropped(release, "jats", "titles and abstracts") == {"correction notice": 2}


def test_held_out_pairs_may_need_a_higher_score(tmp_path):
    files = {f"{n}.xml": article(n) for n in (10, 30)}
    scores = [
        row["score"] for row in rows(build(tmp_path, files, "articles", test=1), split="test")
    ]
    least = (min(scores) + max(scores)) / 2
    recipe = tmp_path / "mine.toml"
    recipe.write_text(f'extends = "articles"\n[abstracts]\nheld_out_min_score = {least}')
    release = build(tmp_path, files, recipe, test=1)
    assert [row["score"] for row in rows(release, split="test")] == [
        s for s in scores if s >= least
    ]
    assert min(scores) < least
