"""The README's examples run, and the manual's links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)


def test_the_readme_examples(tmp_path):
    """Blocks marked `sh` need files, downloads or an account; those marked `bash` need nothing."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HF_DATASETS_CACHE": str(tmp_path / "cache")}

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "bleu: nrefs:1" in run("bash", "-ec", "".join(blocks("bash")))
    assert "'ru':" in run(sys.executable, "-c", "".join(blocks("python")))
    assert "<H1>" in run(sys.executable, ROOT / "docs" / "demo.py", "release")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
