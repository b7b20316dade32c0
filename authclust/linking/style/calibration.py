"""Turn the networks' logits into the probabilities that users see.

The model's last round has corrected the logits for the ways in which a corpus can mislead. It is
still too sure of itself on a source that it never saw, by an amount that depends on the corpus. So
a rising, piecewise linear curve maps logits to log odds. Its level and slopes are functions of the
corpus's conditions, fitted on sources that were left out.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from authclust.linking.network import checked, to_probability
from authclust.linking.pairs import Float32Array, Floats
from authclust.linking.style.features import SHARE_ROOT
from authclust.linking.style.featuriser import (
    CORPUS_FEATURE_NAMES,
    COVERAGE,
    MEAN_COSINE,
    familiarity,
)

KNOTS = np.array([-30, -6, -3, -1, 1, 3, 6, 10, 30.0])
ANCHOR = 3
"""The curve's level is its height at this knot."""
CONDITION_NAMES = (
    "log number of documents",
    "mean log length",
    "root of the density",
    "unfamiliarity",
    "mean cosine of the encoder",
    "mean coverage of the encoder",
    "unfamiliarity times the root of the density",
    "unfamiliarity times the mean log length",
    "unfamiliarity times the log number of documents",
)
_SIZE, _LENGTH = map(CORPUS_FEATURE_NAMES.index, CONDITION_NAMES[:2])


def conditions(corpus_features: Float32Array, summary: Float32Array) -> Floats:
    """Describe a corpus as `CONDITION_NAMES` lists, given its last round's summary.

    Each condition is scaled to differ by about 1 between ordinary corpora.
    """
    size, length = (corpus_features[_SIZE] - 4.5) / 2, (corpus_features[_LENGTH] - 4.5) / 1.5
    density, unfamiliar = 4 * summary[SHARE_ROOT] - 1, 1 - familiarity(corpus_features)
    encoder = 2 * corpus_features[MEAN_COSINE], 2 * (1 - corpus_features[COVERAGE])
    products = unfamiliar * np.array([density, length, size])
    return np.array([size, length, density, unfamiliar, *encoder, *products], float)


@dataclass(frozen=True, eq=False)
class Calibration:
    low: Floats
    high: Floats
    """Conditions are clipped to the range that was fitted on."""
    weights: Floats
    """Of shape (1 + n_conditions, n_knots). Its first row is a constant. Its first column gives the
    change of level, and the others give the log of each slope."""
    bounds: tuple[float, float]
    """The least and the greatest likelihood ratio that validation supports."""

    def log_odds(self, logits: Float32Array | Floats, conditions: Floats) -> Floats:
        [heights] = self.heights(conditions[None])
        return np.asarray(np.interp(logits, KNOTS, heights), float)

    def scores(
        self, logits: Float32Array | Floats, conditions: Floats, doubtful: ArrayLike = False
    ) -> Floats:
        """Return the probabilities. See `to_probability` for `doubtful`."""
        return to_probability(self.log_odds(logits, conditions), doubtful)

    def inputs(self, conditions: Floats) -> Floats:
        """Return what `weights` multiplies, for conditions of shape (n_corpora, n_conditions)."""
        return np.column_stack((np.ones(len(conditions)), conditions.clip(self.low, self.high)))

    def heights(self, conditions: Floats) -> Floats:
        """Return each corpus's log odds at the knots, of shape (n_corpora, n_knots)."""
        values = self.inputs(conditions) @ self.weights
        rises = np.exp(values[:, 1:].clip(-8, 3)) * np.diff(KNOTS)
        heights = np.column_stack((np.zeros(len(rises)), rises.cumsum(axis=1)))
        return np.asarray(heights - heights[:, [ANCHOR]] + KNOTS[ANCHOR] + values[:, :1])

    def to_dict(self) -> dict[str, Any]:
        return {name: np.round(own, 4).tolist() for name, own in vars(self).items()}

    @classmethod
    def from_dict(cls, entry: dict[str, Any]) -> Self:
        """Undo `to_dict`. Raises `ValueError` if a shape or a number is impossible."""
        count, (least, most) = len(CONDITION_NAMES), checked(entry["bounds"], 2).tolist()
        if not 0 < least <= 1 <= most:
            raise ValueError(entry["bounds"])
        low, high = checked(entry["low"], count), checked(entry["high"], count)
        return cls(low, high, checked(entry["weights"], count + 1, len(KNOTS)), (least, most))
