"""The inputs of a round's network for a pair of documents.

They are the pair's similarities, the two documents' features, what the round before made of their
other pairs, and the corpus's features. `FEATURE_NAMES` lists them. What belongs to one document is
given as the lower and the higher of the two values, so that their order makes no difference.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import special

from authclust.linking.pairs import BoolArray, Float32Array, Ints, pair_key
from authclust.linking.shards import allocate, blockwise
from authclust.linking.style import ranking
from authclust.linking.style.arrays import columns_of
from authclust.linking.style.cohort import CLIP
from authclust.linking.style.featuriser import (
    CORPUS_FEATURE_NAMES,
    DOCUMENT_FEATURE_NAMES,
    familiarity,
)
from authclust.linking.style.similarities import (
    ENCODER_COSINE,
    ENCODER_SCORE,
    LEVELS,
    SCORES,
    SECOND_ORDER,
    VALUE_NAMES,
    VALUE_PARTS,
    Similarities,
)

# A shared subject makes up none of the first three, and shared typography only the first.
_SUPPORTS = {
    "typography": ("word shapes", "punctuation", "letter shapes"),
    "grammar": ("function-word patterns", "openers"),
    "word frequencies": ("function words", "rhythm"),
}
_SUPPORT_WEIGHTS = np.array(
    [[(part in own) / len(own) for part in VALUE_PARTS[SCORES]] for own in _SUPPORTS.values()],
    np.float32,
)
_SUPPORT_NAMES = (*_SUPPORTS, "the encoder's z-score", "the encoder's cosine")

_PAIR_NAMES = (
    "previous logit",
    "previous probability",
    "log expected number of mutual neighbours",
    "cosine of the two neighbourhoods",
)
_SIDE_NAMES = (
    "log rank of the pair",
    "log expected number of other neighbours",
    "best competing logit",
    "fourth logit",
    "tenth logit",
    "candidate score over the fifth to seventh",
    "share of neighbours that are mutual",
    "candidate score of the other text with the neighbours",
    "candidate score with its own neighbours",
    *(f"support of its links by {name}" for name in _SUPPORT_NAMES),
)
_SUMMARY_NAMES = (
    "log mean number of neighbours",
    "root of the expected share of same-author pairs",
    "mean best probability",
    "median best probability",
    "mean fourth probability",
    *(f"support of all links by {name}" for name in _SUPPORT_NAMES),
)
SHARE_ROOT = _SUMMARY_NAMES.index("root of the expected share of same-author pairs")


def _lower_and_higher(names: Iterable[str]) -> list[str]:
    return [f"{which} {name}" for name in names for which in ("lower", "higher")]


FEATURE_NAMES = (
    *VALUE_NAMES,
    "candidate score",
    *_lower_and_higher(DOCUMENT_FEATURE_NAMES),
    *_PAIR_NAMES,
    *_lower_and_higher(_SIDE_NAMES),
    *CORPUS_FEATURE_NAMES,
    *_SUMMARY_NAMES,
)
PREVIOUS_LOGIT = FEATURE_NAMES.index("previous logit")
_OF_ENCODER = np.array(["encoder" in name for name in FEATURE_NAMES])
"""These features are multiplied by the encoder's familiarity with the corpus."""
CORPUS_FEATURES = len(CORPUS_FEATURE_NAMES) + len(_SUMMARY_NAMES)
"""So many features, the last, are the same for every pair of a corpus."""


def initial_logits(candidate_score: Float32Array) -> Float32Array:
    """Return the logits that the first round starts from."""
    return blockwise(lambda own: (6 * np.arcsinh(own / 4) - 7,), candidate_score)[0]


def _supports(values: Float32Array) -> Float32Array:
    """Blend pairs' similarities, into the shape (n_pairs, len(_SUPPORT_NAMES))."""
    values = np.clip(values, -CLIP, CLIP)
    encoder = values[:, ENCODER_SCORE], 4 * values[:, ENCODER_COSINE]
    return np.column_stack((values[:, SCORES] @ _SUPPORT_WEIGHTS.T, *encoder))


@dataclass(frozen=True)
class Graph:
    """The pairs that join each document to its nearest neighbours."""

    first: Ints
    second: Ints
    candidate_score: Float32Array
    support: Float32Array
    """A few blends of each pair's similarities, of shape (n_pairs, len(_SUPPORT_NAMES))."""
    logits: Float32Array
    """Before each round and after the last, of shape (n_pairs, n_rounds + 1)."""

    @classmethod
    def of(cls, pairs: Similarities, near: BoolArray, rounds: int) -> Self:
        """Take the `near` pairs, with room for the logits of so many rounds."""

        def chosen(near: BoolArray, *columns: Any) -> tuple[Any, ...]:
            first, second, values, score = (column[near] for column in columns)
            return first, second, score, _supports(values), np.zeros((len(score), rounds + 1), "f4")

        return cls(*blockwise(chosen, near, *columns_of(pairs)))

    def __getitem__(self, kept: BoolArray | Ints) -> Self:
        return type(self)(*(column[kept] for column in vars(self).values()))

    def keys(self) -> Ints:
        return pair_key(self.first, self.second)

    def touching(self, documents: BoolArray) -> Self:
        return self[np.flatnonzero(documents[self.first] | documents[self.second])]


class Neighbourhood:
    """One round's logits on the graph, arranged to describe any pair by its surroundings.

    A document's neighbours are weighed by the probability that they have its author. Building
    this takes time and disk in proportion to the graph's pairs.
    """

    def __init__(self, graph: Graph, size: int, *, round_: int) -> None:
        own, probability, scores = (allocate(graph.first.shape, "f4") for _ in range(3))
        own[:] = graph.logits[:, round_]
        special.expit(own, out=probability)
        np.minimum(graph.candidate_score, 20, out=scores)
        ranked = ranking.Ranking.of(graph.first, graph.second, own, size)
        self._starts, self._logits = ranked.starts, ranked.scores

        def at_rank(rank: int, values: Float32Array, default: float) -> Float32Array:
            (found, entries), result = ranked.at_rank(rank), np.full(size, default, np.float32)
            result[found] = values[ranked.pairs[entries]]
            return result

        self._probabilities = ranked.matrix(probability, 0.01)
        self._scores = ranked.matrix(scores, 0)
        self._best = np.column_stack([at_rank(rank, own, -8) for rank in (0, 1, 3, 9)])
        self._background = np.mean([at_rank(rank, scores, 0) for rank in (4, 5, 6)], axis=0)
        ends = graph.first, graph.second
        sums = ranking.sums_by_end(*ends, probability, scores, graph.support, size)
        self._degree, self._squares, self._score_sums, *support = sums.T.astype("f4", order="C")
        # One pair's habits are noisy. Over all of a document's links, they tell an author from
        # a subject or a house style.
        self._support = np.arcsinh(2 * np.array(support) / (self._degree + 0.3))

    def summary(self) -> Float32Array:
        """Describe how much shared authorship the round found, as `_SUMMARY_NAMES` lists."""
        best, size = special.expit(self._best), len(self._degree)
        degree = self._degree.mean() + 0.01
        shares = (best[:, 0].mean(), np.median(best[:, 0]), best[:, 2].mean())
        support = self._support @ self._degree / (degree * size)
        return np.array([np.log(degree), np.sqrt(degree / size), *shares, *support], np.float32)

    def describe(self, pairs: Similarities, logits: Float32Array) -> list[Float32Array]:
        """Return the columns of `_PAIR_NAMES` and `_SIDE_NAMES`, given the pairs' logits so far."""
        probability, score = special.expit(logits), np.minimum(pairs.candidate_score, 20)
        own, mutual, *across = ranking.neighbour_products(
            pairs.first, pairs.second, self._probabilities, self._scores
        )
        sides = []
        for ends, with_other in zip((pairs.first, pairs.second), across, strict=True):
            best, degree = self._best[ends], np.maximum(self._degree[ends] - own, 0)
            rank = ranking.ranks(self._starts, self._logits, ends, logits + np.float32(1e-3))
            sides.append(
                [
                    np.log1p(rank),
                    np.log(degree + 0.03),
                    np.where(rank == 0, best[:, 1], best[:, 0]),
                    best[:, 2],
                    best[:, 3],
                    np.arcsinh(score - self._background[ends]),
                    mutual / (degree + 0.1),
                    np.arcsinh(with_other / (degree + 0.1)),
                    np.arcsinh((self._score_sums[ends] - own * score) / (degree + 0.1)),
                    *self._support[:, ends],
                ]
            )
        norms = np.sqrt((self._squares[pairs.first] + 1) * (self._squares[pairs.second] + 1))
        shared = [logits, probability, np.log(mutual + 0.01), (mutual + 2 * probability) / norms]
        return shared + _either_way(*sides)


def features(
    pairs: Similarities,
    logits: Float32Array,
    around: Neighbourhood,
    document_features: Float32Array,
    corpus_features: Float32Array,
) -> Float32Array:
    """Return the network's inputs, of shape (n_pairs, len(FEATURE_NAMES))."""
    values = np.ascontiguousarray(pairs.values.T)
    first, second = (list(document_features.T[:, ends]) for ends in (pairs.first, pairs.second))
    columns = [
        *np.arcsinh(values[SCORES] / 2),
        *values[SECOND_ORDER],
        *np.log(values[LEVELS] + 0.1),
        np.arcsinh(values[ENCODER_SCORE] / 2),
        values[ENCODER_COSINE],
        np.arcsinh(pairs.candidate_score / 4),
        *_either_way(first, second),
        *around.describe(pairs, logits),
    ]
    result = np.empty((len(FEATURE_NAMES), len(pairs)), np.float32)
    result[: len(columns)] = columns
    result[len(columns) :] = corpus_features[:, None]
    result[_OF_ENCODER] *= familiarity(corpus_features)
    return result.T


def _either_way(first: list[Float32Array], second: list[Float32Array]) -> list[Float32Array]:
    return [f(a, b) for a, b in zip(first, second, strict=True) for f in (np.minimum, np.maximum)]
