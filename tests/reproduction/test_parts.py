import tomllib
from pathlib import Path

import pytest
import spacy

from cotext import reproduction
from cotext.baselines.metrics.tags import tag_report
from cotext.examples import render
from cotext.reproduction.biomed_tables import bins_of
from cotext.reproduction.estimates import mean_of, percentage_of
from cotext.reproduction.evaluator import Output
from cotext.reproduction.plan import RunId, load_figures, load_plan
from cotext.reproduction.section_tables import section_score
from cotext.reproduction.tables import PAPERS
from cotext.reproduction.word_table import ranked_words


def test_a_bootstrap_has_the_width_of_the_binomial():
    found = mean_of(([0, 100] * 200, range(400)))
    assert found.value == 50
    assert found.interval == pytest.approx((45.1, 54.9), abs=0.5)


def test_a_group_is_drawn_whole():
    assert mean_of(([0, 100] * 200, [n // 2 for n in range(400)])).interval == (50, 50)


def test_sets_weigh_the_same_whatever_their_size():
    assert mean_of(([100] * 9, range(9)), ([0], [0])).value == 50


def test_wilsons_interval():
    assert percentage_of(80, 10).interval == pytest.approx((49.02, 94.33), abs=0.01)


def test_bins_go_by_domain_corpus_and_section():
    row = {"domain": "M", "corpus": "SCI", "section": "RES"}
    written = [("M", "MED", "RES"), ("G", "SCI", "US"), ("M", "SCI", "CON")]
    assert bins_of([(row, Output("", tags)) for tags in written]) == ["101", "010", "110"]


@pytest.mark.parametrize(
    ("section", "column", "expected"),
    [
        ("RES", "p", 1),
        ("RES", "r", 1 / 3),
        ("RES", "f1", 1 / 2),
        ("CON", "p", 1 / 2),
        ("accuracy", "f1", 1 / 2),
        ("macro", "p", (1 + 1 / 2 + 0) / 3),
        ("weighted", "p", (3 + 1 / 2) / 4),
        ("INT", "p", None),
    ],
)
def test_section_scores(section, column, expected):
    right, predicted = ["RES", "RES", "RES", "CON"], ["RES", "CON", "ABS", "CON"]
    decoded = [
        ({"section": name, "doc_id": "d"}, Output("", ("M", "SCI", tag)))
        for name, tag in zip(right, predicted, strict=True)
    ]
    found = section_score(decoded, tag_report(predicted, right), section, column)
    assert getattr(found, "value", found) == pytest.approx(expected)


def test_words_are_ranked_by_section_with_their_parts_of_speech():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("attribute_ruler").add([[{"ORTH": "may"}]], {"TAG": "MD"})
    texts = [("It may help, or it may harm in May.", "CON"), ("12 of 20 died.", "RES")]
    ranked = ranked_words(pipeline, texts)
    assert ranked["CON"][:3] == [("may", "MD"), ("it", ""), ("harm", "")]
    assert ranked["RES"] == [("died", ""), ("of", "")]


@pytest.mark.parametrize("paper", PAPERS)
def test_no_two_figures_share_a_name(paper):
    file = Path(reproduction.__file__).parent / "figures" / f"{paper}.toml"
    for name, blocks in tomllib.loads(file.read_text("utf-8")).items():
        printed = [x for block in blocks for row in block["rows"].values() for x in row if x == x]
        assert list(load_figures(paper)[name].values()) == printed


def test_the_best_figures_are_the_highest_of_their_tables():
    figures = load_figures("biomed")
    for words, best in figures["best"].items():
        table, wanted = ("3", {"bleu"}) if "table-3" in words else ("6", set())
        wanted |= words - {f"table-{table}"}
        assert best == max(x for key, x in figures[table].items() if wanted <= key)


@pytest.mark.parametrize("paper", PAPERS)
def test_every_system_is_an_experiment_of_its_own_at_every_scale(paper):
    plan = load_plan(paper)
    for scale in plan.scales:
        run_ids = [RunId(name, plan.directions[0]) for name in plan.systems]
        assert len({repr(plan.experiment(run_id, scale, {})) for run_id in run_ids}) == len(run_ids)


def test_the_papers_scale_has_the_papers_settings():
    subtitles, biomed = load_plan("subtitles"), load_plan("biomed")
    base, big = (
        subtitles.experiment(RunId(s, "en-ru"), "paper", {}) for s in ("random", "random-bt")
    )
    assert (base.model.width, base.training.dropout, base.training.max_length) == (512, 0.2, 512)
    assert (big.model.width, big.training.dropout, big.search.beam) == (1024, 0.4, 8)
    assert [source.weight for source in big.sources] == [1, 1]
    tagged = biomed.experiment(RunId("srctag", "fr-en"), "paper", {})
    assert (tagged.training.updates, tagged.training.update_tokens) == (300_000, 4 * 4096)
    assert (tagged.examples.source, tagged.model.pretrained) == ("fr", None)


def test_the_biomedical_papers_tags_vocabulary_and_fine_tuning():
    plan = load_plan("biomed")
    row = {"translation": {"en": "a", "fr": "b"}, "synthetic": "en", "section": "US"}
    row |= {"domain": "M", "corpus": "BT"}
    expected = {"all": ("a", "b"), "section-tag": ("<US> a", "b")}
    expected |= {"srctag": ("<M> <BT> <US> a", "b"), "trgtag-ft": ("a", "<M> <BT> <US> b")}
    for system, sides in expected.items():
        experiment = plan.experiment(RunId(system, "en-fr"), "paper", {})
        example = experiment.examples.example(row)
        assert (render(example.source), render(example.target)) == sides
        assert experiment.vocabulary.where == {"domain": ("M",)}
        assert experiment.training.continues_schedule == system.endswith("-ft")


def test_every_system_of_the_subtitle_paper_validates_within_an_epoch_and_can_stop():
    plan = load_plan("subtitles")
    for system in plan.systems:
        experiment = plan.experiment(RunId(system, "en-ru"), "paper", {})
        training, validation = experiment.training, experiment.validation
        assert validation.splits and validation.config == "en-ru"
        assert validation.every * training.update_tokens < 6_000_000 * 12
        assert training.warmup < validation.every * validation.patience < training.updates


def test_a_directions_settings_reach_its_fine_tuning_and_yield_to_the_users():
    plan = load_plan("biomed")
    cases = [("en-fr", {}), ("fr-en", {}), ("fr-en", {"training.update_tokens": 99})]
    found = [plan.experiment(RunId("all-ft", name), "small", given) for name, given in cases]
    assert [each.training.update_tokens for each in found] == [1024, 704, 99]


def test_the_small_scale_starts_from_a_model_that_knows_the_direction():
    plan = load_plan("biomed")
    run_ids = [RunId("all", "en-fr"), RunId("all", "fr-en"), RunId("all", "en-fr", is_larger=True)]
    assert [plan.experiment(run_id, "small", {}).model.pretrained for run_id in run_ids] == [
        "google-t5/t5-small",
        "google/flan-t5-small",
        "google-t5/t5-base",
    ]
