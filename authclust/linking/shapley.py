"""Share out a logit among the parts of the evidence, by their Shapley values.

A network has no single weight for a part. A part's Shapley value is how far the logit moves when
that part is revealed, averaged over the orders in which the parts can be revealed. The orders are
sampled, as in Štrumbelj and Kononenko (2010), so the values always add up to the logit exactly.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from authclust.linking.pairs import BoolArray


@dataclass(frozen=True)
class Shares:
    """A pair's logit, shared out. The base and the parts add up to it."""

    base: float
    """The logit with no part revealed."""
    parts: Mapping[str, float]


def shapley(
    names: Sequence[str], logits_of: Callable[[BoolArray], ArrayLike], *, orders: int = 12
) -> Shares:
    """`logits_of` maps the revealed parts, of shape (n_trials, n_parts), to a logit a trial."""
    count = len(names)
    turns = np.random.default_rng(0).random((orders, count)).argsort(axis=1)
    # Each order is also taken backwards, which cancels most of the sampling error.
    turns = np.vstack((turns, count - 1 - turns))
    revealed = turns[:, None, :] < np.arange(count + 1)[:, None]
    trials, which = np.unique(revealed.reshape(-1, count), axis=0, return_inverse=True)
    logits = np.asarray(logits_of(trials), float)[which.reshape(len(turns), -1)]
    parts = np.take_along_axis(np.diff(logits), turns, axis=1).mean(axis=0).tolist()
    return Shares(float(logits[0, 0]), dict(zip(names, parts, strict=True)))
