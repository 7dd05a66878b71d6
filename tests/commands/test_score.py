import gzip
import json

import pytest
from click.testing import CliRunner

import cotext
from cotext import CotextError
from cotext.commands.cli import main
from tests.small_releases import pair, write_release

ENGLISH = [
    "Sleep in older adults today",
    "We followed forty people for a year.",
    "Nothing changed.",
]
FRENCH = [
    "Le sommeil des aînés",
    "Nous avons suivi quarante personnes.",
    "Rien n'a changé du tout.",
]
ITEMS = [
    {"src": "a _eos b", "dst": ["а _eos б", "а _eos в"], "true_ind": 0, "ctx_dist": 1},
    {"src": "c _eos d", "dst": ["г _eos д", "г _eos е"], "true_ind": 1, "ctx_dist": 1},
]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    labels = {"domain": "M", "corpus": "MED", "heading": {"en": None, "fr": None}}
    rows = [
        pair("doc", n, ENGLISH[n], FRENCH[n], section=section, part=n, **labels)
        for n, section in enumerate(("H1", "MaM", "ABS"))
    ]
    return write_release(tmp_path_factory.mktemp("release"), {"en-fr": {"test": rows}}).folder


@pytest.fixture
def items(tmp_path):
    (tmp_path / "set.json").write_text(json.dumps(ITEMS))
    return tmp_path / "set.json"


def chrf(release, file, **options):
    options |= {"metrics": ["chrf"], "resamples": 0}
    return cotext.score_translation(release, split="test", hypotheses=file, **options)[0].score


def cli(*arguments):
    return CliRunner().invoke(main, ["score", *map(str, arguments)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain", "\n".join(FRENCH).encode()),
        ("english", "\n".join(ENGLISH).encode()),
        ("windows", "\r\n".join([*FRENCH, "", ""]).encode("utf-8-sig")),
        ("powershell", "\r\n".join(FRENCH).encode("utf-16")),
        ("tagged", "".join(f"<M> <MED> <RES> {line}\n" for line in FRENCH).encode()),
        ("window", "".join(f"Avant. _eos {line}\n" for line in FRENCH).encode()),
        ("out.gz", gzip.compress("\n".join(FRENCH).encode(), mtime=0)),
    ],
)
def test_files_as_people_save_them(release, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert chrf(release, tmp_path / name) == 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n".join(FRENCH).encode("cp1252"), "not UTF-8"),
        ("\n".join(FRENCH[:2]).encode(), "has 2 lines, for 3 rows of en-fr test"),
        (b"\n\n\n", "--lang en or fr"),
    ],
)
def test_files_that_cannot_be_scored(release, tmp_path, content, message):
    (tmp_path / "out").write_bytes(content)
    with pytest.raises(CotextError, match=message):
        chrf(release, tmp_path / "out")


def test_the_papers_protocol_has_the_lines_that_export_writes(release, tmp_path):
    _, french = cotext.export(release, split="test", protocol="paper", output=tmp_path / "out")
    assert french.read_text("utf-8").splitlines() == ["Title", *FRENCH[:2]]
    assert chrf(release, french, protocol="paper") == 100


def test_several_files_by_section(release, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text("\n".join(FRENCH), "utf-8")
    second.write_text("\n".join([*FRENCH[:2], "\n"]), "utf-8")
    arguments = ["translation", release, "--split=test", "--hyp", first, second, "--by=section"]
    scores = json.loads(cli(*arguments, "--json").stdout)
    ter = {
        s["group"]: s["score"] for s in scores if (s["system"], s["metric"]) == (str(second), "ter")
    }
    assert ter == {None: pytest.approx(100 * 5 / 14), "H1": 0, "MaM": 0, "ABS": 100}
    assert "bleu: nrefs:1|bs:1000|" in cli(*arguments).stdout


def test_tags(release, tmp_path):
    file = tmp_path / "out"
    file.write_text("<M> <H1> a\n<M> <RES> b\n<G> c\n")
    reports = cotext.score_tags(
        release, split="test", hypotheses=file, levels=["domain", "section"]
    )
    assert (reports["domain"].accuracy, reports["section"].accuracy) == (2 / 3, 1 / 3)
    assert reports["section"].confusion["ABS"]["none"] == 1
    with pytest.raises(CotextError, match="--levels"):
        cotext.score_tags(release, split="test", hypotheses=file)


def test_candidates_go_out_and_losses_come_back(items, tmp_path):
    cli("contrastive", items, "--export", tmp_path / "out")
    assert (tmp_path / "out.src").read_text().splitlines() == ["a _eos b"] * 2 + ["c _eos d"] * 2
    assert (tmp_path / "out.dst").read_text("utf-8").splitlines()[3] == "г _eos е"
    (tmp_path / "losses").write_bytes(b"\xef\xbb\xbf1.5\r\n2e1\r\n 3 \r\n3.0\r\n")
    result = cli("contrastive", items, "--scores", tmp_path / "losses")
    assert result.stdout.splitlines()[1].split() == ["set", "all", "75.00"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("1\n2\n3", "has 3 lines, for 4"), ("1\n2,5\n3\n4", "line 2"), ("1\n2\nnan\n4", "line 3")],
)
def test_bad_losses(items, tmp_path, text, message):
    (tmp_path / "losses").write_text(text)
    result = cli("contrastive", items, "--scores", tmp_path / "losses")
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_copy_of_the_source_does_not_decide_the_language(release, tmp_path):
    copy, mine = tmp_path / "copy", tmp_path / "mine"
    copy.write_text("\n".join(ENGLISH), "utf-8")
    mine.write_text("\n".join(FRENCH), "utf-8")
    with pytest.raises(CotextError, match=r"copy reads as en; .*mine reads as fr; .*--lang"):
        chrf(release, [copy, mine])
    assert chrf(release, [copy, mine], lang="FR") < 30


def test_a_second_file_is_not_passed_over_in_silence(release, items):
    assert "takes one" in cli("tags", release, "--split=test", "--hyp=a", "--hyp=b").stderr
    assert "takes one" in cli("contrastive", items, "--scores=a", "--scores=b").stderr


def test_log_probabilities_are_not_taken_for_losses(items, tmp_path):
    (tmp_path / "scores").write_text("-1.5\n-20\n-3\n-0.0\n")
    arguments = "contrastive", items, "--scores", tmp_path / "scores"
    assert "log-probabilities, not losses: pass --higher-is-better" in cli(*arguments).stderr
    assert "100.00" in cli(*arguments, "--higher-is-better").stdout


def test_candidates_replace_only_cotexts_own_files(items, tmp_path):
    (tmp_path / "out.dst").write_text("mine")
    arguments = "contrastive", items, "--export", tmp_path / "out"
    assert "--force" in cli(*arguments).stderr
    assert (tmp_path / "out.dst").read_text() == "mine"
    assert not (tmp_path / "out.src").exists()
    assert cli(*arguments, "--force").exit_code == cli(*arguments).exit_code == 0
