"""Work through the distances a tile at a time: once for each document's mean, then to score."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from authclust.linking.blocks import map_tasks
from authclust.linking.pairs import Floats, Pairs
from authclust.linking.spatium.distances import Block, Parts
from authclust.linking.spatium.indications import FROM, TO, DistanceStatistics, judge, moments
from authclust.linking.spatium.settings import Parameters
from authclust.linking.thinning import ABSENT, best_in_rows, collect, thin

BothWays = tuple[NDArray[np.float32], NDArray[np.float32]]
"""The distances from a tile's rows to its columns, and those from its columns to its rows."""

# The second pass reuses this many distances (128 MB) from the first, and computes the rest again.
_KEPT_CELLS = 32_000_000


class _Tile(NamedTuple):
    rows: Block
    columns: Block
    keep: bool
    distances: BothWays | None = None


class Tiles:
    """Every pair that has an end in `blocks`. `others` hold the rest of the corpus."""

    def __init__(
        self, blocks: Sequence[Block], others: Sequence[Block], parameters: Parameters, parts: Parts
    ) -> None:
        self._parameters, self._parts = parameters, parts
        sides = [*product(blocks, others), *combinations_with_replacement(blocks, 2)]
        cells = np.cumsum([2 * len(a.positions) * len(b.positions) for a, b in sides])
        self._tiles = [
            _Tile(a, b, bool(cells[at] <= _KEPT_CELLS)) for at, (a, b) in enumerate(sides)
        ]

    def statistics(self, documents: int) -> DistanceStatistics:
        """Measure the distances of the documents in `blocks`. The others' values mean nothing."""
        sums, tiles = np.zeros((3, 2, documents)), [*self._tiles]
        name = "Measuring SPATIUM's distances"
        results = map_tasks(_measure, tiles, self._parts, name=name, total=len(tiles))
        for at, (found, kept) in enumerate(results):
            self._tiles[at] = tiles[at]._replace(distances=kept)
            for (source, target), (rows, columns) in zip(_ways(tiles[at]), found, strict=True):
                sums[:, FROM, source.positions] += rows
                sums[:, TO, target.positions] += columns
        return DistanceStatistics.of(*sums)

    def pairs(self, statistics: DistanceStatistics, neighbours: int | None) -> Pairs:
        """Score every pair, and return the proposed ones and each document's best."""
        shared = self._parts, self._parameters, statistics, neighbours
        found = map_tasks(
            _score, self._tiles, *shared, name="Linking by SPATIUM", total=len(self._tiles)
        )
        return collect(found, neighbours)


def _ways(tile: _Tile) -> list[tuple[Block, Block]]:
    """A tile on the diagonal already holds both directions of its pairs."""
    a, b = tile.rows, tile.columns
    return [(a, b)] if a.positions[0] == b.positions[0] else [(a, b), (b, a)]


def _distances(tile: _Tile, parts: Parts) -> BothWays:
    found = [source.distances(target, parts) for source, target in _ways(tile)]
    return found[0], found[-1]


def _measure(tile: _Tile, parts: Parts) -> tuple[list[tuple[Floats, Floats]], BothWays | None]:
    both, found = _distances(tile, parts), []
    for (source, target), distances in zip(_ways(tile), both, strict=False):
        counted = source.has_profile[:, None] & (source.positions[:, None] != target.positions)
        found.append(moments(distances, counted))
    return found, both if tile.keep else None


def _score(
    tile: _Tile,
    parts: Parts,
    parameters: Parameters,
    statistics: DistanceStatistics,
    neighbours: int | None,
) -> Pairs:
    a, b, both = tile.rows, tile.columns, tile.distances or _distances(tile, parts)
    rows, columns = a.positions[:, None], b.positions
    there, back = both[0], np.ascontiguousarray(both[1].T)
    zs = [statistics.z(FROM, rows, there), statistics.z(FROM, columns, back)]
    if parameters.tests == "rows-and-columns":
        zs.append(statistics.z(TO, columns, there) * a.has_profile[:, None])
        zs.append(statistics.z(TO, rows, back) * b.has_profile)
    scores, indications = judge(zs, parameters)
    scores[rows == columns] = ABSENT
    if parameters.ranking == "paper":
        scores[indications == 0] = ABSENT
    joined = (indications >= parameters.indications) & (rows != columns)
    picked = joined | best_in_rows(scores, neighbours)
    picked |= best_in_rows(np.ascontiguousarray(scores.T), neighbours).T
    cells = row, column = np.nonzero(np.triu(picked) if len(_ways(tile)) == 1 else picked)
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
