"""How each document stands to the corpus, so that a similarity can be called high or low."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Float32Array, Int8Array, Ints
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.vectoriser import COHORT
from authclust.linking.style.vectors import CosineIndex, Vectors

BLENDS = np.array(
    [
        [0 if family.carries == "habit" else family.weight for family in FAMILIES],
        [family.weight if family.carries == "habit" else 0 for family in FAMILIES],
    ],
    np.float32,
)
"""Two fixed blends of the views: wording, which topic sways, and habits."""

_IS_DELTA = np.array([bool(family.commonest) for family in FAMILIES])


@dataclass(frozen=True)
class DocumentStatistics:
    """One row a document, measured against the panel."""

    means: Float32Array
    """By view: its mean cosine."""
    deviations: Float32Array
    """By view: the deviation of its cosines from those expected."""
    cohort_scores: Int8Array
    """By blend: how like each panel document it is, scaled to fill a byte."""

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(self.means[rows], self.deviations[rows], self.cohort_scores[rows])

    def directions(self) -> Float32Array:
        """The profiles as unit vectors, by blend and document."""
        cohort_scores = self.cohort_scores.transpose(1, 0, 2).astype(np.float32, order="C")
        cohort_scores /= np.maximum(np.linalg.norm(cohort_scores, axis=2, keepdims=True), 1)
        return cohort_scores


@dataclass(frozen=True)
class Cohort:
    """The panel's own figures, which a corpus keeps while it grows."""

    means: Float32Array
    deviations: Float32Array

    @classmethod
    def fit(cls, cosines: Float32Array) -> Self:
        """From the panel's cosines with itself."""
        size = cosines.shape[1]
        own = np.arange(size)
        means = ((cosines.sum(axis=2) - cosines[:, own, own]) / (size - 1)).T
        cohort = cls(means, np.zeros_like(means))
        residuals = cohort.residuals(cosines, means, means)
        residuals[:, own, own] = 0
        return cls(means, _deviations(residuals, size - 1))

    def transform(self, cosines: Float32Array, *, is_panel: bool) -> DocumentStatistics:
        """The standing of the documents whose cosines with the panel these are."""
        own = np.arange(cosines.shape[1] if is_panel else 0)
        means = self.means if is_panel else cosines.mean(axis=2).T
        scores = self.residuals(cosines, means, self.means)
        scores[:, own, own] = 0
        deviations = self.deviations if is_panel else _deviations(scores, len(self.means))
        self.standardise(scores, deviations, self.deviations)
        # One near copy must not be all that a profile says.
        cohort_scores = np.tensordot(BLENDS, np.clip(scores, -6, 6, out=scores), 1)
        cohort_scores -= cohort_scores.mean(axis=2, keepdims=True)
        cohort_scores *= 127 / np.maximum(np.abs(cohort_scores).max(axis=2, keepdims=True), 1e-6)
        return DocumentStatistics(
            means, deviations, np.rint(cohort_scores).astype(np.int8).transpose(1, 0, 2)
        )

    def residuals(
        self, cosines: Float32Array, row_means: Float32Array, column_means: Float32Array
    ) -> Float32Array:
        """Cosines less what two documents with these means would have by chance."""
        usual = self.means.mean(axis=0)
        result = np.empty_like(cosines)
        for family, (rows, columns) in enumerate(zip(row_means.T, column_means.T, strict=True)):
            if _IS_DELTA[family]:
                np.add.outer(rows - usual[family], columns, out=result[family])
            else:
                np.multiply.outer(rows / (usual[family] + 1e-6), columns, out=result[family])
        return np.subtract(cosines, result, out=result)

    def standardise(
        self, residuals: Float32Array, rows: Float32Array, columns: Float32Array
    ) -> None:
        """Divide, in place, by the geometric mean of the two documents' spreads."""
        # A document that shares nothing in a view has no spread, and one chance match would soar.
        floor = 0.15 * self.deviations.mean(axis=0) + 1e-4
        residuals /= np.sqrt(rows + floor).T[:, :, None]
        residuals /= np.ascontiguousarray(np.sqrt(columns + floor).T)[:, None, :]


def transform(
    vectors: Vectors, rows: Ints, panel: CosineIndex, cohort: Cohort
) -> list[DocumentStatistics]:
    """The standing of documents outside the panel, a block at a time."""
    return list(
        map_blocks(
            lambda block: cohort.transform(panel.cosines(vectors[rows[block]]), is_panel=False),
            len(rows),
            size=COHORT // 2,
            name="Normalising",
        )
    )


def _deviations(residuals: Float32Array, count: int) -> Float32Array:
    deviations: Float32Array = np.sqrt(np.einsum("vij,vij->iv", residuals, residuals) / count)
    return deviations
