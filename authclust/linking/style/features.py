"""The numbers that a network sees for a pair: its evidence, and the graph of beliefs round it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse, special

from authclust.linking.pairs import Flags, Ints
from authclust.linking.style.evidence import LEVELS, LIKENESS, SCORES, Evidence
from authclust.linking.style.vectors import Singles
from authclust.linking.style.views import VIEWS

COUNT = 77
"""How many features a pair has."""
CONTEXT = 19
"""So many of them, the last, describe the whole corpus."""

_CELLS = 1 << 21
# A shared subject makes up none of these three, and shared typography only the first.
_SUPPORTS = np.array(
    [
        [view.name in names for view in VIEWS]
        for names in (
            ("word shapes", "punctuation", "letter shapes"),
            ("function-word patterns", "openers"),
            ("function words", "rhythm"),
        )
    ],
    np.float32,
)


def opening(closeness: Singles) -> Singles:
    """The log-odds that the first round starts from."""
    odds: Singles = 6 * np.arcsinh(closeness / 4) - 7
    return odds


@dataclass(frozen=True)
class Graph:
    """The near pairs."""

    first: Ints
    second: Ints
    closeness: Singles
    support: Singles
    """By pair: how close it is in each of three kinds of habit."""
    odds: Singles
    """By pair: the log-odds of a shared author before each round, and after the last."""

    @classmethod
    def of(cls, near: Evidence, odds: Singles) -> Self:
        support = np.clip(near.values[:, SCORES], -6, 6) @ _SUPPORTS.T / _SUPPORTS.sum(axis=1)
        return cls(near.first, near.second, near.closeness, support, odds)

    def __getitem__(self, kept: Flags | Ints) -> Self:
        return type(self)(*(column[kept] for column in vars(self).values()))

    def touching(self, documents: Flags) -> Self:
        return self[np.flatnonzero(documents[self.first] | documents[self.second])]


class Neighbourhood:
    """One round's beliefs about near pairs, arranged to describe any pair by its surroundings."""

    def __init__(self, graph: Graph, size: int, *, round_: int) -> None:
        ends = np.concatenate((graph.first, graph.second))
        others = np.concatenate((graph.second, graph.first))
        odds, closeness = np.tile(graph.odds[:, round_], 2), np.tile(graph.closeness, 2)
        # One sorted key gives each document's pairs by falling odds, and any odds' rank there.
        keys = _rank_keys(ends, odds)
        order = np.argsort(keys)
        self._keys, ends, others = keys[order], ends[order], others[order]
        odds, closeness = odds[order], np.minimum(closeness[order], 20)
        self._starts = np.searchsorted(ends, np.arange(size + 1))
        belief = special.expit(odds)

        def matrix(values: Singles, least: float) -> Any:
            kept = values > least
            starts = np.searchsorted(ends[kept], np.arange(size + 1))
            return sparse.csr_array((values[kept], others[kept], starts), shape=(size, size))

        def best(rank: int, values: Singles, default: float) -> Singles:
            places = self._starts[:-1] + rank
            return np.append(values, np.float32(default))[
                np.where(places < self._starts[1:], places, -1)
            ]

        self._beliefs, self._closeness = matrix(belief, 0.01), matrix(closeness, 0)
        self._best = np.column_stack([best(rank, odds, -8) for rank in (0, 1, 3, 9)])
        self._level = best(4, closeness, 0) + best(5, closeness, 0) + best(6, closeness, 0)
        self._mass, self._energy, self._pull = (
            np.bincount(ends, values, size).astype(np.float32)
            for values in (belief, belief * belief, belief * closeness)
        )
        # One pair's habits are noisy. Over all of a document's links, they tell an author from
        # a subject or a house style.
        supports = graph.support[order % max(len(graph.first), 1)].T * belief
        sums = np.array([np.bincount(ends, values, size) for values in supports], np.float32)
        self._support = np.arcsinh(2 * sums / (self._mass + 0.3))

    def summary(self) -> Singles:
        """How much shared authorship the round before found in the whole corpus."""
        best, size = special.expit(self._best), len(self._mass)
        mass = self._mass.mean() + 0.01
        shares = (best[:, 0].mean(), np.median(best[:, 0]), best[:, 2].mean())
        support = self._support @ self._mass / (mass * size)
        return np.array([np.log(mass), np.sqrt(mass / size), *shares, *support], np.float32)

    def describe(self, pairs: Evidence, odds: Singles) -> list[Singles]:
        """Columns of features for pairs in key order, whose own log-odds so far are `odds`."""
        belief, closeness = special.expit(odds), np.minimum(pairs.closeness, 20)
        own, mutual, *pulls = self._products(pairs.first, pairs.second)
        sides = []
        for ends, pull in zip((pairs.first, pairs.second), pulls, strict=True):
            best, mass = self._best[ends], np.maximum(self._mass[ends] - own, 0)
            rank = np.searchsorted(self._keys, _rank_keys(ends, odds + 1e-3)) - self._starts[ends]
            sides.append(
                [
                    np.log1p(rank, dtype=np.float32),
                    np.log(mass + 0.03),
                    np.where(rank == 0, best[:, 1], best[:, 0]),
                    best[:, 2],
                    best[:, 3],
                    np.arcsinh(closeness - self._level[ends] / 3),
                    # How much of this document's company is the other's too, and how close it is.
                    mutual / (mass + 0.1),
                    np.arcsinh(pull / (mass + 0.1)),
                    np.arcsinh((self._pull[ends] - own * closeness) / (mass + 0.1)),
                    *self._support[:, ends],
                ]
            )
        energy = (self._energy[pairs.first] + 1) * (self._energy[pairs.second] + 1)
        shared = [odds, belief, np.log(mutual + 0.01), (mutual + 2 * belief) / np.sqrt(energy)]
        return shared + _either_way(*sides)

    def _products(self, first: Ints, second: Ints) -> Singles:
        """For each pair: its belief, its mutual neighbours, and the closeness of each document
        to the other's neighbours."""
        beliefs, closeness = self._beliefs, self._closeness
        result = np.empty((4, len(first)), np.float32)
        rows, row_of = np.unique(first, return_inverse=True)
        step = max(_CELLS // beliefs.shape[0], 1)
        for start in range(0, len(rows), step):
            at = slice(*np.searchsorted(row_of, (start, start + step)))
            mine, close = beliefs[rows[start : start + step]], closeness[rows[start : start + step]]
            for index, part in enumerate((mine, mine @ beliefs, mine @ closeness, close @ beliefs)):
                result[index, at] = part.toarray()[row_of[at] - start, second[at]]
        return result


def features(
    pairs: Evidence, odds: Singles, around: Neighbourhood, traits: Singles, context: Singles
) -> Singles:
    """One row a pair, the same whichever document comes first. It starts with the views' scores."""
    values = pairs.values.T
    columns = [
        *np.arcsinh(values[SCORES] / 2),
        *values[LIKENESS],
        *np.log(values[LEVELS] + 0.1),
        np.arcsinh(pairs.closeness / 4),
        *_either_way(list(traits[pairs.first].T), list(traits[pairs.second].T)),
        *around.describe(pairs, odds),
    ]
    result = np.empty((len(columns) + len(context), len(pairs)), np.float32)
    result[: len(columns)] = columns
    result[len(columns) :] = context[:, None]
    return result.T


def _either_way(first: list[Singles], second: list[Singles]) -> list[Singles]:
    return [f(a, b) for a, b in zip(first, second, strict=True) for f in (np.minimum, np.maximum)]


def _rank_keys(ends: Ints, odds: Singles) -> Ints:
    keys: Ints = ends << 32 | ((64 - np.clip(odds, -60, 60)) * 2**20).astype(np.int64)
    return keys
