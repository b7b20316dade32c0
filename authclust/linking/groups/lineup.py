"""`style`'s evidence about pieces, averaged into evidence about groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from authclust.linking.groups.pooling import BACKGROUND, Pools
from authclust.linking.groups.yardstick import WEIGHTS, Yardstick
from authclust.linking.pairs import Flags, Floats, Ints, Pairs
from authclust.linking.style.evidence import LEVELS, SCORES, Evidence
from authclust.linking.style.search import Search
from authclust.linking.style.survey import Survey, traits
from authclust.linking.style.vectors import Singles

_WEIGHTS, _HABITS = WEIGHTS
_IMPOSTORS = 3


@dataclass(frozen=True)
class Table:
    """A model's input: pairs of groups, or of a questioned text (first) and a group."""

    first: Ints
    second: Ints
    values: Singles
    """For each pair: `Evidence.values`, averaged over its pairs of pieces."""
    first_traits: Singles
    second_traits: Singles
    context: Singles
    groups: int
    symmetric: bool
    """Whether `first` and `second` number the same things."""
    places: Singles | None = None
    """For each pair with a questioned text: see `Yardstick.places`."""


@dataclass(frozen=True)
class Lineup:
    """The groups that have anything to read, numbered by their texts and not by the caller."""

    survey: Survey
    positions: Ints
    """For each of them, the caller's number."""
    owners: Ints
    """For each piece, its group or `BACKGROUND`."""
    words: Floats
    pairs: Table

    @classmethod
    def of(cls, pools: Pools, *, neighbours: int | None) -> Self:
        """Needs two pieces or more, and one of them a group's."""
        rows = np.flatnonzero(pools.owners != BACKGROUND)
        positions = np.array(list(dict.fromkeys(pools.owners[rows].tolist())))
        numbers = np.full(positions.max() + 2, BACKGROUND)
        numbers[positions] = np.arange(len(positions))
        owners, size = numbers[pools.owners], len(positions)
        survey, case = Survey.of(pools.pieces, findings=rows, neighbours=neighbours)

        evidence, lengths = case.evidence, survey.documents.vectors.lengths
        one, other = owners[evidence.first], owners[evidence.second]
        low, high = np.minimum(one, other), np.maximum(one, other)
        words = np.bincount(owners[rows], lengths[rows], size).astype(float)
        impostors = _impostors(evidence, owners == BACKGROUND)
        own = np.column_stack((case.traits, impostors)).astype(np.float32)
        inside = (low == high) & (low != BACKGROUND)
        described = np.column_stack(
            (
                np.log1p(words),
                np.log(np.bincount(owners[rows])),
                _means(own[rows], owners[rows], size),
                _cohesion(evidence.values[inside], low[inside], size),
            )
        ).astype(np.float32)
        across = (low != high) & (low != BACKGROUND)
        counts = np.log([size, len(owners) - len(rows) + 1])
        context = np.append(survey.context, counts).astype(np.float32)
        pairs = _by_pair(low[across], high[across], evidence.values[across])
        table = Table(*pairs, described, described, context, size, symmetric=True)
        return cls(survey, positions, owners, words, table)

    def renumbered(self, pairs: Pairs) -> Pairs:
        """The same pairs in the same order, under the caller's numbers."""
        one, other = self.positions[pairs.first], self.positions[pairs.second]
        return replace(pairs, first=np.minimum(one, other), second=np.maximum(one, other))

    def question(self, texts: Sequence[str]) -> tuple[Table, Singles]:
        """Each normalised text with each group, and its length. The texts change no statistic,
        so no answer depends on what else was asked."""
        survey, known = self.survey, len(self.owners)
        new = survey.place(texts)
        search = Search([survey.documents, new], survey.space.layout, survey.norms)
        evidence = search.closest(np.arange(known + len(new)), None, since=known)
        evidence = evidence[evidence.first < known]
        background = np.append(self.owners == BACKGROUND, np.zeros(len(new), bool))
        impostors = _impostors(evidence, background)[known:]
        described = np.column_stack((traits(new, survey.norms), impostors)).astype(np.float32)
        evidence = evidence[~background[evidence.first]]
        pairs = _by_pair(evidence.second - known, self.owners[evidence.first], evidence.values)
        about = (self.pairs.second_traits, self.pairs.context, self.pairs.groups)
        places = self._yardstick.places(pairs[2])
        return Table(*pairs, described, *about, symmetric=False, places=places), new.vectors.lengths

    @cached_property
    def _yardstick(self) -> Yardstick:
        return Yardstick.of(self.survey, self.owners, self.pairs.groups)


def blend(values: Singles, weights: Singles = _WEIGHTS) -> Singles:
    """A rough score that needs no model."""
    blended: Singles = np.arcsinh(values[:, SCORES] @ weights / 2)
    return blended


def _by_pair(first: Ints, second: Ints, values: Singles) -> tuple[Ints, Ints, Singles]:
    keys, which = np.unique(first << 32 | second, return_inverse=True)
    return keys >> 32, keys & 0xFFFFFFFF, _means(values, which, len(keys))


def _means(values: Singles, owners: Ints, size: int) -> Singles:
    """By owner; zero where it has no rows."""
    shares = (1 / np.bincount(owners)[owners]).astype(np.float32)
    averaging = sparse.csr_array((shares, (owners, np.arange(len(owners)))), (size, len(owners)))
    means: Singles = averaging @ values
    return means


def _cohesion(values: Singles, owners: Ints, size: int) -> Singles:
    """How alike each group's own pieces are: the yardstick for another text by its author."""
    means, rough = _means(values, owners, size), blend(values)
    level, square = _means(np.column_stack((rough, rough * rough)), owners, size).T
    known = np.bincount(owners, minlength=size) > 0
    levels = np.log(means[:, LEVELS] + 0.1) * known[:, None]
    spread = np.sqrt(np.maximum(square - level * level, 0))
    return np.column_stack((known, blend(means), blend(means, _HABITS), spread, levels))


def _impostors(evidence: Evidence, background: Flags) -> Floats:
    """How close each row is to its closest reference texts, which are by strangers of its kind."""
    evidence = evidence[background[evidence.first] != background[evidence.second]]
    rows = np.where(background[evidence.first], evidence.second, evidence.first)
    rough = np.maximum(blend(evidence.values), 0)
    order = np.lexsort((-rough, rows))
    best = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < _IMPOSTORS]
    return np.bincount(rows[best], rough[best], len(background)) / _IMPOSTORS
