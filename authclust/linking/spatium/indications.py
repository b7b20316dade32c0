"""From distances to z-scores, indications and a pair's score."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from authclust.linking.pairs import BoolArray, Floats, Ints
from authclust.linking.spatium.settings import Parameters

FROM, TO = 0, 1

# Distances are sums in single precision, so a smaller relative deviation is rounding error.
_NOISE = 1e-5


def moments(distances: NDArray[Any], counted: BoolArray) -> tuple[Floats, Floats]:
    """Return the count, sum and sum of squares of each row, and of each column."""
    values = np.where(counted, distances, 0).astype(np.float64)
    powers = (counted, values, values * values)
    return np.array([p.sum(axis=1) for p in powers]), np.array([p.sum(axis=0) for p in powers])


@dataclass(frozen=True)
class DistanceStatistics:
    """The mean and sample deviation of the distances `FROM` each document, and `TO` it."""

    mean: Floats
    deviation: Floats
    """Infinite where there is none to measure, which makes every z zero."""

    @classmethod
    def of(cls, count: Floats, total: Floats, squares: Floats) -> Self:
        mean = total / np.maximum(count, 1)
        deviation = np.sqrt(np.maximum(squares - total * mean, 0) / np.maximum(count - 1, 1))
        return cls(mean, np.where((count > 1) & (deviation > _NOISE * mean), deviation, np.inf))

    def z(self, side: int, positions: Ints, distances: NDArray[Any]) -> Floats:
        """Return how many deviations each distance lies below its document's mean."""
        z: Floats = self.mean[side][positions] - distances
        z /= self.deviation[side][positions]
        return z


def judge(zs: list[Floats], parameters: Parameters) -> tuple[Floats, NDArray[np.uint8]]:
    """Return scores and counts of indications. Those order the pairs, and then the sum of z."""
    indications = np.zeros(zs[0].shape, np.uint8)
    for z in zs:
        indications += z >= parameters.threshold
    total = zs[0] + zs[1]
    if len(zs) > 2:
        total += zs[2] + zs[3]
    with np.errstate(over="ignore"):
        return (indications + 1 / (1 + np.exp(-total))) / (len(zs) + 1), indications
