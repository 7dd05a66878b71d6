import pytest

from cotext import CotextError, load_experiment
from cotext.baselines.experiment import built_in_experiments, order_hint, parse_overrides
from cotext.examples import SEPARATOR, Layout, Tag


def test_the_papers_settings():
    biomed, big = load_experiment("biomed"), load_experiment("subtitles+window+big")
    assert (biomed.training.updates, biomed.training.update_tokens) == (300_000, 4 * 4096)
    assert (biomed.training.learning_rate, biomed.training.warmup) == (5e-4, 4000)
    assert (biomed.model.width, biomed.vocabulary.size, biomed.search.beam) == (512, 32_000, 4)
    assert (big.model.width, big.training.dropout, big.training.max_length) == (1024, 0.4, 512)
    assert (big.vocabulary.size, big.vocabulary.joint, big.search.beam) == (32_768, False, 8)


@pytest.mark.parametrize("name", built_in_experiments())
def test_every_built_in_loads(name):
    assert load_experiment(f"biomed+{name}").format_version == 1


def test_a_file_extends_built_ins_and_overrides_come_last(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_bytes(
        b'\xef\xbb\xbfextends = "biomed+small"\r\nseed = 5\r\n[model]\r\nheads = 2\r\n'
    )
    settings = ["seed=7", "sources.0.config=x-y", "training.clip_norm=none", "examples.tags=none"]
    loaded = load_experiment(file, parse_overrides(settings))
    assert (loaded.seed, loaded.model.heads, loaded.model.width) == (7, 2, 192)
    assert (loaded.sources[0].config, loaded.training.clip_norm) == ("x-y", None)
    assert load_experiment(loaded) == loaded


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"training.warm_up": 1}, "unknown field `warm_up`"),
        ({"training.dropout": 1.5}, "training.dropout"),
        ({"sources.3.config": "x"}, "has no setting sources.3.config"),
        ({"model.heads": 7}, "multiple of twice"),
        ({"sources": [{"weight": 1}, {}]}, "every source, or to none"),
        ({"examples.target": "en"}, "same language"),
        ({"examples.levels": ["topic"]}, "topic"),
    ],
)
def test_bad_settings(overrides, message):
    with pytest.raises(CotextError, match=message):
        load_experiment("biomed", overrides)


@pytest.mark.parametrize(
    ("text", "message"),
    [("format_version = 2", "newer"), ('extends = "x.toml"', "itself"), ("a = ", "not TOML")],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "x.toml").write_text(text)
    with pytest.raises(CotextError, match=message):
        load_experiment(tmp_path / "x.toml")


ROW = {
    "translation": {"en": "d", "ru": "Г"},
    "context": [{"en": "a", "ru": "А"}, {"en": "b", "ru": "Б"}],
    "slot": 1,
    "domain": "M",
    "corpus": "BT",
    "section": "ABS",
    "predicted_section": "RES",
}
M, BT, ABS, RES = map(Tag, ("M", "BT", "ABS", "RES"))


@pytest.mark.parametrize(
    ("settings", "changes", "source", "target"),
    [
        ({}, {}, ("d",), ("Г",)),
        ({}, {"synthetic": "en"}, (BT, "d"), ("Г",)),
        ({"tag_synthetic": False}, {"synthetic": "en"}, ("d",), ("Г",)),
        ({"tags": "source"}, {"synthetic": "en"}, (M, BT, ABS, "d"), ("Г",)),
        ({"tags": "target", "levels": ("section", "domain")}, {}, ("d",), (ABS, M, "Г")),
        ({"tags": "source", "predicted_sections": True}, {}, (M, BT, RES, "d"), ("Г",)),
        ({"tags": "target", "fixed_tags": {"corpus": "M"}}, {}, ("d",), (M, M, ABS, "Г")),
        (
            {"form": "window"},
            {},
            ("a", SEPARATOR, "d", SEPARATOR, "b"),
            ("А", SEPARATOR, "Г", SEPARATOR, "Б"),
        ),
        ({"form": "context"}, {"text": "Г", "context": ["А", "Б"]}, ("Г",), ("А", SEPARATOR, "Б")),
    ],
)
def test_examples(settings, changes, source, target):
    example = Layout("en", "ru", **settings).example(ROW | changes)
    assert (example.source, example.target) == (source, target)


def test_a_paper_after_a_size_gets_a_hint():
    assert order_hint("tiny+biomed").endswith("did you mean biomed+tiny?")
    assert order_hint("biomed+tiny") is order_hint("srctag+biomed") is None
