"""Work through the distances a tile at a time: once for each document's norm, then to score."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Floats, Pairs
from authclust.linking.spatium.distances import Group, Parts
from authclust.linking.spatium.indications import FROM, TO, Norms, judge, moments
from authclust.linking.spatium.settings import Recipe
from authclust.linking.thinning import ABSENT, best_in_rows, collect, thin

Result = TypeVar("Result")
BothWays = tuple[NDArray[np.float32], NDArray[np.float32]]

# The second pass reuses this many distances (128 MB) from the first, and computes the rest again.
_KEPT_CELLS = 32_000_000


class Tiles:
    """Every pair that has an end in `groups`; `others` hold the rest of the corpus."""

    def __init__(
        self, groups: Sequence[Group], others: Sequence[Group], recipe: Recipe, parts: Parts
    ) -> None:
        self._recipe, self._parts = recipe, parts
        self._tiles = [*product(groups, others), *combinations_with_replacement(groups, 2)]
        cells = np.cumsum([2 * len(a.positions) * len(b.positions) for a, b in self._tiles])
        self._room = int(np.count_nonzero(cells <= _KEPT_CELLS))
        self._kept: dict[int, BothWays] = {}

    def norms(self, documents: int) -> Norms:
        """The norms of the documents in `groups`; the rest are of no use."""
        sums = np.zeros((3, 2, documents))
        for found in self._map(self._moments, "Measuring SPATIUM's distances"):
            for source, target, (rows, columns) in found:
                sums[:, FROM, source.positions] += rows
                sums[:, TO, target.positions] += columns
        return Norms.of(*sums)

    def pairs(self, norms: Norms, neighbours: int | None) -> Pairs:
        found = self._map(
            lambda a, b, both: self._pairs(a, b, both, norms, neighbours), "Linking by SPATIUM"
        )
        return collect(found, neighbours)

    def _map(self, work: Callable[[Group, Group, BothWays], Result], name: str) -> Iterator[Result]:
        def on_tile(block: slice) -> Result:
            a, b = self._tiles[block.start]
            both = self._kept.get(block.start)
            if both is None:
                there = a.distances(b, self._parts)
                both = there, there if a is b else b.distances(a, self._parts)
                if block.start < self._room:
                    self._kept[block.start] = both
            return work(a, b, both)

        return map_blocks(on_tile, len(self._tiles), size=1, name=name)

    @staticmethod
    def _moments(
        a: Group, b: Group, both: BothWays
    ) -> list[tuple[Group, Group, tuple[Floats, Floats]]]:
        found = []
        for source, target, distances in [(a, b, both[0]), (b, a, both[1])][: 1 if a is b else 2]:
            counted = source.has_profile[:, None] & (source.positions[:, None] != target.positions)
            found.append((source, target, moments(distances, counted)))
        return found

    def _pairs(
        self, a: Group, b: Group, both: BothWays, norms: Norms, neighbours: int | None
    ) -> Pairs:
        recipe, rows, columns = self._recipe, a.positions[:, None], b.positions
        there, back = both[0], np.ascontiguousarray(both[1].T)
        zs = [norms.z(FROM, rows, there), norms.z(FROM, columns, back)]
        if recipe.tests == "rows-and-columns":
            zs.append(norms.z(TO, columns, there) * a.has_profile[:, None])
            zs.append(norms.z(TO, rows, back) * b.has_profile)
        scores, indications = judge(zs, recipe)
        scores[rows == columns] = ABSENT
        if recipe.ranking == "paper":
            scores[indications == 0] = ABSENT
        joined = (indications >= recipe.indications) & (rows != columns)
        picked = joined | best_in_rows(scores, neighbours)
        picked |= best_in_rows(np.ascontiguousarray(scores.T), neighbours).T
        cells = row, column = np.nonzero(np.triu(picked) if a is b else picked)
        one, other = a.positions[row], columns[column]
        forward = np.where(one < other, zs[0][cells], zs[1][cells])
        backward = np.where(one < other, zs[1][cells], zs[0][cells])
        pairs = Pairs(
            np.minimum(one, other),
            np.maximum(one, other),
            scores[cells],
            joined[cells],
            # Adding zero turns -0.0 into 0.0.
            {"z_forward": forward + 0.0, "z_backward": backward + 0.0},
        )
        return thin(pairs, neighbours)
