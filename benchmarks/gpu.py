"""Every GPU check and benchmark: python benchmarks/gpu.py RELEASE

With `--device cpu --experiment biomed+tiny --updates 20`, it rehearses without a GPU.
"""

import subprocess
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import torch
from torch import Tensor

import cotext
from benchmarks import train, translate
from cotext.baselines.batches import Batch, Packer, Update, padded
from cotext.baselines.data import Selection, open_data
from cotext.baselines.devices import Team, find_device
from cotext.baselines.experiment import Architecture, Search, Training
from cotext.baselines.learner import Learner
from cotext.baselines.marian import as_marian
from cotext.baselines.runs import Run
from cotext.baselines.transformer import Transformer

SIZE, VOCABULARY = Architecture(2, 2, 128, 256, 2), 1024
STILL = 1e-12  # a learning rate at which all updates meet the same weights


def require(holds: object, finding: str) -> str:
    if not holds:
        raise AssertionError(finding)
    return finding


def random_updates() -> list[Update]:
    """Of two shapes in turn, ending with one that is not full."""
    random = np.random.default_rng(0)
    lengths = random.integers(1, 110, (120, 2))
    pairs = [
        (random.integers(VOCABULARY, size=s), random.integers(VOCABULARY, size=t))
        for s, t in lengths
    ]
    updates = list(Packer(1024, 56, 64)(pairs))
    return [updates[0], updates[-2], updates[1], updates[-1]]


def gradient(learner: Learner, update: Update, number: int) -> Tensor:
    learner.learn(update, number)
    return torch.cat(
        [w.grad.flatten() for w in learner.model.parameters() if w.grad is not None]
    ).cpu()


def error(found: Tensor, right: Tensor) -> float:
    return float((found - right).norm() / right.norm())


def check_gradients(device: torch.device, precision: str, compiles: bool | None) -> str:
    model = Transformer(SIZE, VOCABULARY)
    exact = Training(learning_rate=STILL, precision="fp32")
    reference = Learner(deepcopy(model), exact, 1, Team())
    settings = Training(
        learning_rate=STILL, batch_tokens=512, precision=precision, compile=compiles
    )
    learner = Learner(model.to(device), settings, 1, Team())
    errors = [error(gradient(learner, u, 1), gradient(reference, u, 1)) for u in random_updates()]
    limit = 1e-3 if precision == "fp32" else 5e-2
    return require(all(e < limit for e in errors), f"off the CPU's fp32 by {max(errors):.1e}")


def check_dropout_and_waiting(device: torch.device) -> str:
    settings = Training(learning_rate=STILL, batch_tokens=512, clip_norm=1.0)
    learner = Learner(Transformer(SIZE, VOCABULARY, 0.3).to(device), settings, 1, Team())
    update = random_updates()[0]
    first, other, again = (gradient(learner, update, number) for number in (1, 2, 1))
    if device.type == "cuda":
        torch.cuda.set_sync_debug_mode("error")
        try:
            learner.learn(update, 3)
        finally:
            torch.cuda.set_sync_debug_mode("default")
    same, different = error(again, first), error(other, first)
    return require(same < 0.01 and different > 0.1, f"repeat {same:.1e}, next {different:.1e}")


@torch.no_grad()
def check_marian(device: torch.device) -> str:
    model = Transformer(SIZE, VOCABULARY).eval()
    marian = as_marian(model, SIZE).to(device)
    pairs = [pair for row in random_updates()[0].rows for pair in row]
    source, target = batch = Batch(*map(padded, zip(*pairs, strict=True))).to(device)
    theirs = marian(source.ids, source.examples, labels=target.ids).logits[..., :-1]
    model.to(device)
    off = error(*(logits[target.examples > 0] for logits in (model.output(model(batch)), theirs)))
    return require(off < 1e-4, f"logits differ by {off:.1e}")


def overrides(updates: int) -> dict[str, object]:
    training = {"updates": updates, "warmup": 800, "learning_rate": 7e-4, "log_every": 10}
    validation = {"validation.every": 100_000, "validation.rows": 200}
    return {f"training.{key}": value for key, value in training.items()} | validation


def trained(options: Namespace, folder: Path, updates: int) -> Run:
    arguments = {"data": options.release, "output": folder / "run", "device": options.device}
    run: Run = cotext.train(options.experiment, overrides=overrides(updates), **arguments)
    return run


def check_training_resumes(options: Namespace, folder: Path) -> str:
    trained(options, folder, options.updates // 2)
    log = trained(options, folder, options.updates).log()
    losses = [entry["loss"] for entry in log if entry["stage"] == "train"]
    finding = f"loss {losses[0]:.2f} to {losses[-1]:.2f}, validation BLEU {log[-1]['bleu']:.1f}"
    return require(losses[-1] < losses[0], finding)


def check_search(options: Namespace, folder: Path) -> str:
    run, release = cotext.open_run(folder / "run"), open_data(options.release)
    rows = list(islice(Selection(release, release.default_config, "train").rows(), 24))
    translators = [
        run.translator("cpu"),
        *(run.translator(options.device, "fp32", n) for n in (1, None)),
    ]
    same = []
    for search in (Search(), Search(sample=True, top_k=10)):
        texts = (
            [result.text for result in each.translate_rows(rows, search)] for each in translators
        )
        same += [len(set(versions)) == 1 for versions in zip(*texts, strict=True)]
    # Sums in another order may tip one close choice.
    return require(
        sum(same) >= len(same) - 1, f"{sum(same)} of {len(same)} as alone and on the CPU"
    )


def check_pretrained(options: Namespace, folder: Path) -> str:
    start = cotext.export_marian(folder / "run", output=folder / "marian")
    settings = overrides(4) | {"model.pretrained": str(start), "model.prompt": ""}
    settings |= {"validation.rows": 16, "validation.beam": 2, "vocabulary.sentences": 2000}
    arguments = {"data": options.release, "output": folder / "tuned", "device": options.device}
    first, *_, last = cotext.train("biomed+t5-small", overrides=settings, **arguments).log()
    finding = f"validation loss {first['loss']:.2f} to {last['loss']:.2f}"
    return require(last["loss"] < 1.1 * first["loss"], finding)


def check_two_gpus(options: Namespace, folder: Path) -> str:
    if torch.cuda.device_count() < 2:
        return "not run: it needs two GPUs"
    losses = []
    for count in (1, 2):
        launch = ["torch.distributed.run", f"--nproc-per-node={count}", "--master-addr=127.0.0.1"]
        output = folder / f"team-{count}"
        job = ["biomed+tiny", "--data", options.release, "-o", str(output)]
        job += ["--set=training.batch_tokens=512", "--set=training.updates=25"]
        subprocess.run([sys.executable, "-m", *launch, "-m", "cotext", "train", *job], check=True)
        losses.append(cotext.open_run(output).log()[0]["loss"])
    return require(abs(losses[0] - losses[1]) < 0.02, f"losses {losses[0]:.3f} and {losses[1]:.3f}")


def main() -> None:
    parser = train.common_options(__doc__)
    parser.set_defaults(device="cuda")
    parser.add_argument("--experiment", default="biomed")
    parser.add_argument("--updates", type=int, default=1500, help="of the model to translate with")
    parser.add_argument("--only", nargs="+", metavar="WORD", help="steps whose names have one")
    options = parser.parse_args()
    try:
        device = find_device(options.device)
    except cotext.CotextError as failure:
        sys.exit(str(failure))
    common = [options.release, "--device", options.device, "--peer-python", options.peer_python]
    decoding = ["--precision", "bf16", "--lines", "1352", "--batch-sizes", "128", "512"]

    outcomes = []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        steps: dict[str, Callable[[], str | None]] = {
            "gradients, fp32": partial(check_gradients, device, "fp32", False),
            "gradients, bf16": partial(check_gradients, device, "bf16", False),
            "gradients, bf16 with the default compiling": partial(
                check_gradients, device, "bf16", None
            ),
            "dropout, and no waiting in an update": partial(check_dropout_and_waiting, device),
            "Marian": partial(check_marian, device),
            "run: training resumes": partial(check_training_resumes, options, folder),
            "run: search": partial(check_search, options, folder),
            "run: pretrained start": partial(check_pretrained, options, folder),
            "two GPUs": partial(check_two_gpus, options, folder),
            "run: decoding speed": partial(
                translate.main, [*common, str(folder / "run"), *decoding]
            ),
            "training speed": partial(train.main, [*common, "--experiment", options.experiment]),
        }
        for name, step in steps.items():
            if options.only and not any(word in name for word in options.only):
                continue
            torch.manual_seed(0)
            started = perf_counter()
            try:
                outcome = step() or "printed above"
            except Exception as failure:  # one failure must not cost the other findings
                traceback.print_exc()
                outcome = f"FAILED: {str(failure).partition(chr(10))[0][:100]}"
            outcomes.append(f"| {name} | {perf_counter() - started:.0f} | {outcome} |")
            print(outcomes[-1], file=sys.stderr)
    print(f"\n{train.hardware(device)}\n\n| step | seconds | finding |\n|---|---|---|")
    print(*outcomes, sep="\n")
    sys.exit(any("FAILED" in outcome for outcome in outcomes))


if __name__ == "__main__":
    main()
