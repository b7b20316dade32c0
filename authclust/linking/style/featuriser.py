"""From texts to all that the model is told of them. Nothing here depends on the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.style.arrays import stack
from authclust.linking.style.candidates import Search
from authclust.linking.style.cohort import BLENDS, Cohort, transform
from authclust.linking.style.similarities import LEVEL_FAMILIES, Documents, Similarities, Tile
from authclust.linking.style.vectoriser import COHORT, Vectoriser
from authclust.linking.style.vectors import CosineIndex

NEAR = 64
"""Each document's so many closest pairs form the graph that the model reasons over."""
EXACT = 2000
"""Up to this many documents every pair is scored; above it, only the near ones."""

# Enough to keep MAP within 0.01 of scoring every pair, on 5,000 posts.
_SCORED_PER_KEPT = 16


@dataclass(frozen=True)
class PairBatch:
    """The model's input."""

    similarities: Similarities
    near: BoolArray
    """Which of those pairs are in the graph."""
    document_features: Float32Array
    """For each document: see `document_features`."""
    corpus_features: Float32Array
    """For the corpus: see `_context`."""


@dataclass(frozen=True)
class Featuriser:
    vectoriser: Vectoriser
    cohort: Cohort
    documents: Documents
    corpus_features: Float32Array

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        *,
        is_target: Ints | None = None,
        neighbours: int | None = NEAR,
        exact: int = EXACT,
    ) -> tuple[Self, PairBatch]:
        """Survey two or more normalised texts, none empty. The case has all pairs of `is_target`
        (by default, of every text) if they are few, and otherwise the closest."""
        vectoriser, vectors = Vectoriser.fit(texts)
        rows = np.arange(len(texts))
        panel = CosineIndex(vectors[rows[:COHORT]], vectoriser.layout)
        cosines = panel.cosines(panel.vectors)
        cohort = Cohort.fit(cosines)
        own = cohort.transform(cosines, is_panel=True)
        documents = Documents(
            vectors, stack([own, *transform(vectors, rows[COHORT:], panel, cohort)])
        )
        corpus_features = _context(Tile.of(cosines, own, own, cohort), documents, cohort)

        search = Search([documents], vectoriser.layout, cohort, cosines)
        similarities = search.closest(rows, candidate_count(len(rows), neighbours, exact))
        if is_target is not None and len(is_target) < len(rows) > exact:
            theirs = search.closest(is_target, candidate_count(len(is_target), neighbours, exact))
            similarities = Similarities.union([similarities, theirs])
        batch = PairBatch(
            similarities,
            similarities.nearest(NEAR),
            document_features(documents, cohort),
            corpus_features,
        )
        return cls(vectoriser, cohort, documents, corpus_features), batch

    def transform(self, texts: Sequence[str]) -> Documents:
        """Further normalised texts in this corpus's space. They change none of its statistics."""
        if not texts:
            return self.documents[np.zeros(0, np.int64)]
        vectors = self.vectoriser.transform(texts)
        panel = CosineIndex(
            self.documents.vectors[np.arange(len(self.cohort.means))], self.vectoriser.layout
        )
        return Documents(
            vectors, stack(transform(vectors, np.arange(len(texts)), panel, self.cohort))
        )


def candidate_count(size: int, neighbours: int | None, exact: int = EXACT) -> int | None:
    """How many pairs each of `size` documents gets scored; `None` is all.

    The further down a ranking, the more the rough score and the model differ on what belongs in it.
    """
    if size <= exact:
        return None
    affordable = EXACT**2 // size
    wanted = (
        max(neighbours, min(_SCORED_PER_KEPT * neighbours, affordable))
        if neighbours
        else affordable
    )
    return min(size, max(NEAR, wanted))


def document_features(documents: Documents, cohort: Cohort) -> Float32Array:
    """Each document's length, and how typical and how varied its similarities are."""
    statistics, usual = documents.statistics, cohort.means.mean(axis=0)
    levels = statistics.means[:, LEVEL_FAMILIES] / (usual[LEVEL_FAMILIES] + 1e-4)
    deviations = (
        statistics.deviations
        / (cohort.deviations.mean(axis=0) + 1e-4)
        @ BLENDS.T
        / BLENDS.sum(axis=1)
    )
    columns = (np.log1p(documents.vectors.lengths), np.log(levels + 0.1), np.log(deviations + 0.1))
    return np.column_stack(columns).astype(np.float32)


def _context(panel: Tile, documents: Documents, cohort: Cohort) -> Float32Array:
    """The corpus's size and text length, and signs of how often its authors repeat."""
    size = len(cohort.means)
    others = ~np.eye(size, dtype=bool)
    wording, habits = np.tensordot(BLENDS, np.clip(panel.scores, -6, 6), 1)[:, others]
    lengths = np.log1p(documents.vectors.lengths)
    shapes = [_shape(values) for values in (wording, habits)]
    return np.array(
        [
            np.log(len(documents)),
            lengths.mean(),
            lengths.std(),
            *(number for shape in shapes for number in shape),
            # Repeat authors make independent views agree, most of all at the top.
            np.mean(wording * habits) / (wording.std() * habits.std() + 1e-3),
            np.arcsinh(np.mean(wording * habits * (wording + habits))),
            *np.log(panel.second_order[:, others].std(axis=1) + 0.01),
        ],
        np.float32,
    )


def _shape(values: Float32Array) -> tuple[float, float]:
    centred = values - values.mean()
    deviation = float(centred.std()) + 1e-3
    return deviation, float(np.arcsinh(np.mean(centred * centred * centred) / deviation**3))
