"""The maintainer's whole path, from a file server to `load_dataset` by name."""

import gzip

from tests.raw_files import deletion, pubmed, record, sentences, write

RECIPE = """
[abstracts]
langs = ["en", "fr"]

[[abstracts.sources]]
name = "pubmed"
downloads = [
    {{ url = "{url}/baseline/", listing = "pubmed*.xml.gz", md5 = true }},
    {{ url = "{url}/updatefiles/", listing = "pubmed*.xml.gz", md5 = true }},
]
"""
BASELINE, UPDATE = "/baseline/pubmed27n0001.xml.gz", "/updatefiles/pubmed27n0002.xml.gz"


def test_download_build_verify_publish_load(server, hub, tmp_path):
    server.add_with_md5(BASELINE, gzip.compress(pubmed(record(1), record(2)).encode()))
    server.add_with_md5(UPDATE, gzip.compress(pubmed(record(3), deletion(1)).encode()))
    server.faults[BASELINE] = ["drop", "busy", "drop"]
    server.faults[UPDATE] = ["corrupt", "corrupt"]
    recipe = write(tmp_path, {"r.toml": RECIPE.format(url=server.url)}) / "r.toml"
    release = tmp_path / "release"

    failed = hub.run("build", recipe, "-o", release)
    assert failed.returncode == 1
    assert "pubmed27n0002.xml.gz: wrong checksum" in failed.stderr.splitlines()[-1]
    assert not release.exists()

    for command in [
        ("build", recipe, "-o", release),
        ("verify", release),
        ("publish", release, "lab/abstracts"),
    ]:
        finished = hub.run(*command)
        assert finished.returncode == 0, finished.stderr
    assert [each.path for each in server.requests].count(BASELINE) == 4
    assert hub.repositories["lab/abstracts"].private
    loaded = hub.load("lab/abstracts", "en-fr")["train"]
    assert [tuple(row["translation"].values()) for row in loaded] == sentences(2) + sentences(3)
