import json
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from cotext import build, filter_licenses, verify
from cotext.cache import sha256_of
from cotext.commands.cli import main
from cotext.errors import CotextError
from cotext.release.manifest import Input, SourceCounts, Tally
from tests.small_releases import line, nested, pair, row, write_release

LONG = "Forty-two patients were followed for eleven months after surgery."
A0, A1, HELD = pair("a", 0), pair("a", 1), pair("held", 0, LONG, "Une phrase de test.")
F0, G0, FILM = line("f", 0), line("g", 0), line("held", 0)


def problems(folder):
    findings = []
    with suppress(CotextError):
        verify(folder, on_finding=findings.append)
    assert findings
    return [problem for finding in findings for problem in finding.problems]


def abstracts(*train, **others):
    more = {name.replace("_", "-"): splits for name, splits in others.items()}
    return {"en-fr": {"train": [A0, *train], "test.x": [HELD]}, **more}


def subtitles(*completed, held=FILM):
    """A config as built, and one in which `completed` stand for the row of the film f."""
    return {
        "en-ru": {"train": [F0, G0], "test": [FILM]},
        "en-ru-random": {"train": [*(completed or [F0]), G0], "test": [held]},
    }


@pytest.fixture
def release(tmp_path):
    return write_release(tmp_path / "release", abstracts(A1))


def edit_manifest(release, change):
    file = release.folder / "manifest.json"
    manifest = json.loads(file.read_text())
    change(manifest)
    file.write_text(json.dumps(manifest, indent=2))


def first_shard(manifest):
    return manifest["configs"]["en-fr"]["splits"]["train"][0]


@pytest.mark.parametrize(
    "configs",
    [
        abstracts(A1, en_fr_documents={"train": [nested(A0, A1)], "test.x": [nested(HELD)]}),
        abstracts(en_fr_backtranslated={"train": [pair("b", 0, synthetic="en")]}),
        subtitles(line("f", 0, context=[G0], origin="random")),
        subtitles(line("f", 0, context=[F0, F0], origin="copy", slot=0)),
        subtitles(line("f", 0, context=[{**G0, "id": None}], origin="generated")),
        {"en-ru": {"train": [line("f", 0, "Yes.", "Да.")], "test": [line("g", 0, "Yes.", "Да.")]}},
        {"en-ru": {"train": [line("f", 1, context=[F0])]}},  # real context that is not a row
        {"en-fr": {"test._odd_": [A0]}},
        abstracts() | {"en-ru": {"train": [FILM]}},  # a film with the id of a held-out article
    ],
)
def test_sound_releases_pass(tmp_path, configs):
    assert verify(write_release(tmp_path, configs).folder) is None


@pytest.mark.parametrize(
    ("configs", "expected"),
    [
        (abstracts(A0), "en-fr: repeated ids: 1, such as 'a:0'"),
        (abstracts(pair("b", 0, id="held:0")), "en-fr: repeated ids: 1, such as 'held:0'"),
        (abstracts(pair("b", 0, group_id=None)), "en-fr: rows without an id or a group_id: 1"),
        (abstracts(pair("held", 1)), "en-fr: training rows from a held-out article: 1"),
        (
            abstracts(en_monolingual={"train": [row("held", 5, text="More of it.")]}),
            "en-monolingual: training rows from a held-out article: 1, such as 'held:5'",
        ),
        (
            abstracts(pair("b", 0, fr="UNE phrase, de test"), pair("b", 1, f"Yes. {LONG}")),
            "en-fr: training rows with a held-out sentence: 2, such as 'b:0'",
        ),
        (
            abstracts(en_monolingual={"train": [row("b", 0, text=LONG)]}),
            "en-monolingual: training rows with a held-out sentence: 1",
        ),
        (
            abstracts(en_fr_backtranslated={"train": [pair("b", 0, LONG, synthetic="en")]}),
            "en-fr-backtranslated: training rows with a held-out sentence: 1",
        ),
        (
            abstracts(
                en_fr_documents={
                    "train": [nested(A0, pair("a", 1, LONG))],
                    "test.x": [nested(HELD)],
                }
            ),
            "en-fr-documents: pairs that are not as in en-fr: 1, such as 'a:1'",
        ),
        (
            abstracts(A1, en_fr_documents={"train": [nested(A0)], "test.x": [nested(HELD)]}),
            "en-fr-documents: pairs of en-fr that it lacks: 1, such as 'a:1'",
        ),
        ({"en-fr-documents": {"train": [nested(A0)]}}, "en-fr-documents: the config whose pairs"),
        (
            {"en-ru": {"train": [line("held", 1)], "test": [FILM]}},
            "en-ru: training rows from a held-out film: 1",
        ),
        (
            subtitles() | {"ru-monolingual": {"train": [row("held", 3, text="Да.", context=[])]}},
            "ru-monolingual: training rows from a held-out film: 1",
        ),
        (subtitles(line("f", 0, "Other words.")), "en-ru-random: pairs that are not as in en-ru"),
        (
            subtitles(line("f", 0, context=[G0, FILM], origin="random")),
            "en-ru-random: training rows with context from a held-out film: 1, such as 'f:0'",
        ),
        (
            subtitles(line("f", 0, context=[{**FILM, "id": "g:0"}], origin="retrieved")),
            "en-ru-random: rows whose context is not what context_ids names: 1",
        ),
        (
            subtitles(line("f", 0, context=[{**FILM, "id": None}], origin="random")),
            "en-ru-random: rows whose context is not what context_ids names: 1",
        ),
        (
            subtitles(line("f", 0, context=[G0])),
            "en-ru-random: rows whose context is not what context_ids names: 1",
        ),
        (
            subtitles(held=line("held", 0, context=[G0], origin="random")),
            "en-ru-random: held-out rows whose context is not real: 1",
        ),
        (subtitles(line("f", 0, slot=1)), "en-ru-random: rows whose context columns do not match"),
    ],
)
def test_each_fault_in_the_rows_is_found_and_no_other(tmp_path, configs, expected):
    (found,) = problems(write_release(tmp_path, configs).folder)
    assert found.startswith(expected)


def test_what_the_builders_and_the_licence_filter_write_passes(tmp_path):
    whole = build("sample", output=tmp_path / "whole", workers=1)
    assert problems(whole.folder) == []
    filtered = filter_licenses(whole.folder, output=tmp_path / "open")
    assert filtered.digest != whole.digest
    assert problems(filtered.folder) == []


def test_missing_and_damaged_files(release):
    train, test = release.manifest.shards
    (release.folder / train.path).write_bytes(b"PAR1")
    (release.folder / test.path).unlink()
    (release.folder / "report.html").write_text("")
    assert problems(release.folder) == [
        f"{train.path}: has changed since it was written",
        f"{test.path}: is missing",
        "report.html: has changed since it was written",
        f"{train.path}: cannot be read as Parquet",
        f"{test.path}: cannot be read as Parquet",
    ]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda rows: rows.drop_columns("score"), "does not have the columns of abstracts"),
        (lambda rows: rows[:1], "has 1 rows, and the manifest says 2"),
        (lambda rows: rows[:0], "has no rows, which stops its config from loading"),
        (
            lambda rows: pa.concat_tables([rows[1:], rows[:1]]),
            "its values are not those that the manifest hashed",
        ),
    ],
)
def test_a_shard_rewritten_along_with_its_hash(release, change, expected):
    file = release.files("en-fr", "train")[0]
    pq.write_table(change(pq.read_table(file)), file)
    edit_manifest(release, lambda manifest: first_shard(manifest).update(sha256=sha256_of(file)))
    assert problems(release.folder) == [f"{release.manifest.shards[0].path}: {expected}"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("| `train` | 2 |", "| `train` | 2,000 |", "gives en-fr train 2,000 rows, and it has 2"),
        ("split: test.x", "split: test", "does not list the configs and shards of the manifest"),
        ("configs:", "configs: [", "does not list the configs and shards of the manifest"),
    ],
)
def test_a_card_rewritten_along_with_its_hash(release, old, new, expected):
    card = release.folder / "README.md"
    card.write_text(card.read_text().replace(old, new))
    edit_manifest(release, lambda manifest: manifest["pages"].update({card.name: sha256_of(card)}))
    assert problems(release.folder) == [f"README.md: {expected}"]


def test_a_card_without_a_hash(release):
    edit_manifest(release, lambda manifest: manifest["pages"].clear())
    assert problems(release.folder) == ["manifest.json: has no hash for README.md"]


@pytest.mark.parametrize(
    ("tally", "expected"),
    [
        (Tally(9, 2, {"short": 3}), "made-up read 9 pairs, but kept 2 and dropped 3"),
        (Tally(9, 6, {"short": 3}), "made-up kept 6 pairs, and the shards hold 2"),
    ],
)
def test_accounts_that_do_not_add_up(tmp_path, tally, expected):
    write_release(tmp_path, abstracts(), sources={"made-up": SourceCounts([], {"pairs": tally})})
    assert problems(tmp_path) == [f"manifest.json: {expected}"]


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("hf_" + "a1" * 17, "a Hugging Face token"),
        ("https://me:secret@example.org/a.zip", "an address with a password"),
        ("https://example.org/a?db=1&api_key=secret", "an address with a key"),
        ("Read from /home/someone/pubmed.", "a local path"),
        (r"Read from C:\Users\someone.", "a local path"),
        ("See https://example.org/data/home, and */data/a.xml.", None),
    ],
)
def test_private_matters_are_found_and_not_repeated(tmp_path, text, held):
    found = problems(write_release(tmp_path, abstracts(), description=text).folder)
    assert found == [f"manifest.json:6: holds {held}"] * bool(held)


def test_against_says_which_rows_changed_and_why(tmp_path):
    def built(name, rows, sha256, **more):
        counts = {"pairs": Tally(4, 4, {})}
        inputs = [Input("a.xml", 1, sha256), Input(f"{name}/b.xml", 1, "b"), Input(name, 1, name)]
        sources = {"made-up": SourceCounts(inputs, counts)}
        return write_release(tmp_path / name, {"en-fr": rows}, sources=sources, **more).folder

    old = built("old", {"train": [A0, A1, pair("b", 0)], "test": [HELD]}, "0")
    rows = {"train": [pair("a", 1, section="CON"), pair("c", 0), A0], "validation": [HELD]}
    new = built("new", rows, "1", description="Second.")
    changes = verify(new, against=old)
    assert changes.rows == [
        "en-fr train: 3 -> 3 rows (1 added, 1 removed, 1 changed in section)",
        "en-fr validation: new, with 1 rows",
        "en-fr test: gone, with its 1 rows",
    ]
    assert changes.causes == [
        'recipe.description: "" -> "Second."',
        "made-up: inputs added: new",
        "made-up: inputs removed: old",
        "made-up: inputs renamed: old/b.xml -> new/b.xml",
        "made-up: inputs changed: a.xml",
    ]
    alone = (old / "manifest.json").rename(tmp_path / "published.json")
    assert verify(new, against=alone).rows[0] == "en-fr train: 3 -> 3 rows, not the same ones"


def test_exit_status_and_output(release, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["verify", *map(str, arguments)])

    same = run(release.folder, "--against", release.folder / "manifest.json")
    assert same.exit_code == 0 and "The same rows" in same.stdout and "FAIL" not in same.stdout

    swapped = {"en-fr": {"train": [A1, A0], "test.x": [HELD]}}
    other = run(release.folder, "--against", write_release(tmp_path / "other", swapped).folder)
    assert other.exit_code == 1 and "the same ones, in another order" in other.stdout

    leaky = run(write_release(tmp_path / "leaky", abstracts(pair("held", 1))).folder)
    assert leaky.exit_code == 1 and "FAIL no held-out article" in leaky.stdout
    assert len(leaky.stderr.splitlines()) == 1

    assert "neither a release nor a manifest" in run(release.folder, "--against", tmp_path).stderr


def film(name, numbers, words="This is what was said at"):
    return [line(name, at, f"{words} {n}.", f"{name} {at}") for at, n in enumerate(numbers)]


def article(name, numbers):
    return [pair(name, at, f"{LONG[:-1]} number {n}.") for at, n in enumerate(numbers)]


TEST_FILM = film("held", range(10))
DRAWN = {"validation": ["copy"], "test": ["held"]}


@pytest.mark.parametrize("split", ["test", "test.given", "validation"])
def test_a_version_of_a_held_out_film_is_found_by_its_text(tmp_path, split):
    copy = film("copy", [0, 1, 2, 50, 4, 5, 51, 7, 8, 52, 53], "THIS is what was said - at")
    monolingual = [row("alone", n, text=each["translation"]["en"]) for n, each in enumerate(copy)]
    configs = {
        "en-ru": {"train": [*copy[:5], *film("other", range(20, 30)), *copy[5:]], split: TEST_FILM},
    }
    assert problems(write_release(tmp_path, configs).folder) == [
        "en-ru: training films that are mostly the text of a held-out one: 1, "
        "such as 'copy', a version of 'held'"
    ]
    russian = [
        each | {"translation": {"en": "", "ru": each["translation"]["en"]}} for each in TEST_FILM
    ]
    configs = {"en-ru": {split: russian}, "ru-monolingual": {"train": monolingual}}
    (found,) = problems(write_release(tmp_path, configs).folder)
    assert found.startswith("ru-monolingual: training films that are mostly the text of a held-out")


def test_films_may_share_lines_and_windows_may_overlap(tmp_path):
    window = "It is one long sentence. And here is the second."
    train = [*film("other", [0, 1, 2, 3, 4, *range(20, 26)]), line("window/1", 0, window)]
    configs = {"en-ru": {"train": train, "test": [*TEST_FILM, line("window/2", 0, window)]}}
    assert problems(write_release(tmp_path, configs).folder) == []


@pytest.mark.parametrize(
    ("config", "table", "make"), [("en-fr", "abstracts", article), ("en-ru", "subtitles", film)]
)
def test_only_drawn_validation_and_test_sets_must_be_apart(tmp_path, config, table, make):
    configs = {config: {"validation": make("copy", range(1, 11)), "test": make("held", range(10))}}
    assert problems(write_release(tmp_path, configs).folder) == []
    corpus = {"dev": 1, "test": 1, "sources": [{"name": "made-up"}]}
    older = {"recipe": {"name": "older", "description": "", table: corpus}}
    for changes in ({"held_out": {table: DRAWN}}, older):
        (found,) = problems(write_release(tmp_path, configs, **changes).folder)
        assert found.startswith(f"{config}: validation ")
        assert found.endswith("text of a test one: 1, such as 'copy', a version of 'held'")
