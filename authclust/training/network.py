"""Fit one small network by Adam.

This needs only NumPy, so that `calibrate` works without the `fit` extra.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import linalg, special

from authclust.linking.network import Network
from authclust.linking.pairs import Float32Array

_HIDDEN = (32, 16)
_BATCH = 1024
_DECAY = 0.1
# Noise on the corpus's own features, so that no corpus can be learnt by heart.
_NOISE = 0.25


def fit_network(
    rows: Float32Array,
    same: Float32Array,
    weights: Float32Array,
    random: np.random.Generator,
    *,
    steps: int,
    corpus_features: int,
    start: Network | None = None,
    learning_rate: float | None = None,
) -> Network:
    """Minimise the weighted log-loss. From a `start`, steps are small and the weights decay
    towards it (L2-SP; Li, Grandvalet and Davoine 2018).

    The last `corpus_features` columns describe a row's whole corpus.
    """
    sample = rows[:: len(rows) // 100_000 + 1]
    low, high = np.quantile(sample, (0.0002, 0.9998), axis=0).astype(np.float32)
    mean, scale = sample.mean(axis=0), sample.std(axis=0) + 0.05
    if start is None:
        arrays, rate = _initial((rows.shape[1], *_HIDDEN, 1), random), 4e-3
        references = [np.zeros_like(array) for array in arrays]
    else:
        low, high = np.minimum(low, start.low), np.maximum(high, start.high)
        scale = np.maximum(scale, (high - low) / 8)
        arrays, rate = [array.copy() for layer in start.layers for array in layer], 3e-4
        arrays[:2] = arrays[0] * scale[:, None], arrays[1] + mean @ arrays[0]
        references = [array.copy() for array in arrays]
    rows = (np.clip(rows, low, high) - mean) / scale
    weights = weights / (weights.mean() * _BATCH)

    first_moments, second_moments = ([np.zeros_like(array) for array in arrays] for _ in range(2))
    for step in range(1, steps + 1):
        chosen = random.integers(len(rows), size=_BATCH)
        batch = rows[chosen]
        batch[:, -corpus_features:] += (
            (random.random((_BATCH, corpus_features), np.float32) - 0.5) * 3.5 * _NOISE
        )
        gradients = _gradients(arrays, batch, same[chosen], weights[chosen])
        step_size = (learning_rate or rate) * min(step / 50, 1) * (1 - step / steps)
        for array, gradient, first, second, reference in zip(
            arrays, gradients, first_moments, second_moments, references, strict=True
        ):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient * gradient - second)
            # Keeps a dead unit's moments from shrinking into slow subnormal numbers.
            first += 1e-20
            second += 1e-20
            array -= step_size * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-7)
            if array.ndim > 1:
                array -= step_size * _DECAY * (array - reference)

    arrays[0] /= scale[:, None]
    arrays[1] -= mean @ arrays[0]
    return Network(low, high, tuple(zip(arrays[::2], arrays[1::2], strict=True)))


def mean_of(networks: Sequence[Network]) -> Network:
    """One wider network, in which they run side by side and their logits are averaged."""
    first, *middle, last = (
        tuple(zip(*layer, strict=True)) for layer in zip(*(n.layers for n in networks), strict=True)
    )
    return Network(
        np.max([network.low for network in networks], axis=0),
        np.min([network.high for network in networks], axis=0),
        (
            (np.hstack(first[0]), np.hstack(first[1])),
            *((linalg.block_diag(*weights), np.hstack(biases)) for weights, biases in middle),
            (np.vstack(last[0]) / len(networks), np.mean(last[1], axis=0)),
        ),
    )


def _initial(widths: Sequence[int], random: np.random.Generator) -> list[Float32Array]:
    arrays = []
    for inputs, outputs in pairwise(widths):
        arrays.append(random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32))
        arrays.append(np.full(outputs, -3 if outputs == 1 else 0, np.float32))
    return arrays


def _gradients(
    arrays: list[Float32Array], rows: Float32Array, same: Float32Array, weights: Float32Array
) -> list[Float32Array]:
    """The loss's gradient in each of the weights and biases."""
    values = [rows]
    for at in range(0, len(arrays) - 2, 2):
        values.append(np.maximum(values[-1] @ arrays[at] + arrays[at + 1], 0))
    logits = np.maximum(values[-1] @ arrays[-2] + arrays[-1], -30)
    error = np.multiply(special.expit(logits) - same[:, None], weights[:, None], dtype=np.float32)
    gradients: list[Float32Array] = []
    for layer in reversed(range(len(values))):
        gradients = [values[layer].T @ error, np.ones(len(error), np.float32) @ error, *gradients]
        if layer:
            error = np.dot(error, arrays[2 * layer].T) * (values[layer] > 0)
    return gradients
