import pytest

from cotext import filter_licenses, verify
from cotext.release.manifest import SourceCounts, Tally
from tests.small_releases import line, nested, pair, row, write_release

OPEN = ["cc0-1.0", "CC-BY-4.0", "cc-by-sa-3.0", "mit"]
RESTRICTED = [None, "other", "cc-by-nc-4.0", "cc-by-nd-4.0", "cc-by-4.0 with permission"]


@pytest.mark.parametrize("allow", [[], ["cc-by-nc-4.0"]])
def test_only_open_and_allowed_licences_pass(tmp_path, allow):
    pairs = [pair(f"d{n}", 0, license=license) for n, license in enumerate(OPEN + RESTRICTED)]
    configs = {
        "en-fr": {"train": pairs},
        "en-fr-documents": {"train": list(map(nested, pairs))},
        "en-monolingual": {"train": [row("m", 0, None, text="Alone.")]},
    }
    write_release(tmp_path / "all", configs)
    child = filter_licenses(tmp_path / "all", output=tmp_path / "open", allow=allow)
    licenses = {name: child.table(name)["license"].to_pylist() for name in child.manifest.configs}
    assert licenses == {"en-fr": OPEN + allow, "en-fr-documents": OPEN + allow}
    assert child.manifest.sources["made-up"].counts == {
        "pairs": Tally(9, 4 + len(allow), {"restricted licence": 5 - len(allow)}),
        "monolingual sentences": Tally(1, 0, {"restricted licence": 1}),
    }
    verify(child.folder)


def test_context_borrowed_from_restricted_rows_is_taken_out(tmp_path):
    closed, lender = line("closed", 0, license=None), line("lender", 0)
    completed = [
        closed,
        lender,
        line("f", 0, context=[closed, lender, closed], origin="random", slot=2),
        line("f", 1, context=[line("f", 0)]),
        line("g", 0, context=[lender, closed], origin="retrieved", slot=0),
        line("h", 0, context=[closed], origin="random"),
    ]
    built = [line(each["doc_id"], each["position"], license=each["license"]) for each in completed]
    write_release(tmp_path, {"en-ru": {"train": built}, "en-ru-random": {"train": completed}})
    child = filter_licenses(tmp_path, output=tmp_path)
    rows = child.table("en-ru-random").to_pylist()
    assert [(each["id"], each["context_ids"], each["slot"]) for each in rows] == [
        ("lender:0", [], 0),
        ("f:0", ["lender:0"], 1),
        ("f:1", ["f:0"], 1),
        ("g:0", ["lender:0"], 0),
        ("h:0", [], 0),
    ]
    assert "closed" not in str(rows) + (tmp_path / "report.html").read_text()
    verify(tmp_path)


def test_the_card_counts_only_what_is_left(tmp_path):
    counts = {"documents": Tally(2, 2, {}), "pairs": Tally(2, 2, {})}
    pairs = {"train": [pair("a", 0), pair("b", 0, license=None)]}
    write_release(tmp_path, {"en-fr": pairs}, sources={"made-up": SourceCounts([], counts)})
    card = (filter_licenses(tmp_path, output=tmp_path).folder / "README.md").read_text()
    assert "| en-fr | train | 1 | en 4; fr 4 |" in card and "| made-up | pairs | 2 | 1 |" in card
    assert "| made-up | documents |" not in card
