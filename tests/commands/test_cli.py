import io
import sys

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
