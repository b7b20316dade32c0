"""The small neural network that scores a pair, of documents or of groups, and its JSON form."""

import base64
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from authclust.linking.pairs import BoolArray, Float32Array, Floats

HIGHEST = 0.999
"""No score is higher, since no measurement here could support more certainty."""
_PLAINLY_STRANGERS = -7


@dataclass(frozen=True, eq=False)
class Network:
    """A multilayer perceptron with ReLU units, from a pair's features to its logit."""

    low: Float32Array
    high: Float32Array
    """Features are clipped to the range that was fitted on, so that nothing is extrapolated."""
    layers: tuple[tuple[Float32Array, Float32Array], ...]
    """The weights, of shape (n_inputs, n_outputs), and the biases of each layer."""

    def __call__(self, rows: Float32Array) -> Float32Array:
        """Return logits of shape (n_pairs,) for features of shape (n_pairs, n_features)."""
        values = np.clip(rows, self.low, self.high)
        for weights, biases in self.layers[:-1]:
            values = values @ weights
            values += biases
            np.maximum(values, 0, out=values)
        weights, biases = self.layers[-1]
        logits: Float32Array = np.clip(values @ weights[:, 0] + biases, -30, 30)
        return logits

    def widened(self, used: BoolArray) -> Self:
        """Return the same function of more features, of which it reads those that are `used`."""

        def spread(array: Float32Array) -> Float32Array:
            wide = np.zeros((len(used), *array.shape[1:]), np.float32)
            wide[used] = array
            return wide

        (weights, biases), *later = self.layers
        return type(self)(spread(self.low), spread(self.high), ((spread(weights), biases), *later))

    def to_dict(self, *, digits: int = 5, packed: bool = False) -> dict[str, Any]:
        """Return the numbers as lists for JSON, rounded to so many significant digits.

        `packed` weights are half-precision numbers in Base64, which take a third of the room.
        """

        def listed(array: Float32Array) -> list[Any] | str:
            if array.ndim > 1 and packed:
                return base64.b64encode(array.astype("<f2").tobytes()).decode()
            if array.ndim > 1:
                return [listed(row) for row in array]
            return [float(f"{value:.{digits}g}") or 0 for value in array.tolist()]

        layers = [[listed(array) for array in layer] for layer in self.layers]
        return {"low": listed(self.low), "high": listed(self.high), "layers": layers}

    @classmethod
    def from_dict(cls, entry: dict[str, Any], *, inputs: int) -> Self:
        """Undo `to_dict`. Raises `ValueError` if a shape or a number is impossible."""

        def array(values: Any, *shape: int) -> Float32Array:
            if isinstance(values, str):
                values = np.frombuffer(base64.b64decode(values), "<f2").reshape(shape)
            return checked(values, *shape).astype(np.float32)

        width, layers = inputs, []
        for weights, biases in entry["layers"]:
            layers.append((array(weights, width, len(biases)), array(biases, len(biases))))
            width = len(biases)
        if width != 1:
            raise ValueError(f"{width} outputs")
        return cls(array(entry["low"], inputs), array(entry["high"], inputs), tuple(layers))


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Networks that were fitted on different sources. Their mean is steadier than any one."""

    networks: tuple[Network, ...]

    def __call__(self, rows: Float32Array) -> Float32Array:
        first, *others = self.networks
        logits = first(rows)
        # Most pairs are plainly strangers', and the first network alone may say so.
        close = np.flatnonzero(logits > _PLAINLY_STRANGERS)
        rows = rows.T.take(close, axis=1).T  # The features come column by column.
        logits[close] = np.mean([logits[close], *(network(rows) for network in others)], axis=0)
        return logits


def checked(values: Any, *shape: int) -> Floats:
    """Return a model file's lists as an array, if they have this shape and moderate numbers."""
    result = np.array(values, float)
    if result.shape != shape or not (np.abs(result) < 1e4).all():
        raise ValueError(f"not {shape} moderate numbers")
    return result


def to_probability(logits: ArrayLike, doubtful: ArrayLike = False) -> Floats:
    """Turn logits into scores. A `doubtful` pair has too little text, and its score is halved."""
    scores: Floats = special.expit(np.asarray(logits, float)) * np.where(doubtful, 0.5, HIGHEST)
    return scores.round(6)
