"""Fit one small network: its hidden weights by Muon (Jordan et al. 2024), and the rest by Adam."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import linalg, special

from authclust.linking.network import Network
from authclust.linking.pairs import Float32Array, Ints

_BATCH = 1024
_MOST_LOGIT = 30


@dataclass(frozen=True, kw_only=True)
class Recipe:
    steps: int
    corpus_features: int
    """So many columns, the last, describe a row's whole corpus."""
    hidden: tuple[int, ...] = (32, 16)
    learning_rate: float = 6e-3
    decay: float = 0.15
    noise: float = 0.25
    """It is added to the corpus's own features, so that no corpus can be learnt by heart."""
    offset_penalty: float | None = None
    """If set, each corpus has an offset of its own while fitting, held near 0 by this penalty.
    The network then need not guess the density from single pairs, which spoils their order."""
    corrects: int | None = None
    """If set, the network learns what to add to the logit in this column."""


def fit_network(
    rows: Float32Array,
    same: Float32Array,
    weights: Float32Array,
    random: np.random.Generator,
    recipe: Recipe,
    *,
    among: Ints | None = None,
) -> Network:
    """Minimise the weighted log loss on the rows `among`, or on all. Rows come corpus by corpus."""
    among = np.arange(len(rows)) if among is None else among
    sample, of_corpus = (
        rows[among[:: len(among) // 100_000 + 1]],
        slice(-recipe.corpus_features, None),
    )
    low, high = np.quantile(sample, (0.0002, 0.9998), axis=0).astype(np.float32)
    mean, scale = sample.mean(axis=0), sample.std(axis=0) + 0.05
    arrays = _initial((rows.shape[1], *recipe.hidden, 1), random)
    if recipe.corrects is not None:
        low[recipe.corrects], high[recipe.corrects], arrays[-1][:] = -_MOST_LOGIT, _MOST_LOGIT, 0
    corpora = np.append(0, (rows[1:, of_corpus] != rows[:-1, of_corpus]).any(axis=1).cumsum())
    offsets, weights = np.zeros(corpora[-1] + 1, np.float32), weights / weights[among].mean()
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in arrays]

    for step in range(1, recipe.steps + 1):
        chosen = among[random.integers(len(among), size=_BATCH)]
        batch, own = rows.take(chosen, axis=0), corpora[chosen]
        given = offsets[own] + (0 if recipe.corrects is None else batch[:, recipe.corrects])
        np.minimum(np.maximum(batch, low, out=batch), high, out=batch)
        batch -= mean
        batch /= scale
        noise = random.random((_BATCH, recipe.corpus_features), np.float32) - 0.5
        batch[:, of_corpus] += 3.5 * recipe.noise * noise
        errors, gradients = _gradients(arrays, batch, given, same[chosen], weights[chosen])
        if recipe.offset_penalty is not None:
            pulls = errors + recipe.offset_penalty * weights[chosen] * offsets[own]
            # A corpus with much of the batch takes no longer a step, or its offset would diverge.
            pull, weight = (np.bincount(own, its, len(offsets)) for its in (pulls, weights[chosen]))
            offsets -= pull / np.maximum(weight / 3, 3.3)
        size = recipe.learning_rate * min(step / 50, 1) * (1 - step / recipe.steps)
        for array, gradient, (first, second) in zip(arrays, gradients, moments, strict=True):
            array -= size * _direction(gradient, first, second, step)
            if array.ndim > 1:
                array *= 1 - size * recipe.decay

    arrays[0] /= scale[:, None]
    arrays[1] -= mean @ arrays[0]
    layers = [*zip(arrays[::2], arrays[1::2], strict=True)]
    return Network(
        low, high, tuple(layers if recipe.corrects is None else _plus(layers, recipe.corrects))
    )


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


def _plus(
    layers: Sequence[tuple[Float32Array, Float32Array]], column: int
) -> list[tuple[Float32Array, Float32Array]]:
    """Add an input to the output, through one more unit in each layer, which never falls to 0."""
    (weights, biases), *middle, (last, bias) = layers
    taken, zero = np.eye(len(weights), 1, -column, np.float32), np.float32(0)
    one = np.ones((1, 1), np.float32)
    return [
        (np.hstack((weights, taken)), np.append(biases, np.float32(_MOST_LOGIT))),
        *((linalg.block_diag(own, one), np.append(its, zero)) for own, its in middle),
        (np.vstack((last, one)), bias - _MOST_LOGIT),
    ]


def _direction(
    gradient: Float32Array, first: Float32Array, second: Float32Array, step: int
) -> Float32Array:
    """Update the two moments in place, and return which way to go against."""
    # The tiny constants keep a dead unit's moments from shrinking into slow subnormal numbers.
    first += 0.1 * (gradient - first) + 1e-20
    if gradient.ndim > 1 and gradient.shape[1] > 1:
        return np.asarray(0.2 * max(gradient.shape) ** 0.5 * _orthogonal(9 * first + gradient))
    second += 0.01 * (gradient * gradient - second) + 1e-20
    return np.asarray(first / (np.sqrt(second / (1 - 0.99**step)) + 1e-7))


def _orthogonal(matrix: Float32Array) -> Float32Array:
    """Bring the singular values near 1, by Newton–Schulz iterations."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12) + 1e-15
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return np.asarray(matrix)


def _initial(widths: Sequence[int], random: np.random.Generator) -> list[Float32Array]:
    arrays = []
    for inputs, outputs in pairwise(widths):
        arrays.append(random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32))
        arrays.append(np.full(outputs, -3 if outputs == 1 else 0, np.float32))
    return arrays


def _gradients(
    arrays: list[Float32Array],
    rows: Float32Array,
    offsets: Float32Array,
    same: Float32Array,
    weights: Float32Array,
) -> tuple[Float32Array, list[Float32Array]]:
    """The loss's gradient in each row's logit, and its mean gradient in each of the `arrays`."""
    values = [rows]
    for at in range(0, len(arrays) - 2, 2):
        values.append(np.maximum(values[-1] @ arrays[at] + arrays[at + 1], 0))
    logits = np.maximum(values[-1] @ arrays[-2] + arrays[-1] + offsets[:, None], -30)
    error = np.multiply(special.expit(logits) - same[:, None], weights[:, None], dtype=np.float32)
    errors, gradients, error = error[:, 0], list[Float32Array](), error / np.float32(len(error))
    for layer in reversed(range(len(values))):
        gradients = [
            np.asarray(own, np.float32)
            for own in (values[layer].T @ error, np.ones(len(error), np.float32) @ error)
        ] + gradients
        if layer:
            error = np.dot(error, arrays[2 * layer].T) * (values[layer] > 0)
    return errors, gradients
