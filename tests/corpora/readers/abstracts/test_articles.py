"""The BioC, JATS and RevMan readers."""

import pytest

import cotext
from tests.raw_files import SAMPLE, build, dropped, pairs, rows, sentences

ENGLISH, FRENCH = zip(*sentences(1), strict=True)


def bioc_document(own_id, lang, texts):
    body = "".join(f"<sentence><text> {text}</text></sentence>" for text in texts)
    infons = f'<infon key="language">{lang}</infon><infon key="section">abstract</infon>'
    return f"<document><id>{own_id}</id><passage>{infons}{body}</passage></document>"


def test_bioc_groups_by_id_and_splits_anew(tmp_path):
    english = [f"METHODS: {ENGLISH[0]} FINDINGS: {ENGLISH[1]}", f"CONCLUSION: {ENGLISH[2]}"]
    documents = [
        bioc_document("A", "EN", english),
        bioc_document("B", "FR", [french for _, french in sentences(2)]),
        bioc_document("A", "FR", FRENCH),
    ]
    release = build(tmp_path, {"a.xml": f"<collection>{''.join(documents)}</collection>"})
    assert pairs(release) == sentences(1)
    assert [(row["section"], row["section_origin"]) for row in rows(release)] == [
        (tag, "counterpart") for tag in ("MaM", "RES", "CON")
    ]
    assert [row["doc_id"] for row in rows(release, "fr-monolingual")] == ["bioc/B"] * 3


def sections(titles, texts):
    return "".join(
        f"<sec><title>{title}</title><p>{text}</p></sec>"
        for title, text in zip(titles, texts, strict=True)
    )


MAIN = (
    f"<abstract><title>Abstract</title>{sections(['Methods:', 'Results', ''], ENGLISH)}</abstract>"
)
TRANSLATED = sections(["Méthodes :", "Résultats", "Conclusion"], FRENCH)
STUB = f"<front-stub><abstract>{TRANSLATED}</abstract></front-stub>"


def article(meta, after="", ids='<article-id pub-id-type="pmid">12</article-id>'):
    front = f"<front><article-meta>{ids}{meta}</article-meta></front>"
    return f'<article xmlns:xlink="http://www.w3.org/1999/xlink">{front}{after}</article>'


@pytest.mark.parametrize(
    "text",
    [
        article(f'{MAIN}<trans-abstract xml:lang="FR">{TRANSLATED}</trans-abstract>'),
        article(f"{MAIN}<trans-abstract>{TRANSLATED}</trans-abstract>"),
        article(
            f'<abstract abstract-type="summary"><p>Asthma is common.</p></abstract>{MAIN}'
            '<trans-abstract xml:lang="fr" abstract-type="executive-summary"><p>En bref.</p>'
            "</trans-abstract>",
            f'<sub-article article-type="translation" xml:lang="fr">{STUB}</sub-article>',
        ),
        article(f'{MAIN}<abstract xml:lang="fr-CA">{TRANSLATED}</abstract>'),
        article(
            MAIN, f'<sub-article article-type="translation" xml:lang="fr">{STUB}</sub-article>'
        ),
        article(
            f'<abstract abstract-type="key-points"><p>Asthma is common.</p></abstract>{MAIN}',
            '<sub-article article-type="reply" xml:lang="fr"><front-stub><abstract><p>Merci.</p>'
            "</abstract></front-stub></sub-article>"
            f'<sub-article article-type="translation" xml:lang="fr">{STUB}</sub-article>',
        ),
    ],
)
def test_jats_finds_the_translation_wherever_it_is(tmp_path, text):
    release = build(tmp_path, {"a.nxml": text})
    assert pairs(release) == sentences(1)
    assert [(row["section"], row["section_origin"], row["heading"]) for row in rows(release)] == [
        ("MaM", "heading", {"en": "Methods", "fr": "Méthodes"}),
        ("RES", "heading", {"en": "Results", "fr": "Résultats"}),
        ("CON", "counterpart", {"en": None, "fr": "Conclusion"}),
    ]
    assert rows(release)[0]["doc_id"] == "jats/12"


@pytest.mark.parametrize(
    ("outer", "tags"), [("Results", ["RES"] * 3), ("Summary", ["MaM", "RES", "CON"])]
)
def test_jats_nested_sections(tmp_path, outer, tags):
    inner = sections(["Patients", "Findings", "Conclusion"], ENGLISH)
    french = f'<trans-abstract xml:lang="fr"><p>{" ".join(FRENCH)}</p></trans-abstract>'
    text = article(f"<abstract><sec><title>{outer}</title>{inner}</sec></abstract>{french}")
    assert [row["section"] for row in rows(build(tmp_path, {"a.xml": text}))] == tags


@pytest.mark.parametrize(
    ("license", "expected"),
    [
        ('<license xlink:href="https://creativecommons.org/licenses/by-nc/3.0/"/>', "cc-by-nc-3.0"),
        ("<license><p>See creativecommons.org/licenses/by/4.0.</p></license>", "cc-by-4.0"),
        (
            '<license><ali:license_ref xmlns:ali="http://www.niso.org/schemas/ali/1.0/">'
            "https://creativecommons.org/licenses/by-nc/4.0/</ali:license_ref><license-p>Data: "
            '<ext-link xlink:href="https://creativecommons.org/publicdomain/zero/1.0/"/>'
            "</license-p></license>",
            "cc-by-nc-4.0",
        ),
        ("<license><p>All rights reserved.</p></license>", "other"),
        ("", None),
    ],
)
def test_jats_license(tmp_path, license, expected):
    french = f'<trans-abstract xml:lang="fr">{TRANSLATED}</trans-abstract>'
    text = article(f"<permissions>{license}</permissions>{MAIN}{french}")
    assert {row["license"] for row in rows(build(tmp_path, {"a.xml": text}))} == {expected}


def permissions(kind):
    link = f"https://creativecommons.org/licenses/{kind}/4.0/"
    return f'<permissions><license xlink:href="{link}"/></permissions>'


@pytest.mark.parametrize(
    ("own", "translated", "expected"),
    [
        (permissions("by"), "", "cc-by-4.0"),
        (permissions("by"), permissions("by"), "cc-by-4.0"),
        (permissions("by"), permissions("by-nc"), "other"),
        ("", permissions("by"), None),
        (f"<supplementary-material>{permissions('by')}</supplementary-material>", "", None),
    ],
)
def test_a_jats_license_must_cover_both_texts(tmp_path, own, translated, expected):
    stub = STUB.replace("<abstract>", f"{translated}<abstract>")
    after = f'<sub-article article-type="translation" xml:lang="fr">{stub}</sub-article>'
    release = build(tmp_path, {"a.xml": article(own + MAIN, after)})
    assert {row["license"] for row in rows(release)} == {expected}


def test_jats_title_groups_by_language(tmp_path):
    titles = {"en": "Asthma in the child", "fr": "L'asthme chez l'enfant"}
    groups = "".join(
        f'<title-group xml:lang="{lang}"><article-title>{title}</article-title></title-group>'
        for lang, title in titles.items()
    )
    text = article(groups).replace("<article ", '<article xml:lang="en" ')
    assert pairs(build(tmp_path, {"a.xml": text})) == [tuple(titles.values())]


def test_two_jats_files_with_one_id_give_one_document(tmp_path):
    full = article(f'{MAIN}<trans-abstract xml:lang="fr">{TRANSLATED}</trans-abstract>')
    release = build(
        tmp_path,
        {"a.xml": article(f'<abstract xml:lang="fr">{TRANSLATED}</abstract>'), "b.xml": full},
    )
    assert pairs(release) == sentences(1)
    assert dropped(release, "jats", "documents") == {"repeated id": 1}


def test_revman_pairs_folders_by_file_name(tmp_path):
    folders = [SAMPLE / "cochrane" / lang for lang in ("fr", "en")]
    release = cotext.build("abstracts", folders, langs="en,fr", output=tmp_path / "release")
    documents = {row["id"]: row["sections"] for row in rows(release, "en-fr-documents")}
    assert len(documents) == 4
    review = documents["cochrane/INVENTED-C01"]
    assert [each["section"] for each in review] == [
        "H1",
        "INT",
        "OBJ",
        "MaM",
        "MaM",
        "MaM",
        "RES",
        "CON",
    ]
    assert {each["section_origin"] for each in review[1:]} == {"given"}
    assert [each["section"] for each in documents["cochrane/summary/INVENTED-C01"]] == ["H1", "ABS"]


def test_the_real_revman_file(shared, tmp_path):
    release = cotext.build("abstracts", shared / "biomed/cochrane", langs="en,fr", output=tmp_path)
    found = [row for row in rows(release, "en-monolingual") if "summary" not in row["doc_id"]]
    assert list(dict.fromkeys(row["section"] for row in found)) == [
        "H1",
        "INT",
        "OBJ",
        "MaM",
        "RES",
        "CON",
    ]
    assert len({row["heading"] for row in found if row["section"] == "RES"} - {None}) == 4


@pytest.mark.parametrize("folder", ["FR", "fre", "fr-CA"])
def test_revman_folders_take_any_code_of_the_language(tmp_path, folder):
    files = {
        f"{name}/a.xml": (SAMPLE / "cochrane" / lang / "INVENTED-C01.xml").read_bytes()
        for name, lang in (("eng", "en"), (folder, "fr"))
    }
    assert len(rows(build(tmp_path, files), "en-fr-documents")) == 2
