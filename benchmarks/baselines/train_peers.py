"""Trains with a peer, for train.py. It needs no cotext, so the peer can have its own venv."""

import json
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch

Job = dict[str, Any]


class Clock:
    """Told the target tokens of each update as it ends."""

    def __init__(self, job: Job) -> None:
        self._job, self._updates, self._started = job, 0, 0.0
        self._now = getattr(time, job["clock"])
        self.result = {"tokens": 0.0, "seconds": 0.0}

    def updated(self, tokens: int) -> None:
        self._updates += 1
        self.result["tokens"] += tokens
        warm = self._job["warm"]
        if self._job["device"] == "cuda" and self._updates in (warm, warm + self._job["timed"]):
            torch.cuda.synchronize()
        if self._updates == warm:
            self.result["tokens"], self._started = 0, self._now()
            torch.compiler.set_stance("eager_on_recompile")  # compiling is never timed
        self.result["seconds"] = self._now() - self._started


def with_transformers(job: Job, folder: Path, clock: Clock) -> None:
    from transformers import (
        MarianConfig,
        MarianMTModel,
        Trainer,
        TrainerCallback,
        TrainingArguments,
    )

    model, settings = MarianMTModel(MarianConfig.from_pretrained(folder)), job["training"]
    # A compiled model has met every timed batch in its warm-up, and so has code for its shape.
    batches = job["batches"][: job["timed"]] if job["compile"] else job["batches"]
    groups = list(islice(cycle(batches), job["warm"] + job["timed"]))

    def padded(group: list[int], side: int, filler: int) -> torch.Tensor:
        rows = [torch.tensor(job["pairs"][index][side]) for index in group]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)

    def collate(chosen: list[list[int]]) -> dict[str, torch.Tensor]:
        pad = model.config.pad_token_id
        sources, labels = padded(chosen[0], 0, pad), padded(chosen[0], 1, -100)
        return {
            "input_ids": sources,
            "attention_mask": sources != pad,
            "labels": labels,
            "decoder_input_ids": model.prepare_decoder_input_ids_from_labels(labels),
        }

    class Timing(TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            group = groups[state.global_step - 1]
            clock.updated(sum(len(job["pairs"][index][1]) for index in group))

    arguments = TrainingArguments(
        str(folder / "transformers"),
        max_steps=len(groups),
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        learning_rate=settings["learning_rate"],
        warmup_steps=settings["warmup"],
        label_smoothing_factor=settings["label_smoothing"],
        max_grad_norm=0,
        optim="adamw_torch_fused",
        bf16=job["bf16"],
        use_cpu=job["device"] == "cpu",
        torch_compile=job["compile"],
        logging_nan_inf_filter=False,
        remove_unused_columns=False,
        save_strategy="no",
        report_to="none",
    )
    Trainer(model, arguments, collate, groups, callbacks=[Timing()]).train()


def with_eole(job: Job, folder: Path, clock: Clock) -> None:
    from eole import train_single  # eole.bin would import its servers too
    from eole.config.run import TrainConfig
    from eole.models.model_saver import TrainingModelSaver
    from eole.trainer import Trainer

    for side, name in enumerate(("src", "tgt")):  # eole adds the end itself
        lines = (" ".join(map(str, pair[side][:-1])) + "\n" for pair in job["pairs"])
        (folder / name).write_text("".join(lines))
    (folder / "vocabulary").write_text("".join(f"{n}\t1\n" for n in range(job["vocabulary"] - 4)))
    step = Trainer._train_step

    def timed_step(self: Any, batches: Any, tokens: int, *rest: Any, **options: Any) -> None:
        step(self, batches, tokens, *rest, **options)
        clock.updated(int(tokens))

    Trainer._train_step = timed_step
    TrainingModelSaver.save = lambda *_, **__: None  # it fails on compiled, tied embeddings
    size, settings, on_gpu = job["model"], job["training"], job["device"] == "cuda"
    config = TrainConfig(
        data={"train": {"path_src": str(folder / "src"), "path_tgt": str(folder / "tgt")}},
        src_vocab=str(folder / "vocabulary"),
        src_vocab_size=job["vocabulary"],
        tgt_vocab_size=job["vocabulary"],
        share_vocab=True,
        seed=1,
        report_every=10_000,
        model={
            "architecture": "transformer",
            "encoder": {"layers": size["encoder_layers"]},
            "decoder": {"layers": size["decoder_layers"]},
            "hidden_size": size["width"],
            "heads": size["heads"],
            "transformer_ff": size["feed_forward"],
            "share_embeddings": size["tie_source"],
            "share_decoder_embeddings": True,
            "embeddings": {
                "word_vec_size": size["width"],
                "position_encoding_type": "SinusoidalConcat",
            },
        },
        training={
            "model_path": str(folder / "eole"),
            "train_steps": job["warm"] + job["timed"],
            "gpu_ranks": [0] * on_gpu,
            "num_workers": 2 * on_gpu,
            "bucket_size": len(job["pairs"]),
            "batch_type": "tokens",
            "batch_size": job["budget"],
            "normalization": "tokens",
            "compute_dtype": "bf16" if job["bf16"] else "fp32",
            "torch_compile": job["compile"],
            "optim": "adam",
            "learning_rate": 1.0,
            "decay_method": "noam",
            "warmup_steps": settings["warmup"],
            "max_grad_norm": 0,
            "param_init_method": "xavier_uniform",
            "label_smoothing": settings["label_smoothing"],
            "dropout": [settings["dropout"]],
            "attention_dropout": [0.0],
        },
    )
    train_single.main(config, 0 if on_gpu else -1)


def main() -> None:
    name, folder = sys.argv[1], Path(sys.argv[2])
    job = json.loads((folder / "job.json").read_text())
    job["warm"] += job["timed"] * job["compile"]
    clock = Clock(job)
    {"eole": with_eole, "transformers": with_transformers}[name](job, folder, clock)
    (folder / "result.json").write_text(json.dumps(clock.result))


if __name__ == "__main__":
    main()
