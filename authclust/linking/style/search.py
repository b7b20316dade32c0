"""Find the pairs worth scoring. Every pair is compared, tile by tile, so no close pair is missed
and memory stays linear."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Ints
from authclust.linking.style.arrays import stack
from authclust.linking.style.evidence import Documents, Evidence, Tile
from authclust.linking.style.space import PANEL
from authclust.linking.style.standing import Norms
from authclust.linking.style.vectors import Comparer, Layout, Singles


@dataclass(frozen=True)
class Search:
    parts: Sequence[Documents]
    """Their rows are numbered through, part after part."""
    layout: Layout
    norms: Norms
    panel: Singles | None = None
    """The panel's cosines with itself, if they are at hand."""

    def closest(self, rows: Ints, count: int | None, *, since: int = 0) -> Evidence:
        """Among `rows`, the `count` closest pairs of each from `since` on; all, with `None`."""
        starts = np.cumsum([0, *(len(part) for part in self.parts)])
        blocks = [
            own[start : start + PANEL]
            for own in np.split(rows, np.searchsorted(rows, starts[1:-1]))
            for start in range(0, len(own), PANEL)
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
            comparer = Comparer(columns.vectors, self.layout)

            def tile(upper: int) -> Tile:
                others = columns if upper == block else fetch(upper)
                if self.panel is not None and blocks[block][-1] < PANEL:
                    cosines = self.panel[:, blocks[upper][:, None], blocks[block]]
                else:
                    cosines = comparer.cosines(others.vectors)
                return Tile.of(cosines, others.standing, columns.standing, self.norms)

            return tile

        def compare(at: slice) -> tuple[Evidence, list[tuple[Ints, Singles]]]:
            upper, lower = tiles[at.start]
            first, second, tile = blocks[upper], blocks[lower], prepare(lower)(upper)
            chosen = first[:, None] < second
            if count is None:
                return tile.pick(chosen, first, second), []
            # Floors only rise, so reading them early or late changes the work and not the result.
            closeness = np.where(chosen, tile.closeness, -np.inf)
            tops = [(first, _top(closeness, count)), (second, _top(closeness.T, count))]
            lows = (np.maximum(floors[ends], values.min(axis=1)) for ends, values in tops)
            return tile.pick(chosen & (closeness >= np.minimum.outer(*lows)), first, second), tops

        def surviving(parts: list[Evidence]) -> Evidence:
            lows = (np.minimum(floors[part.first], floors[part.second]) for part in parts)
            return stack(
                [part[part.closeness >= low] for part, low in zip(parts, lows, strict=True)]
            )

        kept = [Evidence.empty()]
        for part, tops in map_blocks(compare, len(tiles), size=1, name="Comparing"):
            for ends, values in tops:
                best[ends] = _top(np.hstack((best[ends], values)), best.shape[1])
                floors[ends] = best[ends].min(axis=1)
            kept.append(part)
            if len(kept) > 16:
                kept = [surviving(kept)]
        return Evidence.union([surviving(kept)])


def _top(values: Singles, count: int) -> Singles:
    """Each row's `count` highest values, in no order, padded with minus infinity."""
    missing = max(count - values.shape[1], 0)
    padded = np.full((len(values), values.shape[1] + missing), -np.inf, np.float32)
    padded[:, missing:] = values
    padded.partition(-count, axis=1)
    return padded[:, -count:].copy()
