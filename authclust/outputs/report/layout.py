"""Places for a small graph's nodes, so that distances on paper follow those along its edges."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csgraph

_ROUNDS = 150


def placed(nodes: Sequence[str], edges: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
    """In a unit square, by stress majorization from a circle; the same every time."""
    size = len(nodes)
    adjacent = np.zeros((size, size))
    for one, other in edges:
        adjacent[nodes.index(one), nodes.index(other)] = 1
    steps = csgraph.shortest_path(adjacent, directed=False)
    wanted = np.minimum(steps, steps[np.isfinite(steps)].max() + 1)
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    points = np.exp(2j * np.pi * np.arange(size) / size)
    for _ in range(_ROUNDS):
        gaps = points[:, None] - points
        points = solver @ (weights * wanted * gaps / np.maximum(np.abs(gaps), 1e-9)).sum(axis=1)
    # The longest way is laid across the page.
    points *= np.exp(-0.5j * np.angle((points**2).sum().round(6)))
    both = np.column_stack((points.real, points.imag))
    both -= (both.max(axis=0) + both.min(axis=0)) / 2
    both = 0.5 + both / np.maximum(np.ptp(both, axis=0), 1)
    return [(x, y) for x, y in both.round(3).tolist()]
