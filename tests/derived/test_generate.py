import pytest
import torch
from click.testing import CliRunner

import cotext
from cotext.baselines.decoding import cache_keys as versions
from cotext.baselines.decoding.translator import Translation, Translator
from cotext.commands.cli import main
from cotext.derived import chunks
from cotext.errors import CotextError
from cotext.release.manifest import Tally
from tests.small_releases import KINDS, files_of, line, pair, row, write_release

MEDLINE = {"domain": "M", "corpus": "MED"}
SECTIONS = ["H1", "MaM", "RES", "CON"]
BARELY = {
    "training.updates": 1,
    "training.update_tokens": 256,
    "training.max_length": 200,
    "training.precision": "fp32",
    "model.width": 16,
    "validation.splits": [],
    "validation.contrastive": None,
}
FROM_RUSSIAN = {"examples.source": "ru", "examples.target": "en"}


def sentence(document, position, text, section, heading=None, **columns):
    labels = {"section": section, "section_origin": "heading", "heading": heading, "part": position}
    return row(document, position, text=text, **MEDLINE | labels | columns)


def window(position, **columns):
    *context, text = (f"фраза {number}" for number in range(position - 3, position + 1))
    return row("silent", position, text=text, context=context, **columns)


def configs():
    film = [line("film", number) for number in range(4)]
    return {
        "en-fr": {
            "train": [pair("a", n, section=each, **MEDLINE) for n, each in enumerate(SECTIONS)],
            "test": [pair("t", 0, fr="A SECRET.", **MEDLINE)],
        },
        "en-monolingual": {
            "train": [
                sentence("m", 0, "A title.", "H1"),
                sentence("m", 1, "We counted.", "MaM", "METHODS", license="cc-by-nc-4.0"),
                sentence("m", 2, "A sxcrxt.", "RES"),  # which the script turns into a test sentence
                sentence("m", 3, "Long " * 300, "CON"),
            ]
        },
        "en-ru": {
            "train": [line("film", n, context=film[:n]) for n in range(4)],
            "test": [line("held", 0)],
        },
        "ru-monolingual": {"train": [window(position) for position in range(3, 9)]},
    }


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("release"), configs())


@pytest.fixture(scope="module")
def runs(release, tmp_path_factory):
    experiments = {
        "abstracts": ("biomed+srctag", {}),
        "windows": ("subtitles+window", FROM_RUSSIAN),
        "sentences": ("subtitles", FROM_RUSSIAN),
        "learnt": ("subtitles", FROM_RUSSIAN | {"training.updates": 30, "training.warmup": 5}),
        "generator": ("context-generator", {"training.max_length": 60}),
        "cheat": ("biomed", {"sources.0.split": "test"}),
    }
    return {
        name: cotext.train(
            f"{layers}+tiny",
            data=release,
            output=tmp_path_factory.mktemp(name),
            overrides=BARELY | overrides,
        )
        for name, (layers, overrides) in experiments.items()
    }


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("COTEXT_CACHE", str(tmp_path / "cache"))


class Script:
    """Stands in for the models: a translation is in capitals, and a context is numbered."""

    def __init__(self):
        self.calls = []
        self.spoil = lambda form, row, sentences: sentences

    def translate_rows(self, layout, rows, search):
        results = []
        for each in rows:
            self.calls.append((layout.form, each["id"], search.sample))
            if layout.form == "context":
                sentences = [f"до {each['text']} {number}" for number in (1, 2, 3)]
            else:
                texts = [part for part in layout.source_of(each) if isinstance(part, str)]
                sentences = [text.replace("x", "e").upper() for text in texts]
            sentences = self.spoil(layout.form, each, sentences)
            results.append(Translation("", tuple(sentences or ()), (), 0.0, sentences is None))
        return results


@pytest.fixture
def script(runs, monkeypatch):
    script = Script()
    monkeypatch.setattr(
        Translator,
        "translate_rows",
        lambda self, rows, search, **_: script.translate_rows(self.layout, rows, search),
    )
    return script


def tally(release, unit):
    return release.manifest.sources["made-up"].counts[unit]


def test_abstracts_keep_their_sections_and_licences(release, runs, script, tmp_path):
    child = cotext.generate_backtranslation(release, runs["abstracts"], output=tmp_path / "child")
    title, methods = child.table("en-fr-backtranslated").to_pylist()
    assert title["section"] == "H1"
    assert methods == row("m", 1, "cc-by-nc-4.0") | {
        "translation": {"en": "We counted.", "fr": "WE COUNTED."},
        "bead": "1-1",
        "score": None,
        "original": None,
        "synthetic": "fr",
        "domain": "M",
        "corpus": "BT",
        "section": "MaM",
        "section_origin": "heading",
        "heading": {"en": "METHODS", "fr": None},
        "part": 1,
    }
    dropped = {"in a held-out set": 1, "too long": 1}
    assert tally(child, "back-translations of en") == Tally(4, 2, dropped)
    assert "Train only from the language" in (child.folder / "README.md").read_text()
    cotext.verify(child.folder)
    passed_on = cotext.filter_licenses(child.folder, output=tmp_path / "open")
    assert passed_on.table("en-fr-backtranslated")["id"].to_pylist() == ["m:0"]


def test_both_directions_share_a_config_in_either_order(script, tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, "fr-monolingual", ("abstracts-monolingual", ("fr",)))
    french = [sentence("f", number, f"Mot {number}.", "RES") for number in range(2)]
    english = [sentence("e", number, f"Word {number}.", "RES") for number in range(2)]
    monolingual = {"en-monolingual": {"train": english}, "fr-monolingual": {"train": french}}
    sample = write_release(tmp_path / "release", configs() | monolingual)
    directions = [{}, {"examples.source": "fr", "examples.target": "en"}]
    models = [
        cotext.train("biomed+tiny", data=sample, output=tmp_path / str(n), overrides=BARELY | each)
        for n, each in enumerate(directions)
    ]
    tables = []
    for number, order in enumerate([(0, 1), (1, 0, 1)]):
        child = sample
        for model in order:
            output = tmp_path / f"child-{number}"
            child = cotext.generate_backtranslation(child, models[model], output=output)
        tables.append(child.table("en-fr-backtranslated"))
    assert tables[0] == tables[1]
    assert tables[0]["synthetic"].to_pylist() == ["en", "en", "fr", "fr"]
    cotext.verify(child.folder)


@pytest.mark.parametrize("model", ["windows", "sentences"])
def test_windows_become_pairs_with_context(release, runs, script, tmp_path, model):
    child = cotext.generate_backtranslation(release, runs[model], output=tmp_path / "child")
    first = child.table("en-ru-backtranslated").to_pylist()[0]
    pairs = [{"en": f"ФРАЗА {number}", "ru": f"фраза {number}"} for number in range(4)]
    assert [*first["context"], first["translation"]] == pairs
    assert (first["slot"], first["synthetic"], first["context_origin"]) == (3, "en", ["real"] * 3)
    cotext.verify(child.folder)


def test_a_misshapen_window_is_sampled_again_or_counted(release, runs, script, tmp_path):
    def spoil(form, row, sentences):
        if row["id"] == "silent:3 0":
            return sentences[1:]
        by_position = {4: [*sentences, "more"], 5: ["", *sentences[1:]], 6: None}
        return by_position.get(row["position"], sentences)

    script.spoil = spoil
    child = cotext.generate_backtranslation(
        release, runs["windows"], output=tmp_path / "child", attempts=2
    )
    assert child.table("en-ru-backtranslated")["position"].to_pylist() == [3, 7, 8]
    dropped = {"empty sentence": 1, "never ended": 1, "wrong number of sentences": 1}
    assert tally(child, "back-translations of ru") == Tally(6, 3, dropped)
    assert [sampled for *_, sampled in script.calls] == [False] * 6 + [True] * 4


def test_a_limit_is_spread_over_the_rows(release, runs, script, tmp_path):
    child = cotext.generate_backtranslation(
        release, runs["windows"], output=tmp_path / "child", limit=3
    )
    assert child.table("en-ru-backtranslated")["position"].to_pylist() == [3, 5, 7]
    assert tally(child, "back-translations of ru") == Tally(6, 3, {"over the limit": 3})
    assert len(script.calls) == 3


@pytest.mark.parametrize("total", [1, 6, 7, 100])
@pytest.mark.parametrize("limit", [None, 1, 4, 7, 1000])
def test_a_limit_is_met_exactly(total, limit):
    chosen = sum(chunks.within_limit(number, total, limit) for number in range(total))
    assert chosen == min(total, limit or total)


def test_shards_and_a_resumed_job_do_each_row_once(release, runs, script, tmp_path, monkeypatch):
    def generate(name, **arguments):
        output = tmp_path / name
        return cotext.generate_backtranslation(release, runs["windows"], output=output, **arguments)

    def fail_last(form, row, sentences):
        if row["position"] == 7:
            raise KeyboardInterrupt
        return sentences

    whole = generate("whole")
    monkeypatch.setitem(chunks.ROWS_IN_A_CHUNK, "fp32", 2)
    script.calls.clear()
    generate("parts", shard=(2, 3))
    script.spoil, unspoilt = fail_last, script.spoil
    with pytest.raises(KeyboardInterrupt):
        generate("parts")
    assert not (tmp_path / "parts").exists()
    script.spoil = unspoilt
    assert files_of(generate("parts").folder) == files_of(whole.folder)
    assert [id for _, id, _ in script.calls] == [f"silent:{n} 0" for n in (5, 6, 3, 4, 7, 7, 8)]
    generate("wider", beam=9)
    assert len(script.calls) == 7 + 6


def test_chunks_are_made_again_if_damaged_or_if_the_code_changed(
    release, runs, script, tmp_path, monkeypatch
):
    def generate():
        script.calls.clear()
        child = cotext.generate_backtranslation(release, runs["windows"], output=tmp_path / "child")
        return files_of(child.folder), len(script.calls)

    files, rows = generate()
    assert generate() == (files, 0)
    (chunk,) = tmp_path.glob("cache/generated/*/outcomes.json")
    chunk.write_bytes(chunk.read_bytes().replace(b"3", b"4"))
    assert generate() == (files, rows)
    monkeypatch.setattr(versions, "code_version", lambda module: "another")
    assert generate() == (files, rows)


def test_shards_in_bf16_are_collected_without_it(release, runs, script, tmp_path, monkeypatch):
    settings = {"output": tmp_path / "child", "precision": "bf16", "device": "cpu"}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    cotext.generate_backtranslation(release, runs["windows"], shard=(1, 1), **settings)
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    child = cotext.generate_backtranslation(release, runs["windows"], **settings)
    assert len(child.table("en-ru-backtranslated")) == len(script.calls) == 6


def test_generated_context_fills_the_older_places(release, runs, script, tmp_path):
    models = [runs["windows"], runs["generator"]]
    child = cotext.generate_context(release, models, output=tmp_path / "child")
    before, after = (child.table(name).to_pylist() for name in ("en-ru", "en-ru-generated"))
    assert [each["translation"] for each in after] == [each["translation"] for each in before]
    assert after[0]["context"] == [
        {"en": f"ДО FILM, 0. {number}", "ru": f"до film, 0. {number}"} for number in (1, 2, 3)
    ]
    assert after[2]["context"][1:] == before[2]["context"]
    assert after[2]["context_origin"] == ["generated", "real", "real"]
    assert after[2]["context_ids"] == [None, "film:0", "film:1"]
    assert [each["slot"] for each in after[:4]] == [3] * 4
    assert after[3:] == before[3:]  # a full context, and the test set
    assert {(form, sampled) for form, _, sampled in script.calls} == {
        ("context", True),
        ("window", False),
    }
    cotext.verify(child.folder)


def test_a_row_without_a_usable_sample_keeps_its_context(release, runs, script, tmp_path):
    def spoil(form, row, sentences):
        is_short = (form, row["id"]) in {("context", "film:0 0"), ("window", "film:2 0")}
        return sentences[:2] if is_short or row["id"].startswith("film:1") else sentences

    script.spoil = spoil
    models = [runs["generator"], runs["windows"]]
    child = cotext.generate_context(release, models, output=tmp_path / "child")
    origins = child.table("en-ru-generated", "train")["context_origin"].to_pylist()
    assert origins[:3] == [["generated"] * 3, ["real"], ["generated", "real", "real"]]
    assert tally(child, "generated contexts") == Tally(3, 2, {"wrong number of sentences": 1})
    cotext.verify(child.folder)


def test_models_that_write_nothing_usable_leave_no_release(release, runs, tmp_path):
    with pytest.raises(CotextError, match="no generated context is usable"):
        models = [runs["generator"], runs["windows"]]
        cotext.generate_context(release, models, output=tmp_path / "child", attempts=1, top_k=1)
    assert not (tmp_path / "child").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("backtranslation --run generator", "does not translate"),
        ("backtranslation --run cheat", "learnt from test"),
        ("backtranslation --run windows --limit 0", "limit must be 1 or more"),
        ("backtranslation --run windows --shard 3/2", "no shard 3 of 2"),
        ("backtranslation --run windows --shard half", "written like 2/4"),
        ("backtranslation --run windows --tag corpus=MED", "takes no corpus tag"),
        ("backtranslation --run abstracts --tag corpus=XYZ", "has no tag XYZ: give one of"),
        ("context --run generator", "takes two runs"),
        ("context --run generator --run abstracts", "must translate from ru"),
        ("retrieved", "no training pair of the general domain"),
        ("retrieved --titles SCI", "no training title of corpus SCI"),
        ("retrieved --config en-ru", "holds no pairs from abstracts"),
    ],
)
def test_bad_requests_fail_in_a_line(release, runs, tmp_path, arguments, message):
    words = [str(runs[word].folder) if word in runs else word for word in arguments.split()]
    output = tmp_path / "child"
    result = CliRunner().invoke(main, ["generate", *words, str(release.folder), "-o", str(output)])
    assert result.exit_code and message in result.stderr.splitlines()[-1]
    assert not output.exists()


def test_training_titles_retrieve_general_pairs(tmp_path):
    texts = ["Malaria is back.", "Malaria nets sold out.", "Nets for fish.", "Flu season.", "Gout."]
    general = {"domain": "G", "corpus": "NEWS", "section": "US", "license": "other"}
    news = [pair(f"n{number}", 0, text, **general) for number, text in enumerate(texts)]
    titles = [pair(name, 0, name, section="H1", **MEDLINE) for name in ("Malaria nets", "Malaria")]
    held = pair("t", 0, "Gout in men", section="H1", **MEDLINE)
    release = write_release(
        tmp_path / "release",
        {
            "en-fr": {"train": [*titles, *news], "test": [held]},
            "en-monolingual": {"train": [sentence("m", 0, "Flu in hens", "H1")]},
        },
    )
    child = cotext.generate_retrieved(release, output=tmp_path / "child")
    originals = release.table("en-fr", "train").to_pylist()[2:]
    expected = [originals[number] | {"domain": "M", "corpus": "IR"} for number in (0, 1, 3)]
    assert child.table("en-fr-retrieved").to_pylist() == expected
    assert tally(child, "retrieved pairs") == Tally(5, 3, {"not retrieved": 2})
    cotext.verify(child.folder)
    one = cotext.generate_retrieved(release, output=tmp_path / "one", limit=1, matches=1)
    assert one.table("en-fr-retrieved")["doc_id"].to_pylist() == ["n1"]


def test_a_real_model_gives_the_same_rows_however_they_are_cut(
    release, runs, tmp_path, monkeypatch
):
    tables = []
    for size in (100, 4):
        monkeypatch.setitem(chunks.ROWS_IN_A_CHUNK, "fp32", size)
        output = tmp_path / str(size)
        child = cotext.generate_backtranslation(release, runs["learnt"], output=output, sample=True)
        tables.append(child.table("en-ru-backtranslated"))
    assert tables[0] == tables[1]
    assert all(len(context) == 3 for context in tables[0]["context"].to_pylist())
    cotext.verify(child.folder)
