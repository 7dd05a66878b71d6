import subprocess
import sys

from click.testing import CliRunner

import cotext
from cotext.cards.uploads import recipe_alone
from cotext.commands.cli import main
from cotext.corpora.recipe import BUILT_IN
from tests.raw_files import SAMPLE, pubmed, record, write


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_results_go_to_stdout_and_the_counts_to_stderr(tmp_path):
    raw = write(tmp_path / "raw", {"a.xml": pubmed(record(1), record(2, french=False))})
    result = run("build", "abstracts", raw, "--langs", "en,fr", "-o", tmp_path / "release")
    assert result.stdout == "en-fr: train 3\nen-fr-documents: train 1\nmetadata: train 1\n"
    assert "pubmed: kept 1 of 2 documents (dropped: no translation 1)" in result.stderr


def test_a_failure_is_one_line(tmp_path):
    raw = write(tmp_path, {"a.xml": "<PubmedArticleSet><a></PubmedArticleSet>"})
    result = run("build", "abstracts", raw / "a.xml", "--langs", "en,fr", "-o", tmp_path / "out")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a.xml: ill-formed XML: Opening and ending tag mismatch" in line


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cotext", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_and_builds_import_only_what_they_need(tmp_path):
    assert not imported_by("--help") & {"numpy", "pyarrow", "lxml", "duckdb"}
    built = imported_by("build", "sample", "-o", tmp_path)
    assert "duckdb" in built
    assert not built & {"torch", "datasets", "spacy"}


def test_a_published_recipe_rebuilds_the_same_rows(tmp_path):
    published = cotext.build("sample", output=tmp_path / "published")
    write(tmp_path, recipe_alone(published, "a/b", public=False))
    assert run("build", tmp_path / "recipe.toml", SAMPLE.parent, "-o", tmp_path / "again").stdout
    result = run("verify", tmp_path / "again", "--against", tmp_path / "manifest.json")
    assert result.exit_code == 0, result.output


def test_a_rebuild_says_when_the_test_set_is_another(tmp_path):
    raw = write(tmp_path / "raw", {"a.xml": pubmed(*map(record, range(1, 5)))})
    arguments = "build", "abstracts", raw, "--langs=en,fr", "--workers=1", "-o", tmp_path / "out"
    run(*arguments, "--test=1")
    assert "changed" not in run(*arguments, "--test=1").stderr
    assert "test changed: earlier scores" in run(*arguments, "--test=2").stderr


def test_help_names_every_built_in_recipe():
    assert all(file.stem in run("build", "--help").stdout for file in BUILT_IN.glob("*.toml"))
