"""The graph of maximum β-similarity, and the three ways of cutting it into clusters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.beta.settings import Clustering
from authclust.linking.pairs import BoolArray, Floats, Ints


def joins(
    clustering: Clustering, beta: float, similarity: Floats, best: Floats, other_best: Floats
) -> BoolArray:
    """Whether pairs are joined, given each end's highest similarity. Reaching β is enough."""
    if clustering == "connected":
        return similarity >= beta
    if clustering == "compact":
        return (similarity >= np.maximum(best, beta)) | (similarity >= np.maximum(other_best, beta))
    # Strongly compact sets overlap in their mutual nearest neighbours, so those are the clusters.
    return (similarity >= np.maximum(best, beta)) & (similarity >= other_best)


def scores(similarity: Floats, beta: float) -> Floats:
    """Rescale as the paper does: [0, β) becomes [0, 0.5), and [β, 1] becomes [0.5, 1]."""
    above = 0.5 + 0.5 * (similarity - beta) / (1 - beta)
    return np.minimum(np.where(similarity >= beta, above, 0.5 * similarity / beta), 1)


@dataclass(frozen=True)
class Nearest:
    """Each document's most similar one."""

    best: Floats
    position: Ints
    tied: BoolArray
    """Whether another may be just as similar."""

    @classmethod
    def unknown(cls, documents: int) -> Self:
        return cls(
            np.full(documents, np.inf), np.zeros(documents, np.int64), np.zeros(documents, bool)
        )

    @classmethod
    def in_rows(cls, similarity: Floats) -> Self:
        position = similarity.argmax(axis=1)
        best = similarity[np.arange(len(position)), position]
        return cls(best, position, np.count_nonzero(similarity == best[:, None], axis=1) > 1)

    def followed_by(self, later: Self) -> Self:
        return type(self)(
            np.concatenate([self.best, later.best]),
            np.concatenate([self.position, later.position]),
            np.concatenate([self.tied, later.tied]),
        )

    def set(self, rows: Ints, found: Self) -> None:
        self.best[rows], self.position[rows] = found.best, found.position
        self.tied[rows] = found.tied

    def challenge(self, rows: Ints, found: Self) -> None:
        """Take, for every document, its nearest among `rows` if that is nearer."""
        self.tied[found.best == self.best] = True
        nearer = found.best > self.best
        self.best[nearer], self.tied[nearer] = found.best[nearer], found.tied[nearer]
        self.position[nearer] = rows[found.position[nearer]]
