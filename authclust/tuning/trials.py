"""Fit `style`'s calibration to labelled corpora. Training and `calibrate` both do it here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import optimize, special

from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints
from authclust.linking.reuse import find_shared_text
from authclust.linking.style.calibration import ANCHOR, KNOTS, Calibration
from authclust.linking.style.featuriser import Featuriser, PairBatch
from authclust.linking.style.tokens import normalise
from authclust.tuning.measuring import in_order
from authclust.tuning.sampling import Pool

LOGITS = np.linspace(-14, 20, 137)
"""Pairs are counted by the nearest of these, so that fitting takes no longer for more pairs."""


def featurised(
    corpus: Pool, genres: Mapping[str, str | None] = {}
) -> tuple[PairBatch, Ints] | None:
    """Return the model's input as linking makes it, and each row's author.

    It is `None` if the corpus has next to nothing to compare.
    """
    texts, authors = in_order(corpus, genres)
    found = find_shared_text(texts)
    originals = np.flatnonzero(found.representative == np.arange(len(texts))).tolist()
    read = {at: normalise(replace(texts[at], ignored=found.spans[at])) for at in originals}
    kept = [at for at in originals if read[at]]
    if len(kept) < 2:
        return None
    own = [texts[at].genre for at in kept]
    return Featuriser.fit_transform([read[at] for at in kept], genres=own)[1], authors[kept]


@dataclass(frozen=True)
class Trials:
    """One corpus's pairs, counted at each of `LOGITS`, and weighted for the loss."""

    conditions: Floats
    same: Floats
    different: Floats

    @classmethod
    def of(
        cls,
        logits: Float32Array,
        same: BoolArray,
        conditions: Floats,
        *,
        size: int,
        weights: Float32Array | float,
    ) -> Self:
        """Count the pairs of a corpus of `size` texts."""
        bins = np.searchsorted(LOGITS[1:] + LOGITS[:-1], 2 * logits)
        # Unweighted, the few large and dense corpora would hold nearly all of the loss. The
        # weight must not depend on the labels, or it would bias the probabilities.
        weights = weights / (size**0.75 * np.sqrt(1 + special.expit(logits).sum() / size))
        counts = (np.bincount(bins, weights * side, len(LOGITS)) for side in (same, ~same))
        return cls(conditions, *(own.astype(float) for own in counts))


def fit_calibration(trials: Sequence[Trials], start: Calibration, *, penalty: float) -> Calibration:
    """Minimise the log loss, over that of `start`, plus `penalty` times the squared change."""
    conditions, same, different = map(
        np.array, zip(*(vars(t).values() for t in trials), strict=True)
    )
    inputs = start.inputs(conditions)
    # How much of each segment lies between the anchor and each logit, negative below the anchor.
    runs = LOGITS.clip(KNOTS[:-1, None], KNOTS[1:, None])
    runs -= KNOTS[ANCHOR].clip(KNOTS[:-1, None], KNOTS[1:, None])

    def log_loss(weights: Floats) -> tuple[float, Floats]:
        values = inputs @ weights
        slopes = np.exp(values[:, 1:].clip(-8, 3))
        log_odds = KNOTS[ANCHOR] + values[:, :1] + slopes @ runs
        errors = (same + different) * special.expit(log_odds) - same
        total = float(np.sum((same + different) * np.logaddexp(0, log_odds) - same * log_odds))
        return total, inputs.T @ np.column_stack((errors.sum(axis=1), errors @ runs.T * slopes))

    def loss(change: Floats) -> tuple[float, Floats]:
        total, gradient = log_loss(start.weights + change.reshape(start.weights.shape))
        return (
            float(total / unit + penalty * change @ change),
            gradient.ravel() / unit + 2 * penalty * change,
        )

    unit = log_loss(start.weights)[0] + 1e-9
    change = optimize.minimize(loss, np.zeros(start.weights.size), method="L-BFGS-B", jac=True).x
    weights = start.weights + change.reshape(start.weights.shape)
    return Calibration.from_dict(replace(start, weights=weights).to_dict())
