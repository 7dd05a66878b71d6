import io
import re
import shlex
import subprocess
import sys
from itertools import takewhile

import click
import pytest
from click.testing import CliRunner

from cotext.commands.cli import main


def test_output_is_utf8_whatever_the_code_page(tmp_path, monkeypatch):
    (tmp_path / "a.en").write_text("The children sleep.\n", "utf-8")
    (tmp_path / "a.ru").write_text("Дети спят.\n", "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n"))
    main(["align", "a.en", "a.ru", "--langs", "en,ru", "--tsv"], standalone_mode=False)
    output = sys.stdout.buffer.getvalue().decode()
    assert "\tДети спят.\t" in output
    assert "\r" not in output


def command_paths(command=main, path=()):
    yield path
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from command_paths(command.get_command(None, name), (*path, name))


@pytest.mark.parametrize("path", list(command_paths()), ids=" ".join)
def test_help_has_whole_summaries_and_an_example_that_parses(path):
    shown = CliRunner().invoke(main, [*path, "--help"]).output
    assert not re.search(r"\w\.\.\.$", shown.partition("Commands:")[2], re.MULTILINE)
    examples = shown.partition("Example:\n")[2].splitlines()
    assert examples, "end the docstring with a paragraph `Example: cotext ...`"
    for example in examples:
        program, *words = takewhile(lambda word: word not in (">", ">>", "|"), shlex.split(example))
        assert [program, *words[: len(path)]] == ["cotext", *path]
        command = main
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(None, words.pop(0))
        command.make_parser(click.Context(command)).parse_args(words)


def test_help_imports_no_heavy_library():
    program = """
import sys
from cotext.commands.cli import main
main(["--help"], standalone_mode=False)
sys.exit(" ".join({"numpy", "pyarrow", "torch", "duckdb", "lxml"} & set(sys.modules)) or None)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
