"""From likelihood ratios to probabilities, under what the user assumes beforehand."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from authclust.core.errors import UsageError
from authclust.linking.pairs import Floats, Ints

PRIOR_OF_NONE = 0.5
"""The default prior probability that no candidate is the writer."""
THRESHOLD = 0.8
"""By default, a candidate is named above this probability."""


@dataclass(frozen=True)
class Assumptions:
    """What the user takes as given. The candidates have equal shares of the remaining prior."""

    prior_of_none: float = PRIOR_OF_NONE
    threshold: float = THRESHOLD

    @classmethod
    def of(
        cls, *, closed: bool, prior_none: float | None, threshold: float | None
    ) -> "Assumptions":
        """Check the options of `identify`, and fill in their defaults."""
        if closed and prior_none:
            raise UsageError("--closed means --prior-none 0; give only one of the two.")
        if prior_none is not None and not 0 <= prior_none < 1:
            raise UsageError(f"--prior-none is {prior_none}; it must be 0 or more, and under 1.")
        if threshold is not None and not 0 < threshold < 1:
            raise UsageError(f"--threshold is {threshold}; it must be over 0 and under 1.")
        return cls(
            0.0 if closed else PRIOR_OF_NONE if prior_none is None else prior_none,
            THRESHOLD if threshold is None else threshold,
        )


@dataclass(frozen=True)
class Posterior:
    prior: float
    """The prior probability of each candidate."""
    probabilities: Floats
    """Shape (texts, candidates). With `none`, each row adds up to 1."""
    none: Floats
    """Shape (texts,): the probability that no candidate wrote the text."""

    @property
    def ratios(self) -> Floats:
        """Posterior odds over prior odds: each candidate against everybody else."""
        odds: Floats = self.probabilities / (1 - self.probabilities)
        # Rounding makes a ratio of no evidence exactly 1, so that it counts for neither side.
        return (odds * (1 - self.prior) / self.prior).round(10)

    def named(self, threshold: float) -> Ints:
        """For each text, the candidate who is named, or -1. The prior alone names nobody."""
        best = self.probabilities.argmax(axis=1)
        passes = (self.probabilities.max(axis=1) > threshold) & (self.ratios.max(axis=1) > 1)
        return np.where(passes, best, -1)


def posterior(ratios: Floats, bounds: Floats, prior_of_none: float = PRIOR_OF_NONE) -> Posterior:
    """Apply Bayes' rule to candidates who exclude each other.

    `ratios`, of shape (texts, candidates), compare each candidate with a writer who is no
    candidate. Evidence against the rivals counts for a candidate too, so the resulting ratio
    could pass the `bounds`, of shape (texts, 2). A probability that would do so is held at its
    bound, and the others are scaled by one factor so that all still add up to 1.
    """
    prior = (1 - prior_of_none) / ratios.shape[1]
    least, most = special.expit(np.log(bounds) + special.logit(prior)).T[:, :, None]
    low, high = np.full((2, len(ratios), 1), [[[-60.0]], [[60.0]]])
    for _ in range(64):  # bisection on the logarithm of that factor, for all texts at once
        middle = (low + high) / 2
        probabilities = np.clip(np.exp(middle) * prior * ratios, least, most)
        none = np.exp(middle) * prior_of_none
        over = probabilities.sum(axis=1, keepdims=True) + none > 1
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return Posterior(prior, probabilities, none[:, 0])
