"""Feature extraction for `style`.

Fit the n-gram vectoriser and the cohort statistics on a corpus, choose the candidate pairs, and
return their similarities with the features of the documents and of the corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.blocks import slices
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.shards import Columns, map_shards
from authclust.linking.style.arrays import columns_of, stack
from authclust.linking.style.candidates import Earlier, approximate_candidates, exact_candidates
from authclust.linking.style.cohort import (
    BLEND_NAMES,
    BLENDS,
    CLIP,
    Cohort,
    DocumentStatistics,
    Genres,
)
from authclust.linking.style.limits import DEFAULT_LIMITS, EXACT, NEAR, Limits
from authclust.linking.style.similarities import (
    ENCODER_COSINE,
    ENCODER_SCORE,
    LEVEL_FAMILIES,
    LEVELS,
    SCORES,
    SECOND_ORDER,
    VALUE_NAMES,
    Comparer,
    Documents,
    Similarities,
    candidate_weights,
    picked,
)
from authclust.linking.style.vectoriser import Vectoriser
from authclust.linking.style.vectors import ENCODER, CosineIndex, Vectors

DOCUMENT_FEATURE_NAMES = (
    "log length",
    *(f"mean {name}" for name in VALUE_NAMES[LEVELS]),
    *(f"deviation of {name}" for name in BLEND_NAMES),
    "mean cosine of the encoder, less the corpus's",
    "deviation of the encoder",
    "coverage of the encoder",
)
CORPUS_FEATURE_NAMES = (
    "log number of documents",
    "mean log length",
    "deviation of log length",
    *(f"{moment} of {name}" for name in BLEND_NAMES for moment in ("deviation", "skewness")),
    "correlation of wording and habits",
    "co-skewness of wording and habits",
    *(f"deviation of {name}" for name in VALUE_NAMES[SECOND_ORDER]),
    "mean cosine of the encoder",
    "deviation of the encoder's cosine",
    "skewness of the encoder",
    *(f"correlation of the encoder and {name}" for name in BLEND_NAMES),
    "mean coverage of the encoder",
    "share of pairs across stated genres",
)
MEAN_COSINE = CORPUS_FEATURE_NAMES.index("mean cosine of the encoder")
COVERAGE = CORPUS_FEATURE_NAMES.index("mean coverage of the encoder")

# When every pair is compared, this many candidates for each neighbour lose under 0.01 of MAP.
_SCORED_PER_KEPT = 16
_ROWS_A_TASK = 256


@dataclass(frozen=True)
class PairBatch:
    """The model's input."""

    similarities: Similarities
    near: BoolArray
    """Which of those pairs are in the graph of nearest neighbours."""
    document_features: Float32Array
    """Of shape (n_documents, len(DOCUMENT_FEATURE_NAMES))."""
    corpus_features: Float32Array


@dataclass(frozen=True)
class Featuriser:
    """What was learnt from a corpus, with its documents. Nothing here depends on the networks."""

    vectoriser: Vectoriser
    cohort: Cohort
    documents: Documents
    corpus_features: Float32Array
    weights: Float32Array
    """See `candidate_weights`."""

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        *,
        genres: Genres | None = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> Self:
        """Learn from two or more normalised texts, none of them empty, in linear time."""
        return cls._fit(texts, genres, 1, limits)[0]

    @classmethod
    def fit_transform(
        cls,
        texts: Sequence[str],
        *,
        genres: Genres | None = None,
        targets: Ints | None = None,
        neighbours: int | None = 10,
        encoder_weight: float = 1,
        limits: Limits = DEFAULT_LIMITS,
    ) -> tuple[Self, PairBatch]:
        """Also return the model's input: all pairs if the texts are few, and else the candidates.

        `targets` are the rows that are no reference texts. See `Model` for `encoder_weight`.
        """
        featuriser, tile = cls._fit(texts, genres, encoder_weight, limits)
        rows = np.arange(len(texts))
        if len(rows) <= min(limits.cohort, limits.exact):
            similarities = picked(tile, rows, rows, featuriser.weights)
        else:
            del tile
            similarities = featuriser.candidates(rows, neighbours, limits, targets=targets)
        described = featuriser.document_features(featuriser.documents)
        near = similarities.nearest(NEAR)
        return featuriser, PairBatch(similarities, near, described, featuriser.corpus_features)

    def transform(
        self, texts: Sequence[str], *, genres: Genres | None = None, absent: Ints | None = None
    ) -> Documents:
        """Featurise further normalised texts. They change none of the corpus's statistics.

        `absent` are rows that were removed, such as an older version of one of these texts.
        """
        if not texts:
            return self.documents[np.zeros(0, np.int64)]
        vectors, members = self.vectoriser.transform(texts), np.arange(len(self.cohort.means))
        cohort, layout = self.documents.vectors[0 : len(members)], self.vectoriser.layout
        codes = self.cohort.codes(genres or [None] * len(texts))
        skipped = np.isin(members, [] if absent is None else absent)
        if len(texts) <= _ROWS_A_TASK:  # Indexing the cohort would take most of the time.
            cosines = CosineIndex(vectors, layout).cosines(cohort).transpose(0, 2, 1).copy()
            return Documents(vectors, self.cohort.transform(cosines, codes, skipped))
        found = _statistics(vectors, 0, codes, CosineIndex(cohort, layout), self.cohort, skipped)
        return Documents(vectors, stack(found))

    def comparer(self, *more: Documents, tile_size: int = Limits.tile) -> Comparer:
        """Compare the corpus's documents and any `more`, which take the next rows."""
        layout = self.vectoriser.layout
        return Comparer([self.documents, *more], layout, self.cohort, self.weights, tile_size)

    def candidates(
        self,
        rows: Ints,
        neighbours: int | None,
        limits: Limits,
        *more: Documents,
        targets: Ints | None = None,
        earlier: Earlier | None = None,
    ) -> Similarities:
        """Return the pairs of rising `rows` that are to be scored. See `comparer` for `more`.

        The `targets` are also searched apart, so that reference texts cannot crowd them out.
        """
        comparer, known = self.comparer(*more, tile_size=limits.tile), earlier or Earlier()

        def among(own: Ints) -> Similarities:
            count = candidate_count(len(own), neighbours, limits.exact)
            if count is None:
                return comparer.all_pairs(own, since=known.since)
            if limits.exhaustive or neighbours is None:
                return comparer.pairs(exact_candidates(comparer, own, count, since=known.since))
            return approximate_candidates(comparer, self.vectoriser, own, neighbours, known)

        if targets is not None and len(targets) < len(rows) > limits.exact:
            return Similarities.union([among(rows), among(targets)])
        return among(rows)

    def document_features(self, documents: Documents) -> Float32Array:
        """Return each document's length, and how typical and how varied its similarities are."""
        statistics, usual = documents.statistics, self.cohort.usual
        levels = statistics.means[:, LEVEL_FAMILIES] / (usual[LEVEL_FAMILIES] + 1e-4)
        deviations = statistics.deviations / (self.cohort.deviations.mean(axis=0) + 1e-4)
        columns = (
            np.log1p(documents.vectors.lengths),
            np.log(levels + 0.1),
            np.log(deviations @ BLENDS.T / BLENDS.sum(axis=1) + 0.1),
            statistics.means[:, ENCODER] - usual[ENCODER],
            np.log(deviations[:, ENCODER] + 0.1),
            documents.vectors.coverage - self.corpus_features[COVERAGE],
        )
        return np.column_stack(columns).astype(np.float32)

    @classmethod
    def _fit(
        cls, texts: Sequence[str], genres: Genres | None, encoder_weight: float, limits: Limits
    ) -> tuple[Self, Float32Array]:
        """Also return the values of the cohort's own pairs, which a small corpus needs again."""
        vectoriser, vectors = Vectoriser.fit(texts, sample=limits.cohort)
        size, genres = min(len(texts), limits.cohort), genres or [None] * len(texts)
        index = CosineIndex(vectors[0:size], vectoriser.layout)
        cosines = index.cosines(index.vectors)
        cohort = Cohort.fit(cosines, genres[:size])
        own = cohort.transform(cosines, cohort.members, np.eye(size, dtype=bool))
        others = _statistics(
            vectors, size, cohort.codes(genres), index, cohort, np.zeros(size, bool)
        )
        documents = Documents(vectors, stack([own, *others]))
        tile = Comparer([], vectoriser.layout, cohort, candidate_weights(0), size).tile_of(
            cosines, own, own
        )
        described = _corpus_features(tile, vectors, cohort)
        weights = candidate_weights(familiarity(described) * encoder_weight)
        return cls(vectoriser, cohort, documents, described, weights), tile


def familiarity(corpus_features: Float32Array) -> float:
    """Return how far the encoder knows this kind of text, from 0 to 1.

    In another language it knows fewer n-grams. In a genre that it has never seen, all embeddings
    lean one way, so that their mean cosine is high, and they follow the subject more than the
    author. There, the scores rest on the n-gram families alone.
    """
    by_genre = np.interp(corpus_features[MEAN_COSINE], (0.2, 0.35), (1, 0))
    return float(by_genre * np.interp(corpus_features[COVERAGE], (0.84, 0.9), (0, 1)))


def is_uniform(corpus_features: Float32Array) -> bool:
    """Whether the texts are English, and closer to each other than any genre's usually are."""
    return bool(corpus_features[MEAN_COSINE] > 0.8 and corpus_features[COVERAGE] > 0.9)


def candidate_count(size: int, neighbours: int | None, exact: int = EXACT) -> int | None:
    """Return how many candidates an exact search gives each of `size` documents; `None` is all.

    The further down a ranking, the more the candidate score and the model differ on what is in it.
    """
    if size <= exact:
        return None
    wanted = EXACT**2 // size
    if neighbours:
        wanted = max(neighbours, min(_SCORED_PER_KEPT * neighbours, wanted))
    return min(size, max(NEAR, wanted))


def _statistics(
    vectors: Vectors,
    start: int,
    genres: Ints,
    index: CosineIndex,
    cohort: Cohort,
    skipped: BoolArray,
) -> list[DocumentStatistics]:
    """Compare the rows from `start` on with the cohort, which `index` holds."""
    blocks = [
        slice(b.start + start, b.stop + start) for b in slices(len(vectors) - start, _ROWS_A_TASK)
    ]
    if not blocks:
        return []
    tasks = ((vectors[rows], genres[rows]) for rows in blocks)
    shared = index, cohort, skipped
    found = map_shards(_block_statistics, tasks, *shared, name="Normalising", total=len(blocks))
    return [DocumentStatistics(*found.columns)]


def _block_statistics(
    task: tuple[Vectors, Ints], index: CosineIndex, cohort: Cohort, skipped: BoolArray
) -> Columns:
    return columns_of(cohort.transform(index.cosines(task[0]), task[1], skipped))


def _corpus_features(tile: Float32Array, vectors: Vectors, cohort: Cohort) -> Float32Array:
    """Describe the corpus's size and text length, and the signs of how often its authors repeat."""
    pairs = np.flatnonzero(np.tri(tile.shape[1], k=-1, dtype=bool))
    values = tile.reshape(len(tile), -1).take(pairs, axis=1)
    wording, habits = BLENDS[:, :ENCODER] @ np.clip(values[SCORES], -CLIP, CLIP)
    encoder, lengths = np.clip(values[ENCODER_SCORE], -CLIP, CLIP), np.log1p(vectors.lengths)
    return np.array(
        [
            np.log(len(vectors)),
            lengths.mean(),
            lengths.std(),
            *_moments(wording),
            *_moments(habits),
            # Repeat authors make independent families agree, most of all at the top.
            _correlation(wording, habits),
            np.arcsinh(np.mean(wording * habits * (wording + habits))),
            *np.log(values[SECOND_ORDER].std(axis=1) + 0.01),
            cohort.usual[ENCODER],
            np.log(values[ENCODER_COSINE].std() + 0.01),
            _moments(encoder)[1],
            _correlation(encoder, wording),
            _correlation(encoder, habits),
            vectors.coverage.mean(),
            1 - np.square(np.bincount(cohort.members) / len(cohort.members)).sum(),
        ],
        np.float32,
    )


def _moments(values: Float32Array) -> tuple[float, float]:
    """Return the standard deviation and the compressed skewness."""
    centred = values - values.mean()
    deviation = float(centred.std()) + 1e-3
    return deviation, float(np.arcsinh(np.mean(centred * centred * centred) / deviation**3))


def _correlation(one: Float32Array, other: Float32Array) -> float:
    return float(np.mean(one * other) / (one.std() * other.std() + 1e-3))
