"""From the labelled corpora to the shipped model. The seed decides every draw."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from authclust.fitting.draws import Dealer
from authclust.fitting.examples import Example, example, survey
from authclust.fitting.recipe import draws
from authclust.fitting.sources import Group, Sources
from authclust.fitting.training import fit
from authclust.linking.style import Model


def prepared(sources: Sources, *, seed: int) -> list[tuple[Group | None, Example]]:
    """The recipe's examples, each with the group of PAN texts it uses, so one can be held out."""
    random, found = np.random.default_rng(seed), []
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        for draw in draws(sources, Dealer(np.random.default_rng(seed))):
            if surveyed := survey(draw.corpus):
                found.append((draw.group, example(*surveyed, draw.weight, random)))
    return found


def fitted(examples: Sequence[Example], *, seed: int) -> Model:
    with threadpool_limits(1):
        return fit(examples, np.random.default_rng(seed))
