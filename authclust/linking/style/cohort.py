"""Cohort score normalisation, which turns a cosine into a z-score.

Some texts resemble everything. So from each cosine we subtract the value expected from the two
texts' mean similarity to a cohort of the corpus's texts, and divide by the geometric mean of
their standard deviations. This is close to S-norm in speaker recognition (Kenny 2010), and serves
the purpose of the impostors of Koppel and Winter (2014). Where texts have different genres, the
z-scores are centred and scaled again for each pair of genres.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from authclust.linking.pairs import BoolArray, Float32Array, Int8Array, Ints
from authclust.linking.style.families import FAMILIES

BLEND_NAMES = ("wording", "habits")
BLENDS = np.array(
    [
        [0 if family.carries == "habit" else family.weight for family in FAMILIES] + [0],
        [family.weight if family.carries == "habit" else 0 for family in FAMILIES] + [0],
    ],
    np.float32,
)
"""Two fixed weightings of the z-scores. The subject sways the first, and the second far less."""
CLIP = 6
"""Z-scores are clipped to this before they are summed, so that one near copy decides nothing."""

# A cosine that can be negative is expected to be a sum of two means, and any other a product.
_IS_SIGNED = np.array([bool(family.commonest) for family in FAMILIES] + [True])
_MOST_GENRES = 15
# A genre's own statistics count for half when they come from this many pairs.
_PRIOR_PAIRS = 8

Genres = Sequence[str | None]


@dataclass(frozen=True)
class DocumentStatistics:
    """How each document compares with the cohort."""

    means: Float32Array
    """Its mean cosines, of shape (n_documents, n_families + 1)."""
    deviations: Float32Array
    """The standard deviations of its cosines from those expected, in the same shape."""
    genres: Ints
    """The place of its genre in `Cohort.genres`, or the place after the last."""
    cohort_scores: Int8Array
    """Its blended z-scores with the cohort, of shape (n_documents, 2, n_cohort), scaled to bytes.

    The cosine of two documents' rows is their second-order similarity.
    """
    cohort_scales: Float32Array
    """One over the norm of each of those rows."""

    def __getitem__(self, rows: Ints | slice) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Cohort:
    """The cohort's own statistics, which a corpus keeps while it grows."""

    means: Float32Array
    deviations: Float32Array
    members: Ints
    """The genre of each of its documents."""
    genres: NDArray[np.str_]
    """Empty unless the cohort has two genres or more."""
    genre_means: Float32Array
    """The mean z-score, of shape (n_families + 1, n_genres + 1, n_genres + 1)."""
    genre_scales: Float32Array
    """What a z-score is multiplied by for each of its documents, by family and genre."""
    genre_cosines: Float32Array
    """The mean cosine, in the shape of `genre_means`."""

    @classmethod
    def fit(cls, cosines: Float32Array, genres: Genres) -> Self:
        """Learn from the cohort's cosines with itself, of shape (n_families + 1, size, size)."""
        size, counts = cosines.shape[1], Counter(genres)
        own, nothing = np.arange(size), np.zeros(0, np.float32)
        means = ((cosines.sum(axis=2) - cosines[:, own, own]) / (size - 1)).T
        names = [name for name, _ in counts.most_common(_MOST_GENRES) if name and len(counts) > 1]
        cohort = cls(means, means, own, np.array(names, str), nothing, nothing, nothing)
        scores = cohort._residuals(cosines, means.T[:, :, None], means.T[:, None, :])
        scores[:, own, own] = 0
        cohort = replace(cohort, deviations=_rms(scores, size - 1), members=cohort.codes(genres))
        if not names:
            return cohort
        scores *= cohort._scales(cohort.deviations)[:, :, None]
        scores *= cohort._scales(cohort.deviations)[:, None, :]
        return cohort._with_genre_statistics(cosines, np.clip(scores, -CLIP, CLIP))

    @property
    def usual(self) -> Float32Array:
        """The mean cosine in each family."""
        usual: Float32Array = self.means.mean(axis=0)
        return usual

    def usual_between(self, one: Ints, other: Ints) -> Float32Array:
        """Return the mean cosine of texts of these genres, with the family as the first axis."""
        return self.genre_cosines[:, one, other] if len(self.genres) else self.usual

    def codes(self, genres: Genres) -> Ints:
        places: dict[str | None, int] = {name: at for at, name in enumerate(self.genres.tolist())}
        return np.array([places.get(genre, len(places)) for genre in genres], np.int64)

    def transform(
        self, cosines: Float32Array, genres: Ints, skipped: BoolArray
    ) -> DocumentStatistics:
        """Describe the documents whose cosines with the cohort these are.

        `skipped` broadcasts to (n_documents, n_cohort). It marks the cells that do not count: a
        document with itself, or with a member of the cohort that has since been removed.
        """
        rows, columns = np.nonzero(np.broadcast_to(skipped, cosines.shape[1:]))
        counts = np.maximum(len(self.means) - np.bincount(rows, minlength=len(genres)), 1)
        counts = counts.astype(np.float32)[:, None]
        cosines = cosines.copy() if len(rows) else cosines
        cosines[:, rows, columns] = 0
        means = cosines.sum(axis=2).T / counts
        scores = self._residuals(cosines, means.T[:, :, None], self.means.T[:, None, :])
        scores[:, rows, columns] = 0
        deviations = _rms(scores, counts)
        scores *= self._scales(deviations)[:, :, None]
        scores *= self._scales(self.deviations)[:, None, :]
        self._within_genres(scores, genres[:, None], self.members[None, :])
        scores[:, rows, columns] = 0
        blends = np.tensordot(BLENDS, np.clip(scores, -CLIP, CLIP, out=scores), 1)
        blends -= blends.mean(axis=2, keepdims=True)
        blends *= 127 / np.maximum(np.abs(blends).max(axis=2, keepdims=True), 1e-6)
        norms = np.maximum(np.linalg.norm(np.rint(blends, out=blends), axis=2).T, 1)
        by_document = blends.transpose(1, 0, 2).astype(np.int8, order="C")
        return DocumentStatistics(means, deviations, genres, by_document, 1 / norms)

    def z_scores(
        self,
        cosines: Float32Array,
        one: DocumentStatistics,
        first: Ints,
        other: DocumentStatistics,
        second: Ints,
    ) -> Float32Array:
        """Normalise the cosines of rows `first` of `one` with rows `second` of `other`.

        The two arrays of rows broadcast to the shape of one family's cosines.
        """

        def by_family(values: Float32Array) -> Float32Array:
            return np.ascontiguousarray(np.moveaxis(values, -1, 0))

        scores = self._residuals(
            cosines, by_family(one.means[first]), by_family(other.means[second])
        )
        scores *= self._scales(one.deviations[first])
        scores *= self._scales(other.deviations[second])
        self._within_genres(scores, one.genres[first], other.genres[second])
        return scores

    def _residuals(self, cosines: Float32Array, one: Float32Array, other: Any) -> Float32Array:
        """Return the cosines less what two documents with these means would have by chance."""
        expected, other = np.empty_like(cosines), np.ascontiguousarray(other)
        for family, usual in enumerate(self.usual):
            if _IS_SIGNED[family]:
                np.add(one[family] - usual, other[family], out=expected[family])
            else:
                np.multiply(one[family] / (usual + 1e-6), other[family], out=expected[family])
        return np.subtract(cosines, expected, out=expected)

    def _scales(self, deviations: Float32Array) -> Float32Array:
        """Return one over the root of each deviation, with the family as the first axis."""
        # A text that shares nothing in a family has no deviation, and one chance match would soar.
        floor = 0.15 * self.deviations.mean(axis=0) + 1e-4
        return np.ascontiguousarray(np.moveaxis(1 / np.sqrt(deviations + floor), -1, 0))

    def _within_genres(self, scores: Float32Array, one: Ints, other: Ints) -> None:
        if len(self.genres):
            scores -= self.genre_means[:, one, other]
            scores *= self.genre_scales[:, one]
            scores *= self.genre_scales[:, other]

    def _with_genre_statistics(self, cosines: Float32Array, scores: Float32Array) -> Self:
        inside = np.eye(len(self.genres) + 1, dtype=np.float32)[self.members]
        sizes = inside.sum(axis=0)
        pairs = np.outer(sizes, sizes) - np.diag(sizes)
        sums, squares = (inside.T @ values @ inside for values in (scores, scores * scores))
        means = sums / (pairs + _PRIOR_PAIRS)
        spread = np.einsum("fgg->fg", squares - sums * sums / np.maximum(pairs, 1))
        # Without genres, z-scores have about this variance, because of the floor in `_scales`.
        usual, prior = 1.15**-2, 10 * _PRIOR_PAIRS
        variances = (spread + prior * usual) / (np.diag(pairs) + prior)
        scales = np.clip(usual / variances, 0.5, 3) ** 0.25
        totals = inside.T @ (cosines * (1 - np.eye(len(inside), dtype=np.float32))) @ inside
        levels = (totals + _PRIOR_PAIRS * self.usual[:, None, None]) / (pairs + _PRIOR_PAIRS)
        return replace(
            self,
            genre_means=means.astype(np.float32),
            genre_scales=scales.astype(np.float32),
            genre_cosines=levels.astype(np.float32),
        )


def _rms(residuals: Float32Array, counts: Float32Array | int) -> Float32Array:
    deviations: Float32Array = np.sqrt(np.einsum("fij,fij->if", residuals, residuals) / counts)
    return deviations
