"""The similarities of pairs of documents, which are the evidence that the model weighs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from authclust.linking import shards
from authclust.linking.blocks import Held, held_bytes, slices
from authclust.linking.pairs import BoolArray, Float32Array, Ints, pair_ends, pair_key
from authclust.linking.style import kernels
from authclust.linking.style.arrays import columns_of, stack
from authclust.linking.style.cohort import BLEND_NAMES, BLENDS, Cohort, DocumentStatistics
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.ranking import Ranking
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

    def __getitem__(self, rows: Ints | slice) -> Self:
        return type(self)(self.vectors[rows], self.statistics[rows])

    @property
    def arrays(self) -> shards.Columns:
        return columns_of(self.vectors) + columns_of(self.statistics)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        vectors = Vectors.of(shards.collect(part.vectors.as_shard() for part in parts).columns)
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
        keys = shards.distinct(block.keys() for part in parts for block in part.blocks())
        values = shards.allocate((len(keys), len(VALUE_NAMES)), np.float32)
        scores = shards.allocate((len(keys),), np.float32)
        # The first part wins a tie.
        for block in (block for part in reversed(parts) for block in part.blocks()):
            places = kernels.find(keys, block.keys())
            values[places], scores[places] = block.values, block.candidate_score
        first, second = shards.blockwise(pair_ends, keys)
        return Similarities(first, second, values, scores)

    def blocks(self) -> list[Self]:
        return [self[block] for block in slices(len(self), shards.ROWS_AT_ONCE)] or [self]

    def keys(self) -> Ints:
        return pair_key(self.first, self.second)

    def nearest(self, count: int) -> BoolArray:
        """Return which pairs are among the `count` closest of any document."""
        return Ranking.of(self.first, self.second, self.candidate_score).among_best(count)


@dataclass(frozen=True)
class Block:
    """Some rising rows, and their documents."""

    rows: Ints
    documents: Held[Documents]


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

    def split(self, rows: Ints) -> list[tuple[Documents, Ints]]:
        """Return each part that has some of these rising rows, with its own numbers for them."""
        starts = np.cumsum([0, *map(len, self.parts)])
        split = zip(
            self.parts, starts, np.split(rows, rows.searchsorted(starts[1:-1])), strict=False
        )
        return [(part, own - start) for part, start, own in split if len(own)]

    def documents(self, rows: Ints) -> Documents:
        """Return the documents at these rows, which must be rising."""
        found = [part[own] for part, own in self.split(rows)]
        return found[0] if len(found) == 1 else Documents.join(found or [self.parts[0][rows]])

    @property
    def fitted(self) -> Self:
        """What a task needs besides its own documents."""
        return replace(self, parts=())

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

    def tiles(self, rows: Ints, since: int) -> list[tuple[Block, Block]]:
        """Return blocks that cover the pairs of rising `rows` that have a row from `since` on."""
        earlier, later = (
            [
                Block(own[block], Held(partial(self.documents, own[block])))
                for block in slices(len(own), self.tile_size)
            ]
            for own in (rows[rows < since], rows[rows >= since])
        )
        return [(one, other) for at, other in enumerate(later) for one in earlier + later[: at + 1]]

    def all_pairs(self, rows: Ints, *, since: int = 0) -> Similarities:
        """Compare every pair of rising `rows` that has a row from `since` on, tile by tile."""
        if not (tiles := self.tiles(rows, since)):
            return self.pairs(rows[:0])
        found = shards.map_shards(
            _whole_tile, tiles, self.fitted, name="Comparing", total=len(tiles)
        )
        return Similarities.union([Similarities(*found.columns)])

    def pairs(self, keys: Ints) -> Similarities:
        """Compare the pairs with these sorted keys. A pair of posts takes a few microseconds."""
        found = self.by_shard(keys)
        return found if len(self._shards[1]) == 1 else Similarities.union([found])

    def by_shard(self, keys: Ints) -> Similarities:
        """Like `pairs`, but in the order of the two shards that each pair needs.

        Any one document's pairs keep their order, so the size of a shard decides no tie.
        """
        starts, held = self._shards
        size = int(np.diff(starts).max())

        def numbered(own: Ints) -> tuple[Ints]:
            first, second = pair_ends(own)
            one, other = (starts.searchsorted(end, "right") - 1 for end in (first, second))
            tile = one * len(held) + other
            return ((tile * size + first - starts[one]) * size + second - starts[other],)

        [numbers] = shards.blockwise(numbered, keys)
        numbers.sort()
        bounds = numbers.searchsorted(np.arange(len(held) ** 2 + 1) * size**2).tolist()
        work = [
            (*divmod(tile, len(held)), numbers[start:stop][block])
            for tile, (start, stop) in enumerate(pairwise(bounds))
            for block in slices(stop - start, _PAIRS_A_TASK)
        ] or [(0, 0, numbers)]

        def tasks() -> Iterator[tuple[Any, ...]]:
            for one, other, own in work:
                first, second = np.divmod(own % size**2, size)
                yield (held[one], starts[one], first), (held[other], starts[other], second)

        found = shards.map_shards(
            _pair_values, tasks(), self.fitted, name="Comparing", total=len(work), division=size
        )
        return Similarities(*found.columns)

    @cached_property
    def _shards(self) -> tuple[Ints, list[Held[Documents]]]:
        """Each shard's first row, with the number of rows after the last, and its documents."""
        cut = [
            (part, rows)
            for part in self.parts
            for rows in slices(len(part), max(len(part) * held_bytes.get() // part.nbytes, 1))
        ]
        starts = np.cumsum([0, *(rows.stop - rows.start for _, rows in cut)])
        return starts, [Held(partial(_read_only, *own)) for own in cut]


def _read_only(documents: Documents, rows: slice) -> Documents:
    """The cache's arrays are read-only, and Numba would compile each mixture of kinds anew."""
    shard = documents[rows]
    for array in shard.arrays:
        array.flags.writeable = False
    return shard


def _values(
    cosines: Float32Array, usual: Float32Array, scores: Float32Array, second_order: Float32Array
) -> Float32Array:
    """Stack the columns of `VALUE_NAMES` along a new first axis."""
    levels = [cosines[at] / (usual[at] + 1e-4) for at in LEVEL_FAMILIES]
    encoder = [scores[ENCODER], cosines[ENCODER] - usual[ENCODER]]
    return np.stack([*scores[:ENCODER], *second_order, *levels, *encoder])


def tile_values(tile: tuple[Block, Block], comparer: Comparer) -> Float32Array:
    one, other = tile
    documents = other.documents.get()
    return comparer.tile(
        documents if one.rows[0] == other.rows[0] else one.documents.get(), documents
    )


def picked(values: Float32Array, rows: Ints, columns: Ints, weights: Float32Array) -> Similarities:
    """Return a tile's cells whose row comes before their column."""
    row, column = np.nonzero(rows[:, None] < columns)
    chosen = values.reshape(len(values), -1).T[row * len(columns) + column]
    return Similarities(rows[row], columns[column], chosen, chosen @ weights)


def _whole_tile(tile: tuple[Block, Block], comparer: Comparer) -> shards.Columns:
    values = tile_values(tile, comparer)
    return columns_of(picked(values, tile[0].rows, tile[1].rows, comparer.weights))


def _pair_values(
    task: Sequence[tuple[Held[Documents], int, Ints]], comparer: Comparer
) -> shards.Columns:
    """For each end of the pairs, a task has a shard, its first row, and the rows within it."""
    (held, start, first), (other_held, other_start, second) = task
    documents, others = held.get(), other_held.get()
    one, other = documents.statistics, others.statistics
    cosines = documents.vectors.pair_cosines(first, others.vectors, second, comparer.layout)
    scores = comparer.cohort.z_scores(cosines, one, first, other, second)
    flat = [own.cohort_scores.reshape(len(own.genres), -1) for own in (one, other)]
    bounds = np.arange(len(BLENDS) + 1) * one.cohort_scores.shape[2]
    second_order = kernels.dense_products(first, flat[0], second, flat[1], bounds)
    second_order *= one.cohort_scales[first].T * other.cohort_scales[second].T
    usual = comparer.cohort.usual_between(one.genres[first], other.genres[second])
    values = _values(cosines, usual, scores, second_order)
    # A matrix product would round a pair's sum by its place in the task.
    blend = sum(weight * own for weight, own in zip(comparer.weights, values, strict=True))
    return start + first, other_start + second, np.ascontiguousarray(values.T), np.asarray(blend)
