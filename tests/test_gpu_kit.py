"""The kit's own guards. Its steps are tested by rehearsing them, as docs/gpu.md describes."""

from argparse import Namespace
from zipfile import ZipFile

import pytest

from benchmarks.gpu import kit, run, wheels


def test_a_kit_over_its_size_is_refused_with_its_largest_files(tmp_path, monkeypatch):
    (tmp_path / "large.whl").write_bytes(bytes(2000))
    assert 2000 < kit.seal(tmp_path) < 2100
    monkeypatch.setattr(kit, "MOST_BYTES", 2000)
    with pytest.raises(SystemExit, match=r"large\.whl"):
        kit.seal(tmp_path)


def test_only_a_kit_is_replaced(tmp_path):
    kit.pack_code(tmp_path)
    kit.seal(tmp_path)
    for name in ("data", "wheels"):
        (tmp_path / name).mkdir()
    kit.require_replaceable(tmp_path)
    (tmp_path / "results").mkdir()
    with pytest.raises(SystemExit, match="nor a kit with nothing added"):
        kit.require_replaceable(tmp_path)


def test_requirements_are_those_of_the_gpu_machine(tmp_path):
    needs = ["a; python_version == '3.12'", "b; sys_platform == 'win32'", "c; extra == 'dev'"]
    with ZipFile(wheel := tmp_path / "x-1-py3-none-any.whl", "w") as archive:
        archive.writestr("x-1.dist-info/METADATA", "".join(f"Requires-Dist: {n}\n" for n in needs))
    assert [each.name for each in wheels.requirements_of(wheel)] == ["a"]


def test_a_step_that_overruns_is_stopped_and_keeps_its_findings(tmp_path, monkeypatch):
    (package := tmp_path / "benchmarks" / "gpu").mkdir(parents=True)
    for folder in (package.parent, package):
        (folder / "__init__.py").touch()
    (package / "steps.py").write_text("import time\nprint('first finding')\ntime.sleep(60)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    options = Namespace(output=tmp_path, settings=[], rehearse=False, seconds=2)
    assert not run.run_step("checks", options, tmp_path)
    assert "first finding\n\nchecks: STOPPED at its limit" in (tmp_path / "checks.md").read_text()
