"""The similarities of pairs of documents, which are the evidence that the model weighs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.blocks import map_tasks, slices
from authclust.linking.pairs import BoolArray, Float32Array, Ints, pair_ends, pair_key
from authclust.linking.style import kernels
from authclust.linking.style.arrays import allocate, stack
from authclust.linking.style.cohort import BLEND_NAMES, BLENDS, Cohort, DocumentStatistics
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.vectors import ENCODER, CosineIndex, Layout, Vectors

_FAMILY_NAMES = [family.name for family in FAMILIES]
LEVEL_FAMILIES = [
    _FAMILY_NAMES.index(name)
    for name in ("character 4-grams", "function-word patterns", "word shapes")
]
"""The families whose cosine is also given as it is, over the corpus's mean."""

ENCODER_PART = "learned style encoder"
SECOND_ORDER_PART = "likeness to other texts"
_COLUMNS = (
    *((f"z-score of {name}", name, 0) for name in _FAMILY_NAMES),
    *((f"second-order similarity of {name}", SECOND_ORDER_PART, 0) for name in BLEND_NAMES),
    *((f"level of {_FAMILY_NAMES[at]}", _FAMILY_NAMES[at], 1) for at in LEVEL_FAMILIES),
    ("z-score of the encoder", ENCODER_PART, 0),
    ("cosine of the encoder, less its mean", ENCODER_PART, 0),
)
VALUE_NAMES, VALUE_PARTS, _CHANCE = zip(*_COLUMNS, strict=True)
"""For each column of `Similarities.values`: its name, and the part of an explanation it is in."""
CHANCE = np.array(_CHANCE, np.float32)
"""The values of two strangers."""

SCORES = slice(0, len(FAMILIES))
SECOND_ORDER = slice(SCORES.stop, SCORES.stop + len(BLENDS))
LEVELS = slice(SECOND_ORDER.stop, SECOND_ORDER.stop + len(LEVEL_FAMILIES))
ENCODER_SCORE, ENCODER_COSINE = LEVELS.stop, LEVELS.stop + 1

_PAIRS_A_TASK = 1 << 15


def candidate_weights(familiarity: float) -> Float32Array:
    """Return the weights that blend a pair's values into its candidate score, with no model.

    The encoder counts in proportion to its `familiarity` with the corpus, from 0 to 1.
    """
    weights = np.zeros(len(VALUE_NAMES), np.float32)
    weights[SCORES], weights[SECOND_ORDER] = BLENDS.sum(axis=0)[:ENCODER], 0.8
    weights *= 1 - 0.25 * familiarity
    weights[ENCODER_SCORE] = 0.7 * familiarity
    return weights


@dataclass(frozen=True)
class Documents:
    vectors: Vectors
    statistics: DocumentStatistics

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(self.vectors[rows], self.statistics[rows])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        vectors = Vectors.join(
            (part.vectors for part in parts),
            rows=sum(len(part) for part in parts),
            entries=sum(len(part.vectors.columns) for part in parts),
            width=parts[0].vectors.dense.shape[1],
        )
        return cls(vectors, stack([part.statistics for part in parts]))


@dataclass(frozen=True)
class Similarities:
    """Pairs of rows, with `first < second`."""

    first: Ints
    second: Ints
    values: Float32Array
    """Of shape (n_pairs, len(VALUE_NAMES))."""
    candidate_score: Float32Array

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: BoolArray | Ints | slice) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @staticmethod
    def union(parts: Sequence["Similarities"]) -> "Similarities":
        """Return each pair once, in key order."""
        keys = np.sort(np.concatenate([part.keys() for part in parts]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        values = np.empty((len(keys), len(VALUE_NAMES)), np.float32)
        scores = np.empty(len(keys), np.float32)
        # Filling the result part by part spares a copy of them all. The first part wins a tie.
        for part in reversed(parts):
            places = kernels.find(keys, part.keys())
            values[places], scores[places] = part.values, part.candidate_score
        return Similarities(*pair_ends(keys), values, scores)

    def keys(self) -> Ints:
        return pair_key(self.first, self.second)

    def nearest(self, count: int) -> BoolArray:
        """Return which pairs are among the `count` closest of any document."""
        best = np.zeros(len(self) + 1, bool)
        best[kernels.best_of_each(self.first, self.second, self.candidate_score, count)[0]] = True
        return best[:-1]


@dataclass(frozen=True)
class Comparer:
    """Computes the similarities of any pairs of a corpus's documents."""

    parts: Sequence[Documents]
    """Their rows are numbered through, part after part."""
    layout: Layout
    cohort: Cohort
    weights: Float32Array
    """See `candidate_weights`."""
    tile_size: int

    def documents(self, rows: Ints) -> Documents:
        """Return the documents at these rows, which must be rising."""
        starts = np.cumsum([0, *map(len, self.parts)])
        split = zip(
            self.parts, starts, np.split(rows, rows.searchsorted(starts[1:-1])), strict=False
        )
        found = [part[own - start] for part, start, own in split if len(own)]
        return found[0] if len(found) == 1 else Documents.join(found or [self.parts[0][rows]])

    def tile(self, rows: Documents, columns: Documents) -> Float32Array:
        """Return the values of every pair, of shape (n_values, n_rows, n_columns)."""
        cosines = CosineIndex(columns.vectors, self.layout).cosines(rows.vectors)
        return self.tile_of(cosines, rows.statistics, columns.statistics)

    def tile_of(
        self, cosines: Float32Array, rows: DocumentStatistics, columns: DocumentStatistics
    ) -> Float32Array:
        """Like `tile`, from cosines that are at hand."""
        first, second = np.ogrid[: cosines.shape[1], : cosines.shape[2]]
        one, other = (
            side.cohort_scores.transpose(1, 0, 2) * side.cohort_scales.T[:, :, None]
            for side in (rows, columns)
        )
        scores = self.cohort.z_scores(cosines, rows, first, columns, second)
        usual = self.cohort.usual_between(rows.genres[first], columns.genres[second])
        return _values(cosines, usual, scores, one @ other.transpose(0, 2, 1))

    def tiles(self, rows: Ints, since: int) -> list[tuple[Ints, Ints]]:
        """Return blocks that cover the pairs of rising `rows` that have a row from `since` on."""
        earlier, later = (
            [own[block] for block in slices(len(own), self.tile_size)]
            for own in (rows[rows < since], rows[rows >= since])
        )
        return [(one, other) for at, other in enumerate(later) for one in earlier + later[: at + 1]]

    def all_pairs(self, rows: Ints, *, since: int = 0) -> Similarities:
        """Compare every pair of rising `rows` that has a row from `since` on, tile by tile."""
        tiles = self.tiles(rows, since)
        parts = map_tasks(_whole_tile, tiles, self, name="Comparing", total=len(tiles))
        return Similarities.union([self.pairs(rows[:0]), *parts])

    def pairs(self, keys: Ints) -> Similarities:
        """Compare the pairs with these sorted keys. A pair of posts takes a few microseconds."""
        values, done = allocate((len(keys), len(VALUE_NAMES)), np.float32), 0
        for part in self.values_of(keys):
            values[done : done + len(part)] = part
            done += len(part)
        return Similarities(*pair_ends(keys), values, values @ self.weights)

    def values_of(self, keys: Ints) -> Iterator[Float32Array]:
        """Yield the values of the pairs with these sorted keys, a block at a time."""
        tasks = [keys[block] for block in slices(len(keys), _PAIRS_A_TASK)]
        return map_tasks(_pair_values, tasks, self, name="Comparing", total=len(tasks))


def _values(
    cosines: Float32Array, usual: Float32Array, scores: Float32Array, second_order: Float32Array
) -> Float32Array:
    """Stack the columns of `VALUE_NAMES` along a new first axis."""
    levels = [cosines[at] / (usual[at] + 1e-4) for at in LEVEL_FAMILIES]
    encoder = [scores[ENCODER], cosines[ENCODER] - usual[ENCODER]]
    return np.stack([*scores[:ENCODER], *second_order, *levels, *encoder])


def tile_values(tile: tuple[Ints, Ints], comparer: Comparer) -> Float32Array:
    rows, columns = tile
    documents = comparer.documents(columns)
    return comparer.tile(
        documents if rows[0] == columns[0] else comparer.documents(rows), documents
    )


def picked(values: Float32Array, rows: Ints, columns: Ints, weights: Float32Array) -> Similarities:
    """Return a tile's cells whose row comes before their column."""
    row, column = np.nonzero(rows[:, None] < columns)
    chosen = values.reshape(len(values), -1).T[row * len(columns) + column]
    return Similarities(rows[row], columns[column], chosen, chosen @ weights)


def _whole_tile(tile: tuple[Ints, Ints], comparer: Comparer) -> Similarities:
    return picked(tile_values(tile, comparer), *tile, comparer.weights)


def _pair_values(keys: Ints, comparer: Comparer) -> Float32Array:
    (first, second), documents = pair_ends(keys), comparer.parts[0]
    if second.max() >= len(documents):
        rows, places = np.unique([first, second], return_inverse=True)
        documents, (first, second) = comparer.documents(rows), places.reshape(2, -1)
    statistics = documents.statistics
    cosines = documents.vectors.pair_cosines(first, second, comparer.layout)
    scores = comparer.cohort.z_scores(cosines, statistics, first, statistics, second)
    flat = statistics.cohort_scores.reshape(len(documents), -1)
    bounds = np.arange(len(BLENDS) + 1) * statistics.cohort_scores.shape[2]
    second_order = kernels.dense_products(first, second, flat, bounds)
    second_order *= statistics.cohort_scales[first].T * statistics.cohort_scales[second].T
    usual = comparer.cohort.usual_between(statistics.genres[first], statistics.genres[second])
    return _values(cosines, usual, scores, second_order).T
