"""The manual's examples run as a reader would run them, and its links lead somewhere.

Pages are read in the order of the README's table, in one folder. A `sh` or `python` block runs
unless it opens with a comment `# Needs ...`. A `text` block right after it is its output, in which
`...` stands for anything. A `toml` block that opens with `# NAME.toml` is saved under that name.
"""

import ast
import doctest
import io
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from itertools import groupby, pairwise
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from cotext.commands.cli import main

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
LISTED = re.findall(
    r"^\| \[[^]]*\]\((docs/[\w-]+\.md)\) \|", README.read_text("utf-8"), re.MULTILINE
)
PAGES = [README, *(ROOT / name for name in LISTED)]
NOT_RUN = "# Needs "
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().parse(page.read_text("utf-8"))


def command_lines(script):
    lines = map(str.strip, script.replace("\\\n", " ").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def cotext_calls(line):
    """The stages of a pipeline, as words, if one of them is cotext."""
    words = shlex.split(line, comments=True)
    stages = [list(stage) for is_pipe, stage in groupby(words, "|".__eq__) if not is_pipe]
    return stages if any(stage[0] == "cotext" for stage in stages) else []


def run_program(command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{command}: {done.stderr}"
    return done.stdout


def run_line(line):
    """cotext runs in this process, which spares each command the import of its libraries."""
    if not (stages := cotext_calls(line)):
        return run_program(["bash", "-ec", line])
    mode = {">": "w", ">>": "a"}.get(stages[-1][-2] if len(stages[-1]) > 2 else None)
    if mode:
        *stages[-1], _, file = stages[-1]
    text = ""
    for program, *arguments in stages:
        if program == "cotext":
            result = CliRunner().invoke(main, arguments, input=text, catch_exceptions=False)
            assert result.exit_code == 0, f"{line}: {result.output}"
            text = result.stdout
        else:
            text = run_program([program, *arguments], text)
    if mode:
        with Path(file).open(mode, encoding="utf-8") as output:
            output.write(text)
    return "" if mode else text


def run_block(block, namespace):
    if block.info == "sh":
        return "".join(map(run_line, command_lines(block.content)))
    with redirect_stdout(io.StringIO()) as output:
        exec(block.content, namespace)
    return output.getvalue()


def assert_options_exist(words):
    command = main
    while isinstance(command, click.Group):
        command = command.get_command(click.Context(command), words.pop(0))
    known = {name for option in command.params for name in option.opts + option.secondary_opts}
    assert {word for word in words if re.match(r"--?[a-z]", word)} <= known


@pytest.fixture(scope="module")
def readers_folder(tmp_path_factory):
    import datasets

    folder = tmp_path_factory.mktemp("reader")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path_factory.mktemp("datasets"))
        yield folder


@each_page
def test_examples_run_and_print_what_the_page_shows(page, readers_folder):
    namespace = {}
    for block, following in pairwise([*tokens(page), None]):
        if block.info == "toml" and (name := re.match(r"# ([\w-]+\.toml)\n", block.content)):
            Path(name[1]).write_text(block.content, "utf-8")
        elif block.info in ("sh", "python") and not block.content.startswith(NOT_RUN):
            printed = run_block(block, namespace)
            if following and following.info == "text":
                flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                is_shown = doctest.OutputChecker().check_output(following.content, printed, flags)
                assert is_shown, f"{page.name}:{following.map[0] + 1} should show\n{printed}"


def test_the_demo(readers_folder, monkeypatch, capsys):
    run_line("cotext build sample -o release")
    monkeypatch.setattr(sys, "argv", ["demo.py", "release"])
    runpy.run_path(ROOT / "docs" / "demo.py")
    printed = capsys.readouterr().out
    assert "<H1>" in printed and "the row" in printed


@each_page
def test_examples_that_do_not_run_are_marked_and_well_formed(page):
    for block in (token for token in tokens(page) if token.type in ("fence", "code_block")):
        assert block.info in ("sh", "python", "toml", "text"), block.content
        if block.info == "toml":
            tomllib.loads(block.content)
        elif block.info == "python":
            ast.parse(block.content)
        elif block.info == "sh" and block.content.startswith(NOT_RUN):
            run_program(["bash", "-n"], block.content)
            for line in command_lines(block.content):
                for program, *words in cotext_calls(line):
                    if program == "cotext":
                        assert_options_exist(words)


def test_the_readme_lists_every_page():
    assert sorted(PAGES[1:]) == sorted((ROOT / "docs").glob("*.md"))


def test_the_architecture_names_files_that_exist():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    names = re.findall(r"`([a-z_][\w/.]*(?:\.py|/))`", text)
    assert len(names) > 50
    folders = ROOT, ROOT / "cotext"
    assert [name for name in names if not any((at / name).exists() for at in folders)] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
