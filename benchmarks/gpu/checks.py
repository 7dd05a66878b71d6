"""Checks that the GPU computes what the CPU does. Each gives a finding, or raises."""

import json
import os
import socket
import string
import subprocess
import sys
import traceback
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from itertools import islice
from statistics import median
from time import perf_counter

import numpy as np
import torch
from torch import Tensor

import cotext
from benchmarks.gpu.workspace import Workspace
from cotext.baselines.data import Selection
from cotext.baselines.devices import ProcessGroup
from cotext.baselines.experiment import Architecture, Search, Training
from cotext.baselines.inputs.batches import Batch, Pack, Packer, Update, padded
from cotext.baselines.models.marian import as_marian
from cotext.baselines.models.model import Model
from cotext.baselines.models.transformer import Transformer
from cotext.baselines.runs import Run
from cotext.baselines.training.train_step import Trainer
from cotext.release.reader import open_release

SIZE, VOCABULARY = Architecture(2, 2, 128, 256, 2), 1024
STILL = 1e-12  # a learning rate at which all updates meet the same weights


def require(holds: object, finding: str) -> str:
    if not holds:
        raise AssertionError(finding)
    return finding


def random_packs(vocabulary: int = VOCABULARY) -> list[Pack]:
    """Of two shapes in turn. The last is not full, and has the widths at which cuDNN gives NaN."""
    random = np.random.default_rng(0)
    lengths = [*random.integers(1, 110, (100, 2)), *[(200, 330)] * 6]
    pairs = [
        (random.integers(vocabulary, size=s), random.integers(vocabulary, size=t))
        for s, t in lengths
    ]
    packs = list(Packer(1280, 192, 320)(pairs))
    return [packs[0], packs[-2], packs[1], packs[-1]]


def gradient(trainer: Trainer, pack: Pack, number: int) -> Tensor:
    trainer.train_step(Update({0: pack}, pack.tokens), number)
    return torch.cat(
        [w.grad.flatten() for w in trainer.model.parameters() if w.grad is not None]
    ).cpu()


def error(found: Tensor, right: Tensor) -> float:
    return float((found - right).norm() / right.norm())


def check_gradients(
    model: Model, packs: list[Pack], device: torch.device, precision: str, compiles: bool
) -> str:
    exact = Training(learning_rate=STILL, precision="fp32")
    reference = Trainer(deepcopy(model), exact, 1, ProcessGroup())
    settings = Training(
        learning_rate=STILL, batch_tokens=640, precision=precision, compile=compiles
    )
    trainer = Trainer(deepcopy(model).to(device), settings, 1, ProcessGroup())
    errors = [error(gradient(trainer, pack, 1), gradient(reference, pack, 1)) for pack in packs]
    limit = 1e-3 if trainer.dtype == torch.float32 else 5e-2
    return require(all(e < limit for e in errors), f"off the CPU's fp32 by {np.max(errors):.1e}")


def check_dropout_and_waiting(device: torch.device) -> str:
    settings = Training(learning_rate=STILL, batch_tokens=640, clip_norm=1.0)
    trainer = Trainer(Transformer(SIZE, VOCABULARY, 0.3).to(device), settings, 1, ProcessGroup())
    pack = random_packs()[-1]
    first, other, again = (gradient(trainer, pack, number) for number in (1, 2, 1))
    if device.type == "cuda":
        torch.cuda.set_sync_debug_mode("error")
        try:
            trainer.train_step(Update({0: pack}, pack.tokens), 3)
        finally:
            torch.cuda.set_sync_debug_mode("default")
    same, different = error(again, first), error(other, first)
    return require(same < 0.01 and different > 0.1, f"repeat {same:.1e}, next {different:.1e}")


@torch.no_grad()
def check_marian(device: torch.device) -> str:
    model = Transformer(SIZE, VOCABULARY).eval()
    marian = as_marian(model, SIZE).to(device)
    pairs = [pair for row in random_packs()[-2].rows for pair in row]
    source, target = batch = Batch(*map(padded, zip(*pairs, strict=True))).to(device)
    theirs = marian(source.ids, source.examples, labels=target.ids).logits[..., :-1]
    model.to(device)
    off = error(*(logits[target.examples > 0] for logits in (model.output(model(batch)), theirs)))
    return require(off < 1e-4, f"logits differ by {off:.1e}")


def check_training_resumes(space: Workspace) -> str:
    updates = space.short_run_settings["training.updates"]
    space.train("biomed", "base", {"training.updates": updates // 2})
    log = space.train("biomed", "base", {}).log()
    steps = [entry for entry in log if entry["stage"] == "train"]
    first, last = steps[0]["loss"], steps[-1]["loss"]
    speed = median(entry["tokens_per_second"] for entry in steps)
    finding = f"loss {first:.2f} to {last:.2f}, validation BLEU {log[-1]['bleu']:.1f}"
    return require(last < first, f"{finding}, a median of {speed:,.0f} target tokens/s")


def check_search(space: Workspace, run: Run) -> str:
    rows = list(islice(Selection(open_release(space.abstracts), "en-fr", "train").rows(), 12))
    translators = [
        run.translator("cpu", "fp32"),
        *(run.translator(space.device, "fp32", n) for n in (1, None)),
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


def fine_tuned(space: Workspace, name: str) -> Run:
    """From the published model in the folder of that name."""
    settings = {"model.pretrained": str(space.runs / name), "model.prompt": ""}
    settings |= {"training.updates": 4, "training.warmup": 800, "training.dropout": 0.0}
    settings |= {"validation.rows": 8, "validation.beam": 2, "vocabulary.sentences": 2000}
    settings |= {"training.max_length": 128, "sources.0.split": "validation.medline19"}
    return space.train("biomed+t5-small", f"{name}-tuned", settings)


def check_fine_tuning(run: Run) -> str:
    first, *_, last = run.log()
    finding = f"validation loss {first['loss']:.2f} to {last['loss']:.2f}"
    return require(last["loss"] < 1.1 * first["loss"], finding)


def tuned_marian(space: Workspace) -> Run:
    if not (folder := space.runs / "marian").exists():
        cotext.export_marian(space.train("biomed", "base", {}).folder, output=folder)
    return fine_tuned(space, folder.name)


def tuned_t5(space: Workspace) -> Run:
    """From random weights, since the machine cannot fetch the published ones."""
    from transformers import T5Config, T5ForConditionalGeneration, T5Tokenizer

    if not (folder := space.runs / "t5").exists():
        pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, ".", ","]
        T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0).save_pretrained(folder)
        size = {"d_model": 64, "d_kv": 64, "d_ff": 128, "num_layers": 2, "num_heads": 2}
        config = T5Config(vocab_size=64, decoder_start_token_id=0, **size)
        T5ForConditionalGeneration(config).save_pretrained(folder)
    return fine_tuned(space, folder.name)


def check_t5_gradients(space: Workspace, device: torch.device) -> str:
    run = tuned_t5(space)
    on_gpu = device.type == "cuda"
    return check_gradients(run.model(run.vocabulary()), random_packs(64), device, "auto", on_gpu)


def check_two_processes(space: Workspace) -> str:
    """Each packs one of the update's two streams."""
    if not space.rehearses and torch.cuda.device_count() < 2:
        return "not run: it needs two GPUs"
    settings = {"training.updates": 2, "training.update_tokens": 20_000, "training.dropout": 0.0}
    settings |= {"training.compile": False, "training.log_every": 2, "training.warmup": 800}
    alone = space.train("biomed+tiny", "alone", settings)
    given = [f"--set={k}={json.dumps(v)}" for k, v in (space.short_run_settings | settings).items()]
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = ["--master-addr=127.0.0.1", f"--master-port={free.getsockname()[1]}"]
    launch = ["torch.distributed.run", "--nproc-per-node=2", *address]
    job = ["biomed+tiny", "--data", space.abstracts, "-o", space.runs / "together", *given]
    command = [sys.executable, "-P", "-m", *launch, "-m", "cotext", "train", *job]
    command += ["--device", space.device]
    loopback = {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"}
    subprocess.run(command, check=True, stdout=sys.stderr, env=os.environ | loopback)
    one, two = (run.log()[0] for run in (alone, cotext.open_run(space.runs / "together")))
    agree = one["tokens"] == two["tokens"] and abs(one["loss"] - two["loss"]) < 0.02
    return require(agree, f"losses {one['loss']:.3f} and {two['loss']:.3f}")


def run_checks(space: Workspace, device: torch.device) -> bool:
    torch.manual_seed(0)
    model, packs = Transformer(SIZE, VOCABULARY), random_packs()
    gradients = partial(check_gradients, model, packs, device)
    checks: dict[str, Callable[[], str]] = {
        "gradients, fp32": partial(gradients, "fp32", False),
        "gradients, bf16 where it is native": partial(gradients, "auto", False),
        "gradients, compiled": partial(
            check_gradients, model, packs[-1:] if space.rehearses else packs, device, "auto", True
        ),
        "dropout, and no waiting in an update": partial(check_dropout_and_waiting, device),
        "Marian's logits": partial(check_marian, device),
        "T5: fine-tuning": lambda: check_fine_tuning(tuned_t5(space)),
        "T5: gradients": partial(check_t5_gradients, space, device),
        "T5: search": lambda: check_search(space, tuned_t5(space)),
        "training resumes": partial(check_training_resumes, space),
        "search": lambda: check_search(space, space.train("biomed", "base", {})),
        "Marian: fine-tuning": lambda: check_fine_tuning(tuned_marian(space)),
        "two processes": partial(check_two_processes, space),
    }
    print("| check | seconds | finding |\n|---|---|---|")
    all_hold = True
    for name, check in checks.items():
        torch.manual_seed(0)
        started = perf_counter()
        try:
            finding = check()
        except Exception as failure:  # one failure must not cost the other findings
            traceback.print_exc()
            finding, all_hold = f"FAILED: {str(failure).partition(chr(10))[0][:100]}", False
        print(f"| {name} | {perf_counter() - started:.0f} | {finding} |")
    return all_hold
