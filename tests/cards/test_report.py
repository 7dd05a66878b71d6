import os
import shutil
import subprocess

import lxml.html
import pytest

from cotext.release import shards
from cotext.release.manifest import SourceCounts, Tally
from tests.small_releases import line, pair, write_release

MARKUP = "</td><script>document.title = 'ran'</script><img src=x> \"&amp;' {{ 6 * 7 }}"


def report_of(folder, configs, **options):
    write_release(folder, configs, **options)
    return lxml.html.fromstring((folder / "report.html").read_text("utf-8"))


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]


def with_markup(folder):
    labels = {"heading": {"en": MARKUP, "fr": None}, "section_origin": "unmapped"}
    row = pair(MARKUP, 0, MARKUP, license=MARKUP, bead=MARKUP, **labels)
    options = {"description": MARKUP, "skipped_files": {MARKUP: MARKUP}}
    return report_of(folder, {"en-fr": {"train": [row]}}, **options)


def test_charts_show_the_counts(tmp_path):
    odd = {"section": "ABS", "section_origin": "unmapped", "heading": {"en": "Aside", "fr": None}}
    rows = [
        pair("a", 0, "x" * 7, score=0.52, section="H1"),
        pair("a", 1, "x" * 12, score=1.0, bead="2-1"),
        pair("a", 2, "é" * 14, score=0.97, **odd),
        pair("b", 0, "x" * 99, **odd),
    ]
    sources = {"made-up": SourceCounts([], {"pairs": Tally(1504, 4, {"low score": 1500})})}
    page = report_of(tmp_path, {"en-fr": {"train": rows[:3], "test": rows[3:]}}, sources=sources)

    def bars(chart):
        return page.xpath(f"//*[@id='en-fr-{chart}']//span[i]/@title")

    sections = page.xpath("//*[@id='en-fr-sections']//i/@title")
    assert sections == ["H1 title: 1", "RES results: 1", "ABS no known heading: 2"]
    assert texts(page, "//*[@id='en-fr-beads']//td[text()]") == ["1-1", "75.0%", "2-1", "25.0%"]
    assert bars("scores") == ["0.50 to 0.55: 1", "0.95 to 1.00: 2"]
    assert bars("lengths-en") == ["5 to 9: 1", "10 to 14: 2", "95 or more: 1"]
    assert texts(page, "//*[@id='en-fr-unmapped']//span") == ["Aside 2"]
    assert texts(page, "//tr[@class='ruled']/td")[1:] == [
        "pairs",
        "1,504",
        "4",
        "",
        "low score 1,500",
    ]


def test_the_least_sure_come_first_wherever_row_groups_end(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "ROWS_IN_A_GROUP", 7)
    monkeypatch.setattr(shards, "GROUPS_IN_A_SHARD", 3)
    lowest = {f"d{n}": 0.5 + (n * 7 % 30) / 100 for n in range(30)}
    rows = [
        pair(document, position, score=score + abs(position - 1) / 1000)
        for document, score in lowest.items()
        for position in (0, 1, 4)
    ]
    page = report_of(tmp_path, {"en-fr": {"train": [pair("given", 0), *rows]}})
    expected = sorted(lowest, key=lowest.get)[:12]
    assert texts(page, "/html/body/details/summary/b") == [*expected, "given"]
    for document, shown in zip(expected, page.xpath("//details"), strict=False):
        first, second, third = (f"Sentence {n} of {document}." for n in (0, 1, 4))
        cells = texts(shown, ".//td[@lang='en' or @colspan]")
        assert cells == [first, second, "2 dropped", third]
        assert texts(shown, ".//tr[@class='RES focus']/td[@lang='en']") == [second]


def test_context_coverage_and_a_completed_window(tmp_path):
    first, other = line("f", 0), line("g", 0)
    second = line("f", 1, context=[first])
    completed = line("f", 0, context=[other] * 3, origin="random", slot=1)
    configs = {
        "en-ru": {"train": [first, second, other], "test": [line("held", 0)]},
        "en-ru-random": {"train": [completed, second, other]},
    }
    page = report_of(tmp_path, configs)
    built, random = page.xpath("//*[@id='coverage']//tr[td]")
    assert built.xpath(".//i/@title") == ["1 pair: 1", "no pairs: 2", "real: 1"]
    assert texts(random, "td[contains(@class, 'number')]") == ["66.7%", "25.0%"]
    window = page.xpath("//details[summary/b='en-ru-random']//tr/@class")
    assert window == ["random", "own", "random", "random"]


def test_size_does_not_grow_with_the_corpus(tmp_path):
    rows = [pair(f"d{n // 500}", n, f"{n} " + "long " * 999, score=0.9) for n in range(12_000)]
    page = report_of(tmp_path, {"en-fr": {"train": rows}})
    assert len(page.xpath("/html/body/details")) == 12
    assert 1 < len(page.xpath("//*[@id='en-fr-sample']/details")) <= 8
    assert (tmp_path / "report.html").stat().st_size < 700_000


def test_corpus_text_stays_text_and_nothing_is_fetched(tmp_path):
    page = with_markup(tmp_path)
    assert not page.xpath(
        "//script | //link | //*[@src] | //*[@href][not(starts-with(@href, '#'))]"
    )
    assert "url(" not in page.findtext(".//style") and "@import" not in page.findtext(".//style")
    assert texts(page, "//td[@lang='en']") == [MARKUP] * 4


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_reads_it_as_text_too(tmp_path):
    with_markup(tmp_path / "release")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "dump-dom"]
    flags += ["disable-background-networking", "disable-component-update"]
    flags += [f"user-data-dir={tmp_path / 'profile'}"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    address = (tmp_path / "release" / "report.html").as_uri()
    dom = subprocess.check_output(["chromium", *(f"--{flag}" for flag in flags), address])
    page = lxml.html.fromstring(dom.decode())
    assert page.findtext(".//title") == "small: cotext report"
    assert texts(page, "//td[@lang='en']") == [MARKUP] * 4


def test_an_article_with_a_body_is_shown_whole(tmp_path):
    path = [{"en": "Methods", "fr": "Méthodes"}, {"en": "Mice", "fr": None}]
    body = [pair("b", n, division="body", heading_path=path, paragraph=n // 9) for n in range(60)]
    page = report_of(tmp_path, {"en-fr": {"train": [pair("a", 0, division="title"), *body]}})
    shown = texts(page, "//*[@id='en-fr-article']//td[@lang='en']")
    assert shown == ["Methods › Mice", *(row["translation"]["en"] for row in body)]
