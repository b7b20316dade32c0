"""Compare some documents with the whole corpus, in blocks of rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np

from authclust.linking.beta.nearest import Nearest, joins, scores
from authclust.linking.beta.settings import BetaSettings, Choice
from authclust.linking.beta.similarity import Products, similarity, squared_lengths
from authclust.linking.blocks import map_tasks, slices
from authclust.linking.counts import GrowingCounts, TermCounts
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs
from authclust.linking.thinning import ABSENT, best_in_rows, collect, thin

Result = TypeVar("Result")

_CELLS_A_BLOCK = 6_000_000
_ROWS_A_BLOCK = 320


@dataclass(frozen=True)
class Bags:
    """The corpus as β-compact sees it. Sweeps bring `nearest` up to date in place."""

    settings: BetaSettings
    choice: Choice
    counts: GrowingCounts
    squared_lengths: Floats
    present: BoolArray
    nearest: Nearest

    @classmethod
    def of(cls, counts: TermCounts, settings: BetaSettings, choice: Choice) -> Self:
        lengths = squared_lengths(counts, counts, settings.weighting)
        present, nearest = np.ones(counts.documents, bool), Nearest.unknown(counts.documents)
        return cls(settings, choice, GrowingCounts.of(counts), lengths, present, nearest)

    def joins(self, similarity: Floats, best: Floats, other_best: Floats) -> BoolArray:
        return joins(self.settings.clustering, self.choice.beta, similarity, best, other_best)

    def revised(self, pairs: Pairs) -> Pairs:
        """Return the same pairs, proposed or not by their two documents' nearest neighbours."""
        alike, best = pairs.details["similarity"] if len(pairs) else np.zeros(0), self.nearest.best
        proposed = self.joins(alike, best[pairs.first], best[pairs.second])
        return replace(pairs, proposed=proposed, details={"similarity": alike})


class Sweep:
    """Compares the documents at `rows` with every document that is present."""

    def __init__(self, bags: Bags, rows: Ints) -> None:
        self.bags, self.rows = bags, rows
        size = max(1, min(_ROWS_A_BLOCK, _CELLS_A_BLOCK // max(len(bags.present), 1)))
        self._blocks = slices(len(rows), size)
        self._products = Products(bags.counts, rows, bags.settings.weighting)
        self._only_block: Floats | None = None
        if len(self._blocks) == 1:
            self._only_block = self.similarities(self._blocks[0])

    def find_nearest(self) -> None:
        """Find these rows' nearest documents, and those that now have one of them as nearest."""
        for rows, (in_rows, in_columns) in self._map(_nearest):
            self.bags.nearest.challenge(rows, in_columns)
            self.bags.nearest.set(rows, in_rows)

    def pairs(self, neighbours: int | None, *, within: Ints | None = None) -> Pairs:
        """Return the rows' best and proposed pairs; with `within`, only inside these clusters."""

        def parts() -> Iterator[Pairs]:
            best = self.bags.nearest.best.copy()
            for rows, (pairs, nearest) in self._map(_pick, best, neighbours, within):
                self.bags.nearest.set(rows, nearest)
                yield pairs

        return collect(parts(), neighbours)

    def similarities(self, block: slice) -> Floats:
        """Return a block of the rows' similarities, of shape (n_block, n_documents)."""
        if self._only_block is not None:
            return self._only_block
        bags, rows = self.bags, self.rows[block]
        lengths = bags.squared_lengths
        alike = similarity(bags.choice.similarity, self._products(block), lengths[rows], lengths)
        alike[np.arange(len(rows)), rows] = ABSENT
        alike[:, ~bags.present] = ABSENT
        return alike

    def _map(self, work: Callable[..., Result], *shared: Any) -> Iterator[tuple[Ints, Result]]:
        blocks, name = self._blocks, "Linking by β-compact"
        results = map_tasks(work, blocks, self, *shared, name=name, total=len(blocks))
        return zip((self.rows[block] for block in blocks), results, strict=True)


def _nearest(block: slice, sweep: Sweep) -> tuple[Nearest, Nearest]:
    alike = sweep.similarities(block)
    return Nearest.in_rows(alike), Nearest.in_rows(alike.T)


def _pick(
    block: slice, sweep: Sweep, known_best: Floats, neighbours: int | None, within: Ints | None
) -> tuple[Pairs, Nearest]:
    bags, rows, alike = sweep.bags, sweep.rows[block], sweep.similarities(block)
    nearest = Nearest.in_rows(alike)
    if within is not None:
        alike = np.where(within[rows, None] == within, alike, ABSENT)
    joined = bags.joins(alike, nearest.best[:, None], known_best)
    row, column = np.nonzero(joined | best_in_rows(alike, neighbours))
    picked = alike[row, column]
    pairs = Pairs(
        np.minimum(rows[row], column),
        np.maximum(rows[row], column),
        scores(picked, bags.choice.beta),
        joined[row, column],
        {"similarity": picked},
    )
    return thin(Pairs.union([pairs]), neighbours), nearest
