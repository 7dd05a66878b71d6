"""Beam search beside `generate` and CTranslate2.

python -m benchmarks.baselines.translate RELEASE RUN
"""

import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cotext
from benchmarks.baselines.train import common_options, hardware, run_peer
from cotext.baselines.data import Selection, matching_splits
from cotext.baselines.decoding.search import Constraints
from cotext.baselines.training.allocator import reuse_freed_memory
from cotext.release.reader import open_release


def main(arguments: Sequence[str] | None = None) -> None:
    parser = common_options(__doc__)
    parser.add_argument("run", help="trained from scratch, with a joint vocabulary")
    parser.add_argument("--precision", choices=["fp32", "bf16"], default="fp32")
    parser.add_argument("--lines", type=int, default=600, help="of the validation sets")
    parser.add_argument("--peers", nargs="*", default=["ctranslate2", "generate"])
    parser.add_argument("--batch-sizes", nargs="+", type=int, default=[16, 64], help="for peers")
    options = parser.parse_args(arguments)
    reuse_freed_memory()  # as the command does

    run, release = cotext.open_run(options.run), open_release(options.release)
    translator, settings = run.translator(options.device, options.precision), run.experiment.search
    splits = matching_splits(release, release.default_config, ["validation*"])
    rows = [row for s in splits for row in Selection(release, release.default_config, s).rows()]
    segments = [translator.layout.source_of(row) for row in rows[: options.lines]]
    sources = sorted(translator.vocabulary.encode(segments, "source"), key=len, reverse=True)
    constraints = [Constraints(2 * len(ids) + 16) for ids in sources]

    translator.search_ids(sources[-8:], constraints[-8:], settings)
    now = getattr(time, options.clock)
    started = now()
    ours = [best.ids for best in translator.search_ids(sources, constraints, settings)]
    results = {"cotext": {"seconds": now() - started, "targets": ours, "batch": ""}}
    job = {
        "sources": sources,
        "limits": [constraint.limit for constraint in constraints],
        "beam": settings.beam,
    }
    job |= {"device": translator.device.type, "precision": options.precision}
    job |= {"batch_sizes": options.batch_sizes, "clock": options.clock}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cotext.export_marian(options.run, output=folder / "marian")
        for name in options.peers:
            results[name] = run_peer(options.peer_python, "translate_peers.py", name, job, folder)

    setting = f"{len(sources)} lines, beam {settings.beam}, {options.precision}"
    print(f"{setting}, {hardware(translator.device)}\n")
    print("| decoder | best batch | target tokens/s | lines as cotext's |\n|---|---|---|---|")
    speeds = {}
    for name, result in results.items():
        if result:
            speeds[name] = sum(len(ids) + 1 for ids in result["targets"]) / result["seconds"]
            same = sum(a == b for a, b in zip(ours, result["targets"], strict=True)) / len(ours)
            print(f"| {name} | {result['batch']} | {speeds[name]:,.0f} | {same:.0%} |")
    for name in filter(speeds.__contains__, ("ctranslate2", "generate")):
        print(f"against {name}: {speeds['cotext'] / speeds[name]:.2f}x")


if __name__ == "__main__":
    main()
