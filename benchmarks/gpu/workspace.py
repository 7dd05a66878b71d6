"""The data and the runs that the kit's steps work on. Each is made by the first that needs it."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cotext
from cotext.baselines.experiment import parse_overrides
from cotext.baselines.runs import Run
from cotext.cache import key_of

# One layer a side and one shape of batch, since compiling is most of a rehearsal's time.
_REHEARSAL = (
    "vocabulary.size=512",
    "vocabulary.sentences=2000",
    "model.encoder_layers=1",
    "model.decoder_layers=1",
    "model.width=32",
    "model.feed_forward=64",
    "model.heads=2",
    "training.updates=20",
    "training.update_tokens=1024",
    "training.max_length=64",
    "training.learning_rate=4e-3",
    "training.warmup=5",
    "training.log_every=5",
    "validation.rows=8",
)
# Long enough for a model that ends its sentences, which a benchmark of decoding needs.
_SHORT_RUN = {
    "model.tie_source": True,  # or its export could not be fine-tuned
    "training.updates": 1500,
    "training.warmup": 800,
    "training.learning_rate": 7e-4,
    "training.log_every": 50,
    "validation.rows": 200,
}


@dataclass(frozen=True, slots=True)
class Workspace:
    data: Path  # the kit's
    scratch: Path
    rehearses: bool
    given_settings: tuple[str, ...] = ()

    @property
    def device(self) -> str:
        return "cpu" if self.rehearses else "cuda"

    @property
    def settings(self) -> tuple[str, ...]:
        return _REHEARSAL * self.rehearses + self.given_settings

    @property
    def runs(self) -> Path:
        """Other settings get another folder, since a run refuses to change."""
        return self.scratch / f"runs-{key_of(self.settings)[:12]}"

    @property
    def abstracts(self) -> Path:
        return self.data / "abstracts"

    @property
    def short_run_settings(self) -> dict[str, Any]:
        return _SHORT_RUN | parse_overrides(self.settings)

    def train(self, experiment: str, name: str, changes: dict[str, Any]) -> Run:
        """A short run on the abstracts, resumed or finished if it has begun."""
        run: Run = cotext.train(
            experiment,
            data=self.abstracts,
            output=self.runs / name,
            overrides=self.short_run_settings | changes,
            device=self.device,
        )
        return run

    def dialogue(self) -> Path:
        """The release with completed contexts, which is too large to carry."""
        release, raw = self.scratch / "dialogue", self.scratch / "raw-dialogue"
        if not (built := self.scratch / "dialogue-built").exists():
            shutil.rmtree(raw, ignore_errors=True)
            shutil.unpack_archive(self.data / "dialogue.zip", raw)
            if self.rehearses:
                _cut_down(raw)
            held_out = {"dev": 1, "test": 1} if self.rehearses else {}
            recipe = Path(__file__).with_name("dialogue.toml")
            cotext.build(recipe, sorted(raw.iterdir()), output=release, **held_out)
            built.touch()
        return release


def _cut_down(raw: Path) -> None:
    for file in raw.glob("*/*"):
        if file.suffix == ".json":
            file.write_text(json.dumps(json.loads(file.read_bytes())[:20]))
        elif not file.name.startswith("friends"):
            file.unlink()
    for folder in list(raw.iterdir()):
        if not any(folder.iterdir()):
            folder.rmdir()
