"""The tables of Abdul Rauf and Yvon (2024) that score translations."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product
from statistics import fmean

from cotext.examples import TAG_COLUMNS, Level, is_heading, sentence_of
from cotext.reproduction import section_tables, word_table
from cotext.reproduction.abstracts import (
    DIRECTIONS,
    PREFIXES,
    TARGET_TAGGED,
    TITLES,
    decode,
    on_both_protocols,
    protocol_notes,
    score,
    sets_of,
    single_set,
)
from cotext.reproduction.estimates import Estimate, mean_of
from cotext.reproduction.evaluator import Decoded, Evaluator, View
from cotext.reproduction.plan import Figures, RunId
from cotext.reproduction.report import NOT_RUN, Findings, Grid, Unavailable, grid

_METRICS = ("bleu", "ter", "chrf")
_TRAINED = ("all", "all-ft", "srctag", "srctag-ft", *TARGET_TAGGED)
_GENERIC: dict[Level, str] = {"section": "ABS"}
_BINS = tuple("".join(digits) for digits in product("01", repeat=3))
_PAIRS = ("pre0-pre1", "pre0-pre2", "pre1-pre2", "pre0-pre3", "pre1-pre3", "pre2-pre3")
# The last two stand in for the two before them, where the data lacks WMT14 and Ufal.
_COMBINATIONS = ("M-MED-ABS", "M-WMT-CON", "G-PATR-ABS", "M-NEWS-CON", "G-TICO-ABS")
_EXAMPLES = 6


def _tags_and_fine_tuning(evaluator: Evaluator, figures: Figures) -> Findings:
    def scores(view: View, figures: Figures) -> Grid:
        def measure(direction: str, test_set: str, system: str, metric: str) -> Estimate | None:
            return score(evaluator, view, RunId(system, direction), test_set, metric)

        return grid(f"On {TITLES[view]}", keys, _METRICS, measure, figures, plot="points")

    def straightened(direction: str, test_set: str, system: str, metric: str) -> Estimate | None:
        run_id = RunId(system, direction)
        decoded = decode(evaluator, "paper", run_id, test_set)
        lines = [output.text.replace("’", "'") for _, output in decoded]
        references = [sentence_of(row, run_id.target).replace("’", "'") for row, _ in decoded]
        return evaluator.score_lines(lines, references, run_id.target, metric)

    store, test_sets = evaluator.store, sets_of(evaluator, "medline20", "scielo")
    untuned = ["untuned"] * (store.scale in store.plan.systems["untuned"].scales)
    systems = (*untuned, *_TRAINED, "predicted", "predicted-ft")
    keys = {"Direction": DIRECTIONS, "Test set": test_sets, "System": systems}
    alike = f"On {TITLES['paper']}, with every apostrophe made straight"
    grids = [*on_both_protocols(scores, figures), grid(alike, keys, ["bleu"], straightened)]
    return Findings("Table 3: tags and fine-tuning", grids, protocol_notes(evaluator, test_sets))


def _best(evaluator: Evaluator, figures: Figures) -> Findings:
    store, test_sets = evaluator.store, sets_of(evaluator, "medline20", "scielo")
    chosen, notes = {}, []
    for direction in DIRECTIONS:
        on_dev = {}
        for system in _TRAINED:
            with suppress(Unavailable):
                progress = store.run(RunId(system, direction)).progress()
                if progress and progress.best_score is not None:
                    on_dev[system] = progress.best_score
        if on_dev:
            chosen[direction] = max(on_dev, key=on_dev.__getitem__)
            listed = "; ".join(f"{store.plan.label(s)} {x:.1f}" for s, x in on_dev.items())
            best = store.plan.label(chosen[direction])
            notes.append(f"{direction}: {best} is chosen, by these scores on dev: {listed}.")

    def scores(view: View, figures: Figures) -> Grid:
        def measure(direction: str, test_set: str, column: str) -> Estimate | None:
            has_larger = store.plan.scales[store.scale].sizes(direction).larger
            if column != "chosen" and not (column == "larger" and has_larger):
                return None
            if direction not in chosen:
                raise Unavailable(NOT_RUN)
            run_id = RunId(chosen[direction], direction, is_larger=column == "larger")
            return score(evaluator, view, run_id, test_set)

        keys = {"Direction": DIRECTIONS, "Test set": test_sets}
        columns = ("chosen", "larger", "table-3", "table-6")
        return grid(f"BLEU on {TITLES[view]}", keys, columns, measure, figures, plot="points")

    notes += protocol_notes(evaluator, test_sets)
    return Findings("Tables 3 and 6: the best system", on_both_protocols(scores, figures), notes)


def _ablation(evaluator: Evaluator, figures: Figures) -> Findings:
    test_sets, systems = sets_of(evaluator, "medline20", "scielo"), ("section-tag", "domain-tag")

    def scores(view: View, figures: Figures) -> Grid:
        def measure(system: str, test_set: str) -> Estimate | float | None:
            if test_set == "unnamed":
                return None
            if system != "word-gap":
                return score(evaluator, view, RunId(system, "fr-en"), test_set)
            both = (decode(evaluator, view, RunId(name, "fr-en"), test_set) for name in systems)
            first, second = (fmean(len(out.text.split()) for _, out in each) for each in both)
            return abs(first - second)

        title, columns = f"BLEU, French to English, on {TITLES[view]}", (*test_sets, "unnamed")
        keys = {"System": (*systems, "srctag", "word-gap")}
        return grid(title, keys, columns, measure, figures, under=["fr-en"], plot="points")

    grids = on_both_protocols(scores, figures)
    return Findings("Section 5.1: one level of tags", grids, protocol_notes(evaluator, test_sets))


def _bins(evaluator: Evaluator, figures: Figures) -> Findings:
    test_sets = sets_of(evaluator, "scielo", "medline20")
    keys = {"Direction": DIRECTIONS, "System": TARGET_TAGGED, "Test set": test_sets}
    keys |= {"Prefix": PREFIXES}

    def by_bin(quantity: str, view: View, figures: Figures) -> Grid:
        def measure(direction: str, system: str, test_set: str, *rest: str) -> Estimate | None:
            run_id, (prefix, name) = RunId(system, direction), rest
            decoded = decode(evaluator, view, run_id, test_set, prefix)
            members = [name in ("every-bin", found) for found in bins_of(decoded)]
            if quantity == "bleu":
                return evaluator.score(
                    run_id, [d for d, m in zip(decoded, members, strict=True) if m]
                )
            return _percentage(members, decoded) if any(members) else None

        title = f"{'BLEU' if quantity == 'bleu' else 'Percent of lines'}, on {TITLES[view]}"
        columns = ("every-bin", *_BINS) if quantity == "bleu" else _BINS
        plot = quantity == "bleu" and view == "paper"
        under = [quantity]
        return grid(
            title, keys, columns, measure, figures, under=under, plot="points" if plot else None
        )

    grids = [
        found
        for quantity in ("bleu", "share")
        for found in on_both_protocols(partial(by_bin, quantity), figures)
    ]
    notes = [
        "A bin's digits say whether domain, corpus and section were right. pre0 to pre3 force "
        "that many tags.",
        *protocol_notes(evaluator, test_sets),
    ]
    return Findings("Table 5: BLEU by which tags were right", grids, notes)


def bins_of(decoded: Decoded) -> list[str]:
    """For each line, a digit a level: 1 where the tag that was written is the row's own."""
    return [
        "".join(
            str(int(tag == row[level])) for level, tag in zip(TAG_COLUMNS, out.tags, strict=True)
        )
        for row, out in decoded
    ]


def _percentage(members: list[bool], decoded: Decoded) -> Estimate:
    return mean_of(([100.0 * member for member in members], [row["doc_id"] for row, _ in decoded]))


def _generic_sections(evaluator: Evaluator, figures: Figures) -> Findings:
    test_sets = sets_of(evaluator, "scielo", "medline20")

    def scores(view: View, figures: Figures) -> Grid:
        def measure(direction: str, test_set: str, system: str, kind: str) -> Estimate | None:
            tags = _GENERIC if kind == "generic" else None
            return score(evaluator, view, RunId(system, direction), test_set, tags=tags)

        keys = {"Direction": DIRECTIONS, "Test set": test_sets, "System": _TRAINED[2:]}
        title, columns = f"BLEU on {TITLES[view]}", ("specific", "generic")
        return grid(title, keys, columns, measure, figures, plot="points")

    notes = ["The generic section tag is ABS.", *protocol_notes(evaluator, test_sets)]
    grids = on_both_protocols(scores, figures)
    return Findings("Table 6: specific and generic section tags", grids, notes)


def _titles(evaluator: Evaluator, figures: Figures) -> Findings:
    test_set, figures = single_set(evaluator, figures)

    def translated(run_id: RunId) -> list[Decoded]:
        both = (
            decode(evaluator, "sentences", run_id, test_set, tags=tags) for tags in (None, _GENERIC)
        )
        found: list[Decoded] = [[d for d in each if d[0]["section"] == "H1"] for each in both]
        if not found[0]:
            raise Unavailable("the test set has no title")
        return found

    def measure(quantity: str, direction: str) -> Estimate | float | None:
        run_id = RunId("srctag-ft", direction)
        specific, generic = translated(run_id)
        if quantity.startswith("bleu"):
            return evaluator.score(run_id, specific if quantity == "bleu-specific" else generic)
        pairs = [(a.text, b.text) for (_, a), (_, b) in zip(specific, generic, strict=True)]
        gaps = [len(b) - len(a) for a, b in pairs]
        if quantity == "character-gap":
            return mean_of((gaps, range(len(gaps))))
        return {
            "titles": len(pairs),
            "identical": sum(a == b for a, b in pairs),
            "specific-longer": sum(gap < 0 for gap in gaps),
            "generic-longer": sum(gap > 0 for gap in gaps),
        }[quantity]

    examples = []
    with suppress(Unavailable):
        examples = [
            {"source": sentence_of(row, "en"), "H1": specific.text, "ABS": generic.text}
            for (row, specific), (_, generic) in zip(
                *translated(RunId("srctag-ft", "en-fr")), strict=True
            )
            if specific.text != generic.text
        ][:_EXAMPLES]
    counts = ("titles", "identical", "specific-longer", "generic-longer")
    keys = {"Of the titles": (*counts, "character-gap", "bleu-specific", "bleu-generic")}
    compared = grid("SRCTAG + ft", keys, DIRECTIONS, measure, figures)
    notes = [f"The titles of {evaluator.store.plan.label(test_set)}, tagged H1 and tagged ABS."]
    return Findings("Table 9: titles under two tags", [compared], notes, examples)


def _combinations(evaluator: Evaluator, figures: Figures) -> Findings:
    test_set, _ = single_set(evaluator, figures)  # the paper does not name its own
    systems = ("srctag-ft", "trgtag-ft", "predicted-ft")

    def decoded(view: View, combination: str, system: str) -> Decoded:
        tags = dict(zip(TAG_COLUMNS, combination.split("-"), strict=True))
        return decode(evaluator, view, RunId(system, "fr-en"), test_set, tags=tags)

    def scores(view: View, figures: Figures) -> Grid:
        def measure(combination: str, system: str, metric: str) -> Estimate | None:
            return evaluator.score(
                RunId(system, "fr-en"), decoded(view, combination, system), metric
            )

        keys = {"Tags": _COMBINATIONS, "System": systems}
        title = f"French to English, on {TITLES[view]}"
        return grid(title, keys, _METRICS, measure, figures, under=["fr-en"], plot="points")

    examples: dict[str, dict[str, str]] = {}
    for combination, system in product(_COMBINATIONS, systems):
        with suppress(Unavailable):
            found = [d for d in decoded("paper", combination, system) if not is_heading(d[0])]
            for row, output in [d for d in found if d[0]["section"] == "CON"][:_EXAMPLES]:
                given = {"source": sentence_of(row, "fr"), "reference": sentence_of(row, "en")}
                examples.setdefault(row["id"], given)[f"{combination} {system}"] = output.text
    notes = [
        "Every line gets the same tags. The paper does not say which test set or which systems "
        "it scored here; ours are the fine-tuned ones.",
        "NEWS and TICO stand in for WMT and PATR, where those corpora are absent.",
        *protocol_notes(evaluator, [test_set]),
    ]
    grids = on_both_protocols(scores, figures)
    return Findings("Table B.12: other combinations of tags", grids, notes, [*examples.values()])


def _agreement(evaluator: Evaluator, figures: Figures) -> Findings:
    test_sets = sets_of(evaluator, "medline20", "scielo", "edp")

    def measure(
        direction: str, system: str, test_set: str, pair: str, column: str
    ) -> Estimate | None:
        run_id = RunId(system, direction)
        first, second = (
            decode(evaluator, "with-abs", run_id, test_set, p) for p in pair.split("-")
        )
        wants_same = column in ("same", "bleu-same")
        pairs = zip(first, second, strict=True)
        members = [(a.text == b.text) == wants_same for (_, a), (_, b) in pairs]
        if not column.startswith("bleu"):
            return _percentage(members, first)
        scored = second if column == "bleu-second" else first
        return evaluator.score(
            run_id, [d for d, member in zip(scored, members, strict=True) if member]
        )

    keys = {"Direction": DIRECTIONS, "System": TARGET_TAGGED, "Test set": test_sets}
    keys |= {"Prefixes": _PAIRS}
    columns = ("same", "bleu-same", "different", "bleu-first", "bleu-second")
    compared = grid(f"On {TITLES['with-abs']}", keys, columns, measure, figures, plot="points")
    notes = [
        "The ABS lines are in, because the paper's percentages for Medline20 are fractions of "
        "its 1,315 lines with them."
    ]
    return Findings("Table C.13: lines that a longer prefix leaves the same", [compared], notes)


TABLES: dict[str, Callable[[Evaluator, Figures], Findings]] = {
    "3": _tags_and_fine_tuning,
    "ablation": _ablation,
    "5": _bins,
    "6": _generic_sections,
    "7": partial(section_tables.predictions, "Table 7", ["pre2"], ["paper", "sentences"]),
    "8": word_table.frequent_words,
    "9": _titles,
    "a10": partial(
        section_tables.predictions, "Table A.10", ["pre0", "pre1"], ["paper", "sentences"]
    ),
    "a11": partial(section_tables.predictions, "Table A.11", ["pre2"], ["paper", "with-abs"]),
    "b12": _combinations,
    "c13": _agreement,
    "best": _best,
}
