"""Run a model's rounds over a table. Each round also sees how the pair's rivals fared before."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from authclust.linking.blocks import map_blocks
from authclust.linking.groups.lineup import Table, blend
from authclust.linking.network import Network
from authclust.linking.pairs import Float32Array, Floats, Ints
from authclust.linking.style.similarities import LEVELS, SCORES, SECOND_ORDER

MOST_FITTED = 1000
"""The most groups in a fitted case. Past it, the prior odds fall in step with their number."""
HIGHEST = 0.999

_PLACES = np.array([0, 1, 4])
_NO_RIVAL = -12


def initial_logits(values: Float32Array) -> Float32Array:
    """The log-odds that the first round starts from."""
    return 6 * blend(values) - 8


@dataclass(frozen=True)
class Rivals:
    """The best log-odds of each group or questioned text, after some round."""

    pairs: Ints
    logits: Float32Array

    @classmethod
    def of(cls, table: Table, logits: Float32Array) -> Self:
        ends = np.concatenate((table.first, table.second) if table.symmetric else (table.first,))
        pairs = np.resize(np.arange(len(logits)), len(ends))
        order = np.lexsort((-logits[pairs], ends))
        ends, pairs = ends[order], pairs[order]
        ranks = np.arange(len(ends)) - np.searchsorted(ends, ends)
        best = np.full((len(table.first_traits), _PLACES[-1] + 2), -1)
        kept = ranks < best.shape[1]
        best[ends[kept], ranks[kept]] = pairs[kept]
        return cls(best, np.append(logits, np.float32(_NO_RIVAL))[best])

    def others(self, ends: Ints, pairs: Ints) -> Float32Array:
        """For one end of each pair, the best few of its other pairs."""
        passed = np.cumsum(self.pairs[ends] == pairs[:, None], axis=1)[:, _PLACES]
        rivals: Float32Array = self.logits[ends[:, None], _PLACES + passed]
        return rivals

    def summary(self) -> Float32Array:
        """How much shared authorship the round found among all the groups."""
        best = special.expit(self.logits[:, :2]).mean(axis=0)
        summary: Float32Array = np.log(best + 0.01)
        return summary


def features(
    table: Table, pairs: Ints, values: Float32Array, logits: Float32Array, rivals: Rivals
) -> Float32Array:
    """One row for each of `pairs`, given its `values` and its own log-odds so far."""
    first, second = table.first[pairs], table.second[pairs]
    one = np.hstack((table.first_traits[first], rivals.others(first, pairs)))
    other, corpus_features = table.second_traits[second], table.corpus_features
    if table.places is not None:
        one = np.hstack((table.places[pairs], one))
    if table.symmetric:
        other = np.hstack((other, rivals.others(second, pairs)))
        one, other = np.minimum(one, other), np.maximum(one, other)
        corpus_features = np.append(corpus_features, rivals.summary())
    own = (np.arcsinh(values[:, SCORES]), values[:, SECOND_ORDER], np.log(values[:, LEVELS] + 0.1))
    whole = np.broadcast_to(corpus_features, (len(pairs), len(corpus_features)))
    return np.hstack((*own, logits[:, None], one, other, whole), dtype=np.float32)


def score_round(
    network: Network, table: Table, logits: Float32Array, rivals: Rivals
) -> Float32Array:
    """One round: new log-odds for every pair."""

    def work(block: slice) -> Float32Array:
        pairs = np.arange(block.start, block.stop)
        return network(features(table, pairs, table.values[block], logits[block], rivals))

    return np.concatenate([logits[:0], *map_blocks(work, len(logits), size=16_384, name="Scoring")])


def infer(rounds: Sequence[Network], table: Table) -> tuple[Floats, list[Rivals]]:
    """The log-odds of every pair, and the rivals that each round saw."""
    logits, seen = initial_logits(table.values), []
    for network in rounds:
        seen.append(Rivals.of(table, logits))
        logits = score_round(network, table, logits, seen[-1])
    return logits.astype(float) - np.log(max(table.groups / MOST_FITTED, 1)), seen
