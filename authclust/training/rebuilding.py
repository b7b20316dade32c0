"""From the labelled corpora to the shipped scorer. The seed decides every draw."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from authclust.linking.network import Network
from authclust.linking.style import Model
from authclust.linking.style.encoder import Encoder
from authclust.training.episodes import Episode
from authclust.training.examples import CorpusExample, fit
from authclust.training.sampling import Sampler
from authclust.training.sources import GENRES

Prepared = tuple[Episode, CorpusExample]

_START = Path(__file__).with_name("start.json")
"""Fitting starts from these networks, which were fitted without the encoder on blogs, news and PAN.
They keep the model steady on the kinds of text that the encoder does not know."""
_LEARNING_RATE = 1e-3
# These shares of the episodes are made to look wholly, or partly, unfamiliar to the encoder.
_WHOLLY_OF_POSTS, _WHOLLY_OF_OTHERS, _PARTLY = 0.15, 0.45, 0.35
_POSTS = {name for names in GENRES.values() for name in names}
_PARTS = 8


def prepared(
    episodes: Iterable[Episode], encoder: Encoder | None, *, jobs: int = -1
) -> list[Prepared]:
    """Featurise the episodes, in so many processes."""
    drawn = list(episodes)
    found = Parallel(jobs)(
        delayed(_examples)(drawn[at::_PARTS], at, encoder) for at in range(_PARTS)
    )
    return [both for part in found for both in part]


def fitted(
    examples: Sequence[Prepared],
    *,
    seed: int,
    without: Collection[str] = (),
    rows: int = 1_500_000,
    steps: int = 6000,
) -> Model:
    """Fit the scorer on the episodes that use none of the sources in `without`."""
    random = np.random.default_rng(seed)
    used = [_shifted(*both, random) for both in examples if not {*both[0].sources} & {*without}]
    start = Model.from_json(_START.read_text("utf-8"))
    with threadpool_limits(1):
        model = fit(
            [used], random, rows=rows, steps=steps, start=start, learning_rate=_LEARNING_RATE
        )
    return Model(tuple(map(_rounded, model.rounds)))


def _rounded(network: Network) -> Network:
    """Four decimals keep the file small."""
    layers = tuple((weights.round(4), biases.round(4)) for weights, biases in network.layers)
    return replace(network, layers=layers)


def _shifted(
    episode: Episode, example: CorpusExample, random: np.random.Generator
) -> CorpusExample:
    """Make some of the corpora look unfamiliar to the encoder, a little or wholly."""
    chance = random.random()
    if chance < (_WHOLLY_OF_POSTS if _POSTS & {*episode.sources} else _WHOLLY_OF_OTHERS):
        return example.in_unfamiliar_genre(0.6, random)
    if chance > 1 - _PARTLY:
        return example.in_unfamiliar_genre(Sampler(random).between(0.03, 0.45), random)
    return example


def _examples(episodes: Sequence[Episode], seed: int, encoder: Encoder | None) -> list[Prepared]:
    random = np.random.default_rng(seed)
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        found = [CorpusExample.of(own.corpus, own.weight, random, encoder) for own in episodes]
    return [(own, example) for own, example in zip(episodes, found, strict=True) if example]
