"""The numbers that a network sees for a pair: its evidence, and the graph of beliefs round it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse, special

from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.similarities import LEVELS, SCORES, SECOND_ORDER, Similarities

COUNT = 77
"""How many features a pair has."""
CORPUS_FEATURES = 19
"""So many of them, the last, describe the whole corpus."""

_CELLS = 1 << 21
# A shared subject makes up none of these three, and shared typography only the first.
_SUPPORTS = np.array(
    [
        [family.name in names for family in FAMILIES]
        for names in (
            ("word shapes", "punctuation", "letter shapes"),
            ("function-word patterns", "openers"),
            ("function words", "rhythm"),
        )
    ],
    np.float32,
)


def initial_logits(candidate_score: Float32Array) -> Float32Array:
    """The log-odds that the first round starts from."""
    logits: Float32Array = 6 * np.arcsinh(candidate_score / 4) - 7
    return logits


@dataclass(frozen=True)
class Graph:
    """The near pairs."""

    first: Ints
    second: Ints
    candidate_score: Float32Array
    support: Float32Array
    """By pair: how close it is in each of three kinds of habit."""
    logits: Float32Array
    """By pair: the log-odds of a shared author before each round, and after the last."""

    @classmethod
    def of(cls, near: Similarities, logits: Float32Array) -> Self:
        support = np.clip(near.values[:, SCORES], -6, 6) @ _SUPPORTS.T / _SUPPORTS.sum(axis=1)
        return cls(near.first, near.second, near.candidate_score, support, logits)

    def __getitem__(self, kept: BoolArray | Ints) -> Self:
        return type(self)(*(column[kept] for column in vars(self).values()))

    def touching(self, documents: BoolArray) -> Self:
        return self[np.flatnonzero(documents[self.first] | documents[self.second])]


class Neighbourhood:
    """One round's beliefs about near pairs, arranged to describe any pair by its surroundings."""

    def __init__(self, graph: Graph, size: int, *, round_: int) -> None:
        ends = np.concatenate((graph.first, graph.second))
        others = np.concatenate((graph.second, graph.first))
        logits, candidate_score = (
            np.tile(graph.logits[:, round_], 2),
            np.tile(graph.candidate_score, 2),
        )
        # One sorted key gives each document's pairs by falling odds, and any odds' rank there.
        keys = _rank_keys(ends, logits)
        order = np.argsort(keys)
        self._keys, ends, others = keys[order], ends[order], others[order]
        logits, candidate_score = logits[order], np.minimum(candidate_score[order], 20)
        self._starts = np.searchsorted(ends, np.arange(size + 1))
        belief = special.expit(logits)

        def matrix(values: Float32Array, least: float) -> Any:
            kept = values > least
            starts = np.searchsorted(ends[kept], np.arange(size + 1))
            return sparse.csr_array((values[kept], others[kept], starts), shape=(size, size))

        def best(rank: int, values: Float32Array, default: float) -> Float32Array:
            places = self._starts[:-1] + rank
            return np.append(values, np.float32(default))[
                np.where(places < self._starts[1:], places, -1)
            ]

        self._beliefs, self._closeness = matrix(belief, 0.01), matrix(candidate_score, 0)
        self._best = np.column_stack([best(rank, logits, -8) for rank in (0, 1, 3, 9)])
        self._level = (
            best(4, candidate_score, 0) + best(5, candidate_score, 0) + best(6, candidate_score, 0)
        )
        self._mass, self._energy, self._pull = (
            np.bincount(ends, values, size).astype(np.float32)
            for values in (belief, belief * belief, belief * candidate_score)
        )
        # One pair's habits are noisy. Over all of a document's links, they tell an author from
        # a subject or a house style.
        supports = graph.support[order % max(len(graph.first), 1)].T * belief
        sums = np.array([np.bincount(ends, values, size) for values in supports], np.float32)
        self._support = np.arcsinh(2 * sums / (self._mass + 0.3))

    def summary(self) -> Float32Array:
        """How much shared authorship the round before found in the whole corpus."""
        best, size = special.expit(self._best), len(self._mass)
        mass = self._mass.mean() + 0.01
        shares = (best[:, 0].mean(), np.median(best[:, 0]), best[:, 2].mean())
        support = self._support @ self._mass / (mass * size)
        return np.array([np.log(mass), np.sqrt(mass / size), *shares, *support], np.float32)

    def describe(self, pairs: Similarities, logits: Float32Array) -> list[Float32Array]:
        """Columns of features for pairs in key order, whose own log-odds so far are `logits`."""
        belief, candidate_score = special.expit(logits), np.minimum(pairs.candidate_score, 20)
        own, mutual, *pulls = self._products(pairs.first, pairs.second)
        sides = []
        for ends, pull in zip((pairs.first, pairs.second), pulls, strict=True):
            best, mass = self._best[ends], np.maximum(self._mass[ends] - own, 0)
            rank = np.searchsorted(self._keys, _rank_keys(ends, logits + 1e-3)) - self._starts[ends]
            sides.append(
                [
                    np.log1p(rank, dtype=np.float32),
                    np.log(mass + 0.03),
                    np.where(rank == 0, best[:, 1], best[:, 0]),
                    best[:, 2],
                    best[:, 3],
                    np.arcsinh(candidate_score - self._level[ends] / 3),
                    # How much of this document's company is the other's too, and how close it is.
                    mutual / (mass + 0.1),
                    np.arcsinh(pull / (mass + 0.1)),
                    np.arcsinh((self._pull[ends] - own * candidate_score) / (mass + 0.1)),
                    *self._support[:, ends],
                ]
            )
        energy = (self._energy[pairs.first] + 1) * (self._energy[pairs.second] + 1)
        shared = [logits, belief, np.log(mutual + 0.01), (mutual + 2 * belief) / np.sqrt(energy)]
        return shared + _either_way(*sides)

    def _products(self, first: Ints, second: Ints) -> Float32Array:
        """For each pair: its belief, its mutual neighbours, and the closeness of each document
        to the other's neighbours."""
        rounds_logits, candidate_score = self._beliefs, self._closeness
        result = np.empty((4, len(first)), np.float32)
        rows, row_of = np.unique(first, return_inverse=True)
        step = max(_CELLS // rounds_logits.shape[0], 1)
        for start in range(0, len(rows), step):
            at = slice(*np.searchsorted(row_of, (start, start + step)))
            mine, close = (
                rounds_logits[rows[start : start + step]],
                candidate_score[rows[start : start + step]],
            )
            for index, part in enumerate(
                (mine, mine @ rounds_logits, mine @ candidate_score, close @ rounds_logits)
            ):
                result[index, at] = part.toarray()[row_of[at] - start, second[at]]
        return result


def features(
    pairs: Similarities,
    logits: Float32Array,
    around: Neighbourhood,
    document_features: Float32Array,
    corpus_features: Float32Array,
) -> Float32Array:
    """One row a pair, the same whichever document comes first. It starts with the views' scores."""
    values = pairs.values.T
    columns = [
        *np.arcsinh(values[SCORES] / 2),
        *values[SECOND_ORDER],
        *np.log(values[LEVELS] + 0.1),
        np.arcsinh(pairs.candidate_score / 4),
        *_either_way(
            list(document_features[pairs.first].T), list(document_features[pairs.second].T)
        ),
        *around.describe(pairs, logits),
    ]
    result = np.empty((len(columns) + len(corpus_features), len(pairs)), np.float32)
    result[: len(columns)] = columns
    result[len(columns) :] = corpus_features[:, None]
    return result.T


def _either_way(first: list[Float32Array], second: list[Float32Array]) -> list[Float32Array]:
    return [f(a, b) for a, b in zip(first, second, strict=True) for f in (np.minimum, np.maximum)]


def _rank_keys(ends: Ints, logits: Float32Array) -> Ints:
    keys: Ints = ends << 32 | ((64 - np.clip(logits, -60, 60)) * 2**20).astype(np.int64)
    return keys
