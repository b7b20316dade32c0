"""The measures by which forensic science judges likelihood ratios, and intervals for rates."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from authclust.analysis.attribution.records import Interval, Misleading, RatioValidation
from authclust.linking.pairs import BoolArray, Floats, Ints

_MISLEADING = (
    ("The ratio was against the true writer", True, 1),
    ("The ratio was against the true writer by over 10 to 1", True, 0.1),
    ("The ratio was for somebody who did not write the text", False, 1),
    ("The ratio was for such a person by over 10 to 1", False, 10),
)


def cllr(same: Floats, different: Floats) -> float:
    """The log-likelihood-ratio cost of Brümmer and du Preez (2006), from the trials' ratios."""
    return float(np.log2(1 + 1 / same).mean() + np.log2(1 + different).mean()) / 2


def cllr_min(same: Floats, different: Floats) -> float:
    """The cost after the best monotonic recalibration, found by pooling adjacent violators."""
    # Equal ratios must stay equal, so they are pooled first.
    values, places = np.unique(np.concatenate((same, different)), return_inverse=True)
    own, other = places[: len(same)], places[len(same) :]
    hits, misses = (np.bincount(at, minlength=len(values)) / len(at) for at in (own, other))
    fitted = optimize.isotonic_regression(hits / (hits + misses), weights=hits + misses).x
    return float(np.log2(1 / fitted[own]).mean() + np.log2(1 / (1 - fitted[other])).mean()) / 2


def interval(errors: Sequence[float], trials: Sequence[float]) -> Interval:
    """A 95% interval for an error rate, from each writer's errors and trials.

    One writer's texts tend to fail together, so they show less than as many independent trials
    would. This is the Clopper-Pearson interval at the effective sample size (Korn and Graubard
    1998), which is never taken to be more than the real one.
    """
    wrong, counts = np.asarray(errors, float), np.asarray(trials, float)
    size, writers = counts.sum(), np.count_nonzero(counts)
    rate = wrong.sum() / size
    spread = np.square(wrong - rate * counts).sum() / size**2
    if writers > 1 and spread > 0:
        size = min(size, rate * (1 - rate) / (spread * writers / (writers - 1)))
    failed, passed = rate * size, (1 - rate) * size
    return (
        float(special.betaincinv(failed, passed + 1, 0.025)) if failed else 0.0,
        float(special.betaincinv(failed + 1, passed, 0.975)) if passed else 1.0,
    )


def assess(ratios: Floats, same: BoolArray, writers: Ints) -> RatioValidation | None:
    """Judge trials, each given as its ratio, whether it was true, and who wrote its text."""
    if same.all() or not same.any():
        return None
    misleading = []
    for evidence, kind, beyond in _MISLEADING:
        chosen = same == kind
        wrong = ratios[chosen] < beyond if kind else ratios[chosen] > beyond
        errors, trials = np.bincount(writers[chosen], wrong), np.bincount(writers[chosen])
        misleading.append(
            Misleading(
                evidence=evidence,
                same_author=kind,
                beyond=beyond,
                count=int(wrong.sum()),
                trials=len(wrong),
                rate=float(wrong.mean()),
                interval=interval(errors.tolist(), trials.tolist()),
            )
        )
    true, false = np.sort(ratios[same]), np.sort(ratios[~same])
    return RatioValidation(
        cllr=cllr(true, false),
        cllr_min=cllr_min(true, false),
        misleading=tuple(misleading),
        same_author=tuple(true.tolist()),
        different_author=tuple(false.tolist()),
    )
