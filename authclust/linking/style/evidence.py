"""What two documents' texts say about whether they share an author."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.pairs import Flags, Ints, Pairs
from authclust.linking.style.arrays import stack
from authclust.linking.style.standing import BLENDS, Norms, Standing
from authclust.linking.style.vectors import Singles, Vectors
from authclust.linking.style.views import VIEWS

SCORES = slice(0, len(VIEWS))
LIKENESS = slice(SCORES.stop, SCORES.stop + len(BLENDS))
LEVELS = slice(LIKENESS.stop, LIKENESS.stop + 3)
LEVEL_VIEWS = [0, 4, 6]
"""The views whose raw level is kept: character 4-grams, function-word patterns and word shapes."""

CLOSENESS = np.append(BLENDS.sum(axis=0), [0.8, 0.8]).astype(np.float32)


@dataclass(frozen=True)
class Documents:
    """Documents in a corpus's space."""

    vectors: Vectors
    standing: Standing

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(self.vectors[rows], self.standing[rows])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        vectors = Vectors.join(
            (part.vectors for part in parts),
            rows=sum(len(part) for part in parts),
            entries=sum(len(part.vectors.columns) for part in parts),
            width=parts[0].vectors.dense.shape[1],
        )
        return cls(vectors, stack([part.standing for part in parts]))


@dataclass(frozen=True)
class Evidence:
    """Pairs of rows, with `first < second`."""

    first: Ints
    second: Ints
    values: Singles
    """For each pair: each view's standard score (SCORES), how alike the two profiles are in each
    blend (LIKENESS), and some raw cosines over the corpus's mean (LEVELS)."""
    closeness: Singles
    """A rough blend of those, which needs no model."""

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Flags | Ints | slice) -> Self:
        columns = (self.first, self.second, self.values, self.closeness)
        return type(self)(*(column[chosen] for column in columns))  # type: ignore[arg-type]

    @classmethod
    def empty(cls) -> Self:
        nobody = np.zeros(0, np.int64)
        return cls(nobody, nobody, np.zeros((0, LEVELS.stop), np.float32), np.zeros(0, np.float32))

    @staticmethod
    def union(parts: Sequence["Evidence"]) -> "Evidence":
        """Each pair once, in key order."""
        evidence = stack(parts) if len(parts) > 1 else parts[0]
        return evidence[np.unique(evidence.keys(), return_index=True)[1]]

    def keys(self) -> Ints:
        return self.first << 32 | self.second

    def nearest(self, count: int, *, since: int = 0) -> Flags:
        """Which pairs are among the `count` closest of any document from `since` on."""
        score, proposed = self.closeness.astype(float), np.zeros(len(self), bool)
        return Pairs(self.first, self.second, score, proposed).among_best(count, since=since)


@dataclass(frozen=True)
class Tile:
    """The evidence for every pair of some rows and some columns."""

    cosines: Singles
    scores: Singles
    likeness: Singles
    closeness: Singles
    usual: Singles

    @classmethod
    def of(cls, cosines: Singles, rows: Standing, columns: Standing, norms: Norms) -> Self:
        scores = norms.residuals(cosines, rows.means, columns.means)
        norms.standardise(scores, rows.spreads, columns.spreads)
        likeness = rows.directions() @ columns.directions().transpose(0, 2, 1)
        closeness = np.tensordot(CLOSENESS[SCORES], scores, 1)
        closeness += np.tensordot(CLOSENESS[LIKENESS], likeness, 1)
        return cls(cosines, scores, likeness, closeness, norms.means.mean(axis=0))

    def pick(self, chosen: Flags, rows: Ints, columns: Ints) -> Evidence:
        """The chosen cells, as pairs of the `rows` and `columns` that they stand for."""
        row, column = np.nonzero(chosen)
        levels = [self.cosines[v, row, column] / (self.usual[v] + 1e-4) for v in LEVEL_VIEWS]
        values = np.vstack((self.scores[:, row, column], self.likeness[:, row, column], levels))
        return Evidence(rows[row], columns[column], values.T.copy(), self.closeness[row, column])
