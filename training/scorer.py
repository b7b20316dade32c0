"""Fit `style`'s model: the networks in folds, and then its calibration and cut on what each fold's
networks made of the sources that they never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
from scipy import special

from authclust.linking.groups.case import empirical_bounds
from authclust.linking.network import Ensemble
from authclust.linking.pairs import Float32Array, Floats
from authclust.linking.style import Model
from authclust.linking.style.calibration import CONDITION_NAMES, KNOTS, Calibration, conditions
from authclust.linking.style.clusters import Cut, cluster
from authclust.linking.style.features import CORPUS_FEATURES, PREVIOUS_LOGIT
from authclust.tuning.sampling import Sampler
from authclust.tuning.trials import Trials, fit_calibration
from training.episodes import FOLDS, Kind
from training.examples import CorpusExample
from training.network import Recipe
from training.parallel import in_parallel
from training.sources import GENRES, Sources
from training.stacking import fit_rounds

_PARTS = 2
_EARLY = Recipe(
    steps=8000,
    corpus_features=CORPUS_FEATURES,
    hidden=(128, 64),
    decay=0.2,
    noise=0.1,
    offset_penalty=0.01,
)
RANKING = (_EARLY, _EARLY, replace(_EARLY, offset_penalty=0.03))
CORRECTION = Recipe(
    steps=6000,
    corpus_features=CORPUS_FEATURES,
    hidden=(96, 48),
    noise=0.15,
    corrects=PREVIOUS_LOGIT,
)
_ROWS = 3_000_000
# These shares of the episodes are made to look wholly, or partly, unfamiliar to the encoder.
_WHOLLY_OF_POSTS, _WHOLLY_OF_OTHERS, _PARTLY = 0.15, 0.35, 0.25
_POSTS = {name for names in GENRES.values() for name in names}
_PENALTY = 0.01
_SLOPES, _SPARSE_PIVOTS, _DENSE_PIVOTS = (2, 3), (0.4, 0.48), (0.3, 0.36, 0.42, 0.48)
"""The cuts that are tried. A pivot is the score that is sharpened to 0.5."""
_DENSE, _MOST_TEXTS_TO_CUT = 0.16, 400


@dataclass(frozen=True)
class HeldOut:
    """An example, as scored by networks that never saw its source."""

    example: CorpusExample
    logits: Float32Array
    conditions: Floats

    def scores(self, calibration: Calibration) -> Floats:
        return calibration.scores(self.logits, self.conditions)

    def prior(self, scores: Floats) -> float:
        size = len(self.example.authors)
        return float(scores @ self.example.counts / (size * (size - 1) / 2))

    def f(self, scores: Floats, cut: Cut) -> float:
        """Return the BCubed F of the clusters."""
        authors, pairs = self.example.authors, self.example.batch.similarities
        sharpened = cut.sharpened(scores, self.prior(scores))
        labels = cluster(pairs.first, pairs.second, sharpened, len(authors))
        _, cells = np.unique(authors * len(labels) + labels, return_inverse=True)
        precision, recall = (
            np.mean(np.bincount(cells)[cells] / np.bincount(own)[own]) for own in (labels, authors)
        )
        return float(2 * precision * recall / (precision + recall))


def examples_of(kind: Kind, sources: Sources, random: np.random.Generator) -> list[CorpusExample]:
    def part(count: int, random: np.random.Generator) -> list[CorpusExample]:
        drawn = kind.draw(sources, Sampler(random), count)
        return [*filter(None, (CorpusExample.of(episode, random) for episode in drawn))]

    counts = [(kind.count + at) // _PARTS for at in range(_PARTS)]
    parts = in_parallel(
        [partial(part, *own) for own in zip(counts, random.spawn(_PARTS), strict=True)]
    )
    return [example for own in parts for example in own]


def in_folds(
    examples: Sequence[CorpusExample], kind: Kind, random: np.random.Generator
) -> list[list[CorpusExample]]:
    """Weigh the examples as their kind, and make some of them look unfamiliar to the encoder."""
    folds: list[list[CorpusExample]] = [[] for _ in FOLDS]
    places = {source: at for at, sources in enumerate(FOLDS) for source in sources}
    between = Sampler(random).between
    for example, chosen in zip(
        examples, random.integers(len(FOLDS), size=len(examples)), strict=True
    ):
        episode, chance = example.episode, random.random()
        if episode.leans and chance < 0.7:
            example = example.in_unfamiliar_genre(between(0.1, 0.4), random)
        elif chance < (_WHOLLY_OF_POSTS if episode.source in _POSTS else _WHOLLY_OF_OTHERS):
            example = example.in_unfamiliar_genre(0.6, random)
        elif chance > 1 - _PARTLY:
            example = example.in_unfamiliar_genre(between(0.03, 0.45), random)
        episode = replace(episode, weight=kind.weight * episode.weight, ranks=kind.ranks)
        folds[places.get(episode.source, chosen)].append(replace(example, episode=episode))
    return folds


def fit_networks(
    folds: Sequence[Sequence[CorpusExample]],
    random: np.random.Generator,
    *,
    ranking: Sequence[Ensemble] = (),
    scale: float = 1,
) -> tuple[tuple[Ensemble, ...], list[tuple[Float32Array, Floats]]]:
    """Return the rounds, and each example's held-out logits with its conditions.

    Given the `ranking` rounds, only the correction is fitted. `scale` is for rows and steps.
    """
    recipes = (CORRECTION,) if ranking else (*RANKING, CORRECTION)
    scaled = [replace(own, steps=round(scale * own.steps)) for own in recipes]
    stacked = fit_rounds(folds, random, scaled, rows=round(scale * _ROWS), after=ranking)
    held_out = [
        (after, conditions(example.batch.corpus_features, example.neighbourhood(before).summary()))
        for fold in zip(folds, stacked.before, stacked.after, strict=True)
        for example, before, after in zip(*fold, strict=True)
    ]
    return (*ranking, *map(Ensemble, stacked.rounds)), held_out


def fit_model(
    rounds: tuple[Ensemble, ...], held_out: Sequence[HeldOut], random: np.random.Generator
) -> Model:
    calibration = calibrated(held_out)
    calibration = replace(calibration, bounds=_bounds(held_out, calibration, random))
    # What is measured must be what is saved, and saving rounds the numbers.
    return Model.from_json(Model(rounds, calibration, best_cut(held_out, calibration)).to_json())


def calibrated(held_out: Sequence[HeldOut]) -> Calibration:
    trials = [
        Trials.of(
            own.logits,
            own.example.same,
            own.conditions,
            size=len(own.example.authors),
            weights=own.example.episode.weight * own.example.counts,
        )
        for own in held_out
    ]
    low, high = np.quantile([own.conditions for own in held_out], (0.001, 0.999), axis=0)
    identity = Calibration(low, high, np.zeros((1 + len(CONDITION_NAMES), len(KNOTS))), (1, 1))
    return fit_calibration(trials, identity, penalty=_PENALTY)


def best_cut(held_out: Sequence[HeldOut], calibration: Calibration) -> Cut:
    chosen = [own for own in held_out if len(own.example.authors) <= _MOST_TEXTS_TO_CUT]
    scored = [(own, own.scores(calibration)) for own in chosen]

    def worth(cut: Cut) -> float:
        return sum(own.example.episode.weight * own.f(scores, cut) for own, scores in scored)

    cuts = [cut_at(*own) for own in product(_SLOPES, _SPARSE_PIVOTS, _DENSE_PIVOTS)]
    return cuts[int(np.argmax(in_parallel([partial(worth, cut) for cut in cuts])))]


def cut_at(slope: float, sparse_pivot: float, dense_pivot: float) -> Cut:
    sparse, dense = (-slope * special.logit(own).item() for own in (sparse_pivot, dense_pivot))
    return Cut(float(slope), round(sparse, 3), round((dense - sparse) / _DENSE**0.5, 3))


def _bounds(
    held_out: Sequence[HeldOut], calibration: Calibration, random: np.random.Generator
) -> tuple[float, float]:
    """The empirical bounds, from one pair by one author and one by two from each corpus.

    More pairs of a corpus would not be independent trials.
    """
    trials = []
    for own in held_out:
        same, scores = own.example.same, own.scores(calibration)
        if same.any() and not same.all():
            chances = (side * own.example.counts.astype(float) for side in (same, ~same))
            chosen = scores[[random.choice(len(same), p=side / side.sum()) for side in chances]]
            logits = special.logit(np.append(chosen, own.prior(scores)).clip(1e-7))
            trials.append(np.exp(logits[:2] - logits[2]))
    return empirical_bounds(*np.transpose(trials))
