"""Fitting the calibration's curve."""

import numpy as np
import pytest
from scipy import special

from authclust.linking.style.calibration import CONDITION_NAMES, KNOTS, Calibration
from authclust.tuning.trials import Trials, fit_calibration

COUNT = len(CONDITION_NAMES)


def with_weights(weights):
    return Calibration(-np.ones(COUNT), np.ones(COUNT), weights, (1, 1))


@pytest.mark.parametrize("seed", range(5))
def test_any_curve_rises_and_never_reaches_one(seed):
    random = np.random.default_rng(seed)
    calibration = with_weights(random.normal(size=(COUNT + 1, len(KNOTS))) / 2)
    logits, conditions = np.linspace(-30, 30, 500), 3 * random.normal(size=COUNT)
    assert (np.diff(calibration.log_odds(logits, conditions)) > 0).all()
    assert calibration.scores(logits, conditions).max() < 1


@pytest.mark.parametrize(("slope", "shift"), [(0.5, -1), (2, 1)], ids=["too high", "too low"])
def test_logits_are_corrected_in_either_direction_where_they_are_wrong(slope, shift):
    random, trials = np.random.default_rng(0), []
    logits = np.linspace(-6, 6, 20_000, dtype="f4")
    cases = (np.zeros(COUNT), logits), (np.eye(COUNT)[0], slope * logits + shift)
    for conditions, truth in cases:
        same = random.random(len(logits)) < special.expit(truth)
        trials.append(Trials.of(logits, same, conditions, size=200, weights=1))
    start = with_weights(np.zeros((COUNT + 1, len(KNOTS))))
    fitted = fit_calibration(trials, start, penalty=1e-4)
    for conditions, truth in cases:
        assert np.abs(fitted.scores(logits, conditions) - special.expit(truth)).max() < 0.05
