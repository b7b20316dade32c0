"""What two documents' texts say about whether they share an author."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.pairs import BoolArray, Float32Array, Ints, Pairs
from authclust.linking.style.arrays import stack
from authclust.linking.style.cohort import BLENDS, Cohort, DocumentStatistics
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.vectors import Vectors

SCORES = slice(0, len(FAMILIES))
SECOND_ORDER = slice(SCORES.stop, SCORES.stop + len(BLENDS))
LEVELS = slice(SECOND_ORDER.stop, SECOND_ORDER.stop + 3)
LEVEL_FAMILIES = [0, 4, 6]
"""The views whose raw level is kept: character 4-grams, function-word patterns and word shapes."""

CANDIDATE_WEIGHTS = np.append(BLENDS.sum(axis=0), [0.8, 0.8]).astype(np.float32)


@dataclass(frozen=True)
class Documents:
    """Documents in a corpus's space."""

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
    """For each pair: each view's standard score (SCORES), how alike the two profiles are in each
    blend (LIKENESS), and some raw cosines over the corpus's mean (LEVELS)."""
    candidate_score: Float32Array
    """A rough blend of those, which needs no model."""

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: BoolArray | Ints | slice) -> Self:
        columns = (self.first, self.second, self.values, self.candidate_score)
        return type(self)(*(column[chosen] for column in columns))  # type: ignore[arg-type]

    @classmethod
    def empty(cls) -> Self:
        nobody = np.zeros(0, np.int64)
        return cls(nobody, nobody, np.zeros((0, LEVELS.stop), np.float32), np.zeros(0, np.float32))

    @staticmethod
    def union(parts: Sequence["Similarities"]) -> "Similarities":
        """Each pair once, in key order."""
        similarities = stack(parts) if len(parts) > 1 else parts[0]
        return similarities[np.unique(similarities.keys(), return_index=True)[1]]

    def keys(self) -> Ints:
        return self.first << 32 | self.second

    def nearest(self, count: int, *, since: int = 0) -> BoolArray:
        """Which pairs are among the `count` closest of any document from `since` on."""
        score, proposed = self.candidate_score.astype(float), np.zeros(len(self), bool)
        return Pairs(self.first, self.second, score, proposed).among_best(count, since=since)


@dataclass(frozen=True)
class Tile:
    """The evidence for every pair of some rows and some columns."""

    cosines: Float32Array
    scores: Float32Array
    second_order: Float32Array
    candidate_score: Float32Array
    usual: Float32Array

    @classmethod
    def of(
        cls,
        cosines: Float32Array,
        rows: DocumentStatistics,
        columns: DocumentStatistics,
        cohort: Cohort,
    ) -> Self:
        scores = cohort.residuals(cosines, rows.means, columns.means)
        cohort.standardise(scores, rows.deviations, columns.deviations)
        second_order = rows.directions() @ columns.directions().transpose(0, 2, 1)
        candidate_score = np.tensordot(CANDIDATE_WEIGHTS[SCORES], scores, 1)
        candidate_score += np.tensordot(CANDIDATE_WEIGHTS[SECOND_ORDER], second_order, 1)
        return cls(cosines, scores, second_order, candidate_score, cohort.means.mean(axis=0))

    def pick(self, chosen: BoolArray, rows: Ints, columns: Ints) -> Similarities:
        """The chosen cells, as pairs of the `rows` and `columns` that they stand for."""
        row, column = np.nonzero(chosen)
        levels = [self.cosines[v, row, column] / (self.usual[v] + 1e-4) for v in LEVEL_FAMILIES]
        values = np.vstack((self.scores[:, row, column], self.second_order[:, row, column], levels))
        return Similarities(
            rows[row], columns[column], values.T.copy(), self.candidate_score[row, column]
        )
