"""Makes the kit for a GPU machine without a network: make kit DATA=FOLDER KIT=FOLDER"""

import argparse
import hashlib
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_BZIP2, ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from xopen import xopen

import cotext
from benchmarks.gpu import wheels
from cotext.cards.pages import commit_with_pages
from cotext.release.derive import deriving

MOST_BYTES = 55_000_000
_PROJECT = Path(__file__).parents[2]
_SUMS = "SHA256SUMS"
_CONTENTS = {".gitignore", _SUMS, "run", "benchmarks", "data", "wheels"}
_ABSTRACTS = ("biomed/WMT-Biomed-Test", "biomed/general")
_DIALOGUE = ("subtitles/doc_enru", "subtitles/sent_enru", "subtitles/consistency_testsets")
_BENCHMARKS = ("benchmarks/baselines", "benchmarks/gpu")
# eole declares servers, spaCy and CTranslate2 too, which do not fit and which it trains without.
_EOLE, _EOLE_IMPORTS = "eole==0.6.4", ("configargparse", "pydantic", "pyonmttok")
# The whole build, since some files need libraries that others do not, and then a tiny training.
_TRACED = """
import sys
from pathlib import Path
import cotext.baselines.models.t5, cotext.commands.marian
from benchmarks.gpu.steps import Workspace, medium
data, scratch = map(Path, sys.argv[1:])
Workspace(data, scratch / "whole", rehearses=False).dialogue()
medium(Workspace(data, scratch / "tiny", rehearses=True), "concat", scratch)
"""


def pack_data(data: Path, folder: Path, scratch: Path) -> None:
    """The abstracts go as a release, since the libraries that build one would not fit."""
    folder.mkdir()
    print("building the abstracts", file=sys.stderr)
    whole = cotext.build("biomed", [data / name for name in _ABSTRACTS], output=scratch / "biomed")
    with deriving(whole.folder, folder / "abstracts") as child:
        for config in set(whole.manifest.configs) - {"en-fr"}:
            child.remove(config)
        commit_with_pages(child.writer, child.finish("remove"))
    with ZipFile(folder / "dialogue.zip", "w", ZIP_BZIP2) as archive:
        for file in sorted(file for name in _DIALOGUE for file in (data / name).iterdir()):
            with xopen(file, "rb") as stream:  # bzip2 takes a third less room than their gzip
                name = f"{file.parent.name}/{file.name.removesuffix('.gz')}"
                archive.writestr(name, stream.read())


def pack_wheels(data: Path, folder: Path, scratch: Path) -> None:
    wheels.pip("wheel", "--wheel-dir", folder, _PROJECT)
    [own] = folder.iterdir()
    print("tracing what the steps import", file=sys.stderr)
    imported = wheels.imported_by(["-c", _TRACED, data, scratch])
    declared = wheels.requirements_of(own)
    wheels.download((r for r in declared if canonicalize_name(r.name) in imported), folder)
    wheels.download([Requirement(_EOLE)], folder, with_requirements=False)
    wheels.download(map(Requirement, _EOLE_IMPORTS), folder)


def pack_code(kit: Path) -> None:
    for folder in _BENCHMARKS:
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(_PROJECT / folder, kit / folder, ignore=compiled)
    (kit / "benchmarks" / "gpu" / "run.py").rename(kit / "run")
    (kit / "run").chmod(0o755)
    (kit / ".gitignore").write_text("*\n")  # wherever it lies, for it holds others' text


def require_replaceable(kit: Path) -> None:
    if kit.exists():
        names = {file.name for file in kit.iterdir()} if kit.is_dir() else {kit.name}
        if names and names != _CONTENTS:
            sys.exit(f"{kit}: is neither an empty folder, nor a kit with nothing added")


def seal(kit: Path) -> int:
    """Lists the contents, as `sha256sum --check` reads them, and returns their size."""
    files = sorted(file for file in kit.rglob("*") if file.is_file())
    sums = (f"{hashlib.sha256(f.read_bytes()).hexdigest()}  {f.relative_to(kit)}\n" for f in files)
    (kit / _SUMS).write_text("".join(sums))
    sizes = {file: file.stat().st_size for file in (*files, kit / _SUMS)}
    if (size := sum(sizes.values())) > MOST_BYTES:
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:5]
        listed = ", ".join(f"{file.name} {sizes[file] / 1e6:.1f}" for file in largest)
        sys.exit(f"the kit would be {size / 1e6:.1f} MB, over {MOST_BYTES / 1e6:.0f}: {listed}")
    return size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"that holds {', '.join(_ABSTRACTS + _DIALOGUE)}")
    parser.add_argument("kit", type=Path)
    options = parser.parse_args()
    for name in (*_ABSTRACTS, *_DIALOGUE):
        if not (options.data / name).is_dir():
            sys.exit(f"{options.data}: has no folder {name}")
    require_replaceable(options.kit)
    with TemporaryDirectory() as scratch:
        (kit := Path(scratch, "kit")).mkdir()
        pack_data(options.data, kit / "data", Path(scratch))
        pack_wheels(kit / "data", kit / "wheels", Path(scratch))
        pack_code(kit)
        size = seal(kit)
        require_replaceable(options.kit)
        shutil.rmtree(options.kit, ignore_errors=True)
        shutil.copytree(kit, options.kit)
    print(f"{options.kit}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
