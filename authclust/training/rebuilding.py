"""From the labelled corpora to the shipped model. The seed decides every draw."""

from collections.abc import Sequence
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

from authclust.linking.style import Model
from authclust.training.episodes import Draw, draws
from authclust.training.examples import Example, example, survey
from authclust.training.sampling import Sampler
from authclust.training.sources import Group, Sources
from authclust.training.training import fit

Prepared = tuple[Group | None, Example]
"""An example, with the group of PAN texts that it uses, so that one can be held out."""

_FOLDS = 4


def prepared(sources: Sources, *, seed: int) -> list[Prepared]:
    drawn = draws(sources, Sampler(np.random.default_rng(seed)))
    with get_context("spawn").Pool(2) as pool:
        return [found for found in pool.imap(_prepared, enumerate(drawn), 8) if found]


def fitted(examples: Sequence[Prepared], *, seed: int) -> Model:
    # A group stays in one fold, so that later rounds learn how earlier ones fare on new languages.
    groups = sorted({group for group, _ in examples if group})
    folds: list[list[Example]] = [[] for _ in range(_FOLDS)]
    for number, (group, ready) in enumerate(examples):
        folds[(groups.index(group) if group else number) % _FOLDS].append(ready)
    with threadpool_limits(1):
        return fit(folds, np.random.default_rng(seed))


def _prepared(numbered: tuple[int, Draw]) -> Prepared | None:
    number, draw = numbered
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        surveyed = survey(draw.corpus)
    return surveyed and (draw.group, example(*surveyed, draw.weight, np.random.default_rng(number)))
