"""One step of the kit. Findings go to standard output as they come, and `run` keeps them."""

import argparse
import shutil
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import cotext
from benchmarks.baselines import train, translate
from benchmarks.gpu.checks import run_checks
from benchmarks.gpu.workspace import Workspace
from cotext.baselines.devices import find_device
from cotext.baselines.experiment import parse_overrides
from cotext.baselines.runs import LOG
from cotext.baselines.training.allocator import reuse_freed_memory
from cotext.files import replacing

_TABLES = ["subtitles-2", "subtitles-3", "subtitles-figure-1"]


def training_speed(space: Workspace, compiled: bool) -> None:
    """cotext is in both steps, so that each has its ratios from one machine at one time."""
    peers = [f"{name}{'-compiled' * compiled}" for name in train.PEERS]
    settings = [*space.settings, *["training.compile=true"] * (compiled and space.rehearses)]
    options = ["--device", space.device, *(f"--set={setting}" for setting in settings)]
    train.main([str(space.abstracts), *options, "--peer-seconds=240", "--peers", *peers])


def decoding_speed(space: Workspace) -> None:
    run = space.train("biomed", "base", {})
    sizes = (
        ["16", "--batch-sizes", "8"] if space.rehearses else ["1352", "--batch-sizes", "128", "512"]
    )
    precision = "fp32" if space.rehearses else "bf16"
    options = ["--device", space.device, "--precision", precision, "--peers", "generate"]
    translate.main([str(space.abstracts), str(run.folder), *options, "--lines", *sizes])


def medium(space: Workspace, system: str, output: Path) -> None:
    """The tables also have the systems that earlier steps finished on this machine."""
    tables, work = space.runs / "tables", space.runs / "work"
    finished = [file.stem for file in tables.glob("*.jsonl")]
    bleu, challenge_sets, _ = cotext.reproduce(
        _TABLES,
        data=space.dialogue(),
        output=tables,
        work=work,
        scale="medium",
        systems=sorted({*finished, system}),
        overrides=parse_overrides(space.settings),
        device=space.device,
    )
    run = cotext.open_run(work / "subtitles-medium" / "runs" / f"{system}.en-ru")
    shutil.copyfile(run.folder / LOG, tables / f"{system}.jsonl")
    with (
        replacing(output / "medium.zip") as unfinished,
        ZipFile(unfinished, "w", ZIP_DEFLATED) as archive,
    ):
        for file in sorted(tables.glob("[!.]*")):
            archive.write(file, file.name)

    progress = run.progress()
    assert progress, "a finished run has a checkpoint"
    print(f"{progress.update:,} updates of {progress.tokens:,} target tokens in all,", end=" ")
    print(
        f"in {progress.seconds:.0f} s with compiling and validation\n\n| set | score |\n|---|---|"
    )
    for report in (bleu, challenge_sets):
        for column in report.grids[0].columns:
            cell = report.grids[0].cell(system, column)
            if cell.ours is None:
                sys.exit(f"{system} has no score on {column}: {cell.missing}")
            print(f"| {report.label(column)} | {cell.ours:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step")
    for folder in ("data", "scratch", "output"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--rehearse", action="store_true")
    parser.add_argument("--set", dest="settings", action="append", default=[])
    options = parser.parse_args()
    space = Workspace(options.data, options.scratch, options.rehearse, tuple(options.settings))
    reuse_freed_memory()
    print(f"cotext from {Path(cotext.__file__).parent}", file=sys.stderr)
    device = find_device(space.device)
    match options.step:
        case "training-speed" | "training-speed-compiled":
            training_speed(space, compiled=options.step.endswith("compiled"))
        case "checks":
            print(f"{train.hardware(device)}\n")
            sys.exit(not run_checks(space, device))
        case "decoding-speed":
            decoding_speed(space)
        case step:
            print(f"{train.hardware(device)}\n")
            medium(space, step.removeprefix("medium-"), options.output)


if __name__ == "__main__":
    main()
