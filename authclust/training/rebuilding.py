"""From the labelled corpora to the shipped scorer. The seed decides every draw."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from authclust.linking.style import Model
from authclust.linking.style.encoder import Encoder
from authclust.training.episodes import Episode
from authclust.training.examples import CorpusExample, fit

Prepared = tuple[Episode, CorpusExample]

_FOLDS = 4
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
    examples: Sequence[Prepared], *, seed: int, without: Collection[str] = (), **sizes: int
) -> Model:
    """Fit the scorer on the episodes that use none of the sources in `without`."""
    examples = [both for both in examples if not {*both[0].sources} & {*without}]
    # A source stays in one fold, so that later rounds learn how earlier ones fare on a new one.
    names = sorted({episode.sources[0] for episode, _ in examples if episode.sources})
    folds: list[list[CorpusExample]] = [[] for _ in range(_FOLDS)]
    for number, (episode, example) in enumerate(examples):
        at = names.index(episode.sources[0]) if episode.sources else number
        folds[at % _FOLDS].append(example)
    with threadpool_limits(1):
        return fit(folds, np.random.default_rng(seed), start=None, **sizes)


def _examples(episodes: Sequence[Episode], seed: int, encoder: Encoder | None) -> list[Prepared]:
    random = np.random.default_rng(seed)
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        found = [CorpusExample.of(own.corpus, own.weight, random, encoder) for own in episodes]
    return [(own, example) for own, example in zip(episodes, found, strict=True) if example]
