"""One run of training: every stage in order, from random weights to the models' files.

Each stage has a generator of its own, which the seed decides, so it can be run again alone.
"""

import pickle
import sys
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from authclust.linking import models
from authclust.linking.network import Ensemble
from authclust.linking.style.model import shipped
from authclust.tuning.sampling import Pool, Sampler
from training import scorer
from training.encoder import train_encoder
from training.episodes import MIX
from training.examples import CorpusExample
from training.groups import aliases, cases, fitting
from training.parallel import in_parallel
from training.sources import Sources, load_sources
from training.validation import left_out

Result = TypeVar("Result")

_HELD_OUT_SCALE = 0.25


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    encoder_steps: int = 4500
    calibration_only: bool = False
    """Whether to keep the shipped encoder, ranking rounds and group models, and fit the rest."""


@dataclass
class Run:
    data: Path
    settings: Settings
    keep: Path | None = None
    """A folder for the stages' results. A stage whose result is there is not run again."""

    def train(self, output: Path) -> dict[str, dict[str, float]]:
        """Write every model, each before the next reads it. Returns the left-out figures."""
        output.mkdir(parents=True, exist_ok=True)
        if self.settings.calibration_only:
            ranking = shipped().rounds[:-1]
            for name in (models.ENCODER, models.GROUPS, models.BEHAVIOUR):
                (output / name).write_bytes((models.folder / name).read_bytes())
            models.folder = output
            return self.style(ranking)
        models.folder = output
        self.encoder()
        figures = self.style()
        self.groups()
        return figures

    def encoder(self) -> None:
        seed, steps = self.settings.seed, self.settings.encoder_steps
        encoder = self.stage(
            "encoder", lambda _: train_encoder(self.texts[0], seed=seed, steps=steps)
        )
        encoder.save(models.folder / models.ENCODER)

    def style(self, ranking: Sequence[Ensemble] = ()) -> dict[str, dict[str, float]]:
        folds = self.folds()
        rounds, logits = self.stage(
            "networks", partial(scorer.fit_networks, folds, ranking=ranking)
        )
        examples = (example for fold in folds for example in fold)
        held_out = [scorer.HeldOut(own, *its) for own, its in zip(examples, logits, strict=True)]
        model = self.stage("calibration", partial(scorer.fit_model, rounds, held_out))
        (models.folder / models.STYLE).write_text(model.to_json(), "utf-8")
        return left_out(held_out, model)

    def folds(self) -> list[list[CorpusExample]]:
        kinds = []
        for kind in MIX:
            name = kind.draw.__name__
            examples = self.stage(name, partial(scorer.examples_of, kind, self.sources))
            kinds.append(scorer.in_folds(examples, kind, self.generator(f"folds of {name}")))
        return [[*chain(*parts)] for parts in zip(*kinds, strict=True)]

    def groups(self) -> None:
        def part(own: Sources, scale: float, random: np.random.Generator) -> list[fitting.Example]:
            drawn = cases.cases(own, Sampler(random), scale=scale)
            return [example for case in drawn for example in fitting.examples(case)]

        def featurised(random: np.random.Generator) -> list[list[fitting.Example]]:
            taught, held = cases.split(self.sources)
            halves = [(taught, 0.5)] * 2 + [(held, _HELD_OUT_SCALE / 2)] * 2
            found = in_parallel([partial(part, *own, random.spawn(1)[0]) for own in halves])
            return [found[0] + found[1], found[2] + found[3]]

        taught, held = self.stage("cases", featurised)
        model = self.stage("groups", partial(fitting.fit, taught, held))
        (models.folder / models.GROUPS).write_text(model.to_json(), "utf-8")
        weights = self.stage("behaviour", partial(aliases.fit_behaviour, self.sources))
        (models.folder / models.BEHAVIOUR).write_text(weights.to_json(), "utf-8")

    @cached_property
    def texts(self) -> tuple[dict[str, Pool], Sources]:
        return self.stage("texts", lambda _: load_sources(self.data))

    @property
    def sources(self) -> Sources:
        return self.texts[1]

    def generator(self, name: str) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, zlib.crc32(name.encode())])

    def stage(self, name: str, work: Callable[[np.random.Generator], Result]) -> Result:
        file = self.keep and self.keep / f"{name}.pickle"
        if file and file.exists():
            with file.open("rb") as kept:
                return cast(Result, pickle.load(kept))
        start, result = time.monotonic(), work(self.generator(name))
        print(f"The stage {name!r} took {time.monotonic() - start:.0f} s.", file=sys.stderr)
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("wb") as kept:
                pickle.dump(result, kept, pickle.HIGHEST_PROTOCOL)
        return result
