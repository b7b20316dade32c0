"""Find the pairs worth scoring. Every pair is compared, tile by tile, so no close pair is missed
and memory stays linear."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Float32Array, Ints
from authclust.linking.style.arrays import stack
from authclust.linking.style.cohort import Cohort
from authclust.linking.style.similarities import Documents, Similarities, Tile
from authclust.linking.style.vectoriser import COHORT
from authclust.linking.style.vectors import CosineIndex, Layout


@dataclass(frozen=True)
class Search:
    parts: Sequence[Documents]
    """Their rows are numbered through, part after part."""
    layout: Layout
    cohort: Cohort
    panel: Float32Array | None = None
    """The panel's cosines with itself, if they are at hand."""

    def closest(self, rows: Ints, count: int | None, *, since: int = 0) -> Similarities:
        """Among `rows`, the `count` closest pairs of each from `since` on; all, with `None`."""
        starts = np.cumsum([0, *(len(part) for part in self.parts)])
        blocks = [
            own[start : start + COHORT]
            for own in np.split(rows, np.searchsorted(rows, starts[1:-1]))
            for start in range(0, len(own), COHORT)
        ]
        later = [at for at, block in enumerate(blocks) if block[0] >= since]
        tiles = [(upper, lower) for lower in later for upper in range(lower, -1, -1)]
        best = np.full((starts[-1], count or 1), -np.inf, np.float32)
        best[:since] = np.inf
        floors = best[:, 0].copy()

        def fetch(block: int) -> Documents:
            part = int(np.searchsorted(starts, blocks[block][0], "right")) - 1
            return self.parts[part][blocks[block] - starts[part]]

        @lru_cache(maxsize=2)
        def prepare(block: int) -> Callable[[int], Tile]:
            columns = fetch(block)
            comparer = CosineIndex(columns.vectors, self.layout)

            def tile(upper: int) -> Tile:
                others = columns if upper == block else fetch(upper)
                if self.panel is not None and blocks[block][-1] < COHORT:
                    cosines = self.panel[:, blocks[upper][:, None], blocks[block]]
                else:
                    cosines = comparer.cosines(others.vectors)
                return Tile.of(cosines, others.statistics, columns.statistics, self.cohort)

            return tile

        def compare(at: slice) -> tuple[Similarities, list[tuple[Ints, Float32Array]]]:
            upper, lower = tiles[at.start]
            first, second, tile = blocks[upper], blocks[lower], prepare(lower)(upper)
            chosen = first[:, None] < second
            if count is None:
                return tile.pick(chosen, first, second), []
            # Floors only rise, so reading them early or late changes the work and not the result.
            candidate_score = np.where(chosen, tile.candidate_score, -np.inf)
            tops = [(first, _top(candidate_score, count)), (second, _top(candidate_score.T, count))]
            lows = (np.maximum(floors[ends], values.min(axis=1)) for ends, values in tops)
            return tile.pick(
                chosen & (candidate_score >= np.minimum.outer(*lows)), first, second
            ), tops

        def surviving(parts: list[Similarities]) -> Similarities:
            lows = (np.minimum(floors[part.first], floors[part.second]) for part in parts)
            return stack(
                [part[part.candidate_score >= low] for part, low in zip(parts, lows, strict=True)]
            )

        kept = [Similarities.empty()]
        for part, tops in map_blocks(compare, len(tiles), size=1, name="Comparing"):
            for ends, values in tops:
                best[ends] = _top(np.hstack((best[ends], values)), best.shape[1])
                floors[ends] = best[ends].min(axis=1)
            kept.append(part)
            if len(kept) > 16:
                kept = [surviving(kept)]
        return Similarities.union([surviving(kept)])


def _top(values: Float32Array, count: int) -> Float32Array:
    """Each row's `count` highest values, in no order, padded with minus infinity."""
    missing = max(count - values.shape[1], 0)
    padded = np.full((len(values), values.shape[1] + missing), -np.inf, np.float32)
    padded[:, missing:] = values
    padded.partition(-count, axis=1)
    return padded[:, -count:].copy()
