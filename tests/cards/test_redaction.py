import pytest

from cotext import filter_licenses, verify
from cotext.cards.uploads import recipe_alone, whole_release
from cotext.release.manifest import Input, SourceCounts, Tally, parse_manifest
from tests.small_releases import files_of, pair, write_release


def account(rows, *names, **notes):
    inputs = [Input(name, 5, f"hash of {name}") for name in names]
    return SourceCounts(inputs, {"pairs": Tally(rows, rows, {})}, notes)


@pytest.fixture
def release(tmp_path):
    """Whatever the filter must not name spells `secret`, and any skipped file `skipped`."""
    sources = [
        {"name": "open", "paths": ["open.xml", "skipped.xml"], "citation": "Open et al."},
        {"name": "mixed", "paths": ["secret-1.xml", "*.nxml"], "citation": "Mixed et al."},
        {"name": "closed", "paths": ["secret/*"], "terms": "Top secret.", "homepage": "secret.org"},
        {"name": "absent", "downloads": [{"url": "https://example.org/secret.zip"}]},
    ]
    overrides = {"Bee hives": "MaM", "Our secret": "RES"}
    train = [
        pair("a", 0, source="open", heading={"en": "BEE HIVES"}),
        pair("secret-1", 0, source="mixed", license=None, heading={"en": "Our secret"}, score=0.5),
        pair("secret-2", 0, source="closed", license=None),
    ]
    test = [pair("b", 0, source="mixed"), pair("secret-3", 0, source="mixed", license=None)]
    return write_release(
        tmp_path / "all",
        {"en-fr": {"train": train, "test": test}},
        recipe={
            "name": "small",
            "description": "",
            "abstracts": {"sources": sources, "headings": overrides},
        },
        sources={
            "open": account(1, "open.xml", "skipped.xml"),
            "mixed": account(3, "secret-1.xml", "b.nxml"),
            "closed": account(1, "secret/2.xml", secret=1),
        },
        absent_sources=["absent"],
        skipped_files={"skipped.xml": "has the root <skipped>", "tax/skipped.pdf": "unknown"},
        held_out={"abstracts": {"test": ["b", "secret-3"]}},
    )


def test_the_filter_counts_what_went_and_names_none_of_it(release, tmp_path):
    child = filter_licenses(release.folder, output=tmp_path / "open")
    verify(child.folder)
    text = b" ".join(files_of(child.folder).values()).replace(b'"skipped_files"', b"")
    assert b"secret" not in text and b"skipped" not in text
    assert b"Open et al." in text and b"Mixed et al." in text
    assert text.count(b"Files that were not read: 2. Their names are withheld.") == 2
    manifest = child.manifest
    assert manifest.sources["open"] == account(1, "open.xml")
    assert manifest.sources["closed"].counts["pairs"] == Tally(1, 0, {"restricted licence": 1})
    assert len(manifest.sources["mixed"].inputs) == 2
    assert manifest.held_out == {"abstracts": {"test": ["b"]}}
    assert manifest.recipe["abstracts"]["headings"] == {"Bee hives": "MaM"}
    assert whole_release(child, "a/b", public=True) == whole_release(child, "a/b", public=False)


@pytest.mark.parametrize("files_for", [whole_release, recipe_alone])
def test_no_public_upload_names_a_skipped_file(release, files_for):
    def text(public):
        files = files_for(release, "a/b", public).values()
        return b" ".join(each for each in files if isinstance(each, bytes))

    assert b"skipped.pdf" in text(public=False)
    assert b"skipped" not in text(public=True).replace(b'"skipped_files"', b"")
    manifest = parse_manifest(files_for(release, "a/b", True)["manifest.json"], "")
    assert manifest.sources["mixed"] == release.manifest.sources["mixed"]
    assert manifest.held_out == release.manifest.held_out
