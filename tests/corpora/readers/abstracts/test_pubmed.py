import pytest

from cotext import CotextError
from tests.raw_files import build, deletion, dropped, pairs, pubmed, record, rows, sentences


def test_labels_become_sections_and_headings(tmp_path):
    found = rows(build(tmp_path, {"a.xml.gz": pubmed(record(7))}))
    assert [tuple(row["translation"].values()) for row in found] == sentences(7)
    assert [(row["section"], row["part"], row["position"]) for row in found] == [
        ("MaM", 0, 0),
        ("RES", 1, 1),
        ("CON", 2, 2),
    ]
    assert found[1]["heading"] == {"en": "RESULTS", "fr": "Résultats"}
    assert {key: found[1][key] for key in ("id", "doc_id", "group_id", "original", "corpus")} == {
        "id": "pubmed/7:1-1",
        "doc_id": "pubmed/7",
        "group_id": "7",
        "original": "fr",
        "corpus": "MED",
    }


@pytest.mark.parametrize(
    ("baseline", "update", "text", "reason"),
    [
        (record(1), record(1, text=2), 2, "superseded"),
        (record(1, version=2), record(1, text=2), 1, "superseded"),
        (record(1), record(1, french=False), None, "superseded"),
        (record(1), deletion(1), None, "deleted"),
        (record(1) + deletion(1), record(1, text=2), 2, "superseded"),
        (record(1) + record(1, text=2, version=2), deletion(1, version=2), 1, "superseded"),
    ],
)
def test_versions_and_deletions_apply_across_files(tmp_path, baseline, update, text, reason):
    # The folders sort the other way round: only the files' own names give the order.
    files = {"z/pubmed0001.xml": pubmed(record(50), baseline), "a/pubmed0002.xml": pubmed(update)}
    release = build(tmp_path, files)
    assert pairs(release) == sentences(50) + (sentences(text) if text else [])
    assert dropped(release, "pubmed", "documents")[reason] == 1


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[Asthma in 120 rural children].", "Asthma in 120 rural children."),
        ("[Asthma in 120 rural children (author's transl)].", "Asthma in 120 rural children."),
        ("[Asthma in 120 rural children?].", "Asthma in 120 rural children?"),
        ("[11C]-asthma in 120 rural children [sic]", "[11C]-asthma in 120 rural children [sic]"),
        ("Asthma in 120 rural children at 10<sup>5</sup>.", "Asthma in 120 rural children at 10⁵."),
    ],
)
def test_titles(tmp_path, written, expected):
    french = "Asthme chez 120 enfants ruraux."
    title = f"<ArticleTitle>{written}</ArticleTitle><VernacularTitle>{french}</VernacularTitle>"
    release = build(tmp_path, {"a.xml": pubmed(record(1, french=False, title=title))})
    assert pairs(release) == [(expected, french)]
    assert rows(release)[0]["section"] == "H1"
    monolingual = rows(release, "en-monolingual")
    assert [row["text"] for row in monolingual] == [english for english, _ in sentences(1)]


@pytest.mark.parametrize(
    ("attributes", "text", "reason"),
    [
        (
            'Type="Publisher" Language="fre"',
            "Abstract available from the publisher.",
            "placeholder",
        ),
        (
            'Type="Publisher" Language="fre"',
            "Seguimos a cien niños con asma en las clínicas rurales durante todo el año pasado.",
            "wrong language",
        ),
    ],
)
def test_what_is_no_translation_is_counted(tmp_path, attributes, text, reason):
    other = f"<OtherAbstract {attributes}><AbstractText>{text}</AbstractText></OtherAbstract>"
    release = build(tmp_path, {"a.xml": pubmed(record(1), record(2, french=False, extra=other))})
    assert pairs(release) == sentences(1)
    assert dropped(release, "pubmed", "titles and abstracts") == {reason: 1}


def test_lay_summaries_and_copyright_are_not_abstracts(tmp_path):
    lay = (
        '<OtherAbstract Type="PIP" Language="eng"><AbstractText>Lay.</AbstractText></OtherAbstract>'
    )
    text = record(1, extra=lay).replace(
        "</OtherAbstract>", "<CopyrightInformation>© 2020</CopyrightInformation></OtherAbstract>"
    )
    release = build(tmp_path, {"a.xml": pubmed(text)})
    assert pairs(release) == sentences(1)
    assert dropped(release, "pubmed", "titles and abstracts") == {"not the abstract": 1}


def test_the_old_root_and_books(tmp_path):
    def citation(pmid):
        return record(pmid).replace("<PubmedArticle>", "").replace("</PubmedArticle>", "")

    book = record(2).replace("PubmedArticle", "PubmedBookArticle")
    book = book.replace("MedlineCitation", "BookDocument").replace("<Article>", "")
    files = {
        "a.xml": f"<MedlineCitationSet>{citation(1)}</MedlineCitationSet>",
        "b.xml": pubmed(book.replace("</Article>", "")),
    }
    assert pairs(build(tmp_path, files)) == sentences(1) + sentences(2)


def test_a_set_of_whole_books_with_a_deletion(tmp_path):
    english, french = "Asthma in the child", "L'asthme chez l'enfant"
    books = "".join(
        f'<BookDocument><PMID Version="1">{pmid}</PMID><Book><BookTitle>{english}</BookTitle>'
        f"</Book><VernacularTitle>{french}</VernacularTitle><Language>fre</Language></BookDocument>"
        for pmid in (1, 2)
    )
    deleted = '<DeleteDocument><PMID Version="1">1</PMID></DeleteDocument>'
    release = build(tmp_path, {"a.xml": f"<BookDocumentSet>{books}{deleted}</BookDocumentSet>"})
    assert pairs(release) == [(english, french)]
    assert rows(release)[0]["doc_id"] == "pubmed/2"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_any_declared_encoding(tmp_path, encoding):
    prolog = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n'
    text = pubmed(record(2, french=False), record(3, french=False), record(1), prolog=prolog)
    release = build(tmp_path, {"A.XML": text.encode(encoding)})
    assert pairs(release) == sentences(1)
    assert dropped(release, "pubmed", "documents") == {"no translation": 2}


def test_a_comment_hides_its_records_and_no_others(tmp_path):
    opening = record(2, french=False).replace("<Article>", "<!-- <Article>")
    text = pubmed(record(1), opening, record(3), "--></MedlineCitation></PubmedArticle>", record(4))
    assert pairs(build(tmp_path, {"a.xml": text})) == sentences(1) + sentences(4)


def test_damage_in_a_record_that_is_skipped_is_still_an_error(tmp_path):
    damaged = record(2, french=False).replace("</Abstract>", "")
    with pytest.raises(CotextError, match=r"a\.xml: ill-formed XML: .*line 5"):
        build(tmp_path, {"a.xml": pubmed(record(1), damaged)})


def test_english_records_are_monolingual_text_on_request(tmp_path):
    recipe = tmp_path / "mine.toml"
    recipe.write_text('[[abstracts.sources]]\nname = "all"\nmonolingual = true\n')
    release = build(tmp_path, {"a.xml": pubmed(record(1), record(2, french=False))}, recipe)
    found = [(row["text"], row["section"]) for row in rows(release, "en-monolingual")]
    assert found == list(zip((en for en, _ in sentences(2)), ["MaM", "RES", "CON"], strict=True))
