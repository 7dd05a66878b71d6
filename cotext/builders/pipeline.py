"""A build, from a recipe and its files to shards and their manifest."""

from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import version

from cotext.builders.executors import Workers
from cotext.builders.job import Job
from cotext.builders.splits.earlier import EarlierSplits
from cotext.builders.splits.lost import refuse_lost_sets
from cotext.builders.splits.plan import DRAWN_SPLITS
from cotext.corpora.pieces import Inputs
from cotext.corpora.recipe import Recipe, portable
from cotext.release.filters.rows import filter_build, require_expression
from cotext.release.manifest import Manifest
from cotext.release.writer import Staging


def run_recipe(
    recipe: Recipe,
    inputs: Inputs,
    workers: Workers,
    staging: Staging,
    earlier: Mapping[str, EarlierSplits] | None = None,
    strict: bool = False,
) -> Manifest:
    """`earlier` has the held-out sets to keep, by table of the recipe."""
    if recipe.where:
        pairs = [(name, pair) for name, corpus in recipe.corpora.items() for pair in corpus.pairs]
        require_expression(recipe.where, pairs)
    kept = {name: (earlier or {}).get(name, EarlierSplits()) for name in recipe.corpora}
    job = Job(recipe.seed, inputs, workers, staging, kept, strict)
    # Each table of a recipe has a subpackage of its name, imported only if it is used.
    kinds = [
        (import_module(f"cotext.builders.{name}.stages"), corpus)
        for name, corpus in recipe.corpora.items()
    ]
    plans = [stages.plan(job, corpus) for stages, corpus in kinds]
    job.skipped_files |= job.inputs.leftovers()
    for name, (stages, corpus), plan in zip(recipe.corpora, kinds, plans, strict=True):
        stages.build(job, corpus, plan)
        refuse_lost_sets(kept[name], corpus, staging)

    settings = portable(recipe)
    held_out: dict[str, dict[str, list[str]]] = {}
    for name, drawn in job.held_out.items():
        for split, key in DRAWN_SPLITS.items():
            if groups := sorted(group for group in drawn if drawn[group] == split):
                held_out.setdefault(name, {})[split] = groups
                corpus = recipe.corpora[name]
                if not corpus.pivot and (split != "test" or corpus.test_from_year is None):
                    settings[name][key] = len(groups)  # which the earlier release may have decided
    sources = [source for corpus in recipe.corpora.values() for source in corpus.sources]
    manifest = Manifest(
        cotext_version=version("cotext"),
        recipe=settings,
        configs=staging.configs,
        sources=job.sources,
        absent_sources=[
            s.name for s in sources if (s.paths or s.downloads) and s.name not in job.sources
        ],
        skipped_files=dict(sorted(job.skipped_files.items())),
        held_out=held_out,
    )
    return filter_build(staging, manifest, recipe.where) if recipe.where else manifest
