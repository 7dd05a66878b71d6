import subprocess
import sys

from click.testing import CliRunner

from cotext.commands.cli import main
from tests.raw_files import pubmed, record, write


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_results_go_to_stdout_and_the_account_to_stderr(tmp_path):
    raw = write(tmp_path / "raw", {"a.xml": pubmed(record(1), record(2, french=False))})
    result = run("build", "abstracts", raw, "--langs", "en,fr", "-o", tmp_path / "release")
    assert result.stdout == "en-fr: train 3\nen-fr-documents: train 1\n"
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
