"""Training speed beside eole and transformers: python -m benchmarks.baselines.train RELEASE"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np
import torch

import cotext
from cotext.baselines.data import open_releases, select
from cotext.baselines.devices import ProcessGroup, find_device, find_dtype
from cotext.baselines.experiment import parse_overrides
from cotext.baselines.inputs.batches import by_length
from cotext.baselines.inputs.mixture import Mixture, Position
from cotext.baselines.inputs.tokenised import TokenisedCorpus
from cotext.baselines.models.marian import as_marian
from cotext.baselines.models.transformer import Transformer
from cotext.baselines.runs import Run
from cotext.baselines.training.allocator import reuse_freed_memory
from cotext.baselines.training.preparation import training_corpora
from cotext.baselines.training.train_step import Trainer

# Tokens in an update, updates to warm up with, and updates to time.
SIZES = {"cpu": (4096, 1, 5), "cuda": (16_384, 20, 200)}

PEERS = ("eole", "transformers")

Result = dict[str, Any]


def common_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("release", help="of abstracts in English and French")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--peer-python", default=sys.executable, help="that has the peers")
    parser.add_argument(
        "--clock",
        choices=["perf_counter", "process_time"],
        default="perf_counter",
        help="process_time suits one thread of a busy CPU",
    )
    return parser


def run_peer(
    python: str,
    script: str,
    name: str,
    job: dict[str, Any],
    folder: Path,
    seconds: float | None = None,
) -> Result:
    """Empty, with the reason on stderr, if the peer is absent, fails or takes over `seconds`."""
    (folder / "job.json").write_text(json.dumps(job))
    command = [python, "-P", str(Path(__file__).with_name(script)), name, str(folder)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=seconds)
    except subprocess.TimeoutExpired:
        print(f"{name} was not measured: it took over {seconds:.0f} s", file=sys.stderr)
        return {}
    if done.returncode:
        print(
            f"{name} was not measured:", *done.stderr.splitlines()[-20:], sep="\n", file=sys.stderr
        )
        return {}
    return dict(json.loads((folder / "result.json").read_text()))


def hardware(device: torch.device) -> str:
    is_gpu = device.type == "cuda"
    name = torch.cuda.get_device_name(device) if is_gpu else f"{torch.get_num_threads()} threads"
    return f"{name}, PyTorch {torch.__version__}"


def time_cotext(
    run: Run, corpus: TokenisedCorpus, device: torch.device, warm: int, timed: int, clock: str
) -> Result:
    """Packing and copying the batches are timed too. Compiling is not."""
    experiment, settings = run.experiment, run.experiment.training
    model = run.model(run.vocabulary()).to(device)
    trainer = Trainer(model, settings, experiment.seed, ProcessGroup())
    mixture = Mixture([corpus], [None], settings.update_tokens, model.packs, experiment.seed)
    if device.type == "cuda" or settings.compile:
        ahead = islice(mixture.updates(Position(), ProcessGroup()), warm + timed)
        for update in {p.shape: u for u, _ in ahead for p in u.packs.values()}.values():
            trainer.train_step(update, 1)
    now, tokens, started = getattr(time, clock), 0, 0.0
    for number, (update, _) in enumerate(
        islice(mixture.updates(Position(), ProcessGroup()), warm + timed), 1
    ):
        result = trainer.train_step(update, number)
        tokens += update.tokens
        if number in (warm, warm + timed) and not result.isfinite().all():  # waits for the device
            sys.exit("the loss is not finite")
        if number == warm:
            tokens, started = 0, now()
    return {"tokens": tokens, "seconds": now() - started}


def peer_job(run: Run, corpus: TokenisedCorpus, real_tokens: float, folder: Path) -> dict[str, Any]:
    """The same model and ids. transformers cannot batch by tokens, so it gets batches made."""
    experiment, vocabulary = run.experiment, run.vocabulary()
    model = run.model(vocabulary)
    assert isinstance(model, Transformer)
    as_marian(model, experiment.model).config.save_pretrained(folder)
    random = np.random.default_rng(experiment.seed)
    pairs = corpus.pairs(random.permutation(len(corpus))[:200_000])
    # The peers count padding and the longer side, so they need a larger budget for as many tokens.
    lengths = [max(map(len, pair)) for pair in pairs]
    budget = round(real_tokens * sum(lengths) / sum(len(target) for _, target in pairs))
    groups = list(by_length(lengths, budget))
    return {
        "model": msgspec.to_builtins(experiment.model),
        "training": msgspec.to_builtins(experiment.training),
        "vocabulary": vocabulary.size,
        "budget": budget,
        "pairs": [[np.asarray(ids).tolist() for ids in pair] for pair in pairs],
        "batches": [groups[index] for index in random.permutation(len(groups))],
    }


def print_row(name: str, result: Result, ours: Result, updates: int) -> None:
    """At once, since the next trainer may outlast the time that is left."""
    speed, our_speed = (each["tokens"] / each["seconds"] for each in (result, ours))
    figures = f"{result['tokens'] / updates:,.0f} | {speed:,.0f} | {our_speed / speed:.2f}"
    print(f"| {name} | {figures} |", flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = common_options(__doc__)
    parser.add_argument("--experiment", default="biomed")
    parser.add_argument("--updates", type=int, help="to time")
    peers = [*PEERS, *(f"{name}-compiled" for name in PEERS)]
    parser.add_argument("--peers", nargs="*", choices=peers, default=PEERS)
    parser.add_argument("--peer-seconds", type=float, help="after which a peer is given up")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args(arguments)
    reuse_freed_memory()  # as `cotext train` does
    device = find_device(options.device)
    update_tokens, warm, timed = SIZES[device.type]
    timed = options.updates or timed
    settings = {"training.update_tokens": update_tokens, **parse_overrides(options.set)}

    with TemporaryDirectory() as scratch:
        folder, releases = Path(scratch), open_releases(options.release)
        run = cotext.train(
            options.experiment,
            data=releases,
            output=folder / "run",
            overrides=settings | {"training.updates": 0},
            device="cpu",
        )
        selection = select(releases, run.experiment.sources[0], run.experiment.examples)
        [corpus] = training_corpora(run.experiment, [selection], run.vocabulary())
        is_bf16 = find_dtype(run.experiment.training.precision, device) == torch.bfloat16
        print(f"{options.experiment}, {'bf16' if is_bf16 else 'fp32'}, {hardware(device)}\n")
        print("| trainer | target tokens an update | target tokens/s | cotext's speed over it |")
        print("|---|---|---|---|")
        ours = time_cotext(run, corpus, device, warm, timed, options.clock)
        print_row("cotext", ours, ours, timed)
        torch.cuda.empty_cache()
        job = peer_job(run, corpus, ours["tokens"] / timed, folder) if options.peers else {}
        job |= {"device": device.type, "bf16": is_bf16, "warm": warm, "timed": timed}
        job |= {"clock": options.clock}
        unmeasured = []
        for name in options.peers:
            peer, _, compiled = name.partition("-")
            work = peer, job | {"compile": bool(compiled)}, folder, options.peer_seconds
            if result := run_peer(options.peer_python, "train_peers.py", *work):
                print_row(name, result, ours, timed)
            else:
                unmeasured.append(name)
    if unmeasured:
        sys.exit(f"not measured: {', '.join(unmeasured)}")


if __name__ == "__main__":
    main()
