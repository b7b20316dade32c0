"""How like each group its own pieces are, and how like it other people's: a questioned text is
placed between the two."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from authclust.linking.blocks import map_blocks
from authclust.linking.groups.pooling import BACKGROUND, ENOUGH_PIECES
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.featuriser import Featuriser
from authclust.linking.style.similarities import SCORES, Tile
from authclust.linking.style.vectoriser import COHORT
from authclust.linking.style.vectors import CosineIndex

WEIGHTS = np.array(
    [
        [family.weight for family in FAMILIES],
        [family.weight * (family.carries == "habit") for family in FAMILIES],
    ],
    np.float32,
)
"""Two blends: of all the views, and of the habits alone."""

# So many of the groups' pieces include all those of every group that has several.
_SAMPLE = 2 * ENOUGH_PIECES


@dataclass(frozen=True)
class Yardstick:
    owners: Ints
    """Of a sample of the pieces."""
    likeness: Float32Array
    """By blend, sampled piece and group: the rough score with the group's other pieces."""

    @classmethod
    def of(cls, featuriser: Featuriser, owners: Ints, groups: int) -> Self:
        rows, others = np.flatnonzero(owners != BACKGROUND), np.flatnonzero(owners == BACKGROUND)
        chosen = np.append(rows[:_SAMPLE], others[:_SAMPLE])
        sample = featuriser.documents[chosen]
        comparer = CosineIndex(sample.vectors, featuriser.vectoriser.layout)

        def work(block: slice) -> Float32Array:
            part = featuriser.documents[rows[block]]
            cosines = comparer.cosines(part.vectors)
            scores = Tile.of(cosines, part.statistics, sample.statistics, featuriser.cohort).scores
            blends: Float32Array = np.tensordot(WEIGHTS, scores[:12], 1) * (
                rows[block, None] != chosen
            )
            return blends

        blends = np.hstack([*map_blocks(work, len(rows), size=COHORT, name="Comparing")])
        adding = _adding(owners[rows], groups)
        counts = np.bincount(owners[rows]) - (owners[chosen, None] == np.arange(groups))
        means = np.array([(adding @ blend).T for blend in blends]) / np.maximum(counts, 1)
        return cls(owners[chosen], np.arcsinh(means / 2).astype(np.float32))

    def places(self, values: Float32Array) -> Float32Array:
        """Columns for the `values` of each questioned text with each group, in that order."""
        groups, columns = self.likeness.shape[2], list[Float32Array]()
        inside = self.owners[:, None] == np.arange(groups)
        rows, owners = np.nonzero(inside)
        sizes = inside.sum(axis=0)
        several = sizes > 1
        for weights, likeness in zip(WEIGHTS, self.likeness, strict=True):
            asked = np.arcsinh(values[:, SCORES] @ weights / 2).reshape(-1, groups)
            own, own_spread = _moments(likeness, inside & several)
            foreign, foreign_spread = _moments(likeness, ~inside)
            passed = _adding(owners, groups) @ (asked[:, owners] > likeness[rows, owners]).T
            columns += np.broadcast_arrays(
                asked,
                *(own, own_spread, foreign, foreign_spread),
                likeness.max(axis=0, where=~inside, initial=-1),
                (passed.T + 0.5) / (sizes + 1) * several,
                np.arcsinh((asked - own) / (own_spread + 0.05)) * several,
                np.arcsinh((asked - foreign) / (foreign_spread + 0.03)),
            )
        return np.stack(columns, axis=2, dtype=np.float32).reshape(len(values), -1)


def _adding(owners: Ints, groups: int) -> "sparse.csr_array[np.float32]":
    ones, rows = np.ones(len(owners), np.float32), np.arange(len(owners))
    return sparse.csr_array((ones, (owners, rows)), (groups, len(owners)))


def _moments(values: Float32Array, chosen: BoolArray) -> tuple[Float32Array, Float32Array]:
    """The mean and deviation of each column's chosen cells; zeros if it has none."""
    counts = np.maximum(chosen.sum(axis=0), 1)
    means = values.sum(axis=0, where=chosen) / counts
    return means, np.sqrt(np.square(values - means).sum(axis=0, where=chosen) / counts)
