import json
import shutil

import pytest
from click.testing import CliRunner

import cotext
from cotext.commands.cli import main
from cotext.release.manifest import SourceCounts, Tally
from tests.small_releases import dropped_row, pair, write_release

DROPPED = [
    dropped_row("a", en="Long.", fr="Très <b>long</b>."),
    dropped_row("b", "unaligned", en="Write to a.b@lab.org."),
]


@pytest.fixture
def release(tmp_path):
    sources = {"made-up": SourceCounts([], {"pairs": Tally(3, 1, {"too long": 1, "unaligned": 1})})}
    configs = {"en-fr": {"train": [pair("c", 0)]}}
    return write_release(tmp_path, configs, dropped=DROPPED, sources=sources).folder


def test_the_command_lists_the_rows_of_a_reason(release):
    printed = CliRunner().invoke(main, ["dropped", str(release), "--reason", "too long"]).stdout
    assert list(map(json.loads, printed.splitlines())) == DROPPED[:1]
    with pytest.raises(cotext.CotextError, match="the reasons are: too long, unaligned"):
        cotext.dropped(release, "long")


def test_the_report_quotes_each_reason_as_text_and_no_address(release):
    report = (release / "report.html").read_text()
    assert "Très &lt;b&gt;long" in report and "Write to [e-mail address]." in report
    assert "lab.org" not in report + str(list(cotext.dropped(release)))


def test_a_copy_without_the_list_verifies(release):
    shutil.rmtree(release / ".cotext-dropped")
    cotext.verify(release)
    with pytest.raises(cotext.CotextError, match="has no list of dropped rows"):
        cotext.dropped(release)
