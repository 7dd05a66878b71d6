import hashlib
import io
import json
import tomllib

import pyarrow.parquet as pq
import pytest

import cotext
from cotext.errors import CotextError
from cotext.release.manifest import parse_manifest
from tests.small_releases import about, dropped_row, files_of, pair, write_release
from tests.stand_in_hub import TOKEN, Refusal

NAME = "lab/corpus"
RESTRICTED = "Nobody may pass this on."
DROPPED = "This was left out."


@pytest.fixture
def release(tmp_path):
    closed = pair("closed", 0, RESTRICTED, license=None, score=0.5)
    splits = {"train": [pair("open", 0), pair("open", 1), closed], "test": [pair("held", 0)]}
    dropped = [dropped_row("x", en=DROPPED), dropped_row("y", "contact", en="Ask a.b@lab.org.")]
    return write_release(tmp_path / "release", {"en-fr": splits}, dropped=dropped).folder


def rebuilt(release):
    return write_release(release, {"en-fr": {"train": [pair("new", 0)]}}).folder


def publish(hub, release, **options):
    return hub.call(cotext.publish, release, NAME, **options)


def uploaded(hub, revision=None):
    files = hub.repositories[NAME].files(revision)
    return {name: content for name, content in files.items() if name != ".gitattributes"}


def whole(files):
    """The names of `files`, which must be just those of their manifest, and its shards."""
    manifest = parse_manifest(files["manifest.json"], "")
    hashes = {name: hashlib.sha256(files[name]).hexdigest() for name in manifest.file_hashes}
    assert hashes == manifest.file_hashes
    return {name for name in files if not name.startswith(".")}, manifest.shards


def everything_sent(hub):
    """As text, with the shards decoded."""
    commits = (files for each in hub.repositories.values() for files in each.commits.values())
    contents = [*hub.large_files.values(), *(each for files in commits for each in files.values())]
    return " ".join(
        str(pq.read_table(io.BytesIO(each)).to_pylist()) if each[:4] == b"PAR1" else each.decode()
        for each in contents
    )


def ids(splits):
    return {split: [row["id"] for row in rows] for split, rows in splits.items()}


def test_two_versions_load_by_name_and_by_tag(hub, release):
    first = {"train": ["open:0", "open:1", "closed:0"], "test": ["held:0"]}
    assert publish(hub, release).tag == "v1"
    assert ids(hub.load(NAME)) == ids(hub.load(NAME, "en-fr", streaming=True)) == first

    assert publish(hub, rebuilt(release)).tag == "v2"
    assert whole(uploaded(hub)) == whole(files_of(release))  # so the stale shards are gone
    assert ids(hub.load(NAME)) == {"train": ["new:0"]}
    assert ids(hub.load(NAME, revision="v1")) == first


def test_the_command_sends_only_the_release_and_privately(hub, release):
    own = files_of(release)
    (release / ".env").write_text("PASSWORD=1")
    (release / "data" / "en-fr" / "train-00001-0123456789abcdef.parquet").write_text("left over")
    result = hub.run("publish", release, NAME)
    assert (result.returncode, result.stdout) == (0, f"{hub.url}/datasets/{NAME} v1\n")
    assert hub.repositories[NAME].private
    assert whole(uploaded(hub)) == whole(own)
    assert DROPPED.encode() in own["report.html"] and DROPPED not in everything_sent(hub)
    assert hub.actions[-1] == "tag"
    assert TOKEN not in everything_sent(hub) + result.stderr
    assert str(release.parent) not in everything_sent(hub)


def test_a_wrong_token_is_one_line(hub, release):
    result = hub.run("publish", release, NAME, HF_TOKEN="not-the-right-token")
    assert result.returncode == 1
    (line,) = (each for each in result.stderr.splitlines() if not each.startswith("verify"))
    assert "401" in line and "hf auth login" in line and "not-the-right-token" not in line


def test_publishing_again_changes_nothing(hub, release):
    assert [publish(hub, release).tag for _ in range(2)] == ["v1", "v1"]
    assert len(hub.repositories[NAME].commits) == 2
    assert list(hub.repositories[NAME].tags) == ["v1"]


def test_a_tag_never_moves(hub, release):
    publish(hub, release, tag="2027.1")
    before = uploaded(hub)
    with pytest.raises(CotextError, match=r"tag 2027\.1 is taken"):
        publish(hub, rebuilt(release), tag="2027.1")
    assert uploaded(hub) == uploaded(hub, "2027.1") == before


@pytest.mark.parametrize("route", ["batch", "commit", "tag"])
def test_a_failure_leaves_a_whole_version_and_running_again_finishes(hub, release, route):
    def refuse():
        raise Refusal(400, "Not now")

    publish(hub, release)
    first = uploaded(hub)
    hub.before[route] = refuse
    with pytest.raises(CotextError, match="Not now"):
        publish(hub, rebuilt(release))
    assert list(hub.repositories[NAME].tags) == ["v1"]
    assert whole(uploaded(hub)) == whole(files_of(release) if route == "tag" else first)

    hub.before.clear()
    assert publish(hub, release).tag == "v2"
    assert whole(uploaded(hub, "v2")) == whole(files_of(release))


def test_a_commit_by_someone_else_meanwhile_is_not_overwritten(hub, release):
    repository = hub.create(NAME, private=True)
    hub.before["batch"] = lambda: repository.commit({"README.md": b"Theirs."})
    with pytest.raises(CotextError, match="412"):
        publish(hub, release)
    assert uploaded(hub) == {"README.md": b"Theirs."}


def test_files_that_the_repository_ignores_get_no_tag(hub, release):
    repository = hub.create(NAME, private=True, files={".gitignore": b"report.html"})
    with pytest.raises(CotextError, match=r"did not take report\.html"):
        publish(hub, release)
    assert not repository.tags


def test_other_files_stay_and_another_card_needs_overwrite(hub, release):
    theirs = {"LICENSE": b"Terms.", "data/extra.csv": b"1,2"}
    hub.create(NAME, private=True, files=theirs | {"README.md": b"Theirs."})
    with pytest.raises(CotextError, match=r"README\.md is not as cotext wrote it"):
        publish(hub, release)
    publish(hub, release, overwrite=True)
    publish(hub, rebuilt(release))
    assert whole(uploaded(hub)) == whole(files_of(release) | theirs)


def test_a_public_repository_gets_nothing_unasked(hub, release):
    hub.create(NAME, private=False)
    with pytest.raises(CotextError, match="is public; give --public"):
        publish(hub, release)
    assert not uploaded(hub) and not hub.large_files


def test_a_private_history_is_never_opened(hub, release):
    publish(hub, release)
    with pytest.raises(CotextError, match="history"):
        publish(hub, release, public=True)
    assert hub.repositories[NAME].private
    assert list(hub.repositories[NAME].tags) == ["v1"]


def test_public_means_open_rows_only_in_shards_and_report(hub, release, tmp_path):
    before = files_of(release)
    assert RESTRICTED.encode() in before["report.html"]
    done = publish(hub, release, public=True)
    assert done.withheld == {"en-fr train": 1}
    assert not hub.repositories[NAME].private
    assert RESTRICTED not in everything_sent(hub)
    assert ids(hub.load(NAME, token=False)) == {"train": ["open:0", "open:1"], "test": ["held:0"]}
    assert files_of(release) == before

    publish(hub, release, public=True, keep_filtered=tmp_path / "open", dry_run=True)
    assert whole(files_of(tmp_path / "open")) == whole(uploaded(hub))
    assert DROPPED not in everything_sent(hub) + str(files_of(tmp_path / "open"))


def test_restricted_text_goes_out_when_taken_on(hub, release):
    publish(hub, release, public=True, include_restricted=True)
    assert not hub.repositories[NAME].private
    assert RESTRICTED in everything_sent(hub)


def test_the_recipe_alone_holds_no_text(hub, release):
    publish(hub, release, public=True, recipe_only=True)
    files = uploaded(hub)
    assert files.keys() == {"README.md", "manifest.json", "recipe.toml"}
    assert RESTRICTED not in everything_sent(hub) and "Sentence 0" not in everything_sent(hub)
    assert b".parquet" not in files["README.md"]
    recipe = json.loads(files["manifest.json"])["recipe"]
    assert tomllib.loads(files["recipe.toml"].decode()) == recipe

    publish(hub, release, public=True)
    assert "recipe.toml" not in uploaded(hub)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"include_restricted": True}, "goes with --public"),
        ({"allow_license": ["other"]}, "for the licence filter"),
        ({"tag": "a b"}, "cannot be a tag"),
        ({"tag": "main"}, "cannot be a tag"),
    ],
)
def test_bad_options_are_refused_before_going_online(hub, release, options, message):
    with pytest.raises(CotextError, match=message):
        publish(hub, release, **options)
    assert not hub.actions


def test_nothing_unsound_or_secret_goes_online(hub, release, tmp_path):
    rows = {"en-fr": {"train": [pair("a", 0, license=None)]}}
    with pytest.raises(CotextError, match="holds your Hugging Face token"):
        publish(hub, write_release(tmp_path / "token", rows, description=TOKEN).folder)
    with pytest.raises(CotextError, match="no row has an open licence"):
        publish(hub, write_release(tmp_path / "closed", rows).folder, public=True)
    with pytest.raises(CotextError, match="is the release itself"):
        publish(hub, release, public=True, keep_filtered=release)
    with pytest.raises(CotextError, match="ORG/NAME"):
        hub.call(cotext.publish, release, "corpus")
    assert publish(hub, release, dry_run=True).files.keys() == whole(files_of(release))[0]
    (release / "report.html").write_text("The report of an earlier build.")
    with pytest.raises(CotextError, match=r"report\.html: has changed"):
        publish(hub, release)
    assert not hub.actions


def in_small_commits(release):
    from unittest.mock import patch

    with patch("cotext.cards.hub.FILES_IN_A_COMMIT", 4):
        return cotext.publish(release, NAME)


def test_many_shards_go_in_several_commits_and_an_interrupted_upload_resumes(hub, tmp_path):
    def version(name):
        splits = {f"test.s{n}": [pair(f"{name}{n}", 0)] for n in range(7)}
        return write_release(tmp_path, {"en-fr": splits}).folder

    def refuse_the_second():
        if hub.actions.count("commit") == 2:
            raise Refusal(400, "Not now")

    hub.before["commit"] = refuse_the_second
    with pytest.raises(CotextError, match="Not now"):
        hub.call(in_small_commits, version("a"))
    repository = hub.repositories[NAME]
    assert not repository.tags and b"has not finished" in uploaded(hub)["README.md"]
    hub.call(in_small_commits, tmp_path)
    assert (
        hub.actions.count("commit") == 4
    )  # one for the shards that were missing, one for the card
    assert whole(uploaded(hub, "v1")) == whole(files_of(tmp_path))

    hub.call(in_small_commits, version("b"))
    assert whole(uploaded(hub, "v2")) == whole(files_of(tmp_path))
    for files in repository.commits.values():
        assert "manifest.json" not in files or whole(files)


def test_open_text_goes_out_with_its_authors_or_not_at_all(hub, tmp_path):
    found_twice = [pair("a", 0, license=None), pair("a", 1, license="cc-by-4.0")]
    configs = {"en-fr": {"train": [*found_twice, pair("b", 0, license=None)]}}
    with pytest.raises(CotextError, match="must credit its authors"):
        publish(hub, write_release(tmp_path, configs).folder, public=True)
    credit = {"authors": ["A. Author"], "url": "https://example.org/a"}
    configs["metadata"] = {"train": [about("a", **credit), about("b", title=RESTRICTED)]}
    publish(hub, write_release(tmp_path, configs).folder, public=True)
    (row,) = hub.load(NAME, "metadata")["train"]
    assert (credit | {"group_id": "a", "license": "cc-by-4.0"}).items() <= row.items()
    assert RESTRICTED not in everything_sent(hub)
