import sys

from cotext.progress import progress_bar


def test_a_log_gets_one_line_for_a_slow_stage_and_none_for_a_quick_one(capsys):
    assert sum(progress_bar(range(5), desc="align", unit=" rows", delay=0, mininterval=0)) == 10
    assert sum(progress_bar(range(5), desc="quick", delay=60)) == 10
    assert capsys.readouterr().err == "align: 5 rows in 00:00\n"


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(progress_bar(range(5), desc="align", delay=0))
    assert "\ralign: 100%|" in capsys.readouterr().err
