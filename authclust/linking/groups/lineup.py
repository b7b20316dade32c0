"""`style`'s evidence about pieces, averaged into evidence about groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from authclust.linking.groups.pooling import BACKGROUND, Pools
from authclust.linking.groups.yardstick import WEIGHTS, Yardstick
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints, Pairs
from authclust.linking.style.candidates import Search
from authclust.linking.style.featuriser import Featuriser, document_features
from authclust.linking.style.similarities import LEVELS, SCORES, Similarities

_WEIGHTS, _HABITS = WEIGHTS
_IMPOSTORS = 3


@dataclass(frozen=True)
class Table:
    """A model's input: pairs of groups, or of a questioned text (first) and a group."""

    first: Ints
    second: Ints
    values: Float32Array
    """For each pair: `Evidence.values`, averaged over its pairs of pieces."""
    first_traits: Float32Array
    second_traits: Float32Array
    corpus_features: Float32Array
    groups: int
    symmetric: bool
    """Whether `first` and `second` number the same things."""
    places: Float32Array | None = None
    """For each pair with a questioned text: see `Yardstick.places`."""


@dataclass(frozen=True)
class Lineup:
    """The groups that have anything to read, numbered by their texts and not by the caller."""

    featuriser: Featuriser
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
        featuriser, case = Featuriser.of(pools.pieces, is_target=rows, neighbours=neighbours)

        similarities, lengths = case.similarities, featuriser.documents.vectors.lengths
        one, other = owners[similarities.first], owners[similarities.second]
        low, high = np.minimum(one, other), np.maximum(one, other)
        words = np.bincount(owners[rows], lengths[rows], size).astype(float)
        impostors = _impostors(similarities, owners == BACKGROUND)
        own = np.column_stack((case.document_features[:, :6], impostors)).astype(np.float32)
        inside = (low == high) & (low != BACKGROUND)
        described = np.column_stack(
            (
                np.log1p(words),
                np.log(np.bincount(owners[rows])),
                _means(own[rows], owners[rows], size),
                _cohesion(similarities.values[inside], low[inside], size),
            )
        ).astype(np.float32)
        across = (low != high) & (low != BACKGROUND)
        counts = np.log([size, len(owners) - len(rows) + 1])
        corpus_features = np.append(featuriser.corpus_features[:11], counts).astype(np.float32)
        pairs = _by_pair(low[across], high[across], similarities.values[across])
        table = Table(*pairs, described, described, corpus_features, size, symmetric=True)
        return cls(featuriser, positions, owners, words, table)

    def renumbered(self, pairs: Pairs) -> Pairs:
        """The same pairs in the same order, under the caller's numbers."""
        one, other = self.positions[pairs.first], self.positions[pairs.second]
        return replace(pairs, first=np.minimum(one, other), second=np.maximum(one, other))

    def question(self, texts: Sequence[str]) -> tuple[Table, Float32Array]:
        """Each normalised text with each group, and its length. The texts change no statistic,
        so no answer depends on what else was asked."""
        featuriser, known = self.featuriser, len(self.owners)
        new = featuriser.transform(texts)
        search = Search(
            [featuriser.documents, new], featuriser.vectoriser.layout, featuriser.cohort
        )
        similarities = search.closest(np.arange(known + len(new)), None, since=known)
        similarities = similarities[similarities.first < known]
        background = np.append(self.owners == BACKGROUND, np.zeros(len(new), bool))
        impostors = _impostors(similarities, background)[known:]
        described = np.column_stack(
            (document_features(new, featuriser.cohort)[:, :6], impostors)
        ).astype(np.float32)
        similarities = similarities[~background[similarities.first]]
        pairs = _by_pair(
            similarities.second - known, self.owners[similarities.first], similarities.values
        )
        about = (self.pairs.second_traits, self.pairs.corpus_features, self.pairs.groups)
        places = self._yardstick.places(pairs[2])
        return Table(*pairs, described, *about, symmetric=False, places=places), new.vectors.lengths

    @cached_property
    def _yardstick(self) -> Yardstick:
        return Yardstick.of(self.featuriser, self.owners, self.pairs.groups)


def blend(values: Float32Array, weights: Float32Array = _WEIGHTS) -> Float32Array:
    """A rough score that needs no model."""
    blended: Float32Array = np.arcsinh(values[:, SCORES] @ weights / 2)
    return blended


def _by_pair(first: Ints, second: Ints, values: Float32Array) -> tuple[Ints, Ints, Float32Array]:
    keys, which = np.unique(first << 32 | second, return_inverse=True)
    return keys >> 32, keys & 0xFFFFFFFF, _means(values, which, len(keys))


def _means(values: Float32Array, owners: Ints, size: int) -> Float32Array:
    """By owner; zero where it has no rows."""
    shares = (1 / np.bincount(owners)[owners]).astype(np.float32)
    averaging = sparse.csr_array((shares, (owners, np.arange(len(owners)))), (size, len(owners)))
    means: Float32Array = averaging @ values
    return means


def _cohesion(values: Float32Array, owners: Ints, size: int) -> Float32Array:
    """How alike each group's own pieces are: the yardstick for another text by its author."""
    means, rough = _means(values, owners, size), blend(values)
    level, square = _means(np.column_stack((rough, rough * rough)), owners, size).T
    known = np.bincount(owners, minlength=size) > 0
    levels = np.log(means[:, LEVELS] + 0.1) * known[:, None]
    spread = np.sqrt(np.maximum(square - level * level, 0))
    return np.column_stack((known, blend(means), blend(means, _HABITS), spread, levels))


def _impostors(similarities: Similarities, background: BoolArray) -> Floats:
    """How close each row is to its closest reference texts, which are by strangers of its kind."""
    similarities = similarities[background[similarities.first] != background[similarities.second]]
    rows = np.where(background[similarities.first], similarities.second, similarities.first)
    rough = np.maximum(blend(similarities.values), 0)
    order = np.lexsort((-rough, rows))
    best = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < _IMPOSTORS]
    return np.bincount(rows[best], rough[best], len(background)) / _IMPOSTORS
