from pathlib import Path

import numpy as np
import pytest

import cotext
from cotext.builders.abstracts import align as abstracts
from cotext.builders.subtitles import align as subtitles
from cotext.normalizers.alignment import aligner

SAMPLE = Path(cotext.__file__).parent / "corpora" / "sample"


@pytest.mark.parametrize(
    ("kind", "stage", "inputs", "langs"),
    [("abstracts", abstracts, "scielo.xml", "en,fr"), ("subtitles", subtitles, "srt", "en,ru")],
)
def test_a_recipe_asks_for_embeddings(kind, stage, inputs, langs, tmp_path, monkeypatch):
    names, texts = set(), []

    def encode(batch):
        texts.extend(batch)
        return np.ones((len(batch), 1))

    monkeypatch.setattr(stage, "load_encoder", lambda name: names.add(name) or encode)
    monkeypatch.setattr(aligner, "SUBTITLE_BEAM", 20)  # the sample leaves little in doubt
    folder, recipe = tmp_path / "models" / "LaBSE", tmp_path / "recipe.toml"
    quick = "completions = []" if kind == "subtitles" else ""
    recipe.write_text(f"extends = '{kind}'\n[{kind}]\nembeddings = '{folder}'\n{quick}")
    release = cotext.build(
        recipe, SAMPLE / kind / inputs, output=tmp_path / "release", langs=langs, workers=1
    )
    assert names == {str(folder)}
    assert texts
    assert release.manifest.recipe[kind]["embeddings"] == "LaBSE"
