import gzip
import random
import shutil
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cotext
from cotext import CotextError
from cotext.builders.abstracts.parse import READERS, ParseSettings, parse_piece
from cotext.corpora import input_files as files_module
from cotext.corpora.input_files import find_files
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.markup import read_tree, stream_elements
from cotext.corpora.recipe import Source
from tests.raw_files import SAMPLE, build, dropped, pairs, pubmed, record, sentences, write

ENGLISH, FRENCH = map("\n".join, zip(*sentences(2), strict=True))
FILES = {"d/a.xml.gz": pubmed(record(1)), "d/b.en": ENGLISH, "d/b.fr": FRENCH}
LITTER = {"__MACOSX/d/._a.xml": b"\0\5\x16\7", "d/.DS_Store": b"\0"}


@pytest.mark.parametrize("format", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_reads_as_its_folder(tmp_path, format):
    folder = write(tmp_path / "files", FILES | LITTER)
    archive = shutil.make_archive(tmp_path / "les données [1]", format, folder)
    release = cotext.build("abstracts", archive, langs="en,fr", output=tmp_path / "release")
    assert pairs(release) == sentences(1) + sentences(2)
    assert not release.manifest.skipped_files
    (listed,) = release.manifest.sources["pubmed"].inputs
    assert archive.endswith(f"/{listed.name}")


def test_unknown_files_in_a_folder_are_listed(tmp_path):
    release = build(tmp_path, FILES | {"notes.md": "Notes.", "map.xml": "<urlset/>"})
    assert release.manifest.skipped_files == {
        "map.xml": "no source of the recipe reads XML with the root <urlset>",
        "notes.md": "no source of the recipe reads this kind of file",
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", b"<urlset/>", "unknown format: .*<urlset>"),
        ("a.pdf", b"%PDF-1.4", "unknown format"),
        ("a.xml", b"", "ill-formed XML"),
        ("a.xml", pubmed(record(1)).encode()[:-30], "ill-formed XML"),
        ("a.xml.gz", gzip.compress(pubmed(record(1)).encode())[:-30], "cannot be read"),
        ("a.zip", b"PK not a zip", "cannot be read"),
        ("a.tar.gz", b"not a tar", "cannot be read"),
        ("a.xml", None, "no such file"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CotextError, match=f"{name}: {cause}"):
        cotext.build("abstracts", tmp_path / name, langs="en,fr", output=tmp_path / "release")
    assert not (tmp_path / "release").exists()


SAMPLES = {
    "pubmed": ("a.xml", pubmed(record(1), record(2, french=False), record(3)).encode()),
    "bioc": ("a.xml", (SAMPLE / "french.xml").read_bytes()),
    "jats": ("a.xml", min((SAMPLE / "jats").iterdir()).read_bytes()),
    "revman": ("a.xml", min((SAMPLE / "cochrane" / "fr").iterdir()).read_bytes()),
    "tmx": ("a.xml", b'<tmx><tu><tuv lang="en"><seg>A</seg></tuv><tuv lang="fr"/></tu></tmx>'),
    "tsv": ("a.tsv", b"en\tfr\nOne day.\tUn jour.\nTwo days.\tDeux jours.\n"),
    "lines": ("a.en", b"Title\nOne day\n\nMethods\nTwo days.\nThree.\n"),
}


@pytest.mark.parametrize("format", SAMPLES)
@given(start=st.floats(0, 1), length=st.integers(0, 200), insert=st.binary(max_size=3))
def test_damage_gives_rows_or_a_message(tmp_path_factory, format, start, length, insert):
    name, data = SAMPLES[format]
    cut = int(start * len(data))
    files = {name: data[:cut] + insert + data[cut + length :]}
    folder = write(
        tmp_path_factory.mktemp("damaged"), files | {"a.fr": data} if format == "lines" else files
    )
    try:
        for claimed in READERS[format].claim(find_files([folder]), ("en", "fr")):
            piece = Piece(Source(name="any"), format, claimed, (("en", "fr"),))
            parse_piece(
                piece, ParseSettings([("en", "fr")], None, {}, False, True), (0, 1), "key", folder
            )
    except CotextError as error:
        assert str(folder) in str(error)


@pytest.mark.parametrize("name", ["a.tsv.gz", "a.tar.gz", "a.zip"])
def test_a_file_that_expands_without_end_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files_module, "_EXPANSION_ALWAYS_ALLOWED", 0)
    blank = (b" " * 10_000 + b"\n") * 1_000
    if name == "a.zip":
        shutil.make_archive(tmp_path / "a", "zip", write(tmp_path / "in", {"a.tsv": blank}))
    else:
        write(tmp_path, {name: blank})
    with pytest.raises(CotextError, match=f"{name}.*: expands to over 200 times"):
        cotext.build("abstracts", tmp_path / name, langs="en,fr", output=tmp_path / "release")


def test_an_archive_writes_nothing_outside_the_cache(tmp_path):
    member = write(tmp_path, {"a.xml": pubmed(record(1))}) / "a.xml"
    (tmp_path / "deep").mkdir()
    with tarfile.open(tmp_path / "deep" / "a.tar.gz", "w:gz") as archive:
        archive.add(member, "../escaped.xml")
    release = cotext.build("abstracts", tmp_path / "deep", langs="en,fr", output=tmp_path / "out")
    assert pairs(release) == sentences(1)
    assert not list(tmp_path.parent.rglob("escaped.xml"))


def test_an_overlong_sentence_is_counted(tmp_path):
    long = record(2).replace("We followed", "We followed and " * 1_000)
    release = build(tmp_path, {"a.xml": pubmed(record(1), long)})
    assert pairs(release) == sentences(1)
    assert dropped(release, "pubmed", "titles and abstracts") == {"overlong sentence": 1}


def test_a_release_among_its_inputs_is_not_one_of_them(tmp_path):
    first, second = (
        build(tmp_path, FILES, output=tmp_path / "raw" / "release").manifest for _ in range(2)
    )
    assert first == second


@pytest.mark.parametrize("cut", [0, 100, 512 + 5])
def test_a_tar_that_is_cut_short_is_refused(tmp_path, cut):
    archive = tmp_path / "a.tar"
    shutil.make_archive(tmp_path / "a", "tar", write(tmp_path / "in", FILES))
    with tarfile.open(archive) as whole:
        last = whole.getmembers()[-1]
    archive.write_bytes(archive.read_bytes()[: last.offset + cut])
    with pytest.raises(CotextError, match=r"a\.tar: cannot be read"):
        find_files([archive])


@pytest.mark.parametrize("format", ["tar", "zip"])
def test_threads_never_mix_the_members_of_an_archive(tmp_path, format):
    members = {f"{n}.bin": b"x" + random.Random(n).randbytes(60_000) for n in range(8)}
    archive = shutil.make_archive(tmp_path / "a", format, write(tmp_path / "in", members))

    def read(file):
        with file.open() as stream:
            return b"".join(iter(lambda: stream.read(1_000), b""))

    files, interval = find_files([Path(archive)]) * 20, sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(read, files)) == list(members.values()) * 20
    finally:
        sys.setswitchinterval(interval)


def test_an_error_in_xml_keeps_nothing_of_lxml(tmp_path):
    (file,) = find_files([write(tmp_path, {"a.xml": "<a><b></a>"})])
    for read in (read_tree, lambda file: list(stream_elements(file, ["b"]))):
        with pytest.raises(CotextError, match="ill-formed") as caught:
            read(file)
        assert caught.value.__context__ is caught.value.__cause__ is None


def test_an_unpacked_tar_is_made_again_after_a_purge(tmp_path, monkeypatch):
    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "cache"))
    archive = shutil.make_archive(tmp_path / "a", "gztar", write(tmp_path / "in", {"a": "text"}))
    (file,) = find_files([Path(archive)])
    (unpacked,) = (tmp_path / "cache").glob("tars/*/tar")
    for damage in (lambda: unpacked.write_bytes(b""), unpacked.unlink):
        damage()
        assert list(file.lines()) == ["text"]
