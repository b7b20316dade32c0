"""From likelihood ratios to probabilities, under what the user assumes beforehand."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from authclust.analysis.attribution import PRIOR_OF_NONE
from authclust.linking.pairs import Floats, Ints
from authclust.linking.spec import FEW_WORDS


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

    def named(self, threshold: float, words: Floats | int = FEW_WORDS) -> Ints:
        """For each text, the candidate who is named, or -1.

        Whatever is assumed, the prior alone names nobody, and nor does a text of too few `words`.
        """
        best = self.probabilities.argmax(axis=1)
        passes = (self.probabilities.max(axis=1) > threshold) & (self.ratios.max(axis=1) > 1)
        return np.where(passes & (words >= FEW_WORDS), best, -1)


def posterior(ratios: Floats, bounds: Floats, prior_of_none: float = PRIOR_OF_NONE) -> Posterior:
    """Apply Bayes' rule to candidates who exclude each other.

    `ratios`, of shape (texts, candidates), compare each candidate with a writer who is no
    candidate. Evidence against the rivals counts for a candidate too, so the resulting ratio
    could pass the `bounds`, of shape (texts, candidates, 2). A probability that would do so is
    held at its bound, and the others are scaled by one factor so that all add up to 1.
    """
    prior = (1 - prior_of_none) / ratios.shape[1]
    if prior_of_none:  # In a closed set only their order and proportions count.
        ratios = np.clip(ratios, bounds[..., 0], bounds[..., 1])
    least, most = np.moveaxis(special.expit(np.log(bounds) + special.logit(prior)), -1, 0)
    low, high = np.full((2, len(ratios), 1), [[[-60.0]], [[60.0]]])
    for _ in range(64):  # bisection on the logarithm of that factor, for all texts at once
        middle = (low + high) / 2
        probabilities = np.clip(np.exp(middle) * prior * ratios, least, most)
        none = np.exp(middle) * prior_of_none
        over = probabilities.sum(axis=1, keepdims=True) + none > 1
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return Posterior(prior, probabilities, none[:, 0])


def closest(ratios: Floats, bounds: Floats) -> Floats:
    """Return each candidate's probability if the writer is known to be one of them."""
    return posterior(ratios, bounds, 0).probabilities if ratios.shape[1] > 1 else ratios**0
