"""What cached outputs of a model depend on, beside its weights and settings."""

from cotext.baselines.decoding.translator import decoding_precision
from cotext.baselines.runs import Run
from cotext.cache import code_version, key_of, library_versions


def decoding_version(module: str, run: Run) -> str:
    """Changes with the code and the libraries that shape what `module` decodes with `run`."""
    pretrained = ("tokenizers", "transformers") if run.experiment.model.pretrained else ()
    return key_of(code_version(module), library_versions("sentencepiece", "torch", *pretrained))


def keyed_precision(precision: str | None, device: str) -> str:
    """`fp32` or `bf16`. Either can be named on any device, to read what another has cached."""
    return precision if precision in ("fp32", "bf16") else decoding_precision(precision, device)
