"""Run a model's rounds over a table. Each round also sees how the pair's rivals fared before."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from authclust.linking.blocks import map_blocks
from authclust.linking.groups.lineup import Table, blend
from authclust.linking.pairs import Floats, Ints
from authclust.linking.style.evidence import LEVELS, LIKENESS, SCORES
from authclust.linking.style.model import Network
from authclust.linking.style.vectors import Singles

MOST_FITTED = 1000
"""The most groups in a fitted case. Past it, the prior odds fall in step with their number."""
HIGHEST = 0.999

_PLACES = np.array([0, 1, 4])
_NO_RIVAL = -12


def opening(values: Singles) -> Singles:
    """The log-odds that the first round starts from."""
    return 6 * blend(values) - 8


@dataclass(frozen=True)
class Rivals:
    """The best log-odds of each group or questioned text, after some round."""

    pairs: Ints
    odds: Singles

    @classmethod
    def of(cls, table: Table, odds: Singles) -> Self:
        ends = np.concatenate((table.first, table.second) if table.symmetric else (table.first,))
        pairs = np.resize(np.arange(len(odds)), len(ends))
        order = np.lexsort((-odds[pairs], ends))
        ends, pairs = ends[order], pairs[order]
        ranks = np.arange(len(ends)) - np.searchsorted(ends, ends)
        best = np.full((len(table.first_traits), _PLACES[-1] + 2), -1)
        kept = ranks < best.shape[1]
        best[ends[kept], ranks[kept]] = pairs[kept]
        return cls(best, np.append(odds, np.float32(_NO_RIVAL))[best])

    def others(self, ends: Ints, pairs: Ints) -> Singles:
        """For one end of each pair, the best few of its other pairs."""
        passed = np.cumsum(self.pairs[ends] == pairs[:, None], axis=1)[:, _PLACES]
        rivals: Singles = self.odds[ends[:, None], _PLACES + passed]
        return rivals

    def summary(self) -> Singles:
        """How much shared authorship the round found among all the groups."""
        best = special.expit(self.odds[:, :2]).mean(axis=0)
        summary: Singles = np.log(best + 0.01)
        return summary


def features(table: Table, pairs: Ints, values: Singles, odds: Singles, rivals: Rivals) -> Singles:
    """One row for each of `pairs`, given its `values` and its own log-odds so far."""
    first, second = table.first[pairs], table.second[pairs]
    one = np.hstack((table.first_traits[first], rivals.others(first, pairs)))
    other, context = table.second_traits[second], table.context
    if table.places is not None:
        one = np.hstack((table.places[pairs], one))
    if table.symmetric:
        other = np.hstack((other, rivals.others(second, pairs)))
        one, other = np.minimum(one, other), np.maximum(one, other)
        context = np.append(context, rivals.summary())
    own = (np.arcsinh(values[:, SCORES]), values[:, LIKENESS], np.log(values[:, LEVELS] + 0.1))
    whole = np.broadcast_to(context, (len(pairs), len(context)))
    return np.hstack((*own, odds[:, None], one, other, whole), dtype=np.float32)


def revise(network: Network, table: Table, odds: Singles, rivals: Rivals) -> Singles:
    """One round: new log-odds for every pair."""

    def work(block: slice) -> Singles:
        pairs = np.arange(block.start, block.stop)
        return network(features(table, pairs, table.values[block], odds[block], rivals))

    return np.concatenate([odds[:0], *map_blocks(work, len(odds), size=16_384, name="Scoring")])


def infer(rounds: Sequence[Network], table: Table) -> tuple[Floats, list[Rivals]]:
    """The log-odds of every pair, and the rivals that each round saw."""
    odds, seen = opening(table.values), []
    for network in rounds:
        seen.append(Rivals.of(table, odds))
        odds = revise(network, table, odds, seen[-1])
    return odds.astype(float) - np.log(max(table.groups / MOST_FITTED, 1)), seen
