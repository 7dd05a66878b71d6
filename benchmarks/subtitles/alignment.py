"""How well subtitles are aligned, against the gold pairs of the SEAS project.

python -m benchmarks.subtitles.alignment ../shared/data [--embeddings MODEL]
"""

import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

import cotext
from benchmarks.alignment.gold import read_gold, sides, strict_f1
from benchmarks.alignment.seas import FOLDERS, Episode, letters, read_episodes, read_pairs
from cotext.normalizers.alignment import align_documents, learn_lexicon
from cotext.normalizers.alignment.evidence.similarities import Encoder
from cotext.normalizers.alignment.model import fitted_model
from cotext.normalizers.alignment.timed import align_subtitles

RECIPE = 'extends = "subtitles"\n[subtitles]\ncompletions = []\nmonolingual = false\n'
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)

Judged = list[tuple[Episode, list[tuple[float, bool]]]]


def scores(seas: Path, lang: str) -> tuple[float, float, float]:
    """Precision, recall and F1 of a build, pooled over the titles, on letters and digits only."""
    titles = filter(Path.is_dir, seas.iterdir())
    gold = Counter((title.name, *pair) for title in titles for pair in read_pairs(title, lang))
    with tempfile.TemporaryDirectory() as folder:
        recipe = Path(folder, "pairs.toml")
        recipe.write_text(RECIPE)
        release = cotext.build(recipe, seas, output=Path(folder, "out"), langs=["en", lang])
        rows = release.table(release.default_config, "train").to_pylist()
    built = Counter(
        (row["group_id"], *(letters(row["translation"][each]) for each in ("en", lang)))
        for row in rows
    )
    right = (gold & built).total()
    return right / built.total(), right / gold.total(), 2 * right / (gold + built).total()


def cross_validate(episodes: Sequence[Episode], encoder: Encoder | None) -> list[Judged]:
    """Each title under networks fitted on the others: without embeddings, then with them."""
    from tools.aligner.subtitles import fit_subtitles  # needs PyTorch

    encoders = [None, encoder] if encoder else [None]
    results: list[Judged] = [[] for _ in encoders]
    for title in sorted({episode.title for episode in episodes}):
        model = fit_subtitles([e for e in episodes if e.title != title], fitted_model(), encoder)
        for episode in (e for e in episodes if e.title == title):
            lexicon = learn_lexicon(sides(e.gold for e in episodes if e.lang == episode.lang))
            for judged, each in zip(results, encoders, strict=True):
                (beads,) = align_documents(sides([episode.gold]), lexicon, model, each)
                judged.append((episode, episode.judge(beads)))
    return results


def pair_f1(judged: Judged) -> float:
    kept = [right for _, pairs in judged for score, right in pairs if score >= THRESHOLDS[0]]
    return 2 * sum(kept) / (len(kept) + sum(len(episode.pairs) for episode, _ in judged))


def report(judged: Judged) -> None:
    for lang in FOLDERS:
        own = [each for each in judged if each[0].lang == lang]
        titles = ", ".join(f"{each[0].title[:16]} {pair_f1([each]):.3f}" for each in own)
        click.echo(f"  en-{lang} pair F1 {pair_f1(own):.3f} ({titles})")
    pairs = [pair for _, own in judged for pair in own]
    for low, high in zip(THRESHOLDS, (*THRESHOLDS[1:], 1.01), strict=True):
        band = [right for score, right in pairs if low <= score < high]
        above = [right for score, right in pairs if score >= low]
        click.echo(
            f"  score from {low:.2f}: {sum(above) / len(above):.3f} of {len(above):,} pairs right;"
            f" up to {min(high, 1):.2f}: {sum(band) / max(1, len(band)):.2f} of {len(band):,}"
        )


def milliseconds_a_film(episodes: Sequence[Episode]) -> float:
    """CPU time to match the clocks and align, with the lexicon given: the fastest of five runs."""
    films = sides(episode.gold for episode in episodes if episode.lang == "de")
    lexicon, runs = learn_lexicon(films), []
    for _ in range(5):
        start = time.process_time()
        for film in films:
            align_subtitles(*film, lexicon)
        runs.append(time.process_time() - start)
    return 1000 * min(runs) / len(films)


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--embeddings", metavar="MODEL")
@click.option("--vectors", type=click.Path(path_type=Path), help="A folder to keep embeddings in.")
def main(data: Path, embeddings: str | None, vectors: Path | None) -> None:
    """DATA is the folder of real inputs."""
    import torch

    from tools.aligner.vectors import stored_encoder

    torch.set_num_threads(1)
    seas = data / "subtitles" / "gold_align" / "seas"
    episodes = read_episodes(seas)
    encoder = stored_encoder(embeddings, vectors) if embeddings else None
    for name, judged in zip(("", ", embeddings"), cross_validate(episodes, encoder), strict=False):
        click.echo(f"Leave one title out{name}")
        report(judged)
    click.echo("A build with the shipped weights, which were fitted on these titles")
    for lang in FOLDERS:
        precision, recall, f1 = scores(seas, lang)
        click.echo(f"  en-{lang} precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")
    click.echo(f"CPU time to align an episode: {milliseconds_a_film(episodes):.0f} ms")
    if encoder:
        corpus = read_gold(data / "alignment" / "textberg_test.jsonl")
        aligned = align_documents(sides(corpus), learn_lexicon(sides(corpus)), encoder=encoder)
        click.echo(f"Text+Berg strict F1 with embeddings: {strict_f1(corpus, aligned):.3f}")


if __name__ == "__main__":
    main()
