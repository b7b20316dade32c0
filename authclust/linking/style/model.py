"""The fitted model: one small network a round, stored as JSON."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from authclust.core.errors import AuthclustError
from authclust.linking.style import FEATURES, SHIPPED, features
from authclust.linking.style.vectors import Singles

_FORMAT = "authclust style model"
_MOST_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Network:
    """Rectified layers from a pair's features to the log-odds of a shared author."""

    low: Singles
    high: Singles
    """Features are held within the range that was fitted on, so nothing is extrapolated."""
    layers: tuple[tuple[Singles, Singles], ...]
    """Weights and biases."""

    def __call__(self, rows: Singles) -> Singles:
        values = np.clip(rows, self.low, self.high)
        for weights, biases in self.layers[:-1]:
            values = values @ weights
            values += biases
            np.maximum(values, 0, out=values)
        weights, biases = self.layers[-1]
        odds: Singles = np.clip(values @ weights[:, 0] + biases, -30, 30)
        return odds


@dataclass(frozen=True, eq=False)
class Model:
    """Each round's network revises the beliefs of the round before."""

    rounds: tuple[Network, ...]

    def to_json(self) -> str:
        rounds = [
            {
                "low": _listed(network.low),
                "high": _listed(network.high),
                "layers": [[_listed(array) for array in layer] for layer in network.layers],
            }
            for network in self.rounds
        ]
        content = {"format": _FORMAT, "features": FEATURES, "rounds": rounds}
        return json.dumps(content, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            content = json.loads(text.removeprefix("\ufeff"))
            if content["format"] != _FORMAT:
                raise ValueError(content["format"])
            if content["features"] != FEATURES:
                raise AuthclustError(
                    f"This style model is for features of version {content['features']!r}, and "
                    f"this authclust has version {FEATURES}. Run `authclust calibrate` again."
                )
            if not 0 < len(content["rounds"]) <= _MOST_ROUNDS:
                raise ValueError(len(content["rounds"]))
            return cls(tuple(_network(entry) for entry in content["rounds"]))
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise AuthclustError(
                "This is not a style model, or it is damaged. "
                "Give a file that `authclust calibrate` wrote."
            ) from error


@cache
def shipped() -> Model:
    return Model.from_json(SHIPPED.read_text("utf-8"))


def _listed(array: Singles) -> list[Any]:
    if array.ndim > 1:
        return [_listed(row) for row in array]
    return [float(f"{value:.5g}") or 0 for value in array.tolist()]


def _network(entry: dict[str, Any]) -> Network:
    def array(values: Any, *shape: int) -> Singles:
        result = np.array(values, float)
        if result.shape != shape or not (np.abs(result) < 1e4).all():
            raise ValueError(f"not {shape} moderate numbers")
        return result.astype(np.float32)

    width, layers = features.COUNT, []
    for weights, biases in entry["layers"]:
        layers.append((array(weights, width, len(biases)), array(biases, len(biases))))
        width = len(biases)
    if width != 1:
        raise ValueError(f"{width} outputs")
    low, high = (array(entry[name], features.COUNT) for name in ("low", "high"))
    return Network(low, high, tuple(layers))
