import json
import shutil
from collections import Counter
from statistics import fmean
from xml.etree import ElementTree

import pyarrow as pa
import pytest
import sacrebleu
from click.testing import CliRunner
from msgspec.structs import replace

import cotext
from cotext.baselines.data import Selection
from cotext.baselines.decoding.translator import Translation, Translator
from cotext.baselines.runs import Run
from cotext.cards.pages import commit_with_pages
from cotext.commands.cli import main
from cotext.release.derive import deriving
from cotext.reproduction.plan import load_figures
from cotext.reproduction.tables import PAPERS


@pytest.fixture(scope="module", autouse=True)
def quick_models():
    """One layer a side. Models of a few updates never end a line, so theirs are cut early."""
    limit, shallow = Translator._limit, {"model.encoder_layers": 1, "model.decoder_layers": 1}

    def early_limit(self, source, prefix, is_window):
        is_untrained = self.experiment.training.updates <= 3
        return 10 if is_untrained else limit(self, source, prefix, is_window)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Translator, "_limit", early_limit)
        patch.setattr(
            "cotext.reproduction.plan.load_experiment",
            lambda layers, settings: cotext.load_experiment(layers, shallow | settings),
        )
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reproduce")


@pytest.fixture(scope="module")
def sample(folder):
    return cotext.build("sample", output=folder / "sample", workers=1)


@pytest.fixture(scope="module")
def release(sample, folder):
    """The sample, with the paper's names for its test documents and with a general domain."""
    train, test = (sample.table("en-fr", split) for split in ("train", "test"))
    rows = train.to_pylist()
    for number, row in enumerate(rows):
        if row["corpus"] == "COC":
            row.update(domain="G", corpus="WMT" if number % 2 else "PATR", section="US")
    documents = test["doc_id"].unique().to_pylist()
    with deriving(sample.folder, folder / "release") as child:
        child.replace("en-fr", "train", pa.Table.from_pylist(rows, train.schema).to_batches())
        child.replace("en-fr", "test", [])
        for name, own in (("scielo", [0, 3]), ("medline20", [1]), ("edp", [2])):
            kept = [doc_id in [documents[n] for n in own] for doc_id in test["doc_id"].to_pylist()]
            child.replace("en-fr", f"test.{name}", test.filter(kept).to_batches())
        return commit_with_pages(child.writer, child.finish("rename"))


@pytest.fixture(scope="module")
def reports(release, folder):
    found = cotext.reproduce(list(PAPERS), data=release, output=folder / "out", scale="tiny")
    return {report.name: report for report in found}


@pytest.fixture
def work(reports, folder):
    return folder / "out" / "work"


def cells(report):
    return [cell for grid in report.grids for line in grid.lines for cell in line.cells.values()]


def scored(run, rows, lang, **decoding):
    results = cotext.open_run(run).translator().translate_rows(rows, **decoding)
    references = [row["translation"][lang] for row in rows]
    return [
        metric([result.text for result in results], [references]).score
        for metric in (sacrebleu.corpus_bleu, sacrebleu.corpus_ter, sacrebleu.corpus_chrf)
    ]


@pytest.mark.parametrize(
    "name", [f"{paper}-{table}" for paper in PAPERS for table in PAPERS[paper]]
)
def test_every_table_runs_and_shows_every_figure_of_the_paper(name, reports, folder):
    report, (paper, _, table) = reports[name], name.partition("-")
    assert {cell.missing for cell in cells(report)} <= {
        None,
        "the data has no tag NEWS",
        "the data has no tag TICO",
    }
    assert any(cell.ours is not None for cell in cells(report))
    shown = Counter(cell.paper for cell in cells(report) if cell.paper is not None)
    assert Counter(load_figures(paper).get(table, {}).values()) <= shown

    text = (folder / "out" / f"{name}.md").read_text("utf-8")
    data = (folder / "out" / f"{name}.json").read_text("utf-8")
    assert "`tiny`" in text and "recipe `sample`" in text
    assert json.loads(data)["data"]["digest"] == report.data.digest
    assert str(folder) not in text + data
    if table not in ("8", "9"):
        assert f"]({name}.svg)" in text
        assert report.title in "".join(
            ElementTree.parse(folder / "out" / f"{name}.svg").getroot().itertext()
        )


def test_cells_hold_the_scores_of_the_right_run_and_decoding(reports, release, work):
    paper, sentences, _ = reports["biomed-3"].grids
    run = work / "biomed-tiny" / "runs" / "trgtag-ft.fr-en"
    for grid, protocol, system, prefix in (
        (paper, "paper", "trgtag-ft", 3),
        (sentences, "sentences", "predicted-ft", 0),
    ):
        rows = list(Selection(release, "en-fr", "test.scielo", protocol).rows())
        ours = [grid.cell("fr-en", "scielo", system, m).ours for m in ("bleu", "ter", "chrf")]
        assert ours == pytest.approx(scored(run, rows, "en", prefix=prefix))
        assert ours != pytest.approx(scored(run.with_name("all.fr-en"), rows, "en"))
    assert paper.cell("fr-en", "scielo", "srctag-ft", "bleu").paper == 38.6
    assert sentences.cell("fr-en", "scielo", "srctag-ft", "bleu").paper is None


@pytest.fixture
def asked():
    """The prefix and the section of each row that a scripted model translates."""
    return []


@pytest.fixture
def scripted(release, work, asked, tmp_path, monkeypatch):
    """Tables from models that write the reference under the right tags, and else half of it.

    Left to predict, they get the section of titles alone right.
    """

    def translate_rows(self, rows, search, prefix, tags):
        results = []
        for row in rows:
            asked.append((prefix, row["section"]))
            right = row["domain"], row["corpus"], row["section"]
            guess = "H1" if self.layout.tags == "target" and prefix < 3 else right[2]
            used = (*right[:2], (tags or {}).get("section", guess))
            text = row["translation"][self.layout.target].replace("'", "’")
            text = text if used == right else text[: len(text) // 2]
            results.append(Translation(text, (text,), used, 0.0, False))
        return results

    monkeypatch.setattr(Translator, "translate_rows", translate_rows)
    for kept in ("runs", "releases"):
        shutil.copytree(work / "biomed-tiny" / kept, tmp_path / "work" / "biomed-tiny" / kept)
    narrowed = {"directions": ["en-fr"], "test_sets": ["scielo"], "scale": "tiny"}
    return lambda table, system, **more: (
        cotext.reproduce(
            f"biomed-{table}", data=release, output=tmp_path, systems=[system], **narrowed, **more
        )[0].grids
    )


def test_a_greedy_search_repeats_no_line_whose_tags_it_wrote_itself(scripted, asked):
    scripted("c13", "trgtag")
    unforced = [section for prefix, section in asked if prefix == 0]
    assert "H1" in unforced
    assert asked[len(unforced) :] == [(3, section) for section in unforced if section != "H1"]

    asked.clear()
    scripted("c13", "trgtag", overrides={"search.beam": 2})
    assert asked == [(prefix, section) for prefix in range(4) for section in unforced]


def test_tables_of_bleu_compare_the_right_lines(scripted, release):
    rows = list(Selection(release, "en-fr", "test.scielo", "paper").rows())
    titles = 100 * fmean(row["section"] == "H1" for row in rows)

    published, _, straightened = scripted("3", "all")
    line = "en-fr", "scielo", "all", "bleu"
    assert 50 < published.cell(*line).ours < 99
    assert straightened.cell(*line).ours == pytest.approx(100)

    scores, _, shares, _ = scripted("5", "trgtag")
    line = "en-fr", "trgtag", "scielo", "pre2"
    assert shares.cell(*line, "111").ours == pytest.approx(titles)
    assert scores.cell(*line, "111").ours > 50 > scores.cell(*line, "110").ours

    scores, _ = scripted("6", "srctag")
    line = "en-fr", "scielo", "srctag"
    assert scores.cell(*line, "specific").ours > 50 > scores.cell(*line, "generic").ours

    [compared] = scripted("9", "srctag-ft")
    counts = ("titles", "identical", "specific-longer", "generic-longer")
    assert [compared.cell(name, "en-fr").ours for name in counts] == [2, 0, 2, 0]
    assert compared.cell("character-gap", "en-fr").ours < -10

    [compared] = scripted("c13", "trgtag")
    line = "en-fr", "trgtag", "scielo"
    assert compared.cell(*line, "pre0-pre1", "same").ours == 100
    assert compared.cell(*line, "pre2-pre3", "same").ours == pytest.approx(titles)
    first, second = (compared.cell(*line, "pre2-pre3", f"bleu-{n}") for n in ("first", "second"))
    assert first.ours < 50 < second.ours


def test_the_best_system_is_chosen_on_dev(release, work, tmp_path, monkeypatch):
    progress = Run.progress
    scores = {"srctag-ft.en-fr": 30.0}
    monkeypatch.setattr(
        Run,
        "progress",
        lambda run: (
            replace(progress(run), best_score=scores.get(run.folder.name, 20.0))
            if progress(run)
            else None
        ),
    )
    narrowed = {"directions": ["en-fr"], "test_sets": ["medline20"], "scale": "tiny"}
    [report] = cotext.reproduce("biomed-best", data=release, output=tmp_path, work=work, **narrowed)
    larger = {name: run.experiment for name, run in report.runs.items() if "larger" in name}
    assert list(larger) == ["srctag.en-fr.larger", "srctag-ft.en-fr.larger"]
    assert {experiment.model.width for experiment in larger.values()} == {96}


def test_challenge_sets_agree_with_the_score_command(reports, release, work):
    scores, _, leads = reports["subtitles-3"].grids
    runs = work / "subtitles-tiny" / "runs"
    copying, concat = (
        cotext.score_contrastive(release, run=runs / f"{system}.en-ru")
        for system in ("partial-copy", "concat")
    )
    for split, score in copying.items():
        assert scores.cell("partial-copy", split).ours == pytest.approx(score.accuracy)
        lead = score.accuracy - concat[split].accuracy
        assert leads.cell("concat", split).ours == pytest.approx(lead)
    assert scores.cell("baseline", "test.deixis").ours == 50
    assert [leads.cell(s, "test.lex_cohesion").paper for s in ("concat", "random")] == [26, 29]


def test_bins_divide_the_lines_and_forced_tags_are_right(reports):
    shares = reports["biomed-5"].grids[2]
    for line in shares.lines:
        ours = {name: cell.ours for name, cell in line.cells.items() if cell.ours}
        assert sum(ours.values()) == pytest.approx(100)
        assert all(name.startswith("1" * int(line.keys[-1][-1])) for name in ours)


def test_a_table_of_one_test_set_takes_another_without_the_papers_figures(release, work, tmp_path):
    places = {"data": release, "output": tmp_path, "work": work}
    [report] = cotext.reproduce("biomed-7", scale="tiny", test_sets=["medline20"], **places)
    lines = len(list(Selection(release, "en-fr", "test.medline20", "paper").rows()))
    assert (
        sum(cell.ours for line in report.grids[-1].lines for cell in line.cells.values()) == lines
    )
    assert {(cell.paper, cell.missing) for cell in cells(report)} == {(None, None)}


def test_confusions_count_every_line(reports, release):
    rows = Selection(release, "en-fr", "test.scielo", "paper").rows()
    right = Counter(row["section"] for row in rows)
    scores, _, *matrices = reports["biomed-7"].grids
    assert len(matrices) == 4
    counts = {line.keys[0]: line.cells for line in matrices[0].lines}
    assert {name: sum(cell.ours for cell in row.values()) for name, row in counts.items()} == right
    accuracy = sum(row[name].ours for name, row in counts.items()) / right.total()
    assert scores.cell("en-fr", "trgtag", "pre2", "accuracy", "f1").ours == pytest.approx(accuracy)


def test_systems_train_on_derived_rows_and_fine_tune_on_the_domain(reports):
    base, tuned = (reports["biomed-3"].runs[f"{name}.en-fr"] for name in ("all", "all-ft"))
    configs = [source.config for source in base.experiment.sources]
    assert configs == ["en-fr", "en-fr-retrieved", "en-fr-backtranslated"]
    assert "not selected" in tuned.examples[0].dropped and not base.examples[0].dropped
    assert "back-translator.fr-en" in reports["biomed-3"].runs


def test_other_seeds_change_the_contexts_and_keep_the_splits(reports, release, work):
    [derived] = map(cotext.open_release, work.glob("subtitles-tiny/releases/seed2-*"))
    before, after = (each.table("en-ru-random", "train") for each in (release, derived))
    assert before["id"] == after["id"] and before["context_origin"] == after["context_origin"]
    assert before["context"] != after["context"]
    assert derived.table("en-ru", "test") == release.table("en-ru", "test")
    [seeds] = reports["subtitles-4"].grids
    values = [seeds.cell("random", f"seed{n}", "challenge-sets").ours for n in (1, 2, 3)]
    assert seeds.cell("random", "mean", "challenge-sets").ours == pytest.approx(fmean(values))
    assert reports["subtitles-4"].runs["random-seed3.en-ru"].experiment.seed == 3


def test_a_second_call_reuses_everything(reports, release, work, tmp_path, monkeypatch):
    monkeypatch.delattr(Translator, "__init__")
    monkeypatch.delattr("cotext.baselines.training.loop.Trainer")
    monkeypatch.delattr("cotext.derived.backtranslation.generate_backtranslation")
    cotext.reproduce("subtitles-6", data=release, output=tmp_path, scale="tiny", work=work)
    for suffix in ("json", "md", "svg"):
        name = f"subtitles-6.{suffix}"
        assert (tmp_path / name).read_bytes() == (work.parent / name).read_bytes()


def test_new_code_decodes_again_and_keeps_the_runs(reports, release, work, tmp_path, monkeypatch):
    copy = shutil.copytree(work / "subtitles-tiny", tmp_path / "work" / "subtitles-tiny")
    before = set(copy.glob("translations/*")), set(copy.glob("releases/*"))
    shards = list(copy.glob("releases/seed2-*/data/*/*.parquet"))
    shards[0].unlink()
    monkeypatch.delattr("cotext.baselines.training.loop.Trainer")
    monkeypatch.setattr(
        "cotext.baselines.decoding.cache_keys.code_version", lambda module: "another"
    )
    systems = ["random-seed2"]
    cotext.reproduce("subtitles-4", data=release, output=tmp_path, scale="tiny", systems=systems)
    assert set(copy.glob("translations/*")) > before[0]
    assert set(copy.glob("releases/*")) == before[1]
    assert shards[0].exists()


def test_a_file_of_the_users_is_replaced_only_by_force(reports, release, work, tmp_path):
    (mine := tmp_path / "subtitles-2.md").write_text("mine")
    settings = {"data": release, "output": tmp_path, "scale": "tiny"}
    with pytest.raises(cotext.CotextError, match=r"subtitles-2\.md: cotext did not write it"):
        cotext.reproduce("subtitles-2", **settings)
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "mine"
    cotext.reproduce("subtitles-2", work=work, force=True, **settings)
    cotext.reproduce("subtitles-2", work=work, **settings)
    assert mine.read_bytes() == (work.parent / mine.name).read_bytes()


def test_a_longer_run_resumes_and_is_scored_again(reports, release, work, tmp_path):
    shutil.copytree(work / "subtitles-tiny", tmp_path / "work" / "subtitles-tiny")
    settings = {"data": release, "output": tmp_path, "scale": "tiny", "systems": ["baseline"]}
    kept = tmp_path / "work" / "subtitles-tiny" / "translations"
    before = len(list(kept.iterdir()))
    [report] = cotext.reproduce("subtitles-2", overrides={"training.updates": 3}, **settings)
    assert {name: run.updates for name, run in report.runs.items()} == {"baseline.en-ru": 3}
    assert len(list(kept.iterdir())) == before + 2
    assert "| Concat | not run | 31.0 |" in (tmp_path / "subtitles-2.md").read_text()
    with pytest.raises(cotext.CotextError, match=r"differs in model\.width"):
        cotext.reproduce("subtitles-2", overrides={"model.width": 32}, **settings)


def test_what_the_data_cannot_support_is_marked(sample, tmp_path):
    with deriving(sample.folder, tmp_path / "bare") as child:
        for config in ("ru-monolingual", "fr-monolingual", "en-ru-contrastive"):
            child.remove(config)
        commit_with_pages(child.writer, child.finish("remove"))
    arguments = ["subtitles-3", "biomed-3", "--data", str(tmp_path / "bare"), "-o", str(tmp_path)]
    narrowed = ["--systems", "generated,all", "--directions", "en-ru,en-fr", "--scale", "tiny"]
    result = CliRunner().invoke(main, ["reproduce", *arguments, *narrowed])
    subtitles, biomed = (tmp_path / f"{name}.md" for name in arguments[:2])
    assert result.stdout.splitlines() == [str(subtitles), str(biomed)]
    assert "| Generated | not reproduced | 85.6 |" in subtitles.read_text()
    assert "Not reproduced: the release has no en-ru-contrastive" in subtitles.read_text()
    assert "without en-fr-retrieved: the release has no general-domain" in biomed.read_text()
    assert "without en-fr-backtranslated: the release has no fr-monolingual" in biomed.read_text()


def test_the_corpus_is_quoted_in_files_of_examples_alone(reports, release, folder):
    sentences = [pair["fr"] for pair in release.table("en-fr")["translation"].to_pylist()]
    files = [file for file in (folder / "out").iterdir() if file.is_file()]
    quoting = {f.name for f in files if any(s in f.read_text("utf-8") for s in sentences)}
    assert quoting == {"biomed-b12.examples.md"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["biomed-8", "--spacy-pipeline", "en_absent"], "no spaCy pipeline en_absent"),
        (["biomed-4"], "biomed-4: neither a paper"),
        (["subtitles-2", "--systems", "all"], "there is no system 'all', only baseline,"),
        (["biomed-3", "--directions", "en-ru"], "there is no direction 'en-ru'"),
        (["biomed-3", "--test-sets", "scielo"], "there is no test set 'scielo', only test"),
        (["subtitles-2", "--set", "training.steps=1"], "unknown field `steps`"),
    ],
)
def test_mistakes_get_one_line(arguments, message, sample, tmp_path):
    places = ["--data", str(sample.folder), "-o", str(tmp_path)]
    result = CliRunner().invoke(main, ["reproduce", *arguments, *places])
    assert result.exit_code == 1 and message in result.stderr.splitlines()[-1]
