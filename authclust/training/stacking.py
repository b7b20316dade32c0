"""Fit stacked networks round by round. The models for documents and for groups share this loop."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy import special

from authclust.core.progress import stage
from authclust.linking.blocks import slices
from authclust.linking.network import Network
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.training.network import fit_network, mean_of

Features = Callable[[Ints], Float32Array]
"""Gives the network's inputs for some of an example's pairs, in rising order."""
_Table = tuple[Float32Array, Float32Array, Float32Array]


class Example(Protocol):
    """The labelled pairs of one corpus."""

    @property
    def same(self) -> BoolArray: ...

    @property
    def weights(self) -> Float32Array:
        """What each pair counts for in the loss."""

    def initial_logits(self) -> Float32Array: ...

    def features(self, logits: Float32Array) -> Features:
        """Prepare a round, given every pair's logit from the round before."""


def fit_rounds(
    folds: Sequence[Sequence[Example]],
    random: np.random.Generator,
    *,
    starts: Sequence[Network | None],
    corpus_features: int,
    rows: int,
    steps: int,
    learning_rate: float | None = None,
) -> tuple[Network, ...]:
    """Fit one network for each of `starts`, anew or by adjusting it, on about `rows` pairs.

    With several folds, a round is the mean of one network for each, fitted on the others. So the
    next round learns from logits that are as often wrong as they will be on a new corpus.
    """
    logits = [[example.initial_logits() for example in fold] for fold in folds]
    rounds = []
    with stage("Fitting", len(starts)) as advance:
        for start in starts:
            inputs = [
                [example.features(own) for example, own in zip(*fold, strict=True)]
                for fold in zip(folds, logits, strict=True)
            ]
            tables = [
                _table(*fold, rows // len(folds), random)
                for fold in zip(folds, logits, inputs, strict=True)
            ]
            networks = [
                fit_network(
                    *_without(at, tables),
                    random,
                    steps=steps,
                    corpus_features=corpus_features,
                    start=start,
                    learning_rate=learning_rate,
                )
                for at in range(len(folds))
            ]
            rounds.append(mean_of(networks))
            if len(rounds) < len(starts):
                logits = [
                    [_scored(network, *both) for both in zip(*fold, strict=True)]
                    for network, fold in zip(
                        networks, zip(inputs, logits, strict=True), strict=True
                    )
                ]
            advance(1)
    return tuple(rounds)


def _without(fold: int, tables: list[_Table]) -> _Table:
    others = tables[:fold] + tables[fold + 1 :] or tables
    rows, same, weights = map(np.concatenate, zip(*others, strict=True))
    return rows, same, weights


def _scored(network: Network, features: Features, logits: Float32Array) -> Float32Array:
    pairs = np.arange(len(logits))
    return np.concatenate([network(features(pairs[block])) for block in slices(len(pairs), 8192)])


def _table(
    examples: Sequence[Example],
    logits: Sequence[Float32Array],
    inputs: Sequence[Features],
    rows: int,
    random: np.random.Generator,
) -> _Table:
    """Return the features, labels and weights of a sample that favours surprising pairs.

    This is importance sampling: the weights undo the favour, so the probabilities stay true.
    """
    needs = [
        example.weights * np.sqrt(np.abs(example.same - special.expit(own)) + 0.003)
        for example, own in zip(examples, logits, strict=True)
    ]
    factor = rows / sum(float(need.sum()) for need in needs)
    parts = []
    for example, features, need in zip(examples, inputs, needs, strict=True):
        # A pair that is wanted more than once is repeated.
        times = np.floor(need * factor + random.random(len(need))).astype(int)
        chosen = np.flatnonzero(times)
        columns = (
            features(chosen),
            example.same[chosen],
            (example.weights / need)[chosen],
        )
        parts.append([np.repeat(column, times[chosen], axis=0) for column in columns])
    table, same, weights = (
        np.concatenate(column, dtype=np.float32) for column in zip(*parts, strict=True)
    )
    return np.ascontiguousarray(table), same, weights
