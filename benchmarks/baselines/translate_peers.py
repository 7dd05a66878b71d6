"""Decodes with a peer, for translate.py. It needs no cotext, so the peer can have its own venv."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

Job = dict[str, Any]
Decode = Callable[[list[list[int]], int], list[list[int]]]  # sources and a limit, to targets


def with_generate(job: Job, folder: Path) -> Decode:
    from transformers import MarianMTModel

    dtype = torch.bfloat16 if job["precision"] == "bf16" else torch.float32
    model = MarianMTModel.from_pretrained(folder / "marian", dtype=dtype).to(job["device"])
    pad, end = model.config.pad_token_id, model.config.eos_token_id

    def decode(sources: list[list[int]], limit: int) -> list[list[int]]:
        rows = [torch.tensor(ids) for ids in sources]
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, pad).to(job["device"])
        options = {"num_beams": job["beam"], "max_length": limit + 1, "early_stopping": True}
        targets = model.generate(ids, attention_mask=ids != pad, **options)
        return [target[1 : target.index(end)] for target in targets.tolist()]

    return decode


def with_ctranslate2(job: Job, folder: Path) -> Decode:
    from ctranslate2 import Translator
    from ctranslate2.converters import TransformersConverter

    converted = TransformersConverter(str(folder / "marian")).convert(str(folder / "ct2"))
    kind = "bfloat16" if job["precision"] == "bf16" else "float32"
    threads = torch.get_num_threads()
    translator = Translator(converted, job["device"], compute_type=kind, intra_threads=threads)
    numbers = json.loads((folder / "marian" / "vocab.json").read_text("utf-8"))
    tokens = {number: token for token, number in numbers.items()}

    def decode(sources: list[list[int]], limit: int) -> list[list[int]]:
        batch = [[tokens[number] for number in ids] for ids in sources]
        options = {"beam_size": job["beam"], "max_decoding_length": limit - 1}
        results = translator.translate_batch(batch, **options)
        return [[numbers[token] for token in result.hypotheses[0]] for result in results]

    return decode


def main() -> None:
    name, folder = sys.argv[1], Path(sys.argv[2])
    job = json.loads((folder / "job.json").read_text())
    decode = {"generate": with_generate, "ctranslate2": with_ctranslate2}[name](job, folder)
    sources, limits = job["sources"], job["limits"]  # longest first
    decode(sources[-8:], limits[-8])
    now, results = getattr(time, job["clock"]), []
    for size in job["batch_sizes"]:
        started, starts = now(), range(0, len(sources), size)
        targets = [ids for n in starts for ids in decode(sources[n : n + size], limits[n])]
        results.append({"seconds": now() - started, "targets": targets, "batch": size})
    best = min(results, key=lambda result: result["seconds"])
    (folder / "result.json").write_text(json.dumps(best))


if __name__ == "__main__":
    main()
