#!/usr/bin/env python3
"""Runs cotext's checks and benchmarks on a GPU machine that has no network.

Each step has its own process, needs no other step, and is stopped within ten minutes.
"""

# This file is the kit's `run`. Nothing is installed when it starts, so it imports nothing.

import argparse
import hashlib
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

KIT = Path(__file__).resolve().parent
SYSTEMS = ("partial-copy", "concat", "random", "baseline", "retrieved")
# In order of need, each with the file that it adds its findings to.
STEPS = {
    "training-speed": "training-speed.md",
    "training-speed-compiled": "training-speed.md",
    "checks": "checks.md",
    "decoding-speed": "decoding-speed.md",
    **{f"medium-{system}": "medium.md" for system in SYSTEMS},
}


def install(site: Path) -> None:
    if not (done := site / ".installed").exists():
        options = ["--quiet", "--no-index", "--no-deps", "--no-compile", "--upgrade", "--target"]
        wheels = sorted((KIT / "wheels").glob("*.whl"))
        pip = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", *options, site, *wheels], check=True)
        done.touch()


def environment(scratch: Path) -> dict[str, str]:
    # The caller's path comes first, so that a checkout can stand in for the kit's copy of cotext.
    paths = [os.environ.get("PYTHONPATH"), str(scratch / "site"), str(KIT)]
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "COTEXT_CACHE": str(scratch / "cache"),
        "HF_HUB_OFFLINE": "1",
    }


def run_step(step: str, options: argparse.Namespace, scratch: Path) -> bool:
    command = [sys.executable, "-P", "-m", "benchmarks.gpu.steps", step, KIT / "data", scratch]
    command += [options.output, *(f"--set={setting}" for setting in options.settings)]
    command += ["--rehearse"] * options.rehearse
    file, started = options.output / STEPS[step], time.monotonic()
    with file.open("ab", 0) as findings, (options.output / "run.log").open("ab", 0) as log:
        begins = findings.tell()
        heading = f"## {step}{' (a rehearsal: the figures mean nothing)' * options.rehearse}\n\n"
        for stream in (findings, log):
            stream.write(heading.encode())
        process = subprocess.Popen(
            command,
            stdout=findings,
            stderr=subprocess.PIPE,
            env=environment(scratch),
            process_group=0,
        )

        def stop() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # with its peers and compilers

        timer = threading.Timer(options.seconds, stop)
        timer.start()
        try:
            while chunk := process.stderr.read1():
                log.write(chunk)
                sys.stderr.buffer.write(chunk)
                sys.stderr.flush()
            status = process.wait()
        finally:
            timer.cancel()
            stop()
        seconds = time.monotonic() - started
        failure = "STOPPED at its limit" if seconds >= options.seconds else "FAILED (see run.log)"
        outcome = failure if status else "passed"
        findings.write(f"\n{step}: {outcome} after {seconds:.0f} s\n\n".encode())
    print(file.read_bytes()[begins:].decode(errors="replace"), flush=True)
    return not status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"steps: {' '.join(STEPS)}")
    parser.add_argument("steps", nargs="*", metavar="STEP", help="by default all, in order")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder for results")
    parser.add_argument("--rehearse", action="store_true", help="on the CPU, at a tiny size")
    parser.add_argument("--seconds", type=int, default=570, help="the limit of a step")
    parser.add_argument(
        "--set",
        dest="settings",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="for the runs that are trained, such as training.updates=4000",
    )
    options = parser.parse_args()
    if unknown := [step for step in options.steps if step not in STEPS]:
        parser.error(f"there is no step {unknown[0]}, only {', '.join(STEPS)}")
    options.output.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the step is stopped too

    with ExitStack() as stack:
        if options.rehearse:
            scratch = Path(stack.enter_context(TemporaryDirectory()))
        else:  # kept, so that a later step on this machine finds the data built
            contents = hashlib.sha256((KIT / "SHA256SUMS").read_bytes()).hexdigest()
            scratch = Path.home() / ".cache" / "cotext-kit" / contents[:12]
        install(scratch / "site")
        failed = [step for step in options.steps or STEPS if not run_step(step, options, scratch)]
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
