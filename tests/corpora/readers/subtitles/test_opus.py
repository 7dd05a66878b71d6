import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.subtitles import opus_documents
from cotext.corpora.readers.subtitles.opus_alignments import link_groups
from cotext.corpora.readers.subtitles.opus_documents import read_transcript
from cotext.corpora.readers.subtitles.opus_files import DocumentName, document_name
from cotext.errors import CotextError
from tests import raw_files
from tests.raw_files import dropped, pairs, rows
from tests.subtitle_files import (
    SPEECH,
    alignment,
    build,
    document,
    link_group,
    one_to_one,
    opus_films,
    zipped,
)

EN, RU = "en/1999/7/1.xml.gz", "ru/1999/7/2.xml.gz"
ACROSS_BLOCKS = """<document>
<s id="1"><time id="T1S" value="00:00:01,000" />One, </s>
<s id="2">Fish &amp; chips.</s>
<s emphasis="true" id="3">Three <time id="T1E" value="00:00:04,00" />
<time id="T2S" value="00:0:05,000" /> and a half.</s>
<s id="4">Four.<time id="T2E" value="00:00:09,000"/></s>
</document>"""


def saved(folder, content):
    path = folder / "file.xml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return InputFile(path.name, path, 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"', "'"),
        lambda text: text.replace("Four.", "<i>Four.</i><!-- <s id='9'>no</s> -->"),
        lambda text: text.replace("&amp;", "&#38;").replace("One", "<![CDATA[One]]>"),
        lambda text: text.replace("<document>", "<document><meta><a>no</a></meta>"),
    ],
)
def test_times_are_carried_across_sentences_however_the_xml_is_written(tmp_path, change):
    transcript = read_transcript(saved(tmp_path, change(ACROSS_BLOCKS)), "en")
    assert transcript.ids.to_pylist() == ["1", "2", "3", "4"]
    assert transcript.texts.to_pylist() == ["One,", "Fish & chips.", "Three and a half.", "Four."]
    assert transcript.starts.tolist() == [1000, 1000, 1000, 5000]
    assert transcript.ends.tolist() == [4000, 4000, 9000, 9000]


@pytest.mark.parametrize("between", ["\n", "", "<i/>"])
def test_tokens_become_plain_text(tmp_path, between):
    text = document(['He said , " I don \'t know . "'], tokenised=True)
    file = saved(tmp_path, text.replace("</w>\n", f"</w>{between}"))
    assert read_transcript(file, "en").texts.to_pylist() == ['He said, "I don\'t know."']


@pytest.mark.parametrize(
    "content",
    [
        "<i>Hel</i>lo <i>there</i>.",
        '<i>\n<w id="1">Hello</w>\n</i>\n<i><w id="2">there</w></i><w id="3">.</w>',
    ],
)
def test_italics_need_no_tree(tmp_path, monkeypatch, content):
    monkeypatch.delattr(opus_documents, "_made_plain")
    file = saved(tmp_path, f'<document><s id="1">{content}</s></document>')
    assert read_transcript(file, "en").texts.to_pylist() == ["Hello there."]


def test_italics_left_open_are_ill_formed(tmp_path):
    with pytest.raises(CotextError, match="ill-formed XML"):
        read_transcript(saved(tmp_path, ACROSS_BLOCKS.replace("Four.", "<i>Four.")), "en")


@pytest.mark.parametrize(
    ("folder", "lang"),
    [
        ("pt_br", "pt"),
        ("zh_CN", "zh"),
        ("es_419", "es"),
        ("tl", "fil"),
        ("ze_en", "en"),
        ("ze_zh", "zh"),
        ("en_ze", "en"),
        ("zh_ze", "zh"),
    ],
)
def test_the_language_codes_of_opus(folder, lang):
    name = document_name(f"OpenSubtitles/raw/{folder}/0/7/1.xml")
    assert name == DocumentName(lang, "7", "1")


def test_an_episode_is_one_film_under_either_of_its_folders(tmp_path):
    release = build(tmp_path, opus_films(["7", "7_30_2_5", "8_30_2_6"]))
    assert [row["group_id"] for row in rows(release)] == ["7"] * 6 + ["8"] * 6


def test_a_declared_encoding_is_followed(tmp_path):
    text = document(["Привет."]).replace("utf-8", "windows-1251").encode("cp1251")
    assert read_transcript(saved(tmp_path, text), "ru").texts.to_pylist() == ["Привет."]


def test_an_entity_cannot_read_a_file(tmp_path):
    (tmp_path / "secret").write_text("secret")
    text = '<!DOCTYPE d [<!ENTITY x SYSTEM "secret">]><document><s id="1">&x;</s></document>'
    with pytest.raises(CotextError, match="entity &x;"):
        read_transcript(saved(tmp_path, text), "en")


@given(st.data())
def test_damage_is_named_or_harmless(tmp_path_factory, data):
    def read_alignment(file):
        for group in link_groups(file):
            try:
                group.columns()
            except ValueError as error:
                assert str(error).startswith("has ")

    text, read = data.draw(
        st.sampled_from(
            [
                (ACROSS_BLOCKS, lambda file: read_transcript(file, "en")),
                (document(["A b ."], tokenised=True), lambda file: read_transcript(file, "en")),
                (alignment(link_group([("1;1", 0.5), "2;"])), read_alignment),
            ]
        )
    )
    start = data.draw(st.integers(0, len(text)))
    noise = data.draw(st.sampled_from([b"", b"<", b">", b'"', b"&", b"\xff", b"\0", b";", b"x"]))
    content = text.encode()[:start] + noise + text.encode()[start + data.draw(st.integers(0, 30)) :]
    try:
        read(saved(tmp_path_factory.getbasetemp(), content))
    except CotextError as error:
        assert "file.xml: " in str(error)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace('"', "'"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("<cesAlign>", f"<cesAlign><!--{link_group(['9;9'])}-->"),
        lambda text: re.sub(r'(xtargets="[^"]*") (overlap="[^"]*")', r"\2 \1", text),
    ],
)
def test_links_read_the_same_however_the_xml_is_written(tmp_path, change):
    text = alignment(link_group([("1 2;1", 0.5), "3;"]))
    (group,) = link_groups(saved(tmp_path, change(text)))
    assert group.documents == (EN, RU)
    assert [each.to_pylist() for each in group.columns()] == [["1 2", "3"], ["1", ""], [0.5, None]]


def test_an_ill_formed_alignment_is_refused_with_its_line(tmp_path):
    text = alignment(link_group(one_to_one(6)), link_group(["1;1"]).replace('">', '"">', 1))
    with pytest.raises(CotextError, match=r"en-ru\.xml: ill-formed XML.*line 11"):
        build(tmp_path, opus_films() | {"en-ru.xml": text})


def test_zips_give_the_rows_of_folders(tmp_path):
    files = opus_films()
    zips = {"en-ru.xml.gz": files["en-ru.xml"]} | {
        f"{name[:2]}.zip": zipped(
            {f"OpenSubtitles/raw/{name[:-3]}": files[name], "__MACOSX/._a": "", "README": "Hi"}
        )
        for name in (EN, RU)
    }
    from_zips = build(tmp_path / "zips", zips, langs="RU,eng")
    assert rows(from_zips) == rows(build(tmp_path, files))
    assert pairs(from_zips) == SPEECH
    assert rows(from_zips)[1]["id"] == "opus/7/1-2:2-2"


def test_an_alignment_in_the_other_direction(tmp_path):
    text = alignment(link_group(["1;1 2"], versions=(2, 1), langs=("ru", "en")))
    (row,) = rows(build(tmp_path, opus_films() | {"en-ru.xml": text}))
    assert row["translation"] == {"en": f"{SPEECH[0][0]} {SPEECH[1][0]}", "ru": SPEECH[0][1]}
    assert (row["bead"], row["start_ms"], row["end_ms"]) == ("2-1", 3000, 8000)


def test_links_out_of_order_repeated_or_to_no_sentence(tmp_path):
    links = ["2 1;1 2", "4;4", "4;4", "5;99", "6;6"]
    release = build(tmp_path, opus_films() | {"en-ru.xml": alignment(link_group(links))})
    assert [row["id"].partition(":")[2] for row in rows(release)] == ["1+2-1+2", "4-4", "6-6"]
    assert pairs(release)[0][0] == f"{SPEECH[0][0]} {SPEECH[1][0]}"
    assert not any(row["context"] for row in rows(release))
    assert dropped(release, "opus", "pairs") == {"missing sentence": 1, "repeated link": 1}


def test_a_broken_film_is_reported_and_the_rest_are_built(tmp_path):
    files = opus_films([7, 8, 9]) | {"ru/1999/8/2.xml.gz": "<document><s>"}
    del files["en/1999/9/1.xml.gz"]
    release = build(tmp_path, files)
    assert pairs(release) == SPEECH
    assert dropped(release, "opus", "films") == {"missing document": 1, "unreadable": 1}
    assert release.manifest.skipped_files["ru/1999/8/2.xml.gz"].startswith("ill-formed XML")
    assert str(tmp_path) not in release.manifest.to_json().decode()


def test_the_version_with_most_pairs_stays(tmp_path):
    groups = link_group(one_to_one(3), versions=(3, 2)), link_group(one_to_one(6))
    files = opus_films() | {"en-ru.xml": alignment(*groups)}
    release = build(tmp_path, files | {"en/1999/7/3.xml.gz": files[EN]})
    assert {row["doc_id"] for row in rows(release)} == {"opus/7/1-2"}
    assert dropped(release, "opus", "pairs") == {"another version": 3}


def test_other_languages_are_named(tmp_path):
    with pytest.raises(CotextError, match="aligns en with ru"):
        build(tmp_path, opus_films(), langs="en,fr")


def test_an_oversized_document_is_skipped(tmp_path):
    files = opus_films([7, 8]) | {"ru/1999/8/2.xml.gz": b" " * (33 << 20)}
    skipped = build(tmp_path, files).manifest.skipped_files
    assert skipped == {"ru/1999/8/2.xml.gz": "is larger than the limit of 32 MiB"}


def test_the_real_film(shared, tmp_path):
    film = shared / "subtitles" / "opus_xml" / "en-et"
    files = {
        str(f.relative_to(film))[:-3]: gzip.decompress(f.read_bytes()) for f in film.rglob("*.gz")
    }
    published = (film / "54828-3123721.xml").read_text()
    with pytest.raises(CotextError, match=r"54828-3123721\.xml: ill-formed XML.*line 4"):
        build(tmp_path, files | {"54828-3123721.xml": published}, langs="en,et")
    files["54828-3123721.xml"] = re.sub(r'(?<=\d")"', "", published)
    assert len(rows(build(tmp_path, files, langs="en,et"))) == 555

    def sentences(name):
        found = re.findall(r'<s id="(\d+)">(.*?)</s>', files[name].decode(), re.DOTALL)
        return {id: "".join(re.findall(">([^<]*)</w>", body)) for id, body in found}

    sides = sentences("en/2001/209475/54828.xml"), sentences("et/2001/209475/3123721.xml")
    expected = [
        tuple("".join(map(side.get, ids.split())) for side, ids in zip(sides, link, strict=True))
        for link in re.findall(r'xtargets="([\d ]+);([\d ]+)"', published)
    ]
    unfiltered = pairs(build(tmp_path, files, "completions = []\nmin_overlap = 0", langs="en,et"))
    assert len(expected) == 1714
    assert [tuple(text.replace(" ", "") for text in pair) for pair in unfiltered] == expected


@pytest.mark.parametrize("codes", [("en", "zh_tw"), ("ze_en", "ze_zh")])
def test_variants_of_a_language_are_read_from_paths(tmp_path, codes):
    texts = "Hurry up!", "快點！"
    files = {"{}-{}.xml.gz".format(*codes): alignment(link_group(["1;1"], langs=codes))}
    for number, (code, text) in enumerate(zip(codes, texts, strict=True), 1):
        member = f"OpenSubtitles/raw/{code}/1999/7/{number}.xml"
        files[f"{code}.zip"] = zipped({member: document([text])})
    release = raw_files.build(tmp_path, files, "opensubtitles", langs="en,zh", dev=0, test=0)
    assert pairs(release) == [texts]
