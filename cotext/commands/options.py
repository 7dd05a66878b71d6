"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, get_args

import click

from cotext.commands.train import device_option
from cotext.examples import Protocol

Decorator = Callable[[Any], Any]


def combined(*options: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


protocol_option = click.option(
    "--protocol",
    type=click.Choice(get_args(Protocol)),
    default="sentences",
    show_default=True,
    help="`paper` adds a line for each heading, and leaves ABS rows out of a test set.",
)
allow_trained_option = click.option(
    "--allow-trained", is_flag=True, help="Go on even if the run trained on this text."
)
decoding_options = combined(
    click.option("--beam", type=int, help="The beam's width.  [default: the experiment's]"),
    click.option("--temperature", type=float, help="For sampling."),
    click.option("--top-k", type=int, help="Sample among this many tokens."),
    click.option("--seed", type=int, help="For sampling."),
    device_option,
    click.option(
        "--precision",
        type=click.Choice(["fp32", "bf16", "auto"]),
        help="[default: fp32 on the CPU, bf16 on a GPU]",
    ),
    click.option("--batch-tokens", type=click.IntRange(1), help="Lower it if memory runs out."),
)
