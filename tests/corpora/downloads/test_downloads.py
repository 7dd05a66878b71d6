import hashlib
import random
import shutil
import subprocess
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

import cotext
from cotext import CotextError
from cotext.cache import RECORD, cache_folder
from cotext.corpora.downloads import eutils, transfers
from cotext.corpora.downloads.sources import remotes_of
from cotext.corpora.downloads.transfers import Remote, fetch
from cotext.corpora.downloads.web_pages import is_web_page
from cotext.corpora.recipe import Download, load_recipe, recipe_file
from tests.file_server import PORTAL, FileServer
from tests.raw_files import pairs, pubmed, record, sentences, write

DATA = random.Random(0).randbytes(200_000)
SHA256 = hashlib.sha256(DATA).hexdigest()


def remote(server, *faults):
    server.files["/a file.bin"], server.faults["/a file.bin"] = DATA, list(faults)
    return Remote(f"{server.url}/a%20file.bin", SHA256)


def test_a_dropped_download_resumes_and_is_then_cached(server, capsys):
    (path,) = fetch([remote(server, "drop", "drop")])
    assert fetch([remote(server)]) == [path]
    assert (path.name, path.read_bytes()) == ("a file.bin", DATA)
    assert [each.range for each in server.requests] == [None, "bytes=100000-", "bytes=150000-"]
    assert capsys.readouterr().err.count("downloading 1 files, 200kB") == 1


@pytest.mark.parametrize("faults", [["drop", "no ranges"], ["corrupt"], ["drop", "corrupt"]])
def test_it_starts_again_where_it_must(server, faults):
    assert fetch([remote(server, *faults)])[0].read_bytes() == DATA


def test_retry_after_is_respected(server):
    fetch([remote(server, "busy")])
    refused, served = server.requests
    assert served.time - refused.time >= 1


@pytest.mark.parametrize("is_whole", [True, False])
def test_what_an_earlier_run_left_is_not_mixed_with_a_changed_file(server, is_whole):
    fetch([wanted := unpinned(server)])[0].rename(wanted.partial)
    if not is_whole:
        wanted.partial.write_bytes(DATA[:1000])
        server.files["/a file.bin"] = DATA[::-1]
    assert fetch([wanted])[0].read_bytes() == server.files["/a file.bin"]


def test_a_wrong_checksum_leaves_no_file(server):
    wrong = remote(server, "corrupt", "corrupt")
    with pytest.raises(CotextError, match=f"file.bin: wrong checksum: .* should be {SHA256}"):
        fetch([wrong])
    assert not wrong.path.exists()
    assert not wrong.partial.exists()


def test_a_server_that_gets_nowhere_is_given_up(server, monkeypatch):
    monkeypatch.setattr(transfers, "RETRIES", 0)
    server.files["/tiny"], server.faults["/tiny"] = b"x", ["drop"] * 9
    with pytest.raises(CotextError, match="tiny: cannot be downloaded"):
        fetch([Remote(f"{server.url}/tiny")])
    with pytest.raises(CotextError, match="absent: the server answered 404"):
        fetch([Remote(f"{server.url}/absent")])


def test_too_little_room_is_told_before_anything_is_fetched(server, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(CotextError, match=r"1\.00kB free, and the downloads need 200kB"):
        fetch([remote(server)])
    assert not server.requests


def unpinned(server, *faults):
    return Remote(remote(server, *faults).url)


@pytest.mark.parametrize("make", [remote, unpinned])
def test_a_portal_is_not_cached_and_costs_no_progress(server, make):
    with pytest.raises(CotextError, match=r"file\.bin: answered with a web page"):
        fetch([make(server, "drop", "portal")])
    assert fetch([make(server)])[0].read_bytes() == DATA
    assert server.requests[-1].range == "bytes=100000-"


def test_a_portal_is_not_taken_for_a_checksum(server):
    server.add_with_md5("/a", DATA)
    server.faults["/a.md5"] = ["portal"]
    with pytest.raises(CotextError, match="md5: answered with a web page"):
        fetch([Remote(f"{server.url}/a", None, f"{server.url}/a.md5")])


@pytest.mark.parametrize(
    ("start", "content_type", "is_page"),
    [
        (b"\xef\xbb\xbf\r\n <HTML lang=en>", "application/gzip", True),
        (b'<?xml version="1.0"?><!-- a\n> b --><!DOCTYPE html PUBLIC "">', "", True),
        (b"<script>location = '/login'</script>", "", True),
        (b"<h1>Too many users</h1>", "text/html; charset=utf-8", True),
        (b"<p> A line of a corpus.\tUne ligne.", "text/plain", False),
        (b"Write <html> first.\tEcrivez <html> d'abord.", "text/html", False),
        (b'<?xml version="1.0"?><!-- a --><!DOCTYPE tmx><tmx><body>', "text/html", False),
        (b"<header/>", "text/html", False),
    ],
)
def test_what_is_a_web_page(start, content_type, is_page):
    assert is_web_page(start, content_type) == is_page


@pytest.mark.parametrize("make", [remote, unpinned])
@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("left", [b"", DATA[:999], PORTAL.ljust(len(DATA))], ids=len)
def test_a_damaged_download_is_fetched_again(server, make, has_record, left):
    (path,) = fetch([make(server)])
    path.write_bytes(left)
    if not has_record:
        path.with_name(RECORD).unlink()
    assert fetch([make(server)])[0].read_bytes() == DATA


@pytest.mark.parametrize("make", [remote, unpinned])
@pytest.mark.parametrize("is_offline", [True, False])
def test_a_whole_download_without_a_record_is_kept(server, make, is_offline):
    (path,) = fetch([wanted := make(server)])
    path.with_name(RECORD).unlink()
    if is_offline:
        server.close()
    assert fetch([wanted]) == [path]
    assert len(server.requests) == 1
    assert path.with_name(RECORD).exists() == (make is remote or not is_offline)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_tls_error_in_the_body_is_retried(server, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key "
    command += "-out certificate -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    server.use_tls(tmp_path / "certificate", tmp_path / "key")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "certificate"))
    assert fetch([remote(server, "bad TLS")])[0].read_bytes() == DATA
    assert transfers.read_url(remote(server, "bad TLS").url) == DATA
    assert len(server.requests) == 4


@pytest.fixture
def efetch(server, monkeypatch):
    """The address of a stand-in for NCBI, to which the user has a key."""
    server.answer_form = lambda form: pubmed(record(1)).encode()
    monkeypatch.setattr(eutils, "NCBI", f"{server.url}/")
    monkeypatch.setenv("NCBI_API_KEY", "0123secret\n")
    monkeypatch.setenv("NCBI_EMAIL", "secret@example.org")
    return f"{server.url}/efetch"


def test_a_passing_400_is_retried_and_a_lasting_one_named(server, efetch, monkeypatch):
    server.faults["/efetch"] = [(400, {}), "drop"]
    assert eutils.fetch_records(efetch, ["1", "2"])[1] == 1
    monkeypatch.setattr(transfers, "RETRIES", 1)
    server.faults["/efetch"] = [(400, {})] * 2
    with pytest.raises(CotextError, match="answered 400 Bad Request; check NCBI_API_KEY"):
        eutils.fetch_records(efetch, ["1"])


def test_the_key_and_address_go_to_ncbi_and_into_no_file(server, efetch, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(eutils, "time", SimpleNamespace(sleep=waits.append))
    pmids = write(tmp_path, {"ids.txt": "1"}) / "ids.txt"
    download = f'url = "{efetch}", pmids = "{pmids}"'
    release = build(tmp_path, download)
    monkeypatch.delenv("NCBI_API_KEY")
    build(tmp_path, download)
    (request,) = server.requests
    assert (request.form["api_key"], request.form["email"]) == ("0123secret", "secret@example.org")
    assert len(waits) == 1 and 1 / 10 <= waits[0] < 1 / 8
    files = filter(Path.is_file, [*release.folder.rglob("*"), *cache_folder().rglob("*")])
    assert not any(b"secret" in file.read_bytes() for file in files)


def test_the_key_and_address_reach_no_other_host_and_no_message(server, efetch):
    with closing(FileServer()) as other:
        other.answer_form = server.answer_form
        server.faults["/efetch"] = [(307, {"Location": f"{other.url}/efetch"})]
        with pytest.raises(CotextError, match="answered 307"):
            eutils.fetch_records(efetch, ["1"])
        eutils.fetch_records(f"{other.url}/efetch", ["1"])
    assert [set(each.form) for each in other.requests] == [{"db", "retmode", "tool", "id"}]
    server.answer_form = lambda form: f"<a><ERROR>Refused: {form}</ERROR></a>".encode()
    with pytest.raises(CotextError, match="Refused") as raised:
        eutils.fetch_records(efetch, ["1"])
    assert "secret" not in str(raised.value) and raised.value.__context__ is None


def test_records_are_fetched_again_only_if_they_are_damaged(server, efetch):
    (file,), _ = found = eutils.fetch_records(efetch, ["1", "2"])
    whole = file.read_bytes()
    for left, requests in ((whole, 1), (whole[:-9], 2), (b"", 3)):
        file.with_name(RECORD).unlink()
        file.write_bytes(left)
        assert eutils.fetch_records(efetch, ["1", "2"]) == found
        assert (file.read_bytes(), len(server.requests)) == (whole, requests)


def build(tmp_path, download, /, paths=(), **options):
    text = f'[[abstracts.sources]]\nname = "a"\npaths = ["a*.xml"]\ndownloads = [{{{download}}}]'
    recipe = write(tmp_path, {"recipe/r.toml": text}) / "recipe" / "r.toml"
    return cotext.build(recipe, paths, langs="fr,en", output=tmp_path / "release", **options)


def test_a_listing_finds_new_files_and_fetches_only_those(server, tmp_path):
    download = f'url = "{server.url}/{{first}}-{{second}}/", listing = "p*.xml", md5 = true'
    server.files["/en-fr/README.txt"] = b"Not data."
    for number in (1, 2):
        server.add_with_md5(f"/en-fr/p{number}.xml", pubmed(record(number)).encode())
        server.requests.clear()
        release = build(tmp_path, download)
    assert pairs(release) == sentences(1) + sentences(2)
    assert [each.path for each in server.requests] == [
        "/en-fr/",
        "/en-fr/p2.xml",
        "/en-fr/p2.xml.md5",
    ]


def test_paths_are_downloaded_beside_only_on_request(server, tmp_path):
    server.files["/a.xml"] = pubmed(record(1)).encode()
    download, raw = f'url = "{server.url}/a.xml"', write(tmp_path / "raw", {"notes.md": "None."})
    with pytest.raises(CotextError, match="no file"):
        build(tmp_path, download, raw)
    assert not server.requests
    assert pairs(build(tmp_path, download, raw, download=True)) == sentences(1)
    write(raw, {"a2.xml": pubmed(record(2))})
    assert pairs(build(tmp_path, download, raw, download=True)) == sentences(2)


def test_pmids_go_through_e_utilities_within_its_limits(server, tmp_path):
    asked = []

    def efetch(form):
        asked.append(list(map(int, form.pop("id").split(","))))
        assert form == {"db": "pubmed", "retmode": "xml", "tool": "cotext"}
        return pubmed(*(record(pmid, french=pmid == 7) for pmid in asked[-1] if pmid != 9)).encode()

    lists = {"eng_fre.txt": "\n".join(map(str, range(1, 451))), "eng_ger.txt": "999"}
    archive = shutil.make_archive(tmp_path / "lists", "zip", write(tmp_path / "lists", lists))
    download = f'url = "{server.url}/efetch", pmids = "{archive}"'

    for root in (b"eFetchResult", b"PubmedArticleSet"):
        answer = b"<%b><ERROR>Try later</ERROR></%b>" % (root, root)
        server.answer_form = lambda form, answer=answer: answer
        with pytest.raises(CotextError, match="no records: Try later"):
            build(tmp_path, download)
    server.answer_form = efetch
    release = build(tmp_path, download)
    build(tmp_path, download)

    assert pairs(release) == sentences(7)
    assert [len(batch) for batch in asked] == [200, 200, 50]
    assert all(later.time - each.time >= 1 / 3 for each, later in pairwise(server.requests))
    assert release.manifest.sources["a"].notes == {"listed PMIDs that PubMed did not return": 1}


def test_sources_share_out_one_downloaded_archive(server, tmp_path):
    members = {"set/train.xml": pubmed(record(1)), "set/test.xml": pubmed(record(2))}
    archive = shutil.make_archive(tmp_path / "all", "zip", write(tmp_path / "all", members))
    server.files["/all.zip"] = Path(archive).read_bytes()
    text = "".join(
        f'[[abstracts.sources]]\nname = "{split}"\nsplit = "{split}"\npaths = ["{split}.xml"]\n'
        f'downloads = [{{url = "{server.url}/all.zip"}}]\n'
        for split in ("train", "test")
    )
    recipe = write(tmp_path, {"r.toml": text}) / "r.toml"
    release = cotext.build(recipe, langs="en,fr", output=tmp_path / "release")
    assert (pairs(release, "train"), pairs(release, "test")) == (sentences(1), sentences(2))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("langs", "names"),
    [
        ("ru,en", ["xml/en-ru.xml.gz", "raw/en.zip", "raw/ru.zip"]),
        ("zh,en", ["xml/en-zh_cn.xml.gz", "raw/en.zip", "raw/zh_cn.zip"]),
        ("en,zh-TW", ["xml/en-zh_tw.xml.gz", "raw/en.zip", "raw/zh_tw.zip"]),
        ("en,zh-Hans", ["xml/en-zh_cn.xml.gz", "raw/en.zip", "raw/zh_cn.zip"]),
        ("en-GB,pt-BR", ["xml/en-pt_br.xml.gz", "raw/en.zip", "raw/pt_br.zip"]),
        ("en,pt", ["xml/en-pt.xml.gz", "raw/en.zip", "raw/pt.zip"]),
        ("tl,fr", ["xml/fr-tl.xml.gz", "raw/fr.zip", "raw/tl.zip"]),
    ],
)
def test_opus_is_addressed_by_its_own_language_codes(langs, names):
    corpus = load_recipe(recipe_file("opensubtitles"), langs=langs).subtitles
    source = corpus.sources[-1]
    urls = [remotes_of(each, *corpus.pairs, source.variants)[0].url for each in source.downloads]
    assert [url.partition("/v2018/")[2] for url in urls] == names


@pytest.mark.parametrize(
    ("folder", "name"), [("OPUS-OpenSubtitles/v2024", "en-zh_CN"), ("elsewhere", "en-zh")]
)
def test_the_codes_depend_on_the_address(folder, name):
    download = Download(url=f"http://127.0.0.1/{folder}/{{first}}-{{second}}")
    assert remotes_of(download, ("en", "zh"))[0].url.endswith(f"/{name}")
