"""Which libraries the kit's steps import, and their wheels for the GPU machine."""

import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_MARKERS = {
    "python_version": "3.12",
    "python_full_version": "3.12.3",
    "sys_platform": "linux",
    "platform_system": "Linux",
    "platform_machine": "x86_64",
    "os_name": "posix",
    "extra": "",
}
# pip takes a platform's number as exact, so every version of glibc up to the machine's is named.
_PLATFORMS = ["manylinux1", "manylinux2014", *(f"manylinux_2_{n}" for n in range(17, 40))]


def on_the_machine() -> set[str]:
    lines = Path(__file__).with_name("machine.txt").read_text().splitlines()
    return {canonicalize_name(Requirement(line).name) for line in lines if line[0] != "#"}


def imported_by(arguments: Sequence[str | Path]) -> set[str]:
    """The distributions that Python imports when given these, in any process that it starts."""
    with TemporaryDirectory() as cache:  # work that is cached would import nothing
        environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "COTEXT_CACHE": cache}
        command = [sys.executable, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(re.sub(r"import time:.*\n", "", done.stderr))
    modules = set(re.findall(r"import time:.*\| +(\w+)", done.stderr))
    owners = metadata.packages_distributions()
    return {canonicalize_name(name) for module in modules for name in owners.get(module, ())}


def requirements_of(wheel: Path) -> list[Requirement]:
    """As they apply on the machine, without extras."""
    [info] = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith(".dist-info"))
    listed = map(Requirement, metadata.PathDistribution(info).requires or ())
    return [each for each in listed if not each.marker or each.marker.evaluate(_MARKERS)]


def download(wanted: Iterable[Requirement], folder: Path, with_requirements: bool = True) -> None:
    """Those that the machine lacks, in the versions installed here if these will do."""
    for requirement in wanted:
        name = canonicalize_name(requirement.name)
        if name in on_the_machine() or name in _wheels(folder):
            continue
        here = [each.version for each in metadata.distributions(name=name)]
        fits = here and here[0] in requirement.specifier
        target = ["--python-version=3.12", "--implementation=cp", "--only-binary=:all:"]
        target += [f"--platform={platform}_x86_64" for platform in _PLATFORMS]
        chosen = f"{name}=={here[0]}" if fits else f"{name}{requirement.specifier}"
        pip("download", *target, "--dest", folder, chosen)
        if with_requirements:
            download(requirements_of(_wheels(folder)[name]), folder)


def pip(command: str, *arguments: str | Path) -> None:
    options = [command, "--quiet", "--quiet", "--no-deps"]
    subprocess.run([sys.executable, "-m", "pip", *options, *arguments], check=True)


def _wheels(folder: Path) -> dict[str, Path]:
    return {canonicalize_name(file.name.split("-")[0]): file for file in folder.glob("*.whl")}
